"""Expected values and their intervals, also where little has been measured."""

import numpy as np
import pandas as pd
import pytest
from samples import benchmark

from lrml_weka import (
    CertifiedRanker,
    ConformalRanker,
    Dataset,
    EnsembleRanker,
    InputError,
    MallowsRanker,
    RegretRanker,
    evaluate,
    load_model,
    save_model,
)

study = benchmark("values")


def yields(rows=200, seed=0):
    """Rows differ far more than labels do, so a row's few cells say little of a label."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(random.random((rows, 2)), columns=["p", "q"])
    values = 60 * X[["p"]].to_numpy() + np.arange(6) * 4 + 15 * np.outer(X.q > 0.5, [1, 0, 0, 0, 0, -1])
    return X, (values + random.normal(size=values.shape)).clip(min=0)


@pytest.mark.parametrize("unlisted", [None, "unknown"])
def test_a_sparse_table_gives_sound_values(unlisted, tmp_path):
    X, values = yields()
    kept = study.thinned(values, 0.2, 0)
    save_model(RegretRanker().fit(Dataset(X, kept, values="scores", unlisted=unlisted)), tmp_path / "model")
    ranker = load_model(tmp_path / "model")
    expected = ranker.predict_values(X)
    assert np.nanmin(kept) <= expected.min() < expected.max() <= np.nanmax(kept)
    assert np.std(expected - values) <= np.std(study.forest_over_cells(X, kept) - values)
    assert (ranker.predict(X).argmin(axis=1) == expected.argmax(axis=1)).mean() > 0.95


def test_gaps_that_a_feature_explains_still_count_against_a_label():
    size = np.linspace(0, 1, 300)
    seconds = np.column_stack([np.where(size < 0.5, 1, np.nan), 5 + size, 9 + size])
    for unlisted, first in ((None, 1), ("last", 1), ("unknown", 0)):
        ranker = RegretRanker().fit(Dataset(size[:, None], seconds, values="costs", unlisted=unlisted))
        assert ranker.predict([[0.9]]).argmin() == first


def test_values_pass_through_every_wrapper():
    X, values = yields()
    inner = RegretRanker(values="scores")
    for wrapper in (ConformalRanker(inner), CertifiedRanker(inner, 0.3), EnsembleRanker(inner, members=2)):
        assert np.std(wrapper.fit(X, values).predict_values(X) - values) < 4
    assert not hasattr(ConformalRanker(MallowsRanker()), "predict_values")
    with pytest.raises(InputError, match="need RegretRanker"):
        ConformalRanker(MallowsRanker()).fit(X, values + 1).predict_value_intervals(X)


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.slow
def test_intervals_hold(copies):
    first, _, inside, width, plain = np.mean(
        [study.covered(*yields(seed=seed), "scores", 0.4, copies, seed) for seed in range(6)], 0
    )
    assert (first >= 0.88, inside >= 0.89, width < plain / 2) == (True, True, True)


def test_evaluate_gives_the_error_beside_each_labels_mean():
    X, values = yields()
    fold = np.arange(150), np.arange(150, 200)
    result = evaluate("regret", Dataset(X, values, values="scores"), folds=[fold], progress=False)
    expected = RegretRanker(values="scores").fit(X[:150], values[:150]).predict_values(X[150:])
    for name, guess in (("value_error", expected), ("label_mean_error", values[:150].mean(axis=0))):
        assert result.to_json()[name] == pytest.approx(np.sqrt(np.mean((guess - values[150:]) ** 2)))


def test_predict_shows_values_after_the_released_columns(lrml, tmp_path):
    X, values = yields()
    X.join(pd.DataFrame(values, columns=list("abcdef"))).to_csv(path := tmp_path / "data.csv", index=False)
    flags = "--labels", "a,b,c,d,e,f", "--values", "scores", "--learner", "regret", "--coverage", 0.9
    lrml("fit", path, *flags, "--model", model := tmp_path / "model")
    (row,) = lrml("predict", model, path, "--row", 1, "--best", 2, "--json")["predictions"]
    first, (low, high) = row["values"][row["best"][0]], row["value_intervals"][row["best"][0]]
    assert low < first < high
    assert (
        f"expected: {row['best'][0]} {first:.4g} ({low:.4g} to {high:.4g}) | "
        in lrml("predict", model, path, "--row", 1, "--best", 2).out
    )
    lrml("predict", model, path, "--out", tmp_path / "out.csv")
    table = pd.read_csv(tmp_path / "out.csv")
    assert list(table)[-19:-17] == ["e>f", "expected value of a"]
    np.testing.assert_allclose(
        table.iloc[:, -12:].to_numpy().reshape(-1, 6, 2), load_model(model).predict_value_intervals(X)
    )


@pytest.mark.slow
def test_a_risk_that_depends_on_a_feature_is_avoided():
    ours, _, best = np.mean([study.closed_on_risky(seed) for seed in range(8)], axis=0)
    assert ours >= 0.75 * best
