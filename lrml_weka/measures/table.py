"""The measures by name. Functions are named in text, so that `--help` reads this without numpy."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

#: What a measure can need: the true pairs, the costs or scores, the label that was best on the training rows, and
#: a ranker's shortlists.
PAIRS, VALUES, BEST_SINGLE, SHORTLISTS = "pairs", "values", "training rows", "shortlists"
#: A ranker's expected values beside the true ones, and its intervals for them.
EXPECTED, VALUE_INTERVALS = "expected values", "value intervals"
#: The confidences of all tested rows at once: such a measure is no mean over rows, and no threshold changes it.
CONFIDENCES = "confidences"


@dataclass(frozen=True)
class Measure:
    #: From `Judged` rows to a `Tally`; or, if it needs other measures, from their means to a number or None.
    #: A text is "module:function", within this package.
    function: str | Callable[..., Any]
    needs: tuple[str, ...] = (PAIRS,)
    #: 1 if higher is better, -1 if lower is, and 0 if rankers cannot be ranked by it.
    direction: int = 1
    title: str = ""
    #: What an undefined score counts as when rankers are ranked.
    undefined_as: float = 0.0
    #: Whether the measure is the square root of its tally's mean.
    is_root: bool = False

    def __call__(self, *given: Any) -> Any:
        function = resolve_name(f"{__package__}.{self.function}") if isinstance(self.function, str) else self.function
        return function(*given)

    @property
    def is_derived(self) -> bool:
        return self.needs[0] in MEASURES

    def or_worst(self, value: float | None) -> float:
        return self.undefined_as if value is None else value


MEASURES = {
    "correctness": Measure("formulas:correctness", title="correctness"),
    "completeness": Measure("formulas:completeness", title="completeness"),
    "product": Measure("formulas:product", ("correctness", "completeness"), title="correctness × completeness"),
    "kendall_tau": Measure("formulas:kendall_tau", title="Kendall's tau"),
    "tau_x": Measure("formulas:tau_x", title="tau-x"),
    "error": Measure("formulas:error", direction=-1, title="error of stated pairs", undefined_as=1.0),
    "top1": Measure("formulas:top1", title="top-1 accuracy"),
    "ndcg": Measure("formulas:ndcg", title="NDCG"),
    "chosen_value": Measure("choosing:chosen_value", (VALUES,), 0, "value of the chosen label"),
    "best_single_value": Measure("choosing:best_single_value", (BEST_SINGLE,), 0, "value of the best single label"),
    "oracle_value": Measure("choosing:oracle_value", (VALUES,), 0, "value of each row's best label"),
    "regret": Measure("choosing:regret", (VALUES,), -1, "regret"),
    "gap_closed": Measure(
        "choosing:gap_closed", ("chosen_value", "best_single_value", "oracle_value"), 1, "gap closed"
    ),
    "value_error": Measure("choosing:value_error", (EXPECTED,), 0, "error of the expected values", is_root=True),
    "label_mean_error": Measure(
        "choosing:label_mean_error", (EXPECTED, BEST_SINGLE), 0, "error of each label's mean", is_root=True
    ),
    "coverage": Measure("coverage:of_shortlists", (SHORTLISTS,), 0, "shortlists with a best label"),
    "order_coverage": Measure("coverage:of_orders", (SHORTLISTS,), 0, "orders without a wrong pair"),
    "interval_coverage": Measure("coverage:of_intervals", (SHORTLISTS,), 0, "rows whose intervals all hold"),
    "shortlist_length": Measure("coverage:shortlist_length", (SHORTLISTS,), -1, "labels on a shortlist"),
    "value_coverage": Measure("coverage:of_values", (EXPECTED, VALUE_INTERVALS), 0, "values inside their interval"),
    "calibration_error": Measure(
        "calibration:calibration_error", (CONFIDENCES,), -1, "calibration error", undefined_as=1.0
    ),
}
BINNED = tuple(name for name, measure in MEASURES.items() if CONFIDENCES in measure.needs)


def possible(at_hand: Collection[str]) -> list[str]:
    """Return the measures that can be taken."""
    names: list[str] = []
    for name, measure in MEASURES.items():
        if all(need in at_hand or need in names for need in measure.needs):
            names.append(name)
    return names


def rankable() -> list[str]:
    return [name for name, measure in MEASURES.items() if measure.direction]
