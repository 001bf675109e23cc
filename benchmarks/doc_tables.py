"""Write the measured tables into the manual, from the result files in docs/results."""

import json
import re
from dataclasses import fields
from pathlib import Path
from statistics import fmean

import numpy as np
from accuracy_tables import accuracy_blocks, table
from claims import claim_blocks

from lrml_weka.experiments.results import Json
from lrml_weka.measures.scores import Scores
from lrml_weka.orders.tables import PROTOCOLS
from lrml_weka.report.replication import tables
from lrml_weka.report.replication.faults import faults
from lrml_weka.report.sheets import Pair, Sheet, figure
from lrml_weka.thesis.cells import JudgedCell
from lrml_weka.thesis.measured import MeasuredRun
from lrml_weka.thesis.plan import Reading, Setup
from lrml_weka.thesis.results import Abstentions, Beside, PairCount, Replication
from lrml_weka.thesis.selection import Selection

DOCS = Path(__file__).resolve().parents[1] / "docs"
BLOCK = re.compile(r"(<!-- measured: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
#: The ranker whose completeness the others are brought down to.
YARDSTICK = "br forest"


def markdown(sheet: Sheet, rows: slice = slice(None)) -> str:
    def cell(value: str | Pair) -> str:
        return value if isinstance(value, str) else f"{value.measured} ({value.remark})"

    header = [f"{group} {heading}".strip() for group, heading in sheet.columns]
    return table(header, [list(map(cell, row)) for row in sheet.rows[rows]])


def means_by_protocol(sheet: Sheet) -> str:
    """A fault's sheet has a column for each case and protocol, and their means in its last row."""
    means = dict(zip(sheet.columns[1:], sheet.rows[-1][1:], strict=True))
    cases = dict.fromkeys(case for case, _ in means)
    rows = [[case, *(str(means[case, protocol]) for protocol in PROTOCOLS)] for case in cases]
    return table(["mean over the data sets", *PROTOCOLS], rows)


def correctness_at(result: Json, completeness: float) -> float | None:
    """Read off the threshold curve by straight lines; None if no threshold gets down to that completeness."""
    points = sorted((p["completeness"], p["correctness"]) for p in result["curve"] if p["correctness"] is not None)
    if not points[0][0] <= completeness <= points[-1][0]:
        return None
    return float(np.interp(completeness, *np.transpose(points)))


def comparison_blocks(whole: Json, *others: Json) -> dict[str, str]:
    results = {(r["ranker"], r["dataset"]): r for part in (whole, *others) for r in part["results"]}

    def product(ranker: str, datasets: list[str]) -> str:
        return f"{fmean(results[ranker, name]['product'] for name in datasets):.3f}"

    def levelled(ranker: str) -> str:
        values = [correctness_at(results[ranker, d], results[YARDSTICK, d]["completeness"]) for d in whole["datasets"]]
        reached = [value for value in values if value is not None]
        return f"{fmean(reached):.3f}" if len(reached) == len(values) else ""

    ranks = sorted(whole["average_ranks"].items(), key=lambda entry: entry[1])
    rows = [[f"`{name}`", product(name, whole["datasets"]), f"{rank:.1f}", levelled(name)] for name, rank in ranks]
    further = [
        [f"`{name}`", str(len(part["datasets"])), product(name, part["datasets"]), product(YARDSTICK, part["datasets"])]
        for part in others
        for name in part["rankers"]
    ]
    tests = f"Friedman's p is {whole['friedman']['p']:.1g}, and the critical difference "
    return {
        "ranks": table(["ranker", "product", "average rank", "correctness at equal completeness"], rows)
        + f"\n{tests}{whole['critical_difference']:.1f}.\n",
        "further-learners": table(["ranker", "data sets", "product", f"`{YARDSTICK}` on the same"], further),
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
        holds=plain["passed"],
        **{name: plain[name] for name in ("verdicts", "errors", "environment")},
    )


def replication_blocks(result: Replication) -> dict[str, str]:
    new = {
        (cell.table, cell.dataset, cell.measure): figure(cell.measured, signed=True)
        for cell in result.cells
        if (cell.verdict, cell.protocol) == ("new", "thesis")
    }
    changes = [
        [str(number), dataset, change, new[number, dataset, "completeness"]]
        for (number, dataset, measure), change in new.items()
        if measure == "correctness"
    ]
    sheets = {sheet.name: sheet for sheet in tables.further_sheets(result)}
    return {
        "verdict": tables.verdict_lines(result)[0] + "\n",
        "new-cells": table(["table", "data set", "correctness", "completeness"], changes),
        "quoted": markdown(sheets["quoted"], slice(-1, None)).replace("data set", "", 1),
        "slides": markdown(sheets["slides"]),
        **{fault.sheet.name: f"{fault.finding}\n\n{means_by_protocol(fault.sheet)}" for fault in faults(result)},
    }


def filled_pages() -> dict[Path, str]:
    def stored(name: str) -> Json:
        return dict(json.loads((DOCS / "results" / f"{name}.json").read_text(encoding="utf-8")))

    blocks = {
        **replication_blocks(replication_from(stored("replication"))),
        **claim_blocks(stored("claims")),
        **comparison_blocks(*map(stored, ("comparison", "comparison-small", "comparison-ps"))),
        **accuracy_blocks(*map(stored, ("accuracy", "incomplete", "published"))),
    }
    return {
        page: BLOCK.sub(lambda found: f"{found[1]}{blocks[found[2]]}{found[3]}", page.read_text(encoding="utf-8"))
        for page in DOCS.glob("*.md")
    }


if __name__ == "__main__":
    for path, text in filled_pages().items():
        path.write_text(text, encoding="utf-8")
