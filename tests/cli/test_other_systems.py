"""What differs on Windows, as far as another system can show it."""

import os
import shlex
import sys
from types import SimpleNamespace

import pytest
import typer.core

from lrml_weka import printable
from lrml_weka.cli import main

WORDS = ["--id", r"C:\data\größe.csv", "Q4_*", "a,b", "a>b", "it's", '"x,y",z', "my folder\\", ""]


def test_advice_is_quoted_for_the_systems_shell(monkeypatch):
    monkeypatch.setattr(printable, "sys", SimpleNamespace(platform="linux"))
    assert shlex.split(printable.shell_line(WORDS)) == WORDS
    monkeypatch.setattr(printable, "sys", SimpleNamespace(platform="win32"))
    expected = r'''--id C:\data\größe.csv "Q4_*" "a,b" "a>b" "it's" """x,y"",z" "my folder\\" ""'''
    assert printable.shell_line(WORDS) == expected


@pytest.mark.skipif(os.name != "posix", reason="sets the home folder as POSIX does")
def test_on_windows_a_wildcard_names_columns_and_a_tilde_the_home_folder(lrml, monkeypatch, tmp_path):
    (tmp_path / "survey.csv").write_text("x,Q4_a,Q4_b\n1,1,2\n2,2,1\n")
    (tmp_path / "Q4_notes.txt").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    arguments = ["inspect", "~/survey.csv", "--labels", "Q4_*", "--json"]
    monkeypatch.setattr(main, "sys", SimpleNamespace(platform="win32", argv=["lrml", *arguments], stdout=sys.stdout))
    assert lrml(*arguments)["rows"] == 2
