"""The claims: their counts in the printed tables, and the verdicts that seeds and protocols give them."""

from dataclasses import replace
from statistics import stdev

import pytest

from lrml_weka import evaluate, replicate
from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.rankers.pairs.multilabel import MultiLabelRanker
from lrml_weka.thesis import published
from lrml_weka.thesis.cells import JudgedCell
from lrml_weka.thesis.claims import claims, near_the_mean
from lrml_weka.thesis.findings import judge_claims, printed_count
from lrml_weka.thesis.selection import Selection

#: The cases in favour, and all cases.
PRINTED = {
    "beats-baselines-logistic": (5, 16),
    "beats-baselines-forest": (11, 16),
    "cc-least-correct-logistic": (12, 16),
    "cc-least-correct-forest": (14, 16),
    "clr-abstains-most-logistic": (13, 16),
    "clr-abstains-most-forest": (14, 16),
    "cc-abstains-least-forest": (16, 16),
    "clr-most-correct-forest": (8, 16),
    "clr-best-product-forest": (2, 16),
    "cc-best-product-forest": (2, 16),
    "cc-beats-cheng-forest": (7, 8),
    "clr-beats-cheng-logistic": (4, 8),
    "more-complete-30-trees": (38, 47),
    "more-complete-60-trees": (28, 45),
    "less-correct-30-trees": (26, 31),
    "less-correct-60-trees": (25, 29),
    "clr-silent-top-label-logistic": (14, 16),
    "clr-silent-top-label-forest": (14, 16),
    "br-gains-top-quarter-logistic": (7, 16),
    "br-gains-top-quarter-forest": (7, 16),
    "cc-gains-top-quarter-logistic": (7, 16),
    "cc-gains-top-quarter-forest": (7, 16),
    "clr-states-top-quarter-logistic": (7, 16),
    "clr-states-top-quarter-forest": (7, 16),
    "closure-less-complete-logistic": (42, 48),
    "closure-less-complete-forest": (39, 48),
    "cc-loses-least-logistic": (9, 16),
    "cc-loses-least-forest": (12, 16),
    "forest-beats-logistic-br": (13, 16),
    "forest-beats-logistic-cc": (14, 16),
    "forest-beats-logistic-clr": (13, 16),
    "clr-collapses-logistic": (16, 16),
    "clr-collapses-forest": (16, 16),
}


def test_the_counts_in_the_printed_tables():
    counts = {claim.id: found for claim in claims() if (found := printed_count(claim))}
    assert {name: (found.count, found.cases) for name, found in counts.items()} == PRINTED
    assert counts["beats-baselines-logistic"].tied == 1
    assert counts["clr-best-product-forest"].found_on == ["calhousing", "housing"]
    assert (counts["more-complete-30-trees"].against, counts["more-complete-60-trees"].against) == (0, 3)


def verdicts(datasets="all", lowered=()):
    """Judge three seeds that repeat the printed cells, but for CC's product on iris where it is `lowered`."""
    selection, judged = Selection.parse(datasets, "all", "both", repeats=3), []
    for cell in selection.cells():
        text = published.printed(cell)
        if text != published.OUT_OF_MEMORY:
            value = None if text == published.UNDEFINED else float(text)
            is_lowered = (cell.table, cell.dataset, cell.learner) == (7, "iris", "cc")
            by_seed = [0.0 if is_lowered and (cell.protocol, seed) in lowered else value for seed in selection.seeds]
            judged.append(replace(JudgedCell(*vars(cell).values(), text, value, value, "exact"), by_seed=by_seed))
    return {claim.id: claim for claim in judge_claims(selection, judged, {})}


def test_in_print_every_claim_holds_but_the_miscounted_one():
    found = verdicts()
    assert found.keys() == PRINTED.keys()
    assert {name: c.verdict for name, c in found.items() if c.verdict != "holds"} == {
        "clr-best-product-forest": "miscounted"
    }
    assert found["beats-baselines-forest"].datasets == list(CATALOGUE)


CORRECTED = [("corrected", seed) for seed in (1, 2, 3)]


@pytest.mark.parametrize(
    ("lowered", "verdict", "holds_in", "lowest"),
    [
        ([("thesis", 2), ("corrected", 2)], "luck", [2, 2], [6, 6]),
        (CORRECTED, "fault", [3, 0], [7, 6]),
        ([*CORRECTED, ("thesis", 2), ("thesis", 3)], "luck", [1, 0], [6, 6]),
        ([*CORRECTED, ("thesis", 1), ("thesis", 2), ("thesis", 3)], "fails", [0, 0], [6, 6]),
        ([("thesis", 2)], "holds", [2, 3], [6, 7]),
    ],
)
@pytest.mark.parametrize(("datasets", "left_out"), [("all", 0), ("iris,wine", 5)])
def test_seeds_and_protocols_decide_the_verdict(lowered, verdict, holds_in, lowest, datasets, left_out):
    claim = verdicts(datasets, lowered)["cc-beats-cheng-forest"]
    assert claim.verdict == verdict
    assert [one.holds_in for one in claim.protocols.values()] == holds_in
    assert [one.lowest + left_out for one in claim.protocols.values()] == lowest


def test_data_sets_that_a_claim_does_not_rest_on_decide_nothing():
    found = verdicts("iris,wine")
    # The first would fail in print too, and the second could not fail at all.
    assert found["cc-least-correct-logistic"].verdict == found["clr-silent-top-label-forest"].verdict == "open"


def test_an_even_spread():
    assert near_the_mean([4, 5, 11, 20, 21, 0, 9]) == [False, True, True, True, False, False, True]


@pytest.fixture(scope="module")
def repeated():
    return replicate("iris", [3, 11, 14], "both", repeats=3, engine="fast", progress=False)


def test_a_repeat_takes_the_next_seed_for_folds_and_forests(repeated):
    cell = repeated.cells[0]
    assert (cell.learner, cell.verdict, cell.measured) == ("br", "exact", 0.9511)
    third = evaluate(MultiLabelRanker("br", seed=3, protocol="thesis"), "iris", seed=3, progress=False)
    assert cell.by_seed[::2] == [0.9511, round(third.scores["correctness"], 4)]
    assert (cell.lowest, cell.highest, cell.spread) == (min(cell.by_seed), max(cell.by_seed), stdev(cell.by_seed))
    assert cell.spread > 0
    assert repeated.passed


def test_clrs_collapse_comes_from_a_fault(repeated):
    (claim,) = (claim for claim in repeated.claims if claim.id == "clr-collapses-forest")
    assert (claim.verdict, claim.datasets) == ("fault", ["iris"])
    assert [one.holds_in for one in claim.protocols.values()] == [3, 0]


def test_with_three_labels_closure_undoes_exactly_the_cycles(repeated):
    closed = [run for reading, run in repeated.runs.items() if reading.protocol == "corrected" and run.with_cycle]
    assert closed
    assert [run.with_cycle for run in closed] == pytest.approx([run.undone_by_closure for run in closed])


@pytest.mark.parametrize("engine", ["fast", "mulan"])
def test_each_learner_is_timed_and_keeps_its_time_in_the_store(engine, tmp_path, monkeypatch):
    monkeypatch.setenv("LRML_CACHE_DIR", str(tmp_path))
    results = (replicate("iris", 15, engine=engine, progress=False) for _ in range(2))
    fresh, stored = ([run.seconds for run in result.runs.values()] for result in results)
    assert len(set(fresh)) == 3
    assert min(fresh) > 0
    assert stored == fresh


def test_no_repeats_are_refused(lrml):
    assert "--repeats" in lrml("replicate", "--repeats", 0, status=2).err


def test_a_run_of_few_data_sets_says_that_the_others_count_as_printed(lrml):
    printed = lrml("replicate", "--tables", 3, "--engine", "fast", "--details").out
    assert "those that were not run count as printed" in " ".join(printed.split())
