"""The parts of an ARFF file's text."""

import math
from collections.abc import Iterable, Iterator, Sequence

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Feature, Nominal, Text
from lrml_weka.data.tables.arff_syntax import quote


def relation_name(data: Dataset) -> str:
    # MEKA takes all that follows the first colon for its options.
    # A name from a path can also hold bytes that are not Unicode.
    return data.name.replace(":", "_").encode(errors="replace").decode() or "rankings"


def arff_text(relation: str, attributes: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join([f"@relation {quote(relation)}", "", *attributes, "", "@data", *map(",".join, rows), ""])


def braced(values: Sequence[str]) -> str:
    return "{" + ",".join(map(quote, values)) + "}"


def attribute(feature: Feature) -> str:
    kind = (
        braced(feature.values) if isinstance(feature, Nominal) else "STRING" if isinstance(feature, Text) else "NUMERIC"
    )
    return f"@attribute {quote(feature.name)} {kind}"


def feature_rows(data: Dataset) -> Iterator[list[str]]:
    quoted = [feature.values and [quote(value) for value in feature.values] for feature in data.features]
    for row in data.x:
        yield [_cell(value, names) for value, names in zip(row.tolist(), quoted, strict=True)]


def _cell(value: float | str, names: Sequence[str] | None) -> str:
    if isinstance(value, str):
        return quote(value) if value else "?"
    return "?" if math.isnan(value) else names[int(value)] if names else repr(float(value))
