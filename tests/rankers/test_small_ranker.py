"""What a newcomer sees of a ranker, and what reaches one through scikit-learn."""

import inspect
import sys
from typing import ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sklearn
from processes import run
from samples import learnable
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lrml_weka import (
    ConsensusRanker,
    EnsembleRanker,
    LrmlWarning,
    MallowsRanker,
    MulanKFold,
    MultiLabelRanker,
    PairBits,
    Ranker,
    evaluate,
    load_model,
    read_dataset,
    save_model,
)
from lrml_weka.rankers import building

X, Y = learnable()
QUIET = {"progress": False, "cache": False}


class Recorder(ConsensusRanker):
    seen: ClassVar[list] = []

    def learn(self, data):
        self.seen.append((data.groups, sklearn.get_config()["assume_finite"]))
        super().learn(data)


@pytest.fixture
def seen():
    Recorder.seen.clear()
    return Recorder.seen


@pytest.mark.parametrize(
    "name", ["cost", "details", "check", "describe", "decode", "advice", "version", "uses", "settings"]
)
def test_a_parameter_may_have_any_name(name):
    def learn(self, data):
        self.shares_ = data.relations.mean(axis=0)

    def init(self, **given):
        vars(self).update(given)

    keyword = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=1)
    init.__signature__ = inspect.Signature([inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY), keyword])
    body = {
        "__init__": init,
        "learn": learn,
        "predict_bits": lambda self, x: PairBits.from_probabilities([self.shares_] * len(x)),
    }
    ranker = type("Mine", (Ranker,), body)(**{name: 2})
    assert evaluate(ranker, (X, Y), folds=2, **QUIET).ranker == f"Mine {name}=2"
    assert ranker.fit(X, Y).score(X, Y) > 0
    assert EnsembleRanker(ranker, members=2).fit(X, Y).predict(X).shape == Y.shape


@pytest.mark.parametrize(
    "around",
    [
        lambda ranker: make_pipeline(StandardScaler(), ranker),
        lambda ranker: GridSearchCV(ranker, {"decoder": ["total"]}, cv=2),
        lambda ranker: GridSearchCV(make_pipeline(StandardScaler(), ranker), {}, cv=MulanKFold(2, grouped=True)),
    ],
)
def test_groups_reach_a_ranker_inside(around, seen):
    groups = np.arange(60) // 4
    evaluate(around(Recorder()), (X, Y), folds=2, groups=groups, **QUIET)
    with sklearn.config_context(enable_metadata_routing=True):
        around(Recorder()).fit(X, Y, groups=groups)
    assert len(seen) >= 3
    assert all(found is not None and 1 < np.bincount(found).max() <= 4 for found, _ in seen)


def test_mulans_folds_under_metadata_routing():
    groups = np.arange(60) // 4
    plain = cross_val_score(MallowsRanker(), X, Y, cv=MulanKFold(3, grouped=True), groups=groups)
    with sklearn.config_context(enable_metadata_routing=True):
        routed = cross_val_score(MallowsRanker(), X, Y, cv=MulanKFold(3, grouped=True), params={"groups": groups})
        assert len(cross_val_score(MallowsRanker(), X, Y, cv=MulanKFold(3))) == 3
    assert routed.tolist() == plain.tolist()


def test_scikit_learns_settings_reach_our_threads(seen):
    class Watching(LogisticRegression):
        def fit(self, X, y):
            seen.append((None, sklearn.get_config()["assume_finite"]))
            return super().fit(X, y)

    with sklearn.config_context(assume_finite=True):
        evaluate(Recorder(), (X, Y), folds=2, jobs=2, **QUIET)
        MultiLabelRanker(base=Watching(), n_jobs=2).fit(X, Y)
    assert [setting for _, setting in seen] == [True] * 8


def test_a_pipeline_base_sees_missing_values_if_it_can_take_them():
    is_missing = np.arange(200) % 2 == 0
    x = np.where(is_missing, np.nan, 1.0)[:, None]
    y = np.where(is_missing[:, None], [1, 2], [2, 1])
    for steps, expected in (
        ([SimpleImputer(add_indicator=True), LogisticRegression()], 1),
        ([StandardScaler(), HistGradientBoostingClassifier(max_iter=5)], 1),
        ([StandardScaler(), LogisticRegression()], 0),
    ):
        assert MultiLabelRanker(base=make_pipeline(*steps)).fit(x, y).score(x, y) == expected


def test_a_category_of_whole_numbers_with_a_gap():
    old = pd.DataFrame({"size": pd.Categorical([1, 2] * 5)})
    ranker = MallowsRanker(neighbours=1).fit(old, [[1, 2], [2, 1]] * 5)
    for new in (
        pd.Series([2, None, 1]),
        pd.Series([2.0, None, 1.0], dtype="category"),
        pd.Series([2, None, 1], dtype="Int64"),
    ):
        assert ranker.predict(new.to_frame("size"))[[0, 2]].tolist() == [[2, 1], [1, 2]]


def test_columns_with_names_of_mixed_kinds_are_matched_by_name():
    frame, y = pd.DataFrame(X, columns=["x", 0, 1]), pd.DataFrame(Y, columns=["a", 0, 1])
    ranker = MallowsRanker().fit(frame, y)
    assert ranker.score(frame[[0, "x", 1]], y[[1, 0, "a"]]) == ranker.score(frame, y) > 0.6


def test_an_arrow_dictionary_is_nominal():
    column = pa.array(["tea", "milk", None, "tea"] * 3).dictionary_encode()
    y = [[1, 2], [2, 1], [1, 2], [1, 2]] * 3
    for table in (pa.table({"drink": column}), pd.DataFrame({"drink": pd.arrays.ArrowExtensionArray(column)})):
        ranker = MallowsRanker(neighbours=1).fit(table, y)
        assert set(ranker.features_[0].values) == {"tea", "milk"}
        assert ranker.predict(table).tolist() == y


def test_a_dataset_stands_for_x_and_y():
    data = read_dataset("iris")
    ranker, same = MallowsRanker().fit(data), MallowsRanker().fit(data.X, data.y)
    assert (ranker.predict_pair_confidences(data) == same.predict_pair_confidences(data.X)).all()
    assert ranker.score(data) == same.score(data.X, data.y)
    with pytest.raises(ValueError, match="read-only"):
        data.x[0, 0] = 1


@pytest.mark.parametrize(
    "learner", ["blend", "regret", "rpc", "lr-rf", "mallows", "plackett-luce", "consensus", "ensemble", "clr"]
)
@pytest.mark.slow
def test_nothing_is_stated_of_a_label_that_no_row_ranks(learner, tmp_path):
    y = np.column_stack([Y, np.full(len(Y), np.nan)])
    with pytest.warns(LrmlWarning, match="no row of data ranks 'L4'"):
        save_model(building.build(learner, {"unranked": "skip"}).fit(X, y), tmp_path / "model")
    ranker = load_model(tmp_path / "model")
    relations = ranker.predict_relations(X)
    assert relations[:, :3, :3].any()
    assert not (relations[:, 3].any())
    assert not (relations[:, :, 3].any())
    assert (ranker.predict_pair_confidences(X)[:, 3] == 0.5).all()


@pytest.mark.slow
def test_importing_changes_no_setting_of_the_process():
    code = """
import logging, os, pkgutil, warnings
import matplotlib, pandas, sklearn.ensemble
def state(): return dict(os.environ), repr(matplotlib.rcParams), list(logging.root.handlers)
before = state()
import lrml_weka
for module in pkgutil.walk_packages(lrml_weka.__path__, "lrml_weka."): __import__(module.name)
print(state() == before)
"""
    assert run([sys.executable, "-c", "import os; os.environ.pop('MPLCONFIGDIR', 0)" + code])[0].strip() == "True"
