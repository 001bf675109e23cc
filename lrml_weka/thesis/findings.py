"""Count each claim over data sets, seeds and protocols, and give it a verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.thesis import published
from lrml_weka.thesis.cells import JudgedCell
from lrml_weka.thesis.claims import AGAINST, FOR, TIED, Claim, Figures, claims
from lrml_weka.thesis.measured import MeasuredRun
from lrml_weka.thesis.plan import TABLES, Reading, cells
from lrml_weka.thesis.selection import Selection

CLAIM_VERDICTS = ("holds", "luck", "fault", "fails", "miscounted", "open")


@dataclass(frozen=True)
class Count:
    """A claim's cases in one set of tables."""

    count: int
    tied: int
    against: int
    cases: int
    #: The data sets that have a case in its favour.
    found_on: list[str]

    @classmethod
    def of(cls, cases: Mapping[str, Sequence[int]]) -> "Count":
        every = [case for some in cases.values() for case in some]
        found_on = [dataset for dataset, some in cases.items() if FOR in some]
        return cls(every.count(FOR), every.count(TIED), every.count(AGAINST), len(every), found_on)


@dataclass(frozen=True)
class OverSeeds:
    """A claim under one protocol."""

    by_seed: list[Count]
    lowest: int
    highest: int
    seeds: int
    holds_in: int


@dataclass(frozen=True)
class JudgedClaim:
    id: str
    section: str
    claim: str
    verdict: str
    #: Those on which it was tested.
    datasets: list[str]
    #: The count that the thesis gives for all its data sets, if it gives one.
    stated: int | None
    #: What the printed tables give on `datasets`, and on all. None for what the thesis does not print.
    printed: Count | None
    printed_on_all: Count | None
    protocols: dict[str, OverSeeds]


def judge_claims(
    selection: Selection, judged: Sequence[JudgedCell], runs: Mapping[Reading, MeasuredRun]
) -> list[JudgedClaim]:
    """Return the claims that the run has figures for."""
    measured = {
        protocol: [_measured_figures(judged, runs, protocol, seed, at) for at, seed in enumerate(selection.seeds)]
        for protocol in selection.protocols
    }
    return [found for claim in claims() if (found := _judge(claim, measured))]


def _measured_figures(
    judged: Sequence[JudgedCell], runs: Mapping[Reading, MeasuredRun], protocol: str, seed: int, repeat: int
) -> list[Figures]:
    figures = {dataset: Figures(dataset) for dataset in CATALOGUE}
    for cell in judged:
        if cell.protocol == protocol and repeat < len(cell.by_seed):
            figures[cell.dataset].cells[cell.table, cell.learner, cell.measure] = cell.by_seed[repeat]
    for reading, run in runs.items():
        if (reading.protocol, reading.seed) == (protocol, seed):
            figures[reading.dataset].runs[reading.learner, reading.setup] = run
    return list(figures.values())


@cache
def _printed_figures() -> list[Figures]:
    figures = {dataset: Figures(dataset) for dataset in CATALOGUE}
    for cell in cells(TABLES, CATALOGUE, "thesis"):
        if (text := published.printed(cell)) != published.OUT_OF_MEMORY:
            value = None if text == published.UNDEFINED else float(text)
            figures[cell.dataset].cells[cell.table, cell.learner, cell.measure] = value
    return list(figures.values())


def _cases(claim: Claim, figures: Sequence[Figures]) -> dict[str, list[int]]:
    return {one.dataset: cases for one in figures if (cases := claim.cases(one))}


def printed_count(claim: Claim, datasets: Sequence[str] = tuple(CATALOGUE)) -> Count | None:
    """Return the claim's count in the printed tables, or None if they do not hold its figures."""
    cases = _cases(claim, [figures for figures in _printed_figures() if figures.dataset in datasets])
    return Count.of(cases) if cases else None


def _holds(claim: Claim, count: int, cases: int, elsewhere: int = 0) -> bool:
    """Return whether a count bears the claim out. `elsewhere` is the printed count on the data sets left out."""
    if claim.at_least is not None:
        return count + elsewhere >= claim.at_least
    if claim.at_most is not None:
        return count + elsewhere <= claim.at_most
    return count > claim.share * cases


def _judge(claim: Claim, measured: Mapping[str, Sequence[Sequence[Figures]]]) -> JudgedClaim | None:
    cases = {protocol: [_cases(claim, figures) for figures in seeds] for protocol, seeds in measured.items()}
    datasets = list(next(iter(cases.values()))[0])
    if not datasets:
        return None
    printed, on_all = printed_count(claim, datasets), printed_count(claim)
    elsewhere = on_all.count - printed.count if printed and on_all else 0
    protocols = {}
    for protocol, seeds in cases.items():
        # Counts can be set side by side only if they are over the same data sets.
        if counts := [Count.of(one) for one in seeds if list(one) == datasets]:
            held = sum(_holds(claim, one.count, one.cases, elsewhere) for one in counts)
            numbers = [one.count for one in counts]
            protocols[protocol] = OverSeeds(counts, min(numbers), max(numbers), len(counts), held)
    verdict = _verdict(protocols)
    if on_all and not _holds(claim, on_all.count, on_all.cases):
        verdict = "miscounted"
    elif printed and not _can_be_tested(claim, printed, elsewhere):
        verdict = "open"
    elif not printed and verdict != "holds" and len(datasets) <= len(claim.datasets) / 2:
        # Nothing says what the thesis saw on these few, so they cannot refute it.
        verdict = "open"
    return JudgedClaim(claim.id, claim.section, claim.text, verdict, datasets, claim.stated, printed, on_all, protocols)


def _can_be_tested(claim: Claim, printed: Count, elsewhere: int) -> bool:
    """Return whether the claim rests on these data sets: it holds there in print, and some other count would fail."""
    can_fail = not all(_holds(claim, count, printed.cases, elsewhere) for count in (0, printed.cases))
    return can_fail and _holds(claim, printed.count, printed.cases, elsewhere)


def _verdict(protocols: Mapping[str, OverSeeds]) -> str:
    """Return the verdict, which the corrected protocol decides where both were run."""
    first = next(iter(protocols.values()))
    deciding = protocols.get("corrected", first)
    if deciding.holds_in == deciding.seeds:
        return "holds"
    if not deciding.holds_in and first.holds_in > first.seeds / 2:
        return "fault"
    return "luck" if deciding.holds_in or first.holds_in else "fails"
