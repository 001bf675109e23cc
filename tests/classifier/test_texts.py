"""Weka's own text of each base model, under the user's names."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from lrml_weka import InputError, MultiLabelClassifier, load_model
from lrml_weka.rankers.base_models import base_model_text

J48, MEKA = "weka.classifiers.trees.J48", "meka.classifiers.multilabel."
#: Each label is decided by its own feature. The values and one name look like the names that Weka is given.
X = pd.DataFrame(np.random.default_rng(0).choice(["x0", "y1"], (80, 3)), columns=["wind $1", "x0", "rain"])
Y = (X == "y1").astype(int).set_axis(["kite", "swim", "read"], axis=1)


def sections(text):
    return dict(re.findall(r"^== ([^\n]*) ==\n(.*?)(?=^== |\Z)", text, re.MULTILINE | re.DOTALL))


@pytest.mark.parametrize(
    "settings",
    [
        *({"learner": learner, "engine": engine} for learner in ("br", "cc", "clr") for engine in ("fast", "mulan")),
        *({"learner": "cc", "chain": [2, 0, 1], "engine": engine} for engine in ("fast", "mulan")),
        {"weka": "current"},
        *({"learner": MEKA + name} for name in ("BR", "CC", "BCC", "MCC", "PCC", "CT")),
    ],
    ids=str,
)
def test_each_tree_stands_under_its_label(settings):
    fitted = MultiLabelClassifier(base=J48, **settings).fit(X, Y)
    before, found = fitted.predict_proba(X), sections(fitted.to_text())
    for label, feature in zip(Y, X, strict=True):
        assert f"\n{feature} = x0: 0 (" in found[label]
        assert f"\n{feature} = y1: 1 (" in found[label]
    assert ("kite against read" in found) == (settings.get("learner") == "clr")
    np.testing.assert_array_equal(fitted.predict_proba(X), before)


@pytest.mark.parametrize(
    ("learner", "heading"),
    [
        *((learner, "sets of kite, swim, read") for learner in ("lp", "ps")),
        *((MEKA + name, "sets of kite, swim, read") for name in ("LC", "PS", "PSt", "RAkEL", "RAkELd -k 3")),
        *((learner, "member 10: read") for learner in ("ecc", MEKA + "meta.BaggingML", MEKA + "meta.EnsembleML")),
    ],
)
def test_power_sets_and_ensembles(learner, heading):
    assert "rain = y1" in sections(MultiLabelClassifier(learner, base=J48).fit(X, Y).to_text())[heading]


def test_each_of_rakels_models_names_its_own_labels():
    labels = Y.assign(never=0)
    found = sections(MultiLabelClassifier("rakel", base=J48).fit(X, labels).to_text())
    assert len(found) == 4
    for heading, text in found.items():
        assert [label in heading for label in Y] == [f"{feature} = y1" in text for feature in X]


def test_logistics_coefficients_are_those_of_scikit_learn():
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(200, 2)), columns=["a rather long name", "b"])
    y = (x + random.logistic(size=x.shape) > 0).astype(int).set_axis(["p", "q"], axis=1)
    text = sections(MultiLabelClassifier(base="logistic", engine="mulan").fit(x, y).to_text())["p"]
    printed = float(re.search(r"^a rather long name +(\S+)", text, re.MULTILINE)[1])
    assert printed == pytest.approx(-LogisticRegression(C=1e9).fit(x, y["p"]).coef_[0, 0], abs=0.001)


def test_labels_that_share_a_model_each_get_their_name():
    text = MultiLabelClassifier(base="weka.classifiers.rules.JRip").fit(X, Y.assign(twin=Y["kite"])).to_text()
    assert "=> twin=" in sections(text)["twin"]
    assert "=> kite=" in sections(text)["kite"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, r'engine="mulan" \(--engine mulan\)'),
        ({"base": "logistic"}, 'engine="mulan"'),
        ({"base": LogisticRegression()}, "give a Weka command line"),
        ({"learner": "mlknn"}, "no base model"),
        ({"learner": MEKA + "FW"}, "FW does not show its base models"),
    ],
)
def test_what_has_no_text_says_what_has(settings, message):
    with pytest.raises(InputError, match=message):
        MultiLabelClassifier(**settings).fit(X, Y).to_text()


@pytest.mark.parametrize(
    "flags", [("--learner", "br"), ("--learner", "br", "--coverage", 0.8), ("--learner", "ensemble")], ids=str
)
def test_the_command_prints_a_saved_rankers_models_by_pair(lrml, tmp_path, flags):
    lrml("fit", "iris", *flags, "--base", J48, "--model", tmp_path / "m.lrml")
    printed = lrml("inspect", tmp_path / "m.lrml", "--details").out
    assert re.search(r"^A\d <= ", sections(printed)["L2>L1" if "br" in flags else "L1>L2 against L2>L1"], re.MULTILINE)
    assert lrml("inspect", tmp_path / "m.lrml", "--details", "--json")["base_models"] in printed


@pytest.mark.parametrize(("learner", "way"), [("br", "(--engine mulan)"), ("consensus", "--learner br --engine mulan")])
def test_the_command_names_the_setting_that_keeps_wekas_models(lrml, tmp_path, learner, way):
    lrml("fit", "iris", "--learner", learner, "--model", tmp_path / "m.lrml")
    assert way in lrml("inspect", tmp_path / "m.lrml", "--details", status=2).err
    assert "is no model file" in lrml("inspect", "iris", "--details", status=2).err


def test_models_of_the_first_format_have_their_text_too():
    kept = sorted((Path(__file__).parents[1] / "rankers" / "kept_models" / "format-1").glob("*.lrml"))
    rankers = [ranker for ranker in map(load_model, kept) if getattr(ranker, "engine", None) == "mulan"]
    assert rankers
    for ranker in rankers:
        assert ranker.classifier_.labels_[0] in next(iter(sections(base_model_text(ranker))))
