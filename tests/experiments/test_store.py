import json
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from processes import LRML, finish, run, start, stored_folds, wait_for_folds
from samples import awkward_data

from lrml_weka import InputError, LabelRankingForest, MultiLabelRanker
from lrml_weka.data.dataset import with_features
from lrml_weka.data.reading.datasets import load
from lrml_weka.data.schema import feature_of
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.runs import Run, top_count
from lrml_weka.experiments.store import FORMAT_VERSION, Store

EVALUATE = [*LRML, "evaluate", "wine", "--trees", "60", "--engine", "mulan", "--json"]


@pytest.mark.slow
def test_a_killed_run_resumes_and_two_commands_share_a_cache(tmp_path):
    process = start([*EVALUATE, "--jobs", "1"], LRML_CACHE_DIR=tmp_path / "killed")
    wait_for_folds(tmp_path / "killed", 2, process)
    process.kill()
    process.communicate()
    before = stored_folds(tmp_path / "killed")
    assert len(before) < 10
    resumed = json.loads(run(EVALUATE, LRML_CACHE_DIR=tmp_path / "killed")[0])
    assert before.items() <= stored_folds(tmp_path / "killed").items()

    both = [start(EVALUATE, LRML_CACHE_DIR=tmp_path / "shared") for _ in range(2)]
    assert [json.loads(finish(process)[0]) for process in both] == [resumed, resumed]
    assert len(stored_folds(tmp_path / "shared")) == 10


def test_damaged_entries_are_computed_again(tmp_path):
    runner = Runner(store=Store(tmp_path / "results"))
    iris = Run(load("iris"), MultiLabelRanker(engine="fast"))
    expected = runner.measure([iris])[0].folds
    paths = [runner.store.path(iris, fold) for fold in range(4)]
    whole = paths[1].read_bytes()
    paths[0].write_bytes(b"")
    paths[1].write_bytes(whole[:100] + bytes(20) + whole[120:])
    paths[2].write_bytes(whole[:-30])
    paths[3].write_bytes(whole)
    before = stored_folds(tmp_path)
    assert runner.measure([iris])[0].folds == expected
    assert {path for path, written in stored_folds(tmp_path).items() if written != before[path]} == set(paths)


@pytest.mark.parametrize("engine", ["mulan", "fast"])
def test_a_failed_fold_is_neither_stored_nor_averaged_away(tmp_path, engine):
    data = load("iris")
    x = data.x.copy()
    x[0] = 1e308, -1e308, 1e308, -1e308
    overflowing = Run(replace(data, x=x), MultiLabelRanker(base="logistic", engine=engine))
    runner = Runner(store=Store(tmp_path / "results"))
    (measurement,) = runner.measure([overflowing], stop_at_failure=False)
    assert len(stored_folds(tmp_path)) == len(measurement.by_fold) < 10
    with pytest.raises(InputError, match="iris, br logistic, fold"):
        _ = measurement.scores
    with pytest.raises(InputError, match="iris, br logistic, fold"):
        runner.measure([overflowing])


def test_the_key_holds_what_changes_bits_and_nothing_else():
    data = with_features(awkward_data(0, rows=20, labels=3), [feature_of("f", ("a", "b"))], np.zeros((20, 1)))
    plain = Run(data, MultiLabelRanker("clr"))

    def with_settings(**settings):
        return replace(plain, ranker=MultiLabelRanker(**{"learner": "clr", **settings}))

    changes = {
        "learner": "br",
        "trees": 11,
        "base": "logistic",
        "engine": "mulan",
        "unranked": "skip",
        "seed": 2,
        "weka": "current",
        "protocol": "thesis",
    }
    others = [with_settings(**{name: value}) for name, value in changes.items()]
    others += [
        replace(plain, degraded={"top": 1}),
        replace(plain, degraded={"missing": 0.3}),
        replace(plain, seed=2),
        replace(plain, folds=5),
    ]
    others += [replace(plain, data=with_features(data, [feature_of("f", ("a", "c"))], data.x))]
    others += [replace(plain, ranker=LabelRankingForest(depth=depth)) for depth in (2, 3)]
    assert len({run.key for run in [plain, *others]}) == len(others) + 1
    assert with_settings(decoder="total", threshold=0.9, ridge=5, n_jobs=2).key == plain.key
    assert with_settings(learner="br", protocol="thesis").key == with_settings(learner="br", unranked="abstain").key
    assert with_settings(learner="br", protocol="thesis").key != with_settings(learner="br").key


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_entries_of_every_released_format_open(tmp_path, version):
    (tmp_path / "kept").mkdir()
    shutil.copy(Path(__file__).parent / f"kept-fold-format-{version}.zip", tmp_path / "kept" / "0.zip")
    result = Store(tmp_path).get(SimpleNamespace(key="kept"), 0)
    assert result.predicted.bits.tolist() == [[True, False]]
    assert result.predicted.confidences.tolist() == [[0.75, 0.25]]
    assert result.environment == {"weka": "3.7.10"}


def test_top_shares_round_half_up_to_at_least_one():
    assert [top_count("25%", labels) for labels in (3, 5, 6, 7, 9, 10, 11, 16)] == [1, 1, 2, 2, 2, 3, 3, 4]
