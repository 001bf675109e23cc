"""For a table in which no rankings were found: the flags that would probably read it."""

import itertools
import re
import shlex
from collections.abc import Iterator, Sequence

from lrml_weka.data.layouts.comparisons import is_tie
from lrml_weka.data.layouts.rankings import free_columns
from lrml_weka.data.layouts.values import ordinal
from lrml_weka.data.spreadsheet import csv_text
from lrml_weka.data.tables.numbers import looks_numeric
from lrml_weka.data.tables.surveys import ITEM_MARK
from lrml_weka.data.tables.table import MISSING, Table, folded

GENERAL = (
    "Head the positions L1, L2, … or the orders 'ranking', or name their columns with --labels, adding --values "
    "scores, costs or choices unless they hold positions. --id with --long reads a row for each label, and --pairs "
    "a log of comparisons"
)
_MOST_ROWS, _MOST_COLUMNS = 200, 40
Cells = dict[str, list[str]]


def likely_flags(table: Table) -> str | None:
    """Only ever a suggestion: nothing is read on its strength."""
    cells = {
        table.columns[at].name: ["" if not text or text in MISSING else text for text in table.texts(at)[:_MOST_ROWS]]
        for at in free_columns(table)[-_MOST_COLUMNS:]
    }
    words = {name: texts for name, texts in cells.items() if any(text and not looks_numeric(text) for text in texts)}
    return next(
        itertools.chain(
            _lists(words), _ordinals(words), _grids(table), _shared_labels(words), _choices(words), _long(cells, words)
        ),
        None,
    )


def flag_value(names: Sequence[str]) -> str:
    """A list of columns as one types it in a shell."""
    return shlex.quote(csv_text([names]).removesuffix("\n"))


def _lists(words: Cells) -> Iterator[str]:
    for name, texts in words.items():
        if 2 * sum(";" in text for text in texts) > len(texts):
            yield f"--labels {flag_value([name])}"


def _ordinals(words: Cells) -> Iterator[str]:
    if len(names := [name for name, texts in words.items() if all(ordinal(text) for text in texts if text)]) > 1:
        yield f"--labels {flag_value(names)}"


def _shared_labels(words: Cells) -> Iterator[str]:
    """Columns that draw on the same labels, and never on the same one in a row."""
    for name, texts in words.items():
        chosen, labels = {name}, set(texts) - {""}
        for other in [*words, *words]:  # A second look finds those that share labels only with a later column.
            if not labels.isdisjoint(words[other]) and all(_are_apart(words[other], words[known]) for known in chosen):
                chosen.add(other)
                labels |= set(words[other]) - {""}
        names = [other for other in words if other in chosen]
        if len(names) == 2:
            for winner in (other for other in words if other not in names):
                rows = zip(words[winner], words[names[0]], words[names[1]], strict=True)
                if all(not won or is_tie(won) or folded(won) in map(folded, (*pair, *names)) for won, *pair in rows):
                    yield f"--pairs {flag_value([*names, winner])}"
        if len(names) > 1 and len(labels) > 2:
            yield f"--labels {flag_value(names)} --values choices"


def _choices(words: Cells) -> Iterator[str]:
    """Headings that differ only in a number, over cells that differ within each row."""
    for _, alike in itertools.groupby(words, lambda name: re.sub(r"\d+", "#", name)):
        names = list(alike)
        if len(names) > 1 and all(_are_apart(words[a], words[b]) for a, b in itertools.combinations(names, 2)):
            yield f"--labels {flag_value(names)} --values choices"


def _are_apart(texts: list[str], others: list[str]) -> bool:
    return all(not text or text != other for text, other in zip(texts, others, strict=True))


def _grids(table: Table) -> Iterator[str]:
    """A survey's question that has a column for each of several items."""
    for question, columns in itertools.groupby(table.columns, lambda column: column.caption.rpartition(ITEM_MARK)[0]):
        if question and len(names := [column.name for column in columns]) > 1:
            yield f"--labels {flag_value(names)}"


def _long(cells: Cells, words: Cells) -> Iterator[str]:
    """An ID and a label that tell the rows apart together, though each repeats, and a number beside the label."""
    numbers = [name for name in cells if name not in words and any(cells[name])]
    for key, label in itertools.product(cells, words):
        keys, labels = cells[key], words[label]
        is_repeating = len(set(labels)) <= len(set(keys)) <= len(keys) / 2
        if key != label and is_repeating and len(set(zip(keys, labels, strict=True))) == len(keys):
            varying = [name for name in numbers if len(set(zip(keys, cells[name], strict=True))) > len(set(keys))]
            varying.sort(key=lambda name: not re.search("rank|pos|place|score", name, re.IGNORECASE))
            if varying:
                yield f"--id {flag_value([key])} --long {flag_value([label, varying[0]])}"
