"""Preferences as yes-or-no questions, which is all that a member learns.

Each pair a < b is asked "is a ahead of b, if they do not tie?". Where the training rows hold ties, each is then asked
"do they tie?". The two answers multiply to probabilities of the three outcomes that add up to 1.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from lrml_weka.data.limits import MAX_PAIR_CELLS
from lrml_weka.data.truth import Truth
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats, Ints, Singles

#: Shape (rows, questions): 1 for yes, -1 for no, 0 where the row does not say.
Targets = NDArray[np.int8]

#: Past so many answers, of which at most this share is known, only the known ones are held.
_FEW_ANSWERS, _SPARSE_SHARE = 2_000_000, 0.01


def pair_count(labels: int) -> int:
    return labels * (labels - 1) // 2


def answers_of(truth: Truth) -> Targets | sparse.csr_array:
    asked, known = len(truth) * pair_count(truth.labels), int((truth.ordered + truth.tied).sum())
    if len(truth) * truth.labels**2 > MAX_PAIR_CELLS or (asked > _FEW_ANSWERS and known <= _SPARSE_SHARE * asked):
        return _sparse_answers(truth.pairs)
    return _dense_answers(truth.dense)


def _sparse_answers(known: ListedPairs) -> sparse.csr_array:
    pairs = pair_count(known.labels)
    places = np.zeros((known.labels, known.labels), np.int64)
    places[np.triu_indices(known.labels, k=1)] = np.arange(pairs)
    cells = known.row, (places + places.T)[known.ahead, known.behind]
    ahead = np.where(known.ahead < known.behind, 1, -1) * ~known.tied
    kinds = [ahead, np.where(known.tied, 1, -1)] if known.tied.any() else [ahead]
    answers = sparse.hstack([sparse.csr_array((kind, cells), (len(known), pairs), np.int8) for kind in kinds], "csr")
    answers.eliminate_zeros()
    return answers


def duels_of(answers: sparse.csr_array, labels: int) -> tuple[Ints, Ints, Ints]:
    """Return the row, the winner and the loser of each ordered pair."""
    known = answers[:, : pair_count(labels)].tocoo()
    low, high = (ends[known.col] for ends in np.triu_indices(labels, k=1))
    return known.row, np.where(known.data > 0, low, high), np.where(known.data > 0, high, low)


def _dense_answers(rows: Preferences) -> Targets:
    low, high = np.triu_indices(rows.relations.shape[1], k=1)
    ahead = rows.relations[:, low, high].astype(np.int8) - rows.relations[:, high, low]
    tied = rows.ties[:, low, high]
    return np.ascontiguousarray(np.hstack([ahead, tied - np.abs(ahead)]) if tied.any() else ahead)


def mean_answers(answers: Targets | sparse.csr_array) -> Singles:
    """Return each question's mean answer. It is never -1 or 1, since each starts with half a yes and half a no."""
    return np.asarray(answers.sum(axis=0) / ((answers != 0).sum(axis=0) + 1), np.float32)


def log_odds(means: Singles | Floats, certainty: float = 1.0) -> Singles:
    """Return the log odds of a mean answer. A `certainty` under 1 keeps a unanimous vote finite."""
    return np.asarray(2 * np.arctanh(certainty * means), np.float32)


def to_bits(logits: Floats, labels: int) -> PairBits:
    """Return the pair bits. A bit is set where its order is likelier than both the reverse and a tie."""
    pairs = pair_count(labels)
    tie = expit(logits[:, pairs:]) if logits.shape[1] > pairs else 0.0
    ahead, behind = (1 - tie) * expit(logits[:, :pairs]), (1 - tie) * expit(-logits[:, :pairs])
    bits = np.stack([ahead > np.maximum(behind, tie), behind > np.maximum(ahead, tie)], axis=2)
    shape = len(logits), 2 * pairs
    return PairBits(bits.reshape(shape), np.stack([ahead, behind], axis=2).reshape(shape))
