"""Rankers that encode rankings as 0/1 labels, and hold a multi-label classifier that learns those."""

import copy
from abc import abstractmethod
from collections.abc import Collection, Sequence
from typing import Any

from lrml_weka import checks
from lrml_weka.classifier import estimator
from lrml_weka.classifier.estimator import MultiLabelClassifier
from lrml_weka.classifier.scikit import ScikitSetup
from lrml_weka.classifier.weka import WekaModels, WekaSetup
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.examples import Prediction
from lrml_weka.data.layouts.pair_columns import pair_names
from lrml_weka.data.schema import Feature, Schema
from lrml_weka.jvm import bridge, jars
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.pairs.examples import pair_examples
from lrml_weka.rankers.registry import base_models, is_ours
from lrml_weka.rankers.settings import all_settings
from lrml_weka.rankers.shared import naming, preparation
from lrml_weka.rankers.shared.workload import Workload, check_model_count


class PairModelRanker(Ranker):
    base: Any
    classifier_: MultiLabelClassifier

    @abstractmethod
    def _classifier(self) -> MultiLabelClassifier:
        """Return the classifier that this ranker's settings stand for, unfitted."""

    def _unranked(self) -> str | None:
        """Return how unknown pairs are encoded, in the words of `pair_examples`."""
        return None

    def _pair_bits(self, said: Prediction) -> PairBits:
        """Return the ranker's bits, from those of its classifier."""
        return PairBits(said.bits, said.confidences)

    def _setup(self, labels: int) -> WekaSetup | ScikitSetup:
        return estimator.setup_of(self._classifier(), labels * (labels - 1))

    def _base_name(self) -> str:
        return naming.estimator_name(self.base) if self._weka() is None else estimator.command_line(self.base)

    def check_settings(self, labels: int) -> None:
        classifier = self._classifier()
        check_model_count(base_models(str(classifier.learner), labels), labels)
        estimator.check_settings(classifier, labels * (labels - 1))

    def learn(self, data: Dataset) -> None:
        classifier = self._classifier()
        examples = pair_examples(data, self._unranked(), [classifier.learner])
        estimator.train(classifier, _pair_schema(data.schema, data.features), examples)
        self.classifier_ = classifier

    def predict_bits(self, x: Floats) -> PairBits:
        return self._pair_bits(self.classifier_.models_.predict(x))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.non_deterministic = self._classifier().__sklearn_tags__().non_deterministic
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = copy.copy(super().__getstate__())
        return state | estimator.portable_base(self.base)

    def _uses(self) -> Collection[str]:
        return [preparation.WEIGHTS] if self._setup(2).takes_weights else []

    def _weka(self) -> str | None:
        return estimator.weka_version(self._classifier())

    def _workload(self, data: Dataset) -> Workload:
        setup = self._setup(len(data.labels))
        models = base_models(setup.plan.learner, len(data.labels))
        if isinstance(setup, ScikitSetup):
            return Workload(models * (0.02 + 5e-5 * len(data)), models)
        quicker = "--engine fast gives the same bits many times sooner" if setup.has_kernel_unused else None
        return Workload(setup.seconds(pair_examples(data, self._unranked(), [setup.plan.learner])), models, quicker)

    def _settings_in_use(self) -> dict[str, Any]:
        learner = str(self._classifier().learner)
        base = None if learner == "mlknn" or " -W weka." in learner else self._base_name()
        unused = {"trees": base != "forest", "ridge": base != "logistic", "base": base is None, "n_jobs": True}
        unused |= dict.fromkeys(("weka", "engine"), self._weka() is None)
        return {name: value for name, value in all_settings(self).items() if not unused.get(name)}

    def _name(self, hidden: Sequence[str]) -> str:
        settings = self._settings_in_use()
        head = [
            *([] if is_ours(type(self)) else [type(self).__name__]),
            str(self._classifier().learner),
            *([self._base_name()] if "base" in settings else []),
        ]
        return naming.worded(self, settings, (*hidden, "learner", "base"), " ".join(head))

    def _export_parts(self) -> Parts:
        models = self.classifier_.models_
        assert isinstance(models, WekaModels), "`saving` refuses a base of scikit-learn"
        parts = models.java.parts()
        if parts.objects:
            # Better refused now than when the training data is gone.
            bridge.JavaModel(models.java.weka, parts=parts).restored()
        return {"weka": models.java.weka, **vars(parts)}

    def _restore_parts(self, parts: Parts) -> None:
        checks.one_of("weka", parts["weka"], jars.WEKA_VERSIONS)
        stored = bridge.ModelParts(parts["kind"], parts["ints"], parts["doubles"], parts["objects"])
        java, schema = bridge.JavaModel(parts["weka"], parts=stored), _pair_schema(self.schema_, self.features_)
        self.classifier_ = self._classifier()
        estimator.keep_models(
            self.classifier_, schema, WekaModels(java.restored(), schema.features, len(schema.labels))
        )


def _pair_schema(schema: Schema, features: Sequence[Feature]) -> Schema:
    """Return the columns as the classifier sees them: the features that `learn` gets, and labels such as `a>b`."""
    return Schema(tuple(features), tuple(pair_names(schema.labels)), schema.named_features, dates=schema.dates)
