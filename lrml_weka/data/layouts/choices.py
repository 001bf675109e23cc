"""Labels listed from best to worst: a column for each choice, one column of lists, or only the first choice."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from lrml_weka.data.layouts.label_features import with_unchosen
from lrml_weka.data.layouts.label_names import Places, add_places, label_codes, natural_order, sorted_labels
from lrml_weka.data.layouts.lists import BRACKETS, WHOLE, change_places, list_mark, members_of
from lrml_weka.data.layouts.rankings import (
    Rankings,
    check_labels,
    declared_columns,
    dense_truth,
    free_columns,
    named_columns,
    numbered_columns,
)
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.advice import flag
from lrml_weka.data.tables.headings import ORDER_COLUMN
from lrml_weka.data.tables.selection import is_wildcard
from lrml_weka.data.tables.table import MISSING, Table, quoted, shown
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.relations import from_positions
from lrml_weka.orders.types import Bools

_PLACEHOLDER = re.compile(
    r"[-–—_.]+|-(?:1|9+)|none|nil|null|nan|n[./]?a\.?|<na>|\(?(?:blank|empty|missing)\)?|skipped|(?:under|over)vote"
    r"|no (?:answer|choice|preference|response)|not (?:answered|ranked)|unranked",
    re.IGNORECASE,
)
_ROWS_THAT_SHOW_LISTS = 5


def read(table: Table, options: ReadOptions) -> Rankings | None:
    columns = named_columns(table, options.labels) if options.labels else _unnamed_columns(table, options)
    if len(columns) == 1:
        return _read_column(table, columns[0], options)
    if options.values != "choices":
        return None
    if not columns:
        raise table.header_error("--values choices needs --labels to name the columns, the first choice first")
    names = {at: table.columns[at].name for at in columns}
    is_counted = len({re.sub("[0-9]+", "", name) for name in names.values()}) == 1
    if is_counted and any(is_wildcard(table, pattern) for pattern in options.labels or ()):
        columns = sorted(columns, key=lambda at: natural_order(names[at]))  # Sorted as text, 10 stands before 2.
    table.refuse_totals_row()
    labels, codes = label_codes(table, columns)
    check_labels(table, labels, columns[0])
    positions = np.full((table.rows, len(labels)), np.nan)
    repeats = np.zeros(table.rows, bool)
    for place, (index, chosen) in enumerate(zip(columns, codes.T, strict=True), start=1):
        rows = np.flatnonzero(chosen >= 0)
        is_repeat = positions[rows, chosen[rows]] > 0
        for label in np.unique(chosen[rows[is_repeat]]):
            if way_out := _if_no_choice(labels[label], labels, options):
                row = rows[is_repeat & (chosen[rows] == label)][0]
                raise table.cell_error(row, index, f"is chosen twice in this row{way_out}")
        repeats[rows[is_repeat]] = True
        positions[rows[~is_repeat], chosen[rows[~is_repeat]]] = place
    _say_repeats(table, repeats)
    _doubt_placeholders(table, labels, options)
    return Rankings("choices", columns, labels, dense_truth(from_positions(positions), listed=~np.isnan(positions)))


def _say_repeats(table: Table, repeats: Bools) -> None:
    if count := int(repeats.sum()):
        rows = f"{count:,} rows name" if count > 1 else "1 row names"
        first = table.place(int(repeats.argmax()))
        warn(f"{table.path}: {rows} a label twice, first on {first}; it keeps its first place")


def _unnamed_columns(table: Table, options: ReadOptions) -> Sequence[int]:
    if numbered := numbered_columns(table):
        return [at for _, at in numbered] if options.values == "choices" else []
    if declared_columns(table, "order") or declared_columns(table, "position"):
        return []
    return [at for at in free_columns(table) if table.columns[at].name.lower() == ORDER_COLUMN][:1]


def _read_column(table: Table, index: int, options: ReadOptions) -> Rankings | None:
    if table.columns[index].kind == "order":
        return None
    distinct, codes = table.coded(index)
    texts = ["" if text is None or text in MISSING else text for text in distinct]
    if (mark := list_mark([text for text in texts if text], options.values == "choices")) is None:
        return None
    lists: list[list[str]] = []
    for code, text in enumerate(texts):
        try:
            lists.append([label for label in members_of(text, mark) if label not in (options.na or ())])
        except InputError as error:
            raise table.cell_error(int((codes == code).argmax()), index, str(error)) from None
    places: Places = {}
    add_places(places, index, lists, codes)
    labels = with_unchosen(table, sorted_labels(table, places), options)
    check_labels(table, labels, index)
    numbers = {label: number for number, label in enumerate(labels)}
    positions = np.full((len(texts), len(labels)), np.nan)
    for code, members in enumerate(lists):
        if mark == WHOLE and members:
            positions[code] = np.inf  # The chosen label beats all others, whose order is unknown.
        for place, label in enumerate(members, start=1):
            if not np.isfinite(positions[code, numbers[label]]):
                positions[code, numbers[label]] = place
            elif way_out := _if_no_choice(label, labels, options):
                cause = f"repeats the label {shown(label)}{way_out}"
                raise table.cell_error(int((codes == code).argmax()), index, cause)
    _say_repeats(table, np.array([len(set(members)) < len(members) for members in lists])[codes])
    _doubt_placeholders(table, labels, options)
    _doubt_mark(table, index, mark, lists)
    name = "one choice" if mark == WHOLE else "lists"
    return Rankings(
        name, [index], labels, dense_truth(from_positions(positions)[codes], listed=~np.isnan(positions)[codes])
    )


def _placeholders(labels: Sequence[str]) -> list[str]:
    found = [label for label in labels if _PLACEHOLDER.fullmatch(label)]
    return sorted(found, key=lambda label: label.startswith("-")) if len(found) < len(labels) else []


def _if_no_choice(label: str, labels: Sequence[str], options: ReadOptions) -> str:
    """Return advice if a repeated name looks like a mark for no choice, and else nothing."""
    if label != "0" and not _PLACEHOLDER.fullmatch(label):
        return ""
    return f". If it stands for no choice, give {flag('na', options.na, [*_placeholders(labels), label])}"


def _doubt_placeholders(table: Table, labels: Sequence[str], options: ReadOptions) -> None:
    if found := _placeholders(labels):
        warn(
            f"{table.path}: the labels include {quoted(found)}. "
            f"If that stands for no choice, give {flag('na', options.na, found)}"
        )


def _doubt_mark(table: Table, index: int, mark: str, lists: Sequence[Sequence[str]]) -> None:
    """Warn where the cells alone cannot tell a name with a comma or a space from a list."""
    filled, column = [members for members in lists if members], shown(table.columns[index].name)
    longest = max(filled, key=len)
    if mark == WHOLE:
        words = [re.split(r"[\W_]+", members[0]) for members in filled]
        are_anagrams = len(filled) > 2 and len({"".join(sorted(members[0])) for members in filled}) == 1
        uses = Counter(word for parts in words if len(parts) > 1 for word in set(parts))
        shares_words = sum(count > 1 for count in uses.values()) > 1 and all(" " in members[0] for members in filled)
        if are_anagrams or shares_words or change_places(words):
            warn(
                f"{table.path}: each cell of {column} was read as one chosen label, such as {shown(longest[0])}. "
                "If the cells are lists, join their labels with ';'"
            )
    elif mark not in (";", *BRACKETS) and table.rows > _ROWS_THAT_SHOW_LISTS:
        is_complete = len({frozenset(members) for members in filled}) == 1
        if not is_complete and (mark != "," or not change_places(filled)):
            warn(
                f"{table.path}: {column} was read as lists, such as {shown(' > '.join(longest))}. "
                f"If {mark!r} is part of a label, take it out of the label's name"
            )
