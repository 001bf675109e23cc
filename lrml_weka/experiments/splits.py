"""Training and test rows that the user chose, rather than Mulan's shuffle."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lrml_weka.data import by_row
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.matching.datasets import aligned
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.types import Ints


@dataclass(frozen=True, eq=False)
class Splits:
    #: Each fold's training rows and test rows.
    rows: tuple[tuple[Ints, Ints], ...]
    #: Where the test rows are, if not in the data that is learnt from.
    test: Dataset | None = None

    @cached_property
    def key(self) -> str:
        return by_row.fingerprint(self)


def against(data: Dataset, test: Dataset) -> Splits:
    test = aligned(test, data)
    if data.ids and test.ids and list(data.ids) == list(test.ids):
        shared = {*zip(*data.ids.values(), strict=True)} & {*zip(*test.ids.values(), strict=True)}
        if count := sum(map(any, shared)):
            warn(f"{count:,} IDs of {test.name} are in {data.name} too; if they are the same cases, the scores flatter")
    return Splits(((np.arange(len(data)), np.arange(len(test))),), test)


def own_folds(data: Dataset) -> Splits:
    if data.folds is None or len(folds := np.unique(data.folds)) < 2:
        raise InputError(f"the folds of {data.name} must be a column with at least two values")
    return _checked(data, [(data.folds != fold, data.folds == fold) for fold in folds])


def chosen_by(splitter: Any, data: Dataset) -> Splits:
    """From a scikit-learn splitter, or pairs of training and test rows."""
    if not hasattr(splitter, "split"):
        if not isinstance(splitter, Iterable):
            raise InputError(f"the number of folds must be a whole number, not {splitter!r}")
        return _checked(data, splitter)
    # A stratified splitter needs one class for each row: the label that wins most.
    firsts = np.concatenate([rows.relations.sum(axis=2).argmax(axis=1) for _, rows in data.truth.batches()])
    takes_groups = (
        "groups" in splitter.get_metadata_routing().split.requests
        if hasattr(splitter, "get_metadata_routing")
        else True
    )
    try:
        pairs = list(splitter.split(data.x, firsts, data.units if takes_groups else None))
    except ValueError as error:
        raise InputError(f"{type(splitter).__name__} cannot split {data.name}: {error}") from error
    return _checked(data, pairs)


def _checked(data: Dataset, pairs: Iterable[Any]) -> Splits:
    rows = tuple(_fold(data, pair, at) for at, pair in enumerate(pairs))
    if not rows:
        raise InputError("folds holds no pair of training and test rows")
    if any(np.isin(test, train).any() for train, test in rows):
        warn(f"a fold of {data.name} tests rows that it also trains on, so the scores flatter")
    elif data.units is not None and any(np.isin(data.units[test], data.units[train]).any() for train, test in rows):
        warn(f"the folds put rows of one ID or group of {data.name} on both sides, so the scores may flatter")
    return Splits(rows)


def _fold(data: Dataset, pair: Any, at: int) -> tuple[Ints, Ints]:
    try:
        train, test = (np.arange(len(data))[np.asarray(rows)] for rows in pair)
    except (TypeError, ValueError, IndexError) as error:
        cause = f"must be a pair of training and test rows, counted from 0 to {len(data) - 1:,}"
        raise InputError(f"folds[{at}] {cause}: {error}") from error
    if not (train.ndim == test.ndim == 1 and train.size and test.size):
        raise InputError(f"folds[{at}] needs a list of training rows and a list of test rows, and neither may be empty")
    return train, test
