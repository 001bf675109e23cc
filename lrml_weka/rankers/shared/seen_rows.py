"""Enough of the training rows to notice that many of them are tested again, and too little to tell any one of them."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Text
from lrml_weka.orders.types import Ints

#: So few that a fifth of all other rows seem to be training rows too. Guessing rows therefore finds mostly false ones.
_BITS_PER_ROW = 4
#: Of more rows, only a sample leaves a mark.
_MOST_ROWS = 50_000
#: The chance of taking new rows for training rows.
_RISK = 0.001
_ROWS_AT_ONCE = 4096
_Hashes = NDArray[np.uint64]


@dataclass(frozen=True, eq=False)
class SeenRows:
    #: Packed bits, of which each distinct row's features set one. The rankings set none.
    marks: NDArray[np.uint8]
    rows: int
    #: The share of all possible rows that would have left a mark.
    sampled: float
    #: At most this share of new cases has a training row's features by chance, as happens with coarse features.
    repeating: float
    #: 32 bits of a hash of all rows in their order. It knows the training file where features say too little.
    digest: str

    @classmethod
    def of(cls, data: Dataset) -> "SeenRows":
        hashes = _hashes(data)
        distinct, kinds = np.unique(hashes, return_inverse=True)
        sampled = min(1.0, _MOST_ROWS / len(distinct))
        bits = np.zeros(8 * (1 + _BITS_PER_ROW * min(len(distinct), _MOST_ROWS) // 8), bool)
        bits[_places(distinct, sampled, len(bits))] = True
        return cls(np.packbits(bits), len(data), sampled, _repeating(data, kinds), _digest(data, hashes))

    def start(self, data: Dataset) -> bool:
        """Return whether the data start with all the training rows, in their order."""
        if len(data) < self.rows:
            return False
        first = data.take(slice(self.rows))
        return _digest(first, _hashes(first)) == self.digest

    def share_of(self, data: Dataset) -> float:
        """Return about what share of the rows have a training row's features, or 0 if chance can explain them."""
        bits = np.unpackbits(self.marks)
        hits, filled = bits[_places(np.unique(_hashes(data)), self.sampled, len(bits))], bits.mean()
        if stats.binom.sf(int(hits.sum()) - 1, len(hits), filled + (1 - filled) * self.repeating) >= _RISK:
            return 0.0
        return float((hits.mean() - filled) / (1 - filled))


def _hashes(data: Dataset) -> _Hashes:
    """Return a hash of each row's features. Model files rest on it, so it must never change."""
    is_text = np.array([isinstance(feature, Text) for feature in data.features], bool)
    factors, sums = _mixed(np.arange(1, 1 + (~is_text).sum(), dtype=np.uint64)), np.zeros(len(data), np.uint64)
    for start in range(0, len(data), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        # Single precision outlasts a trip through a spreadsheet. Every kind of NaN, and of zero, gets the same bits.
        with np.errstate(over="ignore"):
            numbers = data.x[rows, ~is_text].astype(np.float32)
        sums[rows] = np.where(np.isnan(numbers), np.nan, numbers + 0.0).view(np.uint32) @ factors
    if is_text.any():
        texts = ("\0".join(cells).encode(errors="replace") for cells in data.x[:, is_text])
        sums += np.frombuffer(b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in texts), "<u8")
    return _mixed(sums)


def _mixed(numbers: _Hashes) -> _Hashes:
    """Return numbers in which each bit depends on all the given ones, by SplitMix64's steps."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers = (numbers ^ numbers >> shift) * np.uint64(factor)
    return numbers ^ numbers >> np.uint64(31)


def _places(hashes: _Hashes, sampled: float, bits: int) -> Ints:
    """Return the bit of each row that is in the sample. One half of a hash decides that, and the other the bit."""
    return ((hashes[hashes >> 32 < sampled * 2**32] & 0xFFFFFFFF) % bits).astype(np.int64)


def _repeating(data: Dataset, kinds: Ints) -> float:
    """Return the share of the cases whose features another case has too, plus three standard errors."""
    counts = data.counts
    if data.units is not None:
        kinds, counts = np.unique(data.units * len(data) + kinds) % len(data), None
    cases = np.bincount(kinds, counts)
    repeated = cases[cases > 1].sum()
    return float(min(1.0, (repeated + 3 * np.sqrt(repeated + 1)) / max(cases.sum(), 1)))


def _digest(data: Dataset, hashes: _Hashes) -> str:
    # With another whole weight for each row, the totals tell the rows' order, in whatever form the pairs are held.
    weights = (np.arange(1, len(data) + 1, dtype=np.uint64) ** 3 % 65_521 + 1).astype(np.float64)
    wins = data.truth.totals(weights if data.counts is None else weights * data.counts)[0]
    return hashlib.blake2b(hashes.astype("<u8").tobytes() + wins.astype("<f8").tobytes(), digest_size=4).hexdigest()
