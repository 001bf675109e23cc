"""What Python callers pass as X and y."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from samples import learnable

from lrml_weka import Dataset, InputError, MultiLabelRanker, kendall_tau_score, load_dataset
from lrml_weka.data import frames


@pytest.mark.parametrize("library", [pd, pl], ids=lambda library: library.__name__)
def test_columns_are_matched_by_name_in_any_library(library):
    x, y = learnable()
    X = library.DataFrame({**dict(zip("uvw", x.T, strict=True)), "kind": ["p", "q"] * 30})
    Y = library.DataFrame(dict(zip("abc", y.T, strict=True)))
    ranker = MultiLabelRanker(base="logistic").fit(X, Y)
    assert ranker.labels_ == ("a", "b", "c")
    assert ranker.score(X[["kind", "w", "v", "u"]], Y[["c", "a", "b"]]) == ranker.score(X, Y) > 0.9
    assert kendall_tau_score(Y, Y[["c", "a", "b"]]) == 1
    with pytest.raises(InputError, match="the model's labels are"):
        ranker.score(X, library.DataFrame(dict(zip("CAB", y.T, strict=True))))


def test_general_partial_orders_keep_their_label_names(tmp_path):
    rows = "".join(f"{at},tea > milk | water > juice\n{at + 9},milk > tea > juice > water\n" for at in range(3))
    (tmp_path / "orders.csv").write_text(f"x,ranking\n{rows}")
    X, y = load_dataset(tmp_path / "orders.csv")
    assert y.shape == (6, 4, 4)
    for target in (y[:4], pickle.loads(pickle.dumps(y))[[0, 1, 2, 3]]):
        assert MultiLabelRanker().fit(X[:4], target).labels_ == ("juice", "milk", "tea", "water")
    assert y[:, ::-1].labels is None


def test_scikit_lrs_codes_in_y():
    below = frames.to_preferences([[1, np.inf, np.inf]])
    assert below.relations[0].tolist() == [[False, True, True], [False] * 3, [False] * 3]
    assert not below.ties.any()
    unknown = frames.to_preferences(np.array([[2, np.iinfo(np.int64).max, 1]]))
    assert np.argwhere(unknown.known[0]).tolist() == [[0, 2], [2, 0]]


def test_times_are_milliseconds():
    times = pd.to_datetime(["1970-01-02", None])
    zoned = times.tz_localize("Europe/Berlin")
    X = pd.DataFrame({"plain": times, "zoned": zoned, "lasted": pd.to_timedelta(["2s", None]), "day": times.date})
    x = Dataset(X, [[1, 2], [2, 1]]).x
    np.testing.assert_array_equal(x, [[86_400_000, 82_800_000, 2000, 86_400_000], [np.nan] * 4])
