"""Which models a multi-label learner trains, whatever trains them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    #: A short name such as br, or a MEKA command line.
    learner: str
    seed: int
    #: For cc, the order of the labels.
    chain: tuple[int, ...] = ()
    #: Whether clr drops all votes from its first two labels that never differ on, as in the thesis.
    stop_at_empty_pair: bool = False
