"""The thesis's conclusions, and the test of each on one data set's figures."""

import math
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.rankers.registry import THESIS_LEARNERS
from lrml_weka.thesis import published
from lrml_weka.thesis.cells import printed_value
from lrml_weka.thesis.measured import MeasuredRun
from lrml_weka.thesis.plan import LOGISTIC, TABLES, Setup

#: What a test finds in each case.
FOR, TIED, AGAINST = 1, 0, -1
#: Under this completeness, a learner has collapsed.
COLLAPSED = 0.05
#: Where no learner takes this long, the clock shows how far Java has warmed up rather than the work.
LEAST_SECONDS = 0.2


@dataclass(frozen=True)
class Figures:
    """One data set's figures, from one protocol and seed or from the printed tables."""

    dataset: str
    #: By table, learner and measure. None is undefined; a cell that was not measured is absent.
    cells: dict[tuple[int, str, str], float | None] = field(default_factory=dict)
    runs: dict[tuple[str, Setup], MeasuredRun] = field(default_factory=dict)


@dataclass(frozen=True)
class Claim:
    """An entry of `claims.toml`."""

    id: str
    section: str
    text: str
    test: str
    learners: Sequence[str]
    #: Those that the thesis speaks of.
    datasets: Sequence[str] = tuple(CATALOGUE)
    table: int = 0
    measure: str = ""
    at_least: int | None = None
    at_most: int | None = None
    share: float = 0

    @property
    def stated(self) -> int | None:
        """The count that the thesis gives, if it gives one."""
        return self.at_most if self.at_least is None else self.at_least

    def cases(self, figures: Figures) -> list[int]:
        """Return FOR, TIED or AGAINST for each case of a data set, and no case where a figure is lacking."""
        try:
            return TESTS[self.test](self, figures)
        except KeyError:
            return []


@cache
def claims() -> tuple[Claim, ...]:
    entries = tomllib.loads(files("lrml_weka.thesis").joinpath("claims.toml").read_text(encoding="utf-8"))
    return tuple(Claim(name, **entry) for name, entry in entries.items())


def _compared(value: float, other: float) -> int:
    return FOR if value > other else AGAINST if value < other else TIED


def _cell(figures: Figures, table: int, learner: str, measure: str) -> float:
    """Return a cell's value. An undefined one is worse than any other."""
    value = figures.cells[table, learner, measure]
    return -math.inf if value is None else value


def _table_of(setup: Setup | None) -> int:
    """Return the first table that prints a set-up's own scores."""
    return next(number for number, table in TABLES.items() if table.setup == setup)


def _row(claim: Claim, figures: Figures, learners: Iterable[str] = THESIS_LEARNERS) -> dict[str, float]:
    return {learner: _cell(figures, claim.table, learner, claim.measure) for learner in learners}


def _of_runs(claim: Claim, figures: Figures, read: Callable[[MeasuredRun], float | None]) -> dict[str, float]:
    values = {learner: read(figures.runs[learner, TABLES[claim.table].setup]) for learner in THESIS_LEARNERS}
    return {learner: value for learner, value in values.items() if value is not None}


def _leads(claim: Claim, values: Mapping[str, float], sign: int = 1) -> list[int]:
    (own,) = claim.learners
    return [min(_compared(sign * values[own], sign * values[other]) for other in THESIS_LEARNERS if other != own)]


def highest(claim: Claim, figures: Figures) -> list[int]:
    return _leads(claim, _row(claim, figures))


def lowest(claim: Claim, figures: Figures) -> list[int]:
    return _leads(claim, _row(claim, figures), sign=-1)


def beats_quoted(claim: Claim, figures: Figures) -> list[int]:
    """Return one case. Our figure is rounded to the decimals of the quoted one."""
    best = max(_row(claim, figures, claim.learners).values())
    outcomes = (
        _compared(
            round(best, published.QUOTED_DECIMALS[method]), published.figures()["quoted"][method][figures.dataset]
        )
        for method in TABLES[claim.table].quoted
    )
    return [min(outcomes)]


def best_of_all(claim: Claim, figures: Figures) -> list[int]:
    return [min(*highest(claim, figures), *beats_quoted(claim, figures))]


def beats_logistic(claim: Claim, figures: Figures) -> list[int]:
    return [
        _compared(value, _cell(figures, _table_of(LOGISTIC), own, claim.measure))
        for own, value in _row(claim, figures, claim.learners).items()
    ]


def rises(claim: Claim, figures: Figures) -> list[int]:
    """Return a case for each learner that has the cell: the thesis ran out of memory for some."""
    cases = []
    for learner in claim.learners:
        with suppress(KeyError):
            cases.append(_compared(_cell(figures, claim.table, learner, claim.measure), 0))
    return cases


def falls(claim: Claim, figures: Figures) -> list[int]:
    return [-case for case in rises(claim, figures)]


def states_something(claim: Claim, figures: Figures) -> list[int]:
    """Return FOR where correctness is defined, which takes one stated pair."""
    return [FOR if math.isfinite(value) else AGAINST for value in _row(claim, figures, claim.learners).values()]


def states_nothing(claim: Claim, figures: Figures) -> list[int]:
    return [-case for case in states_something(claim, figures)]


def collapses(claim: Claim, figures: Figures) -> list[int]:
    (own,) = claim.learners
    if run := figures.runs.get((own, TABLES[claim.table].setup)):
        return [_compared(COLLAPSED, run.scores["completeness"] or 0)]
    # The thesis prints only the change.
    before = _table_of(TABLES[claim.table].relative_to)
    return [_compared(COLLAPSED, sum(_cell(figures, table, own, "completeness") for table in (before, claim.table)))]


def slowest(claim: Claim, figures: Figures) -> list[int]:
    seconds = _of_runs(claim, figures, lambda run: run.seconds)
    return _leads(claim, seconds) if max(seconds.values(), default=0) >= LEAST_SECONDS else []


def fewest_cycles(claim: Claim, figures: Figures) -> list[int]:
    return _leads(claim, _of_runs(claim, figures, lambda run: run.with_cycle), sign=-1)


def gains_by_ridge(claim: Claim, figures: Figures) -> list[int]:
    (own,) = claim.learners
    runs = figures.runs[own, replace(LOGISTIC, ridge=1.0)], figures.runs[own, LOGISTIC]
    return [_compared(*(float(printed_value(run.scores, claim.measure) or 0) for run in runs))]


def abstains_evenly(claim: Claim, figures: Figures) -> list[int]:
    (own,) = claim.learners
    counts = figures.runs[own, TABLES[claim.table].setup].abstentions_by_pair or []
    return [FOR if is_even else AGAINST for is_even in near_the_mean(counts)]


def near_the_mean(counts: Sequence[int]) -> list[bool]:
    """Return for each count whether it lies between half and twice their mean."""
    return [sum(counts) / 2 <= count * len(counts) <= sum(counts) * 2 for count in counts]


TESTS: dict[str, Callable[[Claim, Figures], list[int]]] = {
    test.__name__: test
    for test in (
        highest,
        lowest,
        beats_quoted,
        best_of_all,
        beats_logistic,
        rises,
        falls,
        states_something,
        states_nothing,
        collapses,
        slowest,
        fewest_cycles,
        gains_by_ridge,
        abstains_evenly,
    )
}
