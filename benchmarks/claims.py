"""Test the thesis's claims, and keep what the manual shows of that in docs/results/claims.json.

    python benchmarks/claims.py

This takes about two CPU hours. Run it again to resume, and then run doc_tables.py.
"""

from dataclasses import asdict
from pathlib import Path
from statistics import fmean, median

from accuracy_tables import table

from lrml_weka import replicate
from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.experiments.results import Json
from lrml_weka.orders.tables import PROTOCOLS
from lrml_weka.report.pages import write_json
from lrml_weka.report.replication.claims import count_words
from lrml_weka.report.replication.unprinted import unprinted_sheets
from lrml_weka.thesis.claims import claims
from lrml_weka.thesis.findings import CLAIM_VERDICTS, Count
from lrml_weka.thesis.results import Replication

RESULT = Path(__file__).resolve().parents[1] / "docs" / "results" / "claims.json"
SMALL = [name for name, entry in CATALOGUE.items() if entry.rows < 3000]
#: The second run's claims and tables count only where the first has none.
RUNS: tuple[Json, ...] = (
    {"datasets": "all", "tables": "2,3,4,5,6,7,14,15,11.6", "repeats": 5},
    {"datasets": SMALL, "tables": "8,9,10,11,12,13,ridge", "repeats": 1},
)


def summary(results: list[Replication]) -> Json:
    judged = {claim.id: claim for result in reversed(results) for claim in result.claims}
    sheets = {sheet.name: sheet for result in reversed(results) for sheet in unprinted_sheets(result)}
    kept = ("table", "dataset", "learner", "measure", "protocol", "by_seed", "spread")
    return {
        "verdicts": [result.verdicts for result in results],
        "claims": [asdict(judged[claim.id]) for claim in claims()],
        "tables": [asdict(sheet) for sheet in sheets.values()],
        "cells": [{key: getattr(cell, key) for key in kept} for cell in results[0].cells if cell.table in (2, 3)],
        "environment": results[0].environment,
    }


def claim_row(claim: Json) -> list[str]:
    def counted(found: Json) -> str:
        count = count_words([Count(**one) for one in found["by_seed"]])
        return f"{count} ({found['holds_in']}/{found['seeds']})"

    printed = count_words([Count(**claim["printed"])]) if claim["printed"] else ""
    protocols = (counted(found) if (found := claim["protocols"].get(name)) else "" for name in PROTOCOLS)
    return [claim["verdict"], claim["claim"], claim["section"], str(len(claim["datasets"])), printed, *protocols]


def claim_blocks(stored: Json) -> dict[str, str]:
    """Return the manual's tables by the names of their blocks."""
    sheets = {sheet["name"]: sheet for sheet in stored["tables"]}

    def header(name: str) -> list[str]:
        return [f"{heading} {group}".strip() for group, heading in sheets[name]["columns"][1:]]

    def columns(name: str, ending: str = "") -> list[list[float]]:
        rows = [row[1:] for row in sheets[name]["rows"] if row[0].endswith(ending)]
        return [list(map(float, column)) for column in zip(*rows, strict=True)]

    judged = sorted(stored["claims"], key=lambda claim: CLAIM_VERDICTS.index(claim["verdict"]))
    spreads = [
        cell["spread"]
        for cell in stored["cells"]
        if (cell["measure"], cell["protocol"]) == ("correctness", "corrected")
    ]
    by_learner = [
        ["seconds for one fold, summed", *(f"{sum(column):.1f}" for column in columns("times"))],
        ["predictions with a cycle, mean", *(f"{fmean(column):.1%}" for column in columns("cycles"))],
    ]
    by_ridge = [
        [learner, *(f"{fmean(column):.3f}" for column in columns("ridge-correctness", learner))]
        for learner in ("BR", "CC", "CLR")
    ]
    return {
        "claims": table(
            ["verdict", "claim", "section", "data sets", "printed", "thesis", "corrected"], list(map(claim_row, judged))
        ),
        "spread": "Over the seeds, the standard deviation of a corrected correctness in Tables 2 and 3 is "
        f"{median(spreads):.4f} in the median, and at most {max(spreads):.4f}.\n",
        "times-and-cycles": table(["over the 16 data sets", *header("times")], by_learner),
        "ridge": table(["ridge", *header("ridge-correctness")], by_ridge),
        "abstention-spread": table(["learner", *header("abstention-spread")], sheets["abstention-spread"]["rows"]),
    }


if __name__ == "__main__":
    write_json(RESULT, summary([replicate(protocol="both", engine="fast", jobs=1, **run) for run in RUNS]))
