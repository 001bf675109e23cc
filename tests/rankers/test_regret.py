"""The ranker that learns from costs or scores."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lrml_weka import CertifiedRanker, MultiLabelRanker, load_model, read_dataset, save_model
from lrml_weka.errors import InputError
from lrml_weka.rankers.regret import forest, kernel
from lrml_weka.rankers.regret.ranker import RegretRanker
from lrml_weka.rankers.training import check_can_learn


def runtimes(rows, seed=0, noise=2.0):
    """Three solvers, each the quickest somewhere. The third feature says nothing."""
    random = np.random.default_rng(seed)
    x = random.random((rows, 3))
    expected = np.column_stack([100 * x[:, 0], 100 * x[:, 1], np.full(rows, 40)])
    return x, expected + random.normal(0, noise, expected.shape)


TRAIN, (NEW, EXPECTED) = runtimes(200), runtimes(300, seed=1, noise=0)


def gap_closed(ranker, x=NEW, costs=EXPECTED):
    chosen = costs[np.arange(len(costs)), np.nanargmin(ranker.predict(x), axis=1)].mean()
    single = costs.mean(axis=0).min()
    return (single - chosen) / (single - costs.min(axis=1).mean())


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(forest, "_MOST_TREES", 40)


@pytest.fixture(scope="module")
def fitted():
    return RegretRanker().fit(*TRAIN)


def test_it_chooses_well_and_predicts_values_in_their_units(fitted):
    assert gap_closed(fitted) > 0.97
    assert np.abs(fitted.predict_values(NEW) - EXPECTED).mean() < 2


@pytest.mark.parametrize(("factor", "shift"), [(-1, 0), (1, -500), (-1e200, 0), (1e-200, 0), (1, 1e9)])
def test_sign_unit_and_origin_of_the_values_do_not_matter(factor, shift):
    ranker = RegretRanker(values="costs" if factor > 0 else "scores").fit(TRAIN[0], TRAIN[1] * factor + shift)
    assert gap_closed(ranker) > 0.97
    assert np.abs((ranker.predict_values(NEW) - shift) / factor - EXPECTED).mean() < 2


def gamble(rows, seed):
    """The first label wins by 1 in nine rows of ten, and else loses by 100. No feature tells when."""
    random = np.random.default_rng(seed)
    costs = np.column_stack([np.where(random.random(rows) < 0.1, 110, 9), np.full(rows, 10), np.full(rows, 15)])
    return random.random((rows, 4)), costs + random.normal(0, 0.1, costs.shape)


def test_it_avoids_a_label_that_wins_narrowly_and_loses_hugely_and_br_does_not():
    (x, costs), (new, paid) = gamble(400, 0), gamble(1000, 1)
    ranker = RegretRanker().fit(x, costs)
    by_ranks = MultiLabelRanker("br", decoder="total").fit(x, costs.argsort(axis=1).argsort(axis=1) + 1)
    assert (ranker.predict(new)[:, 1] == 1).mean() > 0.98
    assert ranker.details() == {"orders_by": "expected values"}
    assert gap_closed(by_ranks, new, paid) < -5


def test_it_takes_the_gamble_where_a_feature_says_that_it_is_safe():
    x, costs = gamble(600, 2)
    costs[x[:, 0] < 0.5, 0] = 2
    first = RegretRanker().fit(x, costs).predict(NEW[:, [0, 1, 2, 2]]).argmin(axis=1)
    assert (first[NEW[:, 0] < 0.45] == 0).mean() > 0.9
    assert (first[NEW[:, 0] > 0.55] == 1).mean() > 0.9


def test_the_bits_are_a_total_order_that_the_confidences_agree_with(fitted):
    relations, confidences = fitted.predict_relations(NEW), fitted.predict_pair_confidences(NEW)
    assert (np.sort(relations.sum(axis=2), axis=1) == [0, 1, 2]).all()
    np.testing.assert_array_equal(relations, confidences > 0.5)
    assert len(np.unique(confidences[relations])) > 0.9 * relations.sum()


def test_confidences_are_about_as_often_right_as_they_say():
    ranker, (x, costs) = RegretRanker().fit(*runtimes(400, noise=25)), runtimes(2000, seed=3, noise=25)
    stated = ranker.predict_relations(x)
    said, right = ranker.predict_pair_confidences(x)[stated], (costs[:, :, None] < costs[:, None, :])[stated]
    for half in (said < np.median(said), said >= np.median(said)):
        assert right[half].mean() == pytest.approx(said[half].mean(), abs=0.05)


def test_a_promised_error_rate_is_kept():
    (x, costs), errors = runtimes(2000, seed=3, noise=15), []
    for seed in range(3):
        stated = CertifiedRanker(RegretRanker(), max_error=0.1).fit(*runtimes(800, seed, 15)).predict_relations(x)
        assert 0.3 < stated.sum() / (3 * len(x)) < 0.95
        errors.append((costs[:, :, None] > costs[:, None, :])[stated].mean())
    # One promise in ten may be broken.
    assert np.median(errors) < 0.1


def test_nominal_features_gaps_and_constant_columns():
    random = np.random.default_rng(0)
    kinds = random.choice(["dense", "sparse", None], 150)
    X = pd.DataFrame({"kind": kinds, "size": np.where(random.random(150) < 0.3, np.nan, 1.0), "same": 7})
    y = pd.DataFrame(
        {name: 10.0 * (kinds != kind) for name, kind in zip("abc", ["dense", "sparse", None], strict=True)}
    )
    ranker = RegretRanker().fit(X, y)
    np.testing.assert_allclose(ranker.predict_values(X[["same", "size", "kind"]]), y, atol=0.1)
    np.testing.assert_array_equal(ranker.predict(X).argmin(axis=1), y.to_numpy().argmin(axis=1))


def test_a_label_is_not_chosen_where_it_has_no_value():
    x, costs = TRAIN[0], TRAIN[1].copy()
    costs[x[:, 2] > 0.5, 0] = np.nan
    first = RegretRanker().fit(x, costs).predict(NEW).argmin(axis=1)
    assert (first[NEW[:, 2] > 0.6] == 0).mean() < 0.02
    assert (first == EXPECTED.argmin(axis=1))[NEW[:, 2] < 0.4].mean() > 0.85


def test_values_that_are_missing_by_chance_do_not_bias_the_expected_ones():
    x, costs = runtimes(400)
    costs[np.random.default_rng(5).random(costs.shape) < 0.2] = np.nan
    ranker = RegretRanker().fit(x, np.column_stack([costs, np.full(400, np.nan)]))
    expected = ranker.predict_values(NEW)
    assert np.abs((expected[:, :3] - EXPECTED).mean(axis=0)).max() < 2
    assert np.isnan(expected[:, 3]).all()


def test_weights_count_as_repeated_rows_do():
    random = np.random.default_rng(0)
    x, costs, weights = random.integers(3, size=(90, 1)), random.random((90, 3)), random.integers(0, 6, 90)
    costs += 2 * np.eye(3)[x[:, 0]] + np.outer(weights, [0.2, 0, -0.2])
    means = [np.average(costs, axis=0, weights=weights * (x[:, 0] == kind)) for kind in range(3)]
    repeated = RegretRanker().fit(x.repeat(weights, 0), costs.repeat(weights, 0))
    for ranker in (repeated, RegretRanker().fit(x, costs, sample_weight=weights)):
        np.testing.assert_allclose(ranker.predict_values([[0], [1], [2]]), means, atol=0.06)


def test_heavy_rows_outvote_light_ones_that_contradict_them():
    x, costs = runtimes(300)
    weights = np.where(np.arange(300) % 2, 9, 1)
    costs[weights == 1] = 100 - costs[weights == 1]
    assert gap_closed(RegretRanker().fit(x, costs, sample_weight=weights)) > 0.9
    assert gap_closed(RegretRanker().fit(x, costs)) < 0.5


def test_copies_of_a_row_in_one_group_do_not_make_it_sure_of_noise():
    random = np.random.default_rng(0)
    x, costs = random.random((60, 3)).repeat(5, 0), random.random((60, 3)).repeat(5, 0)

    def sureness(groups):
        return np.abs(RegretRanker().fit(x, costs, groups).predict_pair_confidences(NEW) - 0.5).max(axis=(1, 2)).mean()

    assert sureness(np.arange(300) // 5) < 0.15 < 0.3 < sureness(None)


def test_without_values_it_learns_from_positions():
    data = read_dataset("iris")
    ranker = RegretRanker(values="scores").fit(data[::2])
    assert ranker.score(data[1::2]) > 0.9
    assert np.abs(ranker.predict_values(data[1::2]) - data[1::2].y.to_numpy()).mean() < 0.2
    assert RegretRanker().fit(data.x[::2], data.relations[::2]).score(data.x[1::2], data.relations[1::2]) > 0.9


def test_listed_pairs_teach_the_same_as_dense_ones():
    data = read_dataset("iris")
    listed = replace(data, truth=replace(data.truth, preferences=data.truth.pairs))
    np.testing.assert_array_equal(*(RegretRanker().fit(one).predict_values(data) for one in (data, listed)))


@pytest.mark.parametrize("rows", [1, 2, 3, 7])
@pytest.mark.parametrize("groups", [None, "one"])
@pytest.mark.parametrize("spread", [0, 1])
def test_tiny_data_with_ties(rows, groups, spread):
    x = spread * np.arange(rows)[:, None]
    ranker = RegretRanker().fit(x, [[5, -1, 5]] * rows, groups and [groups] * rows)
    assert ranker.predict([[0.5]])[0, 1] == 1
    np.testing.assert_allclose(ranker.predict_values([[0.5]]), [[5, -1, 5]])


def test_more_rows_than_landmarks_or_than_a_tree_takes(monkeypatch):
    monkeypatch.setattr(kernel, "_LANDMARKS", 50)
    monkeypatch.setattr(kernel, "_ROWS_AT_ONCE", 70)
    monkeypatch.setattr(forest, "_MAX_ROWS_IN_A_TREE", 100)
    monkeypatch.setattr(forest, "_CELLS_AT_ONCE", 10_000)
    ranker = RegretRanker().fit(*runtimes(1000))
    assert (len(ranker.selector_.kernel.landmarks), len(ranker.selector_.forest.members)) == (50, 40 * 100)
    assert gap_closed(ranker) > 0.97


def test_the_seed_decides_and_the_threads_do_not():
    x = np.tile(NEW, (5, 1))
    one, threaded, other = (
        RegretRanker(**settings).fit(*TRAIN).predict_pair_confidences(x)
        for settings in ({}, {"n_jobs": 3}, {"seed": 2})
    )
    np.testing.assert_array_equal(one, threaded)
    assert (one != other).any()


def test_a_saved_model_predicts_the_same(fitted, tmp_path):
    save_model(fitted, tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_values(NEW), fitted.predict_values(NEW))
    np.testing.assert_array_equal(loaded.predict_pair_confidences(NEW), fitted.predict_pair_confidences(NEW))


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("forest/rights", np.zeros_like),
        ("forest/members", lambda members: members + 1000),
        ("forest/starts", lambda starts: starts[::-1]),
        ("forest/columns", lambda columns: columns + 50),
        ("forest/roots", lambda roots: roots + 0.5),
        ("forest/weights", np.zeros_like),
        ("kernel/coefficients", lambda coefficients: coefficients[1:]),
        ("kernel/bandwidth", np.zeros_like),
        ("expecting", lambda recipe: recipe * np.nan),
        ("choosing", lambda recipe: recipe[:, :1]),
        ("calibration", np.negative),
    ],
)
def test_damaged_arrays_are_refused(fitted, tmp_path, monkeypatch, name, damage):
    parts = fitted._export_parts()
    monkeypatch.setattr(RegretRanker, "_export_parts", lambda _: {**parts, name: damage(parts[name])})
    save_model(fitted, tmp_path / "model")
    monkeypatch.undo()
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "model")


@pytest.mark.parametrize("settings", [{"values": "positions"}, {"seed": -1}, {"n_jobs": 0}])
def test_a_bad_setting_is_refused_by_name(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        RegretRanker(**settings).fit(*TRAIN)
    with pytest.raises(InputError, match=next(iter(settings))):
        check_can_learn(RegretRanker(**settings), read_dataset("iris"))
