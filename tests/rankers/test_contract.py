"""One contract for every ranker."""

import pickle

import numpy as np
import pandas as pd
import pytest
from samples import learnable
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lrml_weka import InputError, MulanKFold, load_model, save_model, scorer
from lrml_weka.orders.relations import from_positions
from lrml_weka.rankers.building import build
from lrml_weka.rankers.registry import LEARNERS, THESIS_LEARNERS

MEKA = [f"meka.classifiers.multilabel.{name}" for name in ("BR", "CC", "LC", "PS", "RAkEL", "meta.BaggingML")]
CASES = [
    # consensus cannot learn these data, since it ignores the features. auto stands for one of the others.
    *(
        (learner, {"base": "logistic", "engine": "mulan"})
        for learner in (*LEARNERS, *MEKA)
        if learner not in ("auto", "consensus")
    ),
    *((learner, {"base": "forest", "engine": "fast"}) for learner in (*THESIS_LEARNERS, "rpc")),
    ("br", {"base": "weka.classifiers.trees.J48 -M 1", "weka": "current"}),
    ("ensemble", {"ranker": "lr-rf", "members": 3, "trees": 5}),
]


@pytest.fixture(params=CASES, ids=str)
def ranker(request):
    return build(*request.param)


@pytest.mark.slow
def test_learns_and_predicts_in_every_form(ranker):
    x, y = learnable(rows=150)
    settings = ranker.get_params()
    with pytest.raises(NotFittedError):
        ranker.predict(x)
    assert ranker.fit(x[:120], y[:120]) is ranker
    assert ranker.get_params() == settings
    assert ranker.score(x[120:], y[120:]) > 0.6
    assert ranker.predict(x).shape == y.shape
    relations, confidences = ranker.predict_relations(x), ranker.predict_pair_confidences(x)
    assert relations.dtype == bool
    assert not (relations & relations.swapaxes(1, 2)).any()
    assert 0 <= confidences.min() < confidences.max() <= 1
    np.testing.assert_allclose(confidences + confidences.swapaxes(1, 2), 1)
    assert scorer("product")(ranker, x, y) == pytest.approx(
        scorer("correctness")(ranker, x, y) * scorer("completeness")(ranker, x, y)
    )
    with pytest.raises(InputError, match=r"2 features, but \w+ is expecting 3"):
        ranker.predict(x[:, :2])


@pytest.mark.slow
def test_survives_clone_pickle_and_a_model_file(ranker, tmp_path):
    x, y = learnable()
    frame = pd.DataFrame(x, columns=["a", "b", "c"]).assign(kind=np.where(x[:, 0] > 0, "it's", "Müller"))
    frame.loc[3, "a"] = frame.loc[4, "kind"] = np.nan
    expected = ranker.fit(frame, y).predict_pair_confidences(frame)
    save_model(ranker, tmp_path / "model.lrml")
    for copy in (clone(ranker).fit(frame, y), pickle.loads(pickle.dumps(ranker)), load_model(tmp_path / "model.lrml")):
        np.testing.assert_array_equal(copy.predict_pair_confidences(frame.iloc[:, ::-1]), expected)


@pytest.mark.slow
def test_learns_from_incomplete_rankings(ranker):
    x, y = learnable(rows=240)
    partial = np.where(np.random.default_rng(0).random(y.shape) < 0.15, np.nan, y)
    assert scorer("correctness")(ranker.fit(x[:200], partial[:200]), x[200:], y[200:]) > 0.6


def test_a_label_that_is_always_last(ranker):
    x, y = learnable(labels=2)
    ranker.fit(x, from_positions(np.column_stack([y, np.full(len(y), 3)])))
    assert ranker.predict_relations(x)[:, :2, 2].all()


@pytest.mark.slow
def test_in_a_pipeline_under_cross_validation(ranker):
    pipeline = make_pipeline(StandardScaler(), ranker)
    assert cross_val_score(pipeline, *learnable(90), cv=MulanKFold(2), scoring=scorer("kendall_tau")).min() > 0.4
