"""What a comparison comes to, in the sentences that it starts with."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from lrml_weka.experiments import significance
from lrml_weka.experiments.results import Comparison
from lrml_weka.measures.table import MEASURES
from lrml_weka.report.evaluation import conclusions
from lrml_weka.report.evaluation.score_sheets import value_text
from lrml_weka.report.sheets import amount, level_words

_OF_THE_FIRST_LABEL = ("top1", "regret", "gap_closed")


def of_comparison(result: Comparison) -> list[str]:
    is_several = len(result.datasets) > 1
    first = list(dict.fromkeys(line for one in result.results for line in conclusions.preamble(one, is_several)))
    if result.measure in _OF_THE_FIRST_LABEL and (doubts := list(filter(None, map(conclusions.doubt, result.results)))):
        return [*first, doubts[0]]
    lines = [line for share in result.standings for line in (_leader(result, share), *_rivals(result, share))]
    return [*first, *lines, *_values_instead(result), *_learners_taken(result)]


def _leader(result: Comparison, share: float | None) -> str:
    standing, title = result.standings[share], MEASURES[result.measure].title
    leader, ranks, sets = standing.leader, standing.average_ranks, len(result.datasets)
    own = [result.result(data, leader, share) for data in result.datasets]
    average = fmean(one.scores[result.measure] or 0 for one in own)
    mean = value_text(own[0], average) if result.measure == "regret" and sets == 1 else amount(average)
    where = (result.datasets[0] if sets == 1 else f"{sets} data sets") + level_words(share)
    score = f"its {title} {'is' if sets == 1 else 'averages'} {mean}"
    if not standing.against_leader:
        return f"{leader} on {where}: {score}."
    level = [test.rival for test in standing.against_leader if ranks[test.rival] == ranks[leader]]
    if sets == 1:
        return f"{leader} {f'shares the lead with {_and(level)}' if level else 'leads'} on {where}: {score}."
    lead = f"shares the best average rank with {_and(level)}" if level else "has the best average rank"
    return f"{leader} {lead} over {where}, and is best alone on {_wins(result, leader, share)} of them: {score}."


def _rivals(result: Comparison, share: float | None) -> list[str]:
    tests, sets = result.standings[share].against_leader, len(result.datasets)

    def given(verdict: str) -> list[str]:
        return [test.rival for test in tests if test.verdict == verdict]

    def are(names: Sequence[str]) -> str:
        return f"{_and(names)} {'is' if len(names) == 1 else 'are'}"

    lines, here = [], "" if sets == 1 else f" on these {sets} data sets taken together, judged from their test rows"
    if names := given(significance.NOT_TOLD_APART):
        lines.append(f"{_and(names)} cannot be told from it: the difference may be chance.")
    if names := given(significance.AHEAD_ON_THESE_SETS):
        lines.append(f"By the mean rather than the ranks, {are(names)} ahead of it by more than chance{here}.")
    if names := given(significance.BEHIND_ON_OTHER_SETS):
        lines.append(f"{are(names)} behind on so many of the data sets that it should hold for others like them.")
    if names := given(significance.BEHIND_ON_THESE_SETS):
        lines.append(f"{are(names)} behind by more than chance{here}.")
        if 1 < sets < (needed := significance.sets_needed(len(tests))):
            lines.append(f"A claim about other data needs at least {needed} data sets, with {len(tests) + 1} rankers.")
        elif sets > 1:
            lines.append("The data sets do not agree enough to claim that for other data.")
    return lines


def _wins(result: Comparison, leader: str, share: float | None) -> int:
    measure = MEASURES[result.measure]
    scores = [
        [measure.or_worst(result.result(data, ranker, share).scores[result.measure]) for ranker in result.rankers]
        for data in result.datasets
    ]
    ranks = significance.ranks(measure.direction * np.array(scores))
    return int((ranks[:, list(result.rankers).index(leader)] == 1).sum())


def _values_instead(result: Comparison) -> list[str]:
    """Return who makes the best choices, since the best order need not."""
    if result.measure in _OF_THE_FIRST_LABEL or not all(one.is_judged_by_value for one in result.results):
        return []
    share = next(iter(result.standings))
    gaps = {
        ranker: fmean(result.result(data, ranker, share).scores["gap_closed"] or 0 for data in result.datasets)
        for ranker in result.rankers
    }
    best = max(gaps, key=gaps.__getitem__)
    outcome = (
        f"{best} closes most of the gap, {gaps[best]:.0%}" if gaps[best] > 0 else "none beats the best single label"
    )
    return [f"That is about the orders. By the first label's value, {outcome}; --measure gap_closed tests that."]


def _learners_taken(result: Comparison) -> list[str]:
    lines = []
    for ranker, learners in result.taken.items():
        by_learner = defaultdict(list)
        for dataset, learner in learners.items():
            by_learner[learner].append(dataset)
        taken = [f"{learner} on {_and(sets)}" for learner, sets in by_learner.items()]
        lines.append(f"{ranker} took {'; '.join(taken if len(taken) > 1 else by_learner)}.")
    return lines


def _and(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
