"""`describe` as a call."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from lrml_weka.api.sourcing import Sources
from lrml_weka.data import frames
from lrml_weka.data.dataset import Dataset, only_features
from lrml_weka.description.assembly import description_of
from lrml_weka.description.results import Description
from lrml_weka.rankers.shared.threads import serial_blas
from lrml_weka.report.delivery import report_folder


def describe(data: Any, price: str | None = None) -> Description:
    """Say what is preferred overall, how sure that is, and who differs.

    The same data always gives the same result. Weights are sampling weights. Rows that share
    a group or an ID count as one unit in every interval and test.

    Parameters
    ----------
    data : Dataset, str, path or (X, y)
        What `read_dataset` gives, a catalogue name, a file, or what a ranker's `fit` takes. X may be None.
        To name weights, groups or the labels' columns, call `read_dataset` first.
    price : str, optional
        The column of `per_label` that holds the price. The result then has each other feature's and each label's
        `willingness_to_pay`.

    Returns
    -------
    Description
        With `favourite`, `consensus`, `labels`, `effects`, `segments`, `logit`, `to_json()` and `save(folder)`.

    Examples
    --------
    >>> found = describe("iris")
    >>> found.consensus
    ('L1', 'L2', 'L3')
    >>> round(found.labels[0].first_share.value, 2)
    0.33
    """
    with serial_blas():  # Its matrices are small, so threads would only wait for each other.
        dataset = _dataset(data)
        return description_of(dataset, partial(_write, inputs=dataset.files), price)


def _dataset(data: Any) -> Dataset:
    match data:
        case (X, y) if X is None or getattr(X, "shape", ())[1:] == (0,):
            # A ranker needs a feature, so X is read with a stand-in.
            stand_in = np.zeros((len(frames.to_preferences(y).relations), 1))
            return only_features(Dataset(stand_in, y), [])
    return Sources(None, None, None, None).dataset(data)


def _write(found: Description, folder: Path, title: str | None, inputs: Collection[Path]) -> None:
    from lrml_weka.report.description.folder import write_description  # matplotlib is slow to import.

    with report_folder(folder, inputs) as draft:
        write_description(found, draft, title)
