"""scikit-learn's own checks of an estimator, and its classifiers as bases."""

import doctest
import importlib
import pkgutil
import re

import numpy as np
import pandas as pd
import pytest
from samples import learnable
from scipy import sparse
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.svm import LinearSVC
from sklearn.utils import estimator_checks, get_tags

import lrml_weka
from lrml_weka import (
    CertifiedRanker,
    ConformalRanker,
    ConsensusRanker,
    InputError,
    MultiLabelRanker,
    PairwiseRanker,
    save_model,
)
from lrml_weka.orders.encoding import encode
from lrml_weka.orders.relations import from_positions
from lrml_weka.rankers.building import build
from lrml_weka.rankers.registry import CLASSES
from lrml_weka.rankers.settings import short_name
from lrml_weka.rankers.training import capabilities

RANKERS = [
    *(build(name, {}) for name in ("br", "rpc", "plackett-luce", "mallows", "consensus", "blend", "regret", "logit")),
    build("lr-rf", {"trees": 3}),
    build("ensemble", {}, {"members": 2}),
    MultiLabelRanker("cc", base=LogisticRegression()),
    CertifiedRanker(ConsensusRanker(), max_error=0.99, confidence=0.01),
    ConformalRanker(ConsensusRanker(), coverage=0.01),
]
EXPECTED_FAILURES = dict.fromkeys(
    ["check_estimator_sparse_array", "check_estimator_sparse_matrix"],
    "They want one predicted column, where a ranking has two or more; see test_sparse_rows",
) | dict.fromkeys(
    ["check_sample_weights_pandas_series", "check_sample_weights_not_an_array"],
    "They bring their own y of one column; see test_weights_in_a_series",
)
CANNOT_PROMISE = {"check_fit2d_1sample": "It is refused, but in terms of rows rather than of samples"}


def as_rankings(estimator, y):
    """One of two rankings for each row, by whether its target is the least."""
    y = np.asarray(y).reshape(len(y), -1)[:, :1] if len(y) else np.zeros((0, 1))
    return np.where(y == np.sort(y, axis=0)[:1], [1, 2, 3], [2, 1, 3])


def unrounded(estimator, X, X_test=None, kernel=None):
    return X if X_test is None else (X, X_test)


def test_every_class_is_checked():
    assert {type(ranker).__name__ for ranker in RANKERS} == set(CLASSES)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("ranker", RANKERS, ids=lambda ranker: short_name(ranker))
@pytest.mark.slow
def test_check_estimator(ranker, monkeypatch):
    monkeypatch.setattr(estimator_checks, "_enforce_estimator_tags_y", as_rankings)
    guarantees = isinstance(ranker, CertifiedRanker | ConformalRanker)
    if guarantees:
        # The checks round the features, and a guarantee refuses the repeated rows that this makes.
        monkeypatch.setattr(estimator_checks, "_enforce_estimator_tags_X", unrounded)
    results = estimator_checks.check_estimator(ranker, on_fail=None)
    failed = {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}
    assert len(results) > 30
    expected = EXPECTED_FAILURES | (CANNOT_PROMISE if guarantees else {})
    if "weights" not in capabilities(ranker):
        refused = {name: error for name, error in failed.items() if "sample_weight" in name and name not in expected}
        causes = "cannot use row weights" + "|which rows belong together" * guarantees
        assert all(re.search(causes, str(error)) for error in refused.values()), refused
        expected |= refused
    elif "seed" in ranker.get_params():
        # As with scikit-learn's own forests, weights equal repeated rows only within noise; see test_weights.
        expected |= {name: error for name, error in failed.items() if "sample_weight_equivalence" in name}
    assert failed.keys() == expected.keys(), failed


@pytest.mark.parametrize("ranker", RANKERS, ids=lambda ranker: short_name(ranker))
@pytest.mark.slow
def test_sparse_rows(ranker):
    x, y = learnable()
    dense = clone(ranker).fit(x, y).predict(x)
    np.testing.assert_array_equal(clone(ranker).fit(sparse.csr_array(x), y).predict(sparse.coo_matrix(x)), dense)


def test_weights_in_a_series():
    x, y = learnable()
    weights = np.arange(len(x)) % 3
    fitted = [ConsensusRanker().fit(x, y, sample_weight=given) for given in (weights, pd.Series(weights), None)]
    array, series, plain = (ranker.predict_pair_confidences(x[:1]) for ranker in fitted)
    np.testing.assert_array_equal(series, array)
    assert (series != plain).any()


def test_tags():
    assert get_tags(MultiLabelRanker()).input_tags.sparse
    assert not get_tags(MultiLabelRanker("mlknn")).non_deterministic


@pytest.mark.parametrize("base", [LogisticRegression(), ExtraTreesClassifier(5, random_state=3), LinearSVC()], ids=str)
def test_br_and_cc_give_scikit_learns_bits(base):
    x, y = learnable(rows=90, labels=4)
    bits, chain = encode(from_positions(y))[:40].astype(int), np.random.default_rng(0).permutation(12).tolist()
    for ours, theirs in (
        (MultiLabelRanker("br", base=base), MultiOutputClassifier(base)),
        (MultiLabelRanker("cc", base=base), ClassifierChain(base)),
        (MultiLabelRanker("cc", base=base, chain=chain), ClassifierChain(base, order=chain)),
    ):
        predicted = ours.fit(x[:40], y[:40]).predict_bits(x[40:])
        np.testing.assert_array_equal(predicted.bits, theirs.fit(x[:40], bits).predict(x[40:]))


@pytest.mark.parametrize("learner", ["br", "cc", "clr"])
@pytest.mark.slow
def test_skipping_unknown_pairs_over_a_scikit_learn_base(learner):
    x, y = learnable(rows=400, labels=4)
    partial = np.where(np.random.default_rng(0).random(y.shape) < 0.5, np.nan, y)[:300]
    abstaining, skipping = (
        MultiLabelRanker(learner, base=LogisticRegression(), unranked=way).fit(x[:300], partial).score(x[300:], y[300:])
        for way in ("abstain", "skip")
    )
    assert abstaining < 0.4 < 0.8 < skipping


def test_a_scikit_learn_base_on_the_command_line_and_where_it_is_refused(lrml, tmp_path):
    flags = "--base", "sklearn.ensemble:ExtraTreesClassifier", "--option", "base__n_estimators=3"
    result = lrml("evaluate", "iris", "--learner", "rpc", *flags, "--folds", 2, "--json")
    assert "n_estimators=3" in result["ranker"]
    assert (result["environment"]["engine"], result["kendall_tau"] > 0.8) == ("scikit-learn", True)
    with pytest.raises(InputError, match="pickle or joblib"):
        save_model(PairwiseRanker(base=LogisticRegression()).fit(*learnable()), tmp_path / "model.lrml")
    with pytest.raises(InputError, match="rakel runs in Java"):
        MultiLabelRanker("rakel", base=LogisticRegression()).fit(*learnable())


@pytest.mark.slow
def test_the_docstrings_examples():
    names = (module.name for module in pkgutil.walk_packages(lrml_weka.__path__, "lrml_weka."))
    results = [doctest.testmod(importlib.import_module(name)) for name in names]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 25
