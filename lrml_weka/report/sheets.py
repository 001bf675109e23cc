"""A table before it is drawn, so that the terminal, HTML and LaTeX show the same thing."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Pair:
    """A published figure beside a measured one."""

    published: str
    measured: str
    #: A verdict or, for a re-implementation, the difference.
    remark: str


class Best(str):
    """A cell to set in bold."""


@dataclass(frozen=True)
class Sheet:
    #: Names the LaTeX file and the HTML anchor; never users' text.
    name: str
    title: str
    #: A group and a heading for each column. The first column names the rows.
    columns: Sequence[tuple[str, str]]
    rows: Sequence[Sequence[str | Pair]]
    note: str = ""
    #: Whether the last row sums the others up.
    has_total: bool = False

    def caption(self) -> str:
        return f"{self.title.removesuffix('.')}. {self.note}".strip()

    def groups(self) -> list[tuple[str, int]]:
        """The upper header row as texts and spans; empty if no column has a group."""
        spans = [(group, len(list(members))) for group, members in groupby(group for group, _ in self.columns)]
        return spans if any(group for group, _ in spans) else []

    def has_pairs(self) -> bool:
        return any(isinstance(cell, Pair) for row in self.rows for cell in row)

    def lines(self) -> list[list[list[str]]]:
        """Each row as lines of text. A row with pairs takes three, told apart by an added second column."""
        if not self.has_pairs():
            return [[[cell if isinstance(cell, str) else str(cell) for cell in row]] for row in self.rows]
        blocks = []
        for name, *cells in self.rows:
            pairs = [cell if isinstance(cell, Pair) else Pair("", cell, "") for cell in cells]
            lines = [
                [str(name), "published", *(pair.published for pair in pairs)],
                ["", "measured", *(pair.measured for pair in pairs)],
                ["", "", *(pair.remark for pair in pairs)],
            ]
            blocks.append(lines if any(lines[0][2:]) else [[str(name), "", *lines[1][2:]]])
        return blocks

    def line_columns(self) -> list[tuple[str, str]]:
        return [self.columns[0], *([("", "")] if self.has_pairs() else []), *self.columns[1:]]


def plain_columns(*headings: str) -> list[tuple[str, str]]:
    return [("", heading) for heading in headings]


def figure(value: float | None, signed: bool = False, decimals: int = 4) -> str:
    """An undefined value is a slash, as in the thesis."""
    if value is None:
        return "/"
    return f"{value:{'+' if signed and round(value, decimals) else ''}z.{decimals}f}"


def amount(value: float | None) -> str:
    """A number in the data's own units, to four digits."""
    if value is None:
        return "/"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:z.4g}"


def level_words(missing: float | None) -> str:
    return f", {missing * 100:g}% missing" if missing else ""
