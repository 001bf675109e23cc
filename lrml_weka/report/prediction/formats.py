"""A batch of predicted orders, and its lines in text, CSV, JSON, or Hasse diagrams in Graphviz's DOT."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import combinations, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lrml_weka.data.dataset import Ids
from lrml_weka.data.spreadsheet import csv_text
from lrml_weka.orders.answers import Answers
from lrml_weka.orders.notation import format_orders, quote_label
from lrml_weka.orders.relations import closure, cover, has_cycle
from lrml_weka.orders.types import Bools, Floats, Ints, Relations
from lrml_weka.printable import printable
from lrml_weka.report.sheets import amount

_HEADINGS = {"values": ["expected value"], "value_intervals": ["lowest value", "highest value"], "shares": ["share"]}
_OF_VALUES = "values", "value_intervals"


@dataclass(frozen=True, eq=False)
class Orders:
    labels: Sequence[str]
    #: Each order's row in the data, counted from 1.
    rows: Sequence[int]
    answers: Answers
    states_ties: bool = False
    ids: Ids = field(default_factory=dict)
    #: How many of each row's first labels to name.
    best: int | None = None
    #: Whether the values are milliseconds that the training table wrote as durations.
    values_are_durations: bool = False

    @property
    def relations(self) -> Relations:
        return self.answers.said.relations

    @property
    def confidences(self) -> Floats:
        return self.answers.confidences

    @property
    def ties(self) -> Relations | None:
        """The stated ties, or None under a decoder that predicts none."""
        return self.answers.said.ties if self.states_ties else None

    @cached_property
    def cyclic(self) -> Bools:
        return has_cycle(self.relations)

    def title(self, at: int) -> str:
        names = ", ".join(cells[at] for cells in self.ids.values())
        return f"row {self.rows[at]}: {names}" if names else f"row {self.rows[at]}"

    def texts(self) -> list[str]:
        """Return each order as text. `=` is a stated tie, and labels that share no chain are an abstention."""
        texts = format_orders(self.relations, self.labels, ties=self.answers.said.ties)
        for at in np.flatnonzero(self.answers.offered.sum(axis=1) == 1):
            texts[at] = quote_label(self.labels[self.answers.choices[at, 0]])
        return texts

    @cached_property
    def abstained_pairs(self) -> Ints:
        offered = self.answers.offered.sum(axis=1)
        return np.asarray((offered * (offered - 1) - self.answers.said.known.sum(axis=(1, 2))) // 2)

    def advice(self, at: int) -> dict[str, Any]:
        """Return what is said of a row beside its order, under its JSON keys."""
        advice: dict[str, Any] = {}
        if self.best:
            advice["best"] = [self.labels[label] for label in self.choices(at)[: self.best]]
        if shortlists := self.answers.shortlists:
            choices = self.answers.choices[at]
            advice["shortlist"] = [self.labels[label] for label in choices[shortlists.members[at, choices]]]
            advice["intervals"] = self._by_label(at, self.answers.intervals)
        return advice

    def choices(self, at: int) -> Ints:
        return self.answers.choices[at, : self.answers.offered[at].sum()]

    @cached_property
    def numbers(self) -> dict[str, Floats]:
        """The numbers that the ranker expects of each label, under their JSON keys."""
        found = {name: getattr(self.answers, name) for name in ("values", "value_intervals", "shares")}
        return {name: numbers for name, numbers in found.items() if numbers is not None}

    def _by_label(self, at: int, cells: NDArray[Any]) -> dict[str, Any]:
        """Return a row's cells, without the labels of which nothing is said."""
        kept = self.answers.offered[at] & ~np.isnan(cells[at].reshape(len(self.labels), -1)).any(axis=1)
        return {self.labels[label]: cells[at, label].tolist() for label in np.flatnonzero(kept).tolist()}

    def _expected(self, at: int, names: Sequence[str]) -> list[str]:
        """Return a cell with these labels' expected values and their intervals, or no cell."""
        values, ends = (self._by_label(at, self.numbers[key]) if key in self.numbers else {} for key in _OF_VALUES)
        written, texts = duration_text if self.values_are_durations else amount, []
        for name in filter(values.__contains__, names):
            span = f" ({' to '.join(map(written, ends[name]))})" if name in ends else ""
            texts.append((f"{quote_label(name)} " if len(names) > 1 else "") + written(values[name]) + span)
        return [f"expected: {' | '.join(texts)}"] if texts else []

    def text(self, mark_cycles: bool = False) -> Iterator[str]:
        """Yield a line for each row, with tabs between its IDs, its choices or order, and all else that is said."""
        orders, has_values = [] if self.best else self.texts(), "values" in self.numbers
        for at in range(len(self.rows)):
            advice, line = self.advice(at), [cells[at] for cells in self.ids.values()]
            if self.best or has_values:
                chosen = [self.labels[label] for label in self.choices(at)[: self.best or 1]]
                line += [*chosen, *self._expected(at, chosen)]
            else:
                line.append(orders[at])
            if "shortlist" in advice:
                spans = (f"{quote_label(label)} {low}-{high}" for label, (low, high) in advice["intervals"].items())
                line += [f"shortlist: {_joined(advice['shortlist'])}", f"positions: {' | '.join(spans)}"]
            if has_values and not self.best:
                line.append(f"order: {orders[at]}")
            if "shares" in self.numbers and len(offers := self.choices(at)):
                shares = (f"{quote_label(self.labels[one])} {self.numbers['shares'][at, one]:.1%}" for one in offers)
                line.append(f"shares: {' | '.join(shares)}")
            mark = "  (cycle)" if mark_cycles and self.cyclic[at] else ""
            yield "\t".join(printable(cell, keep="") for cell in line) + mark + "\n"

    def header(self) -> list[str]:
        own = ["ranking", *(f"best_{place}" for place in range(1, len(self.labels) + 1)[: self.best or 0])]
        if self.answers.shortlists:
            own.append("shortlist")
            own += [f"{end} position of {quote_label(label)}" for label in self.labels for end in ("best", "worst")]
        own += [f"{quote_label(a)}>{quote_label(b)}" for a, b in combinations(self.labels, 2)]
        own += self.number_headings()
        return ["row", *(f"{name} (ID)" if name in ("row", *own) else name for name in self.ids), *own]

    def number_headings(self) -> list[str]:
        """Return the headings of the `numbers`. They stand last, so that the other columns keep their places."""
        labels = map(quote_label, self.labels)
        return [f"{kind} of {label}" for name, label in product(self.numbers, labels) for kind in _HEADINGS[name]]

    def number_cells(self) -> list[list[float | None]]:
        parts = [numbers.reshape(len(self.rows), -1) for numbers in self.numbers.values()]
        cells = np.hstack([np.zeros((len(self.rows), 0)), *parts])
        return list(np.where(np.isnan(cells), None, cells).tolist())  # type: ignore[call-overload]

    def leading_cells(self) -> Iterator[list[Any]]:
        """Yield each row of the table, up to its `pair_cells`."""
        for at, order in enumerate(self.texts()):
            advice = self.advice(at)
            line = [self.rows[at], *(cells[at] for cells in self.ids.values()), order]
            line += [*advice.get("best", ()), *[None] * len(self.labels)][: min(self.best or 0, len(self.labels))]
            if "shortlist" in advice:
                line += [
                    _joined(advice["shortlist"]),
                    *(end or None for end in self.answers.intervals[at].ravel().tolist()),
                ]
            yield line

    def pair_cells(self) -> Floats:
        """Return one confidence for each pair, or NaN with a label not on offer. The reverse has 1 minus that."""
        (first, second), offered = np.triu_indices(len(self.labels), k=1), self.answers.offered
        return np.where(offered[:, first] & offered[:, second], self.confidences[:, first, second], np.nan)

    def csv(self) -> Iterator[str]:
        lines = zip(self.leading_cells(), _written(self.pair_cells(), gap=""), self.number_cells(), strict=True)
        for cells, confidences, numbers in lines:
            last = ("" if number is None else repr(number) for number in numbers)
            yield f"{csv_text([cells])[:-1]},{','.join([*confidences, *last])}\n"

    def json(self) -> Iterator[str]:
        """Yield an object for each row, as `json.dumps` would write it."""
        pairs = np.array([*map(json.dumps, product(self.labels, repeat=2))], object).reshape(len(self.labels), -1)
        for at, (order, confidences) in enumerate(zip(self.texts(), _written(self.confidences), strict=True)):
            entry: dict[str, Any] = {"row": self.rows[at]}
            if self.ids:
                entry["id"] = {name: cells[at] for name, cells in self.ids.items()}
            parts = [json.dumps(entry | {"order": order} | self.advice(at))[1:-1]]
            parts.append(f'"preferences": [{", ".join(pairs[self.relations[at]].tolist())}]')
            if self.ties is not None:
                parts.append(f'"ties": [{", ".join(pairs[np.triu(self.ties[at])].tolist())}]')
            parts.append(f'"confidences": [[{"], [".join(map(", ".join, confidences))}]]')
            parts.append(f'"cyclic": {json.dumps(bool(self.cyclic[at]))}')
            parts += [f'"{name}": {json.dumps(self._by_label(at, cells))}' for name, cells in self.numbers.items()]
            yield "{" + ", ".join(parts) + "}"

    def dot(self) -> Iterator[str]:
        """Yield a subgraph for each row. A dashed line is a tie, and labels that no path joins are an abstention."""
        for at, (row, closed) in enumerate(zip(self.rows, closure(self.relations), strict=True)):
            edges, remark = _diagram(self.relations[at], closed)
            lines = [f'  subgraph cluster_{row} {{\n    label="{_dot_text(self.title(at))}{remark}";']
            lines += [
                f'    r{row}_{node} [label="{_dot_text(label)}"];'
                for node, label in enumerate(self.labels)
                if self.answers.offered[at, node]
            ]
            lines += [f"    r{row}_{a} -> r{row}_{b};" for a, b in np.argwhere(edges).tolist()]
            tied = [] if self.ties is None else np.argwhere(np.triu(self.ties[at])).tolist()
            lines += [f"    r{row}_{a} -> r{row}_{b} [dir=none, style=dashed, constraint=false];" for a, b in tied]
            yield "\n".join([*lines, "  }\n"])


def as_text(form: str, batches: Iterator[Orders], for_terminal: bool = False) -> Iterator[str]:
    """Yield a whole document in pieces. Nothing comes before the first batch has been predicted."""
    for number, orders in enumerate(batches):
        if form == "json":
            opening = ", " if number else f'{{"labels": {json.dumps(list(orders.labels))}, "predictions": ['
            yield opening + ", ".join(orders.json())
        elif form == "csv":
            yield ("" if number else csv_text([orders.header()])) + "".join(orders.csv())
        elif form == "dot":
            yield ("" if number else "digraph orders {\n  node [shape=box, style=rounded];\n") + "".join(orders.dot())
        else:
            yield "".join(orders.text(mark_cycles=for_terminal))
    yield {"json": "]}\n", "dot": "}\n"}.get(form, "")


def duration_text(milliseconds: float) -> str:
    """Return hours, minutes and seconds, as in 1:30:00. Short times keep four digits, as in 0:00:05.092."""
    seconds = abs(milliseconds) / 1000
    rounded = Decimal(f"{seconds:.0f}" if seconds >= 1000 else f"{seconds:.4g}")
    whole, point, fraction = f"{rounded:f}".partition(".")
    minutes, rest = divmod(int(whole), 60)
    return f"{'-' if milliseconds < 0 else ''}{minutes // 60}:{minutes % 60:02}:{rest:02}{point}{fraction}"


def _joined(labels: Sequence[str]) -> str:
    return " | ".join(map(quote_label, labels))


def _written(numbers: Floats, gap: str = "null") -> list[Any]:
    """Return nested lists of exact texts. Writing a number is slow, and forests give the same few over and over."""
    distinct, which = np.unique(numbers, return_inverse=True)
    texts: NDArray[np.object_] = np.array([repr(one) if one == one else gap for one in distinct.tolist()], object)
    return list(texts[which].reshape(numbers.shape).tolist())


def _diagram(relation: Bools, closed: Bools) -> tuple[Bools, str]:
    """Return the edges that no path implies, and a remark. A relation that is no partial order keeps all its edges."""
    if closed.diagonal().any():
        return relation, " (cyclic)"
    if (closed != relation).any():
        return relation, " (not transitive)"
    return cover(relation), ""


def _dot_text(text: str) -> str:
    # Graphviz reads backslash sequences and HTML entities in every label.
    text = printable(text)
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", "\\n")
