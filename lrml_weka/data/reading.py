"""Read a data set from a file."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lrml_weka.data.dataset import Dataset, Feature
from lrml_weka.orders.relations import from_positions


def read_dataset(path: Path, labels: Sequence[str] | None = None, xml: Path | None = None) -> Dataset:
    header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    values = np.array([[float(cell) for cell in row] for row in rows])
    names = tuple(labels or (name for name in header if re.fullmatch(r"L\d+", name)))
    inputs = [index for index, name in enumerate(header) if name not in names]
    positions = values[:, [header.index(name) for name in names]]
    features = tuple(Feature(header[index]) for index in inputs)
    return Dataset(path.stem, features, values[:, inputs].copy(), names, from_positions(positions))
