"""What `replicate` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from lrml_weka.experiments.results import Json, Writer
from lrml_weka.measures.scores import Scores
from lrml_weka.thesis.cells import JudgedCell
from lrml_weka.thesis.plan import Reading
from lrml_weka.thesis.selection import Selection

FORMAT_VERSION = 1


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
class MeasuredRun:
    scores: Scores
    undone_by_closure: float | None
    engine: str | None
    kernels: list[str]
    #: Each fold's correctness and completeness.
    folds: dict[str, list[float | None]]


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
        Whether nothing failed or differs without cause, as the command's exit status says.
    verdicts : dict
        For each protocol, the number of cells with each verdict.
    cells : list
        Each with its `table`, `dataset`, `learner`, `measure`, `published`, `measured` and `verdict`.
    """

    passed: bool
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
    writer: Writer = field(default=None, compare=False)

    @property
    def ridge(self) -> dict[Reading, Scores]:
        return {reading: self.runs[reading].scores for reading in self.selection.ridge_sweep() if reading in self.runs}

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
        """Write `report.html`, with JSON, CSV and LaTeX.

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
    return {**named, **vars(reading.setup), **scores.as_dict()}
