"""What stands between any data set and a ranker's `learn`, and between its `predict_bits` and the caller."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from lrml_weka.data.dataset import Dataset, row_weights, with_features, written_out
from lrml_weka.data.schema import Rows, has_text
from lrml_weka.orders.encoding import PairBits, pair_columns, said_only_of
from lrml_weka.rankers.shared.text import Terms, learn_terms

#: What a ranker can declare that it deals with itself. Weights are else refused, text becomes numbers, nothing is
#: stated of a label that no training row ranks, counted rows are written out, and data without features are refused.
WEIGHTS, TEXT, UNRANKED_LABELS, COUNTS, NO_FEATURES = "weights", "text", "unranked labels", "counts", "no features"


def weighed(data: Dataset, own: Collection[str] = ()) -> Dataset:
    """Drop the rows that weigh nothing, and weights that are all 1. Write counted rows out, unless `own` has counts."""
    data = data if COUNTS in own else written_out(data)
    if (weights := row_weights(data)) is not None and not weights.all():
        data = data.take(weights > 0)
    return replace(data, weights=None) if data.weights is not None and np.all(data.weights == 1) else data


def unranked_labels(data: Dataset) -> tuple[int, ...]:
    wins, ties = data.truth.totals(row_weights(data))
    return tuple(np.flatnonzero((wins + wins.T + ties).sum(axis=1) == 0).tolist())


@dataclass(frozen=True, eq=False)
class Preparation:
    terms: Terms | None = None
    unranked: tuple[int, ...] = ()

    def rows(self, x: Rows) -> Rows:
        return self.terms.encoded(x) if self.terms else x

    def answer(self, predicted: PairBits, labels: int) -> PairBits:
        if not self.unranked:
            return predicted
        unknown = np.logical_or(*np.isin(pair_columns(labels), self.unranked))
        return said_only_of(predicted, ~unknown, ~np.isin(np.arange(labels), self.unranked))


def prepared(data: Dataset, own: Collection[str]) -> tuple[Dataset, Preparation]:
    """Return the rows for a ranker that deals with `own` itself, and how to prepare new rows alike."""
    needs_terms = TEXT not in own and has_text(data.features)
    # Each copy of a counted row is evidence for its words.
    data = weighed(data, () if needs_terms else own)
    # Weights that differ have been refused, and equal ones say nothing.
    data = data if WEIGHTS in own else replace(data, weights=None)
    unranked = () if UNRANKED_LABELS in own else unranked_labels(data)
    if not needs_terms:
        return data, Preparation(None, unranked)
    terms, x = learn_terms(data)
    return with_features(data, terms.features, x), Preparation(terms, unranked)
