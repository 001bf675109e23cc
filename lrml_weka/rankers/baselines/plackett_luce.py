"""A local Plackett-Luce model: labels are drawn one by one, in proportion to their strengths."""

import warnings

import numpy as np
from scipy.special import expit

from lrml_weka.errors import LrmlWarning
from lrml_weka.orders.types import Bools, Floats
from lrml_weka.rankers.baselines.local import LocalRanker

#: A faint Gamma prior; without one, a label that never wins would have no finite estimate.
_PRIOR = 0.01
#: On the logarithms of the strengths.
_TOLERANCE = 1e-9
_MAX_STEPS = 200
_MAX_HALVINGS = 50


def fit_log_strengths(neighbourhoods: Bools) -> Floats:
    """The most probable strengths for each query, by Newton's method on their logarithms.

    Each label that beats others counts as chosen from itself and them. For complete, incomplete
    and top-k rankings that is the exact likelihood.
    """
    queries, _, labels, _ = neighbourhoods.shape
    chosen = np.asarray(neighbourhoods.any(axis=3)).reshape(queries, -1)
    offered = (neighbourhoods | np.eye(labels, dtype=bool)).reshape(queries, -1, labels)
    wins = chosen.reshape(queries, -1, labels).sum(axis=1) + _PRIOR
    logs, active = np.zeros((queries, labels)), np.arange(queries)
    for _ in range(_MAX_STEPS):
        step = _newton_step(logs[active], offered[active], chosen[active], wins[active])
        logs[active] += step
        if not (active := active[np.abs(step).max(axis=1) > _TOLERANCE]).size:
            return logs
    warnings.warn(f"Plackett-Luce did not converge in {_MAX_STEPS} steps for some rows", LrmlWarning, stacklevel=2)
    return logs


def _posterior(logs: Floats, offered: Bools, chosen: Bools, wins: Floats) -> tuple[Floats, Floats]:
    """Its logarithm, and each label's probability in each choice."""
    inside = np.where(offered, logs[:, None, :], -np.inf)
    top = inside.max(axis=2)
    shares = np.exp(inside - top[..., None])
    totals = shares.sum(axis=2)
    with np.errstate(over="ignore"):
        value = (wins * logs - _PRIOR * np.exp(logs)).sum(axis=1) - (chosen * (top + np.log(totals))).sum(axis=1)
    return value, shares * (chosen / totals)[..., None]


def _newton_step(logs: Floats, offered: Bools, chosen: Bools, wins: Floats) -> Floats:
    """Halved until it loses nothing."""
    value, shares = _posterior(logs, offered, chosen, wins)
    expected = shares.sum(axis=1) + _PRIOR * np.exp(logs)
    curvature = np.eye(logs.shape[1]) * (expected[:, None] + 1e-10) - shares.swapaxes(1, 2) @ shares
    step = np.linalg.solve(curvature, (wins - expected)[..., None])[..., 0]
    rows, floor = np.arange(len(logs)), value - 1e-12 * (1 + np.abs(value))
    for _ in range(_MAX_HALVINGS):
        reached = _posterior(logs[rows] + step[rows], offered[rows], chosen[rows], wins[rows])[0]
        if not (rows := rows[reached < floor[rows]]).size:
            break
        step[rows] /= 2
    return np.asarray(step)


def pair_marginals(log_strengths: Floats) -> Floats:
    return np.asarray(expit(log_strengths[:, :, None] - log_strengths[:, None, :]))


class PlackettLuceRanker(LocalRanker):
    """Fits a Plackett-Luce model to each row's nearest neighbours. Predicts strict partial orders.

    Parameters
    ----------
    neighbours : int, default=10
    threshold : float, default=None
        Keep pairs whose probability is over this, which lies in [0.5, 1). None is 0.5.
    decoder, protocol
        As in `Ranker`.

    References
    ----------
    W. Cheng, E. Hüllermeier, W. Waegeman and V. Welker, Label Ranking with Partial Abstention based on
    Thresholded Probabilistic Models, 2012.

    Examples
    --------
    >>> PlackettLuceRanker(neighbours=2).fit([[0], [1], [8], [9]], [[1, 2], [1, 2], [2, 1], [2, 1]]).predict([[7]])
    array([[2., 1.]])
    """

    def _marginals(self, neighbourhoods: Bools) -> Floats:
        return pair_marginals(fit_log_strengths(neighbourhoods))
