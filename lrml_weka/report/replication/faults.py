"""What the thesis's three faults do to its results: both protocols side by side, from measured runs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import fmean

from lrml_weka.orders.tables import PROTOCOLS
from lrml_weka.rankers.registry import THESIS_LEARNERS
from lrml_weka.report.replication.tables import in_order
from lrml_weka.report.sheets import Sheet, figure
from lrml_weka.thesis.plan import FOREST, LOGISTIC, Reading, Setup
from lrml_weka.thesis.results import Replication

_BASES = (("logistic", LOGISTIC), ("forest", FOREST))
#: From a data set and a protocol to a value; raises KeyError if the run is absent.
Column = Callable[[str, str], float | None]


@dataclass(frozen=True)
class Fault:
    title: str
    cause: str
    finding: str
    sheet: Sheet


def faults(result: Replication) -> list[Fault]:
    """Those for which both protocols were run."""
    datasets = in_order(result.cells, "dataset")

    def level(learner: str, setup: Setup, measure: str) -> Column:
        def value(dataset: str, protocol: str) -> float | None:
            run = result.runs[Reading(dataset, learner, setup, protocol)]
            return run.undone_by_closure if measure == "undone_by_closure" else run.scores[measure]

        return value

    collapse = {
        f"{base}, {f'top {top}' if top else 'complete'}": level("clr", replace(setup, top=top), "completeness")
        for top in (None, "1", "25%")
        for base, setup in _BASES
    }
    zeros = {
        f"{learner.upper()}, {base}": level(learner, replace(setup, top="1"), "correctness")
        for learner in ("br", "cc")
        for base, setup in _BASES
    }
    cycles = {
        f"{learner.upper()}, {base}": level(learner, replace(setup, decoder="transitive"), "undone_by_closure")
        for learner in THESIS_LEARNERS
        for base, setup in _BASES
    }
    found = []
    for describe, columns in ((_collapse, collapse), (_zeros, zeros), (_cycles, cycles)):
        if grid := _Grid.of(datasets, columns):
            found.append(describe(grid))
    return found


@dataclass(frozen=True)
class _Grid:
    datasets: Sequence[str]
    #: For each group of columns and protocol, one value for each data set.
    values: dict[tuple[str, str], list[float | None]]

    @classmethod
    def of(cls, datasets: Sequence[str], columns: dict[str, Column]) -> "_Grid | None":
        values: dict[tuple[str, str], list[float | None]] = {}
        for group, column in columns.items():
            with suppress(KeyError):
                values |= {(group, p): [column(dataset, p) for dataset in datasets] for p in PROTOCOLS}
        return cls(datasets, values) if values and datasets else None

    def of_protocol(self, protocol: str, groups: tuple[str, ...] = ("",)) -> list[float]:
        columns = [column for (group, p), column in self.values.items() if p == protocol and group.startswith(groups)]
        return [value for column in columns for value in column if value is not None]

    def sheet(self, name: str, title: str) -> Sheet:
        columns = list(self.values.values())
        rows = [[dataset, *(figure(c[at]) for c in columns)] for at, dataset in enumerate(self.datasets)]
        defined = [[value for value in column if value is not None] for column in columns]
        rows.append(["mean", *(figure(fmean(column) if column else None) for column in defined)])
        return Sheet(name, title, [("", "data set"), *self.values], rows)


def _collapse(grid: _Grid) -> Fault:
    thesis, corrected = (grid.of_protocol(protocol) for protocol in PROTOCOLS)
    return Fault(
        "CLR stops counting votes at its first empty pair",
        "Two identical label columns give a one-against-one problem without rows. Mulan 1.5.0, which the thesis "
        "relied on, then drops the votes of that pair and of every later one. The corrected protocol skips only "
        "the empty pair, as Mulan 1.4.0 does.",
        f"CLR's completeness is under 0.05 in {sum(v < 0.05 for v in thesis)} of these {len(thesis)} cases in the "
        f"thesis protocol, and in {sum(v < 0.05 for v in corrected)} when corrected. "
        f"Its mean goes from {fmean(thesis):.4f} to {fmean(corrected):.4f}.",
        grid.sheet("fault-clr", "Completeness of CLR"),
    )


def _zeros(grid: _Grid) -> Fault:
    thesis, corrected = (fmean(grid.of_protocol(protocol) or [0]) for protocol in PROTOCOLS)
    return Fault(
        "Total abstention is scored as correctness 0",
        "A row on which every pair is abstained from has no correctness. Scoring it as 0 mixes completeness into "
        "correctness. The corrected protocol leaves such rows out of that mean.",
        f"With only the top label known, mean correctness goes from {thesis:.4f} to {corrected:.4f}.",
        grid.sheet("fault-zero", "Correctness with the top label only"),
    )


def _closure_finding(grid: _Grid, base: str) -> str:
    # CLR is left out, because the first fault changes its bits between the protocols.
    losses = [grid.of_protocol(protocol, (f"BR, {base}", f"CC, {base}")) for protocol in PROTOCOLS]
    if not all(losses):
        return ""
    thesis, corrected = map(fmean, losses)
    share = f", so real cycles account for {corrected / thesis:.0%} of the loss" if thesis else ""
    return (
        f"For BR and CC with the {base} base, closure undoes {thesis:.4f} of completeness on average in the thesis "
        f"protocol, and {corrected:.4f} when corrected{share}."
    )


def _cycles(grid: _Grid) -> Fault:
    return Fault(
        "Closure runs before conflicts are dropped",
        "A pair with both bits set is an abstention, but in a closure of the raw bits it acts as a cycle. The "
        "corrected protocol drops such pairs first, so that only real cycles cost completeness. Tables 14 and 15 "
        "show this loss net of the pairs that closure adds.",
        " ".join(_closure_finding(grid, base) for base, _ in _BASES).strip(),
        grid.sheet("fault-closure", "Completeness undone by closure"),
    )
