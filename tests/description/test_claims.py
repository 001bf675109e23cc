"""A description's sentences claim only what its figures support."""

import numpy as np
import pandas as pd
import pytest
from samples import MEANING, benchmark

from lrml_weka import Dataset, describe, read_dataset

study = benchmark("conclusions")


def test_two_leagues_have_no_favourite():
    found = describe(read_dataset(MEANING / "two-leagues.csv", pairs="a,b,winner"))
    ranks = {one.label: one.rank_interval for one in found.labels}
    assert (found.favourite, ranks["a1"], ranks["b1"]) == (None, (1, 4), (1, 4))
    assert "only 5 comparisons between them: a1, a2 and a3; b1, b2 and b3" in found.conclusion


def test_a_circle_is_named_with_its_majorities(lrml):
    out = " ".join(lrml("describe", MEANING / "cycle.csv", "--pairs", "a,b,winner").out.split())
    assert ("circle" in out, out.count("90:10"), "too close" in out) == (True, 3, False)


def test_a_circle_below_the_favourite():
    found = describe(read_dataset(pd.DataFrame({"ranking": ["z>a>b>c", "z>b>c>a", "z>c>a>b"] * 100})))
    assert (found.favourite, [one.rank_interval for one in found.labels[:1]]) == ("z", [(1, 1)])
    assert "Further down, majorities form a circle" in found.conclusion
    assert [one.share for one in found.circle] == pytest.approx([2 / 3] * 3)


def test_a_version_that_only_decides_what_is_shown_is_no_effect(lrml):
    flags = MEANING / "questionnaire-versions.csv", "--labels", "a,b,c,d,e,p"
    found = lrml("describe", *flags, "--json")
    assert (found["effects"], found["segments"]) == ([], [])
    assert "1,016" in lrml("describe", *flags).out


@pytest.mark.parametrize("design", ["leagues with 3 links", "eight equal teams", "versions of a questionnaire"])
@pytest.mark.slow
def test_few_conclusions_are_wrong(design):
    assert np.mean([study.mistakes(design, seed) for seed in range(25)], axis=0).max() <= 0.08


def test_dates_are_printed_as_dates():
    days = pd.date_range("2024-01-01", periods=300)
    frame = pd.DataFrame({"day": days.strftime("%Y-%m-%d"), "ranking": ["a>b"] * 150 + ["b>a"] * 150})
    found = describe(read_dataset(frame))
    assert found.effects[0].condition.startswith("day is after 2024-05-")
    assert found.segments[0].rule.count("-") == 2


def test_a_shift_too_small_to_matter_is_no_finding():
    counts = np.array([5005, 4995, 4995, 5005]) * 10**5
    found = describe(Dataset([[0], [0], [1], [1]], [[1, 2], [2, 1]] * 2, counts=counts))
    assert (found.effects, found.slight_effects) == ((), 2)
    assert found.conclusion.endswith("No feature changes the rankings much.")
