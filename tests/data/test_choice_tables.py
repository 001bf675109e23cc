"""What was on offer and what was chosen, in the tables that researchers keep."""

import numpy as np
import pandas as pd
import pytest
from samples import MEANING

from lrml_weka import InputError, LogitRanker, LrmlWarning, describe, load_model, read_dataset, save_model

TRIPS = {"id": "trip", "long": "mode,chosen", "values": "scores", "per_label": "fare"}
WIDE = {"id": "trip", "labels": "took", "values": "choices", "per_label": "fare_*", "offered": "offered_*"}
TASKS = {"long": "chosen", "values": "scores", "per_label": "price,large"}


def sample(name):
    return pd.read_csv(MEANING / f"{name}.csv")


def terms(data):
    found = describe(data).logit
    return {one.name: (one.estimate, one.error) for one in (*found.features, *found.labels)}


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("offered-column", TRIPS | {"offered": "offered"}),
        ("blank-fare", TRIPS | {"offered": "fare"}),
        ("wide-choices", WIDE),
    ],
)
def test_only_what_was_on_offer_counts(name, keywords, tmp_path):
    data = read_dataset(path := MEANING / f"{name}.csv", **keywords)
    found = terms(data)
    assert found["fare"] == pytest.approx((-0.54071, 0.05815), abs=1e-5)
    assert found["taxi"][0] - found["bus"][0] == pytest.approx(3.3490, abs=1e-4)
    assert [feature.name for feature in data.features] == ["fare_bus", "fare_rail", "fare_taxi"]
    save_model(LogitRanker().fit(data), tmp_path / "model.lrml")
    model, has_taxi = load_model(tmp_path / "model.lrml"), sample("wide-choices")["offered_taxi"] == 1
    shares = model.predict_shares(data)
    assert ((shares[:, 2] > 0) == has_taxi).all()
    for rows in (path, pd.read_csv(path).drop(columns=["chosen", "took"], errors="ignore"), data.X, data.x):
        np.testing.assert_array_equal(model.predict_shares(rows), shares)


def test_a_column_of_offers_is_named_as_one():
    with pytest.raises(InputError, match="if 'offered' says what was on offer, give offered=\"offered\""):
        read_dataset(MEANING / "offered-column.csv", **TRIPS)


@pytest.mark.parametrize("marks", [("yes", "no"), ("TRUE", "False"), ("x", None), (1.0, 0.0)])
def test_offers_may_be_spelled_in_several_ways(marks):
    frame = sample("offered-column")
    data = read_dataset(
        frame.assign(offered=frame["offered"].map({1: marks[0], 0: marks[1]})), **TRIPS, offered="offered"
    )
    np.testing.assert_array_equal(data.truth.offered.ravel(), frame["offered"] == 1)


def test_a_choice_of_what_was_not_on_offer_is_refused():
    with pytest.raises(InputError, match="row 0: 'taxi' is preferred to another label, but offered= says"):
        read_dataset(sample("wide-choices").assign(offered_taxi=0), **WIDE)


def test_the_cost_of_what_was_not_on_offer_is_void():
    frame = pd.DataFrame({"a": [0, 3], "b": [2, 2], "c": [5, None], "has_a": [0, 1]})
    data = read_dataset(frame, labels="a,b,c", values="costs", offered="has_a", unlisted="last")
    np.testing.assert_array_equal(data.truth.values.numbers, [[np.nan, 2, 5], [3, 2, 3]])
    np.testing.assert_array_equal(data.y, [[np.nan, 1, 2], [2, 1, 3]])


def test_a_wide_table_may_lack_a_labels_column_or_a_choice_of_it():
    frame = pd.DataFrame(
        {
            "BUS_TT": [1, 2, 3],
            "CAR_TT": [3, 2, 1],
            "SM_TT": [9, 8, 9],
            "BUS_CO": [4, 5, 4],
            "took": ["bus", "car", "car"],
        }
    )
    with pytest.warns(LrmlWarning, match="no row chose 'SM'"):
        data = read_dataset(frame, labels="took", values="choices", per_label="*_TT,*_CO")
    assert data.labels == ("SM", "bus", "car")
    assert data.schema.per_label == {"TT": ("SM_TT", "BUS_TT", "CAR_TT"), "CO": ("CO_SM", "BUS_CO", "CO_car")}
    assert data.relations[0, 1].tolist() == [True, False, True]
    np.testing.assert_array_equal(data.schema.transform(frame.drop(columns="took")).x, data.x)


def test_choices_by_code_are_refused_beside_columns_by_name():
    frame = sample("wide-choices")
    with pytest.raises(InputError, match="If the rankings give codes, put the labels' names in their place"):
        read_dataset(frame.assign(took=frame["took"].map({"bus": 1, "rail": 2, "taxi": 3})), **WIDE)


def test_a_wide_tables_columns_are_found_by_a_wildcard():
    with pytest.raises(InputError, match=r'per_label="fare\*" takes its column for each label'):
        read_dataset(MEANING / "wide-choices.csv", **WIDE | {"per_label": "fare"})


def test_a_log_has_a_column_for_each_side():
    long = sample("long-answers")
    first, second = (long.iloc[side::2].reset_index(drop=True) for side in (0, 1))
    log = pd.DataFrame({"model_a": first.model, "model_b": second.model, "length_b": second.length})
    log = log.assign(length_a=first.length, winner=first.model.where(first.won == 1, second.model))
    data = read_dataset(log, pairs="model_a,model_b,winner", per_label="length_*")
    expected = read_dataset(long, id="game", long="model,won", values="scores", per_label="length")
    assert data.schema.per_label == expected.schema.per_label
    np.testing.assert_array_equal(data.x, expected.x)
    np.testing.assert_array_equal(data.relations, expected.relations)
    model = LogitRanker().fit(data)
    shares = LogitRanker().fit(expected).predict_shares(expected)
    np.testing.assert_allclose(model.predict_shares(log.drop(columns="winner")), shares, atol=1e-6)
    with pytest.raises(InputError, match="'length_a' stands alone"):
        read_dataset(log, pairs="model_a,model_b,winner", per_label="length_a")


def test_counts_in_a_long_table_are_as_many_choices():
    data = read_dataset(
        MEANING / "riders-per-option.csv", id="route", long="mode,riders", values="counts", per_label="fare"
    )
    assert terms(data)["fare"] == pytest.approx((-0.49138, 0.02235), abs=1e-5)
    assert describe(data).rows == describe(data).units == sample("riders-per-option")["riders"].sum()


def test_half_a_win_for_each_side_is_a_tie():
    wins = pd.DataFrame({"a": ["x"], "b": ["y"], "a_wins": [7.5], "b_wins": [2.5]})
    data = read_dataset(wins, pairs="a,b,a_wins,b_wins", values="counts")
    assert (data.counts.tolist(), data.truth.tied.tolist()) == ([7, 2, 1], [0, 0, 1])
    with pytest.raises(InputError, match="has half a win that the other side lacks"):
        read_dataset(wins.assign(b_wins=2), pairs="a,b,a_wins,b_wins", values="counts")


def test_tasks_without_a_choice_are_counted_and_tie_nothing():
    with pytest.warns(LrmlWarning, match="nothing is chosen in 123 of the 600 tasks"):
        data = read_dataset(MEANING / "none-unlisted.csv", id="task", long="chosen", values="scores", per_label="price")
    assert (int((data.truth.ordered == 0).sum()), data.ties) == (123, None)


@pytest.mark.parametrize("further", [{}, {"ignore": "person"}, {"group": "person"}])
def test_ids_that_restart_for_each_person_are_never_merged(further):
    with pytest.raises(InputError, match=r'give id="person,task"$'):
        read_dataset(MEANING / "task-restarts.csv", id="task", **TASKS, **further)


def test_ids_that_restart_are_seen_without_the_persons_and_in_ratings():
    frame = sample("task-restarts")
    with pytest.raises(InputError, match="row 18: '1' in column 'task' starts a further choice"):
        read_dataset(frame.drop(columns="person"), id="task", **TASKS)
    with pytest.raises(InputError, match=r'give id="person,task"$'):
        read_dataset(frame.assign(chosen=frame["price"] % 5), id="task", ignore="person", **TASKS)
