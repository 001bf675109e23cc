"""Data as Java's side takes it. It crosses as whole arrays."""

from collections.abc import Sequence
from typing import Any

import jpype
import numpy as np
from numpy.typing import NDArray

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Feature, Nominal
from lrml_weka.jvm.calls import ClassFinder
from lrml_weka.orders.encoding import encode
from lrml_weka.orders.types import Floats

#: As in Java's `lrml.core.Problem`.
_UNKNOWN = np.int8(2)


def table(find: ClassFinder, features: Sequence[Feature], x: Floats, weights: Floats | None = None) -> Any:
    strings = jpype.JArray(jpype.JString)
    names = [strings(list(feature.values)) if isinstance(feature, Nominal) else None for feature in features]
    each = None if weights is None else jpype.JArray(jpype.JDouble)(np.ascontiguousarray(weights, np.float64))
    return find("lrml.core.Table")(len(x), _columns(x, jpype.JDouble), jpype.JArray(jpype.JString, 2)(names), each)


def labelled_table(find: ClassFinder, data: Dataset, mark_unknown: bool = False) -> tuple[Any, Any]:
    """The table, and each pair column's bits."""
    bits = encode(data.relations).view(np.int8)
    marked = np.where(encode(data.preferences.known), bits, _UNKNOWN) if mark_unknown else bits
    return table(find, data.features, data.x, data.weights), _columns(marked, jpype.JByte)


def dense_examples(find: ClassFinder, data: Dataset, mark_unknown: bool) -> Any:
    return find("lrml.fast.DenseExamples")(*labelled_table(find, data, mark_unknown))


def listed_examples(find: ClassFinder, data: Dataset) -> Any:
    """Each pair with the rows that know it, in the order of the pair columns."""
    listed, labels = data.truth.pairs, len(data.labels)
    low, high = np.triu_indices(labels, k=1)
    numbers = np.zeros((labels, labels), np.int32)
    numbers[low, high] = numbers[high, low] = np.arange(len(low))
    pairs = numbers[listed.ahead, listed.behind]
    order = np.argsort(pairs, kind="stable")
    starts = np.searchsorted(pairs[order], np.arange(len(low) + 1))
    bits = np.column_stack([listed.ahead < listed.behind, listed.ahead > listed.behind]) & ~listed.tied[:, None]
    return find("lrml.fast.ListedExamples")(
        table(find, data.features, data.x, data.weights),
        *(jpype.JArray(jpype.JInt)(indices.astype(np.int32)) for indices in (starts, listed.row[order])),
        _columns(bits[order].view(np.int8), jpype.JByte),
    )


def _columns(matrix: NDArray[Any], element: Any) -> Any:
    columns = [jpype.JArray(element)(column) for column in np.ascontiguousarray(matrix.T)]
    return jpype.JArray(element, 2)(columns)
