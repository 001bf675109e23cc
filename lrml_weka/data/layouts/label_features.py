"""`--per-label` outside a long table: columns such as `fare_bus` and `fare_rail`, or one for each side of a log."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lrml_weka.data.layouts.cases import with_label_columns
from lrml_weka.data.layouts.label_names import natural_order
from lrml_weka.data.layouts.rankings import Rankings
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.roles import carried_columns, names_of, present
from lrml_weka.data.schema import per_label_name
from lrml_weka.data.tables.advice import flag, spelled_words
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, folded, quoted, shown
from lrml_weka.errors import warn
from lrml_weka.orders.types import Ints


def columns_by_label(
    table: Table, columns: Sequence[int], labels: Sequence[str], setting: str
) -> dict[str, dict[int, int]]:
    """Return each label's column for each thing that the headings tell, as `fare_bus` and `BUS_fare` do the fare."""
    spellings, found = _spellings(labels), dict[str, dict[int, int]]()
    for index in columns:
        name = table.columns[index].name
        if not (parts := _split(name, spellings)):
            cause = (
                f"{setting} takes columns whose names start or end with one of {quoted(labels)}, but {shown(name)} "
                "does neither. If the rankings give codes, put the labels' names in their place; "
                "a table with a row for each label needs --long"
            )
            raise table.header_error(cause, index)
        topic, label = parts
        topic = next((known for known in found if folded(known) == folded(topic)), topic)
        if (other := found.setdefault(topic, {}).setdefault(label, index)) != index:
            twins = quoted(names_of(table, [other, index]))
            raise table.header_error(f"{twins} both tell the {topic} of {shown(labels[label])}", index)
    return found


def _spellings(labels: Sequence[str]) -> list[tuple[list[str], int]]:
    """Return the words that name each label, also without those that all share. The longest come first."""
    words = [[word.casefold() for word in spelled_words(label)] for label in labels]
    shared = set(words[0]).intersection(*words)
    short = [[word for word in own if word not in shared] for own in words]
    both = [(own, at) for names in (words, short) for at, own in enumerate(names) if own]
    return sorted(both, key=lambda spelling: -len(spelling[0]))


def _split(heading: str, spellings: Sequence[tuple[list[str], int]]) -> tuple[str, int] | None:
    """Return what a heading tells, and of which label."""
    words = spelled_words(heading)
    lower = [word.casefold() for word in words]
    ends = [(words[: -len(own)], at) for own, at in spellings if lower[-len(own) :] == own]
    starts = [(words[len(own) :], at) for own, at in spellings if lower[: len(own)] == own]
    if not (fitting := ends + starts):
        return None
    rest, label = min(fitting, key=lambda fit: len(fit[0]))
    return "_".join(rest) or "value", label


def with_unchosen(table: Table, labels: tuple[str, ...], options: ReadOptions) -> tuple[str, ...]:
    """Return the labels with those that no row chose, but that a pattern such as `fare_*` finds beside all others."""
    found: dict[str, str] = {}
    for pattern in (*(options.per_label or ()), *(options.offered or ())):
        if pattern.count("*") == 1:
            before, after = pattern.split("*")
            names = [name[len(before) : len(name) - len(after)] for name in names_of(table, present(table, [pattern]))]
            found = {folded(name): name for name in names} | found
    known = set(map(folded, labels))
    if not known < found.keys():
        return labels
    further = [name for key, name in found.items() if key not in known]
    warn(f"{table.path}: no row chose {quoted(further)}, which is taken for a label since it has columns like theirs")
    return tuple(sorted([*labels, *further], key=natural_order))


def per_label_columns(table: Table, rankings: Sequence[int], options: ReadOptions) -> list[int]:
    found = select(table, options.per_label or ())
    if both := sorted(set(found) & {*rankings, *carried_columns(table, options)}):
        name = shown(table.columns[both[0]].name)
        raise table.header_error(f"--per-label cannot take {name}, to which another flag gives a part", both[0])
    return [at for at in found if at not in table.aside]


def with_wide_features(table: Table, rankings: Rankings, options: ReadOptions) -> Rankings:
    """Return rankings that know each label's features. Those are the table's own columns, as far as it has them."""
    for name in options.per_label or ():
        if not present(table, [name]) and present(table, [f"{name}*"]):
            advice = flag("per-label", [one for one in options.per_label or () if one != name], [f"{name}*"])
            raise table.header_error(f"no column is named {shown(name)}; {advice} takes its column for each label")
    columns, labels = per_label_columns(table, rankings.columns, options), rankings.labels
    per_label = {
        topic: tuple(
            table.columns[own[at]].name if at in own else per_label_name(topic, label)
            for at, label in enumerate(labels)
        )
        for topic, own in columns_by_label(table, columns, labels, "--per-label").items()
    }
    return replace(rankings, per_label=per_label)


def spread_sides(
    table: Table, columns: Sequence[int], sides: Sequence[int], codes: Ints, labels: Sequence[str]
) -> tuple[Table, list[str]]:
    """Return a log in which each two `columns`, one for each side, are one for each label; and what they tell.

    `codes` has the two labels of each row.
    """
    topics, spread = columns_by_label(table, columns, names_of(table, sides), "--per-label"), {}
    for topic, own in topics.items():
        if len(own) < 2:
            (index,) = own.values()
            cause = f"--per-label needs a column for each side, but {shown(table.columns[index].name)} stands alone"
            raise table.header_error(cause, index)
        cells = np.array([table.cells(own[side]) for side in (0, 1)], dtype=object).T
        places = np.arange(table.rows)[:, None] * len(labels) + codes
        spread[replace(table.columns[own[0]], name=topic)] = (places.ravel(), cells.ravel())
    return with_label_columns(table, spread, labels, columns), list(topics)
