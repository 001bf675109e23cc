"""On ordinary multi-label data, every bit is that of Mulan or MEKA run by themselves."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from stock_java import ROOT, run_meka, run_on_mulan

from lrml_weka import MultiLabelClassifier, read_multilabel

pytestmark = pytest.mark.slow

J48 = "weka.classifiers.trees.J48"
CLASSES = {"logistic": "weka.classifiers.functions.Logistic", "forest": "weka.classifiers.trees.RandomForest"}
#: How many of the test file's bits Mulan 1.4.0 on Weka 3.7.10 gets wrong.
WRONG_BITS = {
    ("emotions", "br", "logistic"): 296,
    ("emotions", "br", "forest"): 264,
    ("emotions", "cc", J48): 351,
    ("emotions", "clr", J48): 319,
    ("emotions", "lp", J48): 363,
    ("emotions", "mlknn", J48): 253,
    ("medical", "br", J48): 309,
}


@cache
def split(folder, name):
    return *read_multilabel(folder / f"{name}-train.arff"), *read_multilabel(folder / f"{name}-test.arff")


@pytest.fixture(scope="module")
def mulans_bits(shared, tmp_path_factory):
    runs = [word for name, learner, base in WRONG_BITS for word in (name, learner, CLASSES.get(base, base))]
    source = Path(__file__).with_name("PrintMulanBits.java")
    lines = run_on_mulan(tmp_path_factory.mktemp("mulan"), source, shared / "multilabel", *runs).split()
    return {run: np.array(list(line), int) for run, line in zip(WRONG_BITS, lines, strict=True)}


@pytest.mark.parametrize("engine", ["fast", "mulan"])
@pytest.mark.parametrize(("name", "learner", "base"), WRONG_BITS)
def test_every_bit_is_stock_mulans(shared, mulans_bits, name, learner, base, engine):
    X, Y, X_test, Y_test = split(shared / "multilabel", name)
    bits = MultiLabelClassifier(learner, base=base, engine=engine).fit(X, Y).predict(X_test)
    np.testing.assert_array_equal(bits.ravel(), mulans_bits[name, learner, base])
    assert (bits != Y_test.to_numpy()).sum() == WRONG_BITS[name, learner, base]


@pytest.mark.parametrize("learner", ["BR", "CC", "LC"])
def test_music_equals_mekas_command_line(shared, tmp_path, learner):
    folder, learner = shared / "multilabel", f"meka.classifiers.multilabel.{learner}"
    files = "-t", folder / "Music-train.arff", "-T", folder / "Music-test.arff"
    run_meka(tmp_path, learner, *files, "-predictions", "predicted.arff", "-W", J48)
    mekas = read_multilabel(tmp_path / "predicted.arff")[1]
    X, Y, X_test, Y_test = split(folder, "Music")
    assert [name.removesuffix("-") for name in mekas] == list(Y)
    assert (mekas.to_numpy() != Y_test.to_numpy()).any()
    np.testing.assert_array_equal(MultiLabelClassifier(learner, base=J48).fit(X, Y).predict(X_test), mekas)


def test_the_manuals_example_on_emotions(shared, monkeypatch, capsys):
    page = (ROOT / "docs" / "multilabel.md").read_text(encoding="utf-8")
    code, shown = re.search(r"```python3\n(.*?)```\n\n```text\n(.*?)```", page, re.DOTALL).groups()
    monkeypatch.chdir(shared / "multilabel")
    exec(code, {})
    assert capsys.readouterr().out == shown
