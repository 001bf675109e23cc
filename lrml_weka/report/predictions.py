"""Predicted orders as text, CSV, JSON, or Hasse diagrams in Graphviz's DOT."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from lrml_weka.data.spreadsheet import csv_text
from lrml_weka.orders.notation import format_orders, quote_label
from lrml_weka.orders.relations import closure, cover
from lrml_weka.orders.types import Bools, Floats, Relations


@dataclass(frozen=True, eq=False)
class Orders:
    labels: Sequence[str]
    #: Each order's row in the data, counted from 1.
    rows: Sequence[int]
    relations: Relations
    confidences: Floats

    def text(self) -> str:
        return "".join(f"{order}\n" for order in format_orders(self.relations, self.labels))

    def csv(self) -> str:
        """One confidence for each pair; the other direction's is 1 minus that."""
        pairs = list(combinations(range(len(self.labels)), 2))
        names = [f"{quote_label(self.labels[a])}>{quote_label(self.labels[b])}" for a, b in pairs]
        confidences = self.confidences[:, *np.transpose(pairs)].tolist()
        lines = zip(self.rows, format_orders(self.relations, self.labels), confidences, strict=True)
        return csv_text([["row", "ranking", *names], *([row, order, *rest] for row, order, rest in lines)])

    def json(self) -> str:
        orders = format_orders(self.relations, self.labels)
        predictions = [
            {
                "row": row,
                "order": orders[at],
                "preferences": [[self.labels[a], self.labels[b]] for a, b in np.argwhere(self.relations[at])],
                "confidences": self.confidences[at].tolist(),
            }
            for at, row in enumerate(self.rows)
        ]
        return json.dumps({"labels": list(self.labels), "predictions": predictions}) + "\n"

    def dot(self) -> str:
        lines = ["digraph orders {", "  node [shape=box, style=rounded];"]
        for row, relation, closed in zip(self.rows, self.relations, closure(self.relations), strict=True):
            edges, remark = _diagram(relation, closed)
            lines.append(f'  subgraph cluster_{row} {{\n    label="row {row}{remark}";')
            lines += [f'    r{row}_{at} [label="{_dot_text(label)}"];' for at, label in enumerate(self.labels)]
            lines += [f"    r{row}_{a} -> r{row}_{b};" for a, b in np.argwhere(edges)]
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
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", "\\n")
