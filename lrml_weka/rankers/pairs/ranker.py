"""Rankers that train base classifiers on pair columns, in Java or in scikit-learn."""

import copy
from abc import abstractmethod
from collections.abc import Collection, Hashable, Sequence
from numbers import Integral
from typing import Any

from joblib import effective_n_jobs

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.jvm import jars
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers import checks, effort, fold_work, identities, naming, parameters, preparation, storing
from lrml_weka.rankers.base import FoldResult, Parts, Ranker
from lrml_weka.rankers.counts import MAX_TREES, base_models
from lrml_weka.rankers.hooks import is_ours
from lrml_weka.rankers.pairs import scikit
from lrml_weka.rankers.pairs import weka as on_weka
from lrml_weka.rankers.pairs.plan import Plan
from lrml_weka.rankers.registry import ENGINES, MEKA_PREFIX


class PairModelRanker(Ranker):
    base: Any
    ridge: float
    trees: int
    weka: str
    engine: str
    seed: int
    n_jobs: int | None

    @abstractmethod
    def _plan(self, labels: int) -> Plan: ...

    @abstractmethod
    def _learner(self) -> str: ...

    def _training_rows(self, train: Dataset) -> Dataset:
        return train

    def _combined(self, predicted: PairBits) -> PairBits:
        """The ranker's bits, from those of its models."""
        return predicted

    def _is_on_scikit(self) -> bool:
        return hasattr(self.base, "fit")

    def _base_name(self) -> str:
        if self._is_on_scikit():
            return naming.estimator_name(self.base)
        return str(self.base.to_commandline() if hasattr(self.base, "to_commandline") else self.base).strip()

    def _weka_version(self) -> str:
        # A wrapper's Classifier object is the current Weka's, and so are its options.
        is_current = hasattr(self.base, "to_commandline") or str(self._learner()).startswith(MEKA_PREFIX)
        return "current" if is_current else self.weka

    def _weka_setup(self) -> on_weka.WekaSetup:
        return on_weka.WekaSetup(self._base_name(), self.trees, self.ridge, self._weka_version(), self.engine)

    def check_settings(self, labels: int) -> None:
        checks.one_of("weka", self.weka, jars.WEKA_VERSIONS)
        checks.one_of("engine", self.engine, ENGINES)
        checks.whole_number("trees", self.trees, high=MAX_TREES)
        checks.whole_number("seed", self.seed, low=0)
        checks.number("ridge", self.ridge, 0)
        if self.n_jobs is not None and not (isinstance(self.n_jobs, Integral) and self.n_jobs):
            raise InputError(f"n_jobs must be a number of threads, or -1 for all cores, not {self.n_jobs!r}")
        if self._is_on_scikit():
            scikit.check(self.base, self._plan(labels))
        elif self.base.strip() if isinstance(self.base, str) else hasattr(self.base, "to_commandline"):
            self._weka_setup().check(self._plan(labels))
        else:
            raise InputError(
                "base must be forest, logistic, a Weka command line, a scikit-learn classifier or a Classifier of "
                f"python-weka-wrapper3, not {self.base!r}"
            )

    def learn(self, data: Dataset) -> None:
        plan, rows, threads = self._plan(len(data.labels)), self._training_rows(data), effective_n_jobs(self.n_jobs)
        if self._is_on_scikit():
            self.model_: Any = scikit.ScikitModels(self.base, plan, rows, threads)
        else:
            self.model_ = self._weka_setup().fit(plan, rows, threads)

    def predict_bits(self, x: Floats) -> PairBits:
        if isinstance(self.model_, scikit.ScikitModels):
            return self._combined(self.model_.predict(x))
        columns = len(self.labels_) * (len(self.labels_) - 1)
        return self._combined(self.model_.predict(self.features_, x, columns).predicted)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if hasattr(self.base, "__sklearn_tags__") and not isinstance(self.base, type):
            tags.non_deterministic = self.base.__sklearn_tags__().non_deterministic
        return tags

    def __getstate__(self) -> dict[str, Any]:
        """A wrapper's Classifier cannot be unpickled in a process without a JVM, but its command line can."""
        state: dict[str, Any] = copy.copy(super().__getstate__())
        if hasattr(self.base, "to_commandline"):
            state.update(base=self._base_name(), weka="current")
        return state


@preparation.declared_uses.register
def _uses(ranker: PairModelRanker) -> Collection[str]:
    takes = (
        scikit.takes_weights(ranker.base)
        if ranker._is_on_scikit()
        else ranker._weka_setup().takes_weights(ranker._plan(2))
    )
    return [preparation.WEIGHTS] * takes


@effort.model_count.register
def _model_count(ranker: PairModelRanker, labels: int) -> int:
    return base_models(ranker._learner(), labels)


@effort.cost.register
def _cost(ranker: PairModelRanker, data: Dataset) -> float:
    plan = ranker._plan(len(data.labels))
    if ranker._is_on_scikit():
        return effort.model_count(ranker, len(data.labels)) * (0.02 + 5e-5 * len(data))
    return ranker._weka_setup().seconds(plan, data)


@effort.quicker_way.register
def _quicker_way(ranker: PairModelRanker) -> str | None:
    if ranker._is_on_scikit() or not ranker._weka_setup().has_kernel_unused(ranker._plan(2)):
        return None
    return "--engine fast gives the same bits many times sooner"


@fold_work.sharing_key.register
def _sharing_key(ranker: PairModelRanker, labels: int) -> Hashable | None:
    shared = None if ranker._is_on_scikit() else ranker._weka_setup().sharing_key(ranker._plan(labels))
    return shared and (shared, preparation.UNRANKED_LABELS in preparation.uses(ranker))


@fold_work.answer_folds.register
def _answer_folds(
    ranker: PairModelRanker, rankers: Sequence[PairModelRanker], train: Dataset, x: Floats, threads: int
) -> list[FoldResult]:
    if ranker._is_on_scikit() or not fold_work.can_be_held(len(x), len(train.labels)):
        return fold_work.answer_folds.default(ranker, rankers, train, x, threads)
    jobs = [(ranker._weka_setup(), ranker._plan(len(train.labels))) for ranker in rankers]
    train, how = preparation.prepared(ranker, train)
    answers = on_weka.answer_together(jobs, ranker._training_rows(train), how.rows(x), threads)
    return [
        FoldResult(
            how.answer(ranker._combined(predicted), len(train.labels)), {**identities.versions(ranker), **record}
        )
        for ranker, (predicted, record) in zip(rankers, answers, strict=True)
    ]


@identities.identity.register
def _identity(ranker: PairModelRanker, labels: int) -> dict[str, Any] | None:
    plan = ranker._plan(labels)
    if not is_ours(type(ranker)) or ranker._is_on_scikit():
        if (own := identities.identity.default(ranker, labels)) is None:
            return None
        own["plan"] = vars(plan)
        return own if ranker._is_on_scikit() else {**own, **ranker._weka_setup().identity(plan)}
    return ranker._weka_setup().identity(plan)


@identities.versions.register
def _versions(ranker: PairModelRanker) -> dict[str, Any]:
    return (
        {**identities.versions.default(ranker), "engine": "scikit-learn"}
        if ranker._is_on_scikit()
        else ranker._weka_setup().versions()
    )


@parameters.used_settings.register
def _used_settings(ranker: PairModelRanker) -> dict[str, Any]:
    learner = str(ranker._learner())
    base = None if learner == "mlknn" or " -W weka." in learner else ranker._base_name()
    unused = {"trees": base != "forest", "ridge": base != "logistic", "base": base is None, "n_jobs": True}
    unused |= dict.fromkeys(("weka", "engine"), ranker._is_on_scikit())
    return {name: value for name, value in parameters.settings(ranker).items() if not unused.get(name)}


@naming.describe.register
def _describe(ranker: PairModelRanker, hidden: Sequence[str] = naming.HIDDEN) -> str:
    settings = parameters.used_settings(ranker)
    head = [
        *([] if is_ours(type(ranker)) else [type(ranker).__name__]),
        str(ranker._learner()),
        *([ranker._base_name()] if "base" in settings else []),
    ]
    return naming.worded(ranker, settings, (*hidden, "learner", "base"), " ".join(head))


@storing.saved_settings.register
def _saved_settings(ranker: PairModelRanker) -> dict[str, Any]:
    if ranker._is_on_scikit():
        raise InputError(
            f"a model file holds only plain data and Weka's objects, not a {type(ranker.base).__name__}: "
            "save this ranker from Python, with pickle or joblib"
        )
    return {**storing.saved_settings.default(ranker), "base": ranker._base_name(), "weka": ranker._weka_version()}


@storing.export_parts.register
def _export_parts(ranker: PairModelRanker) -> Parts:
    return on_weka.export(ranker.model_)


@storing.restore_parts.register
def _restore_parts(ranker: PairModelRanker, parts: Parts) -> None:
    ranker.model_ = on_weka.restore(parts)
