"""What a CSV heading can declare about its column.

`rank:a` holds label a's positions. `ranking:labels{a,b}` holds orders of those labels. `size:numeric`,
`doors:nominal` and `doors:{2,4}` are features, whatever their names and cells look like.
"""

import re

from lrml_weka.data.tables.arff_syntax import quote, value_list, words
from lrml_weka.data.tables.table import Column

ORDER_COLUMN = "ranking"
NUMBERED_LABEL = re.compile(r"L([0-9]{1,9})", re.IGNORECASE)
_POSITION = re.compile(r"rank:(.+)", re.IGNORECASE | re.DOTALL)
_TYPED = re.compile(r"(.+):\s*+(numeric|nominal)", re.IGNORECASE | re.DOTALL)
_LISTED = re.compile(r"(.+):(labels)?(\{.*\})", re.IGNORECASE | re.DOTALL)


def parse_heading(heading: str) -> Column:
    if heading.endswith("}") and (match := _LISTED.fullmatch(heading)):
        return Column(match[1].strip(), "order" if match[2] else "nominal", value_list(words(match[3])))
    if match := _TYPED.fullmatch(heading):
        return Column(match[1].strip(), "numeric" if match[2].lower() == "numeric" else "nominal")
    if match := _POSITION.fullmatch(heading):
        return Column(match[1].strip(), "position")
    return Column(heading)


def format_heading(column: Column) -> str:
    if column.values is not None:
        # With its braces escaped, no value can pass for the start of the list.
        values = ",".join(quote(value).replace("{", "\\{") for value in column.values)
        return f"{column.name}:{'labels' if column.kind == 'order' else ''}{{{values}}}"
    if column.kind == "position":
        return f"rank:{column.name}"
    return column.name if column.kind == "unknown" else f"{column.name}:{column.kind}"


def names_rankings(column: Column) -> bool:
    """Return whether the heading alone marks a column as holding rankings."""
    if column.kind != "unknown":
        return column.kind in ("position", "order")
    return column.name.lower() == ORDER_COLUMN or NUMBERED_LABEL.fullmatch(column.name) is not None
