"""Preferences as yes-or-no questions, which is all that a member learns.

Each pair a < b is asked "is a ahead of b, if they do not tie?". Where the training rows hold ties, each is then asked
"do they tie?". The two answers multiply to probabilities of the three outcomes that add up to 1.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats

#: Shape (rows, questions): 1 for yes, -1 for no, 0 where the row does not say.
Answers = NDArray[np.int8]
Singles = NDArray[np.float32]


def pair_count(labels: int) -> int:
    return labels * (labels - 1) // 2


def answers_of(rows: Preferences) -> Answers:
    low, high = np.triu_indices(rows.relations.shape[1], k=1)
    ahead = rows.relations[:, low, high].astype(np.int8) - rows.relations[:, high, low]
    tied = rows.ties[:, low, high]
    return np.ascontiguousarray(np.hstack([ahead, tied - np.abs(ahead)]) if tied.any() else ahead)


def mean_answers(answers: Answers) -> Singles:
    """Between -1 and 1, and never at either end: each question starts with half a yes and half a no."""
    return np.asarray(answers.sum(axis=0) / (np.count_nonzero(answers, axis=0) + 1), np.float32)


def log_odds(means: Singles | Floats, certainty: float = 1.0) -> Singles:
    """Of a mean answer. A `certainty` under 1 keeps a unanimous vote finite."""
    return np.asarray(2 * np.arctanh(certainty * means), np.float32)


def to_bits(logits: Floats, labels: int) -> PairBits:
    """A bit is set where its order is likelier than both the reverse and a tie."""
    pairs = pair_count(labels)
    tie = expit(logits[:, pairs:]) if logits.shape[1] > pairs else 0.0
    ahead, behind = (1 - tie) * expit(logits[:, :pairs]), (1 - tie) * expit(-logits[:, :pairs])
    bits = np.stack([ahead > np.maximum(behind, tie), behind > np.maximum(ahead, tie)], axis=2)
    shape = len(logits), 2 * pairs
    return PairBits(bits.reshape(shape), np.stack([ahead, behind], axis=2).reshape(shape))
