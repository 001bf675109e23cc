"""The logit model on choices as researchers keep them, in `describe` and in the learner."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import openpyxl
import pandas as pd
import pytest
from samples import MEANING

from lrml_weka import Dataset, InputError, LogitRanker, LrmlWarning, describe, load_model, read_dataset, save_model
from lrml_weka.rankers.logit.design import Design
from lrml_weka.rankers.logit.likelihood import Likelihood


def long(source, per_label, id="task", long="chosen", **keywords):
    source = MEANING / source if isinstance(source, str) else source
    return read_dataset(source, id=id, long=long, per_label=per_label, values="scores", **keywords)


def figures(terms):
    return {one.name: (one.estimate, one.error) for one in terms}


def near(*numbers):
    return pytest.approx(numbers, rel=1e-3)


def tasks(count=400, makes=(0, 0, 0), seed=0):
    random = np.random.default_rng(seed)
    make = random.integers(len(makes), size=3 * count)
    table = pd.DataFrame({"task": np.arange(3 * count) // 3, "price": random.integers(1, 9, 3 * count).astype(float)})
    table = table.assign(make=[f"m{at}" for at in make], large=random.integers(2, size=3 * count))
    liking = np.take(makes, make) - 0.5 * table.price + table.large + random.gumbel(size=3 * count)
    return table.assign(chosen=(liking == liking.groupby(table.task).transform("max")).astype(int))


@pytest.mark.filterwarnings("ignore:.*its own constant")
@pytest.mark.parametrize(("name", "columns"), [("none-zero.csv", "price"), ("none-blank.csv", "price,none")])
def test_none_has_its_own_constant(name, columns, tmp_path):
    data = long(name, columns)
    found = describe(data)
    assert figures(found.logit.features) == {"price": near(-0.1325, 0.01846), "none": near(-2.4221, 0.2639)}
    assert found.conclusion == "What matters is price: 1 more lowers the odds by 12%."
    save_model(ranker := LogitRanker().fit(data), tmp_path / "model")
    assert ranker.details()["estimates"] == pytest.approx({"price": -0.1325, "none": -2.4221}, rel=0.02)
    shares = load_model(tmp_path / "model").predict_shares(pd.read_csv(MEANING / name).drop(columns="chosen"))
    assert shares[:, 2].mean() == pytest.approx(pd.read_csv(MEANING / name).chosen[2::3].mean(), abs=0.002)


def test_a_named_none_with_a_blank_price_loses_no_task():
    table = pd.read_csv(MEANING / "none-blank.csv").assign(option=["left", "right", "none"] * 600).drop(columns="none")
    blank, zero = (describe(long(rows, "price", long="option,chosen")) for rows in (table, table.fillna(0)))
    assert (blank.logit.rows, blank.offer_doubt) == (600, None)
    assert [one.estimate for one in blank.logit.labels] == pytest.approx([one.estimate for one in zero.logit.labels])


def test_a_feature_that_follows_from_the_names_takes_the_place_of_the_constants():
    data = long("fixed-feature.csv", "port,distance", "firm", "site,chosen")
    found = describe(data)
    assert figures(found.logit.features)["port"] == near(0.40787, 0.04069)
    assert (found.logit.labels, "without constants" in found.notes[0]) == ((), True)
    with pytest.warns(LrmlWarning, match="without constants"):
        estimates = LogitRanker(ridge=0).fit(data).details()["estimates"]
    assert estimates == pytest.approx({"port": 0.40787, "distance": -0.32983}, rel=1e-4)


def test_a_rows_feature_acts_through_the_options_features(tmp_path):
    data = long("city-and-country.csv", "price,power", "person,task", group="person")
    found = describe(data)
    (effect,) = found.effects
    assert (effect.feature, effect.label, effect.condition) == ("home", "power = petrol", "home is country")
    assert list(figures([effect.split.inside]).values()) == [near(1.3374, 0.1302)]
    assert list(figures([effect.split.outside]).values()) == [near(-1.5967, 0.1393)]
    assert "The effect of power depends on home" in found.conclusion
    found.save(tmp_path)
    assert "home is city" in (tmp_path / "report.html").read_text()
    save_model(LogitRanker().fit(data), tmp_path / "model")
    new = pd.DataFrame({"home": ["city"] * 2 + ["country"] * 5, "price": 20})
    new = new.assign(person=new.home, task=1, power=["electric", "petrol", "electric", *["petrol"] * 4])
    shares = load_model(tmp_path / "model").predict_shares(new)
    assert np.log(shares[:, 0] / shares[:, 1]) == pytest.approx([1.6, -1.33], abs=0.1)


def test_stars_enter_by_the_sum_over_the_orders_of_their_ties():
    logit = describe(long("five-stars.csv", "salt", "rater", "dish,stars")).logit
    assert figures(logit.features) == {"salt": near(0.5675, 0.0425)}
    assert (logit.log_likelihood, logit.errors_by) == (pytest.approx(-1240.804, abs=6e-4), "model")


@pytest.mark.parametrize("spread", [0.5, 6])
def test_the_integral_is_that_sum_and_has_its_derivatives(spread):
    positions = np.array([[1, 1, 1, 1, 1, 2, 3], [2, 1, 2, 3, 3, 1, 4], [3, 3, 3, 2, 2, 2, 1]])
    data = Dataset(np.zeros((3, 1)), positions)
    likelihood, utilities = Likelihood.of(Design.of(data), data), np.random.default_rng(0).normal(0, spread, 7)
    orders = np.array(list(permutations(range(7))))
    odds = np.exp(utilities[orders])
    chances = (odds / odds[:, ::-1].cumsum(axis=1)[:, ::-1]).prod(axis=1)
    expected = sum(np.log(chances[(np.diff(row[orders]) >= 0).all(axis=1)].sum()) for row in positions)
    value, gradient = likelihood.value_and_gradient(utilities)
    assert value == pytest.approx(expected, abs=1e-6)
    values, gradients = zip(
        *(likelihood.value_and_gradient(utilities + step) for step in 1e-6 * np.eye(7)), strict=True
    )
    assert (np.array(values) - value) / 1e-6 == pytest.approx(gradient, abs=1e-4)
    assert (gradient - gradients) / 1e-6 == pytest.approx(likelihood.information(utilities), abs=1e-4)


def test_the_first_150_of_200_equal_labels_have_the_chance_of_a_draw():
    data = Dataset(np.zeros((1, 1)), [[1] * 150 + [2] * 50])
    value = Likelihood.of(Design.of(data), data).value_and_gradient(np.zeros(200))[0]
    assert value == pytest.approx(np.log(np.arange(1, 51) / np.arange(151, 201)).sum(), abs=1e-6)


def test_tasks_with_a_missing_number_are_counted_and_left_out():
    table = tasks()
    table.loc[np.random.default_rng(1).random(len(table)) < 0.1, "price"] = np.nan
    complete = table[~table.task.isin(table.task[table.price.isna()])]
    found, expected = (describe(long(rows, "price,make,large")) for rows in (table, complete))
    assert figures(found.logit.features)["price"] == pytest.approx(figures(expected.logit.features)["price"])
    assert f"lacks a number in {400 - expected.rows} of the 400 rows" in found.notes[0]
    with pytest.warns(LrmlWarning, match="the estimates come from the others"):
        ranker = LogitRanker(ridge=0).fit(long(table, "price,make,large"))
    assert ranker.details()["estimates"]["price"] == pytest.approx(expected.logit.features[0].estimate)


@pytest.mark.filterwarnings("ignore:.*lacks a number")
def test_the_learner_still_learns_what_a_blank_means():
    data = long("blank-fare.csv", "fare", "trip", "mode,chosen")
    assert LogitRanker().fit(data).predict_shares(data)[np.isnan(data.x[:, 2]), 2].mean() < 0.03


def test_a_categorys_verdict_does_not_depend_on_its_spelling():
    table = tasks(makes=(0, 0.3, -0.3, 0))
    found = [describe(long(table.replace({"make": {first: "a"}}), "price,make,large")) for first in ("m0", "m1", "m2")]
    p_values = [term.p_value for one in found for term in one.logit.features if term.column == "make"]
    assert p_values == pytest.approx([p_values[0]] * 9)
    assert found[1].conclusion.replace(" a instead", " m1 instead") == found[0].conclusion
    assert "large: yes instead of no multiplies the odds" in found[0].conclusion


def test_a_term_without_an_estimate_is_no_test():
    table = tasks(60).assign(idle=lambda rows: rows.task)
    plain, more = (
        describe(long(rows, columns)).logit.features[0].p_value
        for rows, columns in ((table.drop(columns="idle"), "price,make,large"), (table, "price,make,large,idle"))
    )
    assert more == pytest.approx(plain, rel=1e-6, abs=0)


def test_willingness_to_pay(lrml, tmp_path):
    flags = "--id", "trip", "--long", "mode,chosen", "--values", "scores", "--per-label", "price"
    found = lrml("describe", MEANING / "not-on-offer.csv", *flags, "--price", "price", "--json", "--out", tmp_path)
    logit, first = found["logit"], found["willingness_to_pay"][0]
    at = [one["label"] for one in logit["labels"]].index(first["label"])
    price, constant = logit["features"][0]["estimate"], logit["labels"][at]["estimate"]
    slopes = np.array([constant / price**2, -1 / price])
    error = np.sqrt(slopes @ np.array(logit["covariance"])[np.ix_([0, 1 + at], [0, 1 + at])] @ slopes)
    assert (first["estimate"], first["error"]) == pytest.approx((-constant / price, error))
    assert np.ptp(first["interval"]) == pytest.approx(2 * 1.96 * error, rel=0.01)
    sheet = openpyxl.load_workbook(tmp_path / "description.xlsx")["Willingness to pay"]
    assert (sheet["A2"].value, sheet["D2"].value) == (first["label"], pytest.approx(first["estimate"]))
    assert "Willingness to pay" in (tmp_path / "report.html").read_text()


def test_there_is_no_willingness_to_pay_without_a_price_that_deters():
    data = long(tasks(), "price,make,large")
    found = describe(data, price="large")
    assert (found.willingness_to_pay, "does not clearly lower the odds" in found.conclusion) == ((), True)
    with pytest.raises(InputError, match=r"not 'make'\. Those are 'price', 'large'"):
        describe(data, price="make")


@pytest.mark.parametrize("factor", [1e-3, 1e6])
def test_the_learner_does_not_depend_on_the_scale_of_the_weights(factor):
    data = long(tasks(60), "price,make,large")
    for weights in (np.ones(60), np.arange(60) % 5 + 1.0):
        plain, scaled = (LogitRanker().fit(replace(data, weights=weights * one)) for one in (1, factor))
        assert scaled.predict_shares(data) == pytest.approx(plain.predict_shares(data))


def many_features(rows, signal, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 40))
    return x, (-(signal * x[:, :4] + [1, 0.5, 0, 0] + random.gumbel(size=(rows, 4)))).argsort().argsort() + 1


def test_a_fit_with_many_terms_reaches_the_maximum():
    x, y = many_features(600, 1)
    data = Dataset(x + 10 * x[:, :1], y)
    ranker = LogitRanker(ridge=0.01).fit(data)
    gradient = Likelihood.of(ranker.design_, data).value_and_gradient(ranker.coefficients_)[1]
    assert np.abs(gradient - 0.01 * ranker.coefficients_).max() < 1e-4


def test_the_training_rows_choose_a_ridge_that_is_not_overconfident():
    (x, y), (new, truth) = many_features(80, 0.3), many_features(1000, 0.3, seed=1)
    is_ahead, gaps = truth[:, :, None] < truth[:, None], []
    for ranker in (LogitRanker(), LogitRanker(ridge=1)):
        confidences = ranker.fit(x, y).predict_pair_confidences(new)
        gaps.append(confidences[confidences > 0.5].mean() - is_ahead[confidences > 0.5].mean())
    assert abs(gaps[0]) < 0.06 < 0.15 < gaps[1]


def test_counted_rows_choose_the_ridge_that_their_copies_do():
    (x, y), counts = many_features(30, 1), np.arange(30) % 3 + 1
    rows = np.random.default_rng(0).permutation(np.arange(30).repeat(counts))
    counted, copies = (LogitRanker().fit(data) for data in (Dataset(x, y, counts=counts), Dataset(x[rows], y[rows])))
    assert counted.predict_shares(x) == pytest.approx(copies.predict_shares(x), abs=1e-5)
