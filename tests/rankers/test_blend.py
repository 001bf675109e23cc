"""The blend, beyond the contract that every ranker keeps."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import awkward_data, learnable
from scipy import optimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info, threadpool_limits

from lrml_weka import BlendRanker, InputError, kendall_tau_score, load_model, save_model, tau_x_score
from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.schema import Numeric
from lrml_weka.data.truth import Truth
from lrml_weka.errors import LrmlWarning
from lrml_weka.orders.encoding import to_matrices
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import from_positions, rank_by_score
from lrml_weka.rankers.blend import network, utilities
from lrml_weka.rankers.blend.member import TrainingSet
from lrml_weka.rankers.blend.model import MEMBERS
from lrml_weka.rankers.blend.network import AnswerHead
from lrml_weka.rankers.blend.questions import answers_of
from lrml_weka.rankers.blend.stacking import HeldOutPredictions, inner_splits
from lrml_weka.rankers.shared.scaling import DENSE_VALUES, Encoder
from lrml_weka.rankers.shared.threads import serial_blas


def encoded(x):
    return Encoder.fit([Numeric(str(at)) for at in range(x.shape[1])], x).encode(x)


def lesson_of(x, y):
    return TrainingSet(encoded(x), answers_of(Truth(Preferences.from_positions(y))), y.shape[1], (1,), 1, small=True)


def test_confidences_are_the_true_probabilities_of_ahead_behind_and_tied():
    random = np.random.default_rng(0)
    x = random.uniform(-2, 2, size=(1500, 2))
    tie = expit(x[:, 1] - 1)
    ahead, draw = (1 - tie) * expit(2 * x[:, 0]), random.random(len(x))
    y = np.where((draw < tie)[:, None], [1, 1], np.where((draw < tie + ahead)[:, None], [1, 2], [2, 1]))
    ranker = BlendRanker(decoder="ties").fit(x[:1000], y[:1000])
    confidences = ranker.predict_bits(x[1000:]).confidences
    assert np.abs(confidences[:, 0] - ahead[1000:]).mean() < 0.05
    assert np.abs(1 - confidences.sum(axis=1) - tie[1000:]).mean() < 0.05
    assert ranker.predict([[2, -2], [-2, -2], [0, 2]]).tolist() == [[1, 2], [2, 1], [1, 1]]


def test_an_unknown_pair_is_not_taken_for_a_tie():
    x, y = learnable(rows=400, labels=4)
    partial = np.where(np.random.default_rng(0).random(y.shape) < 0.6, np.nan, y)
    ranker = BlendRanker(decoder="ties").fit(x[:300], partial[:300])
    confidences = ranker.predict_bits(x[300:]).confidences
    np.testing.assert_allclose(confidences[:, ::2] + confidences[:, 1::2], 1)
    assert tau_x_score(y[300:], ranker.predict(x[300:])) > 0.85


def test_weights_go_to_the_members_that_fit_the_data():
    x = np.random.default_rng(0).uniform(0, 3, size=(500, 2))
    squares = (x.astype(int).sum(axis=1) % 2)[:, None]
    weights = BlendRanker().fit(x, np.where(squares, [1, 2], [2, 1])).weights_
    assert sum(weights.values()) == pytest.approx(1)
    assert weights["shared forest"] + weights["forest for each pair"] > 0.6
    assert weights["linear utilities"] < 0.1


@pytest.mark.slow
def test_copies_of_a_row_make_it_overconfident_unless_they_are_a_group():
    random = np.random.default_rng(0)
    people = np.repeat(np.arange(40), 5)
    x, y = random.normal(size=(40, 4))[people], rank_by_score(random.random((40, 3)))[people]
    new = random.normal(size=(200, 4))
    blind, told = (
        np.abs(BlendRanker().fit(x, y, groups=groups).predict_bits(new).confidences - 0.5).mean()
        for groups in (None, people)
    )
    assert told < 0.12 < 0.2 < blind


@pytest.mark.slow
def test_the_seed_changes_predictions_and_threads_do_not():
    x, y = learnable(rows=80)
    many = np.tile(x, (8, 1))

    def confidences(settings):
        return BlendRanker(**settings).fit(x, y).predict_bits(many).confidences

    with ThreadPoolExecutor(3) as pool:
        one, three, other = pool.map(confidences, [{}, {"n_jobs": 3}, {"seed": 2}])
    np.testing.assert_array_equal(one, three)
    np.testing.assert_allclose(one[:80], one[-80:], atol=1e-6)
    assert not np.array_equal(one, other)


def test_the_last_of_overlapping_users_gives_blas_its_threads_back():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = threads(), serial_blas(), serial_blas()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert threads() <= {1}
        second.__exit__(None, None, None)
        assert threads() == before


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "x",
    [[[0.0]], [[1.0], [1.0], [1.0]], [[np.nan], [np.nan]], [[-1.7e308], [1.7e308], [0]], [[0], [5e-324], [1e-323]]],
    ids=str,
)
@pytest.mark.slow
def test_tiny_constant_and_extreme_data(x, tmp_path):
    ranker = BlendRanker().fit(x, [[2, 1]] * len(x))
    save_model(ranker, tmp_path / "model.lrml")
    assert load_model(tmp_path / "model.lrml").predict([x[0], [np.nan], [1e300]]).tolist() == [[2, 1]] * 3


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_awkward_data_gives_probabilities():
    data = awkward_data(3, missing=True, rows=49, labels=4)
    confidences = to_matrices(BlendRanker().fit(data).predict_bits(data.x).confidences)
    assert (confidences + confidences.swapaxes(1, 2) <= 1 + 1e-12).all()


def test_an_outlier_does_not_crush_its_feature():
    x = np.linspace(0, 1, 200)[:, None]
    x[0] = 1e300
    assert np.ptp(encoded(x).scaled[1:]) > 1.5


@pytest.mark.slow
def test_nominal_values_past_the_dense_ones_are_learnt_too():
    random = np.random.default_rng(0)
    towns = np.tile(np.arange(2 * DENSE_VALUES), 4)
    y = rank_by_score(random.random((2 * DENSE_VALUES, 2)))[towns]
    frame = pd.DataFrame({"town": pd.Categorical(towns.astype(str))})
    assert kendall_tau_score(y, BlendRanker().fit(frame, y).predict(frame)) == 1


@pytest.mark.parametrize("kind", MEMBERS[:-1], ids=lambda kind: kind.name)
def test_each_member_learns_and_is_plain_arrays(kind):
    x, y = learnable(rows=200)
    y[::3] = np.minimum(y[::3], 2)
    y[1::4, 0] = np.nan
    train = lesson_of(x, y)
    member = kind.fit(train)
    logits, answers = member.logits(train.inputs), train.answers[:, :3]
    assert logits.shape == (kind.outputs, 200, 6)
    assert (np.sign(logits[-1, :, :3]) == answers)[answers != 0].mean() > 0.9
    parts = member.parts()
    assert all(isinstance(part, str) or part.dtype.kind in "if" for part in parts.values())
    for copy in (kind.from_parts(parts), pickle.loads(pickle.dumps(member))):
        np.testing.assert_array_equal(copy.logits(train.inputs), logits)


@pytest.mark.parametrize("newton", [0, 900])
def test_utilities_of_two_labels_are_logistic_regression(newton, monkeypatch):
    monkeypatch.setattr(utilities, "_MAX_NEWTON", newton)
    random = np.random.default_rng(0)
    x = random.normal(size=(300, 2))
    train = lesson_of(x, rank_by_score(x + random.normal(size=x.shape)))
    terms, ridge = utilities.LinearUtilities.terms(train.inputs), utilities.LinearUtilities.ridges[1]
    # Each label carries half the gap, which halves the penalty.
    oracle = LogisticRegression(C=2 / ridge, fit_intercept=False, tol=1e-8).fit(terms, train.answers[:, 0])
    logits = utilities.LinearUtilities.fit(train).logits(train.inputs)[1, :, 0]
    np.testing.assert_allclose(logits, oracle.decision_function(terms), atol=0.05)


@pytest.mark.parametrize("kind", [network.SmoothNetwork, network.UtilityNetwork])
def test_a_network_s_gradient_is_that_of_the_log_loss(kind):
    random = np.random.default_rng(0)
    x, answers = random.normal(size=(9, 2)), random.integers(-1, 2, size=(9, 6)).astype(float)
    head = AnswerHead([TrainingSet(encoded(x), answers, 3, (1,), 1, small=True)], kind.pace, kind.own_terms)
    shapes = (3, 4), (5, 4), (5, head.biases.size)
    weights = random.normal(size=32 + 5 * head.biases.size)

    def loss(flat):
        first, second, last = network._split(flat[None], shapes)
        hidden = kind.activate(network._apply(second, kind.activate(network._apply(first, x))[0]))[0]
        return 2 * (np.logaddexp(0, -answers * head.forward(network._apply(last, hidden))) * np.abs(answers)).sum()

    gradient = np.zeros_like(weights)
    layers, slopes = (network._split(flat[None], shapes) for flat in (weights, gradient))
    kind._differentiate(layers, head, x[None], np.arange(9)[None], slopes)
    np.testing.assert_allclose(gradient, optimize.approx_fprime(weights, loss), atol=1e-3)


@pytest.mark.parametrize("kind", [network.SmoothNetwork, network.UtilityNetwork])
@pytest.mark.parametrize("sizes", [(40, 41, 43), (40, 1200)], ids=["equal steps", "unequal steps"])
def test_networks_trained_as_a_stack_equal_those_trained_alone(kind, sizes):
    random = np.random.default_rng(0)
    inputs, answers = encoded(random.normal(size=(1200, 2))), random.integers(-1, 2, size=(1200, 3), dtype=np.int8)
    trains = [TrainingSet(inputs.take(slice(size)), answers[-size:], 3, (size,), 1, small=True) for size in sizes]
    for stacked, train in zip(kind.fit_each(trains), trains, strict=True):
        np.testing.assert_equal(stacked.parts(), kind.fit(train).parts())


def test_held_out_rows_share_no_group_with_their_training_rows():
    random = np.random.default_rng(0)
    groups = random.integers(30, size=400) * 7
    splits = inner_splits(groups, 10, random)
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(400))
    assert not any(set(groups[train]) & set(groups[held]) for train, held in splits)
    assert inner_splits(np.zeros(50, int), 10, random) == []


def test_an_opinion_that_is_worse_than_chance_gets_no_weight():
    random = np.random.default_rng(0)
    truth = random.normal(size=(4000, 1))
    answers = np.where(random.random(truth.shape) < expit(truth), 1, -1)
    weights = HeldOutPredictions(np.stack([truth / 2, -truth]), answers, 2, random).weigh(
        np.ones(2, bool), offset=False
    )
    np.testing.assert_allclose(weights, [2, 0, 0], atol=0.25)


@pytest.mark.parametrize("settings", [{"seed": -1}, {"seed": 1.5}, {"n_jobs": 0}])
def test_refuses_bad_settings(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        BlendRanker(**settings).fit(*learnable())


def test_rows_with_one_id_are_held_out_together():
    random = np.random.default_rng(0)
    people = np.repeat(np.arange(20), 3)
    x, y = random.normal(size=(20, 2))[people], rank_by_score(random.random((20, 3)))[people]
    data = dataset_of("people", [Numeric("u"), Numeric("v")], x, "abc", from_positions(y))
    by_id, by_group = (
        BlendRanker().fit(replace(data, **units)).weights_
        for units in ({"ids": {"name": people.astype(str).astype(object)}}, {"groups": people})
    )
    assert by_id == by_group


@pytest.mark.parametrize("unit", [1e-3, 1e9])
@pytest.mark.slow
def test_weights_count_as_repeated_rows(unit):
    x, first = np.random.default_rng(0).normal(size=(300, 1)), np.arange(300) % 2 == 0
    ranker = BlendRanker().fit(x, np.where(first[:, None], [1, 2], [2, 1]), sample_weight=np.where(first, 3, 1) * unit)
    assert ranker.predict_pair_confidences(x + 0.1)[:, 0, 1].mean() == pytest.approx(0.75, abs=0.05)


def test_a_search_for_weights_that_fails_is_reported(monkeypatch):
    minimize = optimize.minimize
    monkeypatch.setattr(
        optimize, "minimize", lambda *given, options, **rest: minimize(*given, **rest, options={"maxiter": 1})
    )
    logits = np.random.default_rng(0).normal(size=(3, 500, 1))
    trial = HeldOutPredictions(logits, np.sign(logits[0] + logits[1] / 3), 2, np.random.default_rng(0))
    with pytest.warns(LrmlWarning, match="did not converge"):
        assert trial.weigh(np.ones(3, bool), offset=False).argmax() == 0
