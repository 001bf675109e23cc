"""Run a selection of the thesis, and set the results beside the published figures."""

from collections.abc import Mapping
from itertools import combinations
from pathlib import Path
from statistics import fmean

from lrml_weka.data.catalogue import CATALOGUE
from lrml_weka.data.reading import load
from lrml_weka.experiments.evaluation import Json, environment
from lrml_weka.experiments.runner import Measurement, Runner
from lrml_weka.experiments.runs import Run
from lrml_weka.rankers.multilabel import THESIS_LEARNERS
from lrml_weka.thesis import published
from lrml_weka.thesis.cells import VERDICTS, judge
from lrml_weka.thesis.plan import TABLES, Reading, cells
from lrml_weka.thesis.selection import Selection

FORMAT_VERSION = 1
Measured = Mapping[Reading, Measurement]


def plan_runs(selection: Selection, data_dir: Path | None, weka: str, engine: str) -> dict[Reading, Run]:
    readings = selection.readings()
    data = {name: load(name, data_dir=data_dir) for name in dict.fromkeys(r.dataset for r in readings)}
    return {reading: reading.run(data[reading.dataset], weka, engine) for reading in readings}


def dry_run(selection: Selection, runs: Mapping[Reading, Run], runner: Runner) -> Json:
    """The distinct trainings, with their models as Mulan would train them and the folds already stored."""
    distinct = {run.key: run for run in runs.values()}.values()
    return {
        "cells": [judge(cell, [Measurement(runs[r]) for r in cell.readings()]) for cell in selection.cells()],
        "planned": [
            {
                "run": run.name,
                "models": run.models,
                "folds": run.folds,
                "stored_folds": sum(bool(runner.store and runner.store.get(run, f)) for f in range(run.folds)),
            }
            for run in distinct
        ],
    }


def replicate(selection: Selection, runs: Mapping[Reading, Run], runner: Runner, weka: str) -> Json:
    measured = dict(zip(runs, runner.measure(list(runs.values()), stop_at_failure=False), strict=True))
    judged = [judge(cell, [measured[r] for r in cell.readings()]) for cell in selection.cells()]
    abstentions = next((_abstentions(measured[r]) for r in selection.abstentions() if measured[r].finished), None)
    failed = {reading: str(m.error) for reading, m in measured.items() if m.error}
    # Only the thesis's own set-up promises its numbers.
    promised = [cell["verdict"] for cell in judged if cell["protocol"] == "thesis"]
    promised += [abstentions["verdict"]] if abstentions and "thesis" in selection.protocols else []
    differs = weka == "thesis" and "differs" in promised
    return {
        "format_version": FORMAT_VERSION,
        "passed": not differs and not any(reading.learner in THESIS_LEARNERS for reading in failed),
        "selection": {name: list(chosen) for name, chosen in vars(selection).items()},
        "verdicts": {protocol: _count_verdicts(judged, protocol) for protocol in selection.protocols},
        "cells": judged,
        "abstentions": abstentions,
        "ridge": [_scores(r, measured[r]) for r in selection.ridge_sweep() if measured[r].finished],
        "reimplementations": [
            _beside(r, measured[r], "product", published.figures()["quoted"][r.learner][r.dataset])
            for r in selection.reimplementations()
        ],
        "slides": [
            _beside(
                r,
                measured[r],
                "correctness",
                published.figures()["slides"][r.dataset][str(r.setup.threshold or "original")],
            )
            for r in selection.slides()
        ],
        "runs": [_with_folds(reading, m) for reading, m in measured.items() if m.finished],
        "errors": sorted(set(failed.values())),
        "environment": environment(measured.values()),
    }


def _count_verdicts(judged: list[Json], protocol: str) -> dict[str, int]:
    """Cells of the thesis that were not asked for count as not run."""
    verdicts = [cell["verdict"] for cell in judged if cell["protocol"] == protocol]
    verdicts += ["not-run"] * (len(list(cells(TABLES, CATALOGUE, protocol))) - len(verdicts))
    return {verdict: verdicts.count(verdict) for verdict in VERDICTS}


def _scores(reading: Reading, measurement: Measurement) -> Json:
    named = {"dataset": reading.dataset, "learner": reading.learner, "protocol": reading.protocol}
    return {**named, **vars(reading.setup), **measurement.scores.as_dict()}


def _with_folds(reading: Reading, measurement: Measurement) -> Json:
    made_by = environment([measurement])
    return {
        **_scores(reading, measurement),
        "undone_by_closure": fmean(measurement.undone.values()) if measurement.undone else None,
        "engine": made_by.get("engine"),
        "kernels": made_by.get("kernels", []),
        "folds": {
            name: [getattr(fold, name) for fold in measurement.folds] for name in ("correctness", "completeness")
        },
    }


def _beside(reading: Reading, measurement: Measurement, measure: str, quoted: float) -> Json:
    """A re-implementation beside a figure from other folds and other code: it has a difference, no verdict."""
    scores = measurement.scores.as_dict() if measurement.finished else {}
    value = scores.get(measure)
    return {
        "dataset": reading.dataset,
        "learner": reading.learner,
        "threshold": reading.setup.threshold,
        "measure": measure,
        "published": quoted,
        "measured": value,
        "difference": None if value is None else value - quoted,
        "completeness": scores.get("completeness"),
    }


def _abstentions(measurement: Measurement) -> Json:
    printed, counts = published.figures()["abstentions"], measurement.abstentions
    pairs = [
        {
            "labels": [a + 1, b + 1],
            "published": printed.get(f"{a + 1},{b + 1}"),
            "measured": int(counts[a, b]),
        }
        for a, b in combinations(range(len(counts)), 2)
    ]
    total = {"published": printed["total"], "measured": sum(pair["measured"] for pair in pairs)}
    exact = all(count["published"] in (None, count["measured"]) for count in (total, *pairs))
    return {**total, "verdict": "exact" if exact else "differs", "pairs": pairs}
