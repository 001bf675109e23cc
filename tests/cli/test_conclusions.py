"""Every command starts with its answer, and its help with examples."""

import numpy as np
import pandas as pd
import pytest
import typer.main

from lrml_weka.cli.main import app


def commands(group, *names):
    for name, command in group.commands.items():
        yield from commands(command, *names, name) if hasattr(command, "commands") else [(*names, name)]


@pytest.mark.slow
def test_replicate_gives_its_verdict_first_and_last(lrml):
    lines = lrml("replicate", "--engine", "fast").out.splitlines()
    assert len(lines) <= 40
    assert "144" in lines[0]
    assert ": 144 exact, 0 differs" in lines[-1]


def test_evaluate_says_that_the_features_help_and_what_is_next(lrml):
    lines = lrml("evaluate", "--learner", "br", "iris").out.splitlines()
    assert lines[0].startswith("The features help br forest on iris: Kendall's tau is 0.9")
    assert lines[1].startswith("It orders 9")
    assert lines[2].startswith("Next: `lrml fit` keeps a model")


def test_evaluate_says_that_noise_does_not_help(lrml, tmp_path):
    random = np.random.default_rng(0)
    liking = pd.DataFrame(random.normal(size=(200, 3)) + np.arange(3), columns=["L1", "L2", "L3"])
    liking.rank(axis=1).assign(noise=random.random(200)).to_csv(tmp_path / "noise.csv", index=False)
    assert (
        "does no better than consensus"
        in lrml("evaluate", "--learner", "br", tmp_path / "noise.csv").out.splitlines()[0]
    )


def test_compare_names_the_leader_and_who_cannot_be_told_from_it(lrml):
    rankers = "--ranker", "br trees=30", "--ranker", "br trees=31", "--ranker", "consensus"
    lines = lrml("compare", "wine", *rankers).out.splitlines()
    assert lines[0].startswith("br forest trees=3")
    assert " lead" in lines[0]
    assert "cannot be told from it" in lines[1]
    assert lines[2] == "consensus is behind by more than chance."


@pytest.mark.parametrize("command", list(commands(typer.main.get_command(app))), ids=" ".join)
def test_help_starts_with_examples(lrml, command):
    head = lrml(*command, "--help").out.partition("╭")[0]
    examples = [line for line in head.splitlines() if line.strip().startswith(" ".join(["lrml", *command]))]
    assert len(examples) in (2, 3)
