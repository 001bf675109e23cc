"""What an evaluation or a comparison comes to, in the sentences that it starts with."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from lrml_weka.experiments.results import Comparison, Evaluation
from lrml_weka.experiments.significance import ALPHA, ranks
from lrml_weka.measures.table import MEASURES
from lrml_weka.report.evaluation import guarantees
from lrml_weka.report.sheets import amount, figure, level_words

_NEARLY_COMPLETE = 0.99
_OF_THE_FIRST_LABEL = ("top1", "regret", "gap_closed")
#: With fewer data sets, no outcome of Wilcoxon's test is significant.
_FEWEST_DATASETS = 6
_BEST_SINGLE: dict[str | None, str] = dict.fromkeys(("absent", "unknown"), "the labels in the order of their means")


def of_evaluation(result: Evaluation) -> list[str]:
    """What casts doubt on all the rest comes first, and then how a guarantee fared."""
    lines = [f"{text[0].upper()}{text[1:]}." for text in result.cautions]
    lines += [*guarantees.remarks(result), *_doubt(result)]
    lines += [
        _by_value(result) if result.is_judged_by_value else _by_order(result),
        _pairs(result),
        *_best_where_measured(result),
        *_on_values(result),
    ]
    return lines + [f"Next: {step}." for step in [_next_step(result)] if step]


def _doubt(result: Evaluation) -> list[str]:
    if result.unlisted or not result.leaving_out:
        return []
    share = f"{result.leaving_out:.0%}" if result.leaving_out > 0.01 else "Some"
    return [
        f"{share} of the rows leave labels out, and how good the first label is depends on what that means: give "
        "--unlisted last, absent or unknown. Until then, only the pairs that a row records are judged."
    ]


def _by_order(result: Evaluation) -> str:
    measure, who = result.main_measure, f"{result.model or result.ranker} on {result.dataset}"
    scores, title = result.full_order or result.scores, MEASURES[measure].title
    own = f"{title}{' of its full order' * bool(result.full_order)} is {figure(scores[measure], decimals=3)}"
    if result.consensus is None or _is_fixed_order(result):
        return f"{who}: {own}{_over_folds(result)}, where 1 is perfect and 0 is chance."
    against = f"{own} against {figure(result.consensus[measure], decimals=3)}"
    if result.model:
        return f"{who}: {against} for the best fixed order for these rows, where 1 is perfect."
    if _features_help(result):
        return f"The features help {who}: {against} for one fixed order{_over_folds(result)}, where 1 is perfect."
    if result.beats_consensus:
        return (
            f"The features may help {who}: {against} for one fixed order{_over_folds(result)}, but {_chance(result)}."
        )
    remark = f"{who} does no better than consensus, one fixed order for every row: {against}{_over_folds(result)}."
    if measure == "kendall_tau" and (completeness := scores["completeness"] or 0) < _NEARLY_COMPLETE:
        remark += f" It abstains on {1 - completeness:.0%} of the pairs, which count as 0 there."
    return remark


def _by_value(result: Evaluation) -> str:
    who, gap = f"{result.model or result.ranker} on {result.dataset}", result.scores["gap_closed"] or 0
    chosen, single, oracle = (amount(result.scores[f"{name}_value"]) for name in ("chosen", "best_single", "oracle"))
    baseline = _BEST_SINGLE.get(result.unlisted if result.leaving_out else None, "the best single label")
    means = (
        f"its {_first_label(result)} has a mean {(result.values or '')[:-1]} of {chosen}{_over_folds(result)}, "
        f"against {single} for {baseline}{' in hindsight' * bool(result.model)} and {oracle} for each row's best"
    )
    if not result.beats_consensus:
        return f"Choosing with {who} gains nothing: {means}."
    doubt = "" if result.model or _features_help(result) else f" But {_chance(result)}."
    return f"{who} closes {gap:.0%} of the gap to a perfect choice: {means}.{doubt}"


def _first_label(result: Evaluation) -> str:
    kinds = {"absent": "offered ", "unknown": "measured " if result.values else "listed "}
    return f"first {kinds.get(result.unlisted or '', '') * bool(result.leaving_out)}label"


def _over_folds(result: Evaluation) -> str:
    """A mean over folds of very different sizes is not that over rows, so it is named as such."""
    sizes = [sum(len(one.rows) for one in fold.tested) for fold in result.folds]
    return f" (means over folds of {min(sizes):,} to {max(sizes):,} rows)" * (max(sizes) > 1.5 * min(sizes) + 1)


def _chance(result: Evaluation) -> str:
    doubt = "one test set cannot show" if result.consensus_p is None else "the folds do not show"
    return f"{doubt} that this is more than chance"


def _pairs(result: Evaluation) -> str:
    completeness, error, top1 = (
        (result.over_rows or result.scores)[name] for name in ("completeness", "error", "top1")
    )
    if completeness is None or error is None or top1 is None:
        return "It orders no pair of labels that the test rows order."
    pairs = f"It orders {completeness:.1%} of the label pairs, {error:.1%} of them wrongly"
    # Under a guarantee, labels that are level only because pairs are held back would share the credit.
    if _doubt(result) or result.full_order or result.is_judged_by_value:
        return f"{pairs}."
    if (tested := result.folds[0].tested) and tested[0].data.truth.is_listed:
        return f"{pairs}."
    return f"{pairs}, and its {_first_label(result)} is a best one in {top1:.0%} of the rows."


def _best_where_measured(result: Evaluation) -> list[str]:
    """A choice among the few measured labels is worth less than one label would be if it could always be taken."""
    data = result.folds[0].tested[0].data
    if not (result.is_judged_by_value and result.unlisted == "unknown" and result.leaving_out and data.truth.values):
        return []
    values = data.truth.values
    best = values.best_first(data.weights)[0]
    mean, rows = amount(values.label_means(data.weights)[best]), int((~np.isnan(values.numbers[:, best])).sum())
    return [
        f"The single label with the best mean is {data.labels[best]}: {mean} in the {rows:,} rows that measured it."
    ]


def _on_values(result: Evaluation) -> list[str]:
    error, plain = map((result.over_rows or result.scores).get, ("value_error", "label_mean_error"))
    if error is None or plain is None:
        return []
    kind = f"Its expected {result.values} are off by {amount(error)} (root mean square)"
    return [f"{kind}, against {amount(plain)} for each label's mean."]


def _next_step(result: Evaluation) -> str | None:
    words = result.ranker.split()
    if result.guarantee_holds is False:
        return "fit a new model on rows like these" if result.model else "name rows that belong together (--group)"
    if result.model or result.cautions or _doubt(result):
        return None
    if result.guarantee_holds and result.scores["completeness"] and result.beats_consensus:
        if guarantees.falls_short(result) or not guarantees.made_in_every_fold(result):
            return "test on more rows before you rely on this guarantee"
        return "`lrml fit` with the same flags keeps a model with this guarantee"
    if result.is_judged_by_value and "regret" not in words and result.folds[0].tested[0].data.features:
        return f"try --learner regret, which learns from the {result.values} themselves"
    schema = result.folds[0].tested[0].data.schema
    if not {"blend", "regret"} & set(words) and schema.features and not schema.nameless_options:
        return "try --learner blend, which is usually the most accurate"
    if result.beats_consensus and not result.full_order:
        return "`lrml fit` keeps a model, and --coverage 0.9 adds a shortlist that you can trust for each row"
    return "use the overall order from `lrml describe`, or look for more rows or other features"


def _is_fixed_order(result: Evaluation) -> bool:
    return result.ranker.startswith("consensus")


def _features_help(result: Evaluation) -> bool:
    return bool(result.beats_consensus) and result.consensus_p is not None and result.consensus_p < ALPHA


def of_comparison(result: Comparison) -> list[str]:
    cautions = dict.fromkeys(f"{text[0].upper()}{text[1:]}." for one in result.results for text in one.cautions)
    doubts = [text for one in result.results if result.measure in _OF_THE_FIRST_LABEL for text in _doubt(one)]
    if doubts:
        return [*cautions, doubts[0].partition(" Until")[0]]
    lines = [line for share in result.standings for line in _standing(result, share)]
    return [*cautions, *lines, *_values_instead(result)]


def _values_instead(result: Comparison) -> list[str]:
    """The best order need not make the best choice."""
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


def _standing(result: Comparison, share: float | None) -> list[str]:
    standing, title = result.standings[share], MEASURES[result.measure].title
    leader, *others = sorted(standing.average_ranks, key=standing.average_ranks.__getitem__)
    scores = [result.result(data, leader, share).scores[result.measure] or 0 for data in result.datasets]
    where = result.datasets[0] if len(scores) == 1 else f"{len(scores)} data sets"
    score = f"{'is' if len(scores) == 1 else 'averages'} {amount(sum(scores) / len(scores))}"
    if not others:
        return [f"{leader} on {where}{level_words(share)}: its {title} {score}."]
    level = [name for name in others if standing.average_ranks[name] == standing.average_ranks[leader]]
    lead = f"{leader} shares the lead with {_and(level)}" if level else f"{leader} leads"
    apart = {
        name
        for test in standing.pairwise
        if test.significant and leader in (pair := (test.first, test.second))
        for name in pair
    }
    alike, behind = [name for name in others if name not in apart], [name for name in others if name in apart]
    lines = [f"{lead} on {where}{level_words(share)}: its {title} {score}."]
    if len(scores) > 1:
        lead = f"shares the best average rank with {_and(level)}" if level else "has the best average rank"
        wins = f"is best alone on {_wins(result, leader, share)} of them"
        lines = [f"{leader} {lead} over {where}{level_words(share)}, and {wins}: its {title} {score}."]
    if alike:
        lines.append(f"{_and(alike)} cannot be told from it{_why_nothing_is_told(result, bool(standing.pairwise))}.")
    if behind:
        lines.append(f"{_and(behind)} {'is' if len(behind) == 1 else 'are'} behind by more than chance.")
    return lines


def _wins(result: Comparison, leader: str, share: float | None) -> int:
    measure = MEASURES[result.measure]
    scores = [
        [measure.or_worst(result.result(data, ranker, share).scores[result.measure]) for ranker in result.rankers]
        for data in result.datasets
    ]
    return int((ranks(measure.direction * np.array(scores))[:, list(result.rankers).index(leader)] == 1).sum())


def _why_nothing_is_told(result: Comparison, has_tests: bool) -> str:
    if not has_tests:
        return ", since one test set allows no test"
    if 1 < len(result.datasets) < _FEWEST_DATASETS:
        return f": a test needs {_FEWEST_DATASETS} data sets, or one alone, which is tested over its folds"
    return ": the difference may be chance"


def _and(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
