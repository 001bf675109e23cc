"""What a ranker returns for one fold of a cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lrml_weka.data.schema import Rows
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Ints

#: A fold's predictions take 9 bytes for each of their rows × m × m cells.
_MOST_CELLS_HELD = 40_000_000


@dataclass(frozen=True, eq=False)
class BitsOnDemand:
    """Stands for predictions that are too many to hold or to store."""

    predict: Callable[[Rows], PairBits]
    x: Rows

    def take(self, rows: slice | Ints) -> PairBits:
        return self.predict(self.x[rows])


@dataclass(frozen=True, eq=False)
class FoldResult:
    """Raw predictions for a fold's test rows, and the record of what made them."""

    predicted: PairBits | BitsOnDemand
    environment: dict[str, Any]
    details: dict[str, Any] = field(default_factory=dict)
    #: To train and predict, if the fold shared no models with another run.
    seconds: float | None = None
    #: For a fold that comes from the store, when it was put there: in UTC, as ISO 8601.
    stored_at: str | None = None


def can_be_held(rows: int, labels: int) -> bool:
    return rows * labels**2 <= _MOST_CELLS_HELD
