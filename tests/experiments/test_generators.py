import pytest

from lrml_weka.data.reading.datasets import load
from lrml_weka.experiments.generators import rebuild_bundled
from lrml_weka.orders.notation import format_orders


@pytest.mark.parametrize("name", ["iris", "wine"])
def test_the_bundled_files_are_what_the_generator_makes(name):
    assert rebuild_bundled(name).checksum == load(name).checksum


@pytest.mark.parametrize("name", ["iris", "wine"])
def test_generated_data_equals_the_benchmark(kebi, name):
    ours, theirs = rebuild_bundled(name), load(name, data_dir=kebi)
    assert (ours.x == theirs.x).all()
    assert (ours.relations == theirs.relations).all()


def generated(lrml, folder, text, *arguments):
    (folder / "table.csv").write_text(text)
    lrml("datasets", "generate", folder / "table.csv", "--out", folder / "out.xarff", *arguments)
    data = load(folder / "out.xarff")
    return data, format_orders(data.relations, data.labels)


def test_type_b_on_a_worked_example(lrml, tmp_path):
    # Standardised, in units of 1.22: a is -1, 0, 1; b is 1, -1, 0; c is -0.58, 1.15, -0.58.
    text = "x,a,b,c\n7,1,300,0\n8,2,100,6\n9,3,200,0\n"
    data, orders = generated(lrml, tmp_path, text, "--type", "B", "--labels", "a,b,c")
    assert orders == ["b > c > a", "c > a > b", "a > b > c"]
    assert data.x.tolist() == [[7], [8], [9]]


def test_type_a_with_numbers_as_classes_and_a_nominal_feature(lrml, tmp_path):
    text = "x,kind,class\n0,u,5\n1,u,5\n10,v,7\n11,v,7\n"
    data, orders = generated(lrml, tmp_path, text, "--type", "a", "--labels", "class", "--scale")
    assert orders == ["5 > 7", "5 > 7", "7 > 5", "7 > 5"]
    assert data.x[:, 0].tolist() == [-1, -0.818182, 0.818182, 1]


@pytest.mark.parametrize(
    ("kind", "labels", "message"),
    [("b", "a,z", "no column 'z'"), ("b", "a,b", "'b' must be numeric and vary"), ("a", "b", "fewer than two values")],
)
def test_refusals(lrml, tmp_path, kind, labels, message):
    (tmp_path / "table.csv").write_text("x,a,b\n1,2,3\n2,3,3\n")
    command = ["datasets", "generate", tmp_path / "table.csv", "--out", tmp_path / "out.csv"]
    assert message in lrml(*command, "--type", kind, "--labels", labels, status=2).err
