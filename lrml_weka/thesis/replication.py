"""Run a selection of the thesis, and set the results beside the published figures."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.data.reading.datasets import load
from lrml_weka.errors import LrmlWarning
from lrml_weka.experiments.measurement import Measurement
from lrml_weka.experiments.results import environment
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.runs import Run
from lrml_weka.jvm.environment import arithmetic
from lrml_weka.rankers.registry import THESIS_LEARNERS
from lrml_weka.thesis import published
from lrml_weka.thesis.cells import ARITHMETIC_EXPLAINS, VERDICTS, JudgedCell, cause_of_a_difference, judge
from lrml_weka.thesis.findings import judge_claims
from lrml_weka.thesis.measured import FoldRecord, MeasuredRun
from lrml_weka.thesis.plan import BASES, LOGISTIC, TABLES, THESIS_SEED, Reading, cells
from lrml_weka.thesis.results import Abstentions, Beside, DryRun, PairCount, PlannedRun, Replication
from lrml_weka.thesis.selection import Selection


def plan_runs(selection: Selection, data_dir: Path | None, weka: str, engine: str) -> dict[Reading, Run]:
    readings = selection.readings()
    data = {name: load(name, data_dir=data_dir) for name in dict.fromkeys(r.dataset for r in readings)}
    return {reading: reading.run(data[reading.dataset], weka, engine) for reading in readings}


def dry_run(selection: Selection, runs: Mapping[Reading, Run], runner: Runner) -> DryRun:
    """The distinct trainings, with their models as Mulan would train them and the folds already stored."""
    return DryRun(
        [judge(cell, [[Measurement(runs[r]) for r in cell.readings()]]) for cell in selection.cells()],
        [
            PlannedRun(run.name, run.models, run.folds, sum(bool(runner.stored(run, f)) for f in range(run.folds)))
            for run in {run.key: run for run in runs.values()}.values()
        ],
    )


def replicate(selection: Selection, runs: Mapping[Reading, Run], runner: Runner, weka: str) -> Replication:
    if weka == "thesis" and not arithmetic().is_thesis:
        warnings.warn(
            f"this Java's exp and log ({arithmetic().name}) differ from the thesis's in the last bit, so some cells "
            "can differ by up to 0.001. With --engine fast every forest cell is exact, and nearly every logistic one; "
            "in Docker with --platform linux/amd64 all are",
            LrmlWarning,
            stacklevel=3,
        )
    timed = [
        run for r, run in runs.items() if r.learner in THESIS_LEARNERS and r.setup in BASES and r.seed == THESIS_SEED
    ]
    measured = dict(zip(runs, runner.measure(list(runs.values()), stop_at_failure=False, timed=timed), strict=True))
    judged = [
        judge(cell, [[measured[r] for r in cell.readings(seed)] for seed in selection.seeds])
        for cell in selection.cells()
    ]
    by_pair = set(selection.abstentions())
    finished = {reading: MeasuredRun.of(m, reading in by_pair) for reading, m in measured.items() if m.finished}
    # The one run of section 11.6 whose counts the thesis gives.
    counted = Reading("vowel", "cc", LOGISTIC, selection.protocols[0])
    abstentions = _abstentions(measured[counted]) if counted in by_pair and counted in finished else None
    failed = {reading: str(m.error) for reading, m in measured.items() if m.error}
    # Only the thesis's own set-up promises its numbers.
    promised: list[JudgedCell | Abstentions] = [cell for cell in judged if cell.protocol == "thesis"]
    promised += [abstentions] if abstentions and "thesis" in selection.protocols else []
    differs = weka == "thesis" and any(one.verdict == "differs" and not one.explained for one in promised)
    own_engine = environment(m for reading, m in measured.items() if reading.learner in THESIS_LEARNERS).get("engine")
    quoted, slides = published.figures()["quoted"], published.figures()["slides"]
    return Replication(
        holds=not differs and not any(reading.learner in THESIS_LEARNERS for reading in failed),
        selection=selection,
        verdicts={protocol: _count_verdicts(judged, protocol) for protocol in selection.protocols},
        cells=judged,
        abstentions=abstentions,
        reimplementations=[
            _beside(r, measured[r], "product", quoted[r.learner][r.dataset]) for r in selection.reimplementations()
        ],
        slides=[
            _beside(r, measured[r], "correctness", slides[r.dataset][str(r.setup.threshold or "original")])
            for r in selection.slides()
        ],
        runs=finished,
        errors=sorted(set(failed.values())),
        environment=environment(measured.values()) | ({"engine": own_engine} if own_engine else {}),
        claims=judge_claims(selection, judged, finished),
        fold_record=FoldRecord.of(measured.values()),
    )


def _count_verdicts(judged: Sequence[JudgedCell], protocol: str) -> dict[str, int]:
    """Cells of the thesis that were not asked for count as not run."""
    verdicts = [cell.verdict for cell in judged if cell.protocol == protocol]
    verdicts += ["not-run"] * (len(list(cells(TABLES, CATALOGUE, protocol))) - len(verdicts))
    return {verdict: verdicts.count(verdict) for verdict in VERDICTS}


def _beside(reading: Reading, measurement: Measurement, measure: str, quoted: float) -> Beside:
    scores = measurement.scores.values if measurement.finished else {}
    value = scores.get(measure)
    difference = None if value is None else value - quoted
    named = reading.dataset, reading.learner, reading.setup.threshold
    return Beside(*named, measure, quoted, value, difference, scores.get("completeness"))


def _abstentions(measurement: Measurement) -> Abstentions:
    printed, counts = published.figures()["abstentions"], measurement.diagnostics.unordered
    pairs = [
        PairCount([a + 1, b + 1], printed.get(f"{a + 1},{b + 1}"), int(counts[a, b]))
        for a, b in combinations(range(len(counts)), 2)
    ]
    total = sum(pair.measured for pair in pairs)
    gap = max(abs(total - printed["total"]), *(abs(p.measured - p.published) for p in pairs if p.published is not None))
    if not gap:
        return Abstentions(printed["total"], total, "exact", pairs)
    cause = cause_of_a_difference([measurement])
    in_completeness = gap / (len(measurement.run.data) * len(pairs))
    return Abstentions(
        printed["total"], total, "differs", pairs, cause, bool(cause and in_completeness <= ARITHMETIC_EXPLAINS)
    )
