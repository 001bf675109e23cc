"""Write the measured tables into the manual, from the result files in docs/results."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import numpy as np

from lrml_weka.experiments.evaluation import Json
from lrml_weka.report import thesis_sheets
from lrml_weka.report.faults import faults
from lrml_weka.report.sheets import Pair, Sheet, figure, plain_columns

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


def replication_blocks(result: Json) -> dict[str, str]:
    new = [
        [str(cell["table"]), cell["dataset"], cell["measure"], figure(cell["measured"], signed=True)]
        for cell in result["cells"]
        if (cell["verdict"], cell["protocol"]) == ("new", "thesis")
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
    blocks = replication_blocks(replication) | comparison_blocks(*comparisons)
    return {
        page: BLOCK.sub(lambda found: f"{found[1]}{blocks[found[2]]}{found[3]}", page.read_text(encoding="utf-8"))
        for page in DOCS.glob("*.md")
    }


if __name__ == "__main__":
    for path, text in filled_pages().items():
        path.write_text(text, encoding="utf-8")
