"""BR, CC, CLR and RPC over any scikit-learn classifier."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from scipy import sparse
from scipy.special import expit
from sklearn.base import clone, is_classifier
from sklearn.utils import get_tags

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import PairBits, encode
from lrml_weka.orders.types import Bools, Floats
from lrml_weka.rankers import design
from lrml_weka.rankers.pairs.plan import Plan
from lrml_weka.rankers.registry import THESIS_LEARNERS


def check(base: Any, plan: Plan) -> None:
    if isinstance(base, type) or not hasattr(base, "__sklearn_tags__") or not is_classifier(base):
        raise InputError(f"base must be an instance of a scikit-learn classifier, not {base!r}")
    if plan.learner not in (*THESIS_LEARNERS, "rpc"):
        raise InputError(f"{plan.learner} runs in Java and needs a Weka base; br, cc, clr and rpc take scikit-learn's")


@dataclass(frozen=True)
class _Problem:
    """Predict the pair column `target`."""

    target: int
    #: A column; only rows on which it differs from the target count.
    rival: int | None = None
    #: How many links of the chain come earlier, and so are inputs.
    position: int = 0


class ScikitModels:
    """Features are one-hot. A missing value stays NaN if the base takes that, and is the mean otherwise."""

    def __init__(self, base: Any, plan: Plan, train: Dataset, threads: int) -> None:
        self.plan, self.features = plan, train.features
        self.is_wide = design.is_wide(train.features, len(train))
        self.keeps_nan = get_tags(base).input_tags.allow_nan
        self.means = design.feature_means(train.x if self.is_wide else design.one_hot(train.features, train.x))
        inputs, bits = self._inputs(train.x), encode(train.relations)
        usable = encode(train.preferences.known) if plan.skip_unknown else np.ones_like(bits)
        self.columns = bits.shape[1]
        unseeded = [
            name for name, value in base.get_params().items() if name.endswith("random_state") and value is None
        ]
        seeded = clone(base).set_params(**dict.fromkeys(unseeded, plan.seed))

        def rows_of(problem: _Problem) -> Bools:
            target, rival = problem.target, problem.rival
            rows = usable[:, target]
            return np.asarray(rows if rival is None else rows & usable[:, rival] & (bits[:, target] != bits[:, rival]))

        def train_one(problem: _Problem) -> Any:
            rows = rows_of(problem)
            classes = bits[rows, problem.target].astype(int)
            if classes.min() == classes.max():
                return bool(classes[0])
            return clone(seeded).fit(self._with_earlier(inputs, bits, problem)[rows], classes)

        problems = []
        for problem in _problems(plan, self.columns):
            if rows_of(problem).any():
                problems.append(problem)
            elif plan.stop_at_empty_pair and problem.rival is not None:
                break
        models = Parallel(threads, prefer="threads")(map(delayed(train_one), problems))
        self.models = dict(zip(problems, models, strict=True))

    def predict(self, x: Floats) -> PairBits:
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
        return PairBits(bits, confidences)

    def _inputs(self, x: Floats) -> Any:
        if self.is_wide:
            return design.sparse_one_hot(self.features, x, self.means)
        inputs = design.one_hot(self.features, x)
        return inputs if self.keeps_nan else np.where(np.isnan(inputs), self.means, inputs)

    def _with_earlier(self, inputs: Any, bits: Bools, problem: _Problem) -> Any:
        if not problem.position:
            return inputs
        earlier = bits[:, list(self.plan.chain[: problem.position])]
        return (
            sparse.hstack([inputs, sparse.csr_array(earlier)], "csr") if self.is_wide else np.hstack([inputs, earlier])
        )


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
