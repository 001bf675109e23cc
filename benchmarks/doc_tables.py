"""Write the measured tables into the manual, from the result files in docs/results."""

import json
import re
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from statistics import fmean

import numpy as np

from lrml_weka.experiments.results import Json
from lrml_weka.orders.scores import Scores
from lrml_weka.report import thesis_sheets
from lrml_weka.report.faults import faults
from lrml_weka.report.sheets import Pair, Sheet, figure, plain_columns
from lrml_weka.thesis.cells import JudgedCell
from lrml_weka.thesis.plan import Reading, Setup
from lrml_weka.thesis.results import Abstentions, Beside, MeasuredRun, PairCount, Replication
from lrml_weka.thesis.selection import Selection

DOCS = Path(__file__).resolve().parents[1] / "docs"
BLOCK = re.compile(r"(<!-- measured: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
BASELINES = ("rpc logistic", "lr-rf target=ranking", "ensemble of rpc logistic", "plackett-luce", "mallows")
#: The ranker whose completeness the others are brought down to.
YARDSTICK = "br forest"


def markdown(sheet: Sheet) -> str:
    def cell(value: str | Pair) -> str:
        return value if isinstance(value, str) else f"{value.measured} ({value.remark})"

    header = [f"{group} {heading}".strip() for group, heading in sheet.columns]
    lines = [header, ["---"] * len(header), *(list(map(cell, row)) for row in sheet.rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def by_dataset(datasets: list[str], columns: dict[str, Callable[[str], float | None]]) -> str:
    """Three decimals, the best of a row in bold, and the mean of each column that has no gap."""

    def row(name: str, values: list[float | None]) -> list[str]:
        best = max(round(value, 3) for value in values if value is not None)
        texts = ["" if value is None else figure(value, decimals=3) for value in values]
        return [name, *(f"**{text}**" if text and float(text) == best else text for text in texts)]

    grid = [[column(name) for column in columns.values()] for name in datasets]
    means = [None if None in column else fmean(column) for column in zip(*grid, strict=True)]
    rows = [*map(row, datasets, grid), row("mean", means)]
    return markdown(Sheet("", "", plain_columns("data set", *columns), rows))


def correctness_at(result: Json, completeness: float) -> float | None:
    """Read off the threshold curve by straight lines; None if no threshold gets down to that completeness."""
    points = sorted((p["completeness"], p["correctness"]) for p in result["curve"] if p["correctness"] is not None)
    if not points[0][0] <= completeness <= points[-1][0]:
        return None
    return float(np.interp(completeness, *np.transpose(points)))


def comparison_blocks(whole: Json, *others: Json) -> dict[str, str]:
    results = {(r["ranker"], r["dataset"]): r for part in (whole, *others) for r in part["results"]}

    def product(ranker: str) -> Callable[[str], float | None]:
        return lambda dataset: results.get((ranker, dataset), {}).get("product")

    def levelled(ranker: str) -> Callable[[str], float | None]:
        return lambda dataset: correctness_at(results[ranker, dataset], results[YARDSTICK, dataset]["completeness"])

    rivals = (YARDSTICK, "br forest trees=100", "br logistic", *BASELINES)
    ranks = sorted(whole["average_ranks"].items(), key=lambda entry: entry[1])
    return {
        "products": by_dataset(whole["datasets"], {name: product(name) for name, _ in results}),
        "ranks": "; ".join(f"`{name}` {rank:.1f}" for name, rank in ranks)
        + f". Friedman's p is {whole['friedman']['p']:.1g}, "
        + f"and the critical difference {whole['critical_difference']:.1f}.\n",
        "equal-completeness": by_dataset(whole["datasets"], {name: levelled(name) for name in rivals}),
    }


def replication_from(plain: Json) -> Replication:
    def run_from(run: Json) -> tuple[Reading, MeasuredRun]:
        setup = Setup(**{field.name: run[field.name] for field in fields(Setup)})
        scores = Scores({name: run[name] for name in ("correctness", "completeness", "product")}, run["abstained_rows"])
        measured = MeasuredRun(scores, run["undone_by_closure"], run["engine"], run["kernels"], run["folds"])
        return Reading(run["dataset"], run["learner"], setup, run["protocol"]), measured

    counts = plain["abstentions"]
    return Replication(
        selection=Selection(**plain["selection"]),
        cells=[JudgedCell(**cell) for cell in plain["cells"]],
        abstentions=Abstentions(**{**counts, "pairs": [PairCount(**pair) for pair in counts["pairs"]]}),
        reimplementations=[Beside(**entry) for entry in plain["reimplementations"]],
        slides=[Beside(**entry) for entry in plain["slides"]],
        runs=dict(map(run_from, plain["runs"])),
        **{name: plain[name] for name in ("passed", "verdicts", "errors", "environment")},
    )


def replication_blocks(result: Replication) -> dict[str, str]:
    new = [
        [str(cell.table), cell.dataset, cell.measure, figure(cell.measured, signed=True)]
        for cell in result.cells
        if (cell.verdict, cell.protocol) == ("new", "thesis")
    ]
    return {
        "verdict": thesis_sheets.verdict_lines(result)[0] + "\n",
        "new-cells": markdown(Sheet("", "", plain_columns("table", "data set", "CLR's", "change"), new)),
        **{sheet.name: markdown(sheet) for sheet in thesis_sheets.further_sheets(result)},
        **{fault.sheet.name: f"{fault.finding}\n\n{markdown(fault.sheet)}" for fault in faults(result)},
    }


def filled_pages() -> dict[Path, str]:
    replication, *comparisons = (
        json.loads((DOCS / "results" / f"{name}.json").read_text(encoding="utf-8"))
        for name in ("replication", "comparison", "comparison-small", "comparison-ps")
    )
    blocks = replication_blocks(replication_from(replication)) | comparison_blocks(*comparisons)
    return {
        page: BLOCK.sub(lambda found: f"{found[1]}{blocks[found[2]]}{found[3]}", page.read_text(encoding="utf-8"))
        for page in DOCS.glob("*.md")
    }


if __name__ == "__main__":
    for path, text in filled_pages().items():
        path.write_text(text, encoding="utf-8")
