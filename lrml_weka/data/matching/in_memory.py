"""A Python caller's arrays, data frames and data sets as tables, so that they are matched as a file is."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lrml_weka.data import frames
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.plain_frames import plain_rows
from lrml_weka.data.schema import Schema, Text
from lrml_weka.data.tables.frame import open_frame, table_as_it_stands
from lrml_weka.data.tables.series import columns_of, kind_of
from lrml_weka.data.tables.surveys import UNTICKED
from lrml_weka.data.tables.table import Column, Table
from lrml_weka.errors import InputError
from lrml_weka.orders.types import Floats


def rows_as_they_are(X: Any, schema: Schema) -> Floats | None:
    """Return the rows of a frame that has the very columns of the frame that was trained on, or else None."""
    if not isinstance(X, pd.DataFrame) or schema.reading.header or schema.dates or X.empty:
        return None
    plain = plain_rows(X)
    return plain[1] if plain and plain[0] == schema.features else None


def table_of_frame(X: Any, schema: Schema, model: str) -> Table:
    """Return an array or a data frame as a table. Where names are lacking, the columns get the features' in turn."""
    frame, reading = frames.checked_frame(X), schema.reading
    names = frames.column_names(frame) if schema.named_features and frames.column_names(X) else None
    if names and reading.header:
        is_long = reading.long and set(names).issuperset(reading.id or ())
        if is_long or not set(names).issuperset(feature.name for feature in schema.features):
            # It may be laid out as the training table was: long, or with headings that declare a type.
            return open_frame(frame, path=Path("X"))
    table, kinds = table_as_it_stands(frame, "X"), [kind_of(column) for column in columns_of(frame)]
    headings = names or _names_by_position(schema, len(kinds), "X", model)
    table.columns = [
        Column(name, "date" if kind == "date" else "unknown") for name, kind in zip(headings, kinds, strict=True)
    ]
    # Only cells that are still text can have decimal commas, or be a text of `--na`.
    features = {feature.name for feature in schema.features}
    table.aside |= {at for at, name in enumerate(headings) if kinds[at] != "string" or name not in features}
    table.separator = "," if reading.header else None
    return table


def table_of_dataset(data: Dataset, schema: Schema, model: str) -> Table:
    frame, own = data.X.reset_index(drop=True), data.schema
    columns = []
    for feature in own.features:
        if UNTICKED in (feature.values or ()):  # Whether a column is a tick box, a few rows cannot tell.
            frame[feature.name] = frame[feature.name].cat.remove_categories(UNTICKED)
        kind: Any = "text" if isinstance(feature, Text) else "date" if feature.name in own.dates else "unknown"
        columns.append(Column(feature.name, kind, caption=own.questions.get(feature.name, "")))
    if own.persons and own.persons not in frame and data.groups is not None and schema.named_features:
        # A model may have learnt from the column that was taken for persons here.
        frame[own.persons] = np.array([name or None for name in data.group_names], object)[data.groups]
        columns.append(Column(own.persons))
    if not (own.named_features and schema.named_features):
        names = _names_by_position(schema, len(columns), data.name, model)
        columns = [replace(column, name=name, caption="") for column, name in zip(columns, names, strict=True)]
    # A label that no row lists has no features.
    for made in schema.per_label.values():
        for label, name in zip(schema.labels, made, strict=True):
            if label not in own.labels and all(column.name != name for column in columns):
                frame[len(columns)] = np.nan
                columns.append(Column(name))
    table = table_as_it_stands(frame, data.name)
    table.columns, table.aside = columns, set(range(len(columns)))
    return table


def _names_by_position(schema: Schema, count: int, source: str, model: str) -> list[str]:
    if count != len(schema.features):
        raise InputError(
            f"{source} has {count} features, but {model} is expecting {len(schema.features)} features as input"
        )
    return [feature.name for feature in schema.features]
