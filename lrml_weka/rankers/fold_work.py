"""What cross-validation asks of a ranker."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Rows
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Ints
from lrml_weka.rankers import fitting, identities, parameters
from lrml_weka.rankers.hooks import AnyRanker, Hook, call

#: A fold's predictions take 9 bytes for each of their rows × m × m cells.
_MOST_CELLS_HELD = 40_000_000


@dataclass(frozen=True, eq=False)
class BitsOnDemand:
    """Stands for predictions that are too many to hold or to store."""

    ranker: AnyRanker
    x: Rows

    def take(self, rows: slice | Ints) -> PairBits:
        return fitting.predict_checked(self.ranker, self.x[rows])


@dataclass(frozen=True, eq=False)
class FoldResult:
    """Raw predictions for a fold's test rows, and the record of what made them."""

    predicted: PairBits | BitsOnDemand
    environment: dict[str, Any]
    details: dict[str, Any] = field(default_factory=dict)


def can_be_held(rows: int, labels: int) -> bool:
    return rows * labels**2 <= _MOST_CELLS_HELD


def predicted_by(fitted: AnyRanker, x: Rows) -> PairBits | BitsOnDemand:
    return fitting.predict_checked(fitted, x) if can_be_held(len(x), len(fitted.labels_)) else BitsOnDemand(fitted, x)


@Hook
def sharing_key(ranker: AnyRanker, labels: int) -> Hashable | None:
    """Equal for rankers whose folds `answer_folds` can train together."""
    return None


@Hook
def answer_fold(ranker: AnyRanker, train: Dataset, x: Rows, threads: int) -> FoldResult:
    """Train a copy and predict `x`. No model need be kept."""
    fitted = fitting.fit_dataset(parameters.with_threads(ranker, threads), train)
    return FoldResult(predicted_by(fitted, x), identities.versions(fitted), call(fitted, "details"))


@Hook
def answer_folds(ranker: AnyRanker, rankers: Sequence[Any], train: Dataset, x: Rows, threads: int) -> list[FoldResult]:
    """`answer_fold` for several rankers with this one's `sharing_key`."""
    return [answer_fold(one, train, x, threads) for one in rankers]


@Hook
def reader_of(ranker: AnyRanker, details: dict[str, Any]) -> Any:
    """The ranker that decodes a fold's bits, given the `details` of the copy that predicted them."""
    return ranker
