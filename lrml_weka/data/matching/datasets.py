"""Give a data set the features and labels of another, so that a model of the one can be tried on the other."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lrml_weka.data.columns import read_columns
from lrml_weka.data.dataset import Dataset, with_features
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import Numeric, Rows, Schema, Text
from lrml_weka.data.tables.surveys import UNTICKED
from lrml_weka.data.tables.table import Column, folded, listed, shown
from lrml_weka.data.truth import Truth
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Bools, Floats, Ints, Relations


def aligned(test: Dataset, train: Dataset) -> Dataset:
    """The rows of `test`, with the schema of `train`."""
    ours, theirs = train.truth.values, test.truth.values
    if ours and theirs and ours.are_scores != theirs.are_scores:
        raise InputError(f"of {test.name} and {train.name}, one holds costs and the other scores")
    schema = replace(train.schema, roles=test.schema.roles)
    return replace(test, schema=schema, x=aligned_x(test, schema), truth=aligned_truth(test, schema))


def aligned_x(data: Dataset, schema: Schema) -> Rows:
    """The schema's features, in its order and nominal codes. A nominal value that it lacks becomes missing."""
    if data.features == schema.features and data.schema.questions == schema.questions:
        return data.x
    from lrml_weka.data.tables.frame import table_as_it_stands  # Commands that read text files do without pandas.

    data = _with_unoffered_features(data, schema)
    places, frame = _feature_places(data, schema), data.X.reset_index(drop=True)
    for feature, at in zip(schema.features, places, strict=True):
        own = data.features[at]
        if UNTICKED in (own.values or ()):  # Whether a column is a tick box, a few rows cannot tell.
            frame[own.name] = frame[own.name].cat.remove_categories(UNTICKED)
        if isinstance(feature, Text) and isinstance(own, Numeric) and frame[own.name].notna().any():
            cause = "was read as numbers, but is text in the training data; name it in text (--text)"
            raise InputError(f"{data.name}: column {shown(own.name)} {cause}")
    table = table_as_it_stands(frame, data.name)
    table.columns = [Column(one.name, "text" if isinstance(one, Text) else "unknown") for one in data.features]
    return read_columns(schema.features, table, places, unseen="missing")


def _with_unoffered_features(data: Dataset, schema: Schema) -> Dataset:
    """A label that no row lists has no features, so they are added as missing."""
    own = {feature.name for feature in data.features}
    lacking = [
        Numeric(name)
        for made in schema.per_label.values()
        for label, name in zip(schema.labels, made, strict=True)
        if label not in data.labels and name not in own
    ]
    gaps = np.full((len(data), len(lacking)), np.nan)
    return with_features(data, [*data.features, *lacking], np.hstack([data.x, gaps])) if lacking else data


def aligned_truth(data: Dataset, schema: Schema) -> Truth:
    """Return the truth with the schema's labels, in its order. Those that the data lack are unlisted."""
    return _relabelled(data, schema).with_unlisted(data.truth.unlisted or schema.reading.unlisted)


def _relabelled(data: Dataset, schema: Schema) -> Truth:
    if data.labels == schema.labels:
        return data.truth
    places, count = _label_places(data, schema), len(schema.labels)

    def spread_values(numbers: Floats) -> Floats:
        wide = np.full((len(data), count), np.nan)
        wide[:, places] = numbers
        return wide

    def spread_marks(marks: Bools | None) -> Bools | None:
        return None if marks is None else spread_values(marks.astype(np.float64)) == 1

    def spread_pairs(pairs: Relations) -> Relations:
        check_size(len(data), count)
        wide = np.zeros((len(data), count, count), bool)
        wide[:, places[:, None], places] = pairs
        return wide

    if values := data.truth.values:
        charged = None if values.charged is None else spread_values(values.charged)
        values = replace(values, numbers=spread_values(values.numbers), charged=charged)
    mentioned, members = spread_marks(data.truth.mentioned), spread_marks(data.truth.in_partial_order)
    truth = replace(data.truth, values=values, mentioned=mentioned, in_partial_order=members)
    if isinstance(held := truth.preferences, ListedPairs):
        pairs = replace(held, labels=count, ahead=places[held.ahead], behind=places[held.behind])
        return replace(
            truth, preferences=pairs, first_side=None if truth.first_side is None else places[truth.first_side]
        )
    ties = spread_pairs(held.ties) if data.truth.tied.any() else None
    return replace(truth, preferences=Preferences.of(spread_pairs(held.relations), ties))


def _feature_places(data: Dataset, schema: Schema) -> Sequence[int]:
    if not (data.schema.named_features and schema.named_features):
        if len(data.features) != len(schema.features):
            counts = f"{len(data.features)} features, but the training data have {len(schema.features)}"
            raise InputError(f"{data.name} has {counts}; without names they are matched by position")
        return range(len(data.features))
    places = {feature.name: at for at, feature in enumerate(data.features)}
    places |= {name: places[moved] for name, moved in _moved_questions(data, schema).items()}
    if absent := [feature.name for feature in schema.features if feature.name not in places]:
        present = listed(list(places)) or "none"
        raise InputError(f"{data.name} lacks {listed(absent)} of the training data's features; it has {present}")
    return [places[feature.name] for feature in schema.features]


def _moved_questions(data: Dataset, schema: Schema) -> dict[str, str]:
    """The new name of each feature whose question a survey now asks under another."""
    old, new = ({name: folded(text) for name, text in one.questions.items()} for one in (schema, data.schema))
    names, moved = {feature.name for feature in data.features}, {}
    for name in (feature.name for feature in schema.features if feature.name in old):
        if name in names and new.get(name, old[name]) == old[name]:
            continue
        asking = [other for other, question in new.items() if question == old[name] and other in names]
        if len(asking) == 1 == list(old.values()).count(old[name]):
            moved[name] = asking[0]
        elif name in names:
            asked = f"asks {data.schema.questions[name]!r}, but in the training data {schema.questions[name]!r}"
            raise InputError(f"{data.name}: column {shown(name)} {asked}")
    if moved:
        warn(f"{data.name}: took {listed(list(moved.values()))} for {listed(list(moved))}, which ask the same")
    return moved


def _label_places(data: Dataset, schema: Schema) -> Ints:
    """Each of the data's labels' place among the schema's."""
    if not (data.schema.named_labels and schema.named_labels) and not set(data.labels) <= set(schema.labels):
        if len(data.labels) != len(schema.labels):
            counts = f"{len(data.labels)} labels, but the training data have {len(schema.labels)}"
            raise InputError(f"{data.name} has {counts}; without names they are matched by position")
        return np.arange(len(data.labels))
    if unknown := [label for label in data.labels if label not in schema.labels]:
        known = listed(schema.labels)
        raise InputError(f"{data.name} ranks {listed(unknown)}, but the labels of the training data are {known}")
    return np.array([schema.labels.index(label) for label in data.labels])
