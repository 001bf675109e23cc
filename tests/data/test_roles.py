"""Columns that are no features, and features that should not be."""

import numpy as np
import pytest

from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import load
from lrml_weka.data.reading.leaks import copies_of_ranking, likely_ids
from lrml_weka.data.schema import Numeric, feature_of
from lrml_weka.data.writing import write_dataset
from lrml_weka.errors import LrmlWarning
from lrml_weka.orders.relations import from_positions, rank_by_score

pytestmark = pytest.mark.filterwarnings("error::lrml_weka.errors.LrmlWarning")
NAMED = "".join(f"n{row},{row % 3},1,2\n" for row in range(12))


def test_ids_and_groups_are_no_features_and_follow_their_rows(saved):
    path = saved("key,site,x,L1,L2\n007,NA,1,1,2\n1.50,EU,2,2,1\n,NA,3,1,2\n")
    data = load(path, ReadOptions.of(id="key", group="site"))
    assert (data.features, data.groups.tolist()) == ((Numeric("x"),), [0, 1, 0])
    assert data.take(np.array([2, 0, 1])).ids["key"].tolist() == ["", "007", "1.50"]


def test_an_ignored_column_decides_nothing(saved):
    data = load(
        saved('x,price,ranking,L1,L2\n0.5,"1,200",b>a,1,2\n1,"1,300",a>b,2,1\n'), ReadOptions.of(ignore="price,ranking")
    )
    assert (data.labels, data.x.tolist()) == (("L1", "L2"), [[0.5], [1]])


def test_text_that_names_its_rows_is_a_feature_only_when_declared(saved, tmp_path, assert_same):
    arff = "@relation r\n@attribute name string\n" + "".join(f"@attribute {name} real\n" for name in ("x", "L1", "L2"))
    for header in ("name,x,L1,L2\n", f"{arff}@data\n"):
        with pytest.warns(LrmlWarning, match="set aside 'name'"):
            assert load(saved(header + NAMED)).features == (Numeric("x"),)
    declared = load(saved("name:nominal,x,L1,L2\n" + NAMED))
    assert len(declared.features[0].values) == 12
    assert_same(load(write_dataset(declared, tmp_path / "again.csv", "csv")[0]), declared)


def test_in_an_arff_string_only_a_bare_question_mark_is_missing(saved):
    data = load(saved("@relation r\n@attribute s string\n@attribute L ranking {a,b}\n@data\nNA,a>b\n'?',a>b\n?,a>b\n"))
    assert data.features == (feature_of("s", ("?", "NA")),)
    np.testing.assert_array_equal(data.x.ravel(), [1, 0, np.nan])


RANDOM = np.random.default_rng(3)
MERIT = RANDOM.normal(size=(40, 3))
POSITIONS = rank_by_score(MERIT)


def with_columns(**columns):
    features = (feature_of(name, ("a", "b", "c") if name == "favourite" else None) for name in columns)
    x = np.column_stack(list(columns.values())).astype(float)
    return dataset_of("data", tuple(features), x, ("a", "b", "c"), from_positions(POSITIONS))


def test_numbers_that_look_like_ids():
    count, spread = np.arange(40), RANDOM.permutation(1000)[:40]
    data = with_columns(
        n=count[::-1], userId=spread, user_id=count // 4, paid=spread, valid_id=count % 2, t=count * 0.5
    )
    assert likely_ids(data) == ["n", "userId", "user_id"]


def test_a_numeric_heading_ends_the_warning_about_an_id(saved):
    rows = "".join(f"{row},1,2\n" for row in range(12))
    with pytest.warns(LrmlWarning, match="'n' looks like an ID.*--id n"):
        load(saved("n,L1,L2\n" + rows))
    assert len(load(saved("n:numeric,L1,L2\n" + rows)).features) == 1


@pytest.mark.parametrize(
    "copies",
    [
        dict(zip("pqr", MERIT.T[[2, 0, 1]], strict=True)),
        dict(zip("pqr", np.argsort(POSITIONS, axis=1).T, strict=True)),
        {"p": 3 - POSITIONS[:, 1]},
        {"favourite": POSITIONS.argmin(axis=1)},
    ],
    ids=["scores", "choices", "one position", "first choice"],
)
def test_copies_of_the_ranking_are_found_and_good_features_are_not(copies):
    good = dict(zip("uvw", (MERIT + RANDOM.normal(size=MERIT.shape)).T * [[1], [2], [3]], strict=True))
    assert copies_of_ranking(with_columns(**good, **copies)) == list(copies)
