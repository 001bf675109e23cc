"""The screen, the page and the workbook."""

import json
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from rich.cells import cell_len

from lrml_weka.api.describing import describe
from lrml_weka.report.description.screen import print_description

SURVEY = Path(__file__).parents[2] / "examples" / "survey.csv"
HOSTILE = ("<script>alert(1)</script>", "$x$ \\frac{", "=1+1", "寿司とラーメン" * 6, "W" * 300, "[red]\x1b[2J\n&lt;")


def awkward(labels, rows=600):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"=A1<i>": random.choice(["@<b>$y$", "-" + "長" * 90], rows), "N" * 200: random.random(rows)})
    liking = random.normal(size=(rows, len(labels)))
    liking[:, 0] += 3 * (X.iloc[:, 0] == "@<b>$y$")
    liking[:, 3:5] += np.outer(X.iloc[:, 1] > 0.5, [3, -3])
    liking[0] = liking[1, 0] = np.nan
    return describe((X, pd.DataFrame(-liking, columns=labels).rank(axis=1)))


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    found, folder = awkward(HOSTILE), tmp_path_factory.mktemp("hostile")
    found.save(folder)
    return found, folder


def test_the_command(lrml, tmp_path):
    flags = SURVEY, "--id", "respondent", "--weight", "weight"
    lines = lrml("describe", *flags).out.splitlines()
    assert lines[0].startswith("Lower fares comes first overall, clearly ahead of More buses and all others.")
    assert "  Lower fares > More buses > Cycle lanes > Night service ~ Parking" in lines
    printed = lrml("describe", *flags, "--json", "--out", tmp_path)
    assert printed == json.loads((tmp_path / "description.json").read_text())
    assert printed["format_version"] == 2
    assert printed["consensus"] == [one["label"] for one in printed["labels"]]
    assert printed["effects"][0].keys() >= {"feature", "label", "size"}
    assert {file.name for file in tmp_path.glob("[!.]*")} == {"report.html", "description.xlsx", "description.json"}


def test_it_says_when_there_is_nothing(lrml, tmp_path):
    (tmp_path / "plain.csv").write_text("age,ranking\n" + "20,a>b\n20,b>a\n60,a>b\n60,b>a\n" * 10)
    out = lrml("describe", tmp_path / "plain.csv", "--out", tmp_path / "out").out
    assert out.startswith("There is no clear favourite")
    assert "No segments" in out
    assert "No segments" in (tmp_path / "out" / "report.html").read_text()


def test_the_input_is_not_overwritten(lrml, tmp_path):
    pd.read_csv(SURVEY).drop(columns="respondent").to_excel(tmp_path / "description.xlsx", index=False)
    assert "is an input" in lrml("describe", tmp_path / "description.xlsx", "--out", tmp_path, status=2).err


@pytest.mark.parametrize("labels", [HOSTILE, (*HOSTILE, *(f"{'long ' * 9}{at}" for at in range(94)))], ids=len)
@pytest.mark.slow
def test_it_fits_one_screen(capsys, labels):
    found = awkward(labels, rows=300)
    assert len(found.segments) == 4
    print_description(found)
    out = capsys.readouterr().out
    assert len(out.splitlines()) <= 40
    assert max(map(cell_len, out.splitlines())) <= 100
    assert "\x1b" not in out + repr(found)


def test_the_workbook_holds_text_and_numbers(hostile):
    found, folder = hostile
    book = openpyxl.load_workbook(folder / "description.xlsx")
    assert book.sheetnames == ["Summary", "Labels", "Steps", "Effects", "Segments", "Logit"]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    positions = {row[0]: row[2] for row in book["Labels"].values}
    assert positions["=1+1"] == pytest.approx(found.labels[found.consensus.index("=1+1")].mean_position.value)
    assert book["Effects"].max_row == 1 + len(found.effects)


def test_the_page_in_a_browser(hostile):
    found, folder = hostile
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        path = program or pytest.skip("chromium is not installed")
        page = playwright.chromium.launch(executable_path=path, chromium_sandbox=False).new_page(offline=True)
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((folder / "report.html").as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        assert page.locator("script, i").count() == 0
        assert set(HOSTILE[:5]) < set(page.locator("#labels tbody th").all_inner_texts())
        assert page.locator("#findings li").count() == len(found.effects)
        assert page.locator("img").count() == 3 + len(found.segments)
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt)")
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            # A long name must leave room for the first figure beside it.
            figure = page.locator("#labels tbody td").first.bounding_box()
            assert figure["x"] + figure["width"] <= width
