"""ASlib scenarios: small invented ones, and the 20 of the catalogue."""

import numpy as np
import pytest

from lrml_weka.data.catalogue.benchmarks import ASLIB
from lrml_weka.data.reading.datasets import load
from lrml_weka.errors import InputError
from lrml_weka.orders.notation import format_order

KEYS = "instance_id string; repetition numeric"


def arff(columns, rows):
    header = "".join(f"@attribute {column}\n" for column in columns.split("; "))
    return f"@relation invented\n{header}@data\n" + "\n".join(rows.split()) + "\n"


@pytest.fixture
def scenario(tmp_path):
    def read(runs, cutoff=600, kind="runtime", maximize=False, features="p,1,1 q,1,2", costs=None, folds=None):
        files = {
            "description.txt": f"performance_measures: [result]\nperformance_type: [{kind}]\n"
            f"maximize: [{maximize}]\nalgorithm_cutoff_time: {cutoff}\n",
            "algorithm_runs.arff": arff(f"{KEYS}; algorithm string; result numeric; runstatus string", runs),
            "feature_values.arff": arff(f"{KEYS}; size numeric", features),
            "feature_costs.arff": costs and arff(f"{KEYS}; parsing numeric; probing numeric", costs),
            "cv.arff": folds and arff(f"{KEYS}; fold numeric", folds),
        }
        for name, text in files.items():
            if text:
                (tmp_path / name).write_text(text)
        return load(tmp_path)

    return read


def first_row(data):
    order = format_order(data.relations[0], data.labels, ties=data.preferences.ties[0])
    return order, data.truth.values.numbers[0].tolist()


TWO_RUNS = "p,1,a,1,ok p,1,b,2,ok"


def test_a_time_out_is_penalised_before_repetitions_are_averaged(scenario):
    data = scenario("p,1,a,600,timeout p,2,a,2,ok p,1,b,500,ok p,2,b,500,ok")
    assert first_row(data) == ("b > a", [3001, 500])


def test_a_run_past_the_cutoff_has_failed_whatever_its_status(scenario):
    data = scenario("p,1,a,601,ok p,1,b,600,ok p,1,c,1,crash p,1,d,?,memout")
    assert first_row(data) == ("b > a = c = d", [6000, 600, 6000, 6000])


@pytest.mark.parametrize("cutoff", ["1.0e+08", "1e8", "'100000000'", "100000000.0"])
def test_a_cutoff_is_read_in_any_notation(scenario, cutoff):
    assert first_row(scenario("p,1,a,5,timeout p,1,b,7,ok", cutoff)) == ("b > a", [1e9, 7])


@pytest.mark.parametrize("cutoff", ["soon", "-1", "0", "1,200"])
def test_a_cutoff_that_is_no_time_is_refused(scenario, cutoff):
    with pytest.raises(InputError, match=rf"description\.txt.*algorithm_cutoff_time is '{cutoff}'"):
        scenario(TWO_RUNS, cutoff)


def test_the_longest_run_stands_in_for_an_unknown_cutoff(scenario):
    data = scenario("p,1,a,3,crash p,2,a,2,ok p,1,b,500,ok", "'?'")
    assert first_row(data) == ("b > a", [2501, 500])


@pytest.mark.parametrize(("maximize", "order"), [(True, "a > b > c"), (False, "b > a > c")])
def test_a_quality_is_kept_whatever_the_status_and_the_cutoff(scenario, maximize, order):
    runs = "p,1,a,900,timeout p,1,b,-3,ok p,1,c,?,crash"
    data = scenario(runs, kind="solution_quality", maximize=maximize, costs="p,1,5,5")
    assert first_row(data)[0] == order
    np.testing.assert_array_equal(data.truth.values.numbers[0], [900, -3, np.nan])
    assert (data.truth.values.are_scores, data.truth.values.charged) == (maximize, None)


def test_an_algorithm_that_was_not_run_is_unknown(scenario):
    data = scenario(f"{TWO_RUNS} q,1,a,4,ok")
    np.testing.assert_array_equal(data.truth.values.numbers[1], [4, np.nan])
    assert not data.preferences.known[1].any()


def test_features_are_paid_for_and_can_take_a_run_past_the_cutoff(scenario):
    runs = "p,1,a,595,ok p,1,b,20,ok p,1,c,600,timeout q,1,a,1,ok q,1,b,2,ok q,1,c,3,ok"
    values = scenario(runs, costs="p,1,4,? p,2,8,4").truth.values
    assert values.numbers.tolist() == [[595, 20, 6000], [1, 2, 3]]
    assert values.charged.tolist() == [[6000, 28, 6000], [1, 2, 3]]


def test_repeated_features_are_averaged(scenario):
    data = scenario(TWO_RUNS, features="p,1,1 q,1,? p,2,4 p,3,? q,2,?")
    np.testing.assert_array_equal(data.x, [[2.5], [np.nan]])
    assert data.ids["instance_id"].tolist() == ["p", "q"]


def test_the_folds_are_those_of_the_first_repetition(scenario):
    assert scenario(TWO_RUNS).folds is None
    assert scenario(TWO_RUNS, folds="p,2,1 q,2,2 q,1,1 p,1,2").folds.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"folds": "p,1,1 q,2,2"}, r"cv\.arff.*no fold for the instance 'q'"),
        ({"folds": "p,1,1 q,1,2 p,1,2"}, r"cv\.arff, line 8.*a second fold"),
        ({"folds": "p,1,1 r,1,2"}, r"cv\.arff, line 7: 'r'.*is not in feature_values"),
        ({"costs": "r,1,1,1"}, r"feature_costs\.arff, line 7: 'r'.*is not in feature_values"),
    ],
)
def test_folds_and_costs_must_fit_the_instances(scenario, files, message):
    with pytest.raises(InputError, match=message):
        scenario(TWO_RUNS, **files)


#: The PAR10 of the oracle and of the best single algorithm.
BASELINES = {
    "asp-potassco": (400.4, 881.0),
    "bnsl-2016": (219.9, 9016.9),
    "cpmp-2015": (227.6, 6998.8),
    "csp-2010": (6343.6, 7201.1),
    "csp-minizinc-time-2016": (2061.8, 3612.0),
    "gluhack-2018": (16859.0, 28929.0),
    "maxsat-pms-2016": (1382.5, 2231.5),
    "maxsat-wpms-2016": (2629.9, 3892.8),
    "maxsat12-pms": (3127.7, 4893.6),
    "maxsat15-pms-indu": (1359.6, 2354.4),
    "qbf-2011": (8336.5, 15330.1),
    "qbf-2014": (1758.7, 3401.5),
    "qbf-2016": (1208.7, 3668.0),
    "sat11-hand": (13366.0, 26180.2),
    "sat11-indu": (8187.5, 15411.2),
    "sat11-rand": (9186.4, 21249.7),
    "sat12-hand": (3661.6, 6338.1),
    "sat12-indu": (2221.3, 3265.9),
    "sat15-indu": (2287.6, 5189.4),
    "sat18-exp": (9835.5, 21119.0),
}


@pytest.mark.parametrize("name", ASLIB)
@pytest.mark.slow
def test_a_published_scenario_has_the_known_oracle_and_best_single_algorithm(name, shared):
    data, entry = load(name, data_dir=shared / "aslib"), ASLIB[name]
    assert (len(data), len(data.features), len(data.labels)) == (entry.rows, entry.features, entry.labels)
    values, means = data.truth.values, []
    for fold in range(10):
        tested = values.numbers[data.folds == fold]
        single = values.take(np.flatnonzero(data.folds != fold)).best_first()[0]
        means.append([tested.min(axis=1).mean(), tested[:, single].mean()])
    assert np.mean(means, axis=0) == pytest.approx(BASELINES[name], rel=1e-3)
