"""A real Dask cluster on the loopback interface."""

import os
import signal
import socket
from dataclasses import replace

import pytest
from distributed import LocalCluster

from lrml_weka import InputError, MallowsRanker, MultiLabelRanker, RunError
from lrml_weka.data.reading import load
from lrml_weka.experiments import cluster
from lrml_weka.experiments.cluster import DaskExecutor
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.runs import Run


@pytest.fixture(scope="module")
def workers():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as made:
        yield made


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
