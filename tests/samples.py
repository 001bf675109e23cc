"""Seeded data sets for the tests."""

import importlib
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.options import DEFAULTS
from lrml_weka.data.schema import Numeric, Schema, feature_of
from lrml_weka.data.writing import write_dataset
from lrml_weka.orders.relations import from_positions, rank_by_score

NOMINAL_NAMES = ("plain", "two words", "it's", "Müller", "?", "3:a+b", "50%")
AWKWARD_NAMES = ("=1+1", "a,b", "it's", "<b>", "Müller", "<script>", "[red]\\N&lt;")


def awkward_data(seed, missing=False, rows=None, labels=None):
    """Ties, duplicate rows, constant columns, nominal features and partial rankings."""
    random = np.random.default_rng(seed)
    rows = rows or int(random.choice([5, 12, 49, 98, 200, 700]))
    labels = labels or int(random.integers(2, 5))
    features, columns = [], []
    for index in range(random.integers(1, 8)):
        kind, names = random.integers(7), None
        if kind == 0:
            column = np.full(rows, 0.25)
        elif kind == 1:
            column = random.integers(-2, 3, rows) * random.choice([-0.5, 0.5], rows)
        elif kind == 2:
            names = tuple(random.permutation(NOMINAL_NAMES)[: random.integers(1, 8)].tolist())
            column = random.integers(len(names), size=rows).astype(float)
        elif kind == 3:
            column = 1 + random.integers(4, size=rows) * np.finfo(float).eps
        else:
            column = random.normal(size=rows) * 10.0 ** random.integers(-8, 9)
        features.append(feature_of(f"f{index}", names))
        columns.append(column)
    x = np.column_stack(columns)
    x[random.integers(rows, size=rows // 5)] = x[random.integers(rows, size=rows // 5)]
    signal = (x - x.mean(axis=0)) / (x.std(axis=0) + 1e-300) @ random.normal(size=(x.shape[1], labels))
    merit = signal + random.normal(size=(rows, labels)) * random.choice([0.01, 1, 5])
    if random.random() < 0.3:
        merit[:, -1] = -np.inf
    positions = rank_by_score(merit)
    if random.random() < 0.5:
        positions[1:] = np.minimum(positions[1:], random.integers(2, labels + 1))
        positions[1:][random.random((rows - 1, labels)) < 0.2] = np.nan
    if missing:
        x[random.random(x.shape) < 0.15] = np.nan
    names = tuple(f"L{label + 1}" for label in range(labels))
    return dataset_of(f"awkward{seed}", tuple(features), x, names, from_positions(positions))


def learnable(rows=60, labels=3, seed=0):
    """X and y in which each label's merit is one feature, with a little noise."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, labels))
    return x, rank_by_score(x + random.normal(size=x.shape) * 0.1)


def write_awkward_names(folder, name="names"):
    """A file whose labels mean something to spreadsheets, HTML, LaTeX, DOT or a terminal."""
    x, y = learnable(rows=30, labels=len(AWKWARD_NAMES))
    data = dataset_of(name, (Numeric("x"),), x[:, :1], AWKWARD_NAMES, from_positions(y))
    return write_dataset(data, folder / f"{name}.xarff", "xarff")[0]


def renamed(data, **names):
    return replace(data, schema=replace(data.schema, **names))


def rows_for(path, features, labels, reading=DEFAULTS):
    """New rows for a model that knows no more than these."""
    return Schema(tuple(features), tuple(labels), reading=reading).transform(path)


MEANING = Path(__file__).parent / "data" / "samples" / "meaning"


def benchmark(name):
    """A script of benchmarks/, for a short form of its study."""
    folder = Path(__file__).parents[1] / "benchmarks"
    sys.path.append(str(folder))
    try:
        return importlib.import_module(name)
    finally:
        sys.path.remove(str(folder))
