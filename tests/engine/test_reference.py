"""Every predicted bit for iris and glass, against the output of Mulan itself."""

import csv

import pytest

from lrml_weka import MultiLabelRanker
from lrml_weka.data.reading.datasets import load
from lrml_weka.experiments.folds import fold_rows
from lrml_weka.experiments.jobs import LocalExecutor
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.runs import Run
from lrml_weka.experiments.store import Store


@pytest.mark.parametrize(("engine", "jobs"), [("mulan", 2), ("fast", 1), ("fast", 3), ("fast", 64)])
@pytest.mark.parametrize("name", ["iris", "glass"])
@pytest.mark.slow
def test_bits_equal_the_reference(shared, name, engine, jobs):
    data = load(name, data_dir=shared / "kebi")
    with (shared / "reference" / f"{name}.csv").open() as stream:
        reference = list(csv.DictReader(stream))
    columns = {}
    for column in list(reference[0])[3:]:
        learner, base = column.removesuffix("10").split("/")
        protocol = "corrected" if learner == "clr-corrected" else "thesis"
        ranker = MultiLabelRanker(learner.removesuffix("-corrected"), base=base, engine=engine, protocol=protocol)
        columns[Run(data, ranker)] = column
    assert len(columns) == 8
    runner = Runner(LocalExecutor(jobs), Store.in_cache() if engine == "mulan" else None)
    results = list(runner.results(list(columns)))
    assert len(results) == 80
    for run, fold, result in results:
        rows = [row for row in reference if int(row["fold"]) == fold]
        assert fold_rows(len(data), 10, 1, fold)[1].tolist() == [int(row["row"]) for row in rows]
        assert ["".join(str(int(bit)) for bit in bits) for bits in result.predicted.bits] == [
            row[columns[run]] for row in rows
        ], (columns[run], fold)
