"""New rows that are laid out as a long table or a log was, with a column for each label as in training."""

from collections.abc import Sequence

import numpy as np

from lrml_weka.data.layouts.cases import case_codes, filled_places, option_places, refuse_varying, says_yes, widened
from lrml_weka.data.layouts.label_features import spread_sides
from lrml_weka.data.layouts.label_names import joined_labels
from lrml_weka.data.layouts.offered import refuse_empty_offers
from lrml_weka.data.matching.offers import offer_columns, unknown_label
from lrml_weka.data.roles import present
from lrml_weka.data.schema import Schema, per_label_name
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, quoted, shown
from lrml_weka.errors import in_python
from lrml_weka.orders.types import Bools, Ints


def new_cases(table: Table, schema: Schema, ids: Sequence[int]) -> tuple[Table, Schema, Bools | None]:
    """Return a long table with one row for each case, and with the columns that `--per-label` made in training.

    The schema comes back with room for more nameless options, if a case has more. Last come the labels that each
    case offers, where the table names them. The outcomes may be absent.
    """
    remembered, names = schema.reading, {column.name: at for at, column in enumerate(table.columns)}
    absent = {feature.name for feature in schema.features} - set(names)
    spread = [
        at
        for name, at in names.items()
        if remembered.per_label and all(per_label_name(name, label) in absent for label in schema.labels)
    ]
    label_names = (remembered.long or ())[:-1]
    has_labels = bool(label_names) and len(present(table, label_names)) >= len(label_names)
    if not (spread or (remembered.has_offers and has_labels)):
        return (_one_row_each(table, schema, case_codes(table, ids)) if ids else table), schema, None
    if not ids:
        name = shown(table.columns[spread[0]].name if spread else label_names[0])
        way_out = f"add the column {quoted(remembered.id or ())}" if in_python() else "give --id"
        raise table.header_error(f"{name} has a value for each label, so the rows need their IDs; {way_out}")
    cases = case_codes(table, ids)
    merged = _one_row_each(table, schema, cases)
    if schema.nameless_options:
        options, codes = option_places(cases)
        table.check_size(len(options), rows=1)
        schema = schema.with_options(len(options))
    else:
        codes = _known_labels(table, select(table, label_names), schema.labels)
    places = cases * len(schema.labels) + codes
    offered = filled_places(places[says_yes(table, offer_columns(table, schema))], merged.rows, len(schema.labels))
    refuse_empty_offers(merged, offered)
    return widened(table, merged, spread, places, schema.labels), schema, offered


def _one_row_each(table: Table, schema: Schema, cases: Ints) -> Table:
    features = {feature.name for feature in schema.features}
    for index, column in enumerate(table.columns):
        if column.name in features:
            refuse_varying(table, index, cases, ". The model has one value of it for each ID")
    return table.merged(cases.tolist(), range(len(table.columns)), on_conflict=None)


def new_comparisons(table: Table, schema: Schema) -> Table:
    """Return a log in which the features of each side are those of its label."""
    reading = schema.reading
    sides = present(table, reading.header.rankings[:2] if reading.header else ())
    if len(sides) < 2 or not (columns := present(table, reading.per_label or ())):
        return table
    codes = np.column_stack([_known_labels(table, [index], schema.labels) for index in sides])
    return spread_sides(table, columns, sides, codes, schema.labels)[0]


def _known_labels(table: Table, columns: Sequence[int], labels: Sequence[str]) -> Ints:
    found, codes = joined_labels(table, columns, may_be_rare=True)
    known = np.array([labels.index(label) if label in labels else -1 for label in found])[codes]
    if (known < 0).any():
        row = int(known.argmin())
        raise table.row_error(row, unknown_label(found[codes[row]], labels))
    return np.asarray(known)
