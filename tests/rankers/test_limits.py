"""Model files that lie, and data at the edges of what is allowed."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from processes import run_script
from samples import learnable

from lrml_weka import InputError, LrmlError, MultiLabelRanker, archive, load_model, save_model
from lrml_weka.data import one_hot
from lrml_weka.rankers.baselines import plackett_luce
from lrml_weka.rankers.building import build

OWN_STATE = ("br", "cc", "rpc", "lr-rf", "ensemble", "mallows", "consensus", "blend")


def rewritten(path, change=lambda manifest: None, **members):
    with zipfile.ZipFile(path) as old:
        files = {name: old.read(name) for name in old.namelist()}
    manifest = json.loads(files["manifest.json"])
    change(manifest)
    with zipfile.ZipFile(target := path.with_name("changed.lrml"), "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in {**files, "manifest.json": json.dumps(manifest), **members}.items():
            new.writestr(name, content)
    return target


@pytest.mark.parametrize("learner", OWN_STATE)
@pytest.mark.slow
def test_a_manifest_that_does_not_fit_its_parts_is_refused(learner, tmp_path):
    save_model(build(learner, {}).fit(*learnable()), tmp_path / "model.lrml")
    for change in (
        lambda manifest: manifest["labels"].pop(),
        lambda manifest: manifest["labels"].append("L4"),
        lambda manifest: manifest.update(labels=["a", "a", "b"]),
        lambda manifest: manifest.update(features=None),
        lambda manifest: manifest["model"].update(parts={}),
        lambda manifest: manifest["model"].update({"class": "os.system"}),
        lambda manifest: manifest["model"]["settings"].update(decoder=7),
    ):
        with pytest.raises(InputError, match=r"changed\.lrml"):
            load_model(rewritten(tmp_path / "model.lrml", change))


# In a process of its own, which never stops tracemalloc: that crashes Python if a JVM thread is entering just then.
PEAK_WHILE_LOADING = """
import os, tracemalloc
from lrml_weka import load_model
load_model(os.environ["WARM_UP"])
tracemalloc.start()
load_model(os.environ["MODEL"])
print(tracemalloc.get_traced_memory()[1], flush=True)
os._exit(0)
"""


@pytest.mark.slow
def test_an_unused_member_is_not_unpacked_and_a_used_one_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "FREELY_UNPACKED_BYTES", 1 << 20)
    save_model(MultiLabelRanker().fit(*learnable()), model := tmp_path / "model.lrml")
    padded = rewritten(model, **{"unused.bin": bytes(50 << 20)})
    assert int(run_script(tmp_path, PEAK_WHILE_LOADING, WARM_UP=model, MODEL=padded)[0]) < 10 << 20
    with pytest.raises(InputError, match="over 50 times its size"):
        load_model(rewritten(model, **{"model/objects.bin": bytes(50 << 20)}))


@pytest.mark.parametrize("learner", ["lr-rf", "mallows", "plackett-luce"])
def test_many_nominal_values_stay_sparse(learner, monkeypatch, tmp_path):
    monkeypatch.setattr(one_hot, "MAX_DENSE_CELLS", 1000)
    x, y = learnable(rows=300)
    X = pd.DataFrame(x, columns=list("abc")).assign(kind=pd.Categorical(["v0"] * 300, [f"v{at}" for at in range(50)]))
    ranker = build(learner, {}).fit(X[:250], y[:250])
    assert ranker.score(X[250:], y[250:]) > 0.6
    save_model(ranker, tmp_path / "model.lrml")
    np.testing.assert_array_equal(load_model(tmp_path / "model.lrml").predict(X), ranker.predict(X))


@pytest.mark.parametrize("engine", ["fast", "mulan"])
def test_features_near_the_largest_float_are_named(engine):
    x, y = learnable()
    X = pd.DataFrame({"huge": np.linspace(1.0e308, 1.7e308, 60), "plain": x[:, 0]})
    with pytest.raises(LrmlError, match="'huge'"):
        MultiLabelRanker(engine=engine).fit(X, y)


def test_plackett_luce_reaches_its_fixed_point_on_nearly_unanimous_rows():
    ranking = np.triu(np.ones((11, 11), bool), 1)
    logs = plackett_luce.fit_log_strengths(np.array([[ranking] * 10]))[0]
    strengths = np.exp(logs)
    offered = (10 / strengths[::-1].cumsum()[::-1][:-1]).cumsum()
    again = (np.r_[[10] * 10, 0] + 0.01) / (np.r_[offered, offered[-1]] + 0.01)
    np.testing.assert_allclose(np.log(again), logs, atol=1e-7)


@pytest.mark.parametrize("learner", ["ecc", "rakel"])
def test_a_learner_that_cannot_fit_the_heap_is_refused_at_once(learner):
    with pytest.raises(InputError, match=rf"{learner} on 39,800 binary labels needs over .* GiB"):
        MultiLabelRanker(learner).fit(*learnable(rows=5, labels=200))
