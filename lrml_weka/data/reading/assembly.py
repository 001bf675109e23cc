"""Put rankings and the other columns of their tables together as a data set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lrml_weka.data.catalogue import scenarios
from lrml_weka.data.columns import holds_dates
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.layouts.rankings import Rankings
from lrml_weka.data.options import ReadOptions, TrainingHeader
from lrml_weka.data.reading.features import other_columns
from lrml_weka.data.reading.opening import OWN_FOLDS, InputTables
from lrml_weka.data.roles import FACTS, names_of, read_ids
from lrml_weka.data.schema import Feature, Nominal, Numeric, Rows, Schema, Text
from lrml_weka.data.tables.advice import flag
from lrml_weka.data.tables.table import Table, quoted
from lrml_weka.data.tables.text import unpacked_name
from lrml_weka.errors import InputError, warn
from lrml_weka.printable import printable


@dataclass(frozen=True, eq=False)
class Loaded:
    data: Dataset
    #: How the file was understood, for the user to check.
    understood: dict[str, str]
    #: The options, with the IDs and the sheet by their full names: what a model keeps for the next file.
    options: ReadOptions


def assembled(inputs: InputTables, rankings: Rankings) -> Loaded:
    """Return the data set, from tables that have a row for each ranking."""
    table, roles = inputs.main.table, inputs.main.roles
    ids = list(roles.id or rankings.ids)
    for role, columns in {**vars(roles), "id": ids}.items():
        if both := sorted(set(columns) & set(rankings.columns)):
            raise table.header_error(f"{quoted(names_of(table, both))} holds rankings, so it cannot be in --{role} too")
    named_aside = [set(part.table.aside) for part in inputs]
    features, x = _features(inputs, rankings)
    set_aside = [
        name
        for part, known in zip(inputs, named_aside, strict=True)
        for name in names_of(part.table, sorted(part.table.aside - known))
    ]
    features, x, per_label = _with_label_features(table, rankings, features, x)
    facts, fact_names = _facts(inputs, rankings)
    header = _header(inputs, rankings, features, _blank_features(features, x, per_label))
    questions = {one.name: header.questions[one.name] for one in features if one.name in header.questions}
    resolved = replace(inputs.given, id=names_of(table, ids) or None, sheet=table.notes.get("sheet"), header=header)
    unlisted = inputs.given.unlisted or rankings.truth.unlisted
    schema = Schema(
        features,
        rankings.labels,
        roles=fact_names,
        questions=questions,
        reading=replace(resolved, xml=None, features=None, unlisted=unlisted),
        per_label=per_label,
        nameless_options=rankings.nameless_options,
        dates=header.dates,
        values_are_durations=bool(rankings.truth.values and rankings.truth.values.are_durations),
        set_aside=tuple(set_aside),
    )
    x = schema.without_unoffered(x, rankings.truth.offered) if per_label else x
    paths = (table.path, *table.companions, *([inputs.joined.table.path] if inputs.joined else []))
    files = tuple(path.absolute() for path in paths)
    data = Dataset(schema, x, rankings.truth, ids=read_ids(table, ids), name=_name(table), files=files, **facts)
    if not features:
        _say_none_is_left(table, sorted(table.aside - {*rankings.columns, *roles.columns}))
    return Loaded(data, _understood(inputs, rankings, data), resolved)


def _say_none_is_left(table: Table, aside: Sequence[int]) -> None:
    if names := names_of(table, [at for at in aside if table.columns[at].is_bookkeeping]):
        keeping = f"To learn from one, head it like '{names[0]}:numeric' or '{names[0]}:nominal', or name it in --text"
        warn(f"{table.path}: has no features, since {quoted(names)} are the survey tool's own columns. {keeping}")


def _understood(inputs: InputTables, rankings: Rankings, data: Dataset) -> dict[str, str]:
    table, features = inputs.main.table, data.features
    aside = names_of(table, sorted(table.aside - {*rankings.columns, *rankings.ids, *inputs.main.roles.columns}))
    understood = {"format": rankings.format, **table.notes}
    if joined := inputs.joined:
        aside += names_of(joined.table, sorted(joined.table.aside - joined.roles.columns))
        understood["features from"] = printable(str(joined.table.path))
    per_label = list(rankings.per_label)
    column_lists = {
        "label columns": names_of(table, rankings.columns),
        "nominal columns": [feature.name for feature in features if isinstance(feature, Nominal)],
        "text columns": [feature.name for feature in features if isinstance(feature, Text)],
        "per-label columns": per_label,
        "ID columns": list(data.ids or ()),
        **{f"{fact.removesuffix('s')} column": [name] for fact, name in data.schema.roles.items()},
        "columns set aside": [name for name in aside if name not in per_label],
    }
    return understood | {role: quoted(columns, most=20) for role, columns in column_lists.items() if columns}


def _features(inputs: InputTables, rankings: Rankings) -> tuple[tuple[Feature, ...], Rows]:
    features, x = other_columns(inputs.main.table, rankings.columns, inputs.given, inputs.main.roles.text)
    if not (joined := inputs.joined):
        return features, x
    more, more_x = other_columns(joined.table, (), inputs.given, joined.roles.text)
    main, own = inputs.main.table, [feature.name for feature in features]
    # When new rows are read, a label's column would pass for the feature of its name.
    labels = names_of(main, [at for at in rankings.columns if main.columns[at].kind != "position"])
    if both := sorted({*own, *labels} & {feature.name for feature in more}):
        way_out = "" if set(both) & set(labels) else f"; {flag('ignore', inputs.given.ignore, both)} drops it from both"
        cause = f"{quoted(both)} is also a column of {main.path}. Rename or remove it in one of them{way_out}"
        raise joined.table.header_error(cause)
    return features + more, np.hstack([x, more_x])


def _with_label_features(
    table: Table, rankings: Rankings, features: tuple[Feature, ...], x: Rows
) -> tuple[tuple[Feature, ...], Rows, dict[str, tuple[str, ...]]]:
    """Return the features, their cells and those of `--per-label`, with an empty one where a label has no column."""
    headings = {column.name for column in table.columns}
    empty = [Numeric(name) for names in rankings.per_label.values() for name in names if name not in headings]
    if empty:
        features, x = (*features, *empty), np.hstack([x, np.full((len(x), len(empty)), np.nan)])
    known = {feature.name for feature in features}
    return features, x, {topic: names for topic, names in rankings.per_label.items() if known.issuperset(names)}


def _blank_features(features: Sequence[Feature], x: Rows, per_label: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    own = {name for names in per_label.values() for name in names}
    return tuple(
        one.name for at, one in enumerate(features) if one.name in own and np.isnan(x[:, at].astype(np.float64)).all()
    )


def _facts(inputs: InputTables, rankings: Rankings) -> tuple[dict[str, Any], dict[str, str]]:
    """Return the groups, weights, counts and folds, and the names of their columns."""
    facts: dict[str, Any] = {} if rankings.folds is None else {"folds": rankings.folds}
    names = dict.fromkeys(facts, OWN_FOLDS)
    for part in inputs:
        for role, (fact, read) in FACTS.items():
            for index in getattr(part.roles, role):
                facts[fact], names[fact] = read(part.table, index), part.table.columns[index].name
                if role == "group":
                    facts["group_names"] = tuple(part.table.coded(index)[0])
    if rankings.counts is not None:
        facts["counts"] = rankings.counts * facts.get("counts", 1)
    if "counts" in facts and not facts["counts"].any():
        raise inputs.main.table.header_error("every count is 0, so there is no row")
    if inputs.given.folds and "folds" not in facts:
        raise InputError.at(inputs.main.table.path.parent, None, "has no cv.arff, and so no folds of its own")
    return facts, names


def _header(
    inputs: InputTables, rankings: Rankings, features: Sequence[Feature], blank: tuple[str, ...]
) -> TrainingHeader:
    values = rankings.truth.values
    numeric = {feature.name for feature in features if isinstance(feature, Numeric)}
    columns = [(part.table, at, column) for part in inputs for at, column in enumerate(part.table.columns)]
    return TrainingHeader(
        tuple(column.name for _, _, column in columns),
        {column.name: column.caption for _, _, column in columns if column.caption},
        tuple(names_of(inputs.main.table, rankings.columns)),
        tuple(column.name for table, at, column in columns if column.name in numeric and holds_dates(table, at)),
        tuple(names_of(inputs.joined.table, inputs.joined.roles.id)) if inputs.joined else (),
        blank,
        bool(values and values.are_ticks and not values.mark_one_choice),
    )


def _name(table: Table) -> str:
    name = table.path.resolve().parent.name if table.path.name == scenarios.FEATURES else unpacked_name(table.path).stem
    return printable(name)  # A file's name need not be UTF-8, but every report is.
