"""What an evaluation comes to, in the sentences that it starts with."""

from functools import partial

import numpy as np

from lrml_weka.data.tables.spelling import shown
from lrml_weka.experiments.results import Evaluation
from lrml_weka.experiments.significance import ALPHA
from lrml_weka.measures.table import MEASURES
from lrml_weka.report.evaluation import guarantees
from lrml_weka.report.evaluation.score_sheets import value_text
from lrml_weka.report.sheets import figure

_NEARLY_COMPLETE = 0.99
_BEST_SINGLE: dict[str | None, str] = dict.fromkeys(("absent", "unknown"), "the labels in the order of their means")
_MAY_BE_CHANCE = "the tested rows do not show that this is more than chance"


def of_evaluation(result: Evaluation) -> list[str]:
    """Return the sentences. What bears on all the rest comes first, and then how a guarantee fared."""
    lines = [*preamble(result), *guarantees.remarks(result)]
    if doubted := doubt(result):
        lines.append(f"{doubted} Until then, only the pairs that a row records are judged.")
    lines += [
        _by_value(result) if result.is_judged_by_value else _by_order(result),
        _pairs(result),
        *_best_where_measured(result),
        *_on_values(result),
    ]
    return [*lines, f"Next: {step}."] if (step := _next_step(result)) else lines


def preamble(result: Evaluation, names_the_data: bool = False) -> list[str]:
    """Return why the scores may flatter, and how the rows were split if that is not what the user would assume."""
    lines = [f"{text[0].upper()}{text[1:]}." for text in result.cautions]
    where = f" in {result.dataset}" if names_the_data else ""
    if result.found_group:
        # The user's own test rows stay as they are, even with a person on both sides.
        is_kept = not (result.model or result.cautions)
        outcome = "are kept together, and the scores are for new ones" if is_kept else "count as one group"
        lines.append(
            f"The column {shown(result.found_group)}{where} seems to tell people or cases apart, so the rows of each "
            f'{outcome}; --group none (groups="none") undoes that.'
        )
    if result.date:
        tested, rows = sum(len(fold.rows) for fold in result.folds), len(result.tested_data)
        lines.append(
            f"{shown(result.date)}{where} is a date, so models are tested on later rows than they learn from: the last "
            f"{tested:,} of {rows:,}. For other folds, name a column that holds them (--folds COLUMN)."
        )
    return lines


def doubt(result: Evaluation) -> str | None:
    """Return the question of what a label that is left out means, where the first label's worth depends on it."""
    if result.unlisted or not result.leaving_out:
        return None
    share = f"{result.leaving_out:.0%}" if result.leaving_out > 0.01 else "Some"
    return (
        f"{share} of the rows leave labels out, and how good the first label is depends on what that means: give "
        "--unlisted last, absent or unknown."
    )


def _by_order(result: Evaluation) -> str:
    measure, who = result.main_measure, f"{result.model or result.ranker} on {result.dataset}"
    scores, title = result.full_order or result.scores, MEASURES[measure].title
    own = f"{title} of its full order" if result.full_order else title
    own += f" is {figure(scores[measure], decimals=3)}"
    if result.interval:
        own += " (95% interval {} to {})".format(*(figure(end, decimals=3) for end in result.interval))
    alone = f"{who}: {own}{_over_folds(result)}, where 1 is perfect and 0 is chance."
    if result.consensus is None:
        return alone
    against = f"{own} against {figure(result.consensus[measure], decimals=3)}"
    if result.model:
        return f"{who}: {against} for the best fixed order for these rows, where 1 is perfect."
    if not result.tested_data.features:
        return f"{alone} With no features to go by, that is how well one overall order holds for new rows."
    if result.learner == "consensus":
        return alone
    if _is_clearly_ahead(result):
        return f"The features help {who}: {against} for one fixed order{_over_folds(result)}, where 1 is perfect."
    if result.beats_consensus:
        return f"The features may help {who}: {against} for one fixed order{_over_folds(result)}, but {_MAY_BE_CHANCE}."
    remark = f"{who} does no better than consensus, one fixed order for every row: {against}{_over_folds(result)}."
    if abstained := _abstained(result):
        remark += f" It abstains on {abstained:.0%} of the pairs, which count as 0 there."
    return remark


def _abstained(result: Evaluation) -> float:
    """Return the share of the pairs whose being left open lowers the judged score, or 0 if they are few."""
    completeness = (result.full_order or result.scores)["completeness"] or 0
    return 1 - completeness if result.judged_by == "kendall_tau" and completeness < _NEARLY_COMPLETE else 0


def _by_value(result: Evaluation) -> str:
    who, gap = f"{result.model or result.ranker} on {result.dataset}", result.scores["gap_closed"] or 0
    amount = partial(value_text, result)
    chosen, single, oracle = (amount(result.scores[f"{name}_value"]) for name in ("chosen", "best_single", "oracle"))
    if result.interval:
        chosen += " (95% interval {} to {})".format(*map(amount, result.interval))
    baseline = _BEST_SINGLE.get(result.unlisted if result.leaving_out else None, "the best single label")
    means = (
        f"its {_first_label(result)} has a mean {(result.values or '')[:-1]} of {chosen}{_over_folds(result)}, "
        f"against {single} for {baseline}{' in hindsight' if result.model else ''} and {oracle} for each row's best"
    )
    if not result.tested_data.features:
        return f"With no features to go by, {who} has one overall order for all rows: {means}."
    if not result.beats_consensus:
        return f"Choosing with {who} gains nothing: {means}."
    unsure = "" if _is_clearly_ahead(result) else f" But {_MAY_BE_CHANCE}."
    return f"{who} closes {gap:.0%} of the gap to a perfect choice: {means}.{unsure}"


def _first_label(result: Evaluation) -> str:
    kinds = {"absent": "first offered label", "unknown": f"first {'measured' if result.values else 'listed'} label"}
    return kinds.get(result.unlisted or "", "first label") if result.leaving_out else "first label"


def _over_folds(result: Evaluation) -> str:
    """Return a remark where the folds differ so much in size that their mean is not that over rows."""
    sizes = [len(fold.rows) for fold in result.folds]
    return f" (means over folds of {min(sizes):,} to {max(sizes):,} rows)" if max(sizes) > 1.5 * min(sizes) + 1 else ""


def _pairs(result: Evaluation) -> str:
    completeness, error, top1 = (
        (result.over_rows or result.scores)[name] for name in ("completeness", "error", "top1")
    )
    if completeness is None or error is None or top1 is None:
        return "It orders no pair of labels that the test rows order."
    pairs = f"It orders {completeness:.1%} of the label pairs, {error:.1%} of them wrongly"
    # Under a guarantee, labels that are level only because pairs are held back would share the credit.
    if doubt(result) or result.full_order or result.is_judged_by_value or result.tested_data.truth.is_log:
        return f"{pairs}."
    return f"{pairs}, and its {_first_label(result)} is a best one in {top1:.0%} of the rows."


def _best_where_measured(result: Evaluation) -> list[str]:
    """Return the best label's own mean, which a choice among each row's few measured labels falls short of."""
    data = result.tested_data
    if not (result.is_judged_by_value and result.unlisted == "unknown" and result.leaving_out and data.truth.values):
        return []
    values = data.truth.values
    best = values.best_first(data.weights)[0]
    mean = value_text(result, values.label_means(data.weights)[best])
    rows = int((~np.isnan(values.numbers[:, best])).sum())
    return [
        f"The single label with the best mean is {data.labels[best]}: {mean} in the {rows:,} rows that measured it."
    ]


def _on_values(result: Evaluation) -> list[str]:
    error, plain = map((result.over_rows or result.scores).get, ("value_error", "label_mean_error"))
    if error is None or plain is None:
        return []
    kind = f"Its expected {result.values} are off by {value_text(result, error)} (root mean square)"
    return [f"{kind}, against {value_text(result, plain)} for each label's mean."]


def _next_step(result: Evaluation) -> str | None:
    if result.guarantee_holds is False:
        if result.model:
            return "fit a new model on rows like these"
        if result.date:
            return "fit on recent rows alone, and often, since a guarantee does not outlast a drift"
        return "name rows that belong together (--group)" if result.tested_data.units is None else None
    if result.model or result.cautions or doubt(result):
        return None
    has_features = bool(result.tested_data.features)
    if result.guarantee_holds and result.scores["completeness"] and (result.beats_consensus or not has_features):
        if guarantees.falls_short(result) or not guarantees.made_in_every_fold(result):
            return "test on more rows before you rely on this guarantee"
        return "`lrml fit` with the same flags keeps a model with this guarantee"
    if not has_features:
        return "`lrml describe` gives the overall order, and how sure it is"
    if _is_clearly_ahead(result):
        if result.full_order:
            return "test on more rows, or ask for a weaker guarantee"
        # A guarantee does not outlast a drift, and takes no weights.
        if result.date or result.tested_data.weights is not None:
            return "`lrml fit` keeps a model, and `lrml evaluate --model` checks it on new rows"
        return "`lrml fit` keeps a model, and --coverage 0.9 adds a shortlist that you can trust for each row"
    # A ranker that was picked by hand, or held back, may fail where the features do help.
    if result.learner != result.default_learner:
        return f"try the default learner, here {result.default_learner} (--learner auto), before you doubt the features"
    if _abstained(result):
        return "let it order every pair (--decoder total, and no --threshold) before you doubt the features"
    if result.beats_consensus:
        return "test on more rows, or else use the overall order from `lrml describe`"
    return "use the overall order from `lrml describe`, or look for more rows or other features"


def _is_clearly_ahead(result: Evaluation) -> bool:
    return bool(result.beats_consensus) and result.consensus_p is not None and result.consensus_p < ALPHA
