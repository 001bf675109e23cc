"""What `evaluate` and `compare` return."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from lrml_weka.data.dataset import Dataset
from lrml_weka.experiments.diagnostics import ConfidenceBin, PairRecord
from lrml_weka.experiments.measurement import Measurement
from lrml_weka.experiments.significance import Standing
from lrml_weka.experiments.tested import TestedRows, frame_of
from lrml_weka.measures.scores import Scores, defined
from lrml_weka.orders.types import Ints

Json: TypeAlias = dict[str, Any]
#: A function of a result and a folder.
Writer: TypeAlias = Any
COMPARISON_FORMAT = 1


@dataclass(frozen=True)
class Fold:
    repeat: int
    fold: int
    scores: Scores
    #: What the fold's ranker reported of itself.
    details: Json = field(default_factory=dict)
    tested: Sequence[TestedRows] = field(default=(), compare=False, repr=False)
    trained_rows: int = 0

    @property
    def rows(self) -> Ints:
        """The rows that were tested."""
        return np.concatenate([batch.rows for batch in self.tested])

    def to_json(self) -> Json:
        details = {"details": self.details} if self.details else {}
        return {"repeat": self.repeat, "fold": self.fold, **self.scores.as_dict(), **details}


@dataclass(frozen=True)
class Importance:
    """How far the main measure falls when a feature is shuffled among a fold's test rows."""

    feature: str
    loss: float
    deviation: float | None


@dataclass(frozen=True, repr=False)
class Evaluation:
    """One ranker, cross-validated on one data set.

    Attributes
    ----------
    scores : mapping
        The mean over folds of each measure, by name, as in `result.scores["kendall_tau"]`. None is undefined.
    folds : list
        Each with its `repeat`, `fold`, `scores` and `details`.
    consensus : mapping or None
        The scores of the best fixed order on the same folds.
    curve : dict or None
        The scores at each threshold.
    conclusion : str
        What it comes to, in the sentences that the command starts with.
    interval : (float, float) or None
        With one test set, as a saved model has: the 95% interval of the score that the conclusion judges by.
    guarantee_holds : bool or None
        False if the test rows break the ranker's guarantee beyond chance, and None without a guarantee.
    regret_of_best : list or None
        Where the data hold costs or scores: the regret when the first 1, 2, ... labels are tried.
    """

    dataset: str
    ranker: str
    protocol: str
    top: int | None
    missing: float | None
    #: Kendall's tau, or tau-x where the ranker states ties.
    main_measure: str
    scores: Scores
    folds: Sequence[Fold]
    calibration: Sequence[ConfidenceBin]
    curve: dict[float | None, Scores] | None = None
    consensus: Scores | None = None
    pairs: Sequence[PairRecord] | None = None
    importance: Sequence[Importance] | None = None
    environment: Json | None = None
    #: The p-value of the difference from the fixed order that `beats_consensus` rests on.
    consensus_p: float | None = None
    #: "costs" or "scores", where the data hold them.
    values: str | None = None
    regret_of_best: Sequence[float | None] | None = None
    #: Under a guarantee for single rows: how long one list for all rows must be to cover as many as the shortlists.
    fixed_list_length: int | None = None
    #: False if the folds could not be stored, and None if that was not asked for.
    stored: bool | None = field(default=None, compare=False)
    #: Writes the report. It is handed in, since reports are built on results.
    writer: Writer = field(default=None, compare=False)
    #: The files that were read, which the report must not replace.
    inputs: tuple[Path, ...] = field(default=(), compare=False)
    #: The measures with all tested rows counting alike, whatever the size of their folds.
    over_rows: Scores | None = None
    #: Under a guarantee: the scores of the order before any pair is held back.
    full_order: Scores | None = None
    guarantee_holds: bool | None = None
    #: The model file that was tested, with no training.
    model: str | None = None
    #: What keeps the scores from being taken at their word, gravest first.
    cautions: Sequence[str] = ()
    unlisted: str | None = None
    #: The share of the tested rows that leave labels out.
    leaving_out: float = 0.0
    #: Whether the first label's value, rather than the order, is what counts.
    is_judged_by_value: bool = False
    conclusion: str | None = None
    interval: tuple[float, float] | None = None
    #: The ranker's learner, under any guarantee, and the one that `auto` takes for these data.
    learner: str = ""
    default_learner: str = ""
    #: The feature by which each fold's test rows are later than its training rows.
    date: str | None = None
    #: The column of persons that became the groups, though nobody declared it.
    found_group: str | None = None

    @property
    def tested_data(self) -> Dataset:
        return self.folds[0].tested[0].data

    @property
    def judged_by(self) -> str:
        return "chosen_value" if self.is_judged_by_value else self.main_measure

    def deviation(self, measure: str) -> float | None:
        """The standard deviation over folds.

        Parameters
        ----------
        measure : str

        Returns
        -------
        float or None
            None with fewer than two folds.
        """
        values = defined((fold.scores for fold in self.folds), measure)
        return float(np.std(values, ddof=1)) if len(values) > 1 else None

    @property
    def beats_consensus(self) -> bool | None:
        if self.consensus is None:
            return None
        if self.is_judged_by_value:
            return round(self.scores["gap_closed"] or 0, 10) > 0
        own = self.full_order or self.scores
        return round((own[self.main_measure] or 0) - (self.consensus[self.main_measure] or 0), 10) > 0

    def to_json(self) -> Json:
        """What `--json` prints.

        Returns
        -------
        dict
        """
        optional = {
            "curve": self.curve and [{"threshold": at, **scores.as_dict()} for at, scores in self.curve.items()],
            "consensus": self.consensus and self.consensus.as_dict(),
            "beats_consensus": self.beats_consensus,
            "label_pairs": [{**vars(pair), "labels": list(pair.labels)} for pair in self.pairs or ()] or None,
            "importance": [asdict(entry) for entry in self.importance or ()] or None,
            "values": self.values,
            "regret_of_best": self.regret_of_best,
            "fixed_list_length": self.fixed_list_length,
            "over_rows": self.over_rows and self.over_rows.as_dict(),
            "full_order": self.full_order and self.full_order.as_dict(),
            "interval": self.interval and {self.judged_by: list(self.interval)},
            "date": self.date,
            "found_group": self.found_group,
            "model": self.model,
            "unlisted": self.unlisted,
            "stored": False if self.stored is False else None,
            "environment": self.environment,
        }
        return {
            **{name: getattr(self, name) for name in ("dataset", "ranker", "protocol", "top", "missing")},
            **self.scores.as_dict(),
            "deviation": {measure: self.deviation(measure) for measure in self.scores},
            "folds": [fold.to_json() for fold in self.folds],
            "calibration": list(map(asdict, self.calibration)),
            **{name: value for name, value in optional.items() if value is not None},
            **({"conclusion": self.conclusion} if self.conclusion else {}),
            "guarantee_holds": self.guarantee_holds,
        }

    def to_frame(self) -> Any:
        """The scores by fold.

        Returns
        -------
        DataFrame
        """
        named = {"dataset": self.dataset, "ranker": self.ranker}
        return pd.DataFrame([{**named, "repeat": f.repeat, "fold": f.fold, **f.scores.as_dict()} for f in self.folds])

    def predictions(self) -> Any:
        """Each tested row, for analysis elsewhere.

        Returns
        -------
        DataFrame
            Its ID columns, `row` (from 0), `repeat`, `fold`, `truth`, `prediction`, and a column for each measure,
            with NaN where the row does not count. A fold's score is the mean of its rows, by their `weight` if
            there is one, and for `error` by their `stated_pairs` too.
        """
        return frame_of([(fold.repeat, fold.fold, fold.tested) for fold in self.folds])

    def save(self, folder: str | Path) -> None:
        """Write `report.html`, with JSON and CSV.

        Parameters
        ----------
        folder : str or path

        Returns
        -------
        None
        """
        self.writer(self, Path(folder))

    def __repr__(self) -> str:
        shown = (f"{name}={value:.4f}" for name, value in self.scores.values.items() if value is not None)
        return f"<Evaluation of {self.ranker} on {self.dataset}: {', '.join(shown)}>"


@dataclass(frozen=True, repr=False)
class Comparison:
    """Several rankers on several data sets, over the same folds.

    Attributes
    ----------
    results : list
        An `Evaluation` for each share of missing labels, data set and ranker.
    conclusion : str
        What it comes to, in the sentences that the command starts with.
    behind_leader : list of str
        The rankers that are behind the leader by more than chance, at the first share of missing labels.
    standings : dict
        For each share of missing labels (None if none were deleted): `leader`, `behind_leader`, the tests
        `against_leader`, `average_ranks`, `friedman`, `critical_difference` and the `pairwise` tests.
    """

    #: Each data set's labels.
    labels: dict[str, tuple[str, ...]]
    rankers: Sequence[str]
    measure: str
    results: Sequence[Evaluation]
    standings: dict[float | None, Standing]
    environment: Json
    writer: Writer = field(default=None, compare=False)
    #: For each ranker that left the choice of a learner to the data: the learner on each data set.
    taken: dict[str, dict[str, str]] = field(default_factory=dict)
    conclusion: str | None = None

    @property
    def behind_leader(self) -> list[str]:
        return next(iter(self.standings.values())).behind_leader

    @property
    def datasets(self) -> list[str]:
        return list(self.labels)

    @property
    def inputs(self) -> set[Path]:
        return {path for result in self.results for path in result.inputs}

    def result(self, dataset: str, ranker: str, missing: float | None = None) -> Evaluation:
        """Look up one result.

        Parameters
        ----------
        dataset, ranker : str
            Their names in this comparison.
        missing : float, default=None
            The share of labels that were deleted.

        Returns
        -------
        Evaluation
        """
        return next(r for r in self.results if (r.dataset, r.ranker, r.missing or 0) == (dataset, ranker, missing or 0))

    def to_json(self) -> Json:
        """What `--json` prints. Its ranks and tests are those of the first share of missing labels.

        Returns
        -------
        dict
        """
        standings = [
            {"missing": missing, **asdict(standing), "behind_leader": standing.behind_leader}
            for missing, standing in self.standings.items()
        ]
        return {
            "format_version": COMPARISON_FORMAT,
            "datasets": self.datasets,
            "labels": {name: list(labels) for name, labels in self.labels.items()},
            "rankers": list(self.rankers),
            "measure": self.measure,
            "conclusion": self.conclusion,
            **({"taken": self.taken} if self.taken else {}),
            "results": [result.to_json() for result in self.results],
            **standings[0],
            **({"by_missing": standings} if len(standings) > 1 else {}),
            "environment": self.environment,
        }

    def to_frame(self) -> Any:
        """The mean scores, with one row for each result.

        Returns
        -------
        DataFrame
        """
        rows = [
            {"dataset": r.dataset, "ranker": r.ranker, **r.scores.values, "missing": r.missing} for r in self.results
        ]
        return pd.DataFrame(rows)

    def save(self, folder: str | Path) -> None:
        """Write `report.html`, with JSON, CSV, LaTeX, and the diagrams as PDF and SVG.

        Parameters
        ----------
        folder : str or path

        Returns
        -------
        None
        """
        self.writer(self, Path(folder))

    def __repr__(self) -> str:
        return f"<Comparison of {', '.join(self.rankers)} on {', '.join(self.datasets)}>"


def environment(measurements: Iterable[Measurement]) -> Json:
    """Return what made the folds, as they recorded it. Where they disagree, a value lists all that occurred."""
    records, data = [], {}
    for measurement in measurements:
        records += [record for record in measurement.environments if record not in records]
        data[measurement.run.data.name] = measurement.run.data
    merged: Json = {}
    for name in sorted({name for record in records for name in record}):
        values = [record[name] for record in records if name in record]
        if name == "jars":
            merged[name] = {jar: checksum for jars in values for jar, checksum in jars.items()}
        elif name == "kernels":
            merged[name] = sorted({kernel for kernels in values for kernel in kernels})
        else:
            merged[name] = values[0] if len(set(values)) == 1 else sorted(set(values))
    return {**merged, "data": {name: one.checksum for name, one in data.items()}}
