"""What an evaluation or a comparison comes to, in the sentences that it starts with."""

from collections.abc import Sequence

from lrml_weka.experiments.results import Comparison, Evaluation
from lrml_weka.experiments.significance import ALPHA
from lrml_weka.measures.table import MEASURES
from lrml_weka.report.evaluation import guarantees
from lrml_weka.report.sheets import amount, figure, level_words

_NEARLY_COMPLETE = 0.99
#: With fewer data sets, no outcome of Wilcoxon's test is significant.
_FEWEST_DATASETS = 6


def of_evaluation(result: Evaluation) -> list[str]:
    """Someone who asked for a guarantee first wants to know how it fared."""
    lines = _whether_features_help(result), _choice(result) or _pairs(result), f"Next: {_next_step(result)}."
    return [*guarantees.remarks(result), *lines]


def _whether_features_help(result: Evaluation) -> str:
    measure, who = result.main_measure, f"{result.ranker} on {result.dataset}"
    own = f"{MEASURES[measure].title} is {figure(result.scores[measure], decimals=3)}"
    if result.consensus is None or _is_fixed_order(result):
        return f"{who}: {own}, where 1 is perfect and 0 is chance."
    against = f"{own} against {figure(result.consensus[measure], decimals=3)}"
    if _features_help(result):
        return f"The features help {who}: {against} for one fixed order, where 1 is perfect."
    if result.beats_consensus:
        doubt = "one test set cannot show" if result.consensus_p is None else "the folds do not show"
        return f"The features may help {who}: {against} for one fixed order, but {doubt} that this is more than chance."
    remark = f"{who} does no better than consensus, one fixed order for every row: {against}."
    if measure == "kendall_tau" and (completeness := result.scores["completeness"] or 0) < _NEARLY_COMPLETE:
        remark += f" It abstains on {1 - completeness:.0%} of the pairs, which count as 0 there."
    return remark


def _choice(result: Evaluation) -> str | None:
    chosen, single, oracle, gap = (
        result.scores.values.get(name) for name in ("chosen_value", "best_single_value", "oracle_value", "gap_closed")
    )
    if chosen is None or single is None:
        return None
    means = f"Its first label has a mean {(result.values or '')[:-1]} of {amount(chosen)}"
    means += f", against {amount(single)} for the best single label and {amount(oracle)} for each row's best"
    if gap is None:
        return f"{means}: there is nothing to gain by choosing."
    return f"{means}: it closes {gap:.0%} of that gap." if gap > 0 else f"{means}: choosing with it gains nothing."


def _pairs(result: Evaluation) -> str:
    completeness, error, top1 = (result.scores[name] for name in ("completeness", "error", "top1"))
    if completeness is None or error is None or top1 is None:
        return "It orders no pair of labels that the test rows order."
    return (
        f"It orders {completeness:.1%} of the label pairs, {error:.1%} of them wrongly, "
        f"and its first label is a best one in {top1:.0%} of the rows."
    )


def _next_step(result: Evaluation) -> str:
    words = result.ranker.split()
    is_guaranteed = "coverage" in result.scores or any(word.startswith("max_error=") for word in words)
    if is_guaranteed and result.scores["completeness"]:
        return "`lrml fit` with the same flags keeps a model with this guarantee"
    if result.values and "regret" not in words:
        return f"try --learner regret, which learns from the {result.values} themselves"
    if not {"blend", "regret"} & set(words):
        return "try --learner blend, which is usually the most accurate"
    if result.beats_consensus or (result.scores.values.get("gap_closed") or 0) > 0:
        return "`lrml fit` keeps a model, and --coverage 0.9 adds a shortlist that you can trust for each row"
    return "use the overall order from `lrml describe`, or look for more rows or other features"


def _is_fixed_order(result: Evaluation) -> bool:
    return result.ranker.startswith("consensus")


def _features_help(result: Evaluation) -> bool:
    return bool(result.beats_consensus) and result.consensus_p is not None and result.consensus_p < ALPHA


def of_comparison(result: Comparison) -> list[str]:
    return [line for share in result.standings for line in _standing(result, share)]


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
    if alike:
        lines.append(f"{_and(alike)} cannot be told from it{_why_nothing_is_told(result, bool(standing.pairwise))}.")
    if behind:
        lines.append(f"{_and(behind)} {'is' if len(behind) == 1 else 'are'} behind by more than chance.")
    return lines


def _why_nothing_is_told(result: Comparison, has_tests: bool) -> str:
    if not has_tests:
        return ", since one test set allows no test"
    if 1 < len(result.datasets) < _FEWEST_DATASETS:
        return f": a test needs {_FEWEST_DATASETS} data sets, or one alone, which is tested over its folds"
    return ": the difference may be chance"


def _and(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
