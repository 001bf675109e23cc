"""The commands that cross-validate: replicate, evaluate and compare."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from lrml_weka.cli import options as flags
from lrml_weka.cli import support
from lrml_weka.errors import InputError


def replicate(
    datasets: Annotated[str | None, Option(help="Names joined by commas, or all. Default: iris,wine.")] = None,
    tables: Annotated[
        str | None, Option(help="Any of 2 to 15, 11.6, ridge and slides, or all. Default: all but ridge.")
    ] = None,
    protocol: Annotated[
        Literal["thesis", "corrected", "both"], Option(help="Keep the thesis's three faults, or not.")
    ] = "thesis",
    out: flags.ReportDir = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List the runs and their models; train nothing.")] = False,
    data_dir: flags.DataDir = None,
    weka: flags.Weka = "thesis",
    engine: flags.Engine = "mulan",
    jobs: flags.Jobs = None,
    heap: flags.Heap = None,
    scheduler: flags.Scheduler = None,
    no_cache: flags.NoCache = False,
    as_json: flags.AsJson = False,
) -> None:
    """Run the thesis's experiments and compare each cell with the printed one."""
    from lrml_weka.report import terminal, thesis_sheets
    from lrml_weka.thesis import replication
    from lrml_weka.thesis.selection import Selection

    selection = Selection.parse(datasets, tables, protocol)
    runs = replication.plan_runs(selection, data_dir, weka, engine)
    with support.runner_from(jobs, heap, scheduler, no_cache) as runner:
        if dry_run:
            plan = replication.dry_run(selection, runs, runner)
            return support.print_json(plan) if as_json else terminal.print_sheets([thesis_sheets.plan_sheet(plan)])
        support.prepare_folder(out)
        result = replication.replicate(selection, runs, runner, weka)
    result["environment"] = support.with_command(result["environment"])
    if out:
        from lrml_weka.report.pages import write_replication

        write_replication(result, out)
    if as_json:
        support.print_json(result)
    else:
        sheets = thesis_sheets.table_sheets(result, with_quoted=False)
        terminal.print_sheets([*sheets, *thesis_sheets.further_sheets(result)])
        print(*thesis_sheets.verdict_lines(result), sep="\n")
    for error in result["errors"]:
        support.note(error)
    if out:
        support.note(f"wrote {out / 'report.html'}")
    raise Exit(0 if result["passed"] else 1)


def evaluate(
    data: flags.Data,
    curve: Annotated[bool, Option("--curve", help="Add correctness and completeness at every threshold.")] = False,
    labels: flags.Labels = None,
    xml: flags.Xml = None,
    data_dir: flags.DataDir = None,
    learner: flags.Learner = "br",
    base: flags.Base = None,
    ridge: flags.Ridge = None,
    trees: flags.Trees = None,
    weka: flags.Weka = "thesis",
    decoder: flags.Decoder = None,
    threshold: flags.Threshold = None,
    protocol: flags.Protocol = "corrected",
    options: flags.Options = None,
    folds: flags.Folds = 10,
    repeats: flags.Repeats = 1,
    seed: flags.Seed = 1,
    top: flags.Top = None,
    engine: flags.Engine = "mulan",
    jobs: flags.Jobs = None,
    heap: flags.Heap = None,
    scheduler: flags.Scheduler = None,
    no_cache: flags.NoCache = False,
    as_json: flags.AsJson = False,
) -> None:
    """Cross-validate one ranker on Mulan's folds."""
    from lrml_weka.data.options import ReadOptions
    from lrml_weka.data.reading import load
    from lrml_weka.experiments import evaluation
    from lrml_weka.report import evaluation_sheets, terminal

    training = {"base": base, "ridge": ridge, "trees": trees, "weka": weka, "engine": engine}
    ranker = support.ranker_from(learner, options, **training, decoder=decoder, threshold=threshold, protocol=protocol)
    dataset = load(data, ReadOptions(support.names(labels), xml), data_dir)
    validation = evaluation.Validation(folds, repeats, seed, top)
    with support.runner_from(jobs, heap, scheduler, no_cache) as runner:
        (result,), environment = evaluation.evaluate([(dataset, ranker)], validation, runner, curve)
    if as_json:
        support.print_json({**result, "environment": support.with_command(environment)})
    else:
        terminal.print_sheets(evaluation_sheets.evaluation_sheets(result))


def _several(what: str) -> Any:
    return Option(help=f"{what} Repeat the flag, or join values by commas.", rich_help_panel=flags.MODEL)


def _values(name: str, given: list[str] | None, convert: Callable[[str], Any] = str) -> list[Any]:
    """A Java command line, which has a dot and may hold commas, is one value."""
    values = []
    for text in given or []:
        is_command_line = convert is str and "." in text.partition(",")[0]
        for word in [text] if is_command_line else text.split(","):
            try:
                values.append(convert(word.strip()))
            except ValueError as error:
                raise InputError(f"--{name} cannot take {word!r}") from error
    return values


def compare(
    data: Annotated[list[str], Argument(help="Files or catalogue names; all is the whole catalogue.")],
    measure: Annotated[
        Literal["product", "correctness", "completeness", "kendall_tau"],
        Option(help="What is ranked and tested."),
    ] = "product",
    out: flags.ReportDir = None,
    labels: flags.Labels = None,
    data_dir: flags.DataDir = None,
    learner: Annotated[list[str] | None, _several(f"{flags.LEARNERS} Default: br,cc,clr.")] = None,
    base: Annotated[list[str] | None, _several(flags.BASES)] = None,
    ridge: Annotated[list[str] | None, _several("Logistic's ridge.")] = None,
    trees: Annotated[list[str] | None, _several("Forest size.")] = None,
    decoder: Annotated[list[str] | None, _several("pairwise, transitive, acyclic or total.")] = None,
    threshold: Annotated[list[str] | None, _several("Abstain on pairs of lower confidence.")] = None,
    ranker: Annotated[
        list[str] | None,
        Option(help="One more ranker outside the sweep, as in 'br trees=100'.", rich_help_panel=flags.MODEL),
    ] = None,
    weka: flags.Weka = "thesis",
    protocol: flags.Protocol = "corrected",
    folds: flags.Folds = 10,
    repeats: flags.Repeats = 1,
    seed: flags.Seed = 1,
    top: flags.Top = None,
    engine: flags.Engine = "mulan",
    jobs: flags.Jobs = None,
    heap: flags.Heap = None,
    scheduler: flags.Scheduler = None,
    no_cache: flags.NoCache = False,
    as_json: flags.AsJson = False,
) -> None:
    """Run every combination of the model flags on the same folds, with ranks, tests and curves."""
    from lrml_weka.data.catalogue import CATALOGUE
    from lrml_weka.data.options import ReadOptions
    from lrml_weka.data.reading import load
    from lrml_weka.experiments import comparison
    from lrml_weka.experiments.evaluation import Validation
    from lrml_weka.report import evaluation_sheets, terminal

    sweeps = {
        "base": _values("base", base) or (["logistic"] if ridge and not trees else []),
        "ridge": _values("ridge", ridge, float),
        "trees": _values("trees", trees, int),
        "decoder": _values("decoder", decoder),
        "threshold": _values("threshold", threshold, float),
    }
    learners = _values("learner", learner) or ([] if ranker else ["br", "cc", "clr"])
    rankers = comparison.line_up(learners, sweeps, ranker or [], {"weka": weka, "engine": engine, "protocol": protocol})
    sources = [name for source in data for name in (CATALOGUE if source == "all" else [source])]
    datasets = [load(s, ReadOptions(None if s in CATALOGUE else support.names(labels)), data_dir) for s in sources]
    support.prepare_folder(out)
    with support.runner_from(jobs, heap, scheduler, no_cache) as runner:
        result = comparison.compare(datasets, rankers, Validation(folds, repeats, seed, top), measure, runner)
    result["environment"] = support.with_command(result["environment"])
    if out:
        from lrml_weka.report.pages import write_comparison

        write_comparison(result, out)
        support.note(f"wrote {out / 'report.html'}")
    if as_json:
        support.print_json(result)
    else:
        terminal.print_sheets([*evaluation_sheets.score_sheets(result), *evaluation_sheets.test_sheets(result)])
