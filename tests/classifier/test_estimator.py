"""`MultiLabelClassifier` as a scikit-learn estimator, on good input and on bad."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import estimator_checks_generator

from lrml_weka import InputError, LrmlWarning, MultiLabelClassifier, MultiLabelRanker, load_dataset
from lrml_weka.orders.encoding import encode
from lrml_weka.orders.relations import from_positions

J48 = "weka.classifiers.trees.J48"
X = np.random.default_rng(0).normal(size=(90, 3))
Y = (X + 0.3 * np.random.default_rng(1).normal(size=X.shape) > 0).astype(int)
FRAME, LABELS = pd.DataFrame(X, columns=list("abc")), pd.DataFrame(Y, columns=["calm", "sad", "happy"])
#: These checks name the two classes 1 and 2, which is refused. They run on `WithAnyTwoValues`.
WITH_OTHER_VALUES = {
    "check_classifier_data_not_an_array",
    "check_estimators_dtypes",
    "check_sample_weights_not_an_array",
    "check_sample_weights_not_overwritten",
    "check_sample_weights_pandas_series",
    "check_sample_weights_shape",
}
NOT_APPLICABLE = {
    **dict.fromkeys(
        (
            "check_classifier_not_supporting_multiclass",
            "check_classifiers_classes",
            "check_classifiers_one_label",
            "check_classifiers_one_label_sample_weights",
            "check_classifiers_regression_target",
        ),
        "y has one dimension",
    ),
    **dict.fromkeys(
        (
            "check_classifiers_train",
            "check_estimator_sparse_array",
            "check_estimator_sparse_matrix",
        ),
        "it expects the shapes of one target",
    ),
    "check_supervised_y_no_nan": "a label's value may be missing",
    "check_array_api_input": "Java takes no other library's arrays",
    "check_classifiers_multilabel_output_format_decision_function": "there is none",
}


class WithAnyTwoValues(MultiLabelClassifier):
    def fit(self, X, y, sample_weight=None):
        return super().fit(X, np.asarray(y) > np.asarray(y).min(), sample_weight)


CHECKS = [
    check
    for _, check in estimator_checks_generator(MultiLabelClassifier())
    if check.func.__name__ not in NOT_APPLICABLE
]


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.func.__name__)
def test_scikit_learns_checks(check):
    kind = WithAnyTwoValues if check.func.__name__ in WITH_OTHER_VALUES else MultiLabelClassifier
    # Unlike a forest's samples, Logistic does not depend on the order of the rows.
    check(kind(base="logistic", ridge=1.0))


@pytest.mark.parametrize(
    "settings",
    [
        *({"learner": learner} for learner in ("br", "cc", "clr", "ecc", "lp", "ps", "mlknn")),
        {"learner": "meka.classifiers.multilabel.CC"},
        {"learner": "cc", "weka": "current", "chain": [2, 0, 1]},
        {"engine": "mulan"},
        {"learner": "clr", "base": LogisticRegression()},
    ],
    ids=str,
)
def test_every_learner_learns_and_pickles(settings):
    fitted = MultiLabelClassifier(**{"base": J48, **settings}).fit(FRAME[:60], LABELS[:60])
    assert (fitted.predict(FRAME[60:]) == Y[60:]).mean() > 0.75
    again = pickle.loads(pickle.dumps(fitted))
    np.testing.assert_array_equal(again.predict_proba(FRAME[["c", "a", "b"]]), fitted.predict_proba(FRAME))


@pytest.mark.parametrize("labels", [2, 3])
def test_searches_pipelines_and_scorers(labels):
    pipeline = make_pipeline(StandardScaler(), MultiLabelClassifier(base="logistic"))
    grid = {"multilabelclassifier__ridge": [1e6, 1.0], "multilabelclassifier__learner": ["br", "cc"]}
    search = GridSearchCV(pipeline, grid, scoring="f1_micro", cv=3, error_score="raise").fit(X, Y[:, :labels])
    assert search.best_params_["multilabelclassifier__ridge"] == 1
    assert cross_val_score(pipeline, X, Y[:, :labels], scoring="roc_auc", cv=3, error_score="raise").min() > 0.9
    assert cross_val_predict(pipeline, X, Y[:, :labels], cv=3, method="predict_proba").shape == (90, labels)


@pytest.mark.parametrize(
    ("features", "labels"),
    [
        (sparse.csr_matrix(X), sparse.csr_matrix(Y)),
        (sparse.coo_array(X), Y.astype(bool)),
        (X.tolist(), Y.astype(float).tolist()),
        (FRAME, LABELS.astype("Int8")),
        (FRAME, LABELS.astype("boolean")),
        (FRAME, LABELS.astype(str).astype("category")),
        (pl.from_pandas(FRAME), pl.from_pandas(LABELS)),
    ],
)
def test_every_form_of_the_same_numbers_gives_the_same_model(features, labels):
    expected = MultiLabelClassifier(trees=3).fit(X, Y).predict_proba(X)
    np.testing.assert_array_equal(MultiLabelClassifier(trees=3).fit(features, labels).predict_proba(features), expected)


def test_nominal_columns_and_missing_features():
    frame = pd.DataFrame({"mood": np.where(Y[:, 0], "up", "down"), "b": X[:, 1]})
    frame.iloc[:4] = None
    fitted = MultiLabelClassifier(base=J48).fit(frame, Y)
    assert (fitted.predict(frame)[4:, 0] == Y[4:, 0]).all()
    assert "mood = up: 1" in fitted.to_text()


@pytest.mark.parametrize("settings", [{}, {"engine": "mulan"}, {"base": LogisticRegression()}], ids=str)
def test_a_missing_label_value_leaves_the_row_out_of_that_labels_model(settings):
    gappy, classifier = Y.astype(float), MultiLabelClassifier(**settings)
    gappy[:30, 1] = np.nan
    ours = clone(classifier).fit(X, gappy).predict_proba(X)
    np.testing.assert_array_equal(ours[:, 1], clone(classifier).fit(X[30:], Y[30:]).predict_proba(X)[:, 1])
    np.testing.assert_array_equal(ours[:, 0], clone(classifier).fit(X, Y).predict_proba(X)[:, 0])


def test_a_label_without_any_value_is_named():
    with pytest.warns(LrmlWarning, match="no row of Y has a value for 'sad'"):
        assert not MultiLabelClassifier().fit(X, LABELS.assign(sad=np.nan)).predict(X)[:, 1].any()


def test_one_label_on_both_engines():
    fast, mulan = (MultiLabelClassifier(engine=engine).fit(X, Y[:, :1]) for engine in ("fast", "mulan"))
    np.testing.assert_array_equal(fast.predict_proba(X), mulan.predict_proba(X))


@pytest.mark.parametrize(
    ("settings", "labels", "message"),
    [
        ({}, LABELS.assign(sad=2 * Y[:, 1] - 1), r"Y, row \d+: '-1' in column 'sad' is not 0 or 1"),
        ({}, LABELS.assign(sad="yes"), "Y, row 0: 'yes' in column 'sad' is not 0 or 1"),
        ({}, Y / 2, "'0.5' in column 'L1' is not 0 or 1"),
        ({}, Y[:, 0], r"a column of 0 and 1 for each label, but has shape \(90,\)"),
        ({}, [["calm"], ["calm", "sad"]] * 45, "MultiLabelBinarizer"),
        ({}, Y[1:], "X has 90 rows, but Y has 89"),
        ({}, LABELS.set_axis(list("ppq"), axis=1), "two columns named 'p'"),
        ({"learner": "lp"}, LABELS.mask(X > 2), "lacks the value of '.*' in .* rows, and lp cannot.*use br, cc or clr"),
        ({"learner": "rakel"}, Y, "rakel needs at least 4 labels"),
        ({"learner": "rpc"}, Y, "unknown learner 'rpc'"),
        ({"learner": "cc", "chain": [0, 1]}, Y, "0 to 2 once"),
        ({"learner": "lp", "base": LogisticRegression()}, Y, "needs a Weka base"),
        ({"base": "weka.classifiers.trees.J49"}, Y, "unknown classifier"),
    ],
)
def test_bad_input_is_refused_with_its_cause(settings, labels, message):
    with pytest.raises(InputError, match=message):
        MultiLabelClassifier(**settings).fit(X, labels)


def test_weights_that_cannot_be_used_are_refused():
    with pytest.raises(InputError, match="lp over this base cannot use row weights"):
        MultiLabelClassifier("lp").fit(X, Y, sample_weight=np.arange(90))


def test_other_columns_at_prediction_are_refused():
    fitted = MultiLabelClassifier().fit(FRAME, LABELS)
    with pytest.raises(InputError, match="no column is named 'c'"):
        fitted.predict(FRAME.rename(columns={"c": "d"}))
    with pytest.raises(InputError, match="X has 2 features, but MultiLabelClassifier is expecting 3"):
        fitted.predict(X[:, :2])


def test_a_sparse_matrix_past_the_limit_is_refused_before_it_is_written_out():
    with pytest.raises(InputError, match="100,000 rows of 100,000 columns pass the limit"):
        MultiLabelClassifier().fit(sparse.eye_array(100_000), np.ones((100_000, 2)))


@pytest.mark.parametrize("learner", ["br", "cc", "clr", "lp"])
def test_the_ranker_is_the_classifier_on_encoded_rankings(learner):
    x, y = load_dataset("wine")
    ranker, bits = MultiLabelRanker(learner, trees=3).fit(x, y), encode(from_positions(y.to_numpy()))
    alone = MultiLabelClassifier(learner, trees=3).fit(x, bits)
    np.testing.assert_array_equal(ranker.predict_bits(x).confidences, alone.predict_proba(x))
    np.testing.assert_array_equal(ranker.classifier_.predict(x), alone.predict(x))
    assert ranker.classifier_.labels_[:3] == ("L1>L2", "L2>L1", "L1>L3")
