"""A row for each case and label, with that label's position, cost or score."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lrml_weka.data.layouts.cases import (
    case_codes,
    filled_places,
    first_filled,
    option_places,
    refuse_varying,
    says_yes,
    widened,
)
from lrml_weka.data.layouts.label_features import per_label_columns
from lrml_weka.data.layouts.label_names import joined_labels
from lrml_weka.data.layouts.rankings import Rankings, check_labels
from lrml_weka.data.layouts.restarts import refuse_merged_choices, refuse_merged_persons
from lrml_weka.data.layouts.values import (
    check_positions,
    hold_durations,
    look_like_positions,
    marks_best_and_worst,
    read_values,
    say_how_read,
    truth_of,
)
from lrml_weka.data.limits import MAX_COUNT
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.roles import FACTS, carried_columns, names_of
from lrml_weka.data.schema import per_label_names
from lrml_weka.data.tables.advice import flag
from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, quoted
from lrml_weka.data.truth import Truth
from lrml_weka.errors import warn
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Bools, Floats, Ints

_NO_POSITIONS = re.compile(r"score|point|rating|vote|star", re.IGNORECASE)


def read(table: Table, options: ReadOptions) -> Rankings | None:
    if not options.long:
        return None
    columns = select(table, options.long)
    _check_options(table, columns, options)
    table.refuse_totals_row()
    ids, per_label = select(table, options.id or ()), per_label_columns(table, columns, options)
    offers, is_nameless = select(table, options.offered or ()), len(columns) == 1
    table.aside |= set(offers) - set(per_label)
    cases, cells = case_codes(table, ids), _cells(table, columns[-1], options)
    others = sorted(set(range(len(table.columns))) - {*columns, *per_label, *offers, *ids})
    if is_ticked := options.values == "scores" and np.isin(cells[~np.isnan(cells)], (0, 1)).all():
        refuse_merged_choices(table, ids, others, cases, cells == 1)
    # Several judges' scores of one named label count by their mean, if the judges are ignored.
    refuse_merged_persons(table, ids, [at for at in others if is_nameless or at not in table.aside], cases)
    labels, codes = option_places(cases) if is_nameless else joined_labels(table, columns[:-1])
    shape, places = (int(cases.max()) + 1, len(labels)), cases * len(labels) + codes
    check_labels(table, labels, columns[0], shape[0])
    numbers = _numbers(table, columns, cells, places, shape[0] * shape[1], options).reshape(shape)

    features = [at for at in others if at not in table.aside]
    _refuse_varying_roles(table, cases, options)
    _refuse_varying_features(table, features, cases, places, options, cells == 1 if is_ticked else None)
    # An ignored column may still name the persons.
    steady = [at for at in others if at in features or not first_filled(table, at, cases)[1].any()]
    merged = table.merged(cases.tolist(), {*steady, *carried_columns(table, options)}, on_conflict=None)
    merged = widened(table, merged, per_label, places, labels, options.ignore or (), is_nameless)
    rows, counts = np.arange(shape[0]), None
    if options.values == "counts":
        rows, numbers, counts = _single_choices(merged, numbers)
        merged = merged.take(rows)
    truth = _truth(numbers, options.values, hold_durations(table, columns[-1:]))
    if (options.unlisted or (options.per_label and "absent")) == "absent":
        truth = replace(truth, unlisted="absent", mentioned=filled_places(places, *shape)[rows])
    is_doubtful = _NO_POSITIONS.search(table.columns[columns[-1]].name)
    if options.values is None and (is_doubtful or not look_like_positions(numbers, truth.dense)):
        say_how_read(merged, truth.dense, labels)
    return Rankings(
        "long table",
        columns,
        labels,
        truth,
        table=merged,
        counts=counts,
        nameless_options=is_nameless,
        per_label=per_label_names(names_of(table, per_label), labels),
        offered=filled_places(places[says_yes(table, offers)], *shape)[rows] if offers else None,
    )


def _check_options(table: Table, columns: Sequence[int], options: ReadOptions) -> None:
    if options.values == "choices":
        raise table.header_error(
            "--long takes the column of the labels, or several that name a label together, and then that of their "
            "positions, costs or scores. Where it marks the chosen label by 1 or yes, give --values scores"
        )
    if not options.id:
        raise table.header_error("--long needs --id, to tell which rows belong together")
    if len(columns) == 1 and not options.per_label:
        raise table.header_error(
            "--long takes the column of the labels, and then that of their values. With one column, the options "
            "have no names, so --per-label must say what they are like"
        )
    if len(columns) == 1 and options.unlisted not in (None, "absent"):
        raise table.header_error(
            f"options without names cannot be left out, so they take no --unlisted {options.unlisted}"
        )


def _cells(table: Table, index: int, options: ReadOptions) -> Floats:
    if options.values != "counts":
        return read_values(table, [index], options.values, options.na)[:, 0]
    cells = read_numbers(table, index, "; --values counts needs how often the label was chosen")
    if (is_wrong := (cells < 0) | (cells > MAX_COUNT) | (cells % 1 > 0)).any():
        cause = f"is no count; --values counts needs a whole number from 0 to {MAX_COUNT:,}"
        raise table.cell_error(int(is_wrong.argmax()), index, cause)
    if not (cells > 0).any():
        raise table.header_error("every count is 0, so there is no choice", index)
    return cells


def _single_choices(cases: Table, counted: Floats) -> tuple[Ints, Floats, Ints]:
    """Return a choice for each label that a case counts at all: its case, its yes and noes, and its count."""
    rows, chosen = np.nonzero(counted > 0)
    cases.check_size(counted.shape[1], len(rows))
    ticks = np.where(np.isnan(counted[rows]), np.nan, np.arange(counted.shape[1]) == chosen[:, None])
    return rows, ticks, counted[rows, chosen].astype(np.int64)


def _truth(numbers: Floats, values: str | None, are_durations: bool) -> Truth:
    truth = truth_of(numbers, "scores" if values == "counts" else values, are_durations)
    if values in (None, "positions") and marks_best_and_worst(numbers, (1, 2, 3)):
        return replace(truth, preferences=Preferences.of(truth.dense.relations))
    return truth


def _numbers(
    table: Table, columns: Sequence[int], cells: Floats, places: Ints, size: int, options: ReadOptions
) -> Floats:
    """Return the number at each place. Costs or scores that were measured again count by their mean; counts add up."""
    are_positions = options.values in (None, "positions")
    firsts, first_of = np.unique(places, return_index=True, return_inverse=True)[1:]
    are_counts = options.values == "counts"
    if not are_counts and (repeats := np.flatnonzero(firsts[first_of] != np.arange(table.rows))).size:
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
    return np.bincount(places[order], cells[order], size) / np.where(counts, 1 if are_counts else counts, np.nan)


def _refuse_varying_roles(table: Table, cases: Ints, options: ReadOptions) -> None:
    single = {name: [column] for name in FACTS if (column := getattr(options, name))}
    for name, patterns in {**single, "text": options.text or ()}.items():
        for index in select(table, patterns):
            refuse_varying(table, index, cases, f". The column of --{name} has one value for each ID")


def _refuse_varying_features(
    table: Table, features: Sequence[int], cases: Ints, places: Ints, options: ReadOptions, chosen: Bools | None
) -> None:
    """Refuse a column that varies within a case. It may be a second outcome, so only the user can make it a feature."""
    varying = [at for at in features if first_filled(table, at, cases)[1].any()]
    if not varying:
        return
    names = [table.columns[at].name for at in varying]
    way_out = f"{flag('ignore', options.ignore, names)} drops {quoted(names)}"
    if fitting := [table.columns[at].name for at in varying if not first_filled(table, at, places)[1].any()]:
        way_out += (
            ". For what describes a label and is known before the outcome, as a price is, "
            f"{flag('per-label', options.per_label, fitting)} makes a feature for each label"
        )
    if offers := [name for at, name in zip(varying, names, strict=True) if _may_mark_offers(table, at, chosen)]:
        way_out = (
            f"if {quoted(offers)} says what was on offer, give {flag('offered', options.offered, offers)}; {way_out}"
        )
    refuse_varying(table, varying[0], cases, f". A feature has one value for each ID; {way_out}")


def _may_mark_offers(table: Table, index: int, chosen: Bools | None) -> bool:
    """Return whether a column says yes or no, and never no of a chosen label."""
    is_yes = says_yes(table, [index])
    has_one_yes = len(np.unique(table.coded(index)[1][is_yes])) == 1
    return has_one_yes and not is_yes.all() and (chosen is None or bool(is_yes[chosen].all() & is_yes[~chosen].any()))
