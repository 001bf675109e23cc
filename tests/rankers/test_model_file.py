import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from processes import LRML, run
from samples import learnable
from sklearn.pipeline import make_pipeline

from lrml_weka import EnsembleRanker, InputError, MultiLabelRanker, load_dataset, load_model, save_model
from lrml_weka.archive import Archive, write_archive
from lrml_weka.data.catalogue.benchmarks import BUNDLED_FOLDER
from lrml_weka.jvm.calls import call
from lrml_weka.models.manifest import FORMAT_VERSION

KEPT = Path(__file__).parent / "kept_models"
DRINKS = BUNDLED_FOLDER / "drinks.csv"


def read_archive(path):
    with Archive(path) as archive, zipfile.ZipFile(path) as files:
        names = [name.rpartition(".")[0] for name in files.namelist() if name != "manifest.json"]
        return archive.manifest, {name: archive.member(name) for name in names}


@pytest.fixture
def saved(tmp_path):
    save_model(MultiLabelRanker(base="logistic", engine="mulan").fit(*learnable()), tmp_path / "model.lrml")
    return tmp_path / "model.lrml"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_models_of_every_released_format_predict_as_they_did(version):
    """The files were written by that format's first release. Never write them again."""
    expected = json.loads((KEPT / f"format-{version}" / "confidences.json").read_text())
    x, _ = load_dataset(DRINKS)
    assert expected
    for name, confidences in expected.items():
        ranker = load_model(KEPT / f"format-{version}" / name)
        # The blend computes in single precision, whose last bits depend on the processor.
        slack = 1e-5 if name == "blend.lrml" else 1e-12
        np.testing.assert_allclose(ranker.predict_pair_confidences(x[:2]), confidences, atol=slack, err_msg=name)


@pytest.mark.slow
def test_another_process_predicts_the_same(tmp_path):
    x, y = load_dataset(DRINKS)
    ranker = MultiLabelRanker("cc").fit(x, y)
    save_model(ranker, tmp_path / "model.lrml")
    out, _ = run([*LRML, "predict", tmp_path / "model.lrml", DRINKS, "--json"])
    assert [row["confidences"] for row in json.loads(out)["predictions"]] == ranker.predict_pair_confidences(x).tolist()


def test_foreign_classes_are_not_saved(tmp_path):
    class Custom(MultiLabelRanker):
        pass

    for model in (make_pipeline(MultiLabelRanker()), EnsembleRanker(Custom(), members=2)):
        with pytest.raises(InputError, match=r"own rankers can be saved, not a (Pipeline|Custom)"):
            save_model(model.fit(*learnable()), tmp_path / "model.lrml")
    assert not list(tmp_path.iterdir())


def test_the_manifest_says_what_made_the_model(saved):
    manifest, _ = read_archive(saved)
    assert (manifest["format_version"], manifest["labels"]) == (5, ["L1", "L2", "L3"])
    assert (manifest["versions"]["weka"], manifest["versions"]["mulan"]) == ("3.7.10", "1.4.0")


def test_fast_forests_are_plain_arrays(tmp_path):
    save_model(MultiLabelRanker(engine="fast").fit(*learnable()), tmp_path / "model.lrml")
    _, members = read_archive(tmp_path / "model.lrml")
    assert members["model/objects"] == b""
    assert members["model/ints"].size > 100


def test_a_java_class_outside_the_allow_list_is_refused(saved):
    manifest, members = read_archive(saved)
    date = call("thesis", lambda find: bytes(find("lrml.core.Serial").write(find("java.util.Date")())))
    write_archive(saved, manifest, {**members, "model/objects": date})
    with pytest.raises(InputError, match=r"java\.util\.Date is not allowed"):
        load_model(saved)


def test_a_pickled_array_is_refused(saved):
    manifest, members = read_archive(saved)
    del members["model/ints"]
    write_archive(saved, manifest, members)
    with zipfile.ZipFile(saved, "a") as archive, archive.open("model/ints.npy", "w") as stream:
        np.save(stream, np.array([{}]), allow_pickle=True)
    with pytest.raises(InputError, match="damaged"):
        load_model(saved)


def test_a_newer_format_a_cut_file_and_no_file(saved):
    manifest, members = read_archive(saved)
    write_archive(saved, {**manifest, "format_version": 99}, members)
    with pytest.raises(InputError, match="format 99, which needs a newer"):
        load_model(saved)
    saved.write_bytes(saved.read_bytes()[:-40])
    with pytest.raises(InputError, match=r"model\.lrml: is not a model file, or is damaged"):
        load_model(saved)
    with pytest.raises(InputError, match="cannot be read"):
        load_model(saved.with_name("absent"))


def test_a_failed_write_keeps_the_old_file(saved):
    before = saved.read_bytes()
    with pytest.raises(ValueError, match="pickle"):
        write_archive(saved, {}, {"unwritable": np.array([{}])})
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]
