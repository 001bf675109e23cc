"""A real Dask cluster on the loopback interface."""

import os
import signal
import socket
from dataclasses import replace
from pathlib import Path

import dask
import pytest
from distributed import LocalCluster
from sklearn.linear_model import Ridge

from lrml_weka import InputError, MallowsRanker, MultiLabelRanker, RunError, compare
from lrml_weka.data.reading.datasets import load
from lrml_weka.experiments import cluster
from lrml_weka.experiments.cluster import DaskExecutor
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.runs import Run


@pytest.fixture(scope="module")
def workers():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as made:
        yield made


@pytest.mark.slow
def test_results_equal_the_local_ones_even_when_a_worker_is_killed(workers):
    rankers = [MultiLabelRanker("cc", engine="mulan"), MultiLabelRanker("clr", engine="fast"), MallowsRanker()]
    runs = [Run(load("wine"), ranker) for ranker in rankers]
    local = {(run, fold): result for run, fold, result in Runner().results(runs)}
    victim = next(iter(workers.workers.values())).pid
    for count, (run, fold, result) in enumerate(Runner(DaskExecutor(workers.scheduler_address)).results(runs)):
        if count == 13:
            os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
        expected = local.pop((run, fold)).predicted
        assert (result.predicted.bits == expected.bits).all()
        assert (result.predicted.confidences == expected.confidences).all()
    assert not local


@pytest.mark.slow
def test_the_command_takes_a_scheduler(workers, lrml):
    command = ["evaluate", "iris", "--engine", "fast", "--no-cache", "--json"]
    assert lrml(*command, "--scheduler", workers.scheduler_address)["folds"] == lrml(*command)["folds"]


def test_a_worker_with_other_libraries_is_refused(workers):
    run = Run(load("iris"), MultiLabelRanker(), folds=2)
    vars(run)["key"] = replace(run, seed=2).key
    with pytest.raises(RunError, match="install the same build everywhere"):
        Runner(DaskExecutor(workers.scheduler_address)).measure([run])


def test_a_scheduler_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        runner = Runner(DaskExecutor(f"tcp://127.0.0.1:{deaf.getsockname()[1]}"))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            runner.measure([Run(load("iris"), MultiLabelRanker())])


def test_the_manuals_example_ranker_goes_through_a_cluster_and_into_the_report(workers, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "extending.md").read_text(encoding="utf-8")
    source = page.partition("```python\n")[2].partition("```")[0]
    assert source.count("\n") < 30
    exec(source, defined := {"__name__": "__main__"})
    rankers = {"mine": defined["NearestRows"](), "ridge": Ridge()}
    result = compare(rankers, "iris", folds=2, scheduler=workers.scheduler_address)
    assert result.to_json()["results"] == compare(rankers, "iris", folds=2).to_json()["results"]
    result.save(tmp_path)
    assert "mine" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("mishap", "message"),
    [
        (lambda made: made.scale(0), "has no workers"),
        (lambda made: made.sync(made.scheduler.close), "lost the Dask scheduler"),
    ],
    ids=["the last worker", "the scheduler"],
)
@pytest.mark.slow
def test_a_run_ends_with_a_message_when_it_loses(mishap, message, monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_WAIT_SECONDS", 1)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as made:
        folds = Runner(DaskExecutor(made.scheduler_address)).results([Run(load("iris"), MallowsRanker(), folds=150)])
        next(folds)
        mishap(made)
        with pytest.raises(RunError, match=message):
            list(folds)


@pytest.mark.slow
def test_a_paused_worker_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_WAIT_SECONDS", 1)
    settings = {"distributed.worker.memory.pause": 0.001, "distributed.worker.memory.monitor-interval": "10ms"}
    place = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        dask.config.set(settings),
        LocalCluster(n_workers=1, threads_per_worker=1, memory_limit="2GB", **place) as made,
    ):
        runner = Runner(DaskExecutor(made.scheduler_address))
        with pytest.raises(RunError, match="paused every worker"):
            runner.measure([Run(load("iris"), MallowsRanker(), folds=150)])


@pytest.mark.slow
def test_a_lost_scheduler_is_named():
    quiet = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": False, "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=1, **quiet) as doomed:
        results = Runner(DaskExecutor(doomed.scheduler_address)).results([Run(load("wine"), MallowsRanker(), folds=50)])
        next(results)
        doomed.close()
        with pytest.raises(RunError, match="scheduler"):
            list(results)
