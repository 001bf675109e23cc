"""Decoders by name. Functions are named in text, so that `--help` reads these without numpy."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

PROTOCOLS = ("thesis", "corrected")


@dataclass(frozen=True)
class Decoder:
    #: "module:function", within this package.
    source: str
    #: Whether a pair that it leaves unordered is a tie, rather than an abstention.
    states_ties: bool = False
    #: Whether a threshold can make it order fewer pairs.
    can_abstain: bool = True

    @property
    def function(self) -> Callable[..., Any]:
        found: Callable[..., Any] = resolve_name(f"{__package__}.{self.source}")
        return found


DECODERS = {
    "pairwise": Decoder("decoders:pairwise"),
    "transitive": Decoder("decoders:transitive"),
    "acyclic": Decoder("decoders:acyclic"),
    "total": Decoder("decoders:total", can_abstain=False),
    "ties": Decoder("buckets:with_ties", states_ties=True),
}
