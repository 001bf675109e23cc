"""Which rows are trained and tested on, and how their rankings are degraded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset, written_out
from lrml_weka.errors import InputError, warn
from lrml_weka.experiments import later_rows, splits
from lrml_weka.experiments.folds import check_folds
from lrml_weka.experiments.runs import Run, top_count
from lrml_weka.experiments.splits import Splits
from lrml_weka.rankers.base import Ranker

DEFAULT_FOLDS = 10


@dataclass(frozen=True)
class Validation:
    #: A number, a splitter, pairs of rows, or the name of the column that became `data.folds`. None is the data's
    #: own folds, or else 10. With a date among the features, a number counts the later periods that are tested.
    folds: Any = None
    #: Repeat r shuffles with `seed + r`.
    repeats: int = 1
    seed: int = 1
    top: str | int | None = None
    missing: float | None = None
    #: From the training data to the rows that are tested instead of folds.
    test: Callable[[Dataset], Dataset] | None = None
    #: So that all rankers get the same rows, even from a splitter that shuffles anew.
    _splits: dict[Dataset, tuple[Dataset, Splits | None]] = field(default_factory=dict, compare=False)

    def runs(self, data: Dataset, ranker: Ranker) -> list[Run]:
        checks.whole_number("the number of repeats", self.repeats, high=1000)
        checks.whole_number("the seed", self.seed, low=-(2**63), high=2**63 - 1)
        if self.missing is not None and not (isinstance(self.missing, int | float) and 0 <= self.missing < 1):
            raise InputError(
                f"missing (--missing) takes a probability from 0 to below 1, such as 0.3, not {self.missing!r}"
            )
        degraded = {"top": top_count(self.top, len(data.labels)), "missing": self.missing}
        if data not in self._splits:
            if data.counts is not None and not (
                isinstance(self.folds, Integral | str | None) or hasattr(self.folds, "split")
            ):
                raise InputError(
                    "counted rows are written out, so folds cannot be lists of rows: give a column of folds"
                )
            # The rows that a count stands for fall into folds one by one.
            self._splits[data] = (rows := written_out(data)), self._chosen_splits(rows)
        data, given = self._splits[data]
        count = len(given.rows) if given else DEFAULT_FOLDS if self.folds is None else self.folds
        return [Run(data, ranker, degraded, count, self.seed + repeat, splits=given) for repeat in range(self.repeats)]

    def _chosen_splits(self, data: Dataset) -> Splits | None:
        """Return the folds, or None for Mulan's shuffle."""
        if self.test is not None and self.folds is not None:
            raise InputError("test (--test) and folds (--folds) each say which rows are tested: give one of them")
        if isinstance(self.folds, Integral) or all(part is None for part in (self.folds, self.test, data.folds)):
            return self._by_date(data)
        if self.repeats > 1:
            if self.folds is not None or self.test is not None:
                raise InputError("repeats (--repeats) shuffles anew, so it cannot go with test rows that you chose")
            warn(f"{data.name} has folds of its own, but repeats need shuffled ones, so those are used")
            return None
        if self.test is not None:
            return splits.against(data, self.test(data))
        return splits.own_folds(data) if isinstance(self.folds, str | None) else splits.chosen_by(self.folds, data)

    def _by_date(self, data: Dataset) -> Splits | None:
        if self.repeats > 1 or (date := later_rows.date_of_rows(data)) is None:
            return None
        if self.folds is not None:
            check_folds(data.name, len(data), self.folds, self.seed)
        return later_rows.by_date(data, date, self.folds or later_rows.DEFAULT_PERIODS)
