"""What `lrml predict` does: a model file and a table become orders, in any output format."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lrml_weka.data.new_rows import read_rows
from lrml_weka.data.notes import warn
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.sources import path_of, table_file
from lrml_weka.errors import InputError
from lrml_weka.files import refuse_overwriting, replacing
from lrml_weka.models.model_file import load_model
from lrml_weka.orders.relations import has_cycle
from lrml_weka.rankers import decoding, fitting, parameters
from lrml_weka.rankers.hooks import call
from lrml_weka.report.predictions import Orders

_FORM_OF_SUFFIX = {".gv": "dot", **{f".{form}": form for form in ("csv", "json", "dot", "svg", "png", "xlsx")}}
_LISTED_ROWS = 5


def predict_file(
    model: Path,
    source: str,
    options: ReadOptions,
    unseen: str,
    rows: Sequence[int] | None,
    reading: dict[str, Any],
    data_dir: Path | None,
    out: Path | None,
) -> Orders:
    """`rows` count from 1. `reading` may override the model's decoder and threshold, and `out` must be no input."""
    path = path_of(source, data_dir)
    refuse_overwriting([out] if out else [], [model, table_file(path)])
    ranker = parameters.read_with(
        load_model(model), **{name: value for name, value in reading.items() if value is not None}
    )
    new = read_rows(path, ranker.features_, ranker.labels_, ReadOptions.from_json(ranker.reading_), options, unseen)
    rows = list(dict.fromkeys(rows or range(1, len(new.x) + 1)))
    if max(rows) > len(new.x):
        raise InputError(f"{source} has {len(new.x):,} rows, so there is no row {max(rows)}")
    chosen = [number - 1 for number in rows]
    predicted = fitting.predict_checked(ranker, new.x[chosen])
    said, ids = call(ranker, "decode", predicted), {name: cells[chosen] for name, cells in (new.ids or {}).items()}
    ties = said.ties if decoding.states_ties(ranker) else None
    orders = Orders(ranker.labels_, rows, said.relations, predicted.pair_confidences(), ties, ids)
    _warn_of_cycles(orders)
    return orders


def form_of(out: Path | None) -> str:
    return _FORM_OF_SUFFIX.get(out.suffix.lower() if out else "", "text")


def rendered(orders: Orders, form: str, for_terminal: bool = False) -> str | bytes:
    if form in ("svg", "png"):
        from lrml_weka.report.pictures import picture

        return picture(orders, "svg" if form == "svg" else "png")
    if form == "xlsx":
        from lrml_weka.report.workbook import workbook

        return workbook(orders)
    text: str = orders.text(mark_cycles=for_terminal) if form == "text" else getattr(orders, form)()
    return text


def write_orders(orders: Orders, form: str, out: Path) -> None:
    content = rendered(orders, form)
    with replacing(out) as scratch:
        scratch.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)


def _warn_of_cycles(orders: Orders) -> None:
    if cyclic := [row for row, has in zip(orders.rows, has_cycle(orders.relations), strict=True) if has]:
        which = ", ".join(map(str, cyclic[:_LISTED_ROWS])) + ", …" * (len(cyclic) > _LISTED_ROWS)
        warn(
            f"{len(cyclic):,} of {len(orders.rows):,} predictions hold a cycle, such as a > b > c > a (row {which}): "
            "--decoder acyclic cuts each at its least sure pair, and --decoder total gives complete rankings"
        )
