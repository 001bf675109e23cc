"""Label ranking data in memory, whatever format it came from."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lrml_weka.data import by_row, limits
from lrml_weka.data.schema import Feature, Rows, Schema, Text, has_text
from lrml_weka.data.truth import Truth
from lrml_weka.data.units import units_of
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats, Ints, Relations

#: Each ID column's name, and its text in every row. No ranker reads them.
Ids: TypeAlias = dict[str, NDArray[np.object_]]


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows with their features, their rankings and all else that is known of them. `read_dataset` makes one.

    Attributes
    ----------
    X, y
        The features and the rankings, as `load_dataset` gives them.
    features, labels : tuple
        Each feature has a `name` and, if it is nominal, its `values`.
    x : ndarray of shape (rows, features)
        NaN is missing, and a nominal value is its index.
    relations : ndarray of bool, shape (rows, m, m)
        [i, a, b] says that row i prefers a to b. `preferences.ties` tells ties from unknown pairs.
    truth : object
        Its `values` are None, or have the costs or scores as `numbers`.
    weights, groups, folds : ndarray of shape (rows,), or None
        Groups and folds are numbered from 0.
    ids : dict or None
        Each ID column's texts.

    Examples
    --------
    >>> from lrml_weka import read_dataset
    >>> read_dataset("iris").take([0, 1])
    <Dataset iris: 2 rows, 4 features, 3 labels>
    """

    # A further fact about rows is one more field. Taking rows, folds, the store's key and Dask find it here.
    schema: Schema
    x: Rows
    truth: Truth
    weights: Floats | None = None
    groups: Ints | None = None
    folds: Ints | None = None
    ids: Ids | None = None
    name: str = "data"
    #: A benchmark's figures rest on its rows as they are, so nothing is said of rows that repeat.
    is_published: bool = False

    def take(self, rows: Any) -> "Dataset":
        """Choose rows.

        Parameters
        ----------
        rows : array of indices or of booleans, or slice

        Returns
        -------
        Dataset
        """
        return by_row.taken(self, np.arange(len(self))[rows])

    def with_preferences(self, rows: Preferences) -> "Dataset":
        """Give the rows other rankings.

        Parameters
        ----------
        rows : preferences
            As `Ranker.predict_preferences` gives them.

        Returns
        -------
        Dataset
            Without costs or scores.
        """
        return replace(self, truth=Truth(rows))

    def top(self, k: int | None) -> "Dataset":
        """Forget the order among all but each row's first labels.

        Parameters
        ----------
        k : int or None
            How many labels to keep; None keeps all.

        Returns
        -------
        Dataset
        """
        return self if k is None else replace(self, truth=self.truth.degraded("top", k))

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.schema.features

    @property
    def labels(self) -> tuple[str, ...]:
        return self.schema.labels

    @property
    def from_frame(self) -> bool:
        return self.schema.from_frame

    @property
    def preferences(self) -> Preferences:
        return self.truth.dense

    @property
    def relations(self) -> Relations:
        return self.preferences.relations

    @property
    def ties(self) -> Relations | None:
        """None where no pair ties."""
        return self.preferences.ties if self.truth.tied.any() else None

    @cached_property
    def units(self) -> Ints | None:
        """Equal for rows that share a group or an ID, and so are not independent. None if each stands alone."""
        return units_of(self.groups, list((self.ids or {}).values()))

    @property
    def X(self) -> Any:
        from lrml_weka.data import views  # Commands that only read files do without pandas.

        return views.feature_frame(self.features, self.x, self.ids)

    @property
    def y(self) -> Any:
        from lrml_weka.data import views

        return views.target(self.truth, self.labels, self.ids)

    @cached_property
    def fingerprint(self) -> str:
        """SHA-256 of everything in it, names too."""
        return by_row.fingerprint(self)

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the features, pairs, groups and weights, which results cite. No name counts but a value's."""
        header = [self.x.shape, len(self.labels), [feature.values for feature in self.features]]
        digest = hashlib.sha256(json.dumps(header).encode() + by_row.array_bytes(self.x))
        if len(self) * len(self.labels) ** 2 > limits.MAX_PAIR_CELLS:
            digest.update(by_row.fingerprint(self.truth.listed).encode())
        else:
            for kind in ("relations", "ties")[: 1 + self.truth.tied.any()]:
                for _, rows in self.truth.batches():
                    digest.update(by_row.array_bytes(getattr(rows, kind)))
        for part in (self.groups, self.weights):
            digest.update(b"" if part is None else by_row.array_bytes(part))
        return digest.hexdigest()

    # With these three, scikit-learn's model selection can split a data set as it does an array.

    def __len__(self) -> int:
        return len(self.x)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.x.shape

    def __getitem__(self, rows: Any) -> "Dataset":
        if isinstance(rows, int | np.integer | str):
            raise TypeError("a Dataset takes a list or a slice of rows; its columns are in `X` and `y`")
        return self.take(rows[0] if isinstance(rows, tuple) else rows)

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self):,} rows, {len(self.features):,} features, {len(self.labels)} labels>"


def dataset_of(
    name: str,
    features: Sequence[Feature],
    x: Rows,
    labels: Sequence[str],
    relations: Relations,
    ties: Relations | None = None,
) -> Dataset:
    return Dataset(Schema(tuple(features), tuple(labels)), x, Truth(Preferences.of(relations, ties)), name=name)


def with_features(data: Dataset, features: Sequence[Feature], x: Rows) -> Dataset:
    x = x if has_text(features) else x.astype(np.float64, copy=False)
    return replace(data, schema=replace(data.schema, features=tuple(features)), x=x)


def only_features(data: Dataset, columns: Sequence[int]) -> Dataset:
    return with_features(data, [data.features[at] for at in columns], data.x[:, list(columns)])


def without_text(data: Dataset) -> Dataset:
    """For code that can only work on numbers."""
    plain = [at for at, feature in enumerate(data.features) if not isinstance(feature, Text)]
    return data if len(plain) == len(data.features) else only_features(data, plain)


def ordering_rows(data: Dataset) -> Dataset:
    """The rows that prefer some label to another."""
    return data.take(np.flatnonzero(data.truth.ordered))
