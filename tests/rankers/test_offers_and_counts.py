"""Labels that are not on offer appear in no answer, and counted rows are so many rows."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import MEANING, benchmark
from sklearn.linear_model import Ridge

from lrml_weka import (
    ConformalRanker,
    Dataset,
    InputError,
    LrmlWarning,
    MulanKFold,
    PairBits,
    Ranker,
    evaluate,
    read_dataset,
)
from lrml_weka.data.dataset import written_out
from lrml_weka.rankers.building import build
from lrml_weka.rankers.foreign import as_ranker

TRIPS = (
    MEANING / "not-on-offer.csv",
    "--id",
    "trip",
    "--long",
    "mode,chosen",
    "--values",
    "scores",
    "--per-label",
    "price",
)
LEARNERS = ["br", "cc", "rpc", "lr-rf", "ensemble", "mallows", "plackett-luce", "blend", "regret", "logit", "consensus"]
QUIET = {"cache": False, "progress": False, "curve": False}
study = benchmark("models_in_use")


class FirstIsBest(Ranker):
    def learn(self, data):
        self.order_ = np.triu(np.ones((len(data.labels),) * 2), k=1)

    def predict_bits(self, x):
        return PairBits.from_probabilities([self.order_] * len(x))


@pytest.mark.parametrize("decoder", ["pairwise", "total", "ties"])
@pytest.mark.parametrize("learner", [*LEARNERS, FirstIsBest], ids=str)
@pytest.mark.slow
def test_no_ranker_places_an_absent_label(learner, decoder):
    data = study.rankings(80, 0, offered=0.7)
    ranker = build(learner, {"decoder": decoder}) if isinstance(learner, str) else learner(decoder=decoder)
    said = ranker.fit(data).predict_preferences(data)
    assert said.known.any()
    assert not said.known.any(axis=1)[~data.truth.offered].any()


def test_a_foreign_estimator_is_judged_among_the_offered():
    data = study.rankings(80, 0)
    ranker, new = as_ranker(Ridge()).fit(data), study.rankings(50, 1, offered=0.6)
    assert np.isnan(ranker.predict(new)[~new.truth.offered]).all()


@pytest.mark.parametrize("flags", ["--learner br", "--learner logit --coverage 0.9", "--learner regret --coverage 0.9"])
@pytest.mark.slow
def test_no_car_is_recommended_where_there_is_none(flags, lrml, tmp_path):
    lrml("fit", *TRIPS, *flags.split(), "--model", model := tmp_path / "model")
    trips = pd.read_csv(TRIPS[0])
    trips.drop(columns="chosen").to_csv(new := tmp_path / "new.csv", index=False)
    has_car = (trips["mode"] == "car").groupby(trips["trip"], sort=False).any().to_numpy()
    rows = np.array(lrml("predict", model, new, "--best", 3, "--json")["predictions"])
    assert (~has_car).sum() == 138
    assert not any("car" in json.dumps(row) for row in rows[~has_car])
    assert all("car" in row["best"] for row in rows[has_car])
    lrml("predict", model, new, "--best", 3, "--out", tmp_path / "out.csv")
    lrml("predict", model, new, "--best", 3, "--out", tmp_path / "out.xlsx")
    for table in (pd.read_csv(tmp_path / "out.csv"), pd.read_excel(tmp_path / "out.xlsx")):
        assert table["best_3"].notna().tolist() == table["bus>car"].notna().tolist() == has_car.tolist()
    for form in ("text", "dot", "svg"):
        assert ">car<" not in (out := lrml("predict", model, new, "--row", 1, "--format", form).out)
        assert form == "svg" or "car" not in out


def test_evaluate_judges_the_choice_that_predict_makes(lrml, tmp_path):
    lrml("fit", *TRIPS, "--learner", "logit", "--model", model := tmp_path / "model")
    firsts = [row["best"][0] for row in lrml("predict", model, TRIPS[0], "--best", 1, "--json")["predictions"]]
    chosen = pd.read_csv(TRIPS[0]).query("chosen == 1")["mode"]
    assert lrml("evaluate", TRIPS[0], "--model", model, "--json")["top1"] == pytest.approx((chosen == firsts).mean())


@pytest.mark.parametrize(
    ("table", "keywords"),
    [
        ({"a": [1, 2, None], "b": [2, None, 1], "c": [3, 1, 2]}, {"labels": "a,b,c"}),
        ({"ranking": ["a>b>c", "c>a", "b>c"]}, {}),
        (
            {"p": ["a", "c", "b"], "q": ["b", "a", "c"], "r": ["c", None, None]},
            {"labels": "p,q,r", "values": "choices"},
        ),
    ],
)
def test_new_rows_list_their_offers_as_the_training_rows_did(table, keywords):
    frame = pd.DataFrame({"x": [1, 2, 3], **table})
    ranker = FirstIsBest().fit(read_dataset(frame, unlisted="absent", **keywords))
    np.testing.assert_array_equal(ranker.predict(frame), [[1, 2, 3], [1, np.nan, 2], [np.nan, 1, 2]])
    with pytest.warns(LrmlWarning, match="all are taken to be on offer"):
        assert not np.isnan(ranker.predict(frame[["x"]])).any()


def test_the_guarantee_holds_among_the_offered_labels():
    *coverages, named = np.mean([study.with_offers(seed) for seed in range(20)], axis=0)
    assert (min(coverages) >= 0.89, named) == (True, 0)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.slow
def test_counts_learn_as_the_rows_written_out(learner):
    data = study.rankings(40, 0)
    counted = replace(data, counts=np.arange(40) % 4)
    found, expected = (
        build(learner, {}).fit(one).predict_pair_confidences(data.X) for one in (counted, written_out(counted))
    )
    np.testing.assert_allclose(found, expected, atol=1e-9)


def test_folds_and_guarantees_take_counted_rows_one_by_one():
    data = read_dataset(MEANING / "voters.soc")
    result = evaluate("consensus", data, **QUIET)
    assert (len(result.predictions()), result.scores["top1"]) == (1000, pytest.approx(0.6))
    assert ConformalRanker(build("logit", {})).fit(data).guarantee_.held_out == 250
    with pytest.raises(InputError, match="all of a row's count"):
        next(MulanKFold(2).split(data))
    with pytest.raises(InputError, match="counts come to 1,000,000,000 rows"):
        evaluate("consensus", replace(data, counts=data.counts * 10**6), **QUIET)


def test_the_best_single_label_of_a_sparse_table_is_judged_where_it_was_measured():
    random = np.random.default_rng(0)
    yields = np.array([10, 20, 30, 50.0]) + random.normal(size=(400, 4))
    yields[random.random(yields.shape) < 0.4] = np.nan
    data = Dataset(random.random((400, 1)), yields, values="scores", unlisted="unknown")
    result = evaluate("consensus", data, **QUIET)
    assert result.scores["best_single_value"] == pytest.approx(result.scores["oracle_value"])
    assert "first measured label" in result.conclusion
    assert f"is L4: {np.nanmean(yields[:, 3]):.4g} in the {np.isfinite(yields[:, 3]).sum()} rows" in result.conclusion
