"""Whether new rows lie outside what a model has seen: numbers far out of range, and texts of unknown words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Numeric, Rows, Schema, Text
from lrml_weka.data.tables.spelling import listed
from lrml_weka.errors import warn
from lrml_weka.orders.types import Bools, Floats, Ints
from lrml_weka.rankers.shared.text import HASHES, terms_in

#: The share of the new rows that must be strange in one feature.
_MANY = 0.2
#: Words are counted in at most so many texts.
_MOST_TEXTS = 5000


@dataclass(frozen=True, eq=False)
class Familiar:
    #: Shape (features, 2): each number's least and greatest value. NaN for other features.
    ranges: Floats
    #: The hashes of the words in the training texts.
    words: Ints
    #: For each text feature: the share of a new text's words that are unknown as a rule.
    usually_unknown: Floats

    @classmethod
    def of(cls, data: Dataset) -> "Familiar":
        ranges, unknown = np.full((len(data.features), 2), np.nan), np.zeros(len(data.features))
        words = np.zeros(0, np.int64)
        for at, feature in enumerate(data.features):
            if isinstance(feature, Numeric):
                numbers = data.x[:, at].astype(np.float64)
                ranges[at] = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
            elif isinstance(feature, Text):
                texts = np.array(list(dict.fromkeys(_some(data.x[:, at]))), object)
                hashes, counts = np.unique(
                    np.concatenate([part.indices for part in terms_in(texts)]), False, False, True
                )
                # Good and Turing's estimate: words seen once are as common as words never seen.
                words, unknown[at] = np.union1d(words, hashes), (counts == 1).sum() / max(counts.sum(), 1)
        return cls(ranges, words, unknown)

    def remarks(self, schema: Schema, x: Rows) -> Iterator[str]:
        """Yield a sentence for each way in which many of the rows are strange."""
        kinds = {
            Numeric: "lie far outside the training rows' range",
            Text: "are mostly words that the model has not seen",
        }
        for kind, cause in kinds.items():
            features = enumerate(schema.features)
            shares = {one.name: self._is_strange(one, at, x[:, at]).mean() for at, one in features if type(one) is kind}
            if names := sorted((name for name in shares if shares[name] >= _MANY), key=lambda name: -shares[name]):
                others = f", and many in {listed(names[1:], most=4)}" * (len(names) > 1)
                yield (
                    f"{shares[names[0]]:.0%} of the cells in {listed(names[:1])} {cause}{others}. "
                    "Predictions and guarantees hold only for rows like the training rows"
                )

    def _is_strange(self, feature: object, at: int, cells: Rows) -> Bools:
        if isinstance(feature, Numeric):
            (low, high), numbers = self.ranges[at], cells.astype(np.float64)
            # Beyond either end by half of the range.
            return np.asarray(np.abs(numbers / 2 - (low / 4 + high / 4)) > high / 2 - low / 2 + 1e-9 * abs(high))
        is_new, most = np.ones(HASHES, np.float32), (1 + self.usually_unknown[at]) / 2
        is_new[self.words] = 0
        return np.concatenate([part @ is_new > most * part.sum(axis=1).A1 for part in terms_in(_some(cells))])


def warn_of_novelty(ranker: Any, x: Rows, source: str) -> None:
    """A model of an earlier format does not know what it has seen."""
    if familiar := getattr(ranker, "familiar_", None):
        for remark in familiar.remarks(ranker.schema_, x):
            warn(f"{source}: {remark}")


def _some(texts: Rows) -> Rows:
    return texts[:: 1 + len(texts) // _MOST_TEXTS]
