"""The command replicate."""

from typing import Annotated, Literal

from typer import Exit, Option

from lrml_weka.cli import data_flags, support
from lrml_weka.cli import options as flags
from lrml_weka.report.delivery import PAGE, check_folder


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

    from lrml_weka.api import replicating
    from lrml_weka.report import terminal
    from lrml_weka.report.replication import tables as report

    if dry_run:
        plan = replicating.plan_replication(datasets, tables, protocol, weka, engine, data_dir, running["cache"])
        return support.print_json(plan.to_json()) if as_json else terminal.print_sheets([report.plan_sheet(plan)])
    check_folder(out, (PAGE, "replication.json", "cells.csv"))
    result = replicating.replicate(datasets, tables, protocol, weka=weka, engine=engine, data_dir=data_dir, **running)
    support.deliver(result, out, as_json)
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
