"""Persons that nobody declared are found, and their rows kept together."""

import numpy as np
import pandas as pd
import pytest
from samples import MEANING

from lrml_weka import LogitRanker, LrmlWarning, describe, evaluate, load_dataset, read_dataset
from lrml_weka.data.repeats import repeats_warning

pytestmark = pytest.mark.filterwarnings("ignore:.*seems to tell")
DISHES = "soup,salad,pie,stew"
QUIET = {"folds": 4, "progress": False, "cache": False, "jobs": 1}


@pytest.fixture
def people():
    return pd.read_csv(MEANING / "same-people.csv")


def names(data):
    return [feature.name for feature in data.features]


def test_found_persons_are_as_declared_ones(people):
    with pytest.warns(LrmlWarning, match=r"'person' seems to tell 40 people.*--group none"):
        found = read_dataset(MEANING / "same-people.csv", labels=DISHES)
    declared = read_dataset(MEANING / "same-people.csv", labels=DISHES, group="person")
    assert (found.checksum, found.group_names) == (declared.checksum, declared.group_names)
    assert (describe(found).units, describe(found).effects) == (40, ())
    expected = evaluate("logit", declared, **QUIET).scores
    X, y = load_dataset(people, labels=DISHES)
    assert evaluate("logit", found, **QUIET).scores == evaluate("logit", (X, y), **QUIET).scores == expected
    assert evaluate("logit", (X, y), groups="none", **QUIET).scores["kendall_tau"] > expected["kendall_tau"] + 0.2


@pytest.mark.parametrize("heading", ["Respondent ID", "who"])
@pytest.mark.parametrize("as_number", [False, True])
@pytest.mark.parametrize("role", ["feature", "id", "ignore"])
def test_persons_are_found_in_any_role(heading, as_number, role, people):
    people["person"] = people["person"].str[1:].astype(int) if as_number else people["person"]
    frame = people.rename(columns={"person": heading}).assign(task=np.arange(400) % 10).sample(frac=1, random_state=0)
    keywords = {"feature": {"ignore": "task"}, "id": {"id": [heading, "task"]}, "ignore": {"ignore": [heading, "task"]}}
    data = read_dataset(frame, labels=DISHES, **keywords[role])
    assert (data.schema.persons, names(data)) == (heading, ["age", "town", "hunger"])
    assert [data.group_names[at] for at in data.groups] == frame[heading].astype(str).tolist()


def test_persons_are_found_in_a_long_table():
    tasks = {"long": "chosen", "values": "scores", "per_label": "price,large"}
    frame = pd.read_csv(MEANING / "task-restarts.csv")
    numbered = frame.assign(task=frame["person"] * 100 + frame["task"])
    for data in (
        read_dataset(frame, id="person,task", **tasks),
        read_dataset(numbered, id="task", ignore="person", **tasks),
    ):
        price = describe(data).logit.features[0]
        assert (price.estimate, price.error) == pytest.approx((-0.14156, 0.01633), abs=1e-5)


def test_group_none_undoes_it_and_its_model_reads_any_data_set(people):
    plain = read_dataset(people, labels=DISHES, group="none")
    assert (plain.groups, names(plain)[0]) == (None, "person")
    model = LogitRanker().fit(plain)
    np.testing.assert_array_equal(model.predict(read_dataset(people, labels=DISHES)), model.predict(plain))


def test_a_row_without_a_person_stands_alone(people):
    people.loc[:2, "person"] = None
    assert np.bincount(read_dataset(people, labels=DISHES).groups).tolist() == [7, *[10] * 39, 1, 1, 1]


def test_more_persons_than_a_category_may_have_values():
    frame = pd.DataFrame({"user": [f"u{at // 2}" for at in range(3000)], "x": 0.5, "ranking": "a>b"})
    assert len(read_dataset(frame).group_names) == 1500


def test_an_income_that_tells_persons_apart_stays_a_feature(people):
    incomes = np.random.default_rng(0).choice(90_000, 40, replace=False)
    data = read_dataset(people.drop(columns="person").assign(income=incomes.repeat(10)), labels=DISHES)
    assert (data.schema.persons, "income" in names(data), data.groups.max()) == ("income", True, 39)


def test_what_is_worked_out_from_a_number_makes_it_no_person():
    age = np.random.default_rng(0).integers(18, 70, 400)
    band = np.array(["young", "adult", "senior", "old"])[(age - 18) // 13]
    frame = pd.DataFrame({"age": age, "born": 2020 - age, "square": (age - 40) ** 2, "band": band})
    assert read_dataset(frame.assign(ranking=["a>b", "b>a"] * 200)).groups is None


def test_large_categories_within_wider_ones_are_no_persons():
    county = np.random.default_rng(0).integers(25, size=2000)
    frame = pd.DataFrame({"county": [f"c{at}" for at in county], "region": [f"r{at % 4}" for at in county]})
    assert read_dataset(frame.assign(ranking=["a>b", "b>a"] * 1000)).groups is None


def test_copies_of_whole_rows_are_no_persons(people):
    frame = people.drop(columns="person").iloc[::10].assign(size=np.arange(40) * 7 % 40)
    assert read_dataset(frame.loc[frame.index.repeat(5)], labels=DISHES).groups is None


def test_a_test_file_with_the_same_persons_is_pointed_out(people, saved):
    people = people.rename(columns=dict(zip(DISHES.split(","), ["L1", "L2", "L3", "L4"], strict=True)))
    train, test = (saved(people[part::2].to_csv(index=False), f"{part}.csv") for part in (0, 1))
    with pytest.warns(LrmlWarning, match="40 of the 40 groups"):
        evaluate("consensus", train, test=test, progress=False, cache=False)


def test_coarse_features_repeat_without_a_warning():
    assert repeats_warning(read_dataset(MEANING / "plain-log.csv", pairs="a,b,winner")) is None
    kinds = np.random.default_rng(0).integers(8, size=300)
    for features in ({"kind": kinds}, {f"is_{at}": kinds == at for at in range(8)}):
        assert repeats_warning(read_dataset(pd.DataFrame({**features, "ranking": "a>b"}))) is None


def test_rounded_numbers_repeat_by_chance_but_not_twice_each():
    sizes = np.random.default_rng(0).integers(1000, size=200)
    assert len(sizes) - len(set(sizes)) > 15
    assert repeats_warning(read_dataset(MEANING / "timeouts.csv", labels="bold,steady,slow", values="costs")) is None
    assert repeats_warning(read_dataset(pd.DataFrame({"size": sizes, "ranking": "a>b"}))) is None
    assert "of the 400 rows" in repeats_warning(read_dataset(pd.DataFrame({"size": sizes.repeat(2), "ranking": "a>b"})))
