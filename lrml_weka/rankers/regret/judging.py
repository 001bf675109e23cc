"""What the held-out rows decide: how to weigh the predictions, and how sure to be of a pair.

Predictions have the shape (predictions, rows, m). A recipe has the shape (predictions + 1, m): for each label, a
weight for each prediction and then an offset.
"""

import numpy as np
from scipy import optimize
from scipy.special import expit

from lrml_weka.data.truth import Truth
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats

_LEAST_SHARPNESS, _MOST_SHARPNESS = 0.01, 30.0
_MAX_CALIBRATING_PAIRS = 500_000


def follow(recipe: Floats, predictions: Floats) -> Floats:
    return np.asarray((recipe[:-1, None] * predictions).sum(axis=0) + recipe[-1])


def equal_recipe(predictions: int, labels: int) -> Floats:
    return np.vstack([np.ones((predictions, labels)), np.zeros(labels)])


def expecting_recipe(predictions: Floats, costs: Floats, weights: Floats, otherwise: float) -> Floats:
    """Return the recipe of least squared error in each label's known costs. Noise gets no weight."""
    recipe = np.zeros((len(predictions) + 1, costs.shape[1]))
    recipe[-1] = otherwise
    for label in np.flatnonzero(~np.isnan(costs).all(axis=0)):
        known = ~np.isnan(costs[:, label])
        terms = np.column_stack([predictions[:, known, label].T, costs[known, label]])
        means = np.average(terms, axis=0, weights=weights[known])
        # A slight ridge, so that a prediction that hardly varies cannot get a vast weight.
        terms = np.vstack([(terms - means) * np.sqrt(weights[known, None]), 0.1 * np.eye(len(predictions), len(means))])
        slopes = optimize.nnls(terms[:, :-1], terms[:, -1], maxiter=1000)[0]
        recipe[:, label] = np.r_[slopes, means[-1] - slopes @ means[:-1]]
    return recipe


def chooses_better(challenger: Floats, holder: Floats, costs: Floats, weights: Floats) -> bool:
    """Return whether the labels that are least in `challenger` cost less, by more than a standard error."""
    rows = np.arange(len(costs))
    savings = costs[rows, holder.argmin(axis=1)] - costs[rows, challenger.argmin(axis=1)]
    mean = np.average(savings, weights=weights)
    return bool(mean > np.linalg.norm(weights * (savings - mean)) / weights.sum())


def log_odds(leads: Floats, calibration: Floats) -> Floats:
    """Return the log odds that a label is ahead, if there is no tie. Vast leads are shrunk, or they set the slope."""
    usual_lead, sharpness = calibration
    return np.asarray(sharpness * np.arcsinh(leads / usual_lead))


def bits_of(scores: Floats, calibration: Floats) -> PairBits:
    """Return the total order in which the least score is best."""
    first, second = np.triu_indices(scores.shape[1], k=1)
    odds = log_odds(scores[:, second] - scores[:, first], calibration)
    # Of two equal labels the first leads, by a hair.
    odds = np.where(odds < 0, np.minimum(odds, -1e-9), np.maximum(odds, 1e-9))
    both = np.stack([odds, -odds], axis=2).reshape(len(scores), 2 * len(first))
    return PairBits(both > 0, expit(both))


def calibrate(scores: Floats, truth: Truth, weights: Floats) -> Floats:
    """Return the usual lead, and the sharpness with the least log loss. It is positive, so odds and order agree."""
    few = np.arange(0, len(truth), 1 + (truth.ordered + truth.tied).sum() // _MAX_CALIBRATING_PAIRS)
    scores, pairs, weights = scores[few], truth.take(few).pairs, weights[few]
    kept = ~pairs.tied & ~np.isnan(scores[pairs.row, pairs.ahead] + scores[pairs.row, pairs.behind])
    rows, ahead, behind = (part[kept] for part in (pairs.row, pairs.ahead, pairs.behind))
    leads, each = scores[rows, behind] - scores[rows, ahead], weights[rows]
    if not leads.any():
        return np.ones(2)
    usual_lead = np.median(np.abs(leads[leads != 0]))
    margins = log_odds(leads, np.array([usual_lead, 1]))
    # As if half a row more had been wrong in all its pairs: a few rows that are right prove no certainty.
    doubt = len(rows) / len(np.unique(rows)) / 2

    def loss(sharpness: float) -> float:
        return float(each @ np.logaddexp(0, -sharpness * margins) + doubt * np.logaddexp(0, sharpness))

    return np.array([usual_lead, optimize.minimize_scalar(loss, bounds=(_LEAST_SHARPNESS, _MOST_SHARPNESS)).x])
