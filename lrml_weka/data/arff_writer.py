"""The text of WEKA-LR, Mulan and MEKA files."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import numpy as np

from lrml_weka.data.arff_syntax import quote
from lrml_weka.data.dataset import Dataset, Feature
from lrml_weka.data.pairs import pair_names
from lrml_weka.data.table import listed
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import encode
from lrml_weka.orders.notation import NOTHING, format_orders

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# XML parsers turn these into spaces when they stand in an attribute as they are.
_XML_WHITE_SPACE = str.maketrans({"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"})


def xarff_text(data: Dataset) -> str:
    name = "L"
    while any(feature.name == name for feature in data.features):
        name += "_"
    attributes = [*map(_attribute, data.features), f"@attribute {name} RANKING {_braced(data.labels)}"]
    orders = format_orders(data.relations, data.labels, plain=True)
    rows = (
        [*cells, order if order == NOTHING else quote(order)]
        for cells, order in zip(_feature_rows(data), orders, strict=True)
    )
    return _arff(_relation(data), attributes, rows)


def mulan_text(data: Dataset) -> str:
    attributes = [*map(_attribute, data.features), *_pair_attributes(data)]
    rows = (cells + bits for cells, bits in zip(_feature_rows(data), _bit_rows(data), strict=True))
    return _arff(_relation(data), attributes, rows)


def mulan_xml(data: Dataset) -> str:
    if unfit := [label for label in data.labels if _NOT_IN_XML.search(label)]:
        raise InputError(f"XML cannot hold the control characters in {listed(unfit)}; rename the label")
    names = (escape(name).translate(_XML_WHITE_SPACE) for name in pair_names(data.labels))
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<labels xmlns="http://mulan.sourceforge.net/labels">\n'
        + "".join(f'  <label name="{name}"/>\n' for name in names)
        + "</labels>\n"
    )


def meka_text(data: Dataset) -> str:
    """Labels come first: with labels last, MEKA renames them."""
    pairs = _pair_attributes(data)
    rows = (bits + cells for cells, bits in zip(_feature_rows(data), _bit_rows(data), strict=True))
    return _arff(f"{_relation(data)}: -C {len(pairs)}", [*pairs, *map(_attribute, data.features)], rows)


def _relation(data: Dataset) -> str:
    # MEKA takes all that follows the first colon for its options.
    # A name from a path can also hold bytes that are not Unicode.
    return data.name.replace(":", "_").encode(errors="replace").decode() or "rankings"


def _arff(relation: str, attributes: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join([f"@relation {quote(relation)}", "", *attributes, "", "@data", *map(",".join, rows), ""])


def _braced(values: Sequence[str]) -> str:
    return "{" + ",".join(map(quote, values)) + "}"


def _attribute(feature: Feature) -> str:
    kind = "NUMERIC" if feature.values is None else _braced(feature.values)
    return f"@attribute {quote(feature.name)} {kind}"


def _pair_attributes(data: Dataset) -> list[str]:
    names = pair_names(data.labels)
    if shared := sorted({feature.name for feature in data.features} & set(names)):
        raise InputError(f"a feature and a pair of labels are both named {listed(shared)}; rename the feature")
    return [_attribute(Feature(name, ("0", "1"))) for name in names]


def _feature_rows(data: Dataset) -> Iterator[list[str]]:
    quoted = [feature.values and [quote(value) for value in feature.values] for feature in data.features]
    for row in data.x:
        yield [
            "?" if math.isnan(value) else names[int(value)] if names else repr(value)
            for value, names in zip(row.tolist(), quoted, strict=True)
        ]


def _bit_rows(data: Dataset) -> Iterator[list[str]]:
    return (np.where(bits, "1", "0").tolist() for bits in encode(data.relations))
