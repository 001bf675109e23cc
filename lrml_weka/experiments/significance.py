"""Average ranks and significance tests over rankers' scores (after Demšar 2006)."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import stats

from lrml_weka.orders.types import Floats

ALPHA = 0.05
#: Scores and differences that agree to this many decimals tie: the rest is the order in which floats were added.
DECIMALS = 10


@dataclass(frozen=True)
class Friedman:
    statistic: float
    p: float


@dataclass(frozen=True)
class PairTest:
    first: str
    second: str
    difference: float
    p: float
    corrected_p: float
    significant: bool


@dataclass(frozen=True)
class Standing:
    average_ranks: dict[str, float]
    friedman: Friedman | None
    critical_difference: float | None
    pairwise_test: str
    pairwise: list[PairTest]


def standing(names: list[str], means: Floats, by_fold: Floats, folds: int, sign: int = 1) -> Standing:
    """`means` is (data sets, rankers). With one data set the tests use `by_fold`, which is (folds, rankers)."""
    if len(means) > 1:
        test, pairwise = "Wilcoxon signed-rank test over data sets", pairwise_tests(names, means, None)
    elif folds < 2:
        test, pairwise = "none, since there is one test set", []
    else:
        test, pairwise = "corrected resampled t-test over folds", pairwise_tests(names, by_fold, folds)
    average_ranks = dict(zip(names, ranks(sign * means).mean(axis=0).tolist(), strict=True))
    return Standing(average_ranks, friedman(means), critical_difference(*means.shape), test, pairwise)


def ranks(scores: Floats) -> Floats:
    """`scores` is (data sets, rankers), higher is better, and rank 1 is best."""
    return np.asarray(stats.rankdata(-scores.round(DECIMALS), axis=1))


def friedman(scores: Floats) -> Friedman | None:
    """None where the test is undefined: it needs two data sets, three rankers and some difference."""
    scores = scores.round(DECIMALS)
    datasets, rankers = scores.shape
    if datasets < 2 or rankers < 3 or (scores == scores[:, :1]).all():
        return None
    statistic, p = stats.friedmanchisquare(*scores.T)
    return Friedman(float(statistic), float(p))


def critical_difference(datasets: int, rankers: int) -> float | None:
    """Nemenyi's: average ranks that lie further apart differ significantly."""
    if datasets < 2 or rankers < 2:
        return None
    quantile = stats.studentized_range.ppf(1 - ALPHA, rankers, np.inf) / np.sqrt(2)
    return float(quantile * np.sqrt(rankers * (rankers + 1) / (6 * datasets)))


def wilcoxon_p(differences: Floats) -> float:
    """Two-sided and exact, also with tied ranks, for which scipy picks a method by its version. Zeros are dropped."""
    differences = differences.round(DECIMALS)
    differences = differences[differences != 0]
    doubled_ranks = (2 * stats.rankdata(np.abs(differences))).astype(int)
    # The chance of each sum of positive ranks, when every sign is a coin toss.
    chances = np.ones(1)
    for rank in doubled_ranks:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller_sum = min(doubled_ranks[differences > 0].sum(), doubled_ranks[differences < 0].sum())
    return float(min(1, 2 * chances[: smaller_sum + 1].sum()))


def resampled_t_p(differences: Floats, folds: int) -> float:
    """Nadeau and Bengio's t-test for folds, whose overlapping training rows make them look too alike."""
    if np.ptp(differences.round(DECIMALS)) == 0:
        return float(not differences.round(DECIMALS).any())
    variance = differences.var(ddof=1) * (1 / len(differences) + 1 / (folds - 1))
    return float(2 * stats.t.sf(abs(differences.mean()) / np.sqrt(variance), len(differences) - 1))


def holm(p_values: Floats) -> Floats:
    """Return p-values corrected for how many there are, whatever their dependence."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return corrected.clip(max=1)


def pairwise_tests(names: list[str], scores: Floats, folds: int | None) -> list[PairTest]:
    """Rows of `scores` are data sets or, if `folds` is given, the folds of one data set."""
    pairs = list(combinations(range(len(names)), 2))
    differences = [scores[:, a] - scores[:, b] for a, b in pairs]
    raw = np.array([wilcoxon_p(d) if folds is None else resampled_t_p(d, folds) for d in differences])
    return [
        PairTest(names[a], names[b], float(difference.mean()), float(p), float(corrected), bool(corrected < ALPHA))
        for (a, b), difference, p, corrected in zip(pairs, differences, raw, holm(raw), strict=True)
    ]
