"""Write the folder of `replicate --out` or `compare --out`: one HTML page, CSV, JSON and LaTeX."""

import json
import shlex
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lrml_weka.data.catalogue import CATALOGUE
from lrml_weka.data.spreadsheet import csv_text
from lrml_weka.experiments.evaluation import Json
from lrml_weka.files import write_text
from lrml_weka.orders.measures import MEASURES
from lrml_weka.rankers.multilabel import THESIS_LEARNERS
from lrml_weka.report import evaluation_sheets, figures, latex, thesis_sheets
from lrml_weka.report.faults import faults, index_runs
from lrml_weka.thesis.plan import FOREST, FOREST_30, FOREST_60, TABLES, Reading
from lrml_weka.thesis.selection import RIDGES, SECTIONS

#: In label order. The text of section 11.6 has Y before a, unlike the thesis's Table 16.
_VOWELS = "iIEAYaOoUue"
_CELL_FIELDS = ("protocol", "table", "dataset", "learner", "measure", "published", "measured", "verdict")


def write_replication(result: Json, folder: Path) -> None:
    _write_json(folder / "replication.json", result)
    _write_csv(folder / "cells.csv", _CELL_FIELDS, result["cells"])
    tables, found_faults = thesis_sheets.table_sheets(result), faults(result)
    sheets = [*tables, *thesis_sheets.further_sheets(result), *(fault.sheet for fault in found_faults)]
    latex.write_tables(sheets, folder / "latex")
    _write_page(
        folder,
        "replication.html",
        result=result,
        adding=partial(_command_adding, result, folder),
        tables=tables,
        absent_tables=[number for number in TABLES if number not in result["selection"]["tables"]],
        sheets={sheet.name: sheet for sheet in sheets},
        faults=found_faults,
        tree_charts=_tree_charts(result),
        ridge_chart=_ridge_chart(result),
        vowels=_VOWELS,
    )


def write_comparison(result: Json, folder: Path) -> None:
    _write_json(folder / "comparison.json", result)
    _write_csv(folder / "scores.csv", ("dataset", "ranker", *MEASURES), result["results"])
    scores, tests = evaluation_sheets.score_sheets(result), evaluation_sheets.test_sheets(result)
    latex.write_tables([*scores, *tests], folder / "latex")
    curves: dict[str, dict[str, list[tuple[float, float]]]] = {name: {} for name in result["datasets"]}
    for entry in result["results"]:
        points = [(p["completeness"], p["correctness"]) for p in entry["curve"] if p["correctness"] is not None]
        curves[entry["dataset"]][entry["ranker"]] = points
    difference = result["critical_difference"]
    _write_page(
        folder,
        "comparison.html",
        result=result,
        scores=scores,
        tests=tests,
        diagram=difference and figures.critical_difference_diagram(result["average_ranks"], difference),
        curves=figures.chart("Each point is one threshold", curves, "completeness", "correctness"),
    )


def _command_adding(
    result: Json, folder: Path, parts: Sequence[int | str], dataset: str = "", both: bool = False
) -> str:
    """The command that writes this report again, with more in it."""
    chosen = result["selection"]
    datasets = [name for name in CATALOGUE if name in (*chosen["datasets"], dataset)]
    wanted = {*chosen["tables"], *chosen["sections"], *parts}
    flags = {
        "--datasets": "all" if len(datasets) == len(CATALOGUE) else ",".join(datasets),
        "--tables": ",".join(str(part) for part in (*TABLES, *SECTIONS) if part in wanted),
        "--protocol": "both" if both or len(chosen["protocols"]) > 1 else chosen["protocols"][0],
        "--engine": "fast" if "fast" in result["environment"].get("engine", "") else "mulan",
        "--out": str(folder),
    }
    return shlex.join(["lrml", "replicate", *chain.from_iterable(flags.items())])


def _write_json(path: Path, result: Json) -> None:
    """One line for each entry of a list: compact, yet fit for a diff."""

    def member(value: Any) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"  {json.dumps(entry)}" for entry in value) + "\n ]"
        return json.dumps(value)

    members = (f" {json.dumps(key)}: {member(value)}" for key, value in result.items())
    write_text(path, "{\n" + ",\n".join(members) + "\n}\n")


def _write_csv(path: Path, fields: Sequence[str], entries: list[Json]) -> None:
    write_text(path, csv_text([fields, *([entry[field] for field in fields] for entry in entries)]))


def _write_page(folder: Path, template: str, **values: Any) -> None:
    templates = Environment(
        loader=PackageLoader("lrml_weka.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    write_text(folder / "report.html", templates.get_template(template).render(values))


def _tree_charts(result: Json) -> list[figures.Chart]:
    runs, protocol, charts = index_runs(result), next(iter(result["verdicts"])), []
    for number, learner in enumerate(THESIS_LEARNERS, start=5):
        panels = {}
        for dataset in thesis_sheets.in_order(result["cells"], "dataset"):
            sizes = [runs.get(Reading(dataset, learner, setup, protocol)) for setup in (FOREST, FOREST_30, FOREST_60)]
            if sizes[1]:
                panels[dataset] = {
                    measure: [(at, run[measure]) for at, run in enumerate(sizes) if run and run[measure] is not None]
                    for measure in ("correctness", "completeness")
                }
        if panels:
            title = f"Figure {number}. {learner.upper()} by the number of trees"
            charts.append(figures.chart(title, panels, "trees", ticks=("10", "30", "60")))
    return charts


def _ridge_chart(result: Json) -> figures.Chart | None:
    panels: dict[str, dict[str, list[tuple[float, float]]]] = {}
    for entry in result["ridge"]:
        series = panels.setdefault(entry["dataset"], {}).setdefault(entry["learner"].upper(), [])
        series.append((RIDGES.index(entry["ridge"]), entry["product"]))
    ticks = [f"{ridge:g}" for ridge in RIDGES]
    return figures.chart("The same, drawn", panels, "ridge", "product", ticks) if panels else None
