"""Which labels are on offer in new rows, for a model that was trained with `--unlisted absent`."""

import re

import numpy as np

from lrml_weka.data.layouts.label_names import code_of
from lrml_weka.data.schema import Rows, Schema
from lrml_weka.data.tables.table import MISSING, Table, folded
from lrml_weka.errors import warn
from lrml_weka.orders.types import Bools


def offers(schema: Schema, x: Rows, source: str, listed: Bools | None = None) -> Bools | None:
    """Return the labels that the rows list, or else those that have features. A row that lists none offers all."""
    if schema.reading.unlisted != "absent":
        return None
    if listed is None and (columns := list(schema.label_columns().values())):
        listed = np.asarray(~np.isnan(x[:, columns].astype(np.float64)).all(axis=1))
    if listed is None:
        warn(f"{source} does not list labels as the training data did, so all are taken to be on offer")
        return None
    return None if listed.all() else np.asarray(listed | ~listed.any(axis=1, keepdims=True))


def listed_in(table: Table, schema: Schema) -> Bools | None:
    """Return the labels that each row lists in the columns that held the rankings, if the table has those."""
    reading = schema.reading
    if reading.unlisted != "absent" or reading.long or not reading.header:
        return None
    names = reading.header.rankings[:2] if reading.pairs else reading.header.rankings
    places = {folded(column.name): at for at, column in enumerate(table.columns)}
    columns = [places.get(folded(name)) for name in names]
    if all(index is None for index in columns):
        return None
    is_by_label = len(names) == len(schema.labels) and reading.values != "choices" and not reading.pairs
    listed, blanks = np.zeros((table.rows, len(schema.labels)), bool), {None, *MISSING, *(reading.na or ())}
    for place, index in enumerate(columns):
        if index is None:
            continue
        texts, codes = table.coded(index)
        if is_by_label:
            listed[:, place] = np.array([text not in blanks for text in texts])[codes]
        else:
            listed |= np.array([_named(text or "", schema.labels) for text in texts])[codes]
    # A column of single choices holds outcomes, not offers.
    return listed if len(names) > 1 or listed.sum(axis=1).max() > 1 else None


def _named(text: str, labels: tuple[str, ...]) -> list[bool]:
    """Return which labels a cell names: as a whole, or between the signs of an order or a list."""
    for parts in ([text], re.split(r"[>≻=|;]", text), re.split(r"[>≻=|;,]", text), re.split(r"[\s/]", text)):
        names = {folded(code_of(name)) for part in parts for name in (part.strip(), part.strip(" \"'[](){}"))}
        if any(found := [folded(label) in names for label in labels]):
            break
    return found
