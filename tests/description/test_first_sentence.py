"""What the order follows, and what the conclusion says first."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from samples import MEANING
from scipy import stats

from lrml_weka import describe, read_dataset
from lrml_weka.report.description.pictures import label_pictures


def long(name, id, long, per_label, **keywords):
    return read_dataset(MEANING / name, id=id, long=long, per_label=per_label, values="scores", **keywords)


def test_costs_crown_the_cheapest_and_name_who_wins_more_rows():
    table = pd.read_csv(MEANING / "timeouts.csv")
    found = describe(read_dataset(table, labels="bold,steady,slow", values="costs"))
    assert (found.favourite, found.consensus, found.ranked_by) == ("steady", ("steady", "slow", "bold"), "value")
    assert found.conclusion.startswith("steady has the lowest mean cost (19.8), clearly ahead of slow")
    assert "bold wins more rows (69% against 31%), and its mean cost is 1,120." in found.conclusion
    assert found.labels[2].adjusted_value.interval == pytest.approx(
        stats.ttest_1samp(table.bold, 0).confidence_interval()
    )
    # It is the least clear of the three pairs, which Holm's correction leaves as it is.
    assert found.steps[1].p_value == pytest.approx(2 * stats.ttest_rel(table.slow, table.bold).pvalue, abs=1e-15)


def test_a_mean_over_the_easy_rows_wins_nothing():
    found = describe(read_dataset(MEANING / "failed-runs.csv", id="set", labels="strong,middle,weak", values="scores"))
    assert found.consensus == ("strong", "middle", "weak")
    assert found.labels[2].mean_value > found.labels[0].mean_value


def test_equal_costs_are_no_lead():
    costs = pd.DataFrame({"a": np.arange(50) / 7, "b": np.arange(50) / 7, "c": 9.0})
    found = describe(read_dataset(costs, labels="a,b,c", values="costs"))
    assert found.conclusion == "There is no clear favourite: a is not clearly ahead of b."


def test_scores_allow_for_the_labels_features():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"case": np.arange(600) // 2, "label": ["plain", "padded"] * 300})
    table["length"] = random.normal(size=600) + 3 * (table.label == "padded")
    table["score"] = table.length - (table.label == "padded") + random.normal(size=600)
    found = describe(read_dataset(table, id="case", long="label,score", per_label="length", values="scores"))
    assert (found.favourite, found.raw_consensus[0]) == ("plain", "padded")
    assert found.labels[0].adjusted_value.value - found.labels[1].adjusted_value.value == pytest.approx(1, abs=0.35)


def test_the_order_is_that_at_equal_length(tmp_path):
    found = describe(long("long-answers.csv", "game", "model,won", "length"))
    assert (found.consensus, found.raw_consensus[0]) == (("alder", "beech", "chatty", "dogwood"), "chatty")
    assert found.conclusion.startswith("alder comes first at equal length, clearly ahead of beech and all others. ")
    assert "Without allowing for length, chatty leads." in found.conclusion
    terms = {one.name: one for one in found.logit.labels}
    alder, chatty = (list(terms).index(name) + 1 for name in ("alder", "chatty"))
    covariance = np.array(found.logit.covariance)
    error = np.sqrt(covariance[alder, alder] + covariance[chatty, chatty] - 2 * covariance[alder, chatty])
    gap = terms["chatty"].estimate - terms["alder"].estimate
    assert (gap, error) == pytest.approx((-0.86702, 0.217), rel=2e-3)
    assert np.log(found.labels[2].worth.value / found.labels[0].worth.value) == pytest.approx(gap)
    found.save(tmp_path)
    assert "the raw order is\nchatty, alder" in (tmp_path / "report.html").read_text()


def test_a_ladders_picture_shows_the_worths():
    found = describe(read_dataset(MEANING / "ladder.csv", pairs="a,b,winner"))
    assert found.consensus == tuple(f"rung{at}" for at in range(8))
    (picture,) = label_pictures(found)
    assert "worth, with its 95% interval" in repr(picture)


def test_ties_are_counted_and_shares_are_of_the_decided_games():
    found = describe(read_dataset(MEANING / "mostly-ties.csv", pairs="a,b,winner"))
    assert "85% of the comparisons (1,025 of 1,200) are ties, and team0 wins 82% of its decided" in found.conclusion
    assert found.labels[0].rank_interval[1] <= 4 < found.labels[-1].rank_interval[0] + 1


def test_listing_the_stronger_first_is_no_advantage():
    random = np.random.default_rng(0)
    stronger, weaker = np.sort([random.permutation(8)[:2] for _ in range(2000)]).T.astype(str)
    winner, is_first = np.where(random.random(2000) < 0.8, stronger, weaker), random.random(2000) < 0.9
    sides = np.where(is_first, [stronger, weaker], [weaker, stronger])
    games = pd.DataFrame({"a": sides[0], "b": sides[1], "winner": winner}).map("team{}".format)
    found = describe(read_dataset(games, pairs="a,b,winner"))
    assert found.logit.features[0].estimate > 0.3
    assert (found.logit.side_advantage, "first side" in found.conclusion) == (None, False)


def test_nothing_is_said_of_features_that_were_not_tested(lrml, tmp_path):
    rows = np.arange(64)
    table = pd.DataFrame({"substrate": [f"s{at % 8}" for at in rows], "a": rows % 5, "b": rows % 7})
    table.to_csv(tmp_path / "yields.csv", index=False)
    out = lrml("describe", tmp_path / "yields.csv", "--labels", "a,b", "--values", "scores", "--out", tmp_path).out
    book = openpyxl.load_workbook(tmp_path / "description.xlsx")
    for text in (out, (tmp_path / "report.html").read_text(), str(list(book["Summary"].values))):
        assert ("No feature" in text, "No segments" in text, "What moves" in text) == (False, False, False)
        assert "Not searched for effects, since a test needs 10 rows on each side: substrate." in text
    assert book.sheetnames == ["Summary", "Labels", "Steps", "Logit"]


@pytest.mark.parametrize(
    ("read", "case"),
    [
        (lambda: long("blank-fare.csv", "trip", "mode,chosen", "fare"), "fare is blank"),
        (lambda: long("offered-column.csv", "trip", "mode,chosen", "fare,offered"), "offered is 0"),
        (
            lambda: read_dataset(MEANING / "wide-choices.csv", id="trip", labels="took", values="choices"),
            "offered_taxi",
        ),
    ],
)
def test_a_label_that_is_never_chosen_under_a_mark_leaves_no_winner(read, case):
    found = describe(read())
    assert (found.favourite, "rail" in found.conclusion, "--offered" in found.conclusion) == (None, False, True)
    assert f"taxi is never chosen in the 320 rows where {case}" in found.conclusion


@pytest.mark.filterwarnings("ignore:.*no choice")
def test_tasks_without_a_choice_are_counted_aloud():
    found = describe(long("none-unlisted.csv", "task", "chosen", "price"))
    assert (found.rows, found.logit.rows) == (477, 477)
    assert found.notes[0].startswith('123 of the 600 tasks have no choice, and are left out. To count them as "none"')


@pytest.mark.filterwarnings("ignore:.*kept together")
def test_persons_that_were_found_are_named_in_the_conclusion():
    found = describe(read_dataset(MEANING / "same-people.csv", labels="soup,salad,pie,stew"))
    assert (found.units, found.effects, "--group none" in found.conclusion) == (40, (), True)
