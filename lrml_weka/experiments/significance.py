"""Average ranks and significance tests over rankers' scores (after Demšar 2006)."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats

from lrml_weka.orders.types import Floats

ALPHA = 0.05


def average_ranks(scores: Floats) -> Floats:
    """`scores` is (data sets, rankers), higher is better, and rank 1 is best."""
    return np.asarray(stats.rankdata(-scores, axis=1).mean(axis=0))


def friedman(scores: Floats) -> dict[str, float] | None:
    """None where the test is undefined: it needs two data sets, three rankers and some difference."""
    datasets, rankers = scores.shape
    if datasets < 2 or rankers < 3 or (scores == scores[:, :1]).all():
        return None
    statistic, p = stats.friedmanchisquare(*scores.T)
    return {"statistic": float(statistic), "p": float(p)}


def critical_difference(datasets: int, rankers: int) -> float | None:
    """Nemenyi's: average ranks that lie further apart differ significantly."""
    if datasets < 2 or rankers < 2:
        return None
    quantile = stats.studentized_range.ppf(1 - ALPHA, rankers, np.inf) / np.sqrt(2)
    return float(quantile * np.sqrt(rankers * (rankers + 1) / (6 * datasets)))


def wilcoxon_p(differences: Floats) -> float:
    return float(stats.wilcoxon(differences).pvalue) if differences.any() else 1.0


def resampled_t_p(differences: Floats, folds: int) -> float:
    """Nadeau and Bengio's t-test for folds, whose overlapping training rows make them look too alike."""
    variance = differences.var(ddof=1) * (1 / len(differences) + 1 / (folds - 1))
    if variance == 0:
        return float(not differences.any())
    return float(2 * stats.t.sf(abs(differences.mean()) / np.sqrt(variance), len(differences) - 1))


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def pairwise_tests(names: list[str], scores: Floats, folds: int | None) -> list[dict[str, Any]]:
    """Rows of `scores` are data sets or, if `folds` is given, the folds of one data set."""
    pairs = list(combinations(range(len(names)), 2))
    differences = [scores[:, a] - scores[:, b] for a, b in pairs]
    raw = np.array([wilcoxon_p(d) if folds is None else resampled_t_p(d, folds) for d in differences])
    return [
        {
            "first": names[a],
            "second": names[b],
            "difference": float(difference.mean()),
            "p": float(p),
            "corrected_p": float(corrected),
            "significant": bool(corrected < ALPHA),
        }
        for (a, b), difference, p, corrected in zip(pairs, differences, raw, holm(raw), strict=True)
    ]
