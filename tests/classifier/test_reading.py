"""Ordinary multi-label files: read in Python, and refused by the commands."""

import gzip

import numpy as np
import pandas as pd
import pytest

from lrml_weka import InputError, correctness_score, read_dataset, read_multilabel

FEATURES = "@attribute size numeric\n@attribute colour {red,'sky blue'}\n"
LABELS = "@attribute calm {0,1}\n@attribute sad {0,1}\n"
MULAN = f"@relation r\n{FEATURES}{LABELS}@data\n1.5,red,1,0\n?,'sky blue',0,1\n"
XML = '<labels xmlns="http://mulan.sourceforge.net/labels"><label name="sad"/><label name="calm"/></labels>'


def saved(folder, files):
    for name, text in files.items():
        content = text if isinstance(text, bytes) else text.encode()
        (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return folder / next(iter(files))


def with_option(option):
    return MULAN.replace("@relation r", f"@relation 'r: {option}'")


@pytest.mark.parametrize(
    "files",
    [
        {"d.arff": MULAN, "d.xml": XML},
        {"d-train.arff": MULAN, "d.xml": XML},
        {"d-test.arff.gz": MULAN, "d.xml": XML},
        {"d.arff": MULAN.replace("\n", "\r\n").encode("utf-16"), "d.xml": XML.encode("utf-8-sig")},
        {"d.arff": MULAN.replace("{0,1}", "{1,0}"), "d.xml": XML},
        {"d.arff": MULAN.replace("{0,1}", "numeric"), "d.xml": XML},
        {"d.arff": MULAN, "d.xml": XML.replace('"sad"/><label name="calm"/>', '"sad"><label name="calm"/></label>')},
        {"d.arff": with_option("-C -2")},
        {"d.arff": with_option("-C -2"), "d.xml": "<notes/>"},
        {"d.arff": f"@relation 'r: -C 2'\n{LABELS}{FEATURES}@data\n{{0 1,2 1.5}}\n{{1 1,2 ?,3 'sky blue'}}\n"},
        # The XML file decides.
        {"d.arff": with_option("-C 2"), "d.xml": XML},
        {"d-train.arff": with_option("-C 45"), "d.xml": XML},
    ],
)
def test_every_form_gives_the_same_frames(tmp_path, files):
    X, Y = read_multilabel(saved(tmp_path, files))
    pd.testing.assert_frame_equal(
        X, pd.DataFrame({"size": [1.5, np.nan], "colour": pd.Categorical(["red", "sky blue"])})
    )
    pd.testing.assert_frame_equal(Y, pd.DataFrame({"calm": [1, 0], "sad": [0, 1]}))


def test_a_named_xml_file_decides(tmp_path):
    path = saved(tmp_path, {"d.arff": with_option("-C 2"), "labels.xml": XML})
    assert list(read_multilabel(path, xml=str(tmp_path / "labels.xml"))[1]) == ["calm", "sad"]


def test_an_old_xml_file_does_not_cut_a_file_of_pairs_short(tmp_path, lrml):
    lrml("transform", "iris", "--to", "meka", "--out", tmp_path / "d.arff")
    saved(tmp_path, {"d.xml": XML.replace("sad", "L1>L2").replace("calm", "L2>L1")})
    assert read_multilabel(tmp_path / "d.arff")[1].shape == (150, 6)


def test_missing_labels_and_strings_are_kept(tmp_path):
    text = with_option("-C -2").replace("{red,'sky blue'}", "string").replace("1,0\n", "?,0\n")
    X, Y = read_multilabel(saved(tmp_path, {"d.arff": text}))
    assert X["colour"].tolist() == ["red", "sky blue"]
    np.testing.assert_array_equal(Y, [[np.nan, 0], [0, 1]])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"d.arff": MULAN}, "d.arff: declares no labels: .*xml=.*-C n"),
        ({"d.arff": with_option("-C 2")}, "line 7: '1.5' in column 'size' is not 0 or 1"),
        ({"d.arff": with_option("-C -3")}, "line 7: 'red' in column 'colour' .*holds 0 or 1"),
        ({"d.arff": with_option("-C 9")}, "-C 9, but there are 4 attributes"),
        ({"d.arff": with_option("-C -2"), "d.xml": XML.replace("sad", "glad")}, "no column is named 'glad'"),
        ({"d.arff": MULAN, "d.xml": "<notes/>"}, "d.xml: is not a Mulan label file"),
        ({"d.csv": "size,calm\n1,0\n"}, "is no ARFF file"),
        ({"d.xarff": "@relation r\n@attribute L RANKING {a,b}\n@data\na>b\n"}, "holds rankings"),
    ],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_multilabel(saved(tmp_path, files))


@pytest.mark.parametrize("name", ["emotions", "medical", "Music"])
def test_the_commands_name_the_python_route(lrml, shared, name):
    for command in ("inspect", "evaluate"):
        said = lrml(command, shared / "multilabel" / f"{name}-train.arff", status=2).err
        assert "ordinary multi-label file" in said
        assert "read_multilabel reads it, and MultiLabelClassifier" in said


def test_flags_can_still_make_rankings_of_a_part_of_a_split(tmp_path):
    path = saved(tmp_path, {"d-train.arff": MULAN, "d.xml": XML})
    assert read_dataset(path, labels="calm,sad", values="scores").labels == ("calm", "sad")


def test_total_abstention_can_be_scored_as_the_thesis_does():
    truth, predicted = [[1, 2], [1, 2]], [[1, 2], [np.nan, np.nan]]
    assert (correctness_score(truth, predicted), correctness_score(truth, predicted, protocol="thesis")) == (1, 0.5)
    with pytest.raises(InputError, match="protocol must be one of"):
        correctness_score(truth, predicted, protocol="both")
