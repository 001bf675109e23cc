"""A comparison as tables, one set for each share of missing labels."""

import numpy as np

from lrml_weka.experiments import significance
from lrml_weka.experiments.results import Comparison
from lrml_weka.measures.table import MEASURES
from lrml_weka.report.evaluation import guarantees
from lrml_weka.report.evaluation.score_sheets import value_text, with_deviation
from lrml_weka.report.sheets import Best, Sheet, figure, level_words, plain_columns


def level_suffix(result: Comparison, missing: float | None) -> str:
    """Return what tells a share's file names and anchors from the others'."""
    return f"-missing-{list(result.standings).index(missing) + 1}" if len(result.standings) > 1 else ""


def _shown(result: Comparison) -> list[tuple[float | None, str]]:
    measures = dict.fromkeys([result.measure, "correctness", "completeness"])
    return [(share, measure) for share in result.standings for measure in measures]


def _name(result: Comparison, measure: str, share: float | None) -> str:
    return measure.replace("_", "-") + level_suffix(result, share)


def terminal_sheets(result: Comparison, with_details: bool) -> list[Sheet]:
    scores: list[Sheet] = []
    for sheet in score_sheets(result, only_main=not with_details):
        # Without abstentions, correctness is the product once more.
        if len(result.standings) > 1 or all(sheet.rows != other.rows for other in scores):
            scores.append(sheet)
    return [*scores, *choice_sheets(result), *(test_sheets(result) if with_details else [])]


def choice_sheets(result: Comparison) -> list[Sheet]:
    shown = ("chosen_value", "best_single_value", "oracle_value", "regret")
    rows = [
        [
            one.dataset + level_words(one.missing),
            one.ranker,
            *(value_text(one, one.scores[name]) for name in shown),
            figure(one.scores["gap_closed"], decimals=3),
        ]
        for one in result.results
        if "gap_closed" in one.scores
    ]
    columns = plain_columns("data set", "ranker", "chosen", "best single", "row's best", "regret", "gap closed")
    note = "Means in the data's own units. Regret is what the chosen label loses against each row's best."
    return [Sheet("choices", "What the first label is worth", columns, rows, note)] if rows else []


def score_sheets(result: Comparison, only_main: bool = False) -> list[Sheet]:
    """Return a table for each measure and share. Rankers are the rows, since their names are the longer."""
    return [
        Sheet(
            _name(result, measure, share),
            f"Mean ± deviation over folds: {MEASURES[measure].title}{level_words(share)}",
            plain_columns("ranker", *result.datasets),
            [
                [ranker, *(with_deviation(result.result(data, ranker, share), measure) for data in result.datasets)]
                for ranker in result.rankers
            ],
        )
        for share, measure in _shown(result)
        if measure == result.measure or not only_main
    ]


def remarks(result: Comparison) -> list[str]:
    return [
        f"{one.ranker} on {one.dataset}{level_words(one.missing)}: {remark}"
        for one in result.results
        for remark in guarantees.remarks(one)
    ]


def paper_sheets(result: Comparison) -> list[Sheet]:
    """Return tables as papers print them: data sets as rows, each score with its rank, and the best in bold."""
    return [_paper_sheet(result, measure, share) for share, measure in _shown(result)]


def _paper_sheet(result: Comparison, measure: str, share: float | None) -> Sheet:
    kind = MEASURES[measure]
    values = [[result.result(data, r, share).scores[measure] for r in result.rankers] for data in result.datasets]
    ranks = significance.ranks(kind.direction * np.array([[kind.or_worst(value) for value in row] for row in values]))
    texts = [
        [f"{figure(value)} ({rank:g})" for value, rank in zip(*row, strict=True)]
        for row in zip(values, ranks, strict=True)
    ]
    mean_ranks = ranks.mean(axis=0)
    lines = zip(
        [*result.datasets, "average rank"],
        [*texts, [f"{rank:.2f}" for rank in mean_ranks]],
        [*ranks, mean_ranks],
        strict=True,
    )
    rows = [
        [name, *(Best(text) if rank == row.min() else text for text, rank in zip(cells, row, strict=True))]
        for name, cells, row in lines
    ]
    title = f"Mean {kind.title} over folds{level_words(share)}"
    columns = plain_columns("data set", *result.rankers)
    note = "Ranks are in brackets, and the best is in bold."
    return Sheet(_name(result, measure, share), title, columns, rows, note, has_total=True)


def test_sheets(result: Comparison) -> list[Sheet]:
    return [sheet for share in result.standings for sheet in _test_sheets(result, share)]


def _test_sheets(result: Comparison, share: float | None) -> list[Sheet]:
    standing, suffix = result.standings[share], level_suffix(result, share)
    note = "The Friedman test needs two data sets, and three rankers that differ."
    if friedman := standing.friedman:
        note = f"Friedman test: chi-square {friedman.statistic:.2f}, p = {friedman.p:.2g}."
    ranks = [[name, f"{rank:.2f}"] for name, rank in sorted(standing.average_ranks.items(), key=lambda r: r[1])]
    title = f"Average ranks by {MEASURES[result.measure].title}{level_words(share)}"
    sheets = [Sheet(f"ranks{suffix}", title, plain_columns("ranker", "rank"), ranks, note)]
    rivals = [
        [
            test.rival,
            figure(test.difference, signed=True),
            *("/" if p is None else f"{p:.2g}" for p in (test.p_on_these_sets, test.p_on_other_sets)),
            test.verdict,
        ]
        for test in standing.against_leader
    ]
    if rivals:
        columns = plain_columns("rival", "difference", "p, these sets", "p, other sets", "verdict")
        note = (
            "For these data sets, a corrected t-test over their folds. For other sets, Wilcoxon's test, which needs "
            f"{significance.sets_needed(len(rivals))} sets here. Both have Holm's correction for the number of rivals."
        )
        title = f"{standing.leader} against each rival{level_words(share)}"
        sheets.append(Sheet(f"leader{suffix}", title, columns, rivals, note))
    tests = [
        [
            f"{test.first} against {test.second}",
            figure(test.difference, signed=True),
            f"{test.corrected_p:.2g}",
            "yes" if test.significant else "no",
        ]
        for test in standing.pairwise
    ]
    if tests:
        columns = plain_columns("pair", "difference", "p", "significant")
        note = f"{standing.pairwise_test}, with Holm's correction for all pairs, at the 5% level."
        title = f"Pairwise tests{level_words(share)}"
        sheets.append(Sheet(f"pairwise{suffix}", title, columns, tests, note[0].upper() + note[1:]))
    return sheets
