"""Train and predict in Java."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import jpype
import numpy as np
from numpy.typing import NDArray

from lrml_weka.data.examples import Examples, Prediction
from lrml_weka.data.schema import Feature
from lrml_weka.errors import InputError, RunError
from lrml_weka.jvm import arrays
from lrml_weka.jvm.calls import ClassFinder, Held, MissingJarError, Result, call
from lrml_weka.jvm.overflow import overflow_explained
from lrml_weka.jvm.weights import as_weka_counts
from lrml_weka.orders.types import Floats

FOREST = "weka.classifiers.trees.RandomForest"
STREAMED_LEARNERS = ("br", "cc", "clr", "rpc")


@dataclass(frozen=True)
class Recipe:
    """The fields of Java's `lrml.core.Recipe`, and where it is to run."""

    weka: str
    #: Whether the bridge's own stream of binary problems runs it, rather than Mulan or MEKA.
    streamed: bool
    learner: str
    base: str
    kernel: str
    trees: int
    ridge: float
    chain: tuple[int, ...]
    stop_at_empty_pair: bool
    #: Any other than 1 replaces the seed of a base classifier, or of a learner, that draws.
    seed: int = 1


@dataclass(frozen=True, eq=False)
class ModelParts:
    kind: str
    ints: NDArray[np.int32]
    doubles: Floats
    objects: bytes


class JavaModel:
    """A trained model in the JVM. It pickles as its parts, and returns to Java when next used."""

    def __init__(self, weka: str, handle: Held | None = None, parts: ModelParts | None = None) -> None:
        self.weka = weka
        self._handle = handle
        self._parts = parts
        self._restoring = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return JavaModel, (self.weka, None, self.parts())

    @property
    def _model(self) -> Any:
        return self._handle and self._handle.java_object

    def parts(self) -> ModelParts:
        def export(_: ClassFinder) -> ModelParts:
            parts = self._model.export()
            ints, doubles = np.array(parts.ints(), np.int32), np.array(parts.doubles(), np.float64)
            return ModelParts(str(parts.kind()), ints, doubles, bytes(memoryview(parts.objects())))

        return self._parts or call(self.weka, export)

    def restored(self) -> "JavaModel":
        """Read the parts into Java now, through the allow-list."""

        def restore(find: ClassFinder, parts: ModelParts) -> Held:
            stored = [
                jpype.JArray(jpype.JInt)(parts.ints),
                jpype.JArray(jpype.JDouble)(parts.doubles),
                jpype.JArray(jpype.JByte)(np.frombuffer(parts.objects, np.int8)),
            ]
            return Held(find("lrml.Bridge").restore(parts.kind, *stored))

        with self._restoring:
            if (parts := self._parts) is not None:
                self._handle = call(self.weka, lambda find: restore(find, parts))
                self._parts = None
        return self

    def predict(self, features: Sequence[Feature], x: Floats, labels: int) -> Prediction:
        self.restored()
        return call(self.weka, lambda find: _from_java(self._model.predict(arrays.table(find, features, x)), labels))

    def texts(self, features: Sequence[str], labels: Sequence[str]) -> list[tuple[str, str]]:
        """Return what each of Weka's base models predicts, and its own text with these names. Kernels have none."""

        def work(find: ClassFinder) -> list[tuple[str, str]]:
            names = find("lrml.core.Names")(*(jpype.JArray(jpype.JString)(list(each)) for each in (features, labels)))
            return [(str(text.heading()), str(text.body()).strip("\n")) for text in self._model.texts(names)]

        self.restored()
        return call(self.weka, work)


@cache
def check(recipe: Recipe) -> None:
    """Refuse an unknown class or option."""
    _call_for(recipe, lambda find: find("lrml.Bridge").check(_recipe(find, recipe)))


def fit(recipe: Recipe, train: Examples, threads: int) -> JavaModel:
    route = _Route.of(recipe, train)

    def work(find: ClassFinder) -> Held:
        bridge = find("lrml.Bridge")
        if route.streamed:
            return Held(bridge.fitBinaryModels(route.examples(find, train), _recipe(find, recipe), threads))
        return Held(bridge.fitLibrary(*arrays.labelled_table(find, train), _recipe(find, recipe)))

    with overflow_explained(train):
        return JavaModel(recipe.weka, handle=_call_for(recipe, work))


def fit_predict(recipes: Sequence[Recipe], train: Examples, x: Floats, threads: int) -> list[Prediction]:
    """Predict `x` for each recipe and keep no model. Streamed recipes share the models that they have in common."""
    groups: dict[_Route, list[Recipe]] = {}
    for recipe in dict.fromkeys(recipes):
        groups.setdefault(_Route.of(recipe, train), []).append(recipe)
    predictions: dict[Recipe, Prediction] = {}
    with overflow_explained(train):
        for route, group in groups.items():
            predictions.update(zip(group, _fit_predict(route, group, train, x, threads), strict=True))
    return [predictions[recipe] for recipe in recipes]


def is_streamed(recipe: Recipe, train: Examples) -> bool:
    return _Route.of(recipe, train).streamed


def tree_sizes(recipe: Recipe, train: Examples, enough: int) -> list[int]:
    """The nodes of one tree for each of the first binary problems, until they add up to `enough`."""
    route = _Route.of(recipe, train)

    def work(find: ClassFinder) -> list[int]:
        return list(map(int, find("lrml.Bridge").treeSizes(route.examples(find, train), _recipe(find, recipe), enough)))

    return call("thesis", work)


class _Route(NamedTuple):
    """What recipes must have in common to go to Java in one call."""

    weka: str
    streamed: bool
    bootstraps: bool

    @classmethod
    def of(cls, recipe: Recipe, train: Examples) -> "_Route":
        can_stream, weighs = recipe.learner in STREAMED_LEARNERS, train.weights is not None
        if train.has_gaps and not can_stream:
            raise InputError(f"{recipe.learner} cannot skip missing label values: use br, cc or clr")
        if weighs and not can_stream:
            raise InputError(f"{recipe.learner} cannot use row weights: use br, cc or clr")
        # Mulan's learners cannot skip rows, rescale one model's weights or take a lone label, so the stream stands in.
        streamed = recipe.streamed or train.has_gaps or weighs or (can_stream and train.labels == 1)
        return cls(recipe.weka, streamed, weighs and recipe.base.split()[0] == FOREST)

    def examples(self, find: ClassFinder, train: Examples) -> Any:
        return arrays.examples(find, as_weka_counts(train, self.bootstraps))


def _fit_predict(route: _Route, recipes: list[Recipe], train: Examples, x: Floats, threads: int) -> list[Prediction]:
    def work(find: ClassFinder) -> list[Prediction]:
        bridge, converted = find("lrml.Bridge"), [_recipe(find, recipe) for recipe in recipes]
        test = arrays.table(find, train.features, x)
        if route.streamed:
            together = find("java.util.ArrayList")(converted)
            predictions = bridge.stream(route.examples(find, train), test, together, threads)
        else:
            labelled = arrays.labelled_table(find, train)
            predictions = [bridge.fitLibrary(*labelled, recipe).predictAndDiscard(test) for recipe in converted]
        return [_from_java(prediction, train.labels) for prediction in predictions]

    return call(route.weka, work)


def _call_for(recipe: Recipe, work: Callable[[ClassFinder], Result]) -> Result:
    try:
        return call(recipe.weka, work)
    except MissingJarError as error:
        raise MissingJarError(f"{recipe.learner} over {recipe.base}: {error}") from None


def _recipe(find: ClassFinder, recipe: Recipe) -> Any:
    chain = jpype.JArray(jpype.JInt)(list(recipe.chain))
    settings = recipe.learner, recipe.base, recipe.kernel, recipe.trees, recipe.ridge
    return find("lrml.core.Recipe")(*settings, chain, recipe.stop_at_empty_pair, recipe.seed)


def _from_java(prediction: Any, labels: int) -> Prediction:
    bits = np.array(prediction.bits, bool).reshape(labels, -1).T
    confidences = np.array(prediction.confidences, np.float64).reshape(labels, -1).T
    if np.isnan(confidences).any():
        raise RunError("the base classifier gave undefined probabilities: rescale very large features")
    # Sums of probabilities can pass 1 by a rounding error.
    return Prediction(bits, confidences.clip(0, 1), tuple(str(kernel) for kernel in prediction.kernels()))
