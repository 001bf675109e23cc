"""The folder of `replicate --out`."""

from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.printable import printable, shell_line
from lrml_weka.rankers.registry import THESIS_LEARNERS
from lrml_weka.report import figures, latex, pages
from lrml_weka.report.replication import claims, record, tables
from lrml_weka.report.replication.faults import faults
from lrml_weka.report.replication.paper import paper_sheets
from lrml_weka.report.replication.unprinted import unprinted_sheets
from lrml_weka.thesis.plan import FOREST, FOREST_30, FOREST_60, TABLES, Reading
from lrml_weka.thesis.results import Replication
from lrml_weka.thesis.selection import RIDGES, SECTIONS

#: In label order. The text of section 11.6 has Y before a, unlike the thesis's Table 16.
_VOWELS = "iIEAYaOoUue"
_CELL_FIELDS = ("protocol", "table", "dataset", "learner", "measure", "published", "measured", "verdict", "cause")
_OVER_SEEDS = ("mean", "spread", "lowest", "highest")
_FORESTS = (FOREST, FOREST_30, FOREST_60)
_MEASURES = ("correctness", "completeness")


def write_replication(result: Replication, folder: Path, final_folder: Path, json_name: str) -> None:
    """Write the report. `final_folder` is where the files will end up, which the page's commands name."""
    has_repeats = len(result.selection.seeds) > 1
    pages.write_json(folder / json_name, result.to_json())
    fields = (*_CELL_FIELDS, *_OVER_SEEDS) if has_repeats else _CELL_FIELDS
    pages.write_csv(folder / "cells.csv", fields, map(vars, result.cells))
    found_faults, claim_sheets = faults(result), claims.claim_sheets(result)
    over_seeds = paper_sheets(result, over_seeds=True)
    further = [*unprinted_sheets(result), *tables.further_sheets(result), *(fault.sheet for fault in found_faults)]
    latex.write_tables([*paper_sheets(result), *over_seeds, *claim_sheets, *further], folder / "latex")
    _write_tree_figures(result, folder / "figures")
    pages.write_page(
        folder,
        "replication.html",
        result=result,
        conclusion=tables.conclusion(result),
        counts={
            protocol: tables.verdict_counts(result, protocol) for protocol in tables.in_order(result.cells, "protocol")
        },
        arithmetic=tables.arithmetic_remark(result),
        claim_lines=claims.summary_lines(result),
        claim_sheets=claim_sheets,
        folds=record.folds_line(result.fold_record),
        against=result.against and record.against_line(result.against),
        against_sheets=record.against_sheets(result.against, in_full=True),
        adding=partial(_command_adding, result, final_folder),
        tables=tables.table_sheets(result),
        over_seeds=over_seeds,
        absent_tables=[number for number in TABLES if number not in result.selection.tables],
        sheets={sheet.name: sheet for sheet in further},
        faults=found_faults,
        tree_charts=[figures.chart(plot) for plot in _tree_plots(result, result.selection.protocols[0]).values()],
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
        **({"--repeats": str(len(chosen.seeds))} if len(chosen.seeds) > 1 else {}),
        "--engine": "fast" if "fast" in result.environment.get("engine", "") else "mulan",
        "--out": printable(str(folder)),
    }
    return shell_line(["lrml", "replicate", *chain.from_iterable(flags.items())])


def _tree_plots(result: Replication, protocol: str) -> dict[int, figures.Plot]:
    """Return Figures 5 to 7 by their numbers, for the thesis's seed."""
    plots = {}
    for number, learner in enumerate(THESIS_LEARNERS, start=5):
        panels = {}
        for dataset in result.selection.datasets:
            sizes = [result.runs.get(Reading(dataset, learner, setup, protocol)) for setup in _FORESTS]
            if sizes[1]:
                panels[dataset] = {
                    measure: [(at, run.scores[measure]) for at, run in enumerate(sizes) if run] for measure in _MEASURES
                }
        if panels:
            title = f"Figure {number}. {learner.upper()} by the number of trees"
            plots[number] = figures.Plot(title, panels, "trees", ticks=[str(setup.trees) for setup in _FORESTS])
    return plots


def _write_tree_figures(result: Replication, folder: Path) -> None:
    for protocol in result.selection.protocols:
        for number, plot in _tree_plots(result, protocol).items():
            name = f"figure-{number}{'-corrected' if protocol == 'corrected' else ''}"
            figures.write_plot(plot, folder / name)
            rows = [
                {"dataset": dataset, "trees": plot.ticks[int(at or 0)], "correctness": right, "completeness": stated}
                for dataset, series in plot.panels.items()
                for (at, right), (_, stated) in zip(series["correctness"], series["completeness"], strict=True)
            ]
            pages.write_csv(folder / f"{name}.csv", ("dataset", "trees", *_MEASURES), rows)


def _ridge_chart(result: Replication) -> figures.Chart | None:
    panels: dict[str, dict[str, list[figures.Point]]] = {}
    for reading, scores in result.ridge.items():
        series = panels.setdefault(reading.dataset, {}).setdefault(reading.learner.upper(), [])
        series.append((RIDGES.index(reading.setup.ridge), scores["product"]))
    ticks = [f"{ridge:g}" for ridge in RIDGES]
    return (
        figures.chart(figures.Plot("Correctness × completeness by ridge", panels, "ridge", "product", ticks))
        if panels
        else None
    )
