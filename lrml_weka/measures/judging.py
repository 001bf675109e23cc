"""One measure of what an estimator says, for `score`, scorers and the measures' functions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing

from lrml_weka.data import frames
from lrml_weka.data.dataset import Dataset, row_weights
from lrml_weka.data.truth import Truth
from lrml_weka.errors import InputError
from lrml_weka.measures import coverage, scores
from lrml_weka.measures.judged import Judged, Training
from lrml_weka.measures.table import BINNED
from lrml_weka.orders.answers import Answers
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats, Ints


@dataclass(frozen=True, eq=False)
class Known:
    """What answers are judged against."""

    truth: Truth
    weights: Floats | None = None
    units: Ints | None = None
    protocol: str = "corrected"
    training: Training | None = None

    def batches(self) -> Iterator[tuple[Ints, Callable[[Answers], Judged]]]:
        """Yield batches of rows, each with the way to set answers for them beside the truth."""
        shares = None if self.units is None else coverage.unit_shares(self.truth.ordered, self.units)
        for rows, truth in self.truth.batches():

            def judge(answers: Answers, rows: Ints = rows, truth: Preferences = truth) -> Judged:
                if (wanted := truth.relations.shape[:2]) != (given := answers.said.relations.shape[:2]):
                    raise InputError(f"y has {wanted} rows and labels, not {given}")
                values = self.truth.values and self.truth.values.take(rows)
                by_row = (None if part is None else part[rows] for part in (shares, self.weights))
                return Judged(truth, answers, self.protocol, values, self.training, *by_row)

            yield rows, judge


def known_of(truth: Truth, source: Any, sample_weight: Any, protocol: str = "corrected") -> Known:
    """A `source` that is a data set brings its weights and units."""
    weights, units = (row_weights(source), source.units) if isinstance(source, Dataset) else (None, None)
    if sample_weight is not None:
        weights = frames.checked_weights(sample_weight, len(truth))
        weights = weights if not isinstance(source, Dataset) or source.counts is None else weights * source.counts
    return Known(truth, weights, units, protocol)


def measured(measure: str, known: Known, X: Any, answer: Callable[[Any], Answers]) -> float:
    """Return the measure, or NaN if it is undefined. `answer` gets `X`, or batches of its rows if they are many."""
    batches = []
    for rows, judge in known.batches():
        judged = judge(answer(X if len(rows) == len(known.truth) else _some(X, rows, len(known.truth))))
        batches.append(scores.tallies(judged) | (scores.binned_tallies(judged) if measure in BINNED else {}))
    if not batches:
        return np.nan
    found = scores.scores_of(scores.joined(batches), known.weights)
    if measure not in found:
        raise InputError(f"{measure} needs a ranker with a guarantee for single rows, such as ConformalRanker")
    return np.nan if (value := found[measure]) is None else value


def _some(X: Any, rows: Ints, count: int) -> Any:
    if isinstance(X, Preferences):
        length, part = len(X.relations), X.take
    else:
        length, part = np.shape(X)[0], lambda rows: _safe_indexing(X, rows)
    if length != count:
        raise InputError(f"y has {count:,} rows, not {length:,}")
    return part(rows)
