"""Weights change the result as repeated rows would, or are refused by name."""

import numpy as np
import pytest
import sklearn
from samples import learnable
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lrml_weka
from lrml_weka import ConsensusRanker, InputError, MulanKFold, MultiLabelRanker, evaluate, scorer
from lrml_weka.rankers import building, registry
from lrml_weka.rankers.foreign import as_ranker
from lrml_weka.rankers.settings import short_name
from lrml_weka.rankers.training import training_set

# Each case occurs with both orders: the rarer order wins only by its weight.
X = np.repeat(np.arange(12.0), 5)[:, None]
IS_RARE = np.arange(60) % 5 == 0
Y = np.where(IS_RARE[:, None], [3.0, 2, 1], [1.0, 2, 3])
WEIGHTS = np.where(IS_RARE, 30, 1)
RANKERS = {
    **{name: lambda name=name: building.build(name, {}) for name in registry.LEARNERS},
    "meka": lambda: MultiLabelRanker("meka.classifiers.multilabel.BR"),
    "certified": lambda: building.build("consensus", {"max_error": 0.4}),
    "conformal": lambda: building.build("consensus", {"coverage": 0.6}),
    "scikit-learn base": lambda: MultiLabelRanker(base=LogisticRegression()),
    "base without weights": lambda: MultiLabelRanker(base=KNeighborsClassifier()),
    "estimator": lambda: as_ranker(Ridge()),
    "estimator without weights": lambda: as_ranker(KNeighborsRegressor()),
    "pipeline": lambda: as_ranker(make_pipeline(StandardScaler(), ConsensusRanker())),
    "search": lambda: as_ranker(GridSearchCV(make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": [1]}, cv=2)),
}
REFUSING = {"ecc", "lp", "rakel", "ps", "mlknn", "plackett-luce", "mallows", "meka", "certified", "conformal"}


@pytest.mark.parametrize("name", RANKERS)
@pytest.mark.slow
def test_weights_act_as_repeated_rows_or_are_refused(name):
    make = RANKERS[name]
    if name in REFUSING or name.endswith("without weights"):
        with pytest.raises(InputError, match="cannot use row weights") as refusal:
            make().fit(X, Y, sample_weight=WEIGHTS)
        assert str(refusal.value).startswith(short_name(make()))
        return
    repeated = make().fit(X.repeat(WEIGHTS, axis=0), Y.repeat(WEIGHTS, axis=0))
    plain, weighted = make().fit(X, Y), make().fit(X, Y, sample_weight=WEIGHTS)
    assert (plain.predict(X) == [1, 2, 3]).mean() > 0.8
    assert (weighted.predict(X) == repeated.predict(X)).mean() > 0.9
    assert np.abs(weighted.predict_pair_confidences(X) - repeated.predict_pair_confidences(X)).mean() < 0.1


def test_a_subclass_with_its_own_learning_must_say_that_it_uses_them():
    class Silent(ConsensusRanker):
        def learn(self, data):
            super().learn(data)

    class Declaring(Silent):
        uses = ("weights",)

    with pytest.raises(InputError, match="Silent cannot use row weights"):
        Silent().fit(X, Y, sample_weight=WEIGHTS)
    assert Declaring().fit(X, Y, sample_weight=WEIGHTS).predict(X[:1]).tolist() == [[3, 2, 1]]
    assert Silent().fit(X, Y, sample_weight=IS_RARE).predict(X[:1]).tolist() == [[3, 2, 1]]


@pytest.mark.parametrize("name", ["correctness", "completeness", "kendall_tau", "tau_x", "error", "top1", "ndcg"])
def test_a_measure_counts_a_row_as_often_as_it_weighs(name):
    (_, truth), random = learnable(), np.random.default_rng(0)
    said, weights = random.integers(3, size=truth.shape), random.integers(4, size=len(truth))
    score = getattr(lrml_weka, f"{name}_score")
    expected = score(truth.repeat(weights, axis=0), said.repeat(weights, axis=0))
    assert score(truth, said, sample_weight=weights) == pytest.approx(expected)


def test_weights_reach_the_folds_scores_everywhere(lrml, tmp_path):
    result = evaluate("consensus", (X, Y), folds=2, weight=WEIGHTS, progress=False)
    taus = [fold.scores["kendall_tau"] for fold in result.folds]
    assert min(taus) > 0.6
    with sklearn.config_context(enable_metadata_routing=True):
        scoring, weights = scorer("kendall_tau"), {"sample_weight": WEIGHTS}
        routed = cross_validate(ConsensusRanker(), X, Y, cv=MulanKFold(2), scoring=scoring, params=weights)
    assert routed["test_score"].tolist() == taus
    np.savetxt(
        path := tmp_path / "w.csv", np.column_stack([X, WEIGHTS, Y]), "%g", ",", header="x,w,L1,L2,L3", comments=""
    )
    found = lrml("evaluate", path, "--weight", "w", "--learner", "consensus", "--folds", 2, "--json")
    assert found["kendall_tau"] == result.scores["kendall_tau"]
    assert "mallows cannot use row" in lrml("evaluate", path, "--weight", "w", "--learner", "mallows", status=2).err


@pytest.mark.parametrize("scoring", [None, scorer("kendall_tau")])
def test_a_search_scores_with_the_weights_that_it_trains_with(scoring):
    search = GridSearchCV(ConsensusRanker(), {"decoder": ["total"]}, scoring=scoring, cv=2)
    assert search.fit(X, Y, sample_weight=WEIGHTS).best_score_ == pytest.approx((30 - 4) / (30 + 4))


@pytest.mark.parametrize("weights", [[1, 2], -WEIGHTS, WEIGHTS * np.nan, WEIGHTS * 0, ["heavy"] * 60])
def test_bad_weights(weights):
    with pytest.raises(InputError, match="sample_weight"):
        training_set(ConsensusRanker(), X, Y, None, weights)
