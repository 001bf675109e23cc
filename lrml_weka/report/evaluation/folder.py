"""The folders of `evaluate --out` and `compare --out`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from lrml_weka.experiments.results import Comparison, Evaluation
from lrml_weka.measures.table import MEASURES, PAIRS, possible
from lrml_weka.report import figures, latex, pages
from lrml_weka.report.evaluation import comparison_sheets, conclusions, leaders, pictures, score_sheets
from lrml_weka.report.evaluation.pictures import shortlist_plot
from lrml_weka.report.figures import Plot, Point
from lrml_weka.report.sheets import level_words

#: A bin with fewer pairs says little, and would only make the line jump.
_FEWEST_PAIRS = 10


def write_evaluation(result: Evaluation, folder: Path) -> None:
    plain = result.to_json()
    pages.write_json(folder / "evaluation.json", plain)
    pages.write_csv(folder / "folds.csv", ("repeat", "fold", *result.scores), plain["folds"])
    if curve := plain.get("curve"):
        pages.write_csv(folder / "curve.csv", tuple(curve[0]), curve)
    rows = result.predictions()
    cells = rows.astype(object).where(rows.notna(), None)
    pages.write_csv(folder / "predictions.csv", tuple(rows.columns), cells.to_dict("records"))
    plots = _plots([result]) | ({"shortlists": lists} if (lists := shortlist_plot(result)) else {})
    pages.write_page(
        folder,
        "evaluation.html",
        result=result,
        conclusions=conclusions.of_evaluation(result),
        values=pictures.value_pictures([result]),
        scores=score_sheets.score_sheet(result),
        curve=score_sheets.curve_sheet(result),
        calibration=score_sheets.calibration_sheet(result),
        pairs=score_sheets.pair_sheet(result),
        importance=score_sheets.importance_sheet(result),
        details=score_sheets.detail_sheets(result),
        charts={
            name: figures.chart(plots[name])
            for name in ("error", "calibration", "regret", "shortlists")
            if name in plots
        },
    )


def write_comparison(result: Comparison, folder: Path) -> None:
    plain = result.to_json()
    pages.write_json(folder / "comparison.json", plain)
    released, taken = possible([PAIRS]), dict.fromkeys(name for one in result.results for name in one.scores)
    columns = dict.fromkeys(("dataset", "ranker", *released, "missing", *taken))
    pages.write_csv(folder / "scores.csv", tuple(columns), [dict.fromkeys(columns) | one for one in plain["results"]])
    tests = comparison_sheets.test_sheets(result)
    latex.write_tables(
        [*comparison_sheets.paper_sheets(result), *comparison_sheets.choice_sheets(result), *tests], folder / "latex"
    )
    plots = _plots(result.results) | _missing_plot(result)
    for name, plot in plots.items():
        figures.write_plot(plot, folder / "figures" / name)
    diagrams = [
        figures.critical_difference_diagram(
            standing.average_ranks,
            standing.critical_difference,
            level_words(share),
            folder / "figures" / f"critical-difference{comparison_sheets.level_suffix(result, share)}",
        )
        for share, standing in result.standings.items()
        if standing.critical_difference
    ]
    pages.write_page(
        folder,
        "comparison.html",
        result=result,
        scores=comparison_sheets.score_sheets(result),
        conclusions=leaders.of_comparison(result),
        choices=comparison_sheets.choice_sheets(result),
        values=pictures.value_pictures(result.results),
        remarks=comparison_sheets.remarks(result),
        tests=tests,
        diagrams=diagrams,
        charts={name: figures.chart(plot) for name, plot in plots.items()},
    )


def _plots(results: Sequence[Evaluation]) -> dict[str, Plot]:
    def panels(points: Callable[[Evaluation], list[Point]]) -> dict[str, dict[str, list[Point]]]:
        found: dict[str, dict[str, list[Point]]] = {}
        for result in results:
            panel = result.dataset + level_words(result.missing)
            found.setdefault(panel, {})[result.ranker] = points(result)
        return found

    def by_completeness(measure: str) -> Plot:
        curves = panels(lambda r: [(s["completeness"], s[measure]) for s in (r.curve or {None: r.scores}).values()])
        return Plot("Each point is one threshold", curves, "completeness", MEASURES[measure].title)

    reliability = panels(lambda r: [(b.confidence, b.right) for b in r.calibration if b.pairs >= _FEWEST_PAIRS])
    return {
        "curves": by_completeness("correctness"),
        "error": by_completeness("error"),
        "calibration": Plot("Reliability diagram", reliability, "confidence", "share right", diagonal=True),
        **pictures.regret_plot(results),
    }


def _missing_plot(result: Comparison) -> dict[str, Plot]:
    shares = sorted(share or 0 for share in result.standings)
    if len(shares) < 2:
        return {}
    panels = {
        dataset: {
            ranker: [(share, result.result(dataset, ranker, share).scores[result.measure]) for share in shares]
            for ranker in result.rankers
        }
        for dataset in result.datasets
    }
    title = MEASURES[result.measure].title
    return {"missing": Plot("Labels are deleted in training rows only", panels, "share of labels deleted", title)}
