"""The experiments from Python, with our rankers and with anyone's."""

import json
import shutil
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest
from processes import stored_folds
from samples import learnable
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lrml_weka import (
    ConsensusRanker,
    EnsembleRanker,
    InputError,
    LrmlWarning,
    MulanKFold,
    MultiLabelRanker,
    RunError,
    compare,
    evaluate,
    load_dataset,
    replicate,
    scorer,
)
from lrml_weka.experiments import runs
from lrml_weka.experiments.significance import ranks, wilcoxon_p


class Recorder(ConsensusRanker):
    seen: ClassVar[list] = []

    def learn(self, data):
        self.seen.append((self.decoder, data))
        super().learn(data)


@pytest.fixture
def seen():
    Recorder.seen.clear()
    return Recorder.seen


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LRML_CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.slow
def test_the_calls_give_what_the_commands_print(lrml):
    for result, command in (
        (evaluate("cc", "wine", folds=3), ["evaluate", "wine", "--learner", "cc", "--folds", 3, "--curve"]),
        (compare(["br", "rpc"], ["iris", "wine"], 2), ["compare", "iris", "wine", "--learner", "br,rpc", "--folds", 2]),
        (replicate("iris", 3), ["replicate", "--datasets", "iris", "--tables", 3]),
    ):
        printed = lrml(*command, "--json")
        del printed["environment"]["command"]
        # The command finds the call's folds in the store, and `replicate` says so.
        printed |= {key: value for key, value in result.to_json().items() if key.startswith("stored_")}
        assert json.loads(json.dumps(result.to_json())) == printed
        assert len(result.to_frame()) > 2


def test_a_foreign_estimator_scores_alike_everywhere(lrml):
    X, y = load_dataset("wine")
    expected = cross_val_score(Ridge(), X, y, cv=MulanKFold(3), scoring=scorer("kendall_tau")).mean()
    assert expected > 0.8
    assert evaluate(Ridge(), (X, y), folds=3).scores["kendall_tau"] == pytest.approx(expected)
    printed = lrml("evaluate", "wine", "--learner", "sklearn.linear_model:Ridge", "--folds", 3, "--json")
    assert printed["kendall_tau"] == pytest.approx(expected)
    assert "cannot be imported" in lrml("evaluate", "wine", "--learner", "absent:Ranker", status=2).err


def test_an_ensemble_of_foreign_estimators_abstains():
    ensemble = EnsembleRanker(RandomForestRegressor(2, random_state=0), members=5, threshold=1)
    scores = evaluate(ensemble, "wine", folds=2).scores
    assert scores["completeness"] < 0.95 < scores["correctness"]


def test_nested_tuning_reaches_the_report(tmp_path):
    pipeline = make_pipeline(StandardScaler(), MultiLabelRanker(base="logistic", threshold=0.9))
    search = GridSearchCV(pipeline, {"multilabelranker__ridge": [1, 10**6]}, cv=2, scoring=scorer("product"))
    result = evaluate(search, "wine", folds=2)
    assert 0.5 < result.scores["completeness"] < 0.95
    result.save(tmp_path)
    assert "1 (2×)" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_foreign_folds_are_stored_only_under_a_version(cache):
    class Versioned(Ridge):
        version = "1"

    evaluate(Ridge(), "iris", folds=2)
    evaluate(Recorder(), "iris", folds=2)
    assert not stored_folds(cache)
    for version, count in (("1", 2), ("1", 2), ("2", 4)):
        Versioned.version = version
        evaluate(Versioned(), "iris", folds=2)
        assert len(stored_folds(cache)) == count


def test_a_foreign_failure_names_its_place():
    class Broken(Ridge):
        def predict(self, X):
            return 1 / 0

    with pytest.raises(RunError, match=r"ZeroDivisionError.*test_api\.py, line"):
        evaluate(Broken(), "iris")


def test_names_hold_the_settings_that_differ(lrml):
    rankers = "clr", "clr protocol=thesis", "clr engine=mulan", "clr trees=10"
    result = lrml("compare", "iris", *(word for one in rankers for word in ("--ranker", one)), "--folds", 2, "--json")
    assert len(set(result["rankers"])) == len(result["results"]) == 3


def test_an_ensembles_protocol_reaches_its_members():
    ensemble = EnsembleRanker(MultiLabelRanker("clr"), members=2, protocol="thesis").fit(*learnable())
    assert {member.protocol for member in ensemble.members_} == {"thesis"}


def test_the_store_notices_a_change_to_python_code_but_not_to_line_ends(tmp_path):
    def checksum_after(name, change):
        copy = Path(
            shutil.copytree(runs.PACKAGE, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", "*.jar"))
        )
        voting = copy / "rankers" / "pairs" / "pairwise.py"
        voting.write_bytes(change(voting.read_bytes()))
        return runs.code_checksum(copy)

    assert checksum_after("crlf", lambda code: code.replace(b"\n", b"\r\n")) == runs.code_checksum()
    assert checksum_after("edited", lambda code: code + b"pass\n") != runs.code_checksum()


def test_rpc_records_what_ran():
    assert evaluate("rpc engine=mulan", "iris", folds=2).environment["engine"] == "weka"


def test_the_seed_of_the_base_learners():
    default, same, other = (evaluate(f"br {seed}", "wine", folds=2).scores for seed in ("", "seed=1", "seed=2"))
    assert default == same != other
    assert evaluate("br seed=2 engine=mulan", "wine", folds=2).scores == other


def test_a_group_stays_in_one_fold(seen):
    x, y = learnable()
    x[:, 0] = np.arange(60) % 12
    evaluate(Recorder(), (x, y), folds=4, groups=x[:, 0])
    assert [np.unique(data.x[:, 0], return_counts=True)[1].tolist() for _, data in seen] == [[5] * 9] * 4
    with pytest.raises(InputError, match="12 groups, fewer than the 13 folds"):
        evaluate("br", (x, y), folds=13, groups=x[:, 0])


def test_deletion_spares_the_test_rows_and_is_the_same_for_every_ranker(seen):
    class Oracle:
        def fit(self, X, y):
            return self

        def predict(self, X):
            return X

    y = learnable(rows=400, labels=5)[1]
    rankers = {"one": Recorder(), "other": Recorder(decoder="total"), "oracle": Oracle()}
    result = compare(rankers, (y, y), folds=2, missing=0.6, jobs=1)
    one, other = (
        sorted(data.relations.tobytes() for decoder, data in seen if decoder == name) for name in ("pairwise", "total")
    )
    assert one == other
    assert len(one) == 2
    assert np.mean([data.relations.sum() / len(data) / 10 for _, data in seen]) == pytest.approx(0.4**2, abs=0.02)
    judged = evaluate(Oracle(), (y, y), folds=2, missing=0.6)
    assert sum(pair.ordered for pair in judged.pairs) == 400 * 10
    assert result.result("data", "oracle", 0.6).scores["kendall_tau"] == 1


def test_only_a_learner_that_cannot_skip_unknown_pairs_warns_of_them(lrml):
    with pytest.warns(LrmlWarning, match="lp learns to abstain on them. The learners br, cc and clr"):
        evaluate("lp", "wine", folds=2, missing=0.3)
    for flags in (("br",), ("br", "--protocol", "thesis"), ("lp", "--unranked", "abstain")):
        assert "unknown" not in lrml("evaluate", "wine", "--missing", 0.3, "--learner", *flags).err
    assert "rakel cannot skip" in lrml("evaluate", "wine", "--learner", "rakel", "--unranked", "skip", status=2).err


def test_importance_finds_the_features_that_matter():
    x, y = learnable(rows=200, labels=2)
    result = evaluate("br base=logistic", (np.column_stack([x, x[::-1, 0]]), y), folds=3, importance=True)
    losses = {entry.feature: entry.loss for entry in result.importance}
    assert abs(losses["A3"]) < 0.05 < 0.3 < min(losses["A1"], losses["A2"])


def test_rounding_noise_decides_no_rank_and_no_test():
    assert ranks(np.array([[0.1 + 0.2, 0.3, 0.2]])).tolist() == [[1.5, 1.5, 3]]
    assert wilcoxon_p(np.array([0.1, 0.1, 0.2, 0.3, 0.4, -1e-16])) == 2 / 2**5
