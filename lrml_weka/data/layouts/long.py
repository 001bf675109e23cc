"""A row for each case and label, with that label's position, cost or score."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lrml_weka.data.layouts.cases import case_codes, filled_places, first_filled, option_places, refuse_varying, widened
from lrml_weka.data.layouts.label_names import joined_labels
from lrml_weka.data.layouts.rankings import Rankings, check_labels
from lrml_weka.data.layouts.values import (
    check_positions,
    look_like_positions,
    marks_best_and_worst,
    read_values,
    say_how_read,
    truth_of,
)
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.roles import FACTS, carried_columns
from lrml_weka.data.schema import per_label_name
from lrml_weka.data.tables.advice import flag
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, listed, shown
from lrml_weka.errors import warn
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats, Ints

_NO_POSITIONS = re.compile(r"score|point|rating|vote|star", re.IGNORECASE)


def read(table: Table, options: ReadOptions) -> Rankings | None:
    if not options.long:
        if options.per_label:
            raise table.header_error("--per-label needs --long. In other tables, each column is a feature as it is")
        return None
    columns = select(table, options.long)
    if options.values == "choices":
        raise table.header_error(
            "--long takes the column of the labels, or several that name a label together, and then that of their "
            "positions, costs or scores. Where it marks the chosen label by 1 or yes, give --values scores"
        )
    if not options.id:
        raise table.header_error("--long needs --id, to tell which rows belong together")
    table.refuse_totals_row()
    cases = case_codes(table, select(table, options.id))
    is_nameless = len(columns) == 1
    if is_nameless and not options.per_label:
        raise table.header_error(
            "--long takes the column of the labels, and then that of their values. With one column, the options "
            "have no names, so --per-label must say what they are like"
        )
    if is_nameless and options.unlisted not in (None, "absent"):
        raise table.header_error(
            f"options without names cannot be left out, so they take no --unlisted {options.unlisted}"
        )
    labels, codes = option_places(cases) if is_nameless else joined_labels(table, columns[:-1])
    count = int(cases.max()) + 1
    check_labels(table, labels, columns[0], count)
    places = cases * len(labels) + codes
    numbers = _numbers(table, columns, places, count * len(labels), options).reshape(count, len(labels))
    truth = truth_of(numbers, options.values)
    if options.values in (None, "positions") and marks_best_and_worst(numbers, (1, 2, 3)):
        truth = replace(truth, preferences=Preferences.of(truth.dense.relations))
    if (options.unlisted or (options.per_label and "absent")) == "absent":
        truth = replace(truth, unlisted="absent", mentioned=filled_places(places, count, len(labels)))

    carried, per_label = carried_columns(table, options), _per_label_columns(table, columns, options)
    features = sorted(set(range(len(table.columns))) - {*columns, *per_label} - table.aside)
    _refuse_varying_roles(table, cases, options)
    _refuse_varying_features(table, features, cases, places, options)
    merged = table.merged(cases.tolist(), {*features, *carried}, on_conflict=None)
    merged = widened(table, merged, per_label, places, labels, options.ignore or (), is_nameless)
    is_doubtful = _NO_POSITIONS.search(table.columns[columns[-1]].name)
    if options.values is None and (is_doubtful or not look_like_positions(numbers, truth.dense)):
        say_how_read(merged, truth.dense, labels)
    names = [table.columns[at].name for at in per_label]
    sources = {per_label_name(name, label): name for name in names for label in labels}
    return Rankings("long table", columns, labels, truth, table=merged, sources=sources, nameless_options=is_nameless)


def _numbers(table: Table, columns: Sequence[int], places: Ints, size: int, options: ReadOptions) -> Floats:
    """The number at each place. Costs or scores that were measured again count by their mean."""
    cells = read_values(table, columns[-1:], options.values, options.na)[:, 0]
    are_positions = options.values in (None, "positions")
    firsts, first_of = np.unique(places, return_index=True, return_inverse=True)[1:]
    if (repeats := np.flatnonzero(firsts[first_of] != np.arange(table.rows))).size:
        row, earlier = repeats[0], table.place(firsts[first_of[repeats[0]]])
        way_out = "If they are different cases or labels, add the column that tells them apart to --id or to --long"
        if are_positions:
            means = "Under --values costs or scores, repeated measurements count by their mean"
            raise table.cell_error(row, columns[0], f"is also on {earlier} with this ID. {way_out}. {means}")
        warn(
            f"{table.path}: {len(repeats):,} of the rows repeat an ID and a label, as {table.place(row)} does "
            f"{earlier}, so the mean of their {options.values} counts. {way_out}"
        )
    if are_positions:
        check_positions(table, cells[:, None], columns[-1:], None, options.na)
    is_filled = ~np.isnan(cells)
    places, cells = places[is_filled], cells[is_filled]
    # Summed in order of size, so that the same measurements tie in whichever order they stand.
    order, counts = cells.argsort(), np.bincount(places, minlength=size)
    return np.bincount(places[order], cells[order], size) / np.where(counts, counts, np.nan)


def _per_label_columns(table: Table, columns: Sequence[int], options: ReadOptions) -> list[int]:
    found = select(table, options.per_label or ())
    if both := sorted(set(found) & {*columns, *carried_columns(table, options)}):
        name = shown(table.columns[both[0]].name)
        raise table.header_error(f"--per-label cannot take {name}, to which another flag gives a part", both[0])
    return [at for at in found if at not in table.aside]


def _refuse_varying_roles(table: Table, cases: Ints, options: ReadOptions) -> None:
    single = {name: [column] for name in FACTS if (column := getattr(options, name))}
    for name, patterns in {**single, "text": options.text or ()}.items():
        for index in select(table, patterns):
            refuse_varying(table, index, cases, f". The column of --{name} has one value for each ID")


def _refuse_varying_features(
    table: Table, features: Sequence[int], cases: Ints, places: Ints, options: ReadOptions
) -> None:
    """Such a column may be a second outcome, so only the user can make it a feature."""
    varying = [at for at in features if first_filled(table, at, cases)[1].any()]
    if not varying:
        return
    names = [table.columns[at].name for at in varying]
    way_out = f"{flag('ignore', options.ignore, names)} drops {listed(names)}"
    if fitting := [table.columns[at].name for at in varying if not first_filled(table, at, places)[1].any()]:
        way_out += (
            ". For what describes a label and is known before the outcome, as a price is, "
            f"{flag('per-label', options.per_label, fitting)} makes a feature for each label"
        )
    refuse_varying(table, varying[0], cases, f". A feature has one value for each ID; {way_out}")
