"""Intervals and tests that count units, such as respondents, rather than rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import special

from lrml_weka.orders.types import Floats

#: The chance that an interval misses, and that a list of findings holds a false one.
RISK = 0.05


def ratio(above: Any, below: Any) -> Floats:
    """Return the quotient, or 0 where there is nothing to divide by."""
    above, below = np.broadcast_arrays(above, below)
    return np.asarray(np.divide(above, below, out=np.zeros(above.shape), where=below > 0))


def effective_units(weights: Any, copies: Floats) -> Floats:
    """Return Kish's number of units of equal weight that would tell as much.

    `weights` is units × labels. A counted row is one line of it, and stands for so many `copies`.
    """
    return ratio(weights.sum(axis=0) ** 2, 1 / copies @ weights**2)


def t_quantile(units: Floats) -> Floats:
    """Return how many standard errors an interval spans to each side, or NaN for a single unit."""
    return np.where(units > 1 + 1e-9, special.stdtrit(np.maximum(units - 1, 1), 1 - RISK / 2), np.nan)


def shares(parts: Any, wholes: Any, copies: Floats) -> Floats:
    """Return each label's share and interval, in shape (labels, 3), from two sparse matrices of units × labels.

    The interval is Wilson's, for as many independent rows as would give the variance seen between the units.
    """
    total, units = wholes.sum(axis=0), effective_units(wholes, copies)
    share = ratio(parts.sum(axis=0), total).clip(0, 1)
    squares = 1 / copies @ (parts - wholes * share) ** 2
    variance, spread = ratio(squares * units, total**2 * (units - 1)), share * (1 - share)
    # Units that all agree do not prove that every other would.
    per_row = np.where(spread > 1e-12, np.maximum(ratio(variance, spread), ratio(1, units**2)), ratio(1, units))
    pull = t_quantile(units) ** 2 * per_row
    middle, half = (share + pull / 2) / (1 + pull), np.sqrt(pull * spread + pull**2 / 4) / (1 + pull)
    return np.column_stack([share, (middle - half).clip(0, share), (middle + half).clip(share, 1)])


def two_sided(z: Floats) -> Floats:
    return np.asarray(2 * special.ndtr(-np.abs(z)))


def two_sided_t(t: Floats, units: Any) -> Floats:
    """Return the p-value with one degree of freedom less than units, and 1 for a single unit."""
    return np.where(units > 1 + 1e-9, 2 * special.stdtr(np.maximum(units - 1, 1), -np.abs(t)), 1.0)


def joint_p_value(estimates: Floats, covariance: Floats, units: float) -> float:
    """Return the p-value of all estimates being 0, by Hotelling's test. For one estimate that is the t test."""
    errors = np.sqrt(covariance.diagonal())
    t, count = estimates / errors, len(estimates)
    if units <= count + 1e-9:
        return 1.0
    squares = float(t @ np.linalg.pinv(covariance / np.outer(errors, errors), hermitian=True) @ t)
    return float(special.fdtrc(count, max(units - count, 1), max(squares, 0) * (units - count) / (units - 1) / count))


def difference_errors(covariances: Iterable[Floats]) -> Floats:
    """Return the standard error of the difference of each two estimates, by the covariance that makes it largest."""
    variances = [np.add.outer(one.diagonal(), one.diagonal()) - 2 * one for one in covariances]
    return np.asarray(np.sqrt(np.max(variances, axis=0).clip(min=0)))
