"""Every learner in MEKA's jar agrees with MEKA's own evaluation, or is refused by name."""

import pickle
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from recipes import predicted
from samples import learnable

import lrml_weka
from lrml_weka import InputError, MultiLabelRanker, save_model
from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.reading.datasets import read_predictions
from lrml_weka.data.schema import Numeric
from lrml_weka.data.writing import write_dataset
from lrml_weka.jvm.calls import call
from lrml_weka.orders.relations import from_positions

MEKA = "meka.classifiers.multilabel."
JAR = next((Path(lrml_weka.__file__).parent / "_jars").glob("meka-*.jar"))
TREE = "weka.classifiers.trees.REPTree"
X, Y = learnable(rows=60)
TRAIN = 40
AGREE = """BCC BR BRq CC CCq CDN CDT CT FW HASEL LC MCC MULAN PCC PLST PMCC PS PSt RAkEL RAkELd
    incremental.BRUpdateable incremental.CCUpdateable incremental.PSUpdateable incremental.meta.BaggingMLUpdateable
    meta.BaggingML meta.BaggingMLdup meta.EnsembleML meta.FilteredClassifier meta.MBR meta.RandomSubspaceML
    meta.SubsetMapper""".split()  # noqa: SIM905
MAJORITY = ["MajorityLabelset", "incremental.MajorityLabelsetUpdateable"]
REFUSED = {
    r"RT|incremental\.RTUpdateable|neurofuzzy\..*": "threshold tuned on the test rows",
    r"meta\.[EC]M": "semi-supervised",
    r"BPNN|DBPNN|MLCBMaD|Maniac|meta\.DeepML|meta\.MultiSearch": "LRML_EXTRA_JARS",
}
FILTER = "-do-not-check-capabilities -F weka.filters.unsupervised.attribute.Standardize"
#: Without these MEKA itself refuses to run the learner, or takes long.
OPTIONS = {"PMCC": "-Is 10", "meta.FilteredClassifier": FILTER, "CDN": "-I 50 -Ic 20"}


def learners_in_jar(package):
    """A class that lacks a jar cannot be loaded, and counts as a learner."""

    def is_learner(find, name):
        try:
            kind = find("java.lang.Class").forName(name, False, find("lrml.Bridge").class_.getClassLoader())
        except find("java.lang.NoClassDefFoundError"):
            return True
        is_abstract = find("java.lang.reflect.Modifier").isAbstract(kind.getModifiers())
        return not is_abstract and find("weka.classifiers.Classifier").class_.isAssignableFrom(kind)

    with zipfile.ZipFile(JAR) as jar:
        names = [name[:-6].replace("/", ".") for name in jar.namelist() if re.fullmatch(r"[\w/]+\.class", name)]
    return call("current", lambda find: [name for name in names if name.startswith(package) and is_learner(find, name)])


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    data = dataset_of("rows", tuple(map(Numeric, "abc")), X, ("p", "q", "r"), from_positions(Y))
    return write_dataset(data, tmp_path_factory.mktemp("meka") / "rows.arff", "meka")[0]


def mekas_own(exported, command_line, use):
    """Hand `use` the result of MEKA's evaluation on the exported file, with TREE as the innermost base."""

    def evaluate(find):
        evaluation, instances = find(MEKA + "Evaluation"), find("weka.core.Instances")
        data = evaluation.loadDataset(str(exported))
        find("meka.core.MLUtils").prepareData(data)
        name, *options = command_line.split()
        learner = holder = find("weka.classifiers.AbstractClassifier").forName(name, options)
        while holder.getClassifier().getClass().getName().startswith("meka."):
            holder = holder.getClassifier()
        holder.setClassifier(find(TREE)())
        train, test = instances(data, 0, TRAIN), instances(data, TRAIN, len(X) - TRAIN)
        return use(find, evaluation.evaluateModel(learner, train, test, "0.5"))

    return call("current", evaluate)


def mekas_scores(exported, command_line):
    return mekas_own(exported, command_line, lambda _, result: np.array(result.allPredictions()))


def ours(command_line, base=TREE):
    return MultiLabelRanker(command_line, base=base).fit(X[:TRAIN], Y[:TRAIN])


def test_every_other_learner_is_refused_by_name():
    names = {name.removeprefix(MEKA) for name in learners_in_jar(MEKA)}
    assert names > {*AGREE, *MAJORITY}
    for name in names - {*AGREE, *MAJORITY}:
        (reason,) = (reason for pattern, reason in REFUSED.items() if re.fullmatch(pattern, name))
        with pytest.raises(InputError, match=f"{MEKA}{name}.*{reason}"):
            ours(MEKA + name)


@pytest.mark.parametrize("name", [name for name in AGREE if name != "RAkEL"])
@pytest.mark.slow
def test_scores_are_those_of_mekas_evaluation(name, exported):
    command_line = f"{MEKA}{name} {OPTIONS.get(name, '')}"
    full_score = {"FW": 5, "meta.RandomSubspaceML": 10}.get(name, 1)
    expected = mekas_scores(exported, command_line) / full_score
    ranker = ours(command_line)
    for _ in range(2):
        predicted = ranker.predict_bits(X[TRAIN:])
        np.testing.assert_array_equal(predicted.bits, expected >= 0.5)
        # Only PLST, a regression, may leave the range.
        np.testing.assert_array_equal(predicted.confidences, expected.clip(0, 1) if name == "PLST" else expected)
    if name not in ("CCq", "incremental.CCUpdateable"):
        copied = pickle.loads(pickle.dumps(ranker)).predict_bits(X[TRAIN:])
        np.testing.assert_array_equal(copied.confidences, predicted.confidences)


@pytest.mark.parametrize(
    "learner",
    [
        "RAkEL",
        *(f"meta.{outer} -W {MEKA}{inner}" for outer in ("BaggingML", "RandomSubspaceML") for inner in ("RAkEL", "FW")),
        f"meta.FilteredClassifier {FILTER} -W {MEKA}RAkEL",
    ],
)
def test_vote_counts_become_shares_of_the_voters(learner, exported):
    votes = mekas_scores(exported, MEKA + learner)
    shares = ours(MEKA + learner).predict_bits(X[TRAIN:]).confidences
    # Where every model is for a pair, its count is the number of voters.
    unanimous = MultiLabelRanker(MEKA + learner, base=TREE).fit(X[:TRAIN], np.tile([1, 2, 3], (TRAIN, 1)))
    np.testing.assert_allclose(unanimous.predict_bits(X[:1]).confidences, [[1, 0, 1, 0, 1, 0]])
    assert votes.max() > 1
    assert ((shares > 0) & (shares < 1)).any()
    np.testing.assert_allclose(shares * votes.max(axis=0), votes * shares.max(axis=0))


@pytest.mark.parametrize("learner", ["RAkEL", "RAkEL -M 2", "FW", "meta.RandomSubspaceML -I 7"])
def test_mekas_fold_files_of_vote_counts_read_as_our_own_prediction(learner, exported, tmp_path, lrml):
    def write_fold(find, result):
        predictions = result.getPredictionsAsInstances(result)
        find("weka.core.converters.ConverterUtils$DataSink").write(str(tmp_path / "predictions-0.arff"), predictions)
        result.writeResultToFile(result, str(tmp_path / "results-0.txt"))

    mekas_own(exported, MEKA + learner, write_fold)
    found = read_predictions(tmp_path / "predictions-0.arff").predicted
    np.testing.assert_array_equal(found.confidences, ours(MEKA + learner).predict_bits(X[TRAIN:]).confidences)
    (tmp_path / "results-0.txt").unlink()
    arguments = tmp_path / "predictions-0.arff", "--to", "order-csv", "--out", tmp_path / "orders.csv"
    assert lrml("transform", *arguments, "--json")["rows"] == len(X) - TRAIN


@pytest.mark.parametrize("name", MAJORITY)
def test_the_majority_learner_predicts_the_commonest_ranking(name):
    y = np.array([[1, 2, 3], [3, 1, 2], [3, 1, 2]] * 3)
    assert MultiLabelRanker(MEKA + name).fit(X[:9], y).predict(X[:1]).tolist() == [[3, 1, 2]]


def test_multi_target_learners_predict_their_values_not_their_confidences():
    for name in learners_in_jar("meka.classifiers.multitarget."):
        if not name.endswith(("MultiSearch", "FilteredClassifier")):
            assert ours(name, "forest").score(X[:TRAIN], Y[:TRAIN]) > 0.8, name


@pytest.mark.parametrize(
    ("learner", "base", "message"),
    [
        (f"meta.BaggingML -W {MEKA}RT", TREE, "RT cannot be used"),
        (f"meta.SubsetMapper -W {MEKA}FW", TREE, "FW cannot be used: it gives vote counts"),
        ("CCq", "weka.classifiers.lazy.IBk", "CCq cannot be used: it cannot be copied"),
        ("meta.FilteredClassifier", TREE, "FilteredClassifier cannot be used: a supervised filter"),
        ("PMCC", TREE, r"PMCC refuses: .*\(Is\)"),
    ],
)
def test_unsound_combinations_are_refused(learner, base, message):
    with pytest.raises(InputError, match=message):
        ours(MEKA + learner, base)


def test_a_filter_needs_no_flag_to_accept_a_numeric_first_feature():
    plain = FILTER.removeprefix("-do-not-check-capabilities")
    assert ours(f"{MEKA}meta.FilteredClassifier {plain}", "forest").score(X[:TRAIN], Y[:TRAIN]) > 0.8


def test_a_learner_that_java_cannot_serialise_says_so_when_saved(tmp_path):
    with pytest.raises(InputError, match=r"cannot be saved or pickled.*CCq"):
        save_model(ours(MEKA + "CCq"), tmp_path / "model.lrml")
    assert not list(tmp_path.iterdir())


def test_the_seed_reaches_the_learner():
    data = dataset_of("rows", tuple(map(Numeric, "abc")), X, ("p", "q", "r"), from_positions(Y))
    ranker = MultiLabelRanker(MEKA + "RAkEL", base="logistic")
    recipe = ranker._setup(3).recipe
    first, second = (predicted(replace(recipe, seed=seed), data, X * 0.1) for seed in (1, 2))
    assert (first.confidences != second.confidences).any()
