"""By default br, cc and clr skip a pair that is merely unknown, and abstain on one that is stated as incomparable."""

from dataclasses import replace

import numpy as np
import pytest
from samples import learnable
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from lrml_weka import Dataset, MultiLabelRanker, PairwiseRanker, compare, evaluate
from lrml_weka.orders.preferences import Preferences
from lrml_weka.rankers.folds import predict_fold, sharing_key
from lrml_weka.rankers.foreign import as_ranker
from lrml_weka.rankers.settings import short_name

X, POSITIONS = learnable(rows=80, labels=4)
GAPS = np.random.default_rng(0).random(POSITIONS.shape) < 0.4
GAPPY = Dataset(X, np.where(GAPS, np.nan, POSITIONS))


def confidences(ranker, data):
    return ranker.fit(data).predict_bits(data.x).confidences


def partial_orders(rows=40):
    """a > b | a > c in every row. Half of the rows do not list d, and the others put it last."""
    relations = np.zeros((rows, 4, 4), bool)
    relations[:, 0, 1:3] = relations[::2, :3, 3] = True
    # A few rows do order b and c, which is all that skipping would learn of that pair.
    relations[:3, 1, 2] = True
    return Dataset(X[:rows], relations)


def test_most_labels_missing_still_gives_a_ranking():
    def tau(ranker):
        return evaluate(ranker, "wine", folds=3, missing=0.6).scores["kendall_tau"]

    assert tau("br") == tau("br unranked=skip") > 0.75
    assert tau("br protocol=thesis") == tau("br unranked=abstain") < 0.1


@pytest.mark.parametrize("learner", ["br", "cc", "clr", "lp"])
def test_the_default_goes_by_learner_and_protocol(learner):
    def learnt(**settings):
        return confidences(MultiLabelRanker(learner, trees=3, **settings), GAPPY)

    assert np.array_equal(learnt(), learnt(unranked="abstain" if learner == "lp" else "skip"))
    assert np.array_equal(learnt(protocol="thesis"), learnt(protocol="thesis", unranked="abstain"))


@pytest.mark.parametrize("base", ["weka.classifiers.rules.ZeroR", DecisionTreeClassifier(min_samples_leaf=40)])
def test_an_incomparable_pair_is_abstained_from_and_an_unlisted_label_is_skipped(base):
    data = partial_orders()
    usual, skipping = (MultiLabelRanker(base=base, unranked=way).fit(data) for way in (None, "skip"))
    assert (usual.predict(data) == [1, 2, 2, 4]).all()
    assert (skipping.predict(data) == [1, 2, 3, 4]).all()


def test_runs_that_share_models_learn_what_each_learns_alone():
    ways = [MultiLabelRanker(trees=3, unranked=way) for way in (None, "skip", "abstain")]
    rankers = [PairwiseRanker(base="forest", trees=3), *ways, MultiLabelRanker("cc", trees=3)]
    data = partial_orders()
    together = compare(rankers, data, folds=2, cache=False)
    for ranker in rankers:
        alone = evaluate(ranker, data, folds=2, cache=False)
        assert together.result("data", short_name(ranker)).scores == alone.scores
    assert sharing_key(ways[0], 4) == sharing_key(MultiLabelRanker("clr", trees=30), 4)


@pytest.mark.parametrize("learner", ["br", "cc", "clr"])
def test_mulans_engine_gives_the_same_bits_and_the_record_says_what_ran(learner):
    def fold(engine, data):
        return predict_fold([MultiLabelRanker(learner, trees=3, engine=engine)], data, X, 1)[0]

    assert np.array_equal(fold("mulan", GAPPY).predicted.confidences, fold("fast", GAPPY).predicted.confidences)
    # Mulan itself cannot skip, so Weka's classifiers are trained without it.
    assert fold("mulan", GAPPY).environment["engine"] == "weka"
    assert fold("mulan", Dataset(X, POSITIONS)).environment["engine"] == "mulan"


def test_a_name_shows_only_what_differs_from_the_default():
    assert short_name(MultiLabelRanker(protocol="thesis")) == "br forest"
    assert short_name(MultiLabelRanker("lp", unranked="abstain")) == "lp forest"
    assert short_name(MultiLabelRanker(unranked="abstain")) == "br forest unranked=abstain"


def with_ties(data):
    ties = np.zeros_like(data.relations)
    ties[5::4, 1, 2] = ties[5::4, 2, 1] = True
    return replace(data, truth=replace(data.truth, preferences=Preferences(data.relations, ties)))


def best_and_worst():
    data = Dataset(X, POSITIONS)
    is_named = (POSITIONS == 1) | (POSITIONS == 4)
    return data.with_preferences(data.preferences.restricted(is_named[:, :, None] | is_named[:, None, :]))


@pytest.mark.parametrize(
    "data",
    [
        GAPPY,
        GAPPY.top(1),
        Dataset(X, POSITIONS).top(2),
        Dataset(X, np.where(POSITIONS > 2, np.inf, 1)),
        best_and_worst(),
        partial_orders(),
        with_ties(partial_orders()),
    ],
    ids=["missing", "missing and top", "top", "tied top", "best and worst", "partial", "partial with ties"],
)
def test_a_pipeline_learns_what_the_ranker_alone_does(data):
    ranker = MultiLabelRanker(trees=3)
    piped = as_ranker(make_pipeline("passthrough", ranker)).fit(data).estimator_[-1]
    assert np.array_equal(piped.predict_bits(data.x).confidences, confidences(ranker, data))
