"""The reviewer's recipe, run as its page gives it."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from processes import run

RECIPE = Path(__file__).parents[1] / "examples" / "check_one_cell"


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
@pytest.mark.slow
def test_weka_and_mulan_alone_give_the_thesis_cells(tmp_path, lrml):
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", (RECIPE / "README.md").read_text("utf-8"), re.S | re.M))
    shutil.copy(RECIPE / "CheckCell.java", tmp_path)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    printed, _ = run(["sh", "-e", "-c", blocks["sh"]], cwd=tmp_path, PATH=path)

    assert printed.endswith(blocks["output"])
    for learner, base in (("br", "forest"), ("cc", "logistic")):
        ours = lrml("evaluate", "iris", "--learner", learner, "--base", base, "--protocol", "thesis", "--json")
        assert f"correctness {ours['correctness']:.4f} completeness {ours['completeness']:.4f}" in printed
