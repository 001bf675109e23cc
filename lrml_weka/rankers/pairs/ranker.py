"""Rankers that train base classifiers on pair columns, in Java or in scikit-learn."""

import copy
from abc import abstractmethod
from collections.abc import Collection, Hashable, Sequence
from typing import Any

from joblib import effective_n_jobs

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.jvm import jars
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.base import FoldResult, Parts, Ranker
from lrml_weka.rankers.pairs import scikit
from lrml_weka.rankers.pairs import weka as on_weka
from lrml_weka.rankers.pairs.plan import Plan
from lrml_weka.rankers.registry import ENGINES, MAX_TREES, MEKA_PREFIX, base_models, is_ours
from lrml_weka.rankers.shared import checks, fold_result, naming, preparation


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
        checks.threads(self.n_jobs)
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

    def _own_capabilities(self) -> Collection[str]:
        takes = (
            scikit.takes_weights(self.base) if self._is_on_scikit() else self._weka_setup().takes_weights(self._plan(2))
        )
        return [preparation.WEIGHTS] * takes

    def _base_model_count(self, labels: int) -> int:
        return base_models(self._learner(), labels)

    def _training_seconds(self, data: Dataset) -> float:
        plan = self._plan(len(data.labels))
        if self._is_on_scikit():
            return self._base_model_count(len(data.labels)) * (0.02 + 5e-5 * len(data))
        return self._weka_setup().seconds(plan, data)

    def _quicker_way(self) -> str | None:
        if self._is_on_scikit() or not self._weka_setup().has_kernel_unused(self._plan(2)):
            return None
        return "--engine fast gives the same bits many times sooner"

    def _sharing_key(self, labels: int) -> Hashable | None:
        shared = None if self._is_on_scikit() else self._weka_setup().sharing_key(self._plan(labels))
        return shared and (shared, preparation.UNRANKED_LABELS in self._capabilities())

    def _predict_folds(self, rankers: Sequence[Any], train: Dataset, x: Floats, threads: int) -> list[FoldResult]:
        if self._is_on_scikit() or not fold_result.can_be_held(len(x), len(train.labels)):
            return super()._predict_folds(rankers, train, x, threads)
        jobs = [(one._weka_setup(), one._plan(len(train.labels))) for one in rankers]
        train, how = preparation.prepared(train, self._capabilities())
        answers = on_weka.answer_together(jobs, self._training_rows(train), how.rows(x), threads)
        return [
            FoldResult(how.answer(one._combined(predicted), len(train.labels)), {**one._library_versions(), **record})
            for one, (predicted, record) in zip(rankers, answers, strict=True)
        ]

    def _store_identity(self, labels: int) -> dict[str, Any] | None:
        plan = self._plan(labels)
        if not is_ours(type(self)) or self._is_on_scikit():
            if (own := super()._store_identity(labels)) is None:
                return None
            own["plan"] = vars(plan)
            return own if self._is_on_scikit() else {**own, **self._weka_setup().identity(plan)}
        return self._weka_setup().identity(plan)

    def _library_versions(self) -> dict[str, Any]:
        return (
            {**super()._library_versions(), "engine": "scikit-learn"}
            if self._is_on_scikit()
            else self._weka_setup().versions()
        )

    def _settings_in_use(self) -> dict[str, Any]:
        learner = str(self._learner())
        base = None if learner == "mlknn" or " -W weka." in learner else self._base_name()
        unused = {"trees": base != "forest", "ridge": base != "logistic", "base": base is None, "n_jobs": True}
        unused |= dict.fromkeys(("weka", "engine"), self._is_on_scikit())
        return {name: value for name, value in self._all_settings().items() if not unused.get(name)}

    def _short_name(self, hidden: Sequence[str] = naming.HIDDEN) -> str:
        settings = self._settings_in_use()
        head = [
            *([] if is_ours(type(self)) else [type(self).__name__]),
            str(self._learner()),
            *([self._base_name()] if "base" in settings else []),
        ]
        return naming.worded(self, settings, (*hidden, "learner", "base"), " ".join(head))

    def _saved_settings(self) -> dict[str, Any]:
        if self._is_on_scikit():
            raise InputError(
                f"a model file holds only plain data and Weka's objects, not a {type(self.base).__name__}: "
                "save this ranker from Python, with pickle or joblib"
            )
        return {**super()._saved_settings(), "base": self._base_name(), "weka": self._weka_version()}

    def _export_parts(self) -> Parts:
        return on_weka.export(self.model_)

    def _restore_parts(self, parts: Parts) -> None:
        self.model_ = on_weka.restore(parts)
