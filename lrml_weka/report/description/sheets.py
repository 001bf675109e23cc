"""A description's tables and sentences, which the terminal and the page share."""

from collections.abc import Callable, Iterable

from rich.cells import cell_len, set_cell_size

from lrml_weka.description.effects import LEAST_SHIFT
from lrml_weka.description.results import Description, Effect, Estimate, Logit, Payment, Term
from lrml_weka.description.sentences import (
    Shown,
    allowance,
    amount,
    counted,
    is_value_adjusted,
    movement,
    odds_words,
    percent,
    value_heading,
    value_noun,
)
from lrml_weka.printable import printable
from lrml_weka.report.sheets import Sheet, plain_columns

FILES = PAGE, WORKBOOK, JSON = "report.html", "description.xlsx", "description.json"
_CLEAR_Z = 1.96


def whole(name: str) -> str:
    return printable(name, keep="")


def shortened(name: str, width: int) -> str:
    """Return the name cut in the middle, since a survey's long names often differ only at their ends."""
    name = whole(name)
    if cell_len(name) <= width:
        return name
    end = set_cell_size(name[::-1], (width - 1) // 2)[::-1]
    return f"{set_cell_size(name, width // 2).rstrip()}…{end.lstrip()}"


def basis(found: Description | Logit, weighted: bool) -> str:
    rows = counted(found.rows, "weighted row" if weighted else "row")
    return f"{rows} in {counted(found.units, 'group')}" if found.units < found.rows else rows


def first_heading(found: Description) -> str:
    if found.extent != "comparisons":
        return "Ranked first"
    return "Won, of decided" if found.ties else "Comparisons won"


def ranking_heading(found: Description) -> str:
    """Return the name of the figure that the order follows."""
    return {"value": value_heading(found), "worth": "Worth", "majority": "Mean position"}[found.ranked_by]


def order_title(found: Description, shown: Shown) -> str:
    title = f"Order by {value_heading(found).lower()}" if found.ranked_by == "value" else "Overall order"
    return f"{title}, allowing for {allowance(found, shown)}" if found.allows_for else title


def with_interval(estimate: Estimate | None, written: Callable[[float], str], sign: str = "") -> str:
    if estimate is None:
        return "/"
    value, *ends = map(written, (estimate.value, *(estimate.interval or ())))
    dash = " to " if any(end.startswith("-") for end in ends) else "–"
    return f"{value}{sign} ({dash.join(ends)})" if ends else value + sign


def label_sheet(found: Description, shown: Shown, is_brief: bool = False) -> Sheet:
    """Return each label's figures. A brief sheet of costs or scores leaves out the worths, to fit a screen."""
    labels, decimals = found.labels, 2 if len(found.labels) < 20 else 1

    def shares(estimates: Iterable[Estimate | None]) -> list[str]:
        return [with_interval(one, lambda share: f"{100 * share:.1f}", "%") for one in estimates]

    columns = {
        "Label": [shown(one.label) for one in labels],
        "Rank": ["–".join(map(str, dict.fromkeys(one.rank_interval or "/"))) for one in labels],
    }
    note = "Ranks and brackets are 95% intervals; 1 is best."
    if found.ranked_by == "value":
        columns[value_heading(found)] = [with_interval(one.adjusted_value, amount) for one in labels]
        if is_value_adjusted(found):
            means = (one.mean_value for one in labels)
            columns[f"Mean {value_noun(found)}"] = ["/" if mean is None else amount(mean) for mean in means]
    is_short = is_brief and found.ranked_by == "value"
    if not (is_short and is_value_adjusted(found)):
        columns["Mean position"] = [with_interval(one.mean_position, f"{{:.{decimals}f}}".format) for one in labels]
    columns[first_heading(found)] = shares(one.first_share for one in labels)
    if not is_short:
        columns["Worth"] = shares(one.worth for one in labels)
        note += " Twice the worth means winning two times in three."
    if len({one.rows for one in labels}) > 1:
        columns["Rows"] = [f"{one.rows:,}" for one in labels]
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return Sheet("labels", f"Each label, from {basis(found, found.weighted)}", plain_columns(*columns), rows, note)


def step_sheet(found: Description) -> Sheet:
    rows = [
        [
            f"{whole(step.ahead)} over {whole(step.behind)}",
            percent(step.share),
            "yes" if step.supported else "no" if found.circle or found.doubt else "too close to call",
        ]
        for step in found.steps
    ]
    source = "estimated from their worths" if found.ranked_by == "worth" else "counted in the rows that order the two"
    step = f"step in the {value_heading(found).lower()}" if found.ranked_by == "value" else "step"
    note = f"The share is how often the first label wins, {source}. A clear {step} is more than chance would give."
    return Sheet("steps", "Each step of the order", plain_columns("Step", "Share", "Clear?"), rows, note)


def title_of(found: Description, title: str | None) -> str:
    return whole(title or f"What is preferred in {found.dataset}")


def unclear_step(found: Description) -> str:
    return "is not" if found.circle or found.doubt else "is too close to call"


def feature_sheet(found: Description, shown: Shown) -> Sheet | None:
    if not (found.logit and (terms := found.logit.strongest_first)):
        return None
    rows = [[shown(one.name), *_estimate_and_error(one), _meaning(one, shown)] for one in terms]
    title = f"What the options' features do, strongest first, from {basis(found.logit, found.weighted)}"
    note = f"Odds are those of being preferred, all else being equal. {errors_note(found)}"
    return Sheet("features", title, plain_columns("Feature", "Estimate", "Error", "Meaning"), rows, note)


def _meaning(term: Term, shown: Shown) -> str:
    if term.estimate is None:
        return "no estimate"
    if term.is_none:
        return "its constant, against an option whose features are all 0"
    if not term.is_clear:
        return "not clear"
    # A column's verdict is joint, so one of its categories may still be much like the base.
    if term.against and term.error and abs(term.estimate) < _CLEAR_Z * term.error:
        return f"not clearly unlike {shown(term.against)}"
    return odds_words(term, shown)


def payment_sheet(found: Description, shown: Shown) -> Sheet | None:
    if not found.willingness_to_pay:
        return None
    rows = [_payment_row(one, shown) for one in found.willingness_to_pay]
    title = f"Willingness to pay, in the units of {shown(found.price or '')}"
    note = "A rise in price by the amount would just undo the difference. Brackets are 95% intervals."
    return Sheet("payments", title, plain_columns("For", "Difference", "Amount"), rows, note)


def _payment_row(payment: Payment, shown: Shown) -> list[str]:
    term = payment.term
    difference = f"against {shown(term.against)}" if term.against else f"{term.step:,.12g} more"
    return [shown(term.name), difference, with_interval(payment.amount, lambda each: amount(each * term.step))]


def constant_sheet(found: Description) -> Sheet | None:
    if not (found.logit and found.logit.labels):
        return None
    logit = found.logit
    rows = [[whole(one.name), *_estimate_and_error(one)] for one in (*logit.labels, *logit.sides)]
    kind = "constant" if logit.strongest_first else "log-worth"
    note = f"Log-likelihood {logit.log_likelihood:,.3f}. {errors_note(found)}"
    title = f"The logit model: each label's {kind}, against {whole(logit.labels[0].against or '')}"
    return Sheet("constants", title, plain_columns("Label", "Estimate", "Error"), rows, note)


def errors_note(found: Description) -> str:
    by = found.logit.errors_by if found.logit else "model"
    return "Errors are standard errors" + ("." if by == "model" else f", by {by}.")


def _estimate_and_error(term: Term) -> list[str]:
    return ["/" if number is None else f"{number:z.4g}" for number in (term.estimate, term.error)]


def effect_sentence(effect: Effect) -> str:
    rows = f"{percent(effect.share)} of rows"
    return f"{whole(effect.label)}: {movement(effect)} where {whole(effect.condition)} ({rows})"


def split_sheet(found: Description, shown: Shown) -> Sheet | None:
    """Return the estimates that a feature of the rows changes, where options have no names."""
    rows = [
        [shown(term.name), shown(condition), *_estimate_and_error(term), odds_words(term, shown)]
        for effect in found.effects
        if (split := effect.split)
        for term, condition in ((split.inside, effect.condition), (split.outside, split.otherwise))
    ]
    columns = plain_columns("Feature", "Where", "Estimate", "Error", "Meaning")
    note = "The chance that any of these differences is mere luck is at most 5%."
    return Sheet("splits", "What differs between the rows", columns, rows, note) if rows else None


def without_effects(found: Description) -> str:
    """Return what to say where features were tested, and none has an effect."""
    if found.slight_effects:
        return f"No tested feature clearly moves a label by as much as {LEAST_SHIFT} positions."
    change = "moves a label" if found.labels else "of the rows changes these estimates"
    return f"No feature {change} by more than chance would ({counted(found.features, 'feature')} tried)."


def without_segments(found: Description) -> str:
    if found.effects:
        return "No segments: these shifts give no sizeable set of rows an order of its own."
    return "No segments: no tested feature gives a set of rows an order of its own."
