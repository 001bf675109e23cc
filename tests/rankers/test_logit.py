"""The logit model beside the textbooks, and what it says where it cannot estimate."""

import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from samples import MEANING, benchmark

from lrml_weka import (
    ConformalRanker,
    InputError,
    LogitRanker,
    LrmlWarning,
    describe,
    load_model,
    read_dataset,
    save_model,
)
from lrml_weka.rankers.logit import likelihood

study = benchmark("logit")
BASEBALL = {"pairs": "home.team,away.team,home.wins,away.wins", "values": "counts"}
OTHERS = {
    "game.csv": {"id": "chid", "long": "platform,ch", "per_label": "own"},
    "salad.csv": {"labels": "A,B,C,D"},
    "netflix.soc": {},
    "baseball.csv": BASEBALL,
    "citations.csv": {"pairs": "cited,citing", "count": "Freq"},
}
#: The log-likelihood, and estimates with their errors where those are published.
TEXTBOOKS = {
    "fishing": (-1230.784, {"its_price": (-0.02479, 0.001704), "its_catch": (0.37717, 0.11), "boat": (0.87137,)}),
    "canada": (
        -2784.6,
        {"its_cost": (-0.050813, 0.002788), "its_ivt": (-0.0088463,), "its_ovt": (-0.035414,), "its_freq": (0.085055,)},
    ),
    "yogurt": (-2656.888, {"its_price": (-0.36658, 0.05395), "its_feat": (0.49143, 0.1929)}),
    "electricity": (
        -4958.649,
        {
            "its_pf": (-0.62523, 0.03344),
            "its_cl": (-0.1083,),
            "its_loc": (1.4422,),
            "its_wk": (0.9955,),
            "its_tod": (-5.4628,),
            "its_seas": (-5.84,),
        },
    ),
    "cars": (-4616.952, {"its_price": (-0.073878, 0.003604), "its_opCost": (-0.12087,)}),
    "game.csv": (-532.811, {"own": (0.96561, 0.1832)}),
    "salad.csv": (-76.415, {"B": (2.7299, 0.4481), "C": (1.5615,), "D": (1.0268,)}),
    "netflix.soc": (
        -1746.758,
        {
            "Beverly Hills Cop": (0.67128, 0.07472),
            "The Mummy Returns": (-0.3143,),
            "Mission: Impossible II": (-0.43161,),
        },
    ),
    "baseball.csv": (-169.543, {"first side": (0.30226, 0.1309), "Milwaukee": (1.6196,)}),
    "citations.csv": (-1622.89, {"Comm Statist": (-2.9491, 0.1025), "JASA": (-0.47957,), "JRSS-B": (0.26895,)}),
}
RANKERS = {
    "fishing": (-1215.138, {"its_price": (-0.025117,), "its_catch": (0.35778,)}),
    "game.csv": (-516.552, {"own": (0.96337, 0.1904)}),
    "baseball.csv": (-172.248, {"Milwaukee": (1.5814, 0.3433), "Cleveland": (0.68385,)}),
}
OPTIONS = {"id": "task", "long": "chosen", "values": "scores"}


def published(shared, name):
    folder = shared / "published"
    return read_dataset(folder / name, **OTHERS[name]) if name in OTHERS else study.published(folder, name)


def assert_matches(log_likelihood, found, expected):
    assert log_likelihood == pytest.approx(expected[0], abs=6e-4)
    for name, (estimate, *error) in expected[1].items():
        assert found[name][0] == pytest.approx(estimate, rel=1e-4)
        assert list(found[name][1 : 1 + len(error)]) == pytest.approx(error, rel=2e-3)


@pytest.mark.filterwarnings("ignore:.*meets itself")
@pytest.mark.parametrize("name", TEXTBOOKS)
@pytest.mark.slow
def test_describe_matches_the_textbooks(name, shared):
    logit = describe(published(shared, name)).to_json()["logit"]
    terms = {
        one.get("label") or one["feature"]: (one["estimate"], one["error"])
        for one in logit["labels"] + logit["features"]
    }
    assert_matches(logit["log_likelihood"], terms, TEXTBOOKS[name])


@pytest.mark.parametrize("name", RANKERS)
def test_the_ranker_without_a_ridge_matches_them(name, shared):
    found = LogitRanker(ridge=0).fit(published(shared, name)).details()
    terms = {name: (estimate, found["errors"][name]) for name, estimate in found["estimates"].items()}
    assert_matches(found["log_likelihood"], terms, RANKERS[name])


def test_milwaukee_has_the_textbooks_worth(shared):
    assert describe(published(shared, "baseball.csv")).labels[0].worth.value == pytest.approx(0.22, abs=0.005)


@pytest.mark.parametrize("name", study.REFERENCE)
@pytest.mark.slow
def test_first_choices_are_as_good_as_a_plain_logits(name, shared):
    assert study.first_choices(shared / "published", name) == pytest.approx(study.REFERENCE[name], abs=0.01)


@pytest.mark.parametrize("kind", study.KINDS)
@pytest.mark.slow
def test_intervals_cover(kind):
    assert 0.92 <= np.mean([study.covered(kind, seed) for seed in range(60)]) <= 0.98


@pytest.mark.parametrize("kind", study.SURVEYS)
@pytest.mark.slow
def test_a_surveys_intervals_cover(kind):
    assert np.mean([study.covered_in_survey(kind, seed) for seed in range(40)]) >= 0.92


def survey(tasks=400, most=4, seed=0):
    random = np.random.default_rng(seed)
    task = np.repeat(np.arange(tasks), random.integers(2, most + 1, tasks))
    table = pd.DataFrame(
        {"task": task, "price": random.integers(1, 9, len(task)), "make": random.choice(list("abc"), len(task))}
    )
    liking = (table.make == "b") - 0.5 * table.price + random.gumbel(size=len(task))
    return table.assign(chosen=(liking == liking.groupby(task).transform("max")).astype(int))


def test_nothing_is_said_of_places_and_their_order_changes_nothing(tmp_path):
    table = survey()
    shuffled = table.sample(frac=1, random_state=0).sort_values("task", kind="stable")
    found = describe(read_dataset(table, per_label="price,make", **OPTIONS))
    assert (found.consensus, found.effects, found.logit.labels, "option 1" in found.conclusion) == ((), (), (), False)
    assert [(one.name, one.against) for one in found.logit.features] == [
        ("price", None),
        ("make = b", "a"),
        ("make = c", "a"),
    ]
    assert "the strongest is price: 1 more lowers the odds" in found.conclusion
    by_option = []
    for rows in (table, shuffled):
        save_model(
            ranker := LogitRanker().fit(read_dataset(rows, per_label="price,make", **OPTIONS)), tmp_path / "model"
        )
        shares = load_model(tmp_path / "model").predict_shares(rows.drop(columns="chosen"))
        np.testing.assert_array_equal(shares, ranker.predict_shares(rows))
        by_option.append(pd.Series(shares[shares > 0], rows.index).sort_index())
    np.testing.assert_allclose(*by_option, atol=1e-9)


def test_a_new_row_may_have_more_options_than_any_before(lrml, tmp_path):
    data = read_dataset(survey(), per_label="price,make", **OPTIONS)
    save_model(ranker := LogitRanker().fit(data), tmp_path / "model")
    new = pd.DataFrame({"task": 1, "price": [5, 5, 5, 5, 5, 1], "make": "a"})
    new.to_csv(tmp_path / "new.csv", index=False)
    (shares,) = ranker.predict_shares(new)
    assert (shares.sum(), shares.argmax(), np.ptp(shares[:5])) == (pytest.approx(1), 5, 0)
    assert f"shares: option 6 {shares[5]:.1%}" in lrml("predict", tmp_path / "model", tmp_path / "new.csv").out
    guarded = ConformalRanker(LogitRanker()).fit(data)
    np.testing.assert_allclose(guarded.predict_shares(data).sum(axis=1), 1)
    with pytest.raises(InputError, match="has 6 options"):
        guarded.predict_shortlist(new)


@pytest.mark.parametrize(
    ("extra", "words"),
    [
        (lambda table: table.task % 3, "Never varies within a row.*'extra'"),
        (lambda table: 2 * table.price + 1, "Collinear.*'price', 'extra'"),
        (lambda table: table.chosen * (table.task < 50), "'extra' separates the choices perfectly"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*ranking is repeated")
def test_what_cannot_be_estimated_is_said(extra, words):
    data = read_dataset(survey().assign(extra=extra), per_label="price,make,extra", **OPTIONS)
    found = describe(data)
    estimates = {one.name: one.estimate for one in found.logit.features}
    assert (estimates["extra"], estimates["make = b"]) == (None, pytest.approx(1, abs=0.4))
    assert "cannot be estimated" in found.conclusion
    with pytest.warns(LrmlWarning, match=words) as notes:
        assert np.isfinite(LogitRanker().fit(data).predict_shares(data)).all()
    assert str(notes[0].message) in found.notes


def test_a_fit_that_does_not_converge_says_so_first(monkeypatch):
    monkeypatch.setattr(likelihood, "MAX_STEPS", 1)
    assert describe(read_dataset(survey(), per_label="price,make", **OPTIONS)).conclusion.startswith(
        "The logit model did not"
    )


def test_a_label_that_never_wins_leaves_the_others_their_estimates():
    found = describe(read_dataset(pd.DataFrame({"ranking": ["b>c>a"] * 3 + ["c>b>a"]})))
    assert [one.estimate for one in found.logit.labels] == [None, 0, pytest.approx(-np.log(3))]


def test_home_advantage_gives_no_favourite():
    found = describe(read_dataset(MEANING / "home-advantage.csv", pairs="home,away,winner"))
    assert (found.favourite, found.logit.side_advantage) == (None, pytest.approx(0.847, abs=5e-4))
    assert [one.worth.value for one in found.labels] == pytest.approx([1 / 3] * 3)
    assert "first side wins 70%" in found.conclusion


def test_a_circle_and_a_column_of_winners_have_no_sides():
    games = pd.read_csv(MEANING / "home-advantage.csv")
    for table in (pd.read_csv(MEANING / "cycle.csv"), games.assign(winner=games.home)):
        assert describe(read_dataset(table, pairs=list(table))).logit.features == ()


def test_the_labels_features_are_no_effects():
    keywords = {"id": "trip", "long": "mode,chosen", "values": "scores", "per_label": "price"}
    found = describe(read_dataset(MEANING / "not-on-offer.csv", **keywords))
    assert (found.features, found.effects, found.segments) == (0, (), ())


def test_hostile_features_stay_text_on_the_page_and_in_the_workbook(tmp_path):
    names = {"price": "<script>alert(1)</script> $\\frac{", "make": "=" + "W" * 200}
    table = survey().replace({"make": {"a": "<i>", "b": "@寿司"}}).rename(columns=names)
    describe(read_dataset(table, per_label=list(names.values()), **OPTIONS)).save(tmp_path, title="=<i>For Ann & Co")
    book = openpyxl.load_workbook(tmp_path / "description.xlsx")
    assert book["Summary"]["A1"].value.startswith("=<i>For Ann & Co")
    assert (len(book["Summary"]._charts), book["Logit"]["A2"].value) == (1, names["price"])
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        path = program or pytest.skip("chromium is not installed")
        page = playwright.chromium.launch(executable_path=path, chromium_sandbox=False).new_page(offline=True)
        page.goto((tmp_path / "report.html").as_uri())
        assert (page.locator("script, i").count(), page.locator("h1").inner_text()) == (0, "=<i>For Ann & Co")
        assert page.locator("tbody th").first.inner_text() == names["price"]
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True]
        page.set_viewport_size({"width": 360, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
