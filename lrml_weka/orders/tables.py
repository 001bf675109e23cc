"""Measures and decoders by name. Functions are named in text, so that `--help` reads these without numpy."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

PROTOCOLS = ("thesis", "corrected")


@dataclass(frozen=True)
class _Entry:
    #: "module:function", within this package.
    source: str

    @property
    def function(self) -> Callable[..., Any]:
        found: Callable[..., Any] = resolve_name(f"lrml_weka.{self.source}")
        return found


@dataclass(frozen=True)
class Measure(_Entry):
    title: str
    #: 1 if higher is better, -1 if lower is.
    sign: int = 1
    #: What an undefined score counts as when rankers are ranked.
    undefined_as: float = 0.0

    def or_worst(self, value: float | None) -> float:
        return self.undefined_as if value is None else value


@dataclass(frozen=True)
class Decoder(_Entry):
    #: Whether a pair that it leaves unordered is a tie, rather than an abstention.
    states_ties: bool = False
    #: Whether a threshold can make it order fewer pairs.
    can_abstain: bool = True


MEASURES = {
    "correctness": Measure("measures.formulas:correctness", "correctness"),
    "completeness": Measure("measures.formulas:completeness", "completeness"),
    "product": Measure("measures.formulas:product", "correctness × completeness"),
    "kendall_tau": Measure("measures.formulas:kendall_tau", "Kendall's tau"),
    "tau_x": Measure("measures.formulas:tau_x", "tau-x"),
    "error": Measure("measures.formulas:error", "error of stated pairs", sign=-1, undefined_as=1.0),
    "top1": Measure("measures.formulas:top1", "top-1 accuracy"),
    "ndcg": Measure("measures.formulas:ndcg", "NDCG"),
}
DECODERS = {
    "pairwise": Decoder("orders.decoders:pairwise"),
    "transitive": Decoder("orders.decoders:transitive"),
    "acyclic": Decoder("orders.decoders:acyclic"),
    "total": Decoder("orders.decoders:total", can_abstain=False),
    "ties": Decoder("orders.buckets:with_ties", states_ties=True),
}
