"""The manual's examples run, and what it says about flags and results is current.

Blocks marked `sh` or `python` run in the order of their page. Blocks marked `console` need a network,
a container engine or hours, or are the two commands that .ci/run itself calls.
"""

import importlib
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import typer.main
from processes import run, run_script

import lrml_weka
from lrml_weka.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "(?:sh|python)")], ids=lambda page: page.name)
@pytest.mark.slow
def test_a_pages_examples_run(page, tmp_path):
    for folder in ("arff", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    printed = run(["sh", "-e", "-c", "".join(blocks(page, "sh"))], cwd=tmp_path, PATH=PATH)[0]
    printed += run_script(tmp_path, "".join(blocks(page, "python")))[0]
    assert printed.strip()
    for shown in blocks(page, "output"):
        assert " ".join(shown.split()) in " ".join(printed.split())


@pytest.mark.slow
def test_the_example_scripts(tmp_path):
    examples = ROOT / "examples"
    assert run([sys.executable, examples / "replicate_table.py", "iris"])[0].startswith("iris 0.8422 0.9956 ")
    assert run([sys.executable, examples / "trade_off.py"])[0].count("threshold") == 3
    assert run([sys.executable, examples / "compare_your_own.py"], cwd=tmp_path)[0].count("exact") == 12
    assert "regression on positions" in (tmp_path / "comparison" / "report.html").read_text(encoding="utf-8")
    assert "72 exact" in run([examples / "replicate_thesis.sh", "iris"], cwd=tmp_path, PATH=PATH)[0]


def test_the_command_reference_names_every_flag():
    def flags(command):
        own = {flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
        return own.union(*map(flags, getattr(command, "commands", {}).values()))

    documented = set(re.findall(r"--[a-z][a-z-]+", (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")))
    assert documented == flags(typer.main.get_command(app)) | {"--help"}


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "CONTRIBUTING.md", *(ROOT / "examples").rglob("*.md")]:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            assert not anchor or anchor in anchors(linked), f"{page.name}: {target}#{anchor}"


@pytest.mark.slow
def test_the_site_builds_without_a_warning(tmp_path):
    run([sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path], cwd=ROOT)
    reference = (tmp_path / "reference.html").read_text(encoding="utf-8")
    assert [
        name for name in lrml_weka.__all__ if name != "__version__" and f'id="lrml_weka.{name}"' not in reference
    ] == []


def test_measured_tables_match_the_result_files(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    doc_tables = importlib.import_module("doc_tables")
    for page, text in doc_tables.filled_pages().items():
        assert page.read_text(encoding="utf-8") == text, "run benchmarks/doc_tables.py"
