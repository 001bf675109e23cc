"""Predicted orders as text, CSV, JSON, or Hasse diagrams in Graphviz's DOT."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from lrml_weka.data.dataset import Ids
from lrml_weka.data.spreadsheet import csv_text
from lrml_weka.orders.notation import format_orders, quote_label
from lrml_weka.orders.relations import closure, cover, has_cycle
from lrml_weka.orders.types import Bools, Floats, Relations
from lrml_weka.printable import printable


@dataclass(frozen=True, eq=False)
class Orders:
    labels: Sequence[str]
    #: Each order's row in the data, counted from 1.
    rows: Sequence[int]
    relations: Relations
    confidences: Floats
    #: None under a decoder that predicts no ties. Then `=` joins the labels between which a ranking abstains.
    ties: Relations | None = None
    ids: Ids = field(default_factory=dict)

    def title(self, at: int) -> str:
        names = ", ".join(cells[at] for cells in self.ids.values())
        return f"row {self.rows[at]}" + f": {names}" * bool(names)

    def texts(self) -> list[str]:
        return format_orders(self.relations, self.labels, ties=self.ties)

    def text(self, mark_cycles: bool = False) -> str:
        """A line for each row: its IDs and its order, with tabs between them."""
        marks = has_cycle(self.relations) & mark_cycles
        lines = zip(*self.ids.values(), self.texts(), strict=True)
        return "".join(
            "\t".join(printable(cell, keep="") for cell in line) + "  (cycle)" * int(mark) + "\n"
            for line, mark in zip(lines, marks, strict=True)
        )

    def table(self) -> list[list[Any]]:
        """One confidence for each pair; the other direction's is 1 minus that."""
        pairs = list(combinations(range(len(self.labels)), 2))
        names = [f"{quote_label(self.labels[a])}>{quote_label(self.labels[b])}" for a, b in pairs]
        ids = [f"{name} (ID)" if name in ("row", "ranking", *names) else name for name in self.ids]
        confidences = self.confidences[:, *np.transpose(pairs)].tolist()
        lines = zip(self.rows, *self.ids.values(), self.texts(), confidences, strict=True)
        return [["row", *ids, "ranking", *names], *([*first, *rest] for *first, rest in lines)]

    def csv(self) -> str:
        return csv_text(self.table())

    def json(self) -> str:
        predictions = [
            {**self._entry(at, order), "cyclic": cyclic}
            for at, (order, cyclic) in enumerate(zip(self.texts(), has_cycle(self.relations).tolist(), strict=True))
        ]
        return json.dumps({"labels": list(self.labels), "predictions": predictions}) + "\n"

    def _entry(self, at: int, order: str) -> dict[str, Any]:
        def named(pairs: Bools) -> list[list[str]]:
            return [[self.labels[a], self.labels[b]] for a, b in np.argwhere(pairs)]

        entry: dict[str, Any] = {"row": self.rows[at]}
        if self.ids:
            entry["id"] = {name: cells[at] for name, cells in self.ids.items()}
        entry |= {"order": order, "preferences": named(self.relations[at])}
        if self.ties is not None:
            entry["ties"] = named(np.triu(self.ties[at]))
        return entry | {"confidences": self.confidences[at].tolist()}

    def dot(self) -> str:
        lines = ["digraph orders {", "  node [shape=box, style=rounded];"]
        for at, (row, closed) in enumerate(zip(self.rows, closure(self.relations), strict=True)):
            edges, remark = _diagram(self.relations[at], closed)
            lines.append(f'  subgraph cluster_{row} {{\n    label="{_dot_text(self.title(at))}{remark}";')
            lines += [f'    r{row}_{node} [label="{_dot_text(label)}"];' for node, label in enumerate(self.labels)]
            lines += [f"    r{row}_{a} -> r{row}_{b};" for a, b in np.argwhere(edges)]
            tied = [] if self.ties is None else np.argwhere(np.triu(self.ties[at])).tolist()
            lines += [f"    r{row}_{a} -> r{row}_{b} [dir=none, style=dashed, constraint=false];" for a, b in tied]
            lines.append("  }")
        return "\n".join([*lines, "}\n"])


def _diagram(relation: Bools, closed: Bools) -> tuple[Bools, str]:
    """The edges that no path implies. A relation that is no partial order has no such diagram, and shows all."""
    if closed.diagonal().any():
        return relation, " (cyclic)"
    if (closed != relation).any():
        return relation, " (not transitive)"
    return cover(relation), ""


def _dot_text(text: str) -> str:
    # Graphviz reads backslash sequences and HTML entities in every label.
    text = printable(text)
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", "\\n")
