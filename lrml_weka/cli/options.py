"""Flags that several commands share. Heavy modules are imported inside commands, so that --help is quick."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from lrml_weka.cli import support
from lrml_weka.cli.data_flags import DataFlags
from lrml_weka.cli.groups import RARE
from lrml_weka.measures.table import rankable
from lrml_weka.orders.tables import DECODERS, PROTOCOLS
from lrml_weka.rankers import registry

if TYPE_CHECKING:
    from lrml_weka.data.dataset import Dataset
    from lrml_weka.rankers.base import Ranker

    DecoderName = str
    MeasureName = str
    ProtocolName = str
    EngineName = str
    UnrankedName = str
else:
    DecoderName, MeasureName, ProtocolName, EngineName, UnrankedName = (
        Literal[*table] for table in (DECODERS, rankable(), PROTOCOLS, registry.ENGINES, registry.UNRANKED)
    )

MODEL, RUN = "Model", "Testing"
RARE_MODEL, RARE_RUN = (f"{panel}{RARE}" for panel in (MODEL, "Running"))
LEARNERS = f"{', '.join(registry.LEARNERS)}, a MEKA command line, or package.module:Class."
BASES = (
    "forest, logistic, a Weka command line, or a scikit-learn classifier as package.module:Class. "
    "Default: forest, but logistic for rpc and ensemble."
)
MISSING = "Delete each label of each training row with this probability."

Weka = Annotated[Literal["thesis", "current"], Option(help="Weka 3.7.10, or 3.9.", rich_help_panel=RARE_MODEL)]
Decoder = Annotated[
    DecoderName | None,
    Option(
        help=f"How pairs become an order: {', '.join(DECODERS)}. Default: pairwise, but acyclic for auto.",
        metavar="NAME",
        rich_help_panel=MODEL,
    ),
]
Engine = Annotated[EngineName, Option(help="Both give the same bits.", rich_help_panel=RARE_RUN)]

Folds = Annotated[int, Option(help="The number of folds.", rich_help_panel=RARE_RUN)]
Top = Annotated[str | None, Option(help="Keep only each row's top K labels, or P% of them.", rich_help_panel=RARE_RUN)]
Jobs = Annotated[int | None, Option(min=1, max=4096, help="Cores to use. Default: all.", rich_help_panel=RARE_RUN)]
Heap = Annotated[str | None, Option(help="Java's heap, such as 4g. Default: 70% of memory.", rich_help_panel=RARE_RUN)]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Details = Annotated[bool, Option("--details", help="Print all the tables too.")]
ReportDir = Annotated[Path | None, Option(help="Write report.html and its tables into this folder.")]


def model_flag(text: str) -> Any:
    return Option(help=text, rich_help_panel=MODEL)


def rare_model_flag(text: str, *names: str) -> Any:
    return Option(*names, help=text, rich_help_panel=RARE_MODEL)


@dataclass(frozen=True)
class CommonModelFlags:
    """Those that `compare` does not sweep."""

    max_error: Annotated[
        float | None, model_flag("Abstain so that at most this share of stated pairs is wrong, such as 0.05.")
    ] = None
    confidence: Annotated[float | None, rare_model_flag("How sure that promise is. Default: 0.9.")] = None
    coverage: Annotated[
        float | None, model_flag("Give each row a shortlist and an order that hold with this probability, such as 0.9.")
    ] = None
    within: Annotated[float | None, model_flag("For --coverage: a label this near the best value is good enough.")] = (
        None
    )
    unranked: Annotated[
        UnrankedName | None,
        rare_model_flag("Learn an unknown pair as an abstention, or skip it. Default: br, cc and clr skip."),
    ] = None
    base_seed: Annotated[
        int | None, rare_model_flag("Seeds the base learners, and any ranker that draws. Default: 1.")
    ] = None
    weka: Annotated[Literal["thesis", "current"] | None, rare_model_flag("Weka 3.7.10, or 3.9. Default: thesis.")] = (
        None
    )
    protocol: Annotated[
        ProtocolName | None, rare_model_flag("Keep the thesis's three faults, or not. Default: corrected.")
    ] = None
    engine: Annotated[
        EngineName | None, Option(help="Both give the same bits. Default: fast.", rich_help_panel=RARE_RUN)
    ] = None
    options: Annotated[
        list[str] | None, rare_model_flag("Another setting as NAME=VALUE, such as voting=binary.", "--option")
    ] = None

    def settings(self) -> dict[str, Any]:
        renamed = {"seed" if name == "base_seed" else name: value for name, value in vars(self).items()}
        return {name: value for name, value in renamed.items() if name not in ("learner", "options")}


@dataclass(frozen=True)
class _SweptModelFlags:
    learner: Annotated[
        str | None, model_flag(f"{LEARNERS} Default: auto, but br with a flag of the thesis's method.")
    ] = None
    base: Annotated[str | None, rare_model_flag(BASES)] = None
    ridge: Annotated[
        float | None, rare_model_flag("The ridge of Logistic or logit. Default: 1e-8; logit chooses its own.")
    ] = None
    trees: Annotated[int | None, rare_model_flag("Forest size. Default: 10, but 50 for lr-rf.")] = None
    decoder: Decoder = None
    threshold: Annotated[float | None, model_flag("Abstain on pairs of lower confidence.")] = None


@dataclass(frozen=True)
class ModelFlags(CommonModelFlags, _SweptModelFlags):
    def ranker(self, **further: Any) -> "Ranker":
        from lrml_weka.rankers import building
        from lrml_weka.rankers.settings import short_name

        flags, options = {**self.settings(), **further}, building.parse_options(self.options or [])
        learner = building.default_learner(flags, options) if self.learner is None else self.learner
        ranker = building.build(learner, flags, options)
        for idle in building.idle_flags(learner, flags, options):
            support.note(f"--{'base-seed' if idle == 'seed' else idle} has no effect on {short_name(ranker)}")
        return ranker


@dataclass(frozen=True)
class SplitFlags:
    folds: Annotated[
        str | None,
        Option(
            help="Their number, or the column that holds them. Default: the data's own, or 10; with a date, 4.",
            rich_help_panel=RUN,
        ),
    ] = None
    test: Annotated[str | None, Option(help="Train on all the data, and test on this file.", rich_help_panel=RUN)] = (
        None
    )
    repeats: Annotated[int, Option(help="Cross-validations, each with the next seed.", rich_help_panel=RUN)] = 1
    seed: Annotated[int, Option(help="Seeds the folds.", rich_help_panel=RARE_RUN)] = 1
    top: Top = None

    def data(self, sources: Sequence[str], reading: DataFlags) -> tuple[list["Dataset"], dict[str, Any]]:
        """The data sets, and the keywords of the Python calls."""
        from lrml_weka.api import sourcing

        is_column = self.folds is not None and not re.fullmatch(r"\s*[-+]?\d+\s*", self.folds)
        options = replace(reading.options(), folds=self.folds if is_column else None)
        datasets = sourcing.load_all(sources, options, reading.data_dir)
        for data in datasets:
            support.ask_what_unlisted_means(data)
        test = sourcing.TestFile(self.test, options, reading.data_dir) if self.test else None
        return datasets, {
            **vars(self),
            "test": test,
            "folds": self.folds if is_column or not self.folds else int(self.folds),
        }


@dataclass(frozen=True)
class RunFlags:
    jobs: Jobs = None
    heap: Heap = None
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler.", rich_help_panel=RARE_RUN)] = None
    no_cache: Annotated[bool, Option("--no-cache", help="Neither read nor store folds.", rich_help_panel=RARE_RUN)] = (
        False
    )

    def prepare(self) -> dict[str, Any]:
        """Set Java up, and return the keywords of the Python calls."""
        support.prepare_rankers(self.heap)
        if self.scheduler and (self.heap or self.jobs):
            support.note("--heap and --jobs do not reach a cluster: start its workers with LRML_HEAP and --nthreads")
        return {"jobs": self.jobs, "scheduler": self.scheduler, "cache": not self.no_cache}
