"""What is read from a run's folds as they arrive."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lrml_weka.errors import LrmlError, RunError
from lrml_weka.experiments.diagnostics import Diagnostics
from lrml_weka.experiments.runs import Run
from lrml_weka.experiments.tested import TestedRows
from lrml_weka.measures import choosing, formulas
from lrml_weka.measures.judged import Judged, Tally
from lrml_weka.measures.scores import Scores, Tallies, average, joined, scores_of, tallies
from lrml_weka.orders.answers import Answers
from lrml_weka.orders.decoders import decode
from lrml_weka.orders.encoding import PairBits, among
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import has_cycle
from lrml_weka.orders.types import Bools, Ints
from lrml_weka.rankers.answering import answers_from
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.folds import decoder_of_fold, without_guarantee
from lrml_weka.rankers.settings import with_decoding
from lrml_weka.rankers.shared.fold_result import FoldResult


@dataclass(eq=False)
class Measurement:
    """One run, read with its ranker's decoder, threshold and protocol, and at further thresholds."""

    run: Run
    thresholds: tuple[float | None, ...] = ()
    keeps_rows: bool = False
    tested: dict[int, list[TestedRows]] = field(default_factory=dict)
    #: Where the data hold values: each fold's regret when the first 1, 2, ... labels are tried.
    regrets_by_fold: dict[int, list[float | None]] = field(default_factory=dict)
    by_fold: dict[int, Scores] = field(default_factory=dict)
    #: The same before a guarantee holds any pair back.
    full_order_by_fold: dict[int, Scores] = field(default_factory=dict)
    #: Each fold's scores at each of the `thresholds`.
    curve_by_fold: dict[int, list[Scores]] = field(default_factory=dict)
    #: Each fold's scores with each feature shuffled, if the run asks for that.
    shuffled_by_fold: dict[int, list[Scores]] = field(default_factory=dict)
    diagnostics_by_fold: dict[int, Diagnostics] = field(default_factory=dict)
    details: dict[int, dict[str, Any]] = field(default_factory=dict)
    environments: list[dict[str, Any]] = field(default_factory=list)
    #: Under the transitive decoder, each fold's share of true pairs that were decided until closure undid them.
    undone: dict[int, float] = field(default_factory=dict)
    #: Under the transitive decoder, each fold's share of predictions that held a cycle before closure.
    with_cycle: dict[int, float] = field(default_factory=dict)
    #: Of the folds that were timed.
    seconds: list[float] = field(default_factory=list)
    #: Of the folds that came from the store.
    stored_dates: list[str] = field(default_factory=list)
    error: LrmlError | None = None

    @property
    def finished(self) -> bool:
        return len(self.by_fold) == self.run.folds

    @property
    def folds(self) -> list[Scores]:
        """Raises the run's error, rather than let anyone average the folds that are left."""
        if not self.finished:
            raise self.error or RunError(f"{self.run.name} has not finished")
        return [self.by_fold[fold] for fold in range(self.run.folds)]

    @property
    def scores(self) -> Scores:
        return average(self.folds)

    @property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics.total(self.diagnostics_by_fold[fold] for fold in range(self.run.folds))

    def add(self, fold: int, result: FoldResult) -> None:
        ranker, known = decoder_of_fold(self.run.ranker, result.details), self.run.known(fold)
        offered = known.truth.offered
        batches = [self._read(ranker, result, rows, judge, fold, offered) for rows, judge in known.batches()]

        def scored(batches: Sequence[Tallies]) -> Scores:
            return scores_of(joined(batches), known.weights)

        self.by_fold[fold] = scored([one.tallies for one in batches])
        self.full_order_by_fold[fold] = scored([one.full_order for one in batches])
        self.curve_by_fold[fold] = list(map(scored, zip(*(one.curve for one in batches), strict=True)))
        self.shuffled_by_fold[fold] = list(map(scored, zip(*(one.shuffled for one in batches), strict=True)))
        regrets = zip(*(one.regrets for one in batches), strict=True)
        self.regrets_by_fold[fold] = [Tally.joined(parts).mean(known.weights) for parts in regrets]
        self.diagnostics_by_fold[fold] = Diagnostics.total(one.diagnostics for one in batches)
        self.tested[fold] = [one.tested for one in batches if one.tested]
        if undone := [one.undone for one in batches if one.undone]:
            self.undone[fold] = Tally.joined(undone).mean(known.weights) or 0.0
        if with_cycle := [one.with_cycle for one in batches if one.with_cycle]:
            self.with_cycle[fold] = Tally.joined(with_cycle).mean(known.weights) or 0.0
        if result.seconds is not None:
            self.seconds.append(result.seconds)
        if result.stored_at:
            self.stored_dates.append(result.stored_at)
        self.details[fold] = result.details
        if result.environment not in self.environments:
            self.environments.append(result.environment)

    def _read(
        self,
        ranker: Ranker,
        result: FoldResult,
        rows: Ints,
        judge: Callable[[Answers], Judged],
        fold: int,
        offered: Bools | None,
    ) -> "_Batch":
        run, tested = self.run, self.run.rows(fold)[1]

        def bits(copy: int) -> PairBits:
            return among(result.predicted.take(rows + copy * len(tested)), None if offered is None else offered[rows])

        predicted, plain = bits(0), without_guarantee(ranker)
        judged = judge(answers_from(ranker, predicted))
        own = tallies(judged)
        full_order = own if plain is ranker else tallies(judge(answers_from(plain, predicted)))

        def at(threshold: float | None) -> Tallies:
            if threshold == ranker.threshold:
                return own
            return tallies(judge(answers_from(with_decoding(ranker, threshold=threshold), predicted)))

        shuffled = map(bits, range(1, 1 + len(run.data.features) * run.with_shuffled_features))
        undone = with_cycle = None
        if ranker.decoder == "transitive":
            unclosed = decode(predicted)
            undone = formulas.completeness(judge(Answers(Preferences.of(unclosed & ~judged.predicted.relations))))
            with_cycle = Tally(has_cycle(unclosed).astype(float), np.ones(len(rows)))
        return _Batch(
            own,
            full_order,
            list(map(at, self.thresholds)),
            [tallies(judge(answers_from(ranker, one))) for one in shuffled],
            choosing.regrets_of_best(judged) if judged.values else [],
            Diagnostics.of(judged.truth, judged.predicted, predicted),
            undone,
            with_cycle,
            TestedRows.of(run.tested, tested[rows], judged, own, full_order) if self.keeps_rows else None,
        )


@dataclass(frozen=True, eq=False)
class _Batch:
    """What is read from as many of a fold's rows as fit in memory at once."""

    tallies: Tallies
    full_order: Tallies
    curve: list[Tallies]
    shuffled: list[Tallies]
    regrets: list[Tally]
    diagnostics: Diagnostics
    undone: Tally | None
    with_cycle: Tally | None
    tested: TestedRows | None
