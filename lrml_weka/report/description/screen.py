"""A description on one screen. What does not fit is counted, and is in the report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from lrml_weka.description.results import Description, conclusion_of
from lrml_weka.report.description import sheets as sheets
from lrml_weka.report.description.sheets import shortened
from lrml_weka.report.terminal import print_sheets

WIDTH, HEIGHT = 100, 40
_NAME_WIDTH, _MOST_EFFECTS, _MOST_NOTE_LINES = 22, 5, 4
#: The table's title, heading, rule and note, and the empty line after it.
_AROUND_THE_LABELS = 5


def print_description(found: Description) -> None:
    console = Console(width=WIDTH, markup=False, highlight=False, emoji=False, soft_wrap=True)
    conclusion = _wrapped(console, conclusion_of(found, partial(shortened, width=60)))
    above = [*conclusion, "", *_order(found), ""]
    below = [*_effects(found), "", *_segments(found), *_notes(console, found)]
    room = HEIGHT - len(above) - len(below) - _AROUND_THE_LABELS
    shown = found.labels if len(found.labels) <= room else found.labels[: room - 1]
    table = sheets.label_sheet(found, shown, partial(shortened, width=_NAME_WIDTH))
    if more := len(found.labels) - len(shown):
        rest = [f"… {more} more: use --out", *[""] * (len(table.columns) - 1)]
        table = replace(table, rows=[*table.rows, rest])
    console.print("\n".join(conclusion), style="bold")
    console.print("\n".join(above[len(conclusion) :]))
    print_sheets([table])
    console.print("\n".join(below))


def _wrapped(console: Console, text: str) -> list[str]:
    return [line.plain.rstrip() for line in Text(text).wrap(console, WIDTH)]


def _chain(names: Sequence[str], links: Sequence[str], width: int) -> str:
    """As many as fit."""
    text = shortened(names[0], _NAME_WIDTH)
    for link, name in zip(links, names[1:], strict=False):
        longer = f"{text}{link}{shortened(name, _NAME_WIDTH)}"
        if cell_len(longer) > width - 2:
            return f"{text} …"
        text = longer
    return text


def _order(found: Description) -> list[str]:
    links = [" > " if step.supported else " ~ " for step in found.steps]
    title = "Overall order (> is a clear step, ~ is too close to call)"
    return [title, f"  {_chain(found.consensus, links, WIDTH - 2)}"]


def _effects(found: Description) -> list[str]:
    if not found.effects:
        return [sheets.without_effects(found)]
    shown = found.effects[:_MOST_EFFECTS]
    part = f" ({len(shown)} of {len(found.effects):,}; --out has all)" * (len(shown) < len(found.effects))
    lines = [f"What moves the labels, against all other rows, strongest first{part}"]
    for effect in shown:
        effect = replace(effect, label=shortened(effect.label, _NAME_WIDTH))
        room = WIDTH - 2 - cell_len(sheets.effect_sentence(replace(effect, condition="")))
        lines.append(f"  {sheets.effect_sentence(replace(effect, condition=shortened(effect.condition, room)))}")
    return lines


def _segments(found: Description) -> list[str]:
    if not found.segments:
        return [sheets.without_segments(found)]
    lines = [f"{len(found.segments)} segments with different orders"]
    for segment in found.segments:
        lines.append(f"  {sheets.percent(segment.share):>4} where {shortened(segment.rule, WIDTH - 13)}")
        lines.append(f"       {_chain(segment.consensus, [', '] * len(segment.consensus), WIDTH - 7)}")
    return lines


def _notes(console: Console, found: Description) -> list[str]:
    lines: list[str] = []
    for done, note in enumerate(found.notes):
        wrapped = _wrapped(console, shortened(note, 2 * WIDTH - 20))
        if len(lines) + len(wrapped) > _MOST_NOTE_LINES:
            return ["", *lines, f"… {sheets.counted(len(found.notes) - done, 'more note')}: use --out"]
        lines += wrapped
    return ["", *lines] if lines else []
