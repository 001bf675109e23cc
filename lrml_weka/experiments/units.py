"""The unit of work: one fold of one data set, for rankers that can share models."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from lrml_weka.errors import HeapError, LrmlError, RunError
from lrml_weka.experiments.runs import FoldResult, Run
from lrml_weka.jvm import bridge
from lrml_weka.orders.encoding import PairBits
from lrml_weka.rankers.weka_ranker import WekaRanker

#: One result for each run of a unit, or the reason why there is none.
Outcome = list[FoldResult] | LrmlError


@dataclass(frozen=True, eq=False)
class Unit:
    runs: tuple[Run, ...]
    fold: int

    @property
    def cost(self) -> float:
        """A rough measure of work, for the order of units and the time left."""
        return float(max(map(_work_per_row, self.runs)) * (len(self.runs[0].data) + 100))


def _work_per_row(run: Run) -> int:
    """In trees. A logistic model takes about as long as one tree for each of its inputs."""
    ranker, labels = run.ranker, len(run.data.labels)
    chained = labels * (labels - 1) // 2 if getattr(ranker, "learner", None) == "cc" else 0
    is_linear = isinstance(ranker, WekaRanker) and ranker._base_name() == "logistic"
    size = len(run.data.features) + chained if is_linear else getattr(ranker, "trees", 10)
    return ranker._model_count(labels) * max(1, size)


def sharing_group(run: Run) -> Hashable:
    """Equal for runs that go into one unit. Runs that share nothing are stored and resumed apart."""
    if isinstance(run.ranker, WekaRanker):
        recipe = run.ranker._recipe(len(run.data.labels))
        if recipe.streamed:
            return run.split_key, recipe.weka, "forest" if recipe.kernel == "forest" else recipe.base
    return run.key


def execute(unit: Unit, threads: int) -> Outcome:
    """What a worker runs, here or on another machine."""
    try:
        return _predict(unit, threads)
    except LrmlError as error:
        return error
    except MemoryError:
        return HeapError("Python ran out of memory: use fewer --jobs")


def _predict(unit: Unit, threads: int) -> list[FoldResult]:
    train, test = unit.runs[0].split(unit.fold)
    ranker = unit.runs[0].ranker
    if not isinstance(ranker, WekaRanker):
        if not train.relations.any():
            raise RunError("no training row prefers one label to another")
        return [_result(unit.runs[0], ranker._unfitted()._fit_dataset(train)._predict_bits(test.x), {})]
    rankers = [run.ranker for run in unit.runs if isinstance(run.ranker, WekaRanker)]
    recipes = [ranker._recipe(len(train.labels)) for ranker in rankers]
    answers = bridge.fit_predict(recipes, ranker._to_java(train), test.x, threads)
    return [
        _result(
            run,
            ranker._from_java(answer.predicted),
            {"engine": ranker.engine if recipe.streamed else "mulan", "kernels": list(answer.kernels)},
        )
        for run, ranker, recipe, answer in zip(unit.runs, rankers, recipes, answers, strict=True)
    ]


def _result(run: Run, predicted: PairBits, details: dict[str, Any]) -> FoldResult:
    return FoldResult(predicted, {**run.ranker._versions(), **details})
