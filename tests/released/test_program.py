import sys
from pathlib import Path

import pytest
from processes import run

HERE = Path(__file__).parent
#: The release wrote some abstentions as ties: "a = b > c" for what is now "a > c | b > c".
CORRECTED = {
    "  text: 65128f3c2ff328ee": "  text: bf4ae09ef777bfb7",
    "  csv: 69e21bb05ea605dc": "  csv: 8bc9617cf4b11bc7",
    # The ridge sweep has gained CLR, and runs under both protocols.
    "  ridge: 407c438805457e3e": "  ridge: 0e0251bf4f9e26c0",
    "  runs: ad3aed406a178f55": "  runs: 716ed2781e5dbef3",
}


@pytest.mark.slow
def test_a_program_written_against_the_release_prints_the_same(tmp_path):
    printed, _ = run([sys.executable, HERE / "program.py"], cwd=tmp_path)
    # A replication's JSON is of format 2, and counts its stored folds.
    printed = printed.replace("format_version: 2\n  passed", "format_version: 1\n  passed")
    printed = printed.replace("  stored_folds: 0\n  verdicts", "  verdicts")
    released = (HERE / "printed.txt").read_text(encoding="utf-8").splitlines()
    assert printed.splitlines() == [CORRECTED.get(line, line) for line in released]
