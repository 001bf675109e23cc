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
    # The planned run "lr-rf target=ranking" is now just "lr-rf".
    "  planned: 00b9d77a88835509": "  planned: 7b4e2340ba78f163",
}
#: The steps of docs/upgrading.md that keep what an earlier default did.
UPGRADE_STEPS = {
    "fit m.arff --xml m.xml --model m.lrml": "--learner br",
    "--option ranker=lr-rf": "--option target=top",
    "evaluate m.arff --xml m.xml --folds 2 --top 50%": "--unranked abstain",
    "--ranker mallows --ranker 'cc trees=3'": "--unranked abstain",
}


@pytest.mark.slow
def test_a_program_written_against_the_release_prints_the_same(tmp_path):
    program = (HERE / "program.py").read_text(encoding="utf-8")
    for words, flag in UPGRADE_STEPS.items():
        program = program.replace(words, f"{words} {flag}")
    # The steps' settings now show in the rankers' names, since they are no defaults any more.
    without_steps = 'out.getvalue().replace(" unranked=abstain", "").replace(" target=top", "")'
    program = program.replace("return out.getvalue()", f"return {without_steps}")
    (tmp_path / "program.py").write_text(program, encoding="utf-8")
    printed, _ = run([sys.executable, "program.py"], cwd=tmp_path)
    for words, flag in UPGRADE_STEPS.items():
        printed = printed.replace(f"{words} {flag}", words)
    # A replication's JSON is of format 2, and counts its stored folds.
    printed = printed.replace("format_version: 2\n  passed", "format_version: 1\n  passed")
    printed = printed.replace("  stored_folds: 0\n  verdicts", "  verdicts")
    released = (HERE / "printed.txt").read_text(encoding="utf-8").splitlines()
    assert printed.splitlines() == [CORRECTED.get(line, line) for line in released]
