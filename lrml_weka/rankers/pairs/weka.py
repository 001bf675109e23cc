"""Pair models over a Weka classifier: what to ask of the bridge, and what that will cost."""

import math
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lrml_weka import checks
from lrml_weka.data import one_hot
from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import HeapError
from lrml_weka.jvm import bridge, jars
from lrml_weka.jvm.weights import copies_and_weights
from lrml_weka.orders.encoding import PairBits, encode
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.base import Parts
from lrml_weka.rankers.pairs.heap import column_copies, refuse_if_past_the_heap
from lrml_weka.rankers.pairs.plan import Plan
from lrml_weka.rankers.registry import MAX_MODELS, MEKA_PREFIX, THESIS_LEARNERS, base_models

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


@dataclass(frozen=True)
class WekaSetup:
    #: forest, logistic or a command line.
    base: str
    trees: int
    ridge: float
    weka: str
    engine: str

    def recipe(self, plan: Plan) -> bridge.Recipe:
        """Settings that the base does not use are zero, so that they tell no two runs apart."""
        trees = int(self.trees) if self.base == "forest" else 0
        ridge = float(self.ridge) if self.base == "logistic" else 0.0
        command_lines = {
            "forest": f"{bridge.FOREST} -I {trees}" + (f" -S {plan.seed}" * (plan.seed != 1)),
            "logistic": f"weka.classifiers.functions.Logistic -R {ridge!r}",
        }
        # The current Weka reseeds each link of Mulan's chain in a way that only Mulan's own code repeats.
        reseeded = plan.learner == "cc" and self.weka == "current"
        streamed = plan.learner == "rpc" or (self.engine == "fast" and plan.learner in THESIS_LEARNERS and not reseeded)
        has_kernel = streamed and self.engine == "fast" and self.weka == "thesis" and self.base in command_lines
        return bridge.Recipe(
            weka=self.weka,
            streamed=streamed,
            base=command_lines.get(self.base, self.base),
            kernel=self.base if has_kernel else "weka",
            trees=trees,
            ridge=ridge,
            **vars(plan),
        )

    def check(self, plan: Plan) -> None:
        if self.base not in ("forest", "logistic") or plan.learner.startswith(MEKA_PREFIX):
            bridge.check(self.recipe(plan))

    def takes_weights(self, plan: Plan) -> bool:
        """Whether row weights act as repeated rows would."""
        return plan.learner in bridge.STREAMED_LEARNERS and self.recipe(plan).base.split()[0] in WEIGHING_BASES

    def has_kernel_unused(self, plan: Plan) -> bool:
        return self.recipe(plan).kernel != replace(self, engine="fast").recipe(plan).kernel

    def sharing_key(self, plan: Plan) -> Hashable | None:
        recipe = self.recipe(plan)
        family = "forest" if recipe.kernel == "forest" else recipe.base
        return (recipe.weka, family, plan.seed, plan.skip_unknown) if recipe.streamed else None

    def fit(self, plan: Plan, train: Dataset, threads: int) -> bridge.JavaModel:
        refuse_if_past_the_heap(self.recipe(plan), self.base, train, keeps_models=True)
        with self.naming_the_fast_engine(plan):
            return bridge.fit(self.recipe(plan), train, threads)

    def what_runs(self, plan: Plan, train: Dataset) -> str:
        """For the record: fast, or the library whose own classes do the work."""
        if bridge.is_streamed(self.recipe(plan), train):
            return "fast" if self.engine == "fast" else "weka"
        return "meka" if plan.learner.startswith(MEKA_PREFIX) else "mulan"

    def seconds(self, plan: Plan, data: Dataset) -> float:
        """One training, by a rule of thumb fitted to the thesis's runs."""
        copies, instance_weights = copies_and_weights(data, bootstraps=self.base == "forest")
        labels, rows = len(data.labels), int(copies.sum())
        inputs = len(data.features) + (labels * (labels - 1) / 2 if plan.learner in ("cc", "ecc") else 0)
        on_kernel = self.recipe(plan).kernel != "weka" and instance_weights is None
        if self.base == "logistic":
            inputs += one_hot.input_counts(data.features).sum() - len(data.features)
            each = 6e-8 * (rows + 4 * inputs) * (inputs + 20) * (1 if on_kernel else 7)
        else:
            each = 2e-9 * rows * math.log2(rows + 1) * math.log2(inputs + 2) * self.trees * (1 if on_kernel else 25)
        handling = 4e-8 * (labels * (labels - 1)) ** 2 * (plan.learner == "cc")
        handling += 7e-6 * column_copies(plan.learner, labels)
        return float(0.005 + handling + _whole_models(plan, data) * each)

    @contextmanager
    def naming_the_fast_engine(self, plan: Plan) -> Iterator[None]:
        try:
            yield
        except HeapError as error:
            if self.has_kernel_unused(plan):
                raise HeapError(f"{error}. --engine fast needs far less") from None
            raise


def _whole_models(plan: Plan, data: Dataset) -> float:
    """The base models, each counted by the share of rows that it sees and by how mixed their classes are."""
    bits = encode(data.truth.take(np.arange(0, len(data), max(1, len(data) // _SAMPLED_ROWS))).dense.relations)
    shares = bits.mean(axis=0)
    models, mixed = base_models(plan.learner, len(data.labels)), 4 * shares * (1 - shares)
    if plan.learner != "clr" or models > MAX_MODELS:
        return float(models * mixed.mean())
    only_first = bits.T.astype(np.float32) @ (~bits).astype(np.float32) / len(bits)
    differing = only_first + only_first.T
    duels = np.triu(4 * only_first * only_first.T / np.maximum(differing, 1e-9), 1)
    ends_early = plan.stop_at_empty_pair and np.count_nonzero(differing == 0) > len(shares)
    return float(mixed.sum() + duels.sum() * (0.2 if ends_early else 1))


def answer_together(
    jobs: Sequence[tuple[WekaSetup, Plan]], train: Dataset, x: Floats, threads: int
) -> list[tuple[PairBits, dict[str, Any]]]:
    """Each job's prediction, and the record of what trained its models."""
    for setup, plan in jobs:
        refuse_if_past_the_heap(setup.recipe(plan), setup.base, train, keeps_models=False)
    with jobs[0][0].naming_the_fast_engine(jobs[0][1]):
        answers = bridge.fit_predict([setup.recipe(plan) for setup, plan in jobs], train, x, threads)
    return [
        (answer.predicted, {"engine": setup.what_runs(plan, train), "kernels": list(answer.kernels)})
        for (setup, plan), answer in zip(jobs, answers, strict=True)
    ]


def export(model: bridge.JavaModel) -> Parts:
    parts = model.parts()
    if parts.objects:
        # Better refused now than when the training data is gone.
        bridge.JavaModel(model.weka, parts=parts).restored()
    return {"weka": model.weka, **vars(parts)}


def restore(parts: Parts) -> bridge.JavaModel:
    checks.one_of("weka", parts["weka"], jars.WEKA_VERSIONS)
    stored = bridge.ModelParts(parts["kind"], parts["ints"], parts["doubles"], parts["objects"])
    return bridge.JavaModel(parts["weka"], parts=stored).restored()
