"""Columns that are no features, and features that should not be."""

import numpy as np
import pytest

from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.leaks import copies_of_ranking, likely_ids
from lrml_weka.data.new_rows import read_rows
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading import load, read
from lrml_weka.data.schema import Numeric, feature_of
from lrml_weka.data.writing import write_dataset
from lrml_weka.errors import InputError, LrmlWarning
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


def predicted_on(saved, training, new, unseen="refuse", **keywords):
    found = read(saved(training, "training.csv"), ReadOptions.of(**keywords))
    remembered = ReadOptions.from_json(found.options.to_json())
    rows = read_rows(saved(new), found.data.features, found.data.labels, remembered, unseen=unseen)
    return rows.x.tolist(), rows.ids and {name: cells.tolist() for name, cells in rows.ids.items()}


@pytest.mark.parametrize("new", ["id,x,way,n\nv,7,a,\nv,7,b,\nw,8,a,\n", "x,id\n7,v\n8,w\n"])
def test_new_rows_of_a_long_table_are_one_for_each_id(new, saved):
    found = predicted_on(saved, "id,x,way,n\nu,1,a,1\nu,1,b,2\n", new, id="i*", long="way,n")
    assert found == ([[7], [8]], {"id": ["v", "w"]})


@pytest.mark.parametrize("new", ["b>a,7,8\n", "7,8\n", "A3,A2\n8,7\n"])
def test_new_rows_without_a_header_may_lack_the_rankings(new, saved):
    assert predicted_on(saved, "a>b,1,2\nb>a,3,4\n", new, no_header=True) == ([[7, 8]], None)


def test_new_rows_without_the_ids_are_predicted_with_a_note(saved):
    with pytest.warns(LrmlWarning, match="has no column 'key'"):
        assert predicted_on(saved, "key,x,L1,L2\nk,1,1,2\n", "x\n7\n", id="key") == ([[7]], None)


def test_an_unseen_value_is_refused_or_counted(saved):
    texts = "area,L1,L2\ntown,1,2\n", "area\ncity\ntown\ncity\n"
    with pytest.raises(InputError, match=r"line 2: 'city'.*--unseen missing"):
        predicted_on(saved, *texts)
    with pytest.warns(LrmlWarning, match="2 cells in column 'area' passed as missing"):
        np.testing.assert_array_equal(predicted_on(saved, *texts, unseen="missing")[0], [[np.nan], [0], [np.nan]])
