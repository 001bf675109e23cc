"""One fitted ranker gives one answer, whichever thread asks and whatever was asked before."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from samples import learnable

from lrml_weka import MultiLabelRanker, PairwiseRanker, load_model, save_model

SMO, IBK = "weka.classifiers.functions.SMO", "weka.classifiers.lazy.IBk"
X, Y = learnable(rows=40)
NEW = learnable(rows=150, seed=1)[0]


def name(ranker):
    return " ".join(str(ranker.get_params().get(key, "rpc")).split(".")[-1] for key in ("learner", "base", "engine"))


@pytest.mark.parametrize(
    "ranker",
    [
        MultiLabelRanker("br", engine="mulan"),
        MultiLabelRanker("cc", base="logistic", engine="mulan"),
        MultiLabelRanker("br", base=SMO, engine="fast"),
        MultiLabelRanker("br", base="logistic", weka="current", engine="fast"),
        MultiLabelRanker("mlknn"),
        MultiLabelRanker("meka.classifiers.multilabel.CC", base="logistic"),
    ],
    ids=name,
)
@pytest.mark.slow
def test_threads_predict_pickle_and_save_at_once(ranker, tmp_path):
    expected = ranker.fit(X, Y).predict_pair_confidences(NEW)
    # Fresh from a pickle, so that the threads also race to bring it back into Java.
    shared = pickle.loads(pickle.dumps(ranker))

    def predict(turn):
        own = shared
        if turn % 8 == 5:
            own = pickle.loads(pickle.dumps(shared))
        elif turn % 8 == 7:
            save_model(shared, tmp_path / f"{turn}.lrml")
            own = load_model(tmp_path / f"{turn}.lrml")
        return own.predict_pair_confidences(NEW)

    with ThreadPoolExecutor(4) as pool:
        for answer in pool.map(predict, range(24)):
            np.testing.assert_array_equal(answer, expected)


@pytest.mark.parametrize(
    "ranker",
    [
        *(MultiLabelRanker(learner, base=IBK, engine="mulan") for learner in ("br", "cc", "clr", "ecc", "lp")),
        MultiLabelRanker("cc", base=IBK, engine="fast"),
        MultiLabelRanker("br", base=f"weka.classifiers.meta.Bagging -I 2 -W {IBK}", weka="current", engine="fast"),
        MultiLabelRanker("meka.classifiers.multilabel.BR", base=IBK),
        PairwiseRanker(base=IBK),
    ],
    ids=name,
)
def test_a_far_row_changes_no_later_answer(ranker):
    before = ranker.fit(X, Y).predict_pair_confidences(NEW)
    ranker.predict_relations([[1000, 0, 0]])
    np.testing.assert_array_equal(ranker.predict_pair_confidences(NEW), before)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(ranker)).predict_pair_confidences(NEW), before)


def test_mlknn_tosses_no_coin_on_a_tie():
    # Two far clusters, each split evenly: every row's neighbours say nothing, and the priors are equal.
    x = np.r_[np.arange(12.0), 100 + np.arange(12.0)][:, None]
    y = np.array([[1, 2], [2, 1]] * 12)
    ranker = MultiLabelRanker("mlknn").fit(x, y)
    rows = np.linspace(-20, 130, 200)[:, None]
    answers = {ranker.predict_relations(rows).tobytes() for _ in range(5)}
    assert (ranker.predict_pair_confidences(rows)[:, 0, 1] == 0.5).any()
    assert len(answers) == 1
