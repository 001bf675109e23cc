"""The folder of `replicate --out`."""

import shlex
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.printable import printable
from lrml_weka.rankers.registry import THESIS_LEARNERS
from lrml_weka.report import figures, latex, pages
from lrml_weka.report.replication import tables
from lrml_weka.report.replication.faults import faults
from lrml_weka.thesis.plan import FOREST, FOREST_30, FOREST_60, TABLES, Reading
from lrml_weka.thesis.results import Replication
from lrml_weka.thesis.selection import RIDGES, SECTIONS

#: In label order. The text of section 11.6 has Y before a, unlike the thesis's Table 16.
_VOWELS = "iIEAYaOoUue"
_CELL_FIELDS = ("protocol", "table", "dataset", "learner", "measure", "published", "measured", "verdict", "cause")


def write_replication(result: Replication, folder: Path, final_folder: Path) -> None:
    """`final_folder` is where the files will end up, which the page's commands name."""
    pages.write_json(folder / "replication.json", result.to_json())
    pages.write_csv(folder / "cells.csv", _CELL_FIELDS, map(vars, result.cells))
    numbered, found_faults = tables.table_sheets(result), faults(result)
    sheets = [*numbered, *tables.further_sheets(result), *(fault.sheet for fault in found_faults)]
    latex.write_tables(sheets, folder / "latex")
    pages.write_page(
        folder,
        "replication.html",
        result=result,
        arithmetic=tables.arithmetic_remark(result),
        adding=partial(_command_adding, result, final_folder),
        tables=numbered,
        absent_tables=[number for number in TABLES if number not in result.selection.tables],
        sheets={sheet.name: sheet for sheet in sheets},
        faults=found_faults,
        tree_charts=_tree_charts(result),
        ridge_chart=_ridge_chart(result),
        vowels=_VOWELS,
    )


def _command_adding(
    result: Replication, folder: Path, parts: Sequence[int | str], dataset: str = "", both: bool = False
) -> str:
    """The command that writes this report again, with more in it."""
    chosen = result.selection
    datasets = [name for name in CATALOGUE if name in (*chosen.datasets, dataset)]
    wanted = {*chosen.tables, *chosen.sections, *parts}
    flags = {
        "--datasets": "all" if len(datasets) == len(CATALOGUE) else ",".join(datasets),
        "--tables": ",".join(str(part) for part in (*TABLES, *SECTIONS) if part in wanted),
        "--protocol": "both" if both or len(chosen.protocols) > 1 else chosen.protocols[0],
        "--engine": "fast" if "fast" in result.environment.get("engine", "") else "mulan",
        "--out": printable(str(folder)),
    }
    return shlex.join(["lrml", "replicate", *chain.from_iterable(flags.items())])


def _tree_charts(result: Replication) -> list[figures.Chart]:
    protocol, charts = result.selection.protocols[0], []
    for number, learner in enumerate(THESIS_LEARNERS, start=5):
        panels = {}
        for dataset in result.selection.datasets:
            sizes = [result.runs.get(Reading(dataset, learner, s, protocol)) for s in (FOREST, FOREST_30, FOREST_60)]
            if sizes[1]:
                panels[dataset] = {
                    measure: [(at, run.scores[measure]) for at, run in enumerate(sizes) if run]
                    for measure in ("correctness", "completeness")
                }
        if panels:
            title = f"Figure {number}. {learner.upper()} by the number of trees"
            charts.append(figures.chart(figures.Plot(title, panels, "trees", ticks=("10", "30", "60"))))
    return charts


def _ridge_chart(result: Replication) -> figures.Chart | None:
    panels: dict[str, dict[str, list[figures.Point]]] = {}
    for reading, scores in result.ridge.items():
        series = panels.setdefault(reading.dataset, {}).setdefault(reading.learner.upper(), [])
        series.append((RIDGES.index(reading.setup.ridge), scores["product"]))
    ticks = [f"{ridge:g}" for ridge in RIDGES]
    return figures.chart(figures.Plot("The same, drawn", panels, "ridge", "product", ticks)) if panels else None
