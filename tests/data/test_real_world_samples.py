"""Files modelled on public exports, each from the command line to its right result. All advice is followed."""

import csv
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lrml_weka
from lrml_weka.data.reading.datasets import load
from lrml_weka.orders.notation import format_orders

SAMPLES = Path(__file__).parent / "samples"
W = "--labels bus,bike,train,walk"
ARENA = "--pairs model_a,model_b,winner"
ONE_HOT = "--pairs model_a,model_b,winner_model_a,winner_model_b"
PARTIES = "--labels red,blue,gold,teal,pink --values scores"
FRUIT = "--labels fig,kiwi,lime,plum"
THREE_CHOICES = "--labels first,second,third --values choices"
FARES = ["income", "fare_ferry", "fare_taxi", "fare_tram"]

#: Flags, and what `inspect` must find. Only a case with a `note` may print one.
RESULTS = {
    "bracket-lists.csv": ("--labels ranking --values choices", {"labels": 4, "first": "2 > 0 > 3"}),
    "bracket-names.csv": ("--labels ranking --values choices", {"labels": 4, "first": "kiwi > lime > plum > fig"}),
    "qualtrics-display-order.csv": ("--labels Q4_*", {"first": "walk > train > bus > bike", "features": ["Q1"]}),
    "qualtrics-other-text.csv": ("--labels Q4_*", {"first": "walk > bus > train > bike", "features": ["Q1"]}),
    "tick-boxes.csv": (f"{W} --id 'Respondent ID'", {"missing": 0, "features": ["Age", "Car", "Dog"]}),
    "merged-feature.xlsx": ("", {"missing": 0}),
    "merged-tie.xlsx": ("", {"unknown": 0, "has ties": True}),
    "repeated-header.csv": ("--pairs winner,loser", {"labels": 3, "rows": 5, "note": "|.*header.*"}),
    "none-as-choice.csv": (f"{THREE_CHOICES} --na=None,-", {"labels": 3, "first": "a > b"}),
    "zero-unranked.csv": (f"{FRUIT} --na 0", {"first": "plum > kiwi > fig"}),
    "arena-one-hot.csv": (f"{ONE_HOT} --ignore winner_tie", {"rows": 24, "first": "bee-13b > dog-mini"}),
    "winner-leak.csv": (PARTIES, {"note": ".*repeated in 'first_party', 'second_party'.*"}),
    "two-files-times.csv": (
        f"--labels greedy,exact,anneal --values costs --features '{SAMPLES / 'two-files-features.csv'}'",
        {"rows": 16, "features": ["rows", "columns"]},
    ),
    "long-label-features.csv": (
        "--id trip --long way,place --per-label fare",
        {"rows": 12, "features": FARES, "first": "ferry > taxi > tram"},
    ),
    "long-replicates.csv": (
        "--id site --long variety,tonnes --values scores --ignore plot",
        {"rows": 6, "first": "bruno > alba > cora", "note": ".*18 of the rows repeat.*the mean.*"},
    ),
    "long-two-label-columns.csv": (
        "--id batch --long flour,oven,score --values scores",
        {"rows": 8, "first": "rye+cool > rye+hot > spelt+hot > spelt+cool"},
    ),
    "long-blank-id-part.csv": (
        "--id batch,additive --long flour,score --values scores",
        {"rows": 8, "first": "spelt > oat > rye"},
    ),
    "long-yes-no.csv": (
        "--id trip --long way,taken --values scores",
        {"rows": 12, "first": "tram > ferry | tram > taxi"},
    ),
    "true-false.csv": ("--labels huge,mid,tiny --values scores", {"first": "mid > huge = tiny"}),
    "percent.csv": ("--labels red,green,blue --values scores --id page", {"first": "blue > green > red"}),
    "one-choice.csv": (
        "--labels taken --values choices",
        {"first": "ferry > taxi | ferry > tram", "has ties": False, "unknown": 20},
    ),
    "pairs-two-scores.csv": (
        "--pairs home,away,home_goals,away_goals --values scores",
        {"rows": 24, "first": "Ashby = Brill"},
    ),
    "odk-rank.csv": ("--labels fruit_rank --values choices", {"first": "lime > plum > kiwi > fig"}),
    "did-not-finish.csv": ("--labels Ashby,Brill,Corfe,Deal --na DNF", {"first": "Deal > Ashby"}),
    "arena.jsonl": (ARENA, {"rows": 24, "first": "bee-13b > dog-mini"}),
    "arena.parquet": (ARENA, {"rows": 24, "first": "bee-13b > dog-mini"}),
    "dates.csv": ("", {"features": ["date", "celsius"]}),
    "prompt-only.csv": (
        "--labels tiny,mid,huge --values scores --text prompt",
        {"rows": 24, "first": "tiny > mid > huge", "features": ["prompt"]},
    ),
    "merged-header.xlsx": ("--labels ferry,tram,taxi", {"rows": 16, "first": "ferry > taxi > tram"}),
    "merged-ids.xlsx": ("--id trip --long way,place", {"rows": 12, "first": "tram > taxi > ferry"}),
    "qualtrics-legacy.csv": ("--labels Q2_*", {"features": ["Q1"], "first": "soup > stew > salad"}),
    "qualtrics-v-columns.csv": ("--labels Q4_*", {"features": ["Q1"], "first": "walk > bus > bike > train"}),
}


@pytest.fixture
def inspected(lrml):
    return lambda name, flags: lrml("inspect", SAMPLES / name, *shlex.split(flags), "--json")


@pytest.fixture
def said(lrml):
    return lambda name, flags, status=0: lrml("inspect", SAMPLES / name, *shlex.split(flags), status=status).err


def orders_of(data):
    return format_orders(data.relations, data.labels, ties=data.preferences.ties)


@pytest.mark.parametrize("name", RESULTS)
def test_a_sample_gives_its_result(name, inspected, said):
    flags, expected = RESULTS[name]
    found = inspected(name, flags)
    facts = {
        "rows": found["rows"],
        "labels": len(found["labels"]),
        "features": [feature["name"] for feature in found["features"]],
        "first": found["first_row"],
        "missing": found["missing_values"],
        "unknown": found["unknown_pairs"],
        "has ties": found["ties"]["tied_rows"] > 0,
    }
    assert facts | expected == facts | ({"note": expected["note"]} if "note" in expected else {})
    assert re.fullmatch(expected.get("note", ""), said(name, flags).strip())


@pytest.mark.parametrize("name", ["arena-one-hot.csv", "arena.jsonl", "arena.parquet"])
def test_a_log_is_the_same_in_every_form(name, inspected):
    assert inspected(name, RESULTS[name][0])["checksum"] == inspected("arena-bothbad.csv", ARENA)["checksum"]


@pytest.mark.parametrize("name", ["error-cells.xlsx", "escaped-text.xlsx"])
@pytest.mark.filterwarnings("ignore::lrml_weka.errors.LrmlWarning")
def test_a_workbooks_own_signs_are_no_categories(name):
    values = [value for feature in load(SAMPLES / name).features for value in feature.values or ()]
    assert values
    assert not any(value.startswith("#") or "_x000D_" in value for value in values)


@pytest.mark.parametrize(
    ("name", "flags", "cause"),
    [
        ("average-row.csv", "--labels a,b,c --values scores --id name", "line 14: 'Average'.*remove the row"),
        ("winner-or-column.csv", "--pairs A,B,winner", "line 3: 'A' in column 'winner' is both a label and a column"),
    ],
)
def test_a_sample_is_refused_with_its_cause(name, flags, cause, said):
    assert re.search(cause, said(name, flags, 2))


def test_a_log_whose_columns_are_renamed_as_advised(saved):
    rows = (line.rpartition(",") for line in (SAMPLES / "winner-or-column.csv").read_text().splitlines()[1:])
    path = saved("x,side A,side B,winner\n" + "".join(f"{rest},side {winner}\n" for rest, _, winner in rows))
    assert orders_of(lrml_weka.read_dataset(path, pairs="side A,side B,winner")) == ["B > C", "B > A", "B > C", "C > A"]


@pytest.mark.parametrize(
    ("name", "flags", "status", "advice"),
    [
        ("bracket-lists.csv", "", 2, "--values choices"),
        ("bracket-names.csv", "--labels ranking", 2, "--values choices"),
        ("none-as-choice.csv", THREE_CHOICES, 0, r"--na\S+"),
        ("none-as-choice.csv", f"{THREE_CHOICES} --na None", 0, r"--na\S+"),
        ("zero-unranked.csv", FRUIT, 2, r"(?<=not ranked, give )--na 0"),
        ("arena-one-hot.csv", "", 2, r"(?<=a file for ).*"),
        ("arena-one-hot.csv", ONE_HOT, 0, r"--ignore \S+"),
        ("arena-one-hot.csv", "--pairs model_a,model_b --ignore winner_tie", 0, r"--pairs \S+"),
        ("pairs-two-scores.csv", "", 2, r"(?<=a file for ).*"),
        ("pairs-two-scores.csv", "--pairs home,away", 0, r"--pairs \S+"),
        ("repeated-header.csv", "", 2, r"(?<=a file for ).*"),
        ("long-label-features.csv", "--id trip --long way,place", 2, r"--per-label \S+"),
        ("long-replicates.csv", "--id site --long variety,tonnes --values scores", 2, r"--ignore \S+"),
        ("long-yes-no.csv", "--id trip --long way,taken", 2, r"--values scores"),
        ("true-false.csv", "--labels huge,mid,tiny", 2, r"--values scores"),
        ("percent.csv", "--labels red,green,blue --id page", 2, r"--values scores"),
        ("one-choice.csv", "--labels taken", 2, r"--values choices"),
        ("odk-rank.csv", "", 2, r"(?<=a file for ).*"),
        ("did-not-finish.csv", "--labels Ashby,Brill,Corfe,Deal", 2, r"--na \S+"),
        ("tick-boxes.csv", "--id 'Respondent ID'", 2, r"(?<=a file for ).*"),
        ("qualtrics-display-order.csv", "", 2, r"(?<=a file for ).*"),
        ("qualtrics-other-text.csv", "", 2, r"(?<=a file for ).*"),
        ("qualtrics-legacy.csv", "", 2, r"(?<=a file for ).*"),
        ("qualtrics-v-columns.csv", "", 2, r"(?<=a file for ).*"),
        ("prompt-only.csv", "--labels tiny,mid,huge --values scores", 0, r"--text \w+"),
    ],
)
def test_following_the_advice_gives_the_right_data(name, flags, status, advice, inspected, said):
    followed = inspected(name, f"{flags} {re.search(advice, said(name, flags, status))[0]}")
    assert followed["checksum"] == inspected(name, RESULTS[name][0])["checksum"]


@pytest.mark.parametrize(
    ("name", "flags", "status", "advice"),
    [("winner-leak.csv", PARTIES, 0, r"--ignore \S+"), ("case-variants.csv", "", 2, r"--text \w+")],
)
def test_following_the_advice_leaves_nothing_to_say(name, flags, status, advice, said):
    assert not said(name, f"{flags} {re.search(advice, said(name, flags, status))[0]}")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("tricot.csv", "look like the labels on offer, and 'best', 'worst' like the outcome"),
        ("best-worst.csv", "look like the labels on offer, and 'best', 'worst' like the outcome"),
        ("winner-leak.csv", "name labels that have columns of their own"),
    ],
)
def test_columns_that_only_name_labels_are_not_advised_as_choices(name, cause, said):
    assert cause in (message := said(name, "", 2))
    assert "--values choices" not in message


@pytest.mark.parametrize("name", ["qualtrics-display-order.csv", "qualtrics-other-text.csv"])
def test_a_surveys_extra_columns_are_no_labels_in_lower_case(name, saved):
    header, rest = (SAMPLES / name).read_text(encoding="utf-8").split("\n", 1)
    data = lrml_weka.read_dataset(saved(f"{header.lower()}\n{rest}"), labels="q4_*")
    assert data.labels == ("bus", "bike", "train", "walk")


def test_joined_rows_keep_their_own_features():
    keywords = {"labels": "greedy,exact,anneal", "values": "costs", "features": SAMPLES / "two-files-features.csv"}
    data = lrml_weka.read_dataset(SAMPLES / "two-files-times.csv", **keywords)
    assert data.X.loc["task1"].tolist() == [5716, 76]
    assert data.y.loc["task1"].to_dict() == {"exact": 1, "greedy": 2, "anneal": 3}


def test_one_ticked_box_decides_the_ranking(lrml):
    flags = shlex.split(RESULTS["tick-boxes.csv"][0])
    found = lrml("evaluate", SAMPLES / "tick-boxes.csv", *flags, "--learner", "br", "--folds", 3, "--json")
    assert found["kendall_tau"] == 1


def without_column(name, column):
    rows = list(csv.reader((SAMPLES / name).read_text().splitlines()))
    return "".join(",".join(cell for at, cell in enumerate(row) if rows[0][at] != column) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("name", "new", "rows"),
    [
        ("dates.csv", (SAMPLES / "dates-new.csv").read_text(), 4),
        ("prompt-only.csv", "prompt\nHow do I boil a kettle?\nSomething never seen\n", 2),
        ("long-label-features.csv", without_column("long-label-features.csv", "place"), 12),
    ],
    ids=["later dates", "new prompts", "fares without outcomes"],
)
def test_new_rows_get_predictions(name, new, rows, lrml, saved, tmp_path):
    lrml("fit", SAMPLES / name, *shlex.split(RESULTS[name][0]), "--learner", "br", "--model", tmp_path / "model.lrml")
    assert len(lrml("predict", tmp_path / "model.lrml", saved(new), "--json")["predictions"]) == rows


def test_a_tricot_trial_reshaped_in_pandas():
    plots = pd.read_csv(SAMPLES / "tricot.csv").rename_axis("plot").reset_index()
    long = plots.melt(["plot", "best", "worst", "altitude", "season"], var_name="option", value_name="variety")
    letter = long.option.str[-1].str.upper()
    long["score"] = (letter == long.best).astype(int) - (letter == long.worst)
    data = lrml_weka.read_dataset(long, id="plot", long="variety,score", values="scores", ignore="option,best,worst")
    assert (len(data), orders_of(data)[0], list(data.X)) == (24, "elmo > dina > alba", ["altitude", "season"])


def test_best_worst_choices_reshaped_in_pandas():
    tasks = pd.read_csv(SAMPLES / "best-worst.csv").rename_axis("task").reset_index()
    long = tasks.melt(["task", "person", "age", "best", "worst"], var_name="slot", value_name="shown")
    long["place"] = 2 - (long.shown == long.best) + (long.shown == long.worst)
    keywords = {"id": "task", "group": "person", "ignore": "slot,best,worst"}
    data = lrml_weka.read_dataset(long, long="shown,place", values="positions", **keywords)
    assert (len(data), orders_of(data)[0], list(data.X)) == (24, "cora > alba > elmo | cora > dina > elmo", ["age"])
    assert np.bincount(data.groups).tolist() == [3] * 8
