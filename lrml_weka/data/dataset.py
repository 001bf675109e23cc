"""Label ranking data in memory, whatever format it came from."""

import hashlib
import itertools
import json
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lrml_weka.data import by_row, limits
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.schema import Feature, Rows, Schema, Text, has_text
from lrml_weka.data.truth import Truth
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats, Ints, Relations

#: Each ID column's name, and its text in every row. No ranker reads them.
Ids: TypeAlias = dict[str, NDArray[np.object_]]

#: The IDs that counted rows get when they are written out.
COUNTED_ROW, COPY = "counted row", "copy of the row"


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Dataset:
    """Rows with their features, their rankings and all else that is known of them. Nothing in it can be written to.

    `read_dataset` makes one from a table.

    Parameters
    ----------
    X, y
        As in `Ranker.fit`.
    values : {"costs", "scores"}, optional
        Says that `y` holds these rather than positions. The smallest cost is best, and the largest score.
    unlisted : {"last", "absent", "unknown"}, optional
        What NaN in `y` means, as in `read_dataset`.
    weights, groups, folds, counts : array of shape (rows,), optional
    ids : array of shape (rows,), dict or data frame, optional
        What names each row. Rows with equal IDs stay together. By default, a named index of `X` gives them.
    name : str, optional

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
    weights, groups, folds, counts : ndarray of shape (rows,), or None
        Groups and folds are numbered from 0. A count is how many rows a row stands for.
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
    counts: Ints | None = None
    #: What each number in `groups` stands for, so that two data sets can be seen to share groups.
    group_names: tuple[str, ...] = ()
    #: Every file that it was read from, which no output may replace.
    files: tuple[Path, ...] = field(default=(), compare=False)

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        truth: Truth | None = None,
        weights: Any = None,
        groups: Any = None,
        folds: Any = None,
        ids: Any = None,
        name: str = "data",
        is_published: bool = False,
        counts: Any = None,
        *,
        values: str | None = None,
        unlisted: str | None = None,
        **parts: Any,
    ) -> None:
        """Given a `truth`, the other arguments are the fields as they stand, as `dataclasses.replace` passes them."""
        facts = {"weights": weights, "groups": groups, "folds": folds, "counts": counts}
        if truth is None:
            from lrml_weka.data import frames  # Commands that only read files do without pandas.

            found = frames.dataset_fields(X, y, partial(frames.to_truth, values=values))
            found |= frames.checked_facts(len(found["x"]), **facts)
            if ids is not None:
                found["ids"] = frames.checked_ids(ids, len(found["x"]))
            found["schema"] = replace(found["schema"], reading=ReadOptions(unlisted=unlisted))
            found["truth"] = found["truth"].with_unlisted(unlisted)
        else:
            found = {"schema": X, "x": y, "truth": truth, "ids": ids, **facts}
        if unknown := set(parts) - {"schema", "x", "group_names", "files"}:
            raise TypeError(f"Dataset takes no {', '.join(sorted(unknown))}")
        vars(self).update(by_row.read_only({**found, **parts, "name": name, "is_published": is_published}))

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpickled arrays could be written to, so a copy is made by the constructor."""
        return partial(type(self), **{one.name: getattr(self, one.name) for one in fields(self)}), ()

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
        return replace(self, truth=replace(self.truth, preferences=rows, values=None, in_partial_order=None))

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
        if _counts_separate_cases(self):
            return self.groups
        units = units_of(self.groups, list(self.ids.values()) if self.ids else [])
        if units is None and self.ids and self.counts is not None and (self.counts > 1).any():
            units = np.arange(len(self))  # Written out, a row's copies would share its ID.
        return by_row.read_only(units)

    @property
    def X(self) -> Any:
        from lrml_weka.data import views  # Commands that only read files do without pandas.

        return views.feature_frame(self.features, self.x, self.ids)

    @property
    def y(self) -> Any:
        from lrml_weka.data import views

        return views.target(self.truth, self.labels, self.ids)

    @property
    def fingerprint(self) -> str:
        """SHA-256 of everything in it, names too."""
        return by_row.fingerprint(self)

    @property
    def checksum(self) -> str:
        """SHA-256 of all that a ranker learns from, which results cite. No name counts but a value's."""
        header = [self.x.shape, len(self.labels), [feature.values for feature in self.features]]
        digest = hashlib.sha256(json.dumps(header).encode() + by_row.array_bytes(self.x))
        if len(self) * len(self.labels) ** 2 > limits.MAX_PAIR_CELLS:
            digest.update(by_row.fingerprint(self.truth.pairs).encode())
        else:
            for kind in ("relations", "ties")[: 1 + self.truth.tied.any()]:
                for _, rows in self.truth.batches():
                    digest.update(by_row.array_bytes(getattr(rows, kind)))
        if values := self.truth.values:
            digest.update(by_row.fingerprint(values).encode())
        for part in (self.groups, self.weights, self.counts, self.truth.offered):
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


def with_facts(data: Dataset, **facts: Any) -> Dataset:
    """Return the data set with a caller's groups, weights or folds. None leaves the data set's own."""
    from lrml_weka.data import frames

    checked = frames.checked_facts(len(data), **facts)
    if "groups" in checked:
        checked["schema"] = replace(data.schema, persons=None)
    return replace(data, **checked) if checked else data


def row_weights(data: Dataset) -> Floats | None:
    """Return how much each row counts in a mean: its weight times its count."""
    if data.counts is None:
        return data.weights
    return data.counts * (np.ones(len(data)) if data.weights is None else data.weights)


def row_count(data: Dataset, rows: Any = slice(None)) -> int:
    """Return how many rows these stand for."""
    return int((np.ones(len(data), np.int64) if data.counts is None else data.counts)[rows].sum())


def _counts_separate_cases(data: Dataset) -> bool:
    """Return whether the copies of a counted row have no ID in common. A long table's ID only gathers its lines."""
    return data.counts is not None and (not data.ids or bool(data.schema.reading.long))


def written_out(data: Dataset) -> Dataset:
    """Return each row as often as its count says. The copies are separate cases, unless a group or an ID joins them."""
    if data.counts is None:
        return data
    limits.check_written_out(total := int(data.counts.sum()), len(data.features))
    limits.check_size(1 if data.truth.is_log else total, len(data.labels))
    rows = np.repeat(np.arange(len(data)), data.counts)
    out = replace(data, counts=None).take(rows)
    if not _counts_separate_cases(data):
        return out
    ids = out.ids or {COUNTED_ROW: (rows + 1).astype(str).astype(object)}
    copies = defaultdict[tuple[str, ...], Iterator[int]](partial(itertools.count, 1))
    numbers = [str(next(copies[key])) for key in zip(*ids.values(), strict=True)]
    return replace(out, ids={**ids, COPY: np.array(numbers, object)})


def without_text(data: Dataset) -> Dataset:
    """Return the data set without its features of text."""
    plain = [at for at, feature in enumerate(data.features) if not isinstance(feature, Text)]
    return data if len(plain) == len(data.features) else only_features(data, plain)


def ordering_rows(data: Dataset) -> Dataset:
    """Return the rows that prefer some label to another."""
    return data.take(np.flatnonzero(data.truth.ordered))


def units_of(groups: Ints | None, ids: Sequence[NDArray[np.object_]]) -> Ints | None:
    """Return numbers that are equal where a chain of equal groups or IDs joins rows. An empty ID equals no other."""
    numbers: dict[Hashable, int] = {}
    keys = (key if any(key) else row for row, key in enumerate(zip(*ids, strict=True)))
    cases = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
    if len(numbers) == len(cases):
        return groups
    if groups is None:
        return cases

    from scipy import sparse  # Slow to import, and seldom needed.

    nodes = len(numbers) + int(groups.max()) + 1
    links = sparse.coo_array((np.ones(len(cases)), (cases, len(numbers) + groups)), shape=(nodes, nodes))
    return np.asarray(sparse.csgraph.connected_components(links, directed=False)[1][cases], np.int64)
