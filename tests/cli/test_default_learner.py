"""What `evaluate` and `fit` do with no model flags."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lrml_weka import Dataset, evaluate, load_model, read_dataset
from lrml_weka.orders.relations import has_cycle
from lrml_weka.rankers.auto import resolved
from lrml_weka.rankers.building import parse
from lrml_weka.rankers.settings import short_name

SAMPLES = Path(__file__).parents[1] / "data" / "samples" / "meaning"
BALLOTS = (SAMPLES / "top-three-ballots.csv", "--labels", "first,second,third", "--values", "choices")
X = np.arange(12.0).reshape(6, 2)
TASKS = pd.DataFrame({"task": [1, 1, 2, 2], "price": [1, 2, 4, 3], "chosen": [1, 0, 0, 1], "stars": [4, 2, 1, 5]})


def tasks(answer):
    return read_dataset(TASKS[["task", "price", answer]], id="task", long=answer, values="scores", per_label="price")


KINDS = {
    "rankings": (lambda: Dataset(X, [[1, 2, 3]] * 6), "blend decoder=acyclic"),
    "costs": (lambda: Dataset(X, [[0.5, 7, 3]] * 6, values="costs"), "regret"),
    "scores that mark one choice": (lambda: Dataset(X, [[0, 1, 0]] * 6, values="scores"), "blend decoder=acyclic"),
    "options without names": (lambda: tasks("chosen"), "logit"),
    "rated options without names": (lambda: tasks("stars"), "logit"),
    "no features": (lambda: read_dataset(SAMPLES / "voters.soc"), "logit"),
}


@pytest.mark.parametrize(("make", "name"), KINDS.values(), ids=KINDS)
def test_the_kind_of_data_decides(make, name):
    assert short_name(resolved(parse("auto", {}), make())) == name


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("auto decoder=total seed=3", "regret decoder=total seed=3"),
        ("auto coverage=0.8", "regret coverage=0.8"),
        ("ensemble ranker=auto members=2", "ensemble of regret members=2"),
    ],
)
def test_settings_and_guarantees_reach_the_learner_that_is_taken(words, name):
    assert short_name(resolved(parse(words, {}), KINDS["costs"][0]())) == name


@pytest.mark.parametrize(
    "flags",
    [
        "--base forest",
        "--trees 10",
        "--protocol thesis",
        "--weka thesis",
        "--engine fast",
        "--unranked abstain",
        "--option trees=10",
    ],
)
def test_a_flag_of_the_thesis_means_br(lrml, flags):
    assert lrml("evaluate", "iris", "--folds", 2, *flags.split(), "--json")["ranker"].startswith("br forest")


def test_the_output_and_the_model_file_name_what_was_taken(lrml, tmp_path):
    model = tmp_path / "model.lrml"
    assert lrml("fit", SAMPLES / "voters.soc", "--model", model).out.startswith("Trained logit on 1,000 rows")
    assert lrml("inspect", model, "--json")["ranker"] == "logit"
    assert evaluate("auto", SAMPLES / "voters.soc", folds=2, progress=False).ranker == "logit"


@pytest.mark.slow
def test_the_default_states_no_circle(lrml, tmp_path):
    log = pd.read_csv(SAMPLES / "cycle.csv")
    log.assign(heat=np.random.default_rng(0).random(len(log))).to_csv(tmp_path / "log.csv", index=False)
    lrml("fit", tmp_path / "log.csv", "--pairs", "a,b,winner", "--model", tmp_path / "model.lrml")
    model = load_model(tmp_path / "model.lrml")
    assert not has_cycle(model.predict_relations([[0.5]])).any()
    assert has_cycle(model.set_params(decoder="pairwise").predict_relations([[0.5]])).all()


@pytest.mark.slow
def test_a_plain_log_scores_near_the_fixed_order(lrml):
    found = lrml("evaluate", SAMPLES / "plain-log.csv", "--pairs", "a,b,winner", "--folds", 3, "--json")
    assert found["kendall_tau"] == pytest.approx(0.38, abs=0.04)


@pytest.mark.parametrize("command", ["fit --model model.lrml", "evaluate --folds 2", "compare --folds 2"])
def test_a_favourite_that_depends_on_unlisted_labels_is_asked_about(lrml, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, *flags = [*command.split(), "--learner", "logit"]
    assert "Give --unlisted last if" in lrml(name, *BALLOTS, *flags, status=2).err
    assert not list(tmp_path.iterdir())
    lrml(name, *BALLOTS, *flags, "--unlisted", "last")


def test_nothing_is_asked_where_the_favourite_stands_either_way(lrml, tmp_path):
    (tmp_path / "rows.csv").write_text("ranking\n" + "a > b > c\n" * 30 + "a > b\n" * 10)
    assert "leave labels out" in lrml("fit", tmp_path / "rows.csv", "--model", tmp_path / "model.lrml").out
