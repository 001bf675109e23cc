"""The layouts beyond their samples: other spellings, and what each refuses."""

import shutil
from pathlib import Path

import pytest

from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import read
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.orders.notation import format_orders

pytestmark = pytest.mark.filterwarnings("error::lrml_weka.errors.LrmlWarning")
SCORES = {"labels": "a,b,c", "values": "scores"}
CHOICES = {"labels": "c*", "values": "choices"}
LONG = {"id": "id", "long": "way,n"}
PAIRS = {"pairs": "left,right,won"}


def orders_in(path, **keywords):
    data = read(path, ReadOptions.of(**keywords)).data
    return format_orders(data.relations, data.labels, ties=data.preferences.ties)


@pytest.mark.parametrize(
    ("text", "keywords", "orders"),
    [
        ("x,a,b,c\n1,4.5,-1,4.5\n2,,0,7\n3,2,2,2\n", SCORES, ["a = c > b", "c > b", "a = b = c"]),
        ("x,a,b,c\n1,5 - love it,1 (never),3\n", SCORES, ["a > c > b"]),
        ("x,L1,L2\n1,0.2,0.1\n", {"values": "costs"}, ["L2 > L1"]),
        ("x,a,b,c\n1,1,1,3\n2,1,1,2\n3,1.5,1.5,3\n4,,3,1\n", {"labels": "a,b,c"}, [*["a = b > c"] * 3, "c > b"]),
        ("x,Q [a],Q [b],Q [c]\n1,Second,Rank 3,1st\n", {"labels": "Q*"}, ["c > a > b"]),
        ("x,Q [a],Q [b]\n1,2,1\n", {"labels": "Q [a],Q [b]"}, ["Q [b] > Q [a]"]),
        ("x,a*,ab,b\n1,2,9,1\n", {"labels": "a*,b"}, ["b > a*"]),
        ("x,Qa,Qb,Qtext\n1,2,1,hello\n", {"labels": "Q*", "ignore": "*text"}, ["Qb > Qa"]),
        ("x,c1,c2,c3\n1,3.0,1.0,\n2,2,,1\n", CHOICES, ["3 > 1", "2 > 1"]),
        ("x,c1,c10,c2\n1,a,b,d\n", CHOICES, ["a > d > b"]),
        ("id,x,way,n\nu,NA,a,2\nu,1,b,1\nu,?,c,3\n", LONG, ["b > a > c"]),
        ('x,c\n1,"b, a, d"\n', {"labels": "c", "values": "choices"}, ["b > a > d"]),
        ("x,ranking\n1,> 5 km;a = b;\n", {}, ['"> 5 km" > "a = b"']),
        (
            "id,x,way,n\nu,1,a,9\nv,2,b,1\nu,,b,9\nv,2,a,5\nu,1,c,3\n",
            {**LONG, "values": "scores"},
            ["a = b > c", "a > b"],
        ),
        (
            "who,day,x,way,n\nu,1,5,a,1\nu,1,5,b,2\nu,2,6,a,2\nu,2,6,b,1\n",
            {**LONG, "id": "who,day"},
            ["a > b", "b > a"],
        ),
        (
            "x,left,right,won\n1,a,b,B\n2,a,c,Left\n3,b,c,tie (bothbad)\n4,a,b,\n",
            PAIRS,
            ["b > a", "a > c", "b = c", "?"],
        ),
        ("x,left,right,won\n1,tie,left,left\n2,tie,left,tie\n", PAIRS, ["left > tie", "tie > left"]),
        ("x,winner,loser\n1,b,a\n", {"pairs": "winner,loser"}, ["b > a"]),
        ("x,ranking\n1,AB>A>B\n2,B>AB>A\n", {}, ["AB > A > B", "B > AB > A"]),
        ("x,ranking\n1,12>3\n2,1>2\n3,12>4\n", {}, ["12 > 3", "1 > 2", "12 > 4"]),
        ('"my x" "L1" "L2"\n"Mazda RX4" 0.5 2 1\n"Datsun" NA 1 2\n', {}, ["L2 > L1", "L1 > L2"]),
        (
            "Title\n1,5;0,5;2,5\n2,5;3,5;1,5\n",
            {"no_header": True, "labels": [2, 3], "values": "costs"},
            ["L1 > L2", "L2 > L1"],
        ),
        (
            "StartDate,ResponseId,Q1,Q2_1,Q2_2\n"
            "Start Date,Response ID,Age,Rank - please - tea - hot,Rank - please - milk\n"
            "2025-01-01,R_1,30,2,1\n",
            {"labels": "Rank*"},
            ["milk > tea - hot"],
        ),
        (
            "Respondent ID,Collector ID,Age,Today,,Then,\n,,Response,a,b,a,b\n1,7,30,2,1,1,2\n",
            {"labels": "Today*", "ignore": "Then*"},
            ["b > a"],
        ),
    ],
)
def test_a_file_gives_its_orders_without_a_note(text, keywords, orders, saved):
    assert orders_in(saved(text), **keywords) == orders


@pytest.mark.parametrize(
    ("text", "keywords", "note"),
    [
        ("x,a,b,c\n1,3,3,1\n", {"labels": "a,b,c"}, "line 2 is c > a = b.*--values scores"),
        ("x,first,second\n1,2,1\n", {"labels": "first,second"}, "--values choices"),
        ("id,x,way,n\nu,1,a,90\nu,1,b,10\n", LONG, "line 2 is b > a.*--values scores"),
        ("x,ranking\n1,ab>cd\n2,ac>bd\n", {}, "is a = b > c = d"),
        ("x,c1,c2\n" + "1,tea,milk\n" * 6 + "1,tea,mlik\n", CHOICES, "line 8: no other row has the label 'mlik'"),
    ],
)
def test_a_doubtful_reading_is_shown(text, keywords, note, saved):
    with pytest.warns(LrmlWarning, match=note):
        orders_in(saved(text), **keywords)


@pytest.mark.parametrize(
    ("text", "keywords", "line", "cause"),
    [
        ("x,a,b,c\n1,4,inf,4\n", SCORES, 2, "infinite"),
        ("x,a,b,c\n1,1st,2nd,3rd\n", SCORES, 2, "not a number"),
        ("x,ranking\n1,a>b\n", {"values": "scores"}, 1, "needs a column for each label"),
        ("x,a,b\n1,2,1\n", {"labels": "q*"}, 1, "no column matches 'q*'"),
        ("x,a,b\n1,2,1\n", {"labels": "a,b", "id": "a"}, 1, "holds rankings"),
        ("1,2,1\n", {"labels": "2,4", "no_header": True}, 1, "numbered from 1 to 3"),
        ("x,c1,c2\n1,a,b\n2,-,-\n", CHOICES, 3, "chosen twice"),
        ("x,c1,c2\n1,a,b\n2,b,a\n3,b,A\n", CHOICES, 4, "only in case"),
        ("x,ranking\n1,a;b;\n2,none;b;none;\n", {}, 3, "repeats the label 'none'"),
        ("id,x,way,n\nu,1,a,1\nu,1,b,2\nu,1,a,3\n", LONG, 4, "also on line 2"),
        ("id,x,way,n\nu,1,a,1\nu,2,b,2\n", LONG, 3, "differs from line 2, which has the same ID"),
        ("id,x,way,n\nu,1,a,1\n,1,b,2\n", LONG, 3, "needs an ID in every row"),
        ("id,x,way,n\nu,1,a,1\nu,1,b,0\n", LONG, 3, "--values costs"),
        ("x,left,right,won\n1,a,b,a\n2,a,b,c\n", PAIRS, 3, "names no winner"),
        ("x,left,right,won\n1,b,b,b\n2,a,a,a\n", PAIRS, 2, "compared with itself"),
        ("x,left,right,won\n1,a,b,a\n2,a,,a\n", PAIRS, 3, "names no label"),
    ],
)
def test_a_fault_is_reported_with_file_line_and_cause(text, keywords, line, cause, refused):
    refused(text, line, cause, read=lambda path: orders_in(path, **keywords))


@pytest.fixture
def scenario(tmp_path):
    folder = Path(shutil.copytree(Path(__file__).parent / "samples" / "aslib", tmp_path / "scenario"))

    def with_runs(rows, maximize="false"):
        head = (folder / "algorithm_runs.arff").read_text().partition("@DATA")[0]
        (folder / "algorithm_runs.arff").write_text(f"{head}@DATA\n" + rows.replace(" ", "\n"))
        (folder / "description.txt").write_text((folder / "description.txt").read_text().replace("false", maximize))
        return folder

    return with_runs


def test_a_scenario_says_whether_more_is_better(scenario):
    assert orders_in(scenario("job0,1,a,1,ok job0,1,b,2,ok job0,1,c,60,timeout", "true"))[0] == "b > a > c"


def test_a_run_on_an_unknown_instance_is_refused(scenario):
    with pytest.raises(InputError, match=r"algorithm_runs\.arff, line 9: 'other'.*is not in feature_values"):
        orders_in(scenario("job0,1,a,1,ok other,1,b,2,ok"))
