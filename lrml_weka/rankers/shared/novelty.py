"""Whether new rows are unlike the training rows: numbers far out of range, unknown words, and features gone empty."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Numeric, Rows, Schema, Text
from lrml_weka.data.tables.spelling import quoted
from lrml_weka.errors import warn
from lrml_weka.orders.types import Bools, Floats, Ints
from lrml_weka.rankers.shared.seen_rows import SeenRows
from lrml_weka.rankers.shared.text import HASHES, terms_in

#: The share of the new rows that must be strange in one feature.
_MANY = 0.2
#: Words are counted in at most so many texts.
_MOST_TEXTS = 5000
#: The chance of remarking on a feature that is empty no more often than it used to be.
_RISK = 0.01
_IS_UNREMARKED = ContextVar("is_unremarked", default=False)


@dataclass(frozen=True, eq=False)
class Familiar:
    #: Shape (features, 2): each number's least and greatest value. NaN for other features.
    ranges: Floats
    #: The hashes of the words in the training texts.
    words: Ints
    #: For each text feature: the share of a new text's words that are unknown as a rule.
    usually_unknown: Floats
    #: For each feature: the chance that a cell is empty. Like `rows`, it is None in a model of format 4.
    usually_empty: Floats | None = None
    rows: SeenRows | None = None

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
        empty, cells = _empty_cells(data.schema, data.x, data.truth.offered)
        # Half a cell is added, since a feature that was never empty may still be so now and then.
        return cls(ranges, words, unknown, (empty + 0.5) / (cells + 1), SeenRows.of(data))

    def remarks(self, schema: Schema, x: Rows, offered: Bools | None) -> Iterator[str]:
        """Yield a sentence for each way in which many of the rows are strange."""
        # Further nameless options have features that no training row had.
        x = x[:, : len(schema.features)]
        causes = {
            "lie far outside the training rows' range": self._far_shares(schema, x),
            "are mostly words that the model has not seen": self._unknown_shares(schema, x),
            "have no value, which is far more than in training": self._empty_shares(schema, x, offered),
        }
        for cause, shares in causes.items():
            if many := sorted(np.flatnonzero(shares >= _MANY), key=lambda at: -shares[at]):
                first, *others = (schema.features[at].name for at in many)
                more = f", and many in {quoted(others, most=4)}" if others else ""
                yield (
                    f"{shares[many[0]]:.0%} of the cells in {quoted([first])} {cause}{more}. "
                    "Predictions and guarantees hold only for rows like the training rows"
                )

    def _far_shares(self, schema: Schema, x: Rows) -> Floats:
        """Return each feature's share of numbers that lie beyond either end by half of the range."""
        is_numeric = np.array([isinstance(feature, Numeric) for feature in schema.features], bool)
        (low, high), shares = self.ranges[is_numeric].T, np.zeros(len(is_numeric))
        numbers = x if is_numeric.all() else x[:, is_numeric].astype(np.float64)
        with np.errstate(over="ignore"):
            margin = high / 2 - low / 2 + 2e-9 * np.abs(high)
            shares[is_numeric] = ((numbers < low - margin) | (numbers > high + margin)).mean(axis=0)
        return shares

    def _unknown_shares(self, schema: Schema, x: Rows) -> Floats:
        """Return each feature's share of texts in which far more words are new than is usual."""
        shares = np.zeros(len(schema.features))
        for at in (at for at, feature in enumerate(schema.features) if isinstance(feature, Text)):
            is_new, most = np.ones(HASHES, np.float32), (1 + self.usually_unknown[at]) / 2
            is_new[self.words] = 0
            parts = terms_in(_some(x[:, at]))
            shares[at] = np.concatenate([part @ is_new > most * part.sum(axis=1).A1 for part in parts]).mean()
        return shares

    def _empty_shares(self, schema: Schema, x: Rows, offered: Bools | None) -> Floats:
        """Return each feature's share of empty cells if that is far above the usual one, and else 0."""
        if self.usually_empty is None:
            return np.zeros(len(schema.features))
        empty, cells = _empty_cells(schema, x, offered)
        shares, chances = empty / cells.clip(1), special.bdtrc(empty - 1, cells, self.usually_empty)
        return np.where((shares >= self.usually_empty + _MANY) & (chances < _RISK), shares, 0)


def _empty_cells(schema: Schema, x: Rows, offered: Bools | None) -> tuple[Ints, Ints]:
    """Return how many of each feature's cells are empty, and of how many. A label that is not on offer has none."""
    is_empty = (x != x) | (x == "") if x.dtype == object else np.isnan(x)
    is_due = np.ones(x.shape, bool)
    if offered is not None:
        for columns in schema.label_columns().values():
            is_due[:, columns] = offered[:, : len(columns)]
    return (is_empty & is_due).sum(axis=0), is_due.sum(axis=0)


def warn_of_novelty(ranker: Any, x: Rows, offered: Bools | None, source: str) -> None:
    """Warn of strange rows. A model of an early format does not know what it has seen."""
    if (familiar := getattr(ranker, "familiar_", None)) and len(x) and not _IS_UNREMARKED.get():
        for remark in familiar.remarks(ranker.schema_, x, offered):
            warn(f"{source}: {remark}")


@contextmanager
def unremarked() -> Iterator[None]:
    """Say nothing of strange rows, since the caller is a search or another ranker, and not a user with new rows."""
    token = _IS_UNREMARKED.set(True)
    try:
        yield
    finally:
        _IS_UNREMARKED.reset(token)


def _some(texts: Rows) -> Rows:
    return texts[:: 1 + len(texts) // _MOST_TEXTS]
