"""What `replicate` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from lrml_weka.experiments.results import Json, Writer
from lrml_weka.measures.scores import Scores
from lrml_weka.thesis.cells import JudgedCell
from lrml_weka.thesis.earlier import FORMAT_VERSION, Against
from lrml_weka.thesis.findings import JudgedClaim
from lrml_weka.thesis.measured import FoldRecord, MeasuredRun
from lrml_weka.thesis.plan import THESIS_SEED, Reading
from lrml_weka.thesis.selection import Selection


@dataclass(frozen=True)
class Beside:
    """A re-implementation beside a figure from other folds and other code: it has a difference, no verdict."""

    dataset: str
    learner: str
    threshold: float | None
    measure: str
    published: float
    measured: float | None
    difference: float | None
    completeness: float | None


@dataclass(frozen=True)
class PairCount:
    #: Counted from 1.
    labels: list[int]
    published: int | None
    measured: int


@dataclass(frozen=True)
class Abstentions:
    published: int
    measured: int
    verdict: str
    pairs: list[PairCount]
    #: As in `JudgedCell`.
    cause: str | None = None
    explained: bool = False


@dataclass(frozen=True)
class PlannedRun:
    run: str
    models: int
    folds: int
    stored_folds: int


@dataclass(frozen=True)
class DryRun:
    cells: Sequence[JudgedCell]
    planned: Sequence[PlannedRun]

    def to_json(self) -> Json:
        return asdict(self)


@dataclass(frozen=True, repr=False)
class Replication:
    """The thesis's cells beside ours.

    Attributes
    ----------
    passed : bool
        Whether nothing failed, differs without cause, or differs from the earlier run. The command's exit status says
        the same.
    verdicts : dict
        For each protocol, the number of cells with each verdict.
    cells : list
        Each with its `table`, `dataset`, `learner`, `measure`, `published`, `measured` and `verdict`.
        With repeats, `by_seed`, `mean`, `spread`, `lowest` and `highest` are over the seeds.
    claims : list
        The thesis's conclusions that this run can test, each with its `claim`, `verdict` and `datasets`.
        `protocols` holds its count's `lowest` and `highest`, and the number of seeds that it `holds_in`.
    stored_folds : int
        How many folds came from the store.
    against : object or None
        The `differences` from the earlier run, and what differs in the `environment`.
    """

    #: Whether nothing failed or differs from the thesis without cause.
    holds: bool
    selection: Selection
    verdicts: dict[str, dict[str, int]]
    cells: Sequence[JudgedCell]
    abstentions: Abstentions | None
    reimplementations: Sequence[Beside]
    slides: Sequence[Beside]
    #: Those that finished.
    runs: Mapping[Reading, MeasuredRun]
    errors: Sequence[str]
    environment: Json
    claims: Sequence[JudgedClaim] = ()
    fold_record: FoldRecord = field(default_factory=FoldRecord)
    against: Against | None = None
    writer: Writer = field(default=None, compare=False)

    @property
    def passed(self) -> bool:
        return self.holds and (self.against is None or self.against.agrees)

    @property
    def stored_folds(self) -> int:
        return self.fold_record.stored_folds

    @property
    def ridge(self) -> dict[Reading, Scores]:
        """The sweep under the first protocol and seed. `runs` holds the others."""
        first = self.selection.protocols[0], THESIS_SEED
        readings = (reading for reading in self.selection.ridge_sweep() if (reading.protocol, reading.seed) == first)
        return {reading: self.runs[reading].scores for reading in readings if reading in self.runs}

    def to_json(self) -> Json:
        """What `--json` prints.

        Returns
        -------
        dict
        """
        return {
            "format_version": FORMAT_VERSION,
            "passed": self.passed,
            "selection": {name: list(chosen) for name, chosen in vars(self.selection).items()},
            "verdicts": self.verdicts,
            **asdict(self.fold_record),
            "against": self.against and asdict(self.against),
            "claims": list(map(asdict, self.claims)),
            "cells": list(map(asdict, self.cells)),
            "abstentions": self.abstentions and asdict(self.abstentions),
            "ridge": [_named(reading, scores) for reading, scores in self.ridge.items()],
            "reimplementations": list(map(asdict, self.reimplementations)),
            "slides": list(map(asdict, self.slides)),
            "runs": [
                _named(reading, run.scores) | {name: value for name, value in vars(run).items() if name != "scores"}
                for reading, run in self.runs.items()
            ],
            "errors": list(self.errors),
            "environment": self.environment,
        }

    def to_frame(self) -> Any:
        """The cells, one in each row.

        Returns
        -------
        DataFrame
        """
        return pd.DataFrame(map(asdict, self.cells))

    def save(self, folder: str | Path) -> None:
        """Write `report.html`, with JSON, CSV, LaTeX and figures.

        Parameters
        ----------
        folder : str or path

        Returns
        -------
        None
        """
        self.writer(self, Path(folder))

    def __repr__(self) -> str:
        return f"<Replication: {self.verdicts}>"


def _named(reading: Reading, scores: Scores) -> Json:
    named = {"dataset": reading.dataset, "learner": reading.learner, "protocol": reading.protocol}
    return {**named, "seed": reading.seed, **vars(reading.setup), **scores.as_dict()}
