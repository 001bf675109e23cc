"""A description on one screen. What does not fit is counted, and is in the report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from lrml_weka.description.results import Description
from lrml_weka.description.sentences import conclusion_of
from lrml_weka.report.description import sheets as sheets
from lrml_weka.report.description.sheets import shortened
from lrml_weka.report.sheets import Sheet
from lrml_weka.report.terminal import print_sheets

WIDTH, HEIGHT = 100, 40
_NAME_WIDTH, _MOST_EFFECTS, _MOST_NOTE_LINES = 22, 5, 4
#: The table's title, heading, rule and note, and the empty line after it.
_AROUND_A_TABLE = 5
_MOST_FEATURES, _FEWEST_LABELS = 8, 6


def print_description(found: Description) -> None:
    console = Console(width=WIDTH, markup=False, highlight=False, emoji=False, soft_wrap=True)
    conclusion = _wrapped(console, conclusion_of(found, partial(shortened, width=60)))
    console.print("\n".join(conclusion), style="bold", end="\n\n")
    terms, notes = found.logit.strongest_first if found.logit else [], _notes(console, found)
    used = len(conclusion) + 1
    if terms:
        most = _MOST_FEATURES if found.labels else HEIGHT - used - len(notes) - _AROUND_A_TABLE
        table = _cut(sheets.feature_sheet(found, terms, _short), most)
        print_sheets([table])
        used += len(table.rows) + _AROUND_A_TABLE
    if not found.labels:
        console.print("\n".join(notes[1:]), end="\n" * bool(notes))
        return
    above, below = [*_order(found), ""], [*_effects(found), "", *_segments(found), *notes]
    room = max(HEIGHT - used - len(above) - len(below) - _AROUND_A_TABLE, _FEWEST_LABELS)
    console.print("\n".join(above))
    print_sheets([_cut(sheets.label_sheet(found, found.labels, _short), room)])
    console.print("\n".join(below))


def _short(name: str) -> str:
    return shortened(name, _NAME_WIDTH)


def _cut(table: Sheet, most: int) -> Sheet:
    if len(table.rows) <= most:
        return table
    rest = [f"… {len(table.rows) - most + 1} more: use --out", *[""] * (len(table.columns) - 1)]
    return replace(table, rows=[*table.rows[: most - 1], rest])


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
    title = f"Overall order (> is a clear step, ~ {sheets.unclear_step(found)})"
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
