"""Which models a pair learner trains, whatever trains them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    #: A short name such as br, or a MEKA command line.
    learner: str
    seed: int
    #: For cc, the order of the pair columns.
    chain: tuple[int, ...] = ()
    #: Whether clr drops all votes from its first pair without rows on, as in the thesis.
    stop_at_empty_pair: bool = False
    skip_unknown: bool = False
