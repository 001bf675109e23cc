"""`describe` as a call."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from lrml_weka.data import frames
from lrml_weka.data.dataset import Dataset, only_features
from lrml_weka.data.loading import read_dataset
from lrml_weka.description.assembly import description_of
from lrml_weka.description.results import Description
from lrml_weka.errors import InputError


def describe(data: Any) -> Description:
    """Say what is preferred overall, how sure that is, and who differs.

    No model is trained, and the same data always gives the same result. Weights are sampling weights. Rows that share
    a group or an ID count as one unit in every interval and test.

    Parameters
    ----------
    data : Dataset, str, path or (X, y)
        What `read_dataset` gives, a catalogue name, a file, or what a ranker's `fit` takes. X may be None.
        To name weights, groups or the labels' columns, call `read_dataset` first.

    Returns
    -------
    Description
        With `consensus`, `labels`, `effects`, `segments`, `to_json()` and `save(folder)`.

    Examples
    --------
    >>> found = describe("iris")
    >>> found.consensus
    ('L1', 'L2', 'L3')
    >>> round(found.labels[0].first_share.value, 2)
    0.33
    """
    return description_of(_dataset(data), _write)


def _dataset(data: Any) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if isinstance(data, str | os.PathLike) or frames.column_names(data):
        return read_dataset(data)
    if not (isinstance(data, tuple | list) and len(data) == 2):
        raise InputError(f"data is a Dataset, a catalogue name, a path or (X, y), not a {type(data).__name__}")
    X, y = data
    if X is not None and getattr(X, "shape", ())[1:] != (0,):
        return frames.to_dataset(X, y)
    rows = len(frames.to_preferences(y).relations)
    return only_features(frames.to_dataset(np.zeros((rows, 1)), y), [])


def _write(found: Description, folder: Path) -> None:
    from lrml_weka.report.description_pages import write_description  # matplotlib is slow to import.

    write_description(found, folder)
