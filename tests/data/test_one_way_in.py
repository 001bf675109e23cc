"""A file, a frame, a data set and arrays of the same rows give a model the same, or are refused alike."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lrml_weka import Dataset, InputError, LogitRanker, LrmlWarning, load_model, read_dataset, save_model

DAYS = pd.to_datetime(["2023-07-01", "2023-07-02", "2023-08-15"]).tolist()
#: For each column: the cells that fit the model, and those that do not.
CELLS = {
    "size": ([0.5, -2.0, 1e6, 3.0], ["big"]),
    "area": (["city", "town", "farm"], ["moon"]),
    "day": (DAYS, [20230701]),
    "note": (["cheap and quick", "slow"], []),
}
WAYS = {"bus": [1, 2, None, 1], "rail": [2, None, 1, 3], "taxi": [3, 1, 2, 2]}
READING = {"labels": "bus,rail,taxi", "unlisted": "absent", "text": "note"}


def training_frame():
    columns = {name: [good[at % len(good)] for at in range(24)] for name, (good, _) in CELLS.items()}
    return pd.DataFrame(columns | {label: places * 6 for label, places in WAYS.items()})


@pytest.fixture(scope="module")
def model():
    return LogitRanker().fit(read_dataset(training_frame(), **READING))


@st.composite
def new_frames(draw):
    """Return new rows with their columns in any order, and the column that is absent or does not fit."""
    rows, fault = draw(st.integers(1, 5)), draw(st.sampled_from([None, None, None, *CELLS]))
    columns = {}
    for name, (good, bad) in CELLS.items():
        cells = bad if name == fault else [*good, None]
        if cells and not (name == fault and draw(st.booleans())):
            columns[name] = draw(st.lists(st.sampled_from(cells), min_size=rows, max_size=rows))
    kinds = draw(st.lists(st.integers(0, 3), min_size=rows, max_size=rows))
    columns |= {label: [places[kind] for kind in kinds] for label, places in WAYS.items()} | {"extra": "words"}
    return pd.DataFrame(columns)[draw(st.permutations(list(columns)))], fault


@pytest.mark.filterwarnings("ignore::lrml_weka.LrmlWarning")
@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(new_frames())
def test_every_route_gives_the_same_bits_or_the_same_refusal(model, tmp_path_factory, drawn):
    frame, fault = drawn
    frame.to_csv(path := tmp_path_factory.mktemp("rows") / "new.csv", index=False)
    reading = READING | {"text": "note" if "note" in frame else None}
    routes = [path, frame, read_dataset(path, **reading), read_dataset(frame, **reading)]
    if fault:
        for rows in routes:
            with pytest.raises(InputError, match=f"(in column|no column is named) '{fault}'"):
                model.predict_pair_confidences(rows)
    else:
        for rows in routes:
            np.testing.assert_array_equal(model.predict_pair_confidences(rows), model.predict_pair_confidences(path))
    # An array has no names, and so lists no offers.
    if set(CELLS) <= set(frame):
        array = frame[list(CELLS)].to_numpy(object)
        if fault:
            with pytest.raises(InputError, match=f"in column '{fault}'"):
                model.predict_pair_confidences(array)
        else:
            expected = model.predict_pair_confidences(frame[list(CELLS)])
            np.testing.assert_array_equal(model.predict_pair_confidences(array), expected)


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int64, bool])
def test_the_quick_way_gives_what_the_long_one_does(dtype):
    x = (np.random.default_rng(0).normal(size=(20, 2)) * 3).astype(dtype)
    schema = Dataset(x, [[1, 2]] * 20).schema
    np.testing.assert_array_equal(schema.transform(x).x, schema.transform(pd.DataFrame(x)).x)
    with pytest.raises(InputError, match="is infinite"):
        schema.transform(np.full((1, 2), np.inf))


@pytest.mark.parametrize("day", [20230701, 1688169600, 1688169600 * 10**9])
def test_a_model_of_dates_takes_no_other_numbers(day, tmp_path):
    data = Dataset(pd.DataFrame({"day": DAYS}), [[1, 2], [2, 1], [2, 1]])
    save_model(ranker := LogitRanker().fit(data), tmp_path / "model.lrml")
    frame = pd.DataFrame({"day": [day]})
    for one in (ranker, load_model(tmp_path / "model.lrml")):
        np.testing.assert_array_equal(one.predict(data.X), one.predict(pd.DataFrame({"day": DAYS})))
        for rows in (frame, frame.to_numpy(), Dataset(frame, [[1, 2]])):
            with pytest.raises(InputError, match="is no date"):
                one.predict(rows)


def offers_in(training, new, **keywords):
    schema = read_dataset(pd.DataFrame({"x": [1, 2, 3], **training}), unlisted="absent", **keywords).schema
    return schema.transform(pd.DataFrame({"x": 1, **new})).offered.tolist()


PLACES = {"a": [1, 2, None], "b": [2, None, 1], "c": [3, 1, 2]}
CHOICES = {"p": ["a", "c", "b"], "q": ["b", "a", "c"]}


@pytest.mark.parametrize(
    ("training", "new", "keywords"),
    [
        (PLACES, {"a": [1], "b": [1], "c": [None], "ferry": [1]}, {"labels": "a,b,c"}),
        ({f"to_{name}": cells for name, cells in PLACES.items()}, {"to_ferry": ["x"], "to_b": [1]}, {"labels": "to_*"}),
        ({"ranking": ["a>b>c", "c>a", "b>c"]}, {"ranking": ["a>ferry>b"]}, {}),
        (CHOICES, {"p": ["a"], "q": ["ferry"]}, {"labels": "p,q", "values": "choices"}),
        (CHOICES, {"p": ["a"], "q": ["ferry"]}, {"pairs": "p,q"}),
        (
            {**PLACES, "fare_a": 1, "fare_b": 2, "fare_c": 3},
            {"fare_a": [1], "fare_b": [1], "fare_c": [1], "fare_ferry": [1]},
            {"labels": "a,b,c", "per_label": "fare_a,fare_b,fare_c"},
        ),
    ],
)
def test_a_label_that_the_model_does_not_know_is_refused(training, new, keywords):
    with pytest.raises(InputError, match=r"ferry.* is not among the model's labels"):
        offers_in(training, new, **keywords)


def test_a_model_of_a_long_table_refuses_a_further_label_in_a_wide_one():
    long = pd.DataFrame({"trip": [1, 1, 2, 2], "way": list("abab"), "fare": [1, 2, 3, 1], "took": [1, 0, 0, 1]})
    data = read_dataset(long, id="trip", long="way,took", values="scores", per_label="fare")
    with pytest.raises(InputError, match="'fare_ferry' seems to offer a label"):
        data.schema.transform(data.X.assign(fare_ferry=1))


@pytest.mark.parametrize(("yes", "no"), [(1, 0), ("yes", "no"), (True, False)])
def test_an_offer_marked_no_is_not_on_offer_or_is_refused(yes, no):
    new = {"a": [yes], "b": [no], "c": [yes]}
    assert offers_in(PLACES, new, labels="a,b,c") == [[True, False, True]]
    with pytest.raises(InputError, match="could be a score, or say that the label is not on offer"):
        offers_in(PLACES, new, labels="a,b,c", values="scores")


def test_a_zero_that_is_an_outcome_is_on_offer():
    scores = {"labels": "a,b,c", "values": "scores"}
    assert offers_in(PLACES, {"a": [0], "b": ["no"], "c": [2.5]}, **scores) == [[True, False, True]]
    assert offers_in(PLACES, {"a": [0], "b": [None], "c": [1]}, **scores) == [[True, False, True]]
    ticks = {"a": [1, 1, None], "b": [1, None, 0], "c": [0, 0, 1]}
    assert offers_in(ticks, ticks, **scores) == [[True] * 3, [True, False, True], [False, True, True]]


def test_nameless_options_may_be_more_than_in_training():
    def tasks(size):
        price = np.random.default_rng(size).random((40, size))
        chosen = price == price.min(axis=1, keepdims=True)
        frame = pd.DataFrame({"task": np.repeat(range(40), size), "price": price.ravel(), "chosen": chosen.ravel()})
        return read_dataset(frame, id="task", long="chosen", values="scores", per_label="price")

    model, wider = LogitRanker().fit(tasks(2)), tasks(4)
    assert model.score(wider) == 1
    np.testing.assert_array_equal(model.predict_shares(wider.X), model.predict_shares(wider))


def test_errors_in_python_name_no_flag(model):
    frame = training_frame().rename(columns={"area": "area:nominal"})
    for rows in (frame.assign(size="big"), frame.assign(**{"area:nominal": "moon"})):
        with pytest.raises(InputError, match=r"\A(?!.*--)"):
            model.predict(rows)
    with pytest.warns(LrmlWarning, match="took 'Size' for the model's 'size'"):
        model.predict(training_frame().rename(columns={"size": "Size"}))
