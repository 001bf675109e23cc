"""Rankers that train base classifiers on pair columns, in Java or in scikit-learn."""

import copy
from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import Any

from joblib import effective_n_jobs

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.jvm import jars
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.pairs import scikit
from lrml_weka.rankers.pairs import weka as on_weka
from lrml_weka.rankers.pairs.plan import Plan
from lrml_weka.rankers.registry import ENGINES, MAX_TREES, MEKA_PREFIX, base_models, is_ours
from lrml_weka.rankers.settings import all_settings
from lrml_weka.rankers.shared import naming, preparation
from lrml_weka.rankers.shared.workload import Workload, check_model_count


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

    def _unranked(self) -> str | None:
        """Return how unknown pairs are learnt: "abstain", "skip", or None to skip all but the incomparable."""
        return "skip"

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
        check_model_count(base_models(self._learner(), labels), labels)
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

    def _uses(self) -> Collection[str]:
        takes = (
            scikit.takes_weights(self.base) if self._is_on_scikit() else self._weka_setup().takes_weights(self._plan(2))
        )
        return [preparation.WEIGHTS] if takes else []

    def _weka(self) -> str | None:
        return None if self._is_on_scikit() else self._weka_version()

    def _workload(self, data: Dataset) -> Workload:
        plan, models = self._plan(len(data.labels)), base_models(self._learner(), len(data.labels))
        if self._is_on_scikit():
            return Workload(models * (0.02 + 5e-5 * len(data)), models)
        setup = self._weka_setup()
        quicker = "--engine fast gives the same bits many times sooner" if setup.has_kernel_unused(plan) else None
        return Workload(setup.seconds(plan, data), models, quicker)

    def _settings_in_use(self) -> dict[str, Any]:
        learner = str(self._learner())
        base = None if learner == "mlknn" or " -W weka." in learner else self._base_name()
        unused = {"trees": base != "forest", "ridge": base != "logistic", "base": base is None, "n_jobs": True}
        unused |= dict.fromkeys(("weka", "engine"), self._is_on_scikit())
        return {name: value for name, value in all_settings(self).items() if not unused.get(name)}

    def _name(self, hidden: Sequence[str]) -> str:
        settings = self._settings_in_use()
        head = [
            *([] if is_ours(type(self)) else [type(self).__name__]),
            str(self._learner()),
            *([self._base_name()] if "base" in settings else []),
        ]
        return naming.worded(self, settings, (*hidden, "learner", "base"), " ".join(head))

    def _export_parts(self) -> Parts:
        return on_weka.export(self.model_)

    def _restore_parts(self, parts: Parts) -> None:
        self.model_ = on_weka.restore(parts)
