"""The commands that cross-validate: replicate, evaluate and compare."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from typer import Argument, Exit, Option

from lrml_weka.cli import data_flags, support
from lrml_weka.cli import options as flags
from lrml_weka.errors import InputError
from lrml_weka.files import prepare_folder
from lrml_weka.measures.table import rankable
from lrml_weka.orders.tables import DECODERS

if TYPE_CHECKING:
    from lrml_weka.experiments.results import Comparison, Evaluation
    from lrml_weka.thesis.results import Replication

Result = TypeVar("Result", "Evaluation", "Comparison", "Replication")


def _delivered(result: Result, out: Path | None, as_json: bool) -> Result:
    result = replace(result, environment=support.with_command(result.environment))
    if out:
        result.save(out)
        support.note(f"wrote {out / 'report.html'}")
    if as_json:
        support.print_json(result.to_json())
    return result


def replicate(
    *,
    datasets: Annotated[str | None, Option(help="Names joined by commas, or all. Default: iris,wine.")] = None,
    tables: Annotated[
        str | None, Option(help="Any of 2 to 15, 11.6, ridge and slides, or all. Default: all but ridge.")
    ] = None,
    protocol: Annotated[
        Literal["thesis", "corrected", "both"], Option(help="Keep the thesis's three faults, or not.")
    ] = "thesis",
    out: flags.ReportDir = None,
    details: flags.Details = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List the runs and their models; train nothing.")] = False,
    data_dir: data_flags.DataDir = None,
    weka: flags.Weka = "thesis",
    engine: flags.Engine = "mulan",
    run: flags.RunFlags,
    as_json: flags.AsJson = False,
) -> None:
    """Run the thesis's experiments and compare each cell with the printed one.

    lrml replicate
    lrml replicate --details --out report
    lrml replicate --datasets all --engine fast
    """
    running = run.prepare()

    from lrml_weka import api
    from lrml_weka.report import terminal
    from lrml_weka.report.replication import tables as report

    if dry_run:
        plan = api.plan_replication(datasets, tables, protocol, weka, engine, data_dir, running["cache"])
        return support.print_json(plan.to_json()) if as_json else terminal.print_sheets([report.plan_sheet(plan)])
    prepare_folder(out)
    result = api.replicate(datasets, tables, protocol, weka=weka, engine=engine, data_dir=data_dir, **running)
    _delivered(result, out, as_json)
    if not as_json:
        support.say(report.conclusion(result), "")
        sheets = [*report.table_sheets(result, with_quoted=False), *report.further_sheets(result)]
        # Without a cell there is no verdict, and what was asked for is the answer.
        terminal.print_sheets(sheets if details or not result.cells else report.inexact_sheets(result))
        support.say(
            *[] if details or not result.cells else ["--details prints every table, and --out writes a report."]
        )
        support.say(*report.verdict_lines(result))
    for error in result.errors:
        support.note(error)
    raise Exit(0 if result.passed else 1)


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

    lrml evaluate iris --learner blend
    lrml evaluate times.csv --labels a,b,c --values costs --learner regret
    lrml evaluate new.csv --model model.lrml
    """
    running = run.prepare()

    from lrml_weka import api
    from lrml_weka.report import terminal
    from lrml_weka.report.evaluation import conclusions, score_sheets
    from lrml_weka.sourcing import TestFile

    datasets: list[Any]
    if model is None:
        ranker, (datasets, splitting) = training.ranker(), split.data([data], reading)
    elif (training, split) != (flags.ModelFlags(), flags.SplitFlags()):
        raise InputError("--model scores a saved model as it is, so it takes no flags for training or for folds")
    else:
        ranker, datasets, splitting = None, [TestFile(data, reading.options(), reading.data_dir)], {}
    if len(datasets) > 1:
        raise InputError(f"{data} stands for {len(datasets)} data sets: `lrml compare` takes several")
    prepare_folder(out)
    wanted: dict[str, Any] = {"curve": curve or bool(out), "importance": importance}
    result = api.evaluate(model or ranker, datasets[0], missing=missing, **splitting, **wanted, **running)
    _delivered(result, out, as_json)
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
    lrml compare survey.csv --ranker blend --ranker 'br trees=100' --out report
    lrml compare all-aslib --learner regret,blend --measure gap_closed
    """
    running = run.prepare()

    from lrml_weka import api
    from lrml_weka.rankers import building
    from lrml_weka.report import terminal
    from lrml_weka.report.evaluation import comparison_sheets, conclusions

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
    prepare_folder(out)
    shares = _values("missing", missing, float) or None
    result = api.compare(rankers, datasets, missing=shares, measure=measure, **splitting, **running)
    _delivered(result, out, as_json)
    if not as_json:
        support.say(*conclusions.of_comparison(result), "")
        terminal.print_sheets(comparison_sheets.terminal_sheets(result, details))
        support.say(*comparison_sheets.remarks(result))
