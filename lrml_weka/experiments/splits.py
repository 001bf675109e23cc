"""Training and test rows other than those of Mulan's shuffle."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lrml_weka.data import by_row
from lrml_weka.data.dataset import COPY, COUNTED_ROW, Dataset, written_out
from lrml_weka.data.matching.datasets import aligned
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.types import Ints
from lrml_weka.rankers.shared.seen_rows import SeenRows


@dataclass(frozen=True, eq=False)
class Splits:
    #: Each fold's training rows and test rows.
    rows: tuple[tuple[Ints, Ints], ...]
    #: Where the test rows are, if not in the data that is learnt from.
    test: Dataset | None = None
    #: Why the scores flatter, if cases are on both sides.
    leak: str = ""
    #: The feature by which every fold's test rows are later than its training rows.
    date: str | None = None

    @cached_property
    def key(self) -> str:
        return by_row.fingerprint(self)


def against(data: Dataset, test: Dataset) -> Splits:
    test = written_out(aligned(test, data))
    leak = _shared_cases(data, test) or rows_seen_before(SeenRows.of(data), test, "the ranker")
    return Splits(((np.arange(len(data)), np.arange(len(test))),), test, _warned(leak))


def rows_seen_before(seen: SeenRows, test: Dataset, trainee: str) -> str:
    """Return why the scores flatter if test rows were trained on, and else an empty text."""
    if seen.start(test):
        rows = "the rows" if len(test) == seen.rows else f"the first {seen.rows:,} rows"
        same = f"{rows} of {test.name} are the very ones that {trainee} was trained on"
        return f"{same}, so the scores flatter: test on rows that it has not seen"
    if share := seen.share_of(test):
        rows = f"about {share:.0%} of the rows of {test.name} have the features of rows that {trainee} was trained on"
        return f"{rows}; if they are the same cases, the scores flatter: test on rows that it has not seen"
    return ""


def _shared_cases(data: Dataset, test: Dataset) -> str:
    if data.groups is not None and test.groups is not None and data.group_names and test.group_names:
        trained, tested = ({one.group_names[at] for at in np.unique(one.groups)} for one in (data, test))  # type: ignore[arg-type]
        if count := len(trained & tested):
            shared = f"{count:,} of the {len(tested):,} groups of {test.name} are in {data.name} too"
            return f"{shared}, so the scores flatter: new groups may do far worse"
    names = [name for name in data.ids or () if name in (test.ids or ()) and name not in (COUNTED_ROW, COPY)]
    trained_ids, tested_ids = ({*zip(*((one.ids or {})[name] for name in names), strict=True)} for one in (data, test))
    if count := sum(map(any, trained_ids & tested_ids)):
        return f"{count:,} IDs of {test.name} are in {data.name} too; if they are the same cases, the scores flatter"
    return ""


def _warned(leak: str) -> str:
    if leak:
        warn(leak)
    return leak


def own_folds(data: Dataset) -> Splits:
    if data.folds is None or len(folds := np.unique(data.folds)) < 2:
        raise InputError(f"the folds of {data.name} must be a column with at least two values")
    return _checked(data, [(data.folds != fold, data.folds == fold) for fold in folds])


def chosen_by(splitter: Any, data: Dataset) -> Splits:
    """Return the folds of a scikit-learn splitter, or of pairs of training and test rows."""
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
    leak = ""
    if any(np.isin(test, train).any() for train, test in rows):
        leak = f"a fold of {data.name} tests rows that it also trains on, so the scores flatter"
    elif data.units is not None and any(np.isin(data.units[test], data.units[train]).any() for train, test in rows):
        leak = f"the folds put rows of one ID or group of {data.name} on both sides, so the scores may flatter"
    return Splits(rows, leak=_warned(leak))


def _fold(data: Dataset, pair: Any, at: int) -> tuple[Ints, Ints]:
    try:
        train, test = (np.arange(len(data))[np.asarray(rows)] for rows in pair)
    except (TypeError, ValueError, IndexError) as error:
        cause = f"must be a pair of training and test rows, counted from 0 to {len(data) - 1:,}"
        raise InputError(f"folds[{at}] {cause}: {error}") from error
    if not (train.ndim == test.ndim == 1 and train.size and test.size):
        raise InputError(f"folds[{at}] needs a list of training rows and a list of test rows, and neither may be empty")
    return train, test
