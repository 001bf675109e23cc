"""A table's cells in memory."""

import itertools
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrml_weka.orders.types import Ints

#: A line number and the cells that start on it.
Record = tuple[int, list[str]]

_ROWS_PER_BLOCK = 256


@dataclass(frozen=True, eq=False)
class Blocks:
    """numpy's strings take a quarter of the memory of Python's, which are made for one block at a time."""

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

    def last(self, index: int) -> str:
        return str(self.parts[-1][-1, index])

    def take(self, rows: Sequence[int] | Ints) -> "Blocks":
        return Blocks(np.asarray(self.lines)[rows].tolist(), [np.concatenate(self.parts)[rows]])

    def rewrite(self, index: int, changes: Mapping[str, str]) -> None:
        for part in self.parts:
            part[:, index] = [changes.get(cell, cell) for cell in part[:, index].tolist()]
