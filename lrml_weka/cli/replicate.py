"""The command replicate."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Exit, Option

from lrml_weka.cli import data_flags, support
from lrml_weka.cli import options as flags
from lrml_weka.report.delivery import PAGE, check_folder

if TYPE_CHECKING:
    from lrml_weka.thesis.results import Replication


def replicate(
    *,
    datasets: Annotated[str | None, Option(help="Names joined by commas, or all. Default: iris,wine.")] = None,
    tables: Annotated[
        str | None, Option(help="Any of 2 to 15, 11.6, ridge and slides, or all. Default: all but ridge.")
    ] = None,
    protocol: Annotated[
        Literal["thesis", "corrected", "both"], Option(help="Keep the thesis's three faults, or not.")
    ] = "thesis",
    repeats: Annotated[
        int, Option(help="Seeds for the folds and forests, to tell luck. The first is the thesis's.")
    ] = 1,
    against: Annotated[
        Path | None,
        Option(metavar="FILE", help="An earlier replication.json. Exit with 1 if a figure differs from it."),
    ] = None,
    out: flags.ReportDir = None,
    details: flags.Details = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List the runs and their models; train nothing.")] = False,
    data_dir: data_flags.DataDir = None,
    weka: flags.Weka = "thesis",
    engine: flags.Engine = "mulan",
    run: flags.RunFlags,
    as_json: flags.AsJson = False,
) -> None:
    """Run the thesis's experiments, compare each cell with the printed one, and test its claims.

    lrml replicate
    lrml replicate --repeats 5 --protocol both --engine fast --out report
    lrml replicate --datasets all --engine fast
    """
    running = run.prepare()

    from lrml_weka.api import replicating
    from lrml_weka.report import terminal
    from lrml_weka.report.replication import tables as report

    if dry_run:
        plan = replicating.plan_replication(
            datasets, tables, protocol, repeats, weka, engine, data_dir, running["cache"]
        )
        return support.print_json(plan.to_json()) if as_json else terminal.print_sheets([report.plan_sheet(plan)])
    inputs = [against] if against else []
    if out:
        json_name = replicating.json_name(out, inputs)
        check_folder(out, (PAGE, json_name, "cells.csv"), inputs)
    result = replicating.replicate(
        datasets,
        tables,
        protocol,
        repeats=repeats,
        against=against,
        weka=weka,
        engine=engine,
        data_dir=data_dir,
        **running,
    )
    support.deliver(result, out, as_json)
    if out and json_name != replicating.JSON:
        support.note(f"kept {against} as it was; this run's JSON is {out / json_name}")
    if not as_json:
        _print(result, details)
    for error in result.errors:
        support.note(error)
    raise Exit(0 if result.passed else 1)


def _print(result: "Replication", details: bool) -> None:
    from lrml_weka.report import terminal
    from lrml_weka.report.replication import claims, paper, record, tables, unprinted

    support.say(tables.conclusion(result), *claims.summary_lines(result), "")
    # Without a cell there is no verdict, and what was asked for is the answer.
    in_full = details or not result.cells
    if in_full:
        sheets = claims.claim_sheets(result)
    elif len(result.selection.seeds) > 1:
        sheets = claims.claim_sheets(result, ("holds", "luck", "fault", "fails", "miscounted"))
    else:
        sheets = claims.claim_sheets(result, ("fault", "fails", "miscounted"))
    if in_full:
        sheets += [*tables.table_sheets(result, with_quoted=False), *paper.paper_sheets(result, over_seeds=True)]
        sheets += [*unprinted.unprinted_sheets(result), *tables.further_sheets(result)]
    else:
        sheets += tables.inexact_sheets(result)
    terminal.print_sheets([*sheets, *record.against_sheets(result.against, in_full)])
    if not in_full:
        support.say("--details prints every claim and table, and --out writes a report.")
    support.say(record.folds_line(result.fold_record), *tables.verdict_lines(result))
    if result.against:
        support.say(record.against_line(result.against))
