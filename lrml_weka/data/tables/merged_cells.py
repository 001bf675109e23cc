"""A sheet's merged cells. Among the data, a value fills its range; in the header, it names a group of columns."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lrml_weka.data import limits
from lrml_weka.data.tables.header import Header
from lrml_weka.data.tables.spelling import clean
from lrml_weka.data.tables.surveys import grouped_columns
from lrml_weka.data.tables.table import Record

_MERGED = re.compile(rb"""[<:]mergeCell\s++ref=["']([A-Z]{1,3}[0-9]{1,7}:[A-Z]{1,3}[0-9]{1,7})["']""")


class Span(NamedTuple):
    """A range of merged cells: its first and last line, and its columns from 0."""

    top: int
    bottom: int
    columns: range


def spans_in(xml: bytes) -> list[Span]:
    from openpyxl.utils import range_boundaries

    corners = (range_boundaries(found.decode()) for found in _MERGED.findall(xml))
    return [Span(top, bottom, range(left - 1, right)) for left, top, right, bottom in corners if 0 < left <= right]


def with_groups(header: Header, spans: Sequence[Span]) -> Header:
    """Return a header of two rows, if merged cells join the row that was found to its neighbour."""
    if header.columns is not None:
        return header
    for at in range(max(header.at - 2, 0), min(header.at + 1, len(header.sample) - 1)):
        line, next_line = header.sample[at][0], header.sample[at + 1][0]
        upper, lower = ([clean(cell) or "" for cell in cells] for _, cells in header.sample[at : at + 2])
        headed = [span for span in spans if span.top == line and any(upper[span.columns[0] :][:1])]
        groups = [span.columns for span in headed if span.bottom < next_line and len(span.columns) > 1]
        if not groups or not all(group[-1] < len(lower) and all(lower[place] for place in group) for group in groups):
            continue
        grouped = {place: upper[group[0]] for group in groups for place in group}
        # Where the lower row names every column, the upper one is a title.
        below = [lower[place] for place, heading in enumerate(upper) if heading and place not in grouped]
        if any(span.bottom >= next_line for span in headed) or (below and not any(below)):
            columns = grouped_columns([grouped.get(place, heading) for place, heading in enumerate(upper)], lower)
            return Header(header.sample, at, 2, True, columns, "two rows, with merged cells")
    return header


def filled(records: Iterator[Record], spans: Sequence[Span], first_line: int) -> Iterator[Record]:
    """Yield the rows with each merged value in all its cells. Titles and headings, above `first_line`, stay."""
    starts: dict[int, list[Span]] = {}
    for span in spans:
        if span.top >= first_line:
            starts.setdefault(span.top, []).append(span)
    running: dict[int, tuple[int, str]] = {}
    size = 0
    for line, cells in records:
        for span in starts.get(line, ()):
            if places := span.columns[: max(len(cells) - span.columns[0], 0)]:
                running |= dict.fromkeys(places, (span.bottom, cells[places[0]]))
        running = {place: rest for place, rest in running.items() if rest[0] >= line}
        for place, (_, text) in running.items():
            cells[place] = text
            size += len(text)
        limits.check_file_size(size, unpacked=True)
        yield line, cells
