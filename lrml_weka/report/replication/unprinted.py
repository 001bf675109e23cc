"""Tables of what the thesis describes without printing it: times, cycles, the ridge and the spread of abstentions."""

from collections.abc import Callable
from dataclasses import replace

from lrml_weka.rankers.registry import THESIS_LEARNERS
from lrml_weka.report.replication.tables import in_order
from lrml_weka.report.sheets import Sheet, figure, plain_columns
from lrml_weka.thesis.claims import LEAST_SECONDS, near_the_mean
from lrml_weka.thesis.measured import MeasuredRun
from lrml_weka.thesis.plan import BASES, THESIS_SEED, Reading
from lrml_weka.thesis.results import Replication
from lrml_weka.thesis.selection import RIDGES


def unprinted_sheets(result: Replication) -> list[Sheet]:
    """Return those for which there are runs, under the first protocol and seed."""
    sheets = [_times(result), _cycles(result), *_ridges(result), _abstentions(result)]
    corrected = "The protocol is the corrected one." if result.selection.protocols[0] == "corrected" else ""
    return [replace(sheet, note=f"{sheet.note} {corrected}".strip()) for sheet in sheets if sheet.rows]


def _by_base(
    result: Replication, decoder: str, read: Callable[[MeasuredRun], float | None], decimals: int
) -> tuple[list[tuple[str, str]], list[list[str]]]:
    """Return columns for each base and learner, and a row for each data set."""
    protocol = result.selection.protocols[0]
    values = {reading: value for reading, run in result.runs.items() if (value := read(run)) is not None}
    datasets, columns = result.selection.datasets, {}
    for base in BASES:
        for learner in THESIS_LEARNERS:
            readings = (Reading(name, learner, replace(base, decoder=decoder), protocol) for name in datasets)
            if found := {r.dataset: figure(values[r], decimals=decimals) for r in readings if r in values}:
                columns[str(base.base), learner.upper()] = found
    rows = [[name, *(column.get(name, "") for column in columns.values())] for name in datasets]
    return [("", "data set"), *columns], [row for row in rows if any(row[1:])]


def _times(result: Replication) -> Sheet:
    columns, rows = _by_base(result, "pairwise", lambda run: run.seconds, decimals=3)
    note = (
        f"By the clock, with the engine {result.environment.get('engine')}, and with the prediction of the test rows. "
        f"Stored folds keep the time that they took. Times under {LEAST_SECONDS} seconds are too short to compare."
    )
    return Sheet("times", "Section 11.1. Seconds to train one fold", columns, rows, note)


def _cycles(result: Replication) -> Sheet:
    columns, rows = _by_base(result, "transitive", lambda run: run.with_cycle, decimals=4)
    note = "A pair with both bits set is an abstention, and no cycle."
    return Sheet("cycles", "Section 11.5. Share of predictions with a cycle", columns, rows, note)


def _ridges(result: Replication) -> list[Sheet]:
    entries = result.ridge
    scores = {(reading.dataset, reading.learner, reading.setup.ridge): found for reading, found in entries.items()}

    def rows(measure: str) -> list[list[str]]:
        values = {key: figure(found[measure]) for key, found in scores.items()}
        return [
            [f"{dataset}, {learner.upper()}", *(values.get((dataset, learner, ridge), "") for ridge in RIDGES)]
            for dataset in in_order(entries, "dataset")
            for learner in in_order(entries, "learner")
        ]

    columns = plain_columns("data set", *(f"{ridge:g}" for ridge in RIDGES))
    return [
        Sheet("ridge-correctness", "Section 11.3.2. Correctness by ridge", columns, rows("correctness")),
        Sheet("ridge", "Section 11.3.2. Correctness × completeness by ridge", columns, rows("product")),
    ]


def _abstentions(result: Replication) -> Sheet:
    rows = []
    for reading, run in result.runs.items():
        is_first = (reading.protocol, reading.seed) == (result.selection.protocols[0], THESIS_SEED)
        if is_first and (counts := run.abstentions_by_pair):
            name, total = f"{reading.learner.upper()}, {reading.setup.base}", sum(counts)
            shares = (f"{count / max(total, 1):.1%}" for count in (min(counts), max(counts)))
            rows.append([name, f"{total:,}", *shares, f"{sum(near_the_mean(counts))} of {len(counts)}"])
    columns = plain_columns("learner", "abstentions", "least on a pair", "most on a pair", "pairs near the mean")
    note = "A pair is near the mean if it has between half and twice as many abstentions."
    return Sheet("abstention-spread", "Section 11.6. How abstentions spread on vowel", columns, sorted(rows), note)
