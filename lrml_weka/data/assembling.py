"""Put rankings and the other columns of their tables together as a data set."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.features import other_columns
from lrml_weka.data.layouts import aslib
from lrml_weka.data.layouts.hints import flag_value
from lrml_weka.data.layouts.rankings import Rankings
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.parts import OWN_FOLDS, Part, Parts
from lrml_weka.data.roles import names_of, read_ids
from lrml_weka.data.row_facts import FACTS
from lrml_weka.data.schema import Feature, Nominal, Rows, Schema, Text
from lrml_weka.data.tables.table import Table, listed
from lrml_weka.data.tables.text import unpacked_name
from lrml_weka.printable import printable


@dataclass(frozen=True, eq=False)
class Loaded:
    data: Dataset
    #: How the file was understood, for the user to check.
    understood: dict[str, str]
    #: Every file that was read.
    files: tuple[Path, ...]
    #: The options, with the IDs and the sheet by their full names: what a model keeps for the next file.
    options: ReadOptions


def assembled(parts: Parts, rankings: Rankings) -> Loaded:
    """Each part has a row for each ranking."""
    table, roles = parts.main.table, parts.main.roles
    index = [at for at in table.index_columns if at not in {*rankings.columns, *roles.columns}]
    ids = list(roles.id or rankings.ids or index)
    for flag, columns in {**vars(roles), "id": ids}.items():
        if both := sorted(set(columns) & set(rankings.columns)):
            raise table.header_error(f"{listed(names_of(table, both))} holds rankings, so it cannot be in --{flag} too")
    features, x = _features(parts, rankings)
    facts, fact_names = _facts(parts, rankings)
    schema = Schema(features, rankings.labels, roles=fact_names)
    data = Dataset(schema, x, rankings.truth, ids=read_ids(table, ids), name=_name(table), **facts)

    aside = names_of(table, sorted(table.aside - {*rankings.columns, *ids, *roles.columns}))
    files = [table.path, *table.companions]
    understood = {"format": rankings.format, **table.notes}
    if joined := parts.joined:
        aside += names_of(joined.table, sorted(joined.table.aside - joined.roles.columns))
        files.append(joined.table.path)
        understood["features from"] = printable(str(joined.table.path))
    column_lists = {
        "label columns": names_of(table, rankings.columns),
        "nominal columns": [feature.name for feature in features if isinstance(feature, Nominal)],
        "text columns": [feature.name for feature in features if isinstance(feature, Text)],
        "ID columns": names_of(table, ids),
        **{f"{fact.removesuffix('s')} column": [name] for fact, name in fact_names.items()},
        "columns set aside": aside,
    }
    understood |= {role: listed(columns, most=20) for role, columns in column_lists.items() if columns}
    resolved = replace(parts.options, id=names_of(table, ids) or None, sheet=table.notes.get("sheet"))
    return Loaded(data, understood, tuple(files), resolved)


def _features(parts: Parts, rankings: Rankings) -> tuple[tuple[Feature, ...], Rows]:
    features, x = other_columns(parts.main.table, rankings.columns, text=parts.main.roles.text)
    if not (joined := parts.joined):
        return features, x
    more, more_x = other_columns(joined.table, (), text=joined.roles.text)
    if both := sorted({feature.name for feature in features} & {feature.name for feature in more}):
        cause = f"{listed(both)} is also a column of {parts.main.table.path}"
        way_out = f"Rename or remove it in one file; --ignore {flag_value(both)} drops it from both"
        raise joined.table.header_error(f"{cause}. {way_out}")
    return features + more, np.hstack([x, more_x])


def _facts(parts: Parts, rankings: Rankings) -> tuple[dict[str, Any], dict[str, str]]:
    """The groups, weights and folds, and the names of their columns."""
    facts: dict[str, Any] = {} if rankings.folds is None else {"folds": rankings.folds}
    names = dict.fromkeys(facts, OWN_FOLDS)
    tables: list[Part] = [parts.main, *([parts.joined] if parts.joined else [])]
    for part in tables:
        for flag, (fact, read) in FACTS.items():
            for index in getattr(part.roles, flag):
                facts[fact], names[fact] = read(part.table, index), part.table.columns[index].name
    return facts, names


def _name(table: Table) -> str:
    name = table.path.resolve().parent.name if table.path.name == aslib.FEATURES else unpacked_name(table.path).stem
    return printable(name)  # A file's name need not be UTF-8, but every report is.
