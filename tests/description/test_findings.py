"""Effects and segments, and a short form of benchmarks/describe.py."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from lrml_weka.api.describing import describe
from lrml_weka.data.loading import read_dataset

ROOT = Path(__file__).parents[2]
study = SimpleNamespace(**runpy.run_path(ROOT / "benchmarks" / "describe.py"))


def of_shifts(features, shifts, appeal=(1, 0, -1)):
    """`shifts` has what is added to some labels' liking in each row."""
    X = pd.DataFrame(features)
    liking = pd.DataFrame(appeal + np.random.default_rng(0).normal(size=(len(X), 3)), columns=list("abc"))
    for label, shift in shifts.items():
        liking[label] += shift
    return describe((X, liking.rank(axis=1, ascending=False)))


def rules(found):
    return {segment.rule: segment.consensus[0] for segment in found.segments}


@pytest.mark.parametrize("design", ["complete", "one choice", "80 uneven groups"])
def test_noise_gives_few_claims(design):
    assert study.claims_on_noise(study.DESIGNS[design], 20) <= 0.1


@pytest.mark.parametrize("feature", ["one of 3", "uniform"])
def test_a_planted_effect_is_listed_first(feature):
    assert study.planted_first(study.Design(), feature, 10) >= 0.9


@pytest.mark.parametrize("design", ["weights", "80 uneven groups"])
@pytest.mark.slow
def test_intervals_cover(design):
    assert all(0.92 <= share <= 0.98 for share in study.coverage(study.DESIGNS[design], 150))


def test_sushi_agrees_with_choix_and_pandas(shared):
    same_model, _, gap = study.agreement(read_dataset(shared / "xarff" / "sushi.xarff").take(slice(1000)))
    assert same_model > 0.95
    assert gap < 1e-12


def test_the_survey_tells_its_story():
    data = read_dataset(ROOT / "examples" / "survey.csv", id="respondent", weight="weight")
    found = describe(data)
    assert found == describe(data)
    assert {effect.feature for effect in found.effects} == {"age", "area"}
    older, village = found.effects[:2]
    assert (older.label, older.condition, older.direction) == ("Cycle lanes", "age is over 50", "lower")
    assert (village.label, village.condition, village.direction) == ("More buses", "area is village", "higher")
    places, inside = data.y["More buses"].to_numpy(), (data.X["area"] == "village").to_numpy()
    means = [np.average(places[rows], weights=data.weights[rows]) for rows in (~inside, inside)]
    assert village.size == pytest.approx(means[0] - means[1])
    assert sum(segment.rows for segment in found.segments) == 400
    assert len({segment.consensus for segment in found.segments}) == 4
    assert all((first == "More buses") == ("village" in rule) for rule, first in rules(found).items())


def test_a_shift_that_changes_no_order_gives_no_segments():
    flag = np.arange(2000) % 2
    found = of_shifts({"flag": flag}, {"a": 1.5 * flag})
    assert (found.effects[0].label, found.effects[0].condition) == ("a", "flag is 1")
    assert found.segments == ()


def test_a_band_is_one_segment_and_its_sides_another():
    age = np.arange(1800) % 60 + 20
    found = of_shifts({"age": age}, {"c": 4 * ((age > 40) & (age <= 60))})
    assert rules(found) == {"age is up to 40; or age is over 60": "a", "age is over 40 and up to 60": "c"}


def test_a_missing_value_can_be_what_matters():
    income = np.where(np.arange(600) % 3, np.arange(600.0), np.nan)
    found = of_shifts({"income": income}, {"c": 4 * np.isnan(income)})
    assert found.effects[0].condition == "income is missing"
    assert rules(found) == {"income is known": "a", "income is missing": "c"}


def test_rules_say_where_missing_values_go():
    size = np.where(np.arange(900) % 7, np.arange(900) % 10, np.nan)
    assert set(rules(of_shifts({"size": size}, {"c": 4 * (size > 5)}))) == {
        "size is over 5",
        "size is up to 5 or missing",
    }
    town = pd.Series(["p", "q", "r", "s", "t", None] * 150)
    assert set(rules(of_shifts({"town": town}, {"c": 4 * (town == "q")}))) == {
        "town is q",
        "town is anything but q, or missing",
    }


def test_meeting_stronger_rivals_is_no_effect():
    random, strength = np.random.default_rng(0), np.array([2.0, 0.0, -2.0])
    late = np.arange(2000) % 2
    liking = strength + random.gumbel(size=(2000, 3))
    liking[np.arange(2000), 2 * late] = np.nan
    assert describe((pd.DataFrame({"late": late}), pd.DataFrame(-liking).rank(axis=1))).effects == ()


def test_a_few_people_who_skip_a_rare_choice_are_no_effect():
    person = np.repeat(np.arange(400), 10)
    choice = np.where((person >= 25) & (person % 12 == 0), "rare", "usual")
    frame = pd.DataFrame({"person": person, "few": person < 25, "choice": choice})
    frame["ranking"] = np.where(frame.pop("choice") == "rare", "rare>usual", "usual>rare")
    found = describe(read_dataset(frame, group="person"))
    assert (found.features, found.effects) == (1, ())


def test_text_is_set_aside_with_a_note():
    frame = pd.DataFrame({"remark": [f"so I say {at}" for at in range(60)], "ranking": ["a>b", "b>a", "a>b"] * 20})
    found = describe(read_dataset(frame, text="remark"))
    assert (found.features, found.notes) == (0, ("Free text is not searched for effects: remark.",))
