"""Starting Java: beside python-weka-wrapper3, and from a path that is not ASCII."""

import locale
from pathlib import Path
from types import SimpleNamespace

import pytest
from processes import run_script

from lrml_weka import RunError
from lrml_weka.jvm import runtime

WRAPPER_SECOND = """
import jpype
from lrml_weka import MultiLabelRanker, RunError, load_dataset
x, y = load_dataset("iris")
ranker = MultiLabelRanker().fit(x, y)
score = ranker.score(x, y)

import weka.core.jvm as jvm
from weka.classifiers import Classifier
from weka.core.dataset import create_instances_from_lists
for settings in ({"packages": True}, {"max_heap_size": "3g"}, {"class_path": ["mine.jar"]}):
    try:
        jvm.start(**settings)
    except RunError as error:
        print("before the first use" in str(error))
jvm.start()
data = create_instances_from_lists([[0.0], [1.0], [2.0]], [1.0, 3.0, 5.0])
data.class_is_last()
line = Classifier("weka.classifiers.functions.SimpleLinearRegression")
line.build_classifier(data)
print(line.classify_instance(data.get_instance(2)), ranker.fit(x, y).score(x, y) == score)
print(jpype.JClass("weka.core.WekaPackageManager").WEKA_HOME.getParentFile().getName())
try:
    jpype.startJVM()
except OSError as error:
    print(error)
jvm.stop()
"""


@pytest.mark.slow
def test_the_wrapper_joins_our_java_or_says_what_comes_too_late(tmp_path, monkeypatch):
    monkeypatch.delenv("WEKA_HOME", raising=False)
    out, _ = run_script(tmp_path, WRAPPER_SECOND, LRML_CACHE_DIR=tmp_path / "Jürgen 李", PYTHONUTF8=1)
    assert out.splitlines() == ["True", "True", "True", "5.0 True", "Jürgen 李", "JVM is already started"]


def test_on_windows_a_path_outside_the_code_page_is_refused_before_java_ends_the_process(monkeypatch):
    monkeypatch.setattr(runtime, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")
    runtime._refuse_path_outside_code_page(Path("Jürgen/java/bin/server/jvm.dll"))
    with pytest.raises(RunError, match=r"Java is in 李.java; install lrml_weka in a folder whose path has only ASCII"):
        runtime._refuse_path_outside_code_page(Path("李/java/bin/server/jvm.dll"))
