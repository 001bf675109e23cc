"""What a row means: unlisted labels, counts and single choices give one answer in every layout."""

import shlex

import numpy as np
import pandas as pd
import pytest
from samples import MEANING

from lrml_weka import Dataset, InputError, LrmlWarning, describe, read_dataset

pytestmark = pytest.mark.filterwarnings("ignore::lrml_weka.errors.LrmlWarning")
LOG = "--pairs a,b,winner"
#: Flags, rows, the order or its ends, and worths in that order.
SAMPLES = {
    "top-three-ballots.csv": ("--labels first,second,third --values choices --unlisted last", 1000, "staple niche", []),
    "top-two-ballots.csv": ("--labels first,second --values choices --unlisted last", 100, "ash cedar", []),
    "ballot-repeat.csv": ("--labels 'choice*' --values choices --na undervote,overvote --unlisted last", 11, "", []),
    "often-fails.csv": (
        "--labels fragile,steady,slow --values costs --na DNF --unlisted last",
        400,
        "steady slow",
        [],
    ),
    "order-counts.csv": ("--count voters", 1000, "tea juice", []),
    "voters.soc": ("", 1000, "tea juice", []),
    "win-counts.csv": ("--pairs a,b,a_wins,b_wins --values counts", 300, "birch cedar", [0.554, 0.299, 0.147]),
    "chosen-long.csv": ("--id trip --long mode,chosen --values scores", 100, "", [0.7, 0.28, 0.02]),
    "chosen-wide.csv": ("--id trip --labels mode --values choices", 100, "", [0.7, 0.28, 0.02]),
    "result-chess.csv": ("--pairs white,black,result", 36, "", []),
    "self-match.csv": (LOG, 36, "", []),
    "array.json": (LOG, 10, "", []),
}
SAVED_AS = {
    "it is": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";").replace(".", ","),
    "capital headings": lambda text: text.partition("\n")[0].upper() + "\n" + text.partition("\n")[2],
    "a title": lambda text: "Results of 2026\n\n" + text,
}


@pytest.mark.parametrize(
    ("name", "form"), [(name, form) for name in SAMPLES for form in SAVED_AS if name != "array.json" or form == "it is"]
)
def test_a_sample_gives_its_result(name, form, lrml, saved):
    flags, rows, ends, worths = SAMPLES[name]
    found = lrml("describe", saved(SAVED_AS[form]((MEANING / name).read_text())), *shlex.split(flags), "--json")
    assert found["rows"] == rows
    assert ends in ("", f"{found['consensus'][0]} {found['consensus'][-1]}")
    assert [one["worth"] for one in found["labels"]][: len(worths)] == pytest.approx(worths, abs=6e-4)


def test_counted_votes_have_the_intervals_of_so_many_rows():
    found = describe(read_dataset(MEANING / "voters.soc"))
    assert (found.favourite, found.labels[0].first_share.value) == ("tea", 0.6)
    assert found.labels[0].first_share.interval == pytest.approx((0.57, 0.63), abs=0.005)


@pytest.mark.parametrize("keywords", [{}, {"weight": "voters"}])
def test_what_looks_like_counts_names_the_keyword(keywords):
    with pytest.warns(LrmlWarning, match='give count="voters"'):
        read_dataset(MEANING / "order-counts.csv", **keywords)


def test_without_the_flag_no_winner_is_named(lrml):
    flags = MEANING / "top-three-ballots.csv", "--labels", "first,second,third", "--values", "choices"
    found = lrml("describe", *flags, "--json")
    assert (found["favourite"], "--unlisted" in found["conclusion"], "niche" in found["conclusion"]) == (
        None,
        True,
        False,
    )
    assert "1,000 of the 1,000 rows leave labels out. Nothing is read" in lrml("inspect", *flags).out
    assert "Those are read as last" in lrml("inspect", *flags, "--unlisted", "last").out
    assert "--unlisted" in lrml("evaluate", *flags, "--learner", "consensus", status=2).err


def test_a_mean_over_fewer_rows_is_said_to_be_so():
    found = describe(read_dataset(MEANING / "failed-runs.csv", id="set", labels="strong,middle,weak", values="scores"))
    assert any("score of weak is over 10 rows of 30" in note for note in found.notes)


@pytest.mark.parametrize("codes", ["1-0 ½-½ 0-1", "1 0 -1", "1.0 0.5 0.0", "H D A", "w d l", "1 X 2", "home draw away"])
def test_the_usual_codes_for_a_result(codes):
    games = pd.read_csv(MEANING / "result-chess.csv")
    coded = games.replace({"result": dict(zip(["1-0", "1/2-1/2", "0-1"], codes.split(), strict=True))})
    with pytest.warns(LrmlWarning, match=f"'{codes.split()[0]}' is a win of 'white'"):
        found = read_dataset(coded, pairs="white,black,result")
    for name in ("result-chess", "result-signed", "result-half"):
        path = MEANING / f"{name}.csv"
        assert found.checksum == read_dataset(path, pairs=list(pd.read_csv(path))).checksum


@pytest.mark.parametrize(
    ("text", "options", "line", "cause"),
    [
        ("a,b,r\nx,y,0\nx,y,1\ny,x,2\n", {"pairs": ("a", "b", "r")}, 2, "names no winner"),
        ("a,b,r\nx,y,x\n", {"pairs": ("a", "b", "r"), "unlisted": "last"}, 1, "takes no --unlisted last"),
        ("a,b,m,n\nx,y,1.2,2\n", {"pairs": ("a", "b", "m", "n"), "values": "counts"}, 2, "is no count"),
        ("n,ranking\n1,a>b\n-1,b>a\n", {"count": "n"}, 3, "is no count"),
        ("n,ranking\n0,a>b\n", {"count": "n"}, 1, "every count is 0"),
        (
            "# NUMBER VOTERS: 5\n# ALTERNATIVE NAME 1: a\n# ALTERNATIVE NAME 2: b\n3: 1,2\n",
            {},
            None,
            "lines may be lost",
        ),
        ("# ALTERNATIVE NAME 1: a\n# ALTERNATIVE NAME 2: b\n3: 1,{2\n", {}, 3, "is not a count and an order"),
        ((MEANING / "win-matrix.csv").read_text(), {}, 1, "'A matrix of wins'"),
        ((MEANING / "maxdiff-blocks.csv").read_text(), {}, 1, "'A MaxDiff export'"),
        ((MEANING / "win-counts.csv").read_text(), {}, 1, "--pairs a,b,a_wins,b_wins --values counts"),
    ],
)
def test_what_cannot_be_read_says_why(text, options, line, cause, refused):
    refused(text, line, cause, **options)


def figures(data):
    """All numbers of a description, by label, so that the labels' order in the file does not matter."""
    found = describe(data).to_json()
    keys = [key for key in found["labels"][0] if key not in ("label", "mean_value") and "adjusted" not in key]
    labels = [np.hstack([one[key] for key in keys]) for one in found["labels"]]
    steps = [[one["share"], one["p_value"]] for one in found["steps"]]
    effects = sorted([one["size"], one["share"], one["p_value"]] for one in found["effects"])
    words = found["conclusion"], found["consensus"], [(one["rule"], one["rows"]) for one in found["segments"]]
    return words, np.hstack([found["rows"], found["logit"]["log_likelihood"], *labels, *steps, *effects])


def layouts_of(lists, ages, random, unlisted):
    """The same ordered lists, in every layout that can hold them."""
    names, common = random.permutation(list("abcde")).tolist(), {"unlisted": unlisted}
    base = pd.DataFrame({"age": ages})
    positions = pd.DataFrame([{name: place for place, name in enumerate(row, 1)} for row in lists])[names]
    choices = pd.DataFrame(lists).add_prefix("choice ")
    long = base.join(positions).reset_index().melt(["index", "age"]).dropna().sample(frac=1, random_state=1)
    orders = base.assign(ranking=list(map(" > ".join, lists)))
    counted = orders.value_counts().reset_index().sample(frac=1, random_state=2)
    yield read_dataset(base.join(positions), labels=names, values="positions", **common)
    # Costs are judged by their sizes, so only the preferences that they give can be compared.
    costs = read_dataset(base.join(10 * positions), labels=names, values="costs", **common)
    yield costs.with_preferences(costs.preferences)
    yield read_dataset(base.join(choices), labels="choice *", values="choices", **common)
    yield read_dataset(base.assign(ranking=[";".join(row) + ";" for row in lists]), **common)
    yield read_dataset(long, id="index", long="variable,value", values="positions", **common)
    yield read_dataset(orders.sample(frac=1, random_state=3), **common)
    yield read_dataset(counted, count="count", **common)
    yield Dataset(base, positions, **common)
    if {len(row) for row in lists} == {2}:
        yield read_dataset(base.join(choices), pairs="choice *", **common)
        yield read_dataset(base.join(choices).value_counts().reset_index(), pairs="choice *", count="count", **common)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("unlisted", "shortest", "longest"),
    [(None, 5, 5), (None, 1, 4), ("last", 1, 3), ("absent", 2, 4), ("unknown", 2, 2)],
)
@pytest.mark.slow
def test_every_layout_gives_the_same_description(seed, unlisted, shortest, longest):
    random = np.random.default_rng(seed)
    ages, lists = random.integers(20, 32, 600), []
    for age in ages:
        order = np.array(list("abcde"))[
            np.argsort(np.arange(5) / 2 - [0, 0, 0, 2 * (age > 25), 0] - random.gumbel(size=5))
        ]
        size = random.integers(shortest, longest + 1)
        lists.append(list(order[:size] if unlisted == "last" else order[np.sort(random.permutation(5)[:size])]))
    (words, numbers), *others = map(figures, layouts_of(lists, ages, random, unlisted))
    assert words[2], "the planted effect gives segments"
    for other_words, other_numbers in others:
        assert other_words == words
        np.testing.assert_allclose(other_numbers, numbers, rtol=1e-5, atol=1e-7)


def test_counts_in_groups_and_with_weights_equal_the_rows_written_out():
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {"g": random.integers(40, size=200), "w": random.random(200), "n": random.integers(5, size=200)}
    )
    table["ranking"] = random.choice(["a>b>c", "a>c", "b>a=c", "c>b>a"], 200)
    for keywords in ({"group": "g", "ignore": "w"}, {"weight": "w", "ignore": "g"}):
        counted = read_dataset(table, count="n", unlisted="absent", **keywords)
        written = read_dataset(table.loc[table.index.repeat(table.n)].drop(columns="n"), unlisted="absent", **keywords)
        np.testing.assert_allclose(figures(counted)[1], figures(written)[1], rtol=1e-6)
        errors = [[one.error for one in describe(data).logit.labels] for data in (counted, written)]
        np.testing.assert_allclose(*errors, rtol=1e-6)


@pytest.mark.parametrize("to", ["order-csv", "xarff"])
def test_transform_keeps_the_meaning(to, lrml, tmp_path):
    source, out = MEANING.parent / "preflib.toi", tmp_path / "out"
    notes = lrml("transform", source, "--unlisted", "last", "--to", to, "--out", out).err
    flags = shlex.split(notes.partition("give ")[2].partition("\n")[0])
    assert flags == (["--count", "voters"] if to == "order-csv" else [])
    before, after = lrml("describe", source, "--unlisted", "last", "--json"), lrml("describe", out, *flags, "--json")
    assert [one["first_share"] for one in after["labels"]] == pytest.approx(
        [one["first_share"] for one in before["labels"]]
    )
    assert "--unlisted absent" in lrml("transform", source, "--unlisted", "absent", "--to", to, "--out", out).err


def test_only_a_log_has_wins_to_count():
    with pytest.raises(InputError, match="goes with pairs="):
        read_dataset(MEANING / "order-counts.csv", values="counts")


def test_minneapolis(shared):
    keywords = {"labels": "rank*", "values": "choices", "na": "undervote,overvote", "unlisted": "last"}
    with pytest.warns(LrmlWarning, match="1,742 rows name a label twice"):
        data = read_dataset(shared / "published" / "minneapolis.csv.gz", **keywords)
    wins = pd.DataFrame(data.truth.totals()[0], data.labels, data.labels)
    assert np.count_nonzero(data.truth.ordered) == 79_415
    for a, b, votes in (
        ("BETSY HODGES", "MARK ANDREW", (38_870, 24_972)),
        ("DON SAMUELS", "CAM WINTON", (31_230, 12_942)),
    ):
        assert (wins.loc[a, b], wins.loc[b, a]) == votes


def test_the_sample_that_is_cut_short_is_refused():
    with pytest.raises(InputError, match="has 70 voters, but its header says '100'"):
        read_dataset(MEANING / "cut-short.soc")
