"""What `lrml predict` does: a model file and a table become orders, a batch of rows at a time, in any format."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from lrml_weka.data.catalogue.sources import path_of, table_file
from lrml_weka.data.matching.new_rows import NewRows
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.tables.table import shown
from lrml_weka.errors import InputError, warn
from lrml_weka.files import refuse_overwriting, replacing
from lrml_weka.models.model_file import load_model
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Ints
from lrml_weka.rankers.answering import answers_from, batches_of_bits, offered_bits
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.settings import decodes_ties, with_decoding
from lrml_weka.rankers.shared.novelty import warn_of_novelty
from lrml_weka.report.prediction.formats import Orders, as_text

_FORM_OF_SUFFIX = {".gv": "dot", **{f".{form}": form for form in ("csv", "json", "dot", "svg", "png", "xlsx")}}
_LISTED_ROWS = 5
#: As text, a pair takes a hundred times the memory of its bits, so less is written at once than is predicted.
_CELLS_WRITTEN_AT_ONCE, _ROWS_WRITTEN_AT_ONCE = 250_000, 5000


@dataclass
class RowCounts:
    """What the rows so far came to."""

    rows: int = 0
    abstaining: int = 0
    cyclic: list[int] = field(default_factory=list)
    #: For each label, the rows in which it is the first of `--best`, or else is stated ahead of all others.
    firsts: Counter[str] = field(default_factory=Counter)
    claim: str = ""

    def add(self, orders: Orders) -> None:
        self.rows += len(orders.rows)
        self.abstaining += int(np.count_nonzero(orders.abstained_pairs))
        self.cyclic += [orders.rows[at] for at in np.flatnonzero(orders.cyclic).tolist()]
        firsts = orders.answers.choices[:, 0]
        wins = orders.relations[np.arange(len(firsts)), firsts].sum(axis=1)
        is_first = (wins == orders.answers.offered.sum(axis=1) - 1) | bool(orders.best)
        self.firsts.update(orders.labels[at] for at in firsts[is_first])
        self.claim = "is the first choice" if orders.best else "is ahead of all others"

    def sentence(self, out: Path) -> str:
        facts = [f"{shown(label)} {self.claim} most often, in {count:,}" for label, count in self.firsts.most_common(1)]
        facts.append(f"{self.abstaining:,} abstain on some pair" if self.abstaining else "none abstains")
        rows = "1 row" if self.rows == 1 else f"{self.rows:,} rows"
        return f"wrote the predictions for {rows} to {out}: {', and '.join(facts)}"

    def warn_of_cycles(self) -> None:
        if self.cyclic:
            which = ", ".join(map(str, self.cyclic[:_LISTED_ROWS])) + (", …" if len(self.cyclic) > _LISTED_ROWS else "")
            warn(
                f"{len(self.cyclic):,} of {self.rows:,} predictions hold a cycle, such as a > b > c > a (row {which}): "
                "--decoder acyclic cuts each at its least sure pair, and --decoder total gives complete rankings"
            )


@dataclass(frozen=True, eq=False)
class Forecast:
    """Rows that are read and checked, and are predicted as their output is asked for."""

    ranker: Ranker
    new: NewRows
    #: Counted from 0.
    rows: Ints
    best: int | None = None

    def pieces(
        self, form: str, counts: RowCounts, advance: Callable[[int], None], for_terminal: bool = False
    ) -> Iterator[str | bytes]:
        """The output. `advance` is told of each number of rows that is done."""
        batches = self._batches(counts, advance)
        if form in ("svg", "png"):
            from lrml_weka.report.prediction.pictures import MAX_DIAGRAMS, picture

            drawn = self.rows[:MAX_DIAGRAMS]
            orders = self._orders(drawn, self._bits(drawn))
            counts.add(orders)
            # Of the other rows, a picture says only how many there are.
            yield picture(replace(orders, rows=(self.rows + 1).tolist()), "svg" if form == "svg" else "png")
        elif form == "xlsx":
            from lrml_weka.report.prediction.workbook import check_fits, workbook

            first = self.rows[:1]
            check_fits(self._orders(first, self._bits(first)), len(self.rows))
            yield workbook(batches)
        else:
            yield from as_text(form, batches, for_terminal)

    def _batches(self, counts: RowCounts, advance: Callable[[int], None]) -> Iterator[Orders]:
        step = min(_ROWS_WRITTEN_AT_ONCE, _CELLS_WRITTEN_AT_ONCE // len(self.ranker.labels_) ** 2)
        for batch, predicted in batches_of_bits(self.ranker, self.new.take(self.rows)):
            for start in range(0, len(batch), step):
                part = slice(start, start + step)
                orders = self._orders(self.rows[batch[part]], predicted.take(part))
                counts.add(orders)
                if self.ranker.schema_.nameless_options:
                    counts.firsts.clear()  # A place in the file is nothing to sum up.
                yield orders
                advance(len(orders.rows))

    def _bits(self, rows: Ints) -> PairBits:
        return offered_bits(self.ranker, self.new.take(rows))

    def _orders(self, rows: Ints, predicted: PairBits) -> Orders:
        ranker, ids = self.ranker, {name: cells[rows] for name, cells in (self.new.ids or {}).items()}
        answers = answers_from(ranker, predicted)
        return Orders(
            (self.new.wider or ranker.schema_).labels,
            (rows + 1).tolist(),
            answers,
            decodes_ties(ranker),
            ids,
            self.best,
            ranker.schema_.values_are_durations,
        )


def read_forecast(
    model: Path,
    source: str,
    options: ReadOptions,
    unseen: str,
    rows: Sequence[int] | None,
    best: int | None,
    overrides: dict[str, Any],
    data_dir: Path | None,
    out: Path | None,
) -> Forecast:
    """`rows` count from 1. `overrides` may replace the model's decoder and threshold, and `out` must be no input."""
    path = path_of(source, data_dir)
    second = [] if options.features is None else [Path(options.features)]
    refuse_overwriting([out] if out else [], [model, table_file(path), *second])
    ranker = with_decoding(load_model(model), **{name: value for name, value in overrides.items() if value is not None})
    new = ranker.schema_.transform(path, options, unseen)
    if rows and max(rows) > len(new.x):
        raise InputError(f"{source} has {len(new.x):,} rows, so there is no row {max(rows)}")
    chosen = np.array([*dict.fromkeys(rows)]) - 1 if rows else np.arange(len(new.x))
    warn_of_novelty(ranker, new.x[chosen], None if new.offered is None else new.offered[chosen], source)
    return Forecast(ranker, new, chosen, best)


def form_of(out: Path | None) -> str:
    return _FORM_OF_SUFFIX.get(out.suffix.lower() if out else "", "text")


def write_pieces(pieces: Iterable[str | bytes], out: Path) -> None:
    with replacing(out) as scratch, scratch.open("wb") as stream:
        stream.writelines(piece.encode("utf-8") if isinstance(piece, str) else piece for piece in pieces)
