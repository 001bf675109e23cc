"""What the chosen labels are worth, in pictures."""

from collections.abc import Sequence

from lrml_weka.experiments.results import Evaluation
from lrml_weka.measures.coverage import fixed_list_coverages
from lrml_weka.rankers.guarantees.statements import RowGuarantee
from lrml_weka.report.evaluation.score_sheets import value_text
from lrml_weka.report.figures import Picture, Plot, Point, Series, drawing, picture_of
from lrml_weka.report.sheets import level_words


def regret_plot(results: Sequence[Evaluation]) -> dict[str, Plot]:
    panels: dict[str, dict[str, list[Point]]] = {}
    for result in results:
        if result.regret_of_best:
            points: list[Point] = list(enumerate(result.regret_of_best, 1))
            panels.setdefault(result.dataset + level_words(result.missing), {})[result.ranker] = points
    return (
        {
            "regret": Plot(
                "Regret when the first K labels are tried", panels, "K, the labels tried", "regret", counts=True
            )
        }
        if panels
        else {}
    )


def value_pictures(results: Sequence[Evaluation]) -> list[Picture]:
    """Return a picture for each data set: every ranker's choice, between the best single label and the oracle."""
    by_data: dict[str, list[Evaluation]] = {}
    for result in results:
        if result.scores.values.get("best_single_value") is not None:
            by_data.setdefault(result.dataset + level_words(result.missing), []).append(result)
    return [_value_picture(title, same) for title, same in by_data.items()]


def _value_picture(title: str, results: Sequence[Evaluation]) -> Picture:
    first, kind = results[0].scores, results[0].values or ""
    names = ["best single label", *(result.ranker for result in results), "each row's best"]
    means = [first["best_single_value"], *(one.scores["chosen_value"] for one in results), first["oracle_value"]]
    texts = [value_text(results[0], mean) for mean in means]
    with drawing(3.6, 0.5 + 0.3 * len(names)) as figure:
        axes = figure.subplots()
        colours = ["#999999", *["#0b5fa5"] * len(results), "#999999"]
        bars = axes.barh(range(len(names)), [mean or 0 for mean in means], color=colours, tick_label=names)
        axes.bar_label(bars, texts, padding=3)
        axes.set(title=title, xlabel=f"mean {kind[:-1]} ({'higher' if kind == 'scores' else 'lower'} is better)")
        axes.invert_yaxis()
        return picture_of(figure, f"{title}: " + ", ".join(map(" ".join, zip(names, texts, strict=True))))


def shortlist_plot(result: Evaluation) -> Plot | None:
    """Return the plot, or None without a guarantee for single rows, or without the tested rows."""
    first = result.folds[0]
    if not (guarantee := RowGuarantee.among(first.details)) or not first.tested:
        return None
    series: Series = {
        "one fixed list": list(enumerate(fixed_list_coverages(first.tested[0].data, guarantee.within), start=1)),
        "each row's shortlist": [(result.scores["shortlist_length"], result.scores["coverage"])],
    }
    title = "Shortlists beside fixed lists: further left and higher is better"
    return Plot(title, {result.dataset: series}, "labels to try", "share of rows with a best label")
