"""The thesis's tables as cells, and the runs that each cell needs. No published figure is read here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.data.dataset import Dataset
from lrml_weka.experiments.runs import Run, top_count
from lrml_weka.rankers.building import build
from lrml_weka.rankers.registry import THESIS_LEARNERS

THESIS_SEED = 1


@dataclass(frozen=True)
class Setup:
    """All that tells one of a learner's measurements from another."""

    base: str | None
    trees: int | None = None
    ridge: float | None = None
    top: str | None = None
    decoder: str = "pairwise"
    threshold: float | None = None
    target: str | None = None


@dataclass(frozen=True)
class Reading:
    dataset: str
    learner: str
    setup: Setup
    protocol: str
    #: Of the folds and of the forests.
    seed: int = THESIS_SEED

    def run(self, data: Dataset, weka: str, engine: str) -> Run:
        settings = {**vars(self.setup), "protocol": self.protocol, "weka": weka, "engine": engine}
        if self.learner in THESIS_LEARNERS:
            # Learning an unknown pair as an abstention is the thesis's method, and none of its faults.
            settings |= {"unranked": "abstain", "seed": self.seed}
        top = top_count(settings.pop("top"), len(data.labels))
        return Run(data, build(self.learner, settings), {"top": top}, seed=self.seed)


@dataclass(frozen=True)
class ThesisTable:
    title: str
    setup: Setup
    #: For a table of changes, what they are changes from.
    relative_to: Setup | None = None
    measures: tuple[str, ...] = ("correctness", "completeness")
    #: Methods whose figures the thesis quotes beside its own.
    quoted: tuple[str, ...] = ()
    type_a_only: bool = False


LOGISTIC, FOREST = Setup("logistic", ridge=1e-8), Setup("forest", trees=10)
BASES = (LOGISTIC, FOREST)
FOREST_30, FOREST_60 = replace(FOREST, trees=30), replace(FOREST, trees=60)
_PRODUCT, _COMPLETE_RANKERS = ("product",), ("rpc", "lr-rf")

TABLES = {
    2: ThesisTable("Logistic", LOGISTIC, quoted=_COMPLETE_RANKERS),
    3: ThesisTable("Forest of 10 trees", FOREST, quoted=_COMPLETE_RANKERS),
    4: ThesisTable("Logistic, correctness × completeness", LOGISTIC, None, _PRODUCT, _COMPLETE_RANKERS),
    5: ThesisTable("Forest, correctness × completeness", FOREST, None, _PRODUCT, _COMPLETE_RANKERS),
    6: ThesisTable("Logistic beside Cheng et al.", LOGISTIC, None, _PRODUCT, ("ensemble",), type_a_only=True),
    7: ThesisTable("Forest beside Cheng et al.", FOREST, None, _PRODUCT, ("ensemble",), type_a_only=True),
    8: ThesisTable("Change from 10 to 30 trees", FOREST_30, FOREST),
    9: ThesisTable("Change from 30 to 60 trees", FOREST_60, FOREST_30),
    10: ThesisTable("Change with the top label only, logistic", replace(LOGISTIC, top="1"), LOGISTIC),
    11: ThesisTable("Change with the top label only, forest", replace(FOREST, top="1"), FOREST),
    12: ThesisTable("Change with the top 25% of labels, logistic", replace(LOGISTIC, top="25%"), LOGISTIC),
    13: ThesisTable("Change with the top 25% of labels, forest", replace(FOREST, top="25%"), FOREST),
    14: ThesisTable("Change under transitive closure, logistic", replace(LOGISTIC, decoder="transitive"), LOGISTIC),
    15: ThesisTable("Change under transitive closure, forest", replace(FOREST, decoder="transitive"), FOREST),
}


@dataclass(frozen=True)
class Cell:
    table: int
    dataset: str
    learner: str
    measure: str
    protocol: str

    def readings(self, seed: int = THESIS_SEED) -> list[Reading]:
        """The cell's own reading, then the one that it is relative to, if any."""
        table = TABLES[self.table]
        setups = [setup for setup in (table.setup, table.relative_to) if setup]
        return [Reading(self.dataset, self.learner, setup, self.protocol, seed) for setup in setups]


def cells(tables: Iterable[int], datasets: Iterable[str], protocol: str) -> Iterator[Cell]:
    for number in tables:
        for dataset in datasets:
            if CATALOGUE[dataset].kind == "A" or not TABLES[number].type_a_only:
                for learner in THESIS_LEARNERS:
                    for measure in TABLES[number].measures:
                        yield Cell(number, dataset, learner, measure, protocol)
