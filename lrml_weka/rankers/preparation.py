"""What stands between any data set and a ranker's `learn`, and between its `predict_bits` and the caller."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import singledispatch

import numpy as np

from lrml_weka.data.dataset import Dataset, with_features
from lrml_weka.data.schema import Rows, has_text
from lrml_weka.orders.encoding import PairBits, pair_columns
from lrml_weka.rankers.hooks import AnyRanker, defining_class, is_ours
from lrml_weka.rankers.terms import Terms, learn_terms

#: What a ranker can declare that it deals with itself. Weights are else refused, text becomes numbers, and
#: nothing is stated of a label that no training row ranks.
WEIGHTS, TEXT, UNRANKED_LABELS = "weights", "text", "unranked labels"


@singledispatch
def declared_uses(ranker: AnyRanker) -> Collection[str]:
    """To be registered where it depends on the settings."""
    return _class_uses(ranker)


def uses(ranker: AnyRanker) -> Collection[str]:
    """A subclass with a `learn` of its own does not inherit its parent's word for it."""
    learns, declares = defining_class(ranker, "learn"), defining_class(ranker, "uses")
    if not is_ours(declares) and issubclass(declares, learns):
        return _class_uses(ranker)
    return declared_uses(ranker) if is_ours(learns) else ()


def _class_uses(ranker: AnyRanker) -> Collection[str]:
    declared = vars(defining_class(ranker, "uses"))["uses"]
    return declared if isinstance(declared, tuple | list | set | frozenset) else ()


def weighed(data: Dataset) -> Dataset:
    """Without the rows that weigh nothing, and without weights that are all 1."""
    if data.weights is None:
        return data
    data = data if data.weights.all() else data.take(data.weights > 0)
    return replace(data, weights=None) if np.all(data.weights == 1) else data


def unranked_labels(data: Dataset) -> tuple[int, ...]:
    wins, ties = data.truth.totals(data.weights)
    return tuple(np.flatnonzero((wins + wins.T + ties).sum(axis=1) == 0).tolist())


@dataclass(frozen=True, eq=False)
class Preparation:
    terms: Terms | None = None
    unranked: tuple[int, ...] = ()
    #: As in `Schema`. A later survey may ask them under other names.
    questions: Mapping[str, str] = field(default_factory=dict)

    def rows(self, x: Rows) -> Rows:
        return self.terms.encoded(x) if self.terms else x

    def answer(self, predicted: PairBits, labels: int) -> PairBits:
        if not self.unranked:
            return predicted
        unknown = np.isin(pair_columns(labels), self.unranked).any(axis=0)
        return PairBits(predicted.bits & ~unknown, np.where(unknown, 0.5, predicted.confidences))


def prepared(ranker: AnyRanker, data: Dataset) -> tuple[Dataset, Preparation]:
    """The rows as the ranker learns from them."""
    data, own = weighed(data), uses(ranker)
    # `check` has refused weights that differ, and equal ones say nothing.
    data = data if WEIGHTS in own else replace(data, weights=None)
    unranked = () if UNRANKED_LABELS in own else unranked_labels(data)
    if TEXT in own or not has_text(data.features):
        return data, Preparation(None, unranked)
    terms, x = learn_terms(data)
    return with_features(data, terms.features, x), Preparation(terms, unranked)


def preparation_of(ranker: AnyRanker) -> Preparation:
    found: Preparation = getattr(ranker, "preparation_", Preparation())
    return found
