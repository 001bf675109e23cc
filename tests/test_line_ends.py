"""A checkout on Windows, where git turns line ends into CRLF by default."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_autocrlf_changes_no_file(tmp_path):
    checkouts = {}
    for autocrlf in ("true", "false"):
        folder = tmp_path / autocrlf
        command = ["git", "-c", f"core.autocrlf={autocrlf}", "checkout-index", "--all", f"--prefix={folder}/"]
        subprocess.run(command, cwd=ROOT, check=True)
        files = (path for path in folder.rglob("*") if path.is_file())
        checkouts[autocrlf] = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    assert b"\r" not in checkouts["true"]["run"]
    assert [name for name, content in checkouts["true"].items() if content != checkouts["false"][name]] == []
