"""The printed figures. Only the comparison reads them, never anything that measures."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from lrml_weka.rankers.registry import THESIS_LEARNERS
from lrml_weka.thesis.plan import TABLES, Cell

UNDEFINED, OUT_OF_MEMORY = "/", "—"
QUOTED_DECIMALS = {"rpc": 3, "lr-rf": 3, "ensemble": 4}


@cache
def figures() -> dict[str, Any]:
    return tomllib.loads(files("lrml_weka.thesis").joinpath("published.toml").read_text(encoding="utf-8"))


def printed(cell: Cell) -> str:
    measures = TABLES[cell.table].measures
    column = THESIS_LEARNERS.index(cell.learner) * len(measures) + measures.index(cell.measure)
    return str(figures()["tables"][str(cell.table)][cell.dataset].split()[column])
