"""The written reports, in a real browser and through a real LaTeX."""

import csv
import json
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from samples import AWKWARD_NAMES, write_awkward_names

AWKWARD_FILES = ("a_b&c", "<script>$x$ 中", "=1+1 [%#]")


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not installed")


@pytest.fixture
def replication(lrml, tmp_path):
    lrml("replicate", "--tables", "all", "--protocol", "both", "--engine", "fast", "--out", tmp_path / "out")
    return tmp_path / "out"


@pytest.fixture
def comparison(lrml, tmp_path):
    files = [write_awkward_names(tmp_path, name) for name in AWKWARD_FILES]
    lrml(
        "compare", *files, "--learner", "br,rpc,mallows", "--engine", "fast", "--folds", "2", "--out", tmp_path / "out"
    )
    return tmp_path / "out"


@pytest.fixture
def visit():
    """Open a report, and check what must hold for each: no request, no script, no sideways scrolling."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium", "chromium-browser", "google-chrome"),
            chromium_sandbox=False,
        )

        def open_report(folder):
            page, requests = browser.new_page(offline=True), []
            page.on("request", lambda request: requests.append(request.url))
            page.goto((folder / "report.html").as_uri())
            assert [url for url in requests if not url.startswith("data:")] == [page.url]
            assert page.locator("script").count() == 0
            assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt)")
            for width in (1280, 360):
                page.set_viewport_size({"width": width, "height": 800})
                assert page.evaluate("document.documentElement.scrollWidth") <= width
            return page

        yield open_report


@pytest.mark.slow
def test_the_replication_page(replication, visit):
    page = visit(replication)
    assert " ".join(page.inner_text("#verdict-thesis").split()) == "144 exact 0 differing"
    assert "3.7.10" in page.locator("dl").first.inner_text()
    # Every verdict is a word, not only a colour.
    assert page.locator("#table-02 td.exact").all_inner_texts()[0].split() == ["0.8422", "0.8422", "✓", "exact"]
    assert page.locator("td.differs").count() == 0
    assert "changed" in page.text_content("#table-11-corrected")
    assert page.locator("#claims-holds, #claims-fault, #cycles, #times, #ridge-correctness").count() == 5
    assert page.locator("#fault-clr, #fault-zero, #fault-closure, #ridge").count() == 4
    (command,) = page.locator("p:has-text('Not run') code").all_inner_texts()
    assert command.endswith(f"14,15,11.6,ridge,slides --protocol both --engine fast --out {replication}")


@pytest.mark.slow
def test_the_heat_map_holds_the_counts(lrml, kebi, tmp_path, visit):
    lrml("replicate", "--tables", "11.6", "--engine", "fast", "--data-dir", kebi, "--out", tmp_path)
    counts = visit(tmp_path).locator(".heat td[style]").all_inner_texts()
    assert (len(counts), sum(map(int, counts))) == (55, 94)


@pytest.mark.slow
def test_names_stay_text_on_the_comparison_page(comparison, visit):
    page = visit(comparison)
    assert page.locator("#product thead th").all_inner_texts()[1:] == list(AWKWARD_FILES)
    page.get_by_text("Labels", exact=True).click()
    assert page.get_by_text(", ".join(AWKWARD_NAMES)).count() == 3
    assert page.locator("img[alt^='Critical-difference']").count() == 1
    assert "\n'=1+1" in (comparison / "scores.csv").read_text(encoding="utf-8")


@pytest.mark.slow
def test_csv_and_json_hold_the_same_cells(replication):
    cells = json.loads((replication / "replication.json").read_text(encoding="utf-8"))["cells"]
    with (replication / "cells.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert len(rows) == 288
    assert [float(row["measured"]) if row["measured"] else None for row in rows] == [c["measured"] for c in cells]


@pytest.mark.parametrize(("report", "expected"), [("replication", "0.8422"), ("comparison", "a_b&c")])
@pytest.mark.slow
def test_the_latex_tables_compile(request, report, expected):
    pdflatex, pdftotext = program("pdflatex"), program("pdftotext")
    folder = request.getfixturevalue(report) / "latex"
    done = subprocess.run([pdflatex, "-interaction=nonstopmode", "tables.tex"], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]
    assert expected in subprocess.check_output([pdftotext, folder / "tables.pdf", "-"], encoding="utf-8")


@pytest.mark.slow
def test_the_evaluation_page(lrml, tmp_path, visit):
    lrml(
        "evaluate",
        "--learner",
        "br",
        write_awkward_names(tmp_path),
        "--folds",
        2,
        "--importance",
        "--out",
        tmp_path / "out",
    )
    page = visit(tmp_path / "out")
    assert page.locator("img").count() == 2
    assert "one fixed order" in page.inner_text("#scores")
    assert "<script>" in page.inner_text("#pairs")
    assert page.locator("#importance tbody tr").count() == 1


@pytest.mark.parametrize("command", ["evaluate", "compare"])
@pytest.mark.slow
def test_the_pages_with_costs_and_shortlists(command, lrml, tmp_path, visit):
    random = np.random.default_rng(1)
    names = [*AWKWARD_NAMES, "a very long name " * 6 + "$x^$"]
    table = pd.DataFrame(random.random((80, len(names))), columns=[f"cost {name}" for name in names])
    table.assign(size=table.iloc[:, 0] + random.random(80)).to_csv(tmp_path / "costs.csv", index=False)
    flags = "--labels", "cost *", "--values", "costs", "--coverage", 0.8, "--folds", 2, "--out", tmp_path / "out"
    lrml(
        command, tmp_path / "costs.csv", *flags, "--learner", "regret" if command == "evaluate" else "regret,consensus"
    )
    page = visit(tmp_path / "out")
    coverage = ["rows with a best label"] if command == "evaluate" else []
    for picture in ("regret by K", "best single label", *coverage):
        assert page.locator(f"img[alt*='{picture}']").count() == 1
    assert "<script>" in page.text_content("body")


@pytest.mark.slow
def test_a_comparison_is_fit_for_a_paper(lrml, tmp_path):
    flags = "--learner", "br,consensus", "--unranked", "skip", "--missing", "0,0.3", "--folds", 2
    lrml("compare", "iris", "wine", *flags, "--out", tmp_path)
    tables = "".join(path.read_text(encoding="utf-8") for path in (tmp_path / "latex").glob("product*.tex"))
    assert len(re.findall(r"^(?:iris|wine) & \\textbf\{.*\(1\).* & 0", tables, re.MULTILINE)) == 4
    assert (tmp_path / "figures" / "missing.pdf").read_bytes().startswith(b"%PDF")
    assert len(list(tmp_path.glob("figures/critical-difference*.svg"))) == 2
