"""The JSON of `evaluate`, `compare` and `inspect` as tables."""

from lrml_weka.experiments.evaluation import Json
from lrml_weka.orders.measures import MEASURES
from lrml_weka.report.sheets import Sheet, figure, plain_columns

MEASURE_NAMES = {
    "correctness": "correctness",
    "completeness": "completeness",
    "product": "correctness × completeness",
    "kendall_tau": "Kendall's tau",
}


def _with_deviation(result: Json, measure: str) -> str:
    deviation = result["deviation"][measure]
    return figure(result[measure]) + ("" if deviation is None else f" ± {figure(deviation)}")


def evaluation_sheets(result: Json) -> list[Sheet]:
    title = f"{result['ranker']} on {result['dataset']}: {len(result['folds'])} folds, {result['protocol']} protocol"
    rows = [[MEASURE_NAMES[measure], _with_deviation(result, measure)] for measure in MEASURES]
    rows.append(["rows with no decided pair", f"{result['abstained_rows']:,}"])
    sheets = [Sheet("scores", title, plain_columns("measure", "mean ± deviation"), rows)]
    if "curve" in result:
        points = [
            [str(point["threshold"] or "none"), figure(point["correctness"]), figure(point["completeness"])]
            for point in result["curve"]
        ]
        sheets.append(Sheet("curve", "By threshold", plain_columns("threshold", "correctness", "completeness"), points))
    return sheets


def score_sheet(comparison: Json, measure: str) -> Sheet:
    """Rankers are the rows, since their names are the longer."""
    cells = {(r["ranker"], r["dataset"]): _with_deviation(r, measure) for r in comparison["results"]}
    rows = [[name, *(cells[name, data] for data in comparison["datasets"])] for name in comparison["rankers"]]
    title = f"Mean ± deviation over folds: {MEASURE_NAMES[measure]}"
    return Sheet(measure.replace("_", "-"), title, plain_columns("ranker", *comparison["datasets"]), rows)


def score_sheets(comparison: Json) -> list[Sheet]:
    measures = dict.fromkeys([comparison["measure"], "correctness", "completeness"])
    return [score_sheet(comparison, measure) for measure in measures]


def test_sheets(comparison: Json) -> list[Sheet]:
    friedman = comparison["friedman"]
    note = "The Friedman test needs two data sets, and three rankers that differ."
    if friedman:
        note = f"Friedman test: chi-square {friedman['statistic']:.2f}, p = {friedman['p']:.2g}."
    ranks = [[name, f"{rank:.2f}"] for name, rank in sorted(comparison["average_ranks"].items(), key=lambda r: r[1])]
    title = f"Average ranks by {MEASURE_NAMES[comparison['measure']]}"
    sheets = [Sheet("ranks", title, plain_columns("ranker", "rank"), ranks, note)]
    tests = [
        [
            f"{test['first']} against {test['second']}",
            figure(test["difference"], signed=True),
            f"{test['corrected_p']:.2g}",
            "yes" if test["significant"] else "no",
        ]
        for test in comparison["pairwise"]
    ]
    if tests:
        columns = plain_columns("pair", "difference", "p", "significant")
        note = f"{comparison['pairwise_test']}, with Holm's correction, at the 5% level."
        sheets.append(Sheet("pairwise", "Pairwise tests", columns, tests, note[0].upper() + note[1:]))
    return sheets


def inspection_sheets(found: Json) -> list[Sheet]:
    facts = {
        **found["understood"],
        "rows": f"{found['rows']:,}",
        "features": f"{len(found['features']):,}",
        "missing values": f"{found['missing_values']:,}",
        "labels": ", ".join(found["labels"]),
        "rankings": ", ".join(f"{count:,} {kind}" for kind, count in found["rankings"].items()),
        "first row": found["first_row"],
    }
    cost = [
        [c["learner"], f"{c['models_per_fold']:,}", f"{c['models']:,}" if c["allowed"] else "over the limit"]
        for c in found["cost"]
    ]
    return [
        Sheet("facts", found["dataset"], plain_columns("", ""), list(facts.items())),
        Sheet("cost", "Base models to train, at most", plain_columns("learner", "a fold", "in all folds"), cost),
    ]
