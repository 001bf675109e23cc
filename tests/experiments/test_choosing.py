"""What a choice is worth."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.metrics import make_scorer
from sklearn.model_selection import KFold, cross_val_score

from lrml_weka import (
    ConsensusRanker,
    InputError,
    MallowsRanker,
    PairBits,
    Ranker,
    compare,
    evaluate,
    read_dataset,
    regret_score,
    scorer,
)
from lrml_weka.measures.judged import Tally
from lrml_weka.measures.table import MEASURES, VALUES, Measure

QUIET = {"progress": False, "cache": False}
KEYS = ("chosen_value", "best_single_value", "oracle_value", "regret", "gap_closed")


class Told(Ranker):
    """Prefers the label that its one feature names, and says nothing of the others."""

    def learn(self, data):
        pass

    def predict_bits(self, x):
        ahead = np.arange(len(self.labels_)) == x
        return PairBits.from_probabilities(0.5 + (ahead[:, :, None] * 1.0 - ahead[:, None, :]) / 2)


def table(rows, values="costs"):
    return read_dataset(pd.DataFrame(rows, columns=["told", "a", "b", "c"]), labels="a,b,c", values=values)


def runtimes():
    x = np.random.default_rng(0).normal(size=(60, 3))
    frame = pd.DataFrame(np.hstack([x, np.exp(-x)]), columns=list("uvwabc"))
    return frame, read_dataset(frame, labels="a,b,c", values="costs")


@pytest.mark.parametrize(("kind", "sign"), [("costs", 1), ("scores", -1)])
def test_the_values_worked_by_hand(kind, sign):
    train = table(np.array([[0, 1, 4, 9], [1, 9, 4, 2]]) * [1, sign, sign, sign], kind)
    # The second row's choice has no value, so it counts as the worst. The third row offers no choice.
    rows = np.array([[0, 2, 8, 5], [2, 3, 7, np.nan], [0, 1, np.nan, np.nan]])
    result = evaluate(Told(), train, test=table(rows * [1, sign, sign, sign], kind), **QUIET)
    assert [result.to_json()[key] for key in KEYS] == [sign * 4.5, sign * 7.5, sign * 2.5, 2, 0.6]
    assert result.regret_of_best == [2, 0, 0]
    assert result.predictions()["chosen"].tolist() == ["a", "c", "a"]


def test_regret_as_a_function_and_as_a_scorer():
    frame, data = runtimes()
    X, costs, folds = frame[list("uvw")], frame[list("abc")], KFold(3)
    assert regret_score([[5, 60], [9, 7]], [[1, 2], [1, 2]], values="scores", sample_weight=[1, 4]) == 11
    ours = [fold.scores["regret"] for fold in evaluate(MallowsRanker(), data, folds=folds, **QUIET).folds]
    assert (-cross_val_score(MallowsRanker(), data, cv=folds, scoring=scorer("regret"))).tolist() == ours
    by_function = cross_val_score(Ridge(), X, costs, cv=folds, scoring=make_scorer(regret_score))
    assert (by_function == -cross_val_score(Ridge(), X, costs, cv=folds, scoring=scorer("regret"))).all()
    assert by_function.min() >= 0


def test_positions_are_never_taken_for_the_values_behind_them():
    _, data = runtimes()
    with pytest.raises(InputError, match="give the Dataset"):
        scorer("regret")(ConsensusRanker().fit(data), data.X, data.y)
    with pytest.raises(InputError, match="needs the training rows"):
        scorer("gap_closed")
    with pytest.raises(InputError, match="needs costs or scores"):
        compare(["consensus"], "iris", measure="regret", **QUIET)
    assert not set(KEYS) & set(evaluate("consensus", "iris", **QUIET).to_json())


@pytest.mark.slow
def test_the_commands_say_what_the_choice_is_worth(lrml, tmp_path):
    runtimes()[0].to_csv(path := tmp_path / "times.csv", index=False)
    flags = [path, "--labels", "a,b,c", "--values", "costs", "--folds", 3, "--out", tmp_path]
    first = lrml("evaluate", *flags, "--learner", "mallows").out.splitlines()
    assert ("of the gap" in first[0], "`lrml fit` keeps a model" in first[2]) == (True, True)
    assert "regret by K" in (tmp_path / "report.html").read_text(encoding="utf-8")
    printed = lrml("compare", *flags, "--learner", "consensus,mallows", "--measure", "gap_closed").out
    assert printed.startswith("mallows leads on times: its gap closed is 0.")
    assert set(KEYS) <= set(pd.read_csv(tmp_path / "scores.csv").dropna(axis=1))


def test_a_new_measure_is_one_entry(monkeypatch):
    def wasted(rows):
        return Tally.of(rows.values.costs().argmin(axis=1) != rows.answers.choices[:, 0], rows.values.offers_choice)

    monkeypatch.setitem(MEASURES, "wasted", Measure(wasted, (VALUES,), direction=-1))
    _, data = runtimes()
    result = compare(["consensus", "mallows"], data, folds=KFold(3), measure="wasted", **QUIET)
    assert result.to_json()["average_ranks"] == {"consensus": 2, "mallows": 1}
    mallows, scores = result.results[1], cross_val_score(MallowsRanker(), data, cv=3, scoring=scorer("wasted"))
    assert mallows.to_json()["wasted"] == pytest.approx(-scores.mean())
    assert mallows.predictions()["wasted"].mean() == pytest.approx(mallows.scores["wasted"])
