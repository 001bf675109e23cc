"""Give a data set the features and labels of another, so that a model of the one can be tried on the other."""

from dataclasses import replace

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import Schema
from lrml_weka.data.tables.table import quoted
from lrml_weka.data.truth import Truth
from lrml_weka.errors import InputError
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Bools, Floats, Ints, Relations


def aligned(test: Dataset, train: Dataset) -> Dataset:
    """Return the rows of `test` with the schema of `train`."""
    ours, theirs = train.truth.values, test.truth.values
    if ours and theirs and ours.are_scores != theirs.are_scores:
        raise InputError(f"of {test.name} and {train.name}, one holds costs and the other scores")
    return in_schema(test, replace(train.schema, roles=test.schema.roles))


def in_schema(data: Dataset, schema: Schema) -> Dataset:
    """Return rows to be scored, with a model's features and labels. A nominal value that it lacks becomes missing."""
    if schema.nameless_options and len(data.labels) > len(schema.labels):
        counts = f"{len(data.labels)} options, but the training rows have at most {len(schema.labels)}"
        raise InputError(f"a row of {data.name} has {counts}. Fit logit, and score the saved model on these rows")
    return replace(data, schema=schema, x=schema.transform(data, unseen="missing").x, truth=aligned_truth(data, schema))


def aligned_truth(data: Dataset, schema: Schema) -> Truth:
    """Return the truth with the schema's labels, in its order. Those that the data lack are unlisted."""
    schema = schema.with_options(len(data.labels)) if schema.nameless_options else schema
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


def _label_places(data: Dataset, schema: Schema) -> Ints:
    """Return the place of each of the data's labels among the schema's."""
    if not (data.schema.named_labels and schema.named_labels) and not set(data.labels) <= set(schema.labels):
        if len(data.labels) != len(schema.labels):
            counts = f"{len(data.labels)} labels, but the training data have {len(schema.labels)}"
            raise InputError(f"{data.name} has {counts}; without names they are matched by position")
        return np.arange(len(data.labels))
    if unknown := [label for label in data.labels if label not in schema.labels]:
        known = quoted(schema.labels)
        raise InputError(f"{data.name} ranks {quoted(unknown)}, but the labels of the training data are {known}")
    return np.array([schema.labels.index(label) for label in data.labels])
