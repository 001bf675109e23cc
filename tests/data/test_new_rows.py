"""New rows reach a model from the right columns, or not at all."""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import read
from lrml_weka.errors import InputError, LrmlWarning

pytestmark = pytest.mark.filterwarnings("error::lrml_weka.errors.LrmlWarning")
SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def trained(saved):
    """Reads a training file, and gives what reads new files for its model. An older model lacks the header."""

    def train(training, is_older=False, **keywords):
        found = read(
            training if isinstance(training, Path) else saved(training, "train.csv"), ReadOptions.of(**keywords)
        )
        kept = json.dumps(
            (replace(found.options, header=None) if is_older else found.options).to_json(), sort_keys=True
        )

        def rows(new, unseen="refuse", **given):
            remembered, path = ReadOptions.from_json(json.loads(kept)), new if isinstance(new, Path) else saved(new)
            return replace(found.data.schema, reading=remembered).transform(path, ReadOptions.of(**given), unseen)

        rows.data = found.data
        return rows

    return train


def ids_of(rows):
    return {name: cells.tolist() for name, cells in rows.ids.items()}


def test_another_spelling_is_said_aloud(trained):
    with pytest.warns(LrmlWarning, match="took 'SIZE' for the model's 'size'"):
        assert trained("size,x,L1,L2\n1,2,1,2\n")("x,SIZE\n3,4\n").x.tolist() == [[4, 3]]


@pytest.mark.parametrize("is_older", [False, True])
@pytest.mark.parametrize("keywords", [{}, {"ignore": "X"}, {"id": "X"}, {"group": "X"}], ids=str)
def test_a_column_that_the_training_file_had_too_stands_in_for_no_other(keywords, is_older, trained):
    rows = trained("x,X,L1,L2\n1,2,1,2\n", is_older, **keywords)
    with pytest.raises(InputError, match=r"no column is named 'x'.*the training file had 'X' too"):
        rows("X,other\n3,4\n")


def test_nor_does_one_that_a_wildcard_left_out(trained):
    with pytest.raises(InputError, match="the training file had 'Age' too"):
        trained("age,Age,rank:u,rank:v\n1,2,1,2\n", weight="Age")("Age\n3\n")


def test_a_feature_stands_in_for_no_id(trained):
    with pytest.warns(LrmlWarning, match="has no column 'X', so the predictions have no IDs"):
        assert trained("x,X,L1,L2\n1,2,1,2\n", id="X")("x\n3\n").ids is None


@pytest.mark.parametrize("heading", ["rank:a", "RANK:A", '"a:labels{a,b}"'])
@pytest.mark.parametrize("is_older", [False, True])
def test_a_ranking_stands_in_for_no_feature(heading, is_older, trained):
    rows = trained("a,x,rank:a,rank:b\n7,8,1,2\n", is_older)
    with pytest.raises(InputError, match="is headed as a ranking, so the feature 'a' is absent"):
        rows(f"x,{heading}\n8,1\n")
    assert rows("rank:a,x,a\n1,8,7\n").x.tolist() == [[7, 8]]


@pytest.mark.parametrize("new", ["x\ty\n5\t6\t7\n8\t9\t10\n", "x\ty\n0.5\t6\t7\n0.8\t9\t10\n", "x y\n5 6 7\n"])
def test_a_short_header_shifts_nothing(new, trained):
    with pytest.raises(InputError, match=r"one cell short|3 cells"), warnings.catch_warnings(action="ignore"):
        trained("x,y,L1,L2\n1,2,1,2\n")(new)


def test_the_quoted_row_names_of_r_are_no_short_header(trained):
    rows = trained(SAMPLES / "r-write-table.txt")
    np.testing.assert_array_equal(rows(SAMPLES / "r-write-table.txt").x, rows.data.x)


def qualtrics(*questions, codes=("Q1", "Q2")):
    codes = ",".join(["ResponseId", *codes, "Q4_1", "Q4_2"])
    imports = ",".join(['"{""ImportId"":""x""}"'] * (len(questions) + 3))
    cells = ",".join(str(7 + at) for at in range(len(questions)))
    return f"{codes}\nResponse ID,{','.join(questions)},Order - a,Order - b\n{imports}\nR_1,{cells},1,2\n"


def test_questions_that_changed_places_are_followed(trained):
    rows = trained(qualtrics("Age", "Miles"), labels="Q4_*", id="ResponseId")
    assert rows(qualtrics("Age", "Miles")).x.tolist() == rows("ResponseId,Q2,Q1\nR,8,7\n").x.tolist() == [[7, 8]]
    with pytest.warns(LrmlWarning, match="took 'Q2', 'Q1' for the model's 'Q1', 'Q2', which ask the same"):
        assert rows(qualtrics("Miles", "Age")).x.tolist() == [[8, 7]]
    with pytest.warns(LrmlWarning, match="took 'Q3' for the model's 'Q2'"):
        assert rows(qualtrics("Age", "Pets", "Miles", codes=("Q1", "Q2", "Q3"))).x.tolist() == [[7, 9]]


def test_another_question_under_the_same_code_is_refused(trained):
    rows, new = trained(qualtrics("Age", "Miles"), labels="Q4_*"), qualtrics("Age", "Miles a day")
    with pytest.raises(InputError, match=r"'Q2' asks 'Miles a day', but the model's asked 'Miles'.*put the old one"):
        rows(new)
    assert rows(new.replace("Miles a day", "Miles")).x.tolist() == [[7, 8]]


def test_a_question_asked_twice_is_known_only_by_its_code(trained):
    rows = trained(qualtrics("How many?", "How many?"), labels="Q4_*", ignore="Q2")
    with pytest.raises(InputError, match="no column is named 'Q1'"):
        rows(qualtrics("How many?", codes=["Q2"]))


def test_an_older_model_says_that_it_cannot_check_the_questions(trained):
    rows = trained(qualtrics("Age", "Miles"), is_older=True, labels="Q4_*", id="ResponseId")
    with pytest.warns(LrmlWarning, match="matched 'Q1', 'Q2' by name alone"):
        assert rows(qualtrics("Age", "Miles")).x.tolist() == [[7, 8]]


def test_the_item_of_another_question_is_not_taken(trained):
    rows = trained("Respondent ID,Hours,,Order,\n,Car,Bus,a,b\n1,3,4,1,2\n", labels="a,b")
    with pytest.raises(InputError, match="'Car' asks 'Cost - Car', but the model's asked 'Hours - Car'"):
        rows("Respondent ID,Cost,\n,Car,Bus\n1,5,6\n")
    with pytest.warns(LrmlWarning, match="took 'Hours - Car', 'Hours - Bus'"):
        assert rows("Respondent ID,Cost,,Hours,\n,Car,Bus,Car,Bus\n1,5,6,7,8\n").x.tolist() == [[7, 8]]


POSITIONS = {"training": "k,1,2,1,2,3\n", "no_header": True, "id": 1, "labels": "4,5,6", "values": "positions"}


def test_without_a_header_the_training_files_columns_need_no_note(trained):
    assert trained(**POSITIONS)("m,7,8,3,2,1\n").x.tolist() == [[7, 8]]
    assert trained(**POSITIONS)("m,7,8,,,\n").x.tolist() == [[7, 8]]
    with pytest.raises(InputError, match="no column is named 'A3'"):
        trained(**POSITIONS)("1,7,,,,\n")
    assert trained("a>b,1,2\n", no_header=True)("A3,A2\n8,7\n").x.tolist() == [[7, 8]]


@pytest.mark.parametrize("is_older", [False, True])
@pytest.mark.parametrize(("new", "shape"), [("m,7,8\n", "without the rankings"), ("7,8\n", "features alone")])
def test_without_a_header_fewer_columns_are_said_aloud(new, shape, is_older, trained):
    with pytest.warns(LrmlWarning) as notes:
        assert trained(is_older=is_older, **POSITIONS)(new).x.tolist() == [[7, 8]]
    assert shape in str(notes[0].message)


@pytest.mark.parametrize("is_older", [False, True])
def test_without_a_header_one_column_fewer_is_refused(is_older, trained):
    with pytest.raises(InputError, match=r"has 5 columns; without a header it needs 2 .* or 3 .* or 6"):
        trained(is_older=is_older, **POSITIONS)("m,8,1,2,3\n")
    with pytest.raises(InputError, match="column 2 holds rankings such as 'b>a', so another is absent"):
        trained("1,town,a>b\n", is_older, no_header=True)("7,b>a\n", unseen="missing")


def test_without_a_header_one_column_more_is_refused_or_said_aloud(trained):
    with pytest.raises(InputError, match="has 7 columns"):
        trained(**POSITIONS)("m,7,8,1,2,3,4\n")
    with pytest.warns(LrmlWarning, match="does not know how many columns"):
        assert trained(is_older=True, **POSITIONS)("m,7,8,1,2,3,4\n").x.tolist() == [[7, 8]]


@pytest.mark.parametrize("new", ["id,x,way,n\nv,7,a,\nv,7,b,\nw,8,a,\n", "x,id\n7,v\n8,w\n"])
def test_new_rows_of_a_long_table_are_one_for_each_id(new, trained):
    rows = trained("id,x,way,n\nu,1,a,1\nu,1,b,2\n", id="i*", long="way,n")(new)
    assert (rows.x.tolist(), ids_of(rows)) == ([[7], [8]], {"id": ["v", "w"]})


def test_a_part_of_the_id_does_not_merge_cases(trained):
    rows = trained("town,day,x,way,n\nu,1,1,a,1\nu,1,1,b,2\n", id="town,day", long="way,n")
    with pytest.raises(InputError, match=r"has no column 'day'.*--id names others"):
        rows("town,x\nu,7\nv,7\n")
    assert len(rows("town,x\nu,7\nv,7\n", id="town").x) == 2


@pytest.mark.parametrize(
    "new",
    [
        "trip,way,income,fare\n9,tram,50,2\n9,ferry,50,1\n",
        "trip,fare_tram,fare_taxi,fare_ferry,income\n9,2,,1,50\n",
    ],
    ids=["long", "wide"],
)
def test_each_label_gets_its_own_fare(new, trained):
    rows = trained(SAMPLES / "long-label-features.csv", id="trip", long="way,place", per_label="fare")
    assert [feature.name for feature in rows.data.features] == ["income", "fare_ferry", "fare_taxi", "fare_tram"]
    np.testing.assert_array_equal(rows(new).x, [[50, 1, np.nan, 2]])
    np.testing.assert_array_equal(rows(SAMPLES / "long-label-features.csv").x, rows.data.x)


def test_later_dates_are_numbers(trained):
    rows = trained(SAMPLES / "dates.csv")
    assert rows(SAMPLES / "dates-new.csv").x[0].tolist() == [np.datetime64("2020-03-14", "ms").astype(int), 10]
    for date in ("43904", "14/03/2020"):
        with pytest.raises(InputError, match=f"line 2: '{date}' in column 'date' is no date; write it like"):
            rows(f"date,celsius\n{date},10\n")
    with pytest.raises(InputError, match="line 2: '2020-03-14' in column 'celsius' is a date"):
        rows("date,celsius\n2020-03-14,2020-03-14\n")


def test_text_stays_text(trained):
    rows = trained(SAMPLES / "prompt-only.csv", labels="tiny,mid,huge", values="scores", text="prompt")
    assert rows('id,prompt\n1,"1,5"\n2,\n3,Why?\n').x.tolist() == [["1,5"], [""], ["Why?"]]


def test_empty_cells_are_written_as_in_training_or_as_given(trained):
    rows = trained("x,y,L1,L2\nDNF,0,1,0\n1,1,1,2\n", na="DNF,0")
    np.testing.assert_array_equal(rows("x,y\nDNF,0\n").x, [[np.nan, 0]])
    np.testing.assert_array_equal(rows("x,y\n-,0\n-99,1\n", na="0,-,-99").x, [[np.nan, 0], [np.nan, 1]])


def test_new_rows_take_their_features_from_a_second_file(trained, saved):
    times, features = SAMPLES / "two-files-times.csv", SAMPLES / "two-files-features.csv"
    rows = trained(times, labels="greedy,exact,anneal", values="costs", features=features)
    np.testing.assert_array_equal(rows(times, features=features).x, rows.data.x)
    for found in (rows(features), rows("task\ntask1\n", features=features, id="task")):
        assert (found.x[0].tolist(), next(iter(found.ids.values()))[0]) == ([5716, 76], "task1")
    with pytest.raises(InputError, match=r"no column is named 'rows', 'columns'.*--features"):
        rows(times)
    with pytest.raises(InputError, match=r"line 3: 'task99' in column 'row name' is not in .*features.csv"):
        rows("row name,note\ntask1,a\ntask99,b\n", features=features)
    with pytest.raises(InputError, match="'rows' is also a column of"):
        rows("row name,rows\ntask1,5\n", features=features)


def test_an_unseen_value_is_refused_or_counted(trained):
    rows, new = trained("area,L1,L2\ntown,1,2\n"), "area\ncity\ntown\ncity\n"
    with pytest.raises(InputError, match=r"line 2: 'city'.*--unseen missing"):
        rows(new)
    with pytest.warns(LrmlWarning, match="2 cells in column 'area' passed as missing"):
        np.testing.assert_array_equal(rows(new, unseen="missing").x, [[np.nan], [0], [np.nan]])


def test_a_damaged_memory_of_the_header_is_refused():
    with pytest.raises(InputError, match="model file is damaged"):
        ReadOptions.from_json({"header": {"columns": 3}})
