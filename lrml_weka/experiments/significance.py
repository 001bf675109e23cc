"""Average ranks and significance tests over rankers' scores (after Demšar 2006)."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from itertools import combinations, count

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
class Lead:
    """How far one score is above another, and the variance of that."""

    size: float
    variance: float
    #: The independent cases that it was measured on.
    cases: int
    #: The variance's degrees of freedom. With none, nothing is known of it.
    freedom: float

    @classmethod
    def mean_of(cls, leads: Sequence["Lead"]) -> "Lead":
        """Return the mean lead over some data sets, which is a claim about these sets alone."""
        sizes, variances, cases, freedoms = np.array([astuple(one) for one in leads]).T
        freedom = freedoms.min()
        if freedom and variances.any():
            # Welch and Satterthwaite's approximation.
            freedom = 1 / ((variances / variances.sum()) ** 2 / freedoms).sum()
        return cls(float(sizes.mean()), float(variances.sum()) / len(leads) ** 2, int(cases.sum()), float(freedom))

    @property
    def p(self) -> float:
        """The two-sided p-value. It is never below the chance that all cases agree when each is a coin toss."""
        if not (self.freedom and round(self.size, DECIMALS)):
            return 1.0
        by_t = 2 * stats.t.sf(abs(self.size) / np.sqrt(self.variance), self.freedom) if self.variance else 0.0
        return float(max(by_t, 0.5 ** (self.cases - 1)))


@dataclass(frozen=True)
class RivalTest:
    """The leader against one rival. Both p-values are corrected for the number of rivals."""

    rival: str
    #: The leader's mean score minus the rival's.
    difference: float
    #: From the folds: for new rows of the data sets that were run.
    p_on_these_sets: float
    #: From Wilcoxon's test over the data sets: for other sets like them. None if they are too few.
    p_on_other_sets: float | None
    #: One of the four verdicts below.
    verdict: str


BEHIND_ON_OTHER_SETS, BEHIND_ON_THESE_SETS = "behind on other sets too", "behind on these sets"
AHEAD_ON_THESE_SETS, NOT_TOLD_APART = "ahead on these sets", "not told apart"


@dataclass(frozen=True)
class Standing:
    average_ranks: dict[str, float]
    friedman: Friedman | None
    critical_difference: float | None
    pairwise_test: str
    pairwise: list[PairTest]
    leader: str
    #: Best average rank first.
    against_leader: list[RivalTest]

    @property
    def behind_leader(self) -> list[str]:
        return [one.rival for one in self.against_leader if one.verdict in (BEHIND_ON_OTHER_SETS, BEHIND_ON_THESE_SETS)]


def best_first(means: Floats, direction: int) -> list[int]:
    """Return the columns of `means`, which is (data sets, rankers), by average rank and then by mean."""
    scores = direction * means
    return list(map(int, np.lexsort((-scores.mean(axis=0).round(DECIMALS), ranks(scores).sum(axis=0)))))


def standing(
    names: list[str], means: Floats, by_fold: Floats, folds: int, direction: int, leads: Mapping[str, Lead]
) -> Standing:
    """Return ranks and tests of `means`, which is (data sets, rankers).

    With one data set the tests of all pairs use `by_fold`, which is (folds, rankers). `leads` has the leader's lead
    over each rival, which is positive where the leader is better.
    """
    if len(means) > 1:
        test, pairwise = "Wilcoxon signed-rank test over data sets", pairwise_tests(names, means, None)
    elif folds < 2:
        test, pairwise = "none, since there is one test set", []
    else:
        test, pairwise = "corrected resampled t-test over folds", pairwise_tests(names, by_fold, folds)
    average_ranks = dict(zip(names, ranks(direction * means).mean(axis=0).tolist(), strict=True))
    leader, *rivals = best_first(means, direction)
    against = _against_leader({names[at]: means[:, leader] - means[:, at] for at in rivals}, direction, leads)
    difference = critical_difference(*means.shape)
    return Standing(average_ranks, friedman(means), difference, test, pairwise, names[leader], against)


def _against_leader(differences: Mapping[str, Floats], direction: int, leads: Mapping[str, Lead]) -> list[RivalTest]:
    on_these = holm(np.array([leads[rival].p for rival in differences])).tolist()
    on_others = holm(np.array([wilcoxon_p(by_set) for by_set in differences.values()])).tolist()
    tests = []
    for (rival, by_set), these, others in zip(differences.items(), on_these, on_others, strict=True):
        has_enough_sets = len(by_set) >= sets_needed(len(differences))
        if has_enough_sets and others < ALPHA and _signed_ranks(direction * by_set).sum() > 0:
            verdict = BEHIND_ON_OTHER_SETS
        elif these < ALPHA:
            verdict = BEHIND_ON_THESE_SETS if leads[rival].size > 0 else AHEAD_ON_THESE_SETS
        else:
            verdict = NOT_TOLD_APART
        tests.append(RivalTest(rival, float(by_set.mean()), these, others if has_enough_sets else None, verdict))
    return tests


def sets_needed(rivals: int) -> int:
    """Return the fewest data sets over which Wilcoxon's test, with Holm's correction, can be significant."""
    return next(sets for sets in count(1) if rivals * 2 / 2**sets < ALPHA)


def ranks(scores: Floats) -> Floats:
    """Return each data set's ranks, of which 1 is best. `scores` is (data sets, rankers), and higher is better."""
    return np.asarray(stats.rankdata(-scores.round(DECIMALS), axis=1))


def friedman(scores: Floats) -> Friedman | None:
    """Return Friedman's test, or None without two data sets, three rankers and some difference."""
    scores = scores.round(DECIMALS)
    datasets, rankers = scores.shape
    if datasets < 2 or rankers < 3 or (scores == scores[:, :1]).all():
        return None
    statistic, p = stats.friedmanchisquare(*scores.T)
    return Friedman(float(statistic), float(p))


def critical_difference(datasets: int, rankers: int) -> float | None:
    """Return how far apart two average ranks must lie to differ significantly, by Nemenyi's test."""
    if datasets < 2 or rankers < 2:
        return None
    quantile = stats.studentized_range.ppf(1 - ALPHA, rankers, np.inf) / np.sqrt(2)
    return float(quantile * np.sqrt(rankers * (rankers + 1) / (6 * datasets)))


def wilcoxon_p(differences: Floats) -> float:
    """Return the exact two-sided p-value. With tied ranks, scipy would pick a method by its version."""
    signed = (2 * _signed_ranks(differences)).astype(int)
    # The chance of each sum of positive ranks, when every sign is a coin toss.
    chances = np.ones(1)
    for rank in np.abs(signed):
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    smaller_sum = min(signed[signed > 0].sum(), -signed[signed < 0].sum())
    return float(min(1, 2 * chances[: smaller_sum + 1].sum()))


def _signed_ranks(differences: Floats) -> Floats:
    differences = differences.round(DECIMALS)
    differences = differences[differences != 0]
    return np.asarray(np.sign(differences) * stats.rankdata(np.abs(differences)))


def resampled_t_p(differences: Floats, folds: int) -> float:
    """Return the p-value of Nadeau and Bengio's t-test, which allows for the folds' overlapping training rows."""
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
    """Return a test of each pair. Rows of `scores` are data sets or, if `folds` is given, the folds of one."""
    pairs = list(combinations(range(len(names)), 2))
    differences = [scores[:, a] - scores[:, b] for a, b in pairs]
    raw = np.array([wilcoxon_p(d) if folds is None else resampled_t_p(d, folds) for d in differences])
    return [
        PairTest(names[a], names[b], float(difference.mean()), float(p), float(corrected), bool(corrected < ALPHA))
        for (a, b), difference, p, corrected in zip(pairs, differences, raw, holm(raw), strict=True)
    ]
