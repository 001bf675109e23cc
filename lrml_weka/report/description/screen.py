"""A description on one screen. What does not fit is counted, and is in the report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from lrml_weka.description.results import Description
from lrml_weka.description.sentences import allowance, conclusion_of, counted, percent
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
    below = _paragraphs(_effects(found), _segments(found), _notes(console, found))
    makers = sheets.feature_sheet, sheets.payment_sheet, sheets.split_sheet
    tables = [table for make in makers if (table := make(found, _short))]
    room = HEIGHT - len(conclusion) - 1 - len(below) - _AROUND_A_TABLE * len(tables)
    most = _MOST_FEATURES if found.labels else max(room // max(len(tables), 1), _MOST_FEATURES)
    tables = [_cut(table, most) for table in tables]
    if found.labels:
        order = _order(found)
        room -= len(order) + 1 + _AROUND_A_TABLE + sum(len(table.rows) for table in tables)
        console.print("\n".join(order), end="\n\n")
        tables.insert(0, _cut(sheets.label_sheet(found, _short, is_brief=True), max(room, _FEWEST_LABELS)))
    print_sheets(tables)
    if below:
        console.print("\n".join(below))


def _paragraphs(*parts: list[str]) -> list[str]:
    """Return the lines of those that have any, with an empty line between each two."""
    return [line for part in parts if part for line in ("", *part)][1:]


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
    """Return as many names as fit, with the links between them."""
    text = shortened(names[0], _NAME_WIDTH)
    for link, name in zip(links, names[1:], strict=False):
        longer = f"{text}{link}{shortened(name, _NAME_WIDTH)}"
        if cell_len(longer) > width - 2:
            return f"{text} …"
        text = longer
    return text


def _order(found: Description) -> list[str]:
    links = [" > " if step.supported else " ~ " for step in found.steps]
    key = f"(> is a clear step, ~ {sheets.unclear_step(found)})"
    lines = [
        f"{shortened(sheets.order_title(found, _short), WIDTH - len(key) - 1)} {key}",
        f"  {_chain(found.consensus, links, WIDTH - 2)}",
    ]
    if found.raw_consensus != found.consensus:
        lines.append(shortened(f"Raw order, without allowing for {allowance(found, _short)}", WIDTH))
        lines.append(f"  {_chain(found.raw_consensus, [', '] * len(links), WIDTH - 2)}")
    return lines


def _effects(found: Description) -> list[str]:
    if not found.effects:
        return [sheets.without_effects(found)] if found.features else []
    if not found.labels:
        return []  # They have a table.
    shown = found.effects[:_MOST_EFFECTS]
    part = f" ({len(shown)} of {len(found.effects):,}; --out has all)" if len(shown) < len(found.effects) else ""
    lines = [f"What moves the labels, against all other rows, strongest first{part}"]
    for effect in shown:
        effect = replace(effect, label=shortened(effect.label, _NAME_WIDTH))
        room = WIDTH - 2 - cell_len(sheets.effect_sentence(replace(effect, condition="")))
        lines.append(f"  {sheets.effect_sentence(replace(effect, condition=shortened(effect.condition, room)))}")
    return lines


def _segments(found: Description) -> list[str]:
    if not found.segments:
        return [sheets.without_segments(found)] if found.features and found.labels else []
    lines = [f"{len(found.segments)} segments with different orders"]
    for segment in found.segments:
        lines.append(f"  {percent(segment.share):>4} where {shortened(segment.rule, WIDTH - 13)}")
        lines.append(f"       {_chain(segment.consensus, [', '] * len(segment.consensus), WIDTH - 7)}")
    return lines


def _notes(console: Console, found: Description) -> list[str]:
    lines: list[str] = []
    for done, note in enumerate(found.notes):
        wrapped = _wrapped(console, shortened(note, 3 * WIDTH - 30))
        if len(lines) + len(wrapped) > _MOST_NOTE_LINES:
            return [*lines, f"… {counted(len(found.notes) - done, 'more note')}: use --out"]
        lines += wrapped
    return lines
