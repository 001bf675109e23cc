"""How much of a score, or of a lead over another, may be the luck of the rows that were tested."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from lrml_weka.experiments.results import Fold
from lrml_weka.experiments.significance import ALPHA, DECIMALS, Lead
from lrml_weka.measures.scores import joined
from lrml_weka.measures.table import BINNED, MEASURES
from lrml_weka.orders.types import Floats, Ints


@dataclass(frozen=True, eq=False)
class Estimate:
    """One fold's score."""

    fold: Fold
    value: float
    #: How far each tested row moves the value, to a first approximation. They add up to 0.
    influences: Floats
    #: False for a measure that is no mean over rows, so that only the folds show how it varies.
    is_mean: bool = True


def estimates(folds: Sequence[Fold], measure: str, of_full_order: bool = False) -> list[Estimate]:
    return [_estimate(fold, measure, of_full_order) for fold in folds]


def _estimate(fold: Fold, measure: str, of_full_order: bool) -> Estimate:
    if measure == "product":
        first, second = (_estimate(fold, need, of_full_order) for need in MEASURES[measure].needs)
        influences = first.value * second.influences + second.value * first.influences
        return Estimate(fold, first.value * second.value, influences)
    rows, weights = fold.rows, fold.tested[0].data.weights
    weights = np.ones(len(rows)) if weights is None else weights[rows]
    if measure in BINNED:
        return Estimate(fold, MEASURES[measure].or_worst(fold.scores[measure]), np.zeros(len(rows)), is_mean=False)
    tally = joined([one.full_order if of_full_order else one.tallies for one in fold.tested]).get(measure)
    if tally is None or (value := tally.mean(weights)) is None:
        return Estimate(fold, MEASURES[measure].undefined_as, np.zeros(len(rows)))
    return Estimate(fold, value, weights * (tally.points - value * tally.out_of) / (weights @ tally.out_of))


def lead(own: Sequence[Estimate], other: Sequence[Estimate], scale: float = 1.0) -> Lead:
    """Return how far one score is above another on the same folds, in units of `scale`.

    The variance is Nadeau and Bengio's. A few folds can agree by luck, so theirs is never taken as smaller than what
    the tested rows imply. With that floor, the degrees of freedom can be those of the rows.
    """
    folds, pairs = [one.fold for one in own], list(zip(own, other, strict=True))
    differences = np.array([first.value - second.value for first, second in pairs]) / scale
    by_rows = np.mean(
        [_variance(first.fold, (first.influences - second.influences) / scale) for first, second in pairs]
    )
    cases = len(np.unique(np.concatenate([_units(fold) for fold in folds])))
    freedom = (cases if own[0].is_mean else len(folds)) - 1
    if len(folds) == 1:
        return Lead(float(differences[0]), float(by_rows), cases, freedom)
    # Training rows overlap, which makes the folds look too alike.
    overlap = np.mean([len(fold.rows) for fold in folds]) / np.mean([fold.trained_rows for fold in folds])
    variance = max(differences.var(ddof=1), by_rows) * (1 / len(folds) + overlap)
    return Lead(float(differences.mean()), float(variance), cases, freedom)


def interval(score: Estimate, is_correlation: bool) -> tuple[float, float] | None:
    """Return the 95% interval of one test set's score, or None if it has fewer than two cases."""
    if (cases := len(np.unique(_units(score.fold)))) < 2:
        return None
    # The squares of huge costs would overflow.
    reach, scale = stats.t.isf(ALPHA / 2, cases - 1), np.abs(score.influences).max() or 1.0
    error = scale * np.sqrt(_variance(score.fold, score.influences / scale))
    if not is_correlation:
        return float(score.value - reach * error), float(score.value + reach * error)
    # Wilson's interval stays between -1 and 1, and has some width even if every row is right.
    room = max(1 - score.value**2, 0.0)
    shrinking = reach**2 * (error**2 / room if round(error, DECIMALS) and room else 1 / cases)
    half = np.sqrt(shrinking * room + shrinking**2)
    return float((score.value - half) / (1 + shrinking)), float((score.value + half) / (1 + shrinking))


def _variance(fold: Fold, influences: Floats) -> float:
    """Return the variance of a fold's score, where the rows of one group or ID count as one case."""
    by_case = np.bincount(np.unique(_units(fold), return_inverse=True)[1], influences)
    return float(by_case @ by_case * len(by_case) / (len(by_case) - 1)) if len(by_case) > 1 else 0.0


def _units(fold: Fold) -> Ints:
    units = fold.tested[0].data.units
    return fold.rows if units is None else units[fold.rows]
