"""Multi-label learners over a Weka classifier: what to ask of the bridge, and what that will cost."""

import math
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from lrml_weka.classifier.heap import column_copies, refuse_if_past_the_heap
from lrml_weka.classifier.learners import BINARY_LEARNERS, MAX_MODELS, MEKA_PREFIX, model_count
from lrml_weka.classifier.plan import Plan
from lrml_weka.classifier.pruned_sets import rows_to_prune
from lrml_weka.data import one_hot
from lrml_weka.data.examples import Examples, Prediction
from lrml_weka.data.schema import Feature
from lrml_weka.errors import HeapError, InputError
from lrml_weka.jvm import bridge
from lrml_weka.jvm.weights import copies_and_weights
from lrml_weka.orders.types import Floats

_SAMPLED_ROWS = 2000
#: Weka's classifiers to which a weight means repetition. Others ignore it, or count rows in places, as IBk does.
WEIGHING_BASES = (
    bridge.FOREST,
    "weka.classifiers.bayes.NaiveBayes",
    "weka.classifiers.functions.Logistic",
    "weka.classifiers.rules.ZeroR",
    "weka.classifiers.trees.DecisionStump",
    "weka.classifiers.trees.J48",
    "weka.classifiers.trees.RandomTree",
)


@dataclass(frozen=True, eq=False)
class WekaModels:
    java: bridge.JavaModel
    features: tuple[Feature, ...]
    labels: int

    def predict(self, x: Floats) -> Prediction:
        return self.java.predict(self.features, x, self.labels)

    def texts(self, labels: Sequence[str]) -> list[tuple[str, str]]:
        """Return what each base model predicts, and Weka's own text of it."""
        if texts := self.java.texts([feature.name for feature in self.features], labels):
            return texts
        raise InputError(
            "the fast engine holds no Weka model to show. "
            'Fit with engine="mulan" (--engine mulan), which gives the same predictions'
        )


@dataclass(frozen=True)
class WekaSetup:
    plan: Plan
    #: forest, logistic or a command line.
    base: str
    trees: int
    ridge: float
    weka: str
    engine: str

    @property
    def recipe(self) -> bridge.Recipe:
        """Settings that the base does not use are zero, so that they tell no two runs apart."""
        learner, seed = self.plan.learner, self.plan.seed
        trees = int(self.trees) if self.base == "forest" else 0
        ridge = float(self.ridge) if self.base == "logistic" else 0.0
        command_lines = {
            "forest": f"{bridge.FOREST} -I {trees}" + ("" if seed == 1 else f" -S {seed}"),
            "logistic": f"weka.classifiers.functions.Logistic -R {ridge!r}",
        }
        # The current Weka reseeds each link of Mulan's chain in a way that only Mulan's own code repeats.
        reseeded = learner == "cc" and self.weka == "current"
        streamed = learner == "rpc" or (self.engine == "fast" and learner in BINARY_LEARNERS and not reseeded)
        has_kernel = streamed and self.engine == "fast" and self.weka == "thesis" and self.base in command_lines
        return bridge.Recipe(
            weka=self.weka,
            streamed=streamed,
            base=command_lines.get(self.base, self.base),
            kernel=self.base if has_kernel else "weka",
            trees=trees,
            ridge=ridge,
            **vars(self.plan),
        )

    def check(self) -> None:
        if self.base not in ("forest", "logistic") or self.plan.learner.startswith(MEKA_PREFIX):
            bridge.check(self.recipe)

    @property
    def takes_weights(self) -> bool:
        """Whether row weights act as repeated rows would."""
        return self.plan.learner in bridge.STREAMED_LEARNERS and self.recipe.base.split()[0] in WEIGHING_BASES

    @property
    def has_kernel_unused(self) -> bool:
        return self.recipe.kernel != replace(self, engine="fast").recipe.kernel

    @property
    def sharing_key(self) -> Hashable | None:
        """Equal for setups that have models in common when `fit_predict` gives them the same examples."""
        recipe = self.recipe
        family = "forest" if recipe.kernel == "forest" else recipe.base
        return (recipe.weka, family, recipe.seed) if recipe.streamed else None

    def fit(self, train: Examples, threads: int) -> WekaModels:
        with _ready_for([self], train, keeps_models=True) as rows:
            return WekaModels(bridge.fit(self.recipe, rows, threads), train.features, train.labels)

    def what_runs(self, train: Examples) -> str:
        """Return, for the record, "fast" or the library whose own classes do the work."""
        if bridge.is_streamed(self.recipe, train):
            return "fast" if self.engine == "fast" else "weka"
        return "meka" if self.plan.learner.startswith(MEKA_PREFIX) else "mulan"

    def seconds(self, train: Examples) -> float:
        """Return the time of one training, by a rule of thumb fitted to the thesis's runs."""
        copies, instance_weights = copies_and_weights(train, bootstraps=self.base == "forest")
        learner, rows = self.plan.learner, int(copies.sum())
        inputs = len(train.features) + (train.labels / 2 if learner in ("cc", "ecc") else 0)
        on_kernel = self.recipe.kernel != "weka" and instance_weights is None
        if self.base == "logistic":
            inputs += one_hot.input_counts(train.features).sum() - len(train.features)
            each = 6e-8 * (rows + 4 * inputs) * (inputs + 20) * (1 if on_kernel else 7)
        else:
            each = 2e-9 * rows * math.log2(rows + 1) * math.log2(inputs + 2) * self.trees * (1 if on_kernel else 25)
        handling = 7e-6 * column_copies(learner, train.labels) + (4e-8 * train.labels**2 if learner == "cc" else 0)
        return float(0.005 + handling + _whole_models(self.plan, train) * each)


def fit_predict(setups: Sequence[WekaSetup], train: Examples, x: Floats, threads: int) -> list[Prediction]:
    """Return what `fit` and `predict` would give for each setup. They share models, and none is kept."""
    with _ready_for(setups, train, keeps_models=False) as rows:
        return bridge.fit_predict([setup.recipe for setup in setups], rows, x, threads)


@contextmanager
def _ready_for(setups: Sequence[WekaSetup], train: Examples, keeps_models: bool) -> Iterator[Examples]:
    """Yield the rows for Java, once they seem to fit its heap. Several setups have one sharing key."""
    rows = rows_to_prune(train) if setups[0].plan.learner == "ps" else train
    for setup in setups:
        refuse_if_past_the_heap(setup.recipe, setup.base, rows, keeps_models)
    try:
        yield rows
    except HeapError as error:
        if setups[0].has_kernel_unused:
            raise HeapError(f'{error}. --engine fast (engine="fast") needs far less') from None
        raise


def _whole_models(plan: Plan, train: Examples) -> float:
    """Return the base models, each counted by the share of rows that it sees and by how mixed their classes are."""
    sample = train.take(np.arange(0, len(train), max(1, len(train) // _SAMPLED_ROWS)))
    ones, zeros = sample.rows_with(1) / len(sample), sample.rows_with(0) / len(sample)
    models, mixed = model_count(plan.learner, train.labels), 4 * ones * zeros / np.maximum(ones + zeros, 1e-9)
    if plan.learner != "clr" or models > MAX_MODELS:
        return float(models * mixed.mean())
    only_first = (sample.matrix == 1).T.astype(np.float32) @ (sample.matrix == 0).astype(np.float32) / len(sample)
    differing = only_first + only_first.T
    duels = np.triu(4 * only_first * only_first.T / np.maximum(differing, 1e-9), 1)
    ends_early = plan.stop_at_empty_pair and np.count_nonzero(differing == 0) > train.labels
    return float(mixed.sum() + duels.sum() * (0.2 if ends_early else 1))
