"""A table's cells in memory."""

import itertools
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lrml_weka.orders.types import Floats, Ints

#: A line number and the cells that start on it.
Record = tuple[int, list[str]]

_ROWS_PER_BLOCK = 256


class Storage(Protocol):
    """Where a table keeps its cells: as a file's texts, or in a data frame's own columns."""

    @property
    def lines(self) -> Sequence[int]: ...

    def column(self, index: int) -> Iterator[str]: ...

    def coded(self, index: int) -> tuple[Sequence[str | None], Ints]:
        """Return a column's distinct cells in order of appearance, and each row's place among them."""

    def numbers(self, index: int) -> Floats | None:
        """Return a column whose type says that it holds numbers, truth values or times."""

    def as_stored(self, index: int, number: float) -> float:
        """Return a number, rounded to the precision of a column's type."""

    def last(self, index: int) -> str: ...

    def take(self, rows: Sequence[int] | Ints) -> "Storage": ...

    def rewrite(self, index: int, changes: Mapping[str, str]) -> None: ...


@dataclass(frozen=True, eq=False)
class Blocks:
    """A file's cells in blocks of numpy's strings, which take a quarter of the memory of Python's."""

    lines: Sequence[int]
    parts: list[NDArray[Any]]

    @classmethod
    def of(cls, records: Iterator[Record]) -> "Blocks":
        lines, parts = array("q"), []
        while some := list(itertools.islice(records, _ROWS_PER_BLOCK)):
            lines.extend(line for line, _ in some)
            parts.append(np.array([cells for _, cells in some], dtype=np.dtypes.StringDType()))
        return cls(lines, parts)

    def column(self, index: int) -> Iterator[str]:
        return itertools.chain.from_iterable(part[:, index].tolist() for part in self.parts)

    def coded(self, index: int) -> tuple[Sequence[str | None], Ints]:
        cells: dict[str, int] = {}
        codes = np.fromiter((cells.setdefault(cell, len(cells)) for cell in self.column(index)), np.int64)
        return list(cells), codes

    def numbers(self, index: int) -> Floats | None:
        return None

    def as_stored(self, index: int, number: float) -> float:
        return number

    def last(self, index: int) -> str:
        return str(self.parts[-1][-1, index])

    def take(self, rows: Sequence[int] | Ints) -> "Blocks":
        return Blocks(np.asarray(self.lines)[rows].tolist(), [np.concatenate(self.parts)[rows]])

    def rewrite(self, index: int, changes: Mapping[str, str]) -> None:
        for part in self.parts:
            part[:, index] = [changes.get(cell, cell) for cell in part[:, index].tolist()]
