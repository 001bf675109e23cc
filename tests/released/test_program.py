import sys
from pathlib import Path

import pytest
from processes import run

HERE = Path(__file__).parent
#: The release wrote some abstentions as ties: "a = b > c" for what is now "a > c | b > c".
CORRECTED = {
    "  text: 65128f3c2ff328ee": "  text: bf4ae09ef777bfb7",
    "  csv: 69e21bb05ea605dc": "  csv: 8bc9617cf4b11bc7",
}


@pytest.mark.slow
def test_a_program_written_against_the_release_prints_the_same(tmp_path):
    printed, _ = run([sys.executable, HERE / "program.py"], cwd=tmp_path)
    released = (HERE / "printed.txt").read_text(encoding="utf-8").splitlines()
    assert printed.splitlines() == [CORRECTED.get(line, line) for line in released]
