"""BR, CC, CLR and RPC over any scikit-learn classifier."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone, is_classifier
from sklearn.utils import get_tags
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import has_fit_parameter

from lrml_weka.classifier.learners import BINARY_LEARNERS
from lrml_weka.classifier.plan import Plan
from lrml_weka.data import one_hot
from lrml_weka.data.examples import UNKNOWN, CoupledBits, Examples, Prediction
from lrml_weka.errors import InputError
from lrml_weka.orders.types import Bools, Floats, Ints


@dataclass(frozen=True)
class ScikitSetup:
    plan: Plan
    base: Any

    def check(self) -> None:
        base, learner = self.base, self.plan.learner
        if isinstance(base, type) or not hasattr(base, "__sklearn_tags__") or not is_classifier(base):
            raise InputError(f"base must be an instance of a scikit-learn classifier, not {base!r}")
        if learner not in (*BINARY_LEARNERS, "rpc"):
            raise InputError(f"{learner} runs in Java and needs a Weka base; br, cc and clr take scikit-learn's")

    @property
    def takes_weights(self) -> bool:
        return bool(has_fit_parameter(self.base, "sample_weight"))

    def fit(self, train: Examples, threads: int) -> "ScikitModels":
        return ScikitModels(self.base, self.plan, train, threads)


@dataclass(frozen=True)
class _Problem:
    """Predict the label `target`."""

    target: int
    #: A column; only rows on which it differs from the target count.
    rival: int | None = None
    #: How many links of the chain come earlier, and so are inputs.
    position: int = 0


class ScikitModels:
    """Features are one-hot. A missing value stays NaN if the base takes that, and is the mean otherwise."""

    def __init__(self, base: Any, plan: Plan, train: Examples, threads: int) -> None:
        self.plan, self.features = plan, train.features
        self.is_wide = one_hot.is_wide(train.features, len(train))
        self.means = one_hot.feature_means(train.x if self.is_wide else one_hot.dense(train.features, train.x))
        self.columns = train.labels
        unseeded = [
            name for name, value in base.get_params().items() if name.endswith("random_state") and value is None
        ]
        (seeded := clone(base)).set_params(**dict.fromkeys(unseeded, plan.seed))
        self.keeps_nan = get_tags(base).input_tags.allow_nan or (not self.is_wide and _fits_with_gaps(seeded, train))
        inputs, bits = self._inputs(train.x), None if isinstance(train.bits, CoupledBits) else train.bits == 1
        examples = _coupled_rows(train.bits) if isinstance(train.bits, CoupledBits) else _dense_rows(train)

        def train_one(problem: _Problem) -> Any:
            rows, classes = examples(problem)
            if classes.min() == classes.max():
                return bool(classes[0])
            weights = {} if train.weights is None else {"sample_weight": train.weights[rows]}
            known = inputs if bits is None else self._with_earlier(inputs, bits, problem)
            return clone(seeded).fit(known[rows], classes.astype(int), **weights)

        problems = []
        for problem in _problems(plan, self.columns):
            if len(examples(problem)[0]):
                problems.append(problem)
            elif plan.stop_at_empty_pair and problem.rival is not None:
                break
        models = Parallel(threads, prefer="threads")(map(delayed(train_one), problems))
        self.models = dict(zip(problems, models, strict=True))

    def predict(self, x: Floats) -> Prediction:
        """A column without a model is undecided."""
        inputs = self._inputs(x)
        bits, confidences = np.zeros((len(x), self.columns), bool), np.full((len(x), self.columns), 0.5)
        votes = np.zeros((len(x), self.columns + 1))
        for problem, model in self.models.items():
            bit, confidence = _answer(model, self._with_earlier(inputs, bits, problem))
            if self.plan.learner == "clr":
                # The last column is the virtual label, which parts the set bits from the others.
                votes[:, problem.target] += bit
                votes[:, -1 if problem.rival is None else problem.rival] += ~bit
                continue
            bits[:, problem.target], confidences[:, problem.target] = bit, confidence
            if problem.rival is not None:
                bits[:, problem.rival], confidences[:, problem.rival] = ~bit, 1 - confidence
        if self.plan.learner == "clr":
            known = [problem.target for problem in self.models if problem.rival is None]
            bits[:, known], confidences[:, known] = votes[:, known] >= votes[:, -1:], votes[:, known] / self.columns
        return Prediction(bits, confidences)

    def texts(self, labels: Sequence[str]) -> list[tuple[str, str]]:
        raise InputError("only Weka's models have a text, and this base is scikit-learn's: give a Weka command line")

    def _inputs(self, x: Floats) -> Any:
        if self.is_wide:
            return one_hot.sparse_rows(self.features, x, self.means)
        inputs = one_hot.dense(self.features, x)
        return inputs if self.keeps_nan else np.where(np.isnan(inputs), self.means, inputs)

    def _with_earlier(self, inputs: Any, bits: Bools, problem: _Problem) -> Any:
        if not problem.position:
            return inputs
        earlier = bits[:, list(self.plan.chain[: problem.position])]
        return (
            sparse.hstack([inputs, sparse.csr_array(earlier)], "csr") if self.is_wide else np.hstack([inputs, earlier])
        )


def _fits_with_gaps(base: Any, train: Examples) -> bool:
    """The tags of a pipeline or a search do not say whether it takes missing values, so it is tried on some."""
    has_gaps = np.isnan(train.x).any(axis=1)
    if not has_gaps.any() or not any(hasattr(part, "fit") for part in base.get_params().values()):
        return False
    rows = np.concatenate([np.resize(np.flatnonzero(has_gaps), 100), np.resize(np.arange(len(train)), 400)])
    try:
        clone(base).fit(one_hot.dense(train.features, train.x[rows]), np.arange(len(rows)) % 2)
    except ValueError:
        return False
    return True


#: A problem's training rows, and their classes.
_RowsOf = Callable[[_Problem], tuple[Ints, Bools]]


def _dense_rows(train: Examples) -> _RowsOf:
    bits, usable = train.matrix == 1, train.matrix != UNKNOWN

    def rows_of(problem: _Problem) -> tuple[Ints, Bools]:
        target, rival = problem.target, problem.rival
        rows = usable[:, target]
        rows = rows if rival is None else rows & usable[:, rival] & (bits[:, target] != bits[:, rival])
        return np.flatnonzero(rows), bits[rows, target]

    return rows_of


def _coupled_rows(held: CoupledBits) -> _RowsOf:
    starts, rows, bits = held.by_couple()

    def rows_of(problem: _Problem) -> tuple[Ints, Bools]:
        couple, side = divmod(problem.target, 2)
        known = np.arange(starts[couple], starts[couple + 1])
        known = known if problem.rival is None else known[bits[known, 0] != bits[known, 1]]
        return rows[known], bits[known, side]

    return rows_of


def _problems(plan: Plan, columns: int) -> list[_Problem]:
    if plan.learner == "rpc":
        return [_Problem(column, column + 1) for column in range(0, columns, 2)]
    if plan.learner == "cc":
        return [_Problem(column, None, position) for position, column in enumerate(plan.chain)]
    duels = combinations(range(columns), 2) if plan.learner == "clr" else ()
    return [*map(_Problem, range(columns)), *(_Problem(first, second) for first, second in duels)]


def _answer(model: Any, inputs: Any) -> tuple[Bools, Floats]:
    if isinstance(model, bool):
        return np.full(inputs.shape[0], model), np.full(inputs.shape[0], float(model))
    bit = model.predict(inputs) == 1
    if hasattr(model, "predict_proba"):
        return bit, model.predict_proba(inputs)[:, 1]
    return bit, expit(model.decision_function(inputs)) if hasattr(model, "decision_function") else bit.astype(float)
