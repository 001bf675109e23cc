"""Data as Java's side takes it. It crosses as whole arrays."""

from collections.abc import Sequence
from typing import Any

import jpype
import numpy as np
from numpy.typing import NDArray

from lrml_weka.data.examples import CoupledBits, Examples
from lrml_weka.data.schema import Feature
from lrml_weka.jvm.calls import ClassFinder
from lrml_weka.orders.types import Floats


def table(find: ClassFinder, features: Sequence[Feature], x: Floats, weights: Floats | None = None) -> Any:
    # Thousands of words can all have the values 0 and 1.
    strings = {values: jpype.JArray(jpype.JString)(values) for values in {one.values for one in features} if values}
    names = [strings[one.values] if one.values else None for one in features]
    each = None if weights is None else jpype.JArray(jpype.JDouble)(np.ascontiguousarray(weights, np.float64))
    return find("lrml.core.Table")(len(x), _columns(x, np.float64), jpype.JArray(jpype.JString, 2)(names), each)


def labelled_table(find: ClassFinder, train: Examples) -> tuple[Any, Any]:
    """Return the table, and each label's bits."""
    return table(find, train.features, train.x, train.weights), _columns(train.matrix, np.int8)


def examples(find: ClassFinder, train: Examples) -> Any:
    """Return the rows as the stream of binary problems takes them."""
    if not isinstance(train.bits, CoupledBits):
        return find("lrml.fast.DenseExamples")(*labelled_table(find, train))
    starts, rows, bits = train.bits.by_couple()
    return find("lrml.fast.ListedExamples")(
        table(find, train.features, train.x, train.weights),
        *(jpype.JArray(jpype.JInt)(indices.astype(np.int32)) for indices in (starts, rows)),
        _columns(bits, np.int8),
    )


def _columns(matrix: NDArray[Any], element: type[np.generic]) -> Any:
    return jpype.JArray.of(np.ascontiguousarray(matrix.T, element))
