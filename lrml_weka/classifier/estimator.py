"""Mulan's and MEKA's learners as a scikit-learn classifier."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from lrml_weka import checks
from lrml_weka.classifier import inputs
from lrml_weka.classifier.learners import (
    BINARY_LEARNERS,
    ENGINES,
    MAX_MODELS,
    MAX_TREES,
    MEKA_PREFIX,
    MULAN_LEARNERS,
    model_count,
)
from lrml_weka.classifier.plan import Plan
from lrml_weka.classifier.scikit import ScikitModels, ScikitSetup
from lrml_weka.classifier.weka import WekaModels, WekaSetup
from lrml_weka.data.examples import Examples, Prediction
from lrml_weka.data.schema import Schema
from lrml_weka.errors import InputError
from lrml_weka.jvm import jars
from lrml_weka.orders.tables import PROTOCOLS
from lrml_weka.orders.types import Floats


class MultiLabelClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A multi-label learner of Mulan or MEKA over a classifier of Weka, in one Java that keeps running.

    Parameters
    ----------
    learner : str, default="br"
        br, cc, clr, ecc, lp, rakel, ps, mlknn, or a MEKA command line.
    base : str or classifier, default="forest"
        forest, logistic, a Weka command line, or a `Classifier` of python-weka-wrapper3.
        br, cc and clr also take any scikit-learn classifier.
    ridge : float, default=1e-8
        The ridge of `base="logistic"`.
    trees : int, default=10
        The size of `base="forest"`.
    weka : {"thesis", "current"}, default="thesis"
        Weka 3.7.10, or 3.9. MEKA and `Classifier` objects always run on the current one.
    engine : {"fast", "mulan"}, default="fast"
        Both give the same bits. Learners other than br, cc and clr always run on their own library.
    chain : sequence of int, default=None
        For cc, the order of the labels, counted from 0.
    seed : int, default=1
        Seeds the base. A scikit-learn classifier gets it where its `random_state` is None.
    protocol : {"corrected", "thesis"}, default="corrected"
        "thesis" gives clr the fault of Mulan 1.5.0: after two labels that never differ, no later two vote.
    n_jobs : int, default=None
        Threads for the fast engine and for scikit-learn bases; -1 for all cores.

    Attributes
    ----------
    labels_ : tuple of str
        The labels' names, in the order of every prediction.
    classes_ : ndarray of shape (labels, 2)
        Each label's values, 0 and 1.
    n_features_in_, feature_names_in_
        As in scikit-learn.

    Examples
    --------
    >>> X, Y = [[0], [1], [8], [9]], [[1, 0], [1, 0], [0, 1], [0, 1]]
    >>> MultiLabelClassifier("cc", base="logistic").fit(X, Y).predict([[7]])
    array([[0, 1]])
    """

    _learners: ClassVar[tuple[str, ...]] = MULAN_LEARNERS
    schema_: Schema
    models_: WekaModels | ScikitModels
    labels_: tuple[str, ...]
    classes_: NDArray[np.int64]
    n_features_in_: int
    feature_names_in_: NDArray[np.object_]

    def __init__(
        self,
        learner: str = "br",
        *,
        base: Any = "forest",
        ridge: float = 1e-8,
        trees: int = 10,
        weka: str = "thesis",
        engine: str = "fast",
        chain: Sequence[int] | None = None,
        seed: int = 1,
        protocol: str = "corrected",
        n_jobs: int | None = None,
    ) -> None:
        self.learner = learner
        self.base = base
        self.ridge = ridge
        self.trees = trees
        self.weka = weka
        self.engine = engine
        self.chain = chain
        self.seed = seed
        self.protocol = protocol
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn which labels a row has.

        Parameters
        ----------
        X : array, sparse matrix or data frame of shape (rows, features)
            NaN is missing. Columns of text or categories are nominal.
        y : array, sparse matrix or data frame of shape (rows, labels)
            0 or 1. br, cc and clr also take NaN, and train that label's models without the row.
        sample_weight : array of shape (rows,), default=None
            A row of weight 2 counts as two rows. A learner or base that cannot use weights refuses them.

        Returns
        -------
        self
        """
        schema, examples = inputs.training_rows(X, y, sample_weight)
        check_settings(self, examples.labels)
        if self.learner not in BINARY_LEARNERS:
            inputs.refuse_gaps(schema, examples, self.learner)
        if examples.weights is not None and not setup_of(self, examples.labels).takes_weights:
            if np.ptp(examples.weights):
                raise InputError(
                    f"{self.learner} over this base cannot use row weights: leave out sample_weight, "
                    "or use br, cc or clr over forest or logistic"
                )
            examples = replace(examples, weights=None)
        train(self, schema, examples)
        return self

    def predict(self, X: Any) -> NDArray[np.int64]:
        """Predict each row's labels.

        Parameters
        ----------
        X : array, sparse matrix or data frame
            New rows. Named columns are matched by name.

        Returns
        -------
        ndarray of shape (rows, labels)
            0 or 1, as the learner decides. For some, such as clr, that is no threshold on `predict_proba`.
        """
        return self._prediction(X).bits.astype(np.int64)

    def predict_proba(self, X: Any) -> Floats:
        """Say how sure the learner is that a row has each label.

        Parameters
        ----------
        X : array, sparse matrix or data frame
            New rows. Named columns are matched by name.

        Returns
        -------
        ndarray of shape (rows, labels)
            From 0 to 1: a probability for br and cc, and a share of the votes for clr and the ensembles.
            lp, ps and MEKA's chains and power sets give little more than their 0 or 1.
        """
        return self._prediction(X).confidences

    def to_text(self) -> str:
        """Show what was learnt.

        Returns
        -------
        str
            Weka's own text of each base model, under its label's name. The fast engine's forest and logistic are
            no models of Weka's, so those need `engine="mulan"`.
        """
        check_is_fitted(self)
        return "\n\n".join(f"== {heading} ==\n\n{text}" for heading, text in self.models_.texts(self.labels_))

    def _prediction(self, X: Any) -> Prediction:
        check_is_fitted(self)
        return self.models_.predict(inputs.new_rows(X, self.schema_, type(self).__name__))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.input_tags.sparse = tags.target_tags.multi_output = tags.classifier_tags.multi_label = True
        tags.target_tags.single_output = tags.classifier_tags.multi_class = False
        if hasattr(self.base, "__sklearn_tags__") and not isinstance(self.base, type):
            tags.non_deterministic = self.base.__sklearn_tags__().non_deterministic
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = copy.copy(super().__getstate__())
        return state | portable_base(self.base)


def portable_base(base: Any) -> dict[str, str]:
    """Return the settings that stand for a wrapper's Classifier, which a process without a JVM cannot unpickle."""
    return {"base": command_line(base), "weka": "current"} if hasattr(base, "to_commandline") else {}


def command_line(base: Any) -> str:
    return str(base.to_commandline() if hasattr(base, "to_commandline") else base).strip()


def weka_version(classifier: MultiLabelClassifier) -> str | None:
    """Return the version of Weka that the classifier runs on, or None if its base is scikit-learn's."""
    if hasattr(classifier.base, "fit"):
        return None
    # A wrapper's Classifier object is the current Weka's, and so are its options.
    is_current = hasattr(classifier.base, "to_commandline") or str(classifier.learner).startswith(MEKA_PREFIX)
    return "current" if is_current else classifier.weka


def setup_of(classifier: MultiLabelClassifier, labels: int) -> WekaSetup | ScikitSetup:
    """Return what trains the classifier's models, once its settings have been checked."""
    learner, chain = classifier.learner, range(labels) if classifier.chain is None else classifier.chain
    plan = Plan(
        learner,
        int(classifier.seed),
        chain=tuple(map(int, chain)) if learner == "cc" else (),
        stop_at_empty_pair=learner == "clr" and classifier.protocol == "thesis",
    )
    if (weka := weka_version(classifier)) is None:
        return ScikitSetup(plan, classifier.base)
    return WekaSetup(plan, command_line(classifier.base), classifier.trees, classifier.ridge, weka, classifier.engine)


def check_settings(classifier: MultiLabelClassifier, labels: int) -> None:
    """Raise `InputError` for a bad setting, before any work starts."""
    _check_learner(classifier, labels)
    checks.one_of("weka", classifier.weka, jars.WEKA_VERSIONS)
    checks.one_of("engine", classifier.engine, ENGINES)
    checks.one_of("protocol", classifier.protocol, PROTOCOLS)
    checks.whole_number("trees", classifier.trees, high=MAX_TREES)
    checks.whole_number("seed", classifier.seed, low=0)
    checks.number("ridge", classifier.ridge, 0)
    checks.threads(classifier.n_jobs)
    base = classifier.base
    if not (base.strip() if isinstance(base, str) else hasattr(base, "fit") or hasattr(base, "to_commandline")):
        raise InputError(
            "base must be forest, logistic, a Weka command line, a scikit-learn classifier or a Classifier of "
            f"python-weka-wrapper3, not {base!r}"
        )
    setup_of(classifier, labels).check()


def _check_learner(classifier: MultiLabelClassifier, labels: int) -> None:
    learner, chain = classifier.learner, classifier.chain
    if learner not in classifier._learners and not str(learner).startswith(MEKA_PREFIX):
        raise InputError(
            f"unknown learner {learner!r}: use {', '.join(MULAN_LEARNERS)}, "
            "or a MEKA command line such as meka.classifiers.multilabel.CC"
        )
    if labels < (fewest := 4 if learner == "rakel" else 1 if learner in BINARY_LEARNERS else 2):
        raise InputError(f"{learner} needs at least {fewest} labels, not {labels}: use br")
    if chain is not None and learner != "cc":
        raise InputError(f"chain is an option of cc, not of {learner}")
    if chain is not None and not (hasattr(chain, "__len__") and len(chain) == labels and {*chain} == {*range(labels)}):
        raise InputError(f"chain must name each of the binary labels 0 to {labels - 1} once")
    if (models := model_count(learner, labels)) > MAX_MODELS:
        raise InputError(f"{labels:,} labels need {models:,} models, over the limit of {MAX_MODELS:,}: use br")


def train(classifier: MultiLabelClassifier, schema: Schema, examples: Examples) -> None:
    """Fit a classifier whose settings have been checked, on rows that have been."""
    threads = effective_n_jobs(classifier.n_jobs)
    keep_models(classifier, schema, setup_of(classifier, examples.labels).fit(examples, threads))


def keep_models(classifier: MultiLabelClassifier, schema: Schema, models: WekaModels | ScikitModels) -> None:
    """Set all that a fitted classifier has."""
    classifier.schema_, classifier.models_, classifier.labels_ = schema, models, schema.labels
    classifier.classes_ = np.tile([0, 1], (len(schema.labels), 1))
    classifier.n_features_in_ = len(schema.features)
    classifier.__dict__.pop("feature_names_in_", None)
    if schema.named_features:
        classifier.feature_names_in_ = np.array([feature.name for feature in schema.features], dtype=object)
