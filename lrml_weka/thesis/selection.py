"""Which parts of the thesis were asked for, and the readings that they need."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

from lrml_weka import checks
from lrml_weka.data.catalogue.benchmarks import BUNDLED, CATALOGUE
from lrml_weka.errors import InputError
from lrml_weka.orders.tables import PROTOCOLS
from lrml_weka.rankers.registry import THESIS_LEARNERS
from lrml_weka.thesis.plan import BASES, LOGISTIC, TABLES, THESIS_SEED, Cell, Reading, Setup, cells

RIDGES = (1e-8, 0.1, 1.0, 10.0, 100.0)
SLIDE_DATASETS = ("iris", "wine", "glass", "vowel", "vehicle")
SLIDE_THRESHOLDS = (0.7, 0.8, 0.9, 1.0)
SECTIONS = ("11.6", "ridge", "slides")
MOST_REPEATS = 100


def baseline_reading(dataset: str, method: str, threshold: float | None = None) -> Reading:
    # LR-RF's figures come from its authors' code, which splits on whole rankings.
    setup = Setup(None, target="ranking") if method == "lr-rf" else Setup("logistic", threshold=threshold)
    return Reading(dataset, method, setup, "corrected")


@dataclass(frozen=True)
class Selection:
    datasets: tuple[str, ...]
    tables: tuple[int, ...]
    sections: tuple[str, ...]
    protocols: tuple[str, ...]
    seeds: tuple[int, ...] = (THESIS_SEED,)

    @classmethod
    def parse(cls, datasets: str | None, tables: str | None, protocol: str, repeats: int = 1) -> "Selection":
        checks.whole_number("repeats (--repeats)", repeats, high=MOST_REPEATS)
        checks.one_of("protocol", protocol, (*PROTOCOLS, "both"))
        names = _choose("data set", datasets, tuple(CATALOGUE), BUNDLED)
        every_part = (*map(str, TABLES), *SECTIONS)
        parts = _choose("table", tables, every_part, tuple(part for part in every_part if part != "ridge"))
        if "vowel" not in names and "11.6" not in (tables or ""):
            parts = tuple(part for part in parts if part != "11.6")
        selection = cls(
            names,
            tuple(int(part) for part in parts if part not in SECTIONS),
            tuple(part for part in parts if part in SECTIONS),
            PROTOCOLS if protocol == "both" else (protocol,),
            tuple(range(THESIS_SEED, THESIS_SEED + repeats)),
        )
        if not selection.readings():
            raise InputError(f"--tables {tables} holds nothing for {', '.join(names)}")
        return selection

    def cells(self) -> list[Cell]:
        return [cell for protocol in self.protocols for cell in cells(self.tables, self.datasets, protocol)]

    def abstentions(self) -> list[Reading]:
        return self._readings(["vowel"], BASES) if "11.6" in self.sections else []

    def ridge_sweep(self) -> list[Reading]:
        setups = [replace(LOGISTIC, ridge=ridge) for ridge in RIDGES]
        return self._readings(self.datasets, setups) if "ridge" in self.sections else []

    def _readings(self, datasets: Sequence[str], setups: Sequence[Setup]) -> list[Reading]:
        return [Reading(*parts) for parts in product(datasets, THESIS_LEARNERS, setups, self.protocols, self.seeds)]

    def reimplementations(self) -> list[Reading]:
        """Our runs of the methods that the chosen tables quote. No claim rests on them, so they have one seed."""
        wanted = (baseline_reading(c.dataset, method) for c in self.cells() for method in TABLES[c.table].quoted)
        return list(dict.fromkeys(wanted))

    def slides(self) -> list[Reading]:
        return [
            baseline_reading(dataset, "ensemble" if threshold else "rpc", threshold)
            for dataset in SLIDE_DATASETS
            if dataset in self.datasets and "slides" in self.sections
            for threshold in (None, *SLIDE_THRESHOLDS)
        ]

    def readings(self) -> list[Reading]:
        own = [reading for cell in self.cells() for seed in self.seeds for reading in cell.readings(seed)]
        others = [*self.abstentions(), *self.ridge_sweep(), *self.reimplementations(), *self.slides()]
        return list(dict.fromkeys(own + others))


def _choose(kind: str, text: str | None, known: tuple[str, ...], default: tuple[str, ...]) -> tuple[str, ...]:
    if text is None:
        return default
    asked = {word.strip().lower() for word in text.split(",")}
    if unknown := asked - {*known, "all"}:
        raise InputError(f"there is no {kind} {min(unknown)!r}: choose from {', '.join(known)}, or all")
    return tuple(name for name in known if name in asked or "all" in asked)
