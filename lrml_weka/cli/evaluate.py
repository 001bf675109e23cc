"""The commands evaluate and compare."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from lrml_weka.cli import data_flags, support
from lrml_weka.cli import options as flags
from lrml_weka.errors import InputError
from lrml_weka.measures.table import rankable
from lrml_weka.orders.tables import DECODERS
from lrml_weka.report.delivery import PAGE, check_folder

#: A report's main files, for which the folder is checked before a long run. The others are checked after it.
EVALUATION_FILES = (PAGE, "evaluation.json", "folds.csv", "curve.csv", "predictions.csv")
COMPARISON_FILES = (PAGE, "comparison.json", "scores.csv")


def evaluate(
    data: data_flags.Data,
    *,
    curve: Annotated[
        bool, Option("--curve", help="Add correctness, completeness and error at every threshold.")
    ] = False,
    importance: Annotated[bool, Option("--importance", help="Add what is lost by shuffling each feature.")] = False,
    model: Annotated[Path | None, Option(help="Score this saved model on all rows, with no training.")] = None,
    out: flags.ReportDir = None,
    details: flags.Details = False,
    reading: data_flags.DataFlags,
    training: flags.ModelFlags,
    split: flags.SplitFlags,
    missing: Annotated[float | None, Option(help=flags.MISSING, rich_help_panel=flags.RARE_RUN)] = None,
    run: flags.RunFlags,
    as_json: flags.AsJson = False,
) -> None:
    """Test one ranker on rows that it has not seen, and say whether the features help.

    lrml evaluate iris
    lrml evaluate times.csv --labels a,b,c --values costs
    lrml evaluate new.csv --model model.lrml
    """
    running = run.prepare()

    from lrml_weka.api import evaluating
    from lrml_weka.api.sourcing import TestFile
    from lrml_weka.report import terminal
    from lrml_weka.report.evaluation import conclusions, score_sheets

    datasets: list[Any]
    if model is None:
        ranker, (datasets, splitting) = training.ranker(), split.data([data], reading)
    elif (training, split) != (flags.ModelFlags(), flags.SplitFlags()):
        raise InputError("--model scores a saved model as it is, so it takes no flags for training or for folds")
    else:
        ranker, datasets, splitting = None, [TestFile(data, reading.options(), reading.data_dir)], {}
    if len(datasets) > 1:
        raise InputError(f"{data} stands for {len(datasets)} data sets: `lrml compare` takes several")
    check_folder(out, EVALUATION_FILES, [Path(name) for name in (data, split.test, reading.features, model) if name])
    wanted: dict[str, Any] = {"curve": curve or bool(out), "importance": importance}
    result = evaluating.evaluate(model or ranker, datasets[0], missing=missing, **splitting, **wanted, **running)
    support.deliver(result, out, as_json)
    if not as_json:
        support.say(*conclusions.of_evaluation(result), "")
        terminal.print_sheets(score_sheets.terminal_sheets(result, curve, details))


def _several(what: str, panel: str = flags.MODEL) -> Any:
    return Option(help=f"{what} Repeat the flag, or join values by commas.", rich_help_panel=panel)


def _values(name: str, given: list[str] | None, convert: Callable[[str], Any] = str) -> list[Any]:
    """A Java command line, which has a dot and may hold commas, is one value."""
    values = []
    for text in given or []:
        first = text.partition(",")[0].strip()
        is_command_line = convert is str and "." in first and " " in first
        for word in [text] if is_command_line else text.split(","):
            try:
                values.append(convert(word.strip()))
            except ValueError as error:
                raise InputError(f"--{name} cannot take {word!r}") from error
    return values


def compare(
    data: Annotated[
        list[str], Argument(help="Files or catalogue names; all, all-ties and all-aslib are the benchmarks.")
    ],
    *,
    measure: Annotated[
        flags.MeasureName, Option(help=f"What is ranked and tested: {', '.join(rankable())}.", metavar="NAME")
    ] = "product",
    out: flags.ReportDir = None,
    details: flags.Details = False,
    reading: data_flags.DataFlags,
    learner: Annotated[list[str] | None, _several(f"{flags.LEARNERS} Default: br,cc,clr.")] = None,
    base: Annotated[list[str] | None, _several(flags.BASES, flags.RARE_MODEL)] = None,
    ridge: Annotated[list[str] | None, _several("Logistic's ridge.", flags.RARE_MODEL)] = None,
    trees: Annotated[list[str] | None, _several("Forest size.", flags.RARE_MODEL)] = None,
    decoder: Annotated[list[str] | None, _several(f"{', '.join(DECODERS)}.")] = None,
    threshold: Annotated[list[str] | None, _several("Abstain on pairs of lower confidence.")] = None,
    ranker: Annotated[
        list[str] | None, flags.model_flag("One more ranker outside the sweep, as in 'br trees=100'.")
    ] = None,
    model: flags.CommonModelFlags,
    split: flags.SplitFlags,
    missing: Annotated[list[str] | None, _several(flags.MISSING, flags.RARE_RUN)] = None,
    run: flags.RunFlags,
    as_json: flags.AsJson = False,
) -> None:
    """Run several rankers on the same folds, and name the leader.

    lrml compare iris wine --learner br,rpc,blend
    lrml compare survey.csv --ranker blend --ranker "br trees=100" --out report
    lrml compare all-aslib --learner regret,blend --measure gap_closed
    """
    running = run.prepare()

    from lrml_weka.api import evaluating
    from lrml_weka.rankers import building
    from lrml_weka.report import terminal
    from lrml_weka.report.evaluation import comparison_sheets, leaders

    sweeps = {
        "base": _values("base", base) or (["logistic"] if ridge and not trees else []),
        "ridge": _values("ridge", ridge, float),
        "trees": _values("trees", trees, int),
        "decoder": _values("decoder", decoder),
        "threshold": _values("threshold", threshold, float),
    }
    learners = _values("learner", learner) or ([] if ranker else ["br", "cc", "clr"])
    options = building.parse_options(model.options or [])
    rankers = building.line_up(learners, sweeps, ranker or [], model.settings(), options)
    datasets, splitting = split.data(data, reading)
    check_folder(out, COMPARISON_FILES, [Path(name) for name in (*data, split.test, reading.features) if name])
    shares = _values("missing", missing, float) or None
    result = evaluating.compare(rankers, datasets, missing=shares, measure=measure, **splitting, **running)
    support.deliver(result, out, as_json)
    if not as_json:
        support.say(*leaders.of_comparison(result), "")
        terminal.print_sheets(comparison_sheets.terminal_sheets(result, details))
        support.say(*comparison_sheets.remarks(result))
