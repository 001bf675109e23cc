import sys
from pathlib import Path

from processes import run

HERE = Path(__file__).parent


def test_a_program_written_against_the_release_prints_the_same(tmp_path):
    printed, _ = run([sys.executable, HERE / "program.py"], cwd=tmp_path)
    assert printed.splitlines() == (HERE / "printed.txt").read_text(encoding="utf-8").splitlines()
