"""What a data set keeps of its rows."""

import pickle

import numpy as np
import pandas as pd
import pytest

from lrml_weka import Dataset, InputError, LrmlWarning, read_dataset


@pytest.mark.parametrize(
    "ids", [{"case": [7, 7, 8]}, pd.DataFrame({"case": ["7", "7", "8"]}), pd.Series([7, 7, 8], name="case")]
)
def test_ids_are_kept_and_join_rows(ids):
    data = Dataset([[0], [1], [2]], [[1, 2]] * 3, ids=ids)
    assert (data.ids["case"].tolist(), data.units.tolist()) == (["7", "7", "8"], [0, 0, 1])


def test_ids_of_another_length_are_refused():
    with pytest.raises(InputError, match="ids needs one value for each of the 2 rows"):
        Dataset([[0], [1]], [[1, 2]] * 2, ids=["a"])


def test_a_pickled_data_set_stays_read_only():
    data = pickle.loads(pickle.dumps(read_dataset("iris")))
    assert data.fingerprint == read_dataset("iris").fingerprint
    assert [data.x.flags.writeable, data.relations.flags.writeable] == [False, False]


def test_only_a_partial_order_states_that_labels_are_incomparable():
    data = read_dataset(pd.DataFrame({"x": [1, 2, 3], "ranking": ["a>b|a>c", "d>a", "a>b>c>d"]}))
    for one in (data, Dataset(data.X, data.y), Dataset(data.X, data.relations)):
        assert np.argwhere(one.truth.incomparable).tolist() == [[0, 1, 2], [0, 2, 1]]
    assert not data.top(1).truth.incomparable.any()
    chosen = read_dataset(pd.DataFrame({"x": [1, 2, 3], "took": list("abc")}), labels="took", values="choices")
    assert chosen.truth.incomparable is Dataset(chosen.X, chosen.y).truth.incomparable is None
    assert read_dataset(pd.DataFrame({"x": [1, 2], "ranking": ["a>b", "b>c>a"]})).truth.incomparable is None


def test_columns_that_the_reader_sets_aside_are_recorded():
    notes = [f"note {letter}" for letter in "abcdefghijkl"]
    frame = pd.DataFrame({"note": notes, "skip": 1, "x": np.arange(12) / 2, "ranking": "a>b"})
    with pytest.warns(LrmlWarning, match="set aside 'note'"):
        assert read_dataset(frame, ignore="skip").schema.set_aside == ("note",)
