"""The value of the label that is chosen: its interval, how it is printed, and tables without features."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import benchmark

from lrml_weka import ConformalRanker, Dataset, RegretRanker, load_model, read_dataset, save_model
from lrml_weka.report.prediction.formats import duration_text

study = benchmark("values")


def votes(rows, seed=0):
    """One label leads by far, and only its value is hard to foretell."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame({"p": random.random(rows)})
    values = 10 + 5 * X[["p"]].to_numpy() + random.normal(size=(rows, 12)) * 0.2
    values[:, 0] = random.uniform(40, 100, rows)
    return X, values


def test_the_first_choice_is_covered_though_it_errs_most():
    first, second, inside, _, _ = np.mean([study.covered(*votes(300, at), "scores", 1, 1, at) for at in range(4)], 0)
    assert min(first, second, inside) >= 0.86


def test_intervals_end_with_the_training_values_and_are_kept_in_a_file(tmp_path):
    random = np.random.default_rng(0)
    X = random.random((60, 1))
    yields = (60 + 30 * X + random.normal(size=(60, 3)) * 40).clip(5, 100)
    ranker = ConformalRanker(RegretRanker(values="scores")).fit(X, yields)
    ends = ranker.predict_value_intervals(X)
    assert (ends.min(), ends.max()) == (5, 100)
    save_model(ranker, tmp_path / "model")
    np.testing.assert_array_equal(load_model(tmp_path / "model").predict_value_intervals(X), ends)


def test_the_guarantee_says_when_too_few_first_choices_were_measured():
    X, values = votes(60)
    for share, words in ((1, "the first choice's too"), (0.25, "Too few held-out rows have a value for their first")):
        data = Dataset(X, study.thinned(values, share, 0), values="scores", unlisted="unknown")
        assert words in ConformalRanker(RegretRanker()).fit(data).guarantee_.sentence


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        (4, [[0.2629, 1.8629], [0.8187, 5.6179], [0, 4.1294], [1.5526, 5.5163]]),
        (5, [[1.03, 2.916], [2.6632, 4.356], [1.03, 3.8868], [2.9865, 4.4144]]),
    ],
)
def test_a_stored_model_keeps_its_intervals(version, expected):
    ranker = load_model(Path(__file__).parent / f"kept_models/format-{version}/value-intervals.lrml")
    np.testing.assert_allclose(ranker.predict_value_intervals([[8, 5, "rain"]])[0], expected, atol=1e-4)


def test_the_next_experiments_beat_random_ones():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((120, 2)), columns=["p", "q"])
    values = 50 + 30 * np.sin(X.to_numpy() @ random.normal(size=(2, 10)) * 3) + random.normal(size=(120, 10))
    by_recipe, by_any_label, by_chance = study.gains_of_experiments(X, values, "scores", 0)
    assert by_recipe > by_any_label > by_chance


def test_predict_leads_with_the_choice_and_its_value(lrml, tmp_path):
    (path := tmp_path / "runs.csv").write_text(
        "job,slow,quick\n" + "".join(f"j{at},9,{2 + at % 2}\n" for at in range(4))
    )
    lrml("fit", path, "--labels", "slow,quick", "--values", "costs", "--id", "job", "--model", model := tmp_path / "m")
    assert lrml("predict", model, path, "--row", 1).out == "j0\tquick\texpected: 2.5\torder: quick > slow\n"
    assert (
        lrml("predict", model, path, "--row", 1, "--best", 2).out == "j0\tquick\tslow\texpected: quick 2.5 | slow 9\n"
    )


def test_predict_prints_durations_as_durations(lrml, tmp_path):
    (path := tmp_path / "runs.csv").write_text("slow,quick\n" + "2:00:00,0:01:00\n2:00:00,0:02:00\n" * 20)
    flags = "--labels", "slow,quick", "--values", "costs", "--coverage", 0.9, "--within", 500
    assert "within 500 milliseconds of" in " ".join(lrml("fit", path, *flags, "--model", tmp_path / "m").out.split())
    line = lrml("predict", tmp_path / "m", path, "--row", 1, "--best", 2).out
    assert re.search(r"expected: quick 0:01:\d\d\S* \(0:01:00 to 0:0[12]:\d\d\S*\) \| slow 2:00:00 ", line)


@pytest.mark.parametrize(
    ("milliseconds", "text"),
    [
        (0, "0:00:00"),
        (0.05, "0:00:00.00005"),
        (5092.3, "0:00:05.092"),
        (59_999.9, "0:01:00"),
        (-90_000, "-0:01:30"),
        (93_784_400, "26:03:04"),
    ],
)
def test_a_duration_has_hours_minutes_and_seconds(milliseconds, text):
    assert duration_text(milliseconds) == text


@pytest.mark.parametrize(
    ("flags", "best", "means"),
    [
        ({"values": "costs"}, ["steady", "risky", "patchy"], [26, 5, 4]),
        ({"values": "costs", "unlisted": "unknown"}, ["patchy", "steady", "risky"], [26, 5, 4]),
        ({"values": "scores", "unlisted": "unknown"}, ["risky", "steady", "patchy"], [26, 5, 4]),
    ],
)
def test_without_features_the_labels_are_ordered_by_their_means(flags, best, means, tmp_path):
    (path := tmp_path / "runs.csv").write_text("risky,steady,patchy\n1,5,4\n1,5,4\n1,5,4\n101,5,\n")
    data = read_dataset(path, labels="risky,steady,patchy", **flags)
    save_model(RegretRanker().fit(data), tmp_path / "model")
    ranker = load_model(tmp_path / "model")
    assert ranker.predict_best(data, k=3)[0].tolist() == best
    np.testing.assert_allclose(ranker.predict_values(data)[0], means)


def test_without_features_a_coverage_holds(tmp_path):
    costs = pd.DataFrame(np.random.default_rng(0).normal([10, 8, 12], 1, (2000, 3)), columns=list("abc"))
    costs.to_csv(tmp_path / "runs.csv", index=False)
    data = read_dataset(tmp_path / "runs.csv", labels="a,b,c", values="costs")
    ends = ConformalRanker(RegretRanker()).fit(data).predict_value_intervals(data)
    np.testing.assert_allclose(ends[0], np.add.outer([10, 8, 12], [-1.645, 1.645]), atol=0.2)


def test_a_model_with_gaps_and_a_nearly_constant_feature_loads(tmp_path):
    size = np.linspace(0, 1, 100)
    X, seconds = (
        np.column_stack([size, size == 1]),
        np.column_stack([np.where(size < 0.5, 1, np.nan), 5 + size, 9 + size]),
    )
    ranker = RegretRanker().fit(X, seconds)
    save_model(ranker, tmp_path / "model")
    np.testing.assert_array_equal(load_model(tmp_path / "model").predict_values(X), ranker.predict_values(X))
