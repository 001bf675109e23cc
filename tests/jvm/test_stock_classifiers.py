"""Weka's own classifiers as bases."""

import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from samples import learnable

from lrml_weka import InputError, MultiLabelRanker, load_model, save_model
from lrml_weka.jvm import jars

X, Y = learnable(rows=24, labels=2)
SELECTED = "weka.classifiers.meta.AttributeSelectedClassifier"
#: These read a file, or run only with further options.
NOT_BY_THEMSELVES = "CostSensitiveClassifier|MultiClassClassifierUpdateable|InputMappedClassifier|SerializedClassifier"
WITH_OPTIONS = [
    f"{SELECTED} -E weka.attributeSelection.PrincipalComponents -S weka.attributeSelection.Ranker",
    'weka.classifiers.meta.CostSensitiveClassifier -cost-matrix "[0 1; 2 0]" -W weka.classifiers.trees.J48',
]


@pytest.mark.parametrize("weka", jars.WEKA_VERSIONS)
@pytest.mark.slow
def test_whatever_trains_is_saved_and_loaded(weka, tmp_path):
    with zipfile.ZipFile(next(jar.path for jar in jars.class_path(weka) if jar.path.name.startswith("weka"))) as jar:
        pattern = (
            rf"(weka/classifiers/(?:bayes|functions|lazy|meta|misc|rules|trees)/(?!{NOT_BY_THEMSELVES})\w+)\.class"
        )
        names = [found[1].replace("/", ".") for name in jar.namelist() if (found := re.fullmatch(pattern, name))]
    x, saved = np.abs(X), []
    for base in names + WITH_OPTIONS:
        try:
            ranker = MultiLabelRanker(base=base, weka=weka).fit(x, Y)
        except InputError as error:
            assert re.search("Cannot handle|not a classifier|cannot be created", str(error))  # noqa: PT017
            continue
        save_model(ranker, tmp_path / "model.lrml")
        loaded = load_model(tmp_path / "model.lrml")
        np.testing.assert_array_equal(loaded.predict_pair_confidences(x), ranker.predict_pair_confidences(x), base)
        saved.append(base)
    assert {SELECTED, *WITH_OPTIONS} < set(saved)
    assert len(saved) > 40


def test_a_base_that_java_cannot_copy_still_predicts():
    x = pd.DataFrame({"sign": pd.Categorical(np.where(X[:, 0] > X[:, 1], "plus", "minus"))})
    ranker = MultiLabelRanker(base="weka.classifiers.meta.Bagging -W weka.classifiers.trees.HoeffdingTree").fit(x, Y)
    assert ranker.score(x, Y) > 0.8


@pytest.mark.parametrize("weka", jars.WEKA_VERSIONS)
@pytest.mark.parametrize("wrapper", ["", "weka.classifiers.meta.Bagging -W "])
def test_a_class_from_a_weka_package_gets_the_way_to_add_it(wrapper, weka):
    with pytest.raises(InputError, match=r"(?s)LibSVM.*LRML_EXTRA_JARS"):
        MultiLabelRanker(base=f"{wrapper}weka.classifiers.functions.LibSVM", weka=weka).fit(X, Y)
