"""Mulan's folds for scikit-learn's model selection."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils.metadata_routing import MetadataRequest

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.frames import group_codes
from lrml_weka.errors import InputError
from lrml_weka.experiments.folds import check_folds, fold_rows
from lrml_weka.orders.types import Ints


class MulanKFold(BaseCrossValidator):  # type: ignore[misc]
    """A scikit-learn splitter that gives Mulan's folds, with the rows in Mulan's order.

    Parameters
    ----------
    n_splits : int, default=10
    seed : int, default=1
        Seeds Java's shuffle.
    grouped : bool, default=False
        Keep each of `groups` in one fold, as `evaluate` does with groups. Otherwise they are ignored.
    """

    def __init__(self, n_splits: int = 10, *, seed: int = 1, grouped: bool = False) -> None:
        self.n_splits = n_splits
        self.seed = seed
        self.grouped = grouped

    def get_metadata_routing(self) -> Any:
        """Say that `split` wants the groups, if it is `grouped`.

        Returns
        -------
        MetadataRequest
        """
        request = MetadataRequest(owner=type(self).__name__)
        if self.grouped:
            request.split.add_request(param="groups", alias=True)
        return request

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Count the folds.

        Parameters
        ----------
        X, y, groups : ignored

        Returns
        -------
        int
        """
        return self.n_splits

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        """Split rows into folds.

        Parameters
        ----------
        X : array, data frame or Dataset
        y : ignored
        groups : array of shape (rows,), default=None
            A `Dataset` brings its own.

        Returns
        -------
        iterator
            Each fold's training rows and test rows.
        """
        if isinstance(X, Dataset) and X.counts is not None:
            raise InputError(
                "a fold would hold all of a row's count: use evaluate or compare, which write counted rows out"
            )
        if groups is None and isinstance(X, Dataset):
            groups = np.arange(len(X)) if X.units is None else X.units
        rows = X.shape[0] if hasattr(X, "shape") else len(X)
        codes = group_codes(groups, rows) if self.grouped else None
        check_folds("X", rows, self.n_splits, self.seed, codes)
        for fold in range(self.n_splits):
            yield fold_rows(rows, self.n_splits, self.seed, fold, codes)
