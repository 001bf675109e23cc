"""What cannot be identified for certain is neither stored nor merged."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest
import sklearn
from processes import stored_folds
from samples import learnable
from scipy.stats import norm
from sklearn.base import BaseEstimator
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from lrml_weka import (
    ConsensusRanker,
    Dataset,
    EnsembleRanker,
    LrmlWarning,
    MultiLabelRanker,
    PairBits,
    PairwiseRanker,
    Ranker,
    compare,
    evaluate,
)
from lrml_weka.experiments.runs import Run

X, Y = learnable()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LRML_CACHE_DIR", str(tmp_path))
    return tmp_path


def by_sign(x, sign):
    return PairBits.from_probabilities((sign * (x[:, :, None] - x[:, None, :]) > 0).astype(float))


class Signed(Ranker):
    def learn(self, data):
        pass

    def predict_bits(self, x):
        return by_sign(x, self.sign())


class Underscored(BaseEstimator):
    version = "1"

    def __init__(self, sign_=1):
        self.sign_ = sign_

    def fit(self, X, y):
        return self

    def predict(self, X):
        return -self.sign_ * np.asarray(X)


class Slotted:
    __slots__ = ("sign_",)
    version = "1"
    __init__, fit, predict = Underscored.__init__, Underscored.fit, Underscored.predict


class Ordered(Signed):
    version = "1"

    def __init__(self, signs):
        self.signs = signs

    def sign(self):
        return next(iter(self.signs.values()))


class Called(Signed):
    version = "1"

    def __init__(self, function):
        self.function = function

    def sign(self):
        return self.function()


class OwnThreshold(Signed):
    version = "1"

    def __init__(self, threshold=0.1):
        self.threshold = threshold

    def sign(self):
        return 1 if self.threshold < 0.2 else -1


def on_the_class(value):
    class Made(Signed):
        version, direction = "1", value

        def sign(self):
            return self.direction

    return Made()


def in_a_closure(value):
    class Made(Signed):
        version = "1"

        def sign(self):
            return value

    return Made()


def frozen(sign):
    tree = DecisionTreeClassifier().fit(X, sign * X[:, 0] > 0)
    return PairwiseRanker(base=FrozenEstimator(tree))


def behind_a_lambda(sign):
    return MultiLabelRanker(base=make_pipeline(FunctionTransformer(lambda x: x * (sign > 0)), LogisticRegression()))


DIFFERING = {
    "frozen": frozen,
    "lambda in a base": behind_a_lambda,
    "lambda as a setting": lambda sign: Called(lambda: sign),
    "underscore": Underscored,
    "slots": Slotted,
    "slots in an ensemble": lambda sign: EnsembleRanker(Slotted(sign), members=2),
    "class attribute": on_the_class,
    "closure": in_a_closure,
    "dict order": lambda sign: Ordered(dict(sorted({"a": -1, "b": 1}.items(), reverse=sign > 0))),
    "own threshold": lambda sign: OwnThreshold(0.1 if sign > 0 else 0.3),
}


def tau(ranker, data=(X, Y), **options):
    return evaluate(ranker, data, folds=2, curve=False, progress=False, **options).scores["kendall_tau"]


@pytest.mark.filterwarnings("ignore:.*is not stored")
@pytest.mark.parametrize("make", DIFFERING.values(), ids=DIFFERING)
def test_rankers_that_differ_share_no_result(make):
    alone = [tau(make(sign), cache=False) for sign in (1, -1)]
    assert alone[0] != alone[1]
    assert [tau(make(sign)) for sign in (1, -1)] == alone
    together = compare([make(1), make(-1)], (X, Y), folds=2, cache=False, progress=False)
    assert [result.scores["kendall_tau"] for result in together.results] == alone


def test_a_bound_method_is_not_stored_and_the_result_says_so(cache):
    for spread, expected in ((0.3, 0.951), (100, 0.507)):
        ranker = MultiLabelRanker(base=KNeighborsClassifier(50, weights=norm(0, spread).pdf))
        with pytest.warns(LrmlWarning, match="is not stored"):
            result = evaluate(ranker, "iris", folds=2, curve=False, progress=False)
        assert result.scores["product"] == pytest.approx(expected, abs=5e-4)
        assert result.to_json()["stored"] is False
    assert not stored_folds(cache)


def test_what_is_certain_is_stored_once_and_merged(cache):
    def make():
        return MultiLabelRanker(base=make_pipeline(StandardScaler(), LogisticRegression(C=2)))

    for ranker in (make(), make(), on_the_class(1), on_the_class(1), Underscored(), Underscored()):
        assert "stored" not in evaluate(ranker, (X, Y), folds=2, progress=False).to_json()
    assert len(stored_folds(cache)) == 6
    assert len(compare([make(), make()], (X, Y), folds=2, progress=False).rankers) == 1


def test_names_and_frames_are_in_the_key():
    def key(x, y):
        return Run(Dataset(x, y), ConsensusRanker()).key

    def named(cells, names):
        return pd.DataFrame(cells, columns=list(names))

    keys = [key(X, Y), key(named(X, ["A1", "A2", "A3"]), Y), key(named(X, "abc"), Y), key(named(X, "bac"), Y)]
    keys += [key(X, named(Y, "abc")), key(X, named(Y, "bac"))]
    with sklearn.config_context(transform_output="pandas"):
        keys.append(key(X, Y))
    assert len(set(keys)) == len(keys)
    assert key(X, Y) == keys[0]


def test_a_new_fact_about_rows_is_one_field():
    distributed = pytest.importorskip("distributed")

    @dataclass(frozen=True, eq=False)
    class Timed(Dataset):
        hours: np.ndarray | None = None

    class Reporting(ConsensusRanker):
        def learn(self, data):
            super().learn(data)
            self.found_ = {"matches": bool((data.hours == data.x[:, 0] * 2).all()), "rows": len(data.hours)}

        def details(self):
            return self.found_

    data = Timed(**vars(Dataset(X, Y)), hours=X[:, 0] * 2)
    assert data.take([3, 1]).hours.tolist() == [X[3, 0] * 2, X[1, 0] * 2]
    assert Run(data, ConsensusRanker()).key != Run(replace(data, hours=X[:, 1]), ConsensusRanker()).key
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        for place in (None, cluster.scheduler_address):
            result = evaluate(Reporting(), data, folds=3, scheduler=place, cache=False, progress=False)
            assert [fold.details for fold in result.folds] == [{"matches": True, "rows": 40}] * 3
