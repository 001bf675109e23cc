"""A description's tables and sentences, which the terminal and the page share."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size

from lrml_weka.description.effects import LEAST_SHIFT
from lrml_weka.description.results import Description, Effect, Estimate, LabelSummary, Term
from lrml_weka.description.sentences import Shown, movement, odds_words
from lrml_weka.printable import printable
from lrml_weka.report.sheets import Sheet, plain_columns

FILES = PAGE, WORKBOOK, JSON = "report.html", "description.xlsx", "description.json"


def whole(name: str) -> str:
    return printable(name, keep="")


def shortened(name: str, width: int) -> str:
    """Cut in the middle, since a survey's long names often differ only at their ends."""
    name = whole(name)
    if cell_len(name) <= width:
        return name
    end = set_cell_size(name[::-1], (width - 1) // 2)[::-1]
    return f"{set_cell_size(name, width // 2).rstrip()}…{end.lstrip()}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def basis(found: Description) -> str:
    groups = f" in {counted(found.units, 'group')}" * (found.units < found.rows)
    return counted(found.rows, "weighted row" if found.weighted else "row") + groups


def first_heading(found: Description) -> str:
    return "Comparisons won" if found.extent == "comparisons" else "Ranked first"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.095 or 0.995 <= share < 1 else f"{share:.0%}"


def label_sheet(found: Description, summaries: Sequence[LabelSummary], shown: Shown) -> Sheet:
    def cell(estimate: Estimate | None, scale: int, decimals: int, sign: str = "") -> str:
        if estimate is None:
            return "/"
        value, *ends = (f"{scale * number:.{decimals}f}" for number in (estimate.value, *(estimate.interval or ())))
        return f"{value}{sign} ({'–'.join(ends)})" if ends else value + sign

    headings = ["Label", "Rank", "Mean position", first_heading(found), "Worth"]
    decimals = 2 if len(found.labels) < 20 else 1
    rows = [
        [
            shown(one.label),
            "–".join(map(str, dict.fromkeys(one.rank_interval or "/"))),
            cell(one.mean_position, 1, decimals),
            cell(one.first_share, 100, 1, "%"),
            cell(one.worth, 100, 1, "%"),
        ]
        for one in summaries
    ]
    if found.values:
        headings.append(f"Mean {found.values.removesuffix('s')}")
        for row, one in zip(rows, summaries, strict=True):
            row.append("/" if one.mean_value is None else f"{one.mean_value:.4g}")
    if len({one.rows for one in found.labels}) > 1:
        headings.append("Rows")
        for row, one in zip(rows, summaries, strict=True):
            row.append(f"{one.rows:,}")
    note = "Ranks and brackets are 95% intervals; 1 is best. Twice the worth means winning two times in three."
    return Sheet("labels", f"Each label, from {basis(found)}", plain_columns(*headings), rows, note)


def step_sheet(found: Description) -> Sheet:
    rows = [
        [
            f"{whole(step.ahead)} over {whole(step.behind)}",
            percent(step.share),
            "yes" if step.supported else "no" if found.circle or found.doubt else "too close to call",
        ]
        for step in found.steps
    ]
    is_counted = found.extent == "complete" and not (found.logit and found.logit.side_advantage)
    source = "counted in the rows that order the two" if is_counted else "estimated from their worths"
    note = f"The share is how often the first label wins, {source}. A clear step is more than chance would give."
    return Sheet("steps", "Each step of the order", plain_columns("Step", "Share", "Clear?"), rows, note)


def title_of(found: Description, title: str | None) -> str:
    return whole(title or f"What is preferred in {found.dataset}")


def unclear_step(found: Description) -> str:
    return "is not" if found.circle or found.doubt else "is too close to call"


def feature_sheet(found: Description, terms: Sequence[Term], shown: Shown) -> Sheet:
    rows = [
        [
            shown(one.name),
            *_estimate_and_error(one),
            "no estimate" if one.estimate is None else odds_words(one, shown) if one.is_clear else "not clear",
        ]
        for one in terms
    ]
    title = f"What the options' features do, strongest first, from {basis(found)}"
    note = f"Odds are those of being preferred, all else being equal. {errors_note(found)}"
    return Sheet("features", title, plain_columns("Feature", "Estimate", "Error", "Meaning"), rows, note)


def constant_sheet(found: Description) -> Sheet | None:
    if not (found.logit and found.logit.labels):
        return None
    logit = found.logit
    rows = [
        [whole(one.name), *_estimate_and_error(one)] for one in (*logit.labels, *logit.features[-1:] * logit.has_sides)
    ]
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
    return (
        f"{whole(effect.label)}: {movement(effect)} where {whole(effect.condition)} ({percent(effect.share)} of rows)"
    )


def without_effects(found: Description) -> str:
    if not found.features:
        return "There is no feature that could tell the rows apart."
    if found.slight_effects:
        return f"No feature clearly moves a label by as much as {LEAST_SHIFT} positions."
    return f"No feature moves a label by more than chance would ({counted(found.features, 'feature')} tried)."


def without_segments(found: Description) -> str:
    if found.effects:
        return "No segments: these shifts give no sizeable set of rows an order of its own."
    return "No segments: no set of rows was found to have an order of its own."
