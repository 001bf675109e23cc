"""A description's tables and sentences, which the terminal and the page share."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len, set_cell_size

from lrml_weka.description.results import Description, Effect, Estimate, LabelSummary, movement
from lrml_weka.printable import printable
from lrml_weka.report.sheets import Sheet, plain_columns

FILES = PAGE, WORKBOOK, JSON = "report.html", "description.xlsx", "description.json"
#: How a user's name is shown.
Shown = Callable[[str], str]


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

    headings = ["Label", "Mean position", first_heading(found), "Worth"]
    decimals = 2 if len(found.labels) < 20 else 1
    rows = [
        [
            shown(one.label),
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
    note = "In brackets: 95% intervals. Position 1 is best. Twice the worth means winning two times in three."
    return Sheet("labels", f"Each label, from {basis(found)}", plain_columns(*headings), rows, note)


def step_sheet(found: Description) -> Sheet:
    rows = [
        [
            f"{whole(step.ahead)} over {whole(step.behind)}",
            percent(step.share),
            "yes" if step.supported else "too close to call",
        ]
        for step in found.steps
    ]
    source = "counted in the rows that order the two" if found.extent == "complete" else "estimated from their worths"
    note = f"The share is how often the first label wins, {source}. A clear step is more than chance would give."
    return Sheet("steps", "Each step of the order", plain_columns("Step", "Share", "Clear?"), rows, note)


def effect_sentence(effect: Effect) -> str:
    return (
        f"{whole(effect.label)}: {movement(effect)} where {whole(effect.condition)} ({percent(effect.share)} of rows)"
    )


def without_effects(found: Description) -> str:
    if not found.features:
        return "There is no feature that could tell the rows apart."
    return f"No feature moves a label by more than chance would ({counted(found.features, 'feature')} tried)."


def without_segments(found: Description) -> str:
    if found.effects:
        return "No segments: these shifts give no sizeable set of rows an order of its own."
    return "No segments: no set of rows was found to have an order of its own."
