"""The unit of work: one fold of one data set, for rankers that can share models."""

import traceback
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from sklearn import config_context

from lrml_weka.errors import HeapError, LrmlError, RunError
from lrml_weka.experiments.runs import Run
from lrml_weka.rankers import fold_work
from lrml_weka.rankers.fold_work import FoldResult

#: One result for each run of a unit, or the reason why there is none.
Outcome = list[FoldResult] | LrmlError


@dataclass(frozen=True, eq=False)
class Unit:
    runs: tuple[Run, ...]
    fold: int

    @cached_property
    def cost(self) -> float:
        """Roughly its seconds. The dearest run trains most of the models that the others need."""
        return max(run.cost for run in self.runs)

    @property
    def kind(self) -> Hashable:
        """Equal for the folds of the same runs, which take about equally long."""
        return tuple(run.key for run in self.runs)


def sharing_group(run: Run) -> Hashable:
    """Equal for runs that go into one unit. Runs that share nothing are stored and resumed apart."""
    shared = fold_work.sharing_key(run.ranker, len(run.data.labels))
    return run.key if shared is None else (run.split_key, shared)


def execute(unit: Unit, threads: int) -> Outcome:
    """What a worker runs, here or on another machine."""
    first = unit.runs[0]
    try:
        train, rankers = first.train(unit.fold), [run.ranker for run in unit.runs]
        with config_context(**first.scikit_settings):
            return fold_work.answer_folds(first.ranker, rankers, train, first.rows_to_predict(unit.fold), threads)
    except LrmlError as error:
        return error
    except MemoryError:
        return HeapError("Python ran out of memory: use fewer jobs (--jobs)")
    except Exception as error:  # A ranker can be anyone's code.
        place = traceback.extract_tb(error.__traceback__)[-1]
        failure = RunError(f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})")
        failure.__cause__ = error
        return failure
