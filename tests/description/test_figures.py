"""Each label's figures and the overall order, on rankings small enough to count by hand."""

import json
import runpy
from dataclasses import replace
from pathlib import Path

import choix
import numpy as np
import pandas as pd
import pytest
from samples import awkward_data

from lrml_weka import InputError
from lrml_weka.api.describing import describe
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.loading import read_dataset
from lrml_weka.data.schema import Schema
from lrml_weka.data.truth import Truth
from lrml_weka.description import worths
from lrml_weka.orders.listed import ListedPairs

EXAMPLES = Path(__file__).parents[2] / "examples"
NAN, REST = np.nan, np.inf


def of_positions(*rows):
    return describe((None, pd.DataFrame(rows, columns=list("abcd")[: len(rows[0])])))


def column(found, key):
    return {one["label"]: one[key] for one in json.loads(json.dumps(found.to_json(), allow_nan=False))["labels"]}


def numbers(found):
    """All that is estimated, flat."""
    plain = found.to_json()
    parts = {key: plain[key] for key in ("steps", "labels", "effects", "segments")}
    figures = []
    json.loads(json.dumps(parts), parse_float=lambda text: figures.append(float(text)))
    return figures


@pytest.fixture(scope="module")
def survey():
    return read_dataset(EXAMPLES / "survey.csv", id="respondent", weight="weight")


def test_ties_share_their_places():
    found = of_positions([1, 2, 3], [1, 1, 3], [2, 3, 1], [1, 1, 1])
    assert column(found, "mean_position") == pytest.approx({"a": 6.5 / 4, "b": 8.5 / 4, "c": 9 / 4})
    assert column(found, "first_share") == pytest.approx({"a": 11 / 24, "b": 5 / 24, "c": 8 / 24})


def test_with_one_choice_a_row_the_worths_are_the_shares():
    found = of_positions(*[[1, REST, REST]] * 5, *[[REST, 1, REST]] * 3, *[[REST, REST, 1]] * 2)
    assert found.extent == "complete"
    assert column(found, "first_share") == pytest.approx({"a": 0.5, "b": 0.3, "c": 0.2})
    assert column(found, "worth") == pytest.approx({"a": 0.5, "b": 0.3, "c": 0.2})
    assert column(found, "mean_position")["a"] == pytest.approx(0.5 * 1 + 0.5 * 2.5)


def test_a_short_row_is_stretched_and_first_places_add_up():
    found = of_positions([1, 2, 3, 4], [2, NAN, NAN, 1], [NAN, 1, 2, 3], [NAN, NAN, NAN, NAN])
    assert (found.extent, found.rows) == ("incomplete", 3)
    assert column(found, "mean_position") == pytest.approx({"a": 2.5, "b": 1.5, "c": 2.75, "d": 3})
    assert column(found, "first_share") == pytest.approx({"a": 1 / 3, "b": 1 / 3, "c": 0, "d": 1 / 3})
    assert any("Rows left out" in note for note in found.notes)


def test_in_a_log_the_order_allows_for_whom_a_label_met():
    a_b, b_a, b_c, c_b = [1, 2, NAN], [2, 1, NAN], [NAN, 1, 2], [NAN, 2, 1]
    found = of_positions(*[a_b] * 60, *[b_a] * 40, *[b_c] * 180, *[c_b] * 20)
    assert (found.extent, found.consensus) == ("comparisons", ("a", "b", "c"))
    assert column(found, "first_share") == pytest.approx({"a": 0.6, "b": 220 / 300, "c": 0.1})
    assert [step.share for step in found.steps] == pytest.approx([0.6, 0.9])
    assert "whom a label met" in found.notes[-1]


def test_a_long_log_is_never_made_dense():
    random, rows, labels = np.random.default_rng(0), 30_000, 100
    ahead = random.integers(labels, size=rows)
    behind = (ahead + random.integers(1, labels, size=rows)) % labels
    truth = Truth(ListedPairs(labels, np.arange(rows + 1), ahead, behind, np.zeros(rows, bool)))
    data = Dataset(Schema((), tuple(map(str, range(labels)))), np.zeros((rows, 0)), truth)
    with pytest.raises(InputError, match="limit"):
        _ = data.relations
    found = describe(data)
    expected = np.exp(choix.ilsr_pairwise(labels, list(zip(ahead, behind, strict=True))))
    assert [column(found, "worth")[label] for label in data.labels] == pytest.approx(expected / expected.sum())
    assert not any(step.supported for step in found.steps)


def test_only_real_steps_are_supported():
    found = of_positions(*[[1, 2, 3]] * 26, *[[1, 3, 2]] * 24, *[[3, 2, 1]] * 2, *[[3, 1, 2]] * 2)
    assert [(step.ahead, step.supported) for step in found.steps] == [("a", True), ("b", False)]
    assert [step.share for step in found.steps] == pytest.approx([50 / 54, 28 / 54])
    assert found.conclusion == "a comes first overall, clearly ahead of b and all others."


def test_labels_that_always_win_never_win_or_are_never_ranked():
    found = of_positions(*[[NAN, 3, 2, 1]] * 40)
    assert found.consensus == ("d", "c", "b", "a")
    assert [step.supported for step in found.steps] == [True, True]
    assert column(found, "mean_position") == {"d": 1, "c": 2, "b": 3, "a": None}
    assert all(0 < one.worth.interval[0] < one.worth.value < one.worth.interval[1] < 1 for one in found.labels[:3])
    assert 0.85 < found.labels[0].first_share.interval[0] < 0.95
    assert "never behind: d; never ahead: b" in found.notes[0]
    assert "Never ranked, and so without a place: a." in found.notes


def test_no_step_between_labels_that_never_meet_is_supported():
    found = of_positions(*[[1, 2, NAN, NAN]] * 90, *[[2, 1, NAN, NAN]] * 10, *[[NAN, NAN, 1, 2], [NAN, NAN, 2, 1]] * 50)
    assert "never meet" in found.notes[0]
    assert not any(step.supported for step in found.steps)


def test_worths_that_do_not_converge_are_left_out(monkeypatch):
    monkeypatch.setattr(worths, "MAX_ITERATIONS", 1)
    found = of_positions([1, 2, NAN], [2, 1, 3], [1, 3, 2], [1, 2, 3])
    assert set(column(found, "worth").values()) == {None}
    assert found.notes[0] == "The worths did not converge, and are left out."
    assert found.consensus == ("a", "b", "c")


def test_one_row_has_no_intervals():
    found = of_positions([2, 1])
    assert found.consensus == ("b", "a")
    assert column(found, "mean_position_interval") == column(found, "worth_interval") == {"a": None, "b": None}


def test_costs_keep_their_means():
    costs = pd.DataFrame({"x": [1, 2, 3], "slow": [9.0, 1.0, 8.0], "fast": [2.0, 3.0, None]})
    found = describe(read_dataset(costs, labels="slow,fast", values="costs"))
    assert found.values == "costs"
    assert column(found, "mean_value")["fast"] == 2.5


def test_what_cannot_be_described_is_refused():
    with pytest.raises(InputError, match="no row compares two labels"):
        of_positions([1, NAN], [NAN, 1])
    with pytest.raises(InputError, match="not a int"):
        describe(3)


@pytest.mark.parametrize("factor", [1e-200, 7, 1e200])
def test_scaling_the_weights_changes_nothing(survey, factor):
    assert numbers(describe(replace(survey, weights=survey.weights * factor))) == pytest.approx(
        numbers(describe(survey))
    )


def test_weights_count_and_a_weight_of_zero_leaves_the_row_out(survey):
    first = survey.y.idxmin(axis=1).to_numpy()
    expected = pd.Series(survey.weights).groupby(first).sum() / survey.weights.sum()
    assert column(describe(survey), "first_share") == pytest.approx(expected.to_dict())
    halved = replace(survey, weights=survey.weights * (np.arange(400) < 200))
    assert describe(halved).labels == describe(survey.take(slice(200))).labels


def test_repeating_each_respondent_adds_no_certainty(survey):
    once, repeated = describe(survey), describe(survey.take(np.repeat(np.arange(400), 5)))
    assert (repeated.rows, repeated.units) == (2000, 400)
    assert numbers(replace(repeated, effects=())) == pytest.approx(numbers(replace(once, effects=())))
    assert [one.size for one in repeated.effects] == pytest.approx([one.size for one in once.effects])
    assert repeated.effects[-1].p_value > once.effects[-1].p_value / 2


def test_the_survey_is_what_its_script_writes(tmp_path):
    runpy.run_path(EXAMPLES / "make_survey.py")["main"](tmp_path / "survey.csv")
    assert (tmp_path / "survey.csv").read_bytes() == (EXAMPLES / "survey.csv").read_bytes()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(24))
def test_awkward_data_gives_a_sound_result(seed):
    data, random = awkward_data(seed, missing=seed % 2 == 1), np.random.default_rng(seed)
    weights = random.lognormal(0, 2, len(data)) if seed % 3 else None
    groups = random.integers(1 + seed**2, size=len(data)) if seed % 4 < 2 else None
    found = describe(replace(data, weights=weights, groups=groups))
    assert sorted(found.consensus) == sorted(data.labels)
    assert sum(filter(None, column(found, "worth").values())) == pytest.approx(1)
    assert sum(segment.rows for segment in found.segments) in (0, found.rows)
    for one in found.labels:
        for estimate in filter(None, (one.mean_position, one.first_share, one.worth)):
            low, high = estimate.interval or (0, np.inf)
            assert low <= estimate.value <= high
