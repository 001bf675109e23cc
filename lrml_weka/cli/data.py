"""The commands about data: inspect, transform and datasets."""

import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from lrml_weka.cli import data_flags, support
from lrml_weka.cli import options as flags
from lrml_weka.errors import InputError

Format = Literal["mulan", "meka", "xarff", "csv", "order-csv"]
OutFile = Annotated[Path, Option(help="The file to write.", show_default=False)]

datasets = Typer(
    help="""List, download or make data sets.

\b
lrml datasets list
lrml datasets fetch glass sat11-rand""",
    no_args_is_help=True,
)


def inspect(
    data: Annotated[str, Argument(help="A data file, a catalogue name or a model file.", show_default=False)],
    *,
    reading: data_flags.DataFlags,
    folds: Annotated[
        str, Option(help="The number of folds to count the cost for, or the column of folds.", metavar="N|COLUMN")
    ] = "10",
    details: Annotated[
        bool, Option("--details", help="For a model: Weka's own text of each pair's model, such as J48's tree.")
    ] = False,
    as_json: flags.AsJson = False,
) -> None:
    """Show how a file was understood and what a run on it will cost, or what a model file holds.

    \b
    lrml inspect iris
    lrml inspect times.csv --labels greedy,exact,anneal --values costs
    lrml inspect votes.csv --pairs model_a,model_b,winner
    """
    from lrml_weka.archive import is_archive
    from lrml_weka.data.reading.datasets import read
    from lrml_weka.experiments import inspection
    from lrml_weka.models.manifest import describe_model
    from lrml_weka.report import inspection_sheets, terminal

    if is_archive(Path(data)):
        found = describe_model(Path(data))
        if details:
            found["base_models"] = _base_model_text(Path(data))
        conclusion, sheets = inspection_sheets.model_conclusion(found), [inspection_sheets.model_sheet(found)]
    elif details:
        raise InputError.at(data, None, "is no model file, and --details shows a model's base models: see `lrml fit`")
    else:
        count = int(folds) if re.fullmatch(r"[-+]?[0-9]{1,9}", folds) else None
        file = read(data, replace(reading.options(), folds=folds if count is None else None), reading.data_dir)
        found = inspection.inspect(file.data, file.understood, count)
        conclusion, sheets = inspection_sheets.inspection_conclusion(found), inspection_sheets.inspection_sheets(found)
    if as_json:
        return support.print_json(found)
    support.say(*conclusion, "")
    terminal.print_sheets(sheets)
    return support.say(found["base_models"]) if details else None


def _base_model_text(path: Path) -> str:
    support.prepare_rankers(None)
    from lrml_weka.models.model_file import load_model
    from lrml_weka.rankers.base_models import base_model_text

    return base_model_text(load_model(path))


def transform(
    data: data_flags.Data,
    *,
    to: Annotated[Format, Option(help="csv holds positions; order-csv holds b>a>c.", show_default=False)],
    out: OutFile,
    reading: data_flags.DataFlags,
    decoder: flags.Decoder = None,
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="Abstain on pairs of lower confidence.", rich_help_panel=flags.MODEL)
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Convert between rankings and multi-label files, or decode predictions made elsewhere.

    \b
    lrml transform iris --to mulan --out iris.arff
    lrml transform trips.csv --id trip --long way,rank --to csv --out wide.csv
    lrml transform predicted.arff --decoder acyclic --to order-csv --out orders.csv
    """
    from lrml_weka.api import converting

    written, rows = converting.transform(data, reading.options(), reading.data_dir, decoder, threshold, to, out)
    _report_written(written, rows, as_json)


def _report_written(files: list[Path], rows: int, as_json: bool) -> None:
    if as_json:
        support.print_json({"files": [str(file) for file in files], "rows": rows})
    else:
        support.say(f"Wrote {rows:,} {'row' if rows == 1 else 'rows'} to {' and '.join(map(str, files))}.")


@datasets.command("list")
def list_datasets(data_dir: data_flags.DataDir = None, as_json: flags.AsJson = False) -> None:
    """List the benchmarks' data sets, and which are at hand.

    \b
    lrml datasets list
    lrml datasets list --data-dir data --json
    """
    from lrml_weka.data.catalogue.benchmarks import COLLECTIONS, locate
    from lrml_weka.report.sheets import Sheet, plain_columns
    from lrml_weka.report.terminal import print_sheets

    entries = [
        {**vars(entry), "available": bool(locate(name, data_dir)), "collection": collection}
        for collection, members in COLLECTIONS.items()
        for name, entry in members.items()
    ]
    if as_json:
        return support.print_json({"datasets": entries})
    shown = ("name", "kind", "rows", "features", "labels", "collection")
    rows = [[*(str(entry[key]) for key in shown), "yes" if entry["available"] else "no"] for entry in entries]
    at_hand = sum(bool(entry["available"]) for entry in entries)
    support.say(
        f"{at_hand} of {len(entries)} data sets are at hand; the others are downloaded on first use.",
        "",
    )
    title = "The KEBI benchmark, the sets with ties, and ASlib scenarios (Bischl et al. 2016, GPL-3.0)"
    kinds = "Kind A was made from classes and B from numeric targets; S has the costs of algorithms."
    return print_sheets([Sheet("datasets", title, plain_columns(*shown, "at hand"), rows, kinds)])


@datasets.command()
def fetch(
    names: Annotated[
        list[str] | None,
        Argument(help="Names from `lrml datasets list`, all (KEBI's), all-ties or all-aslib. Default: all."),
    ] = None,
    mirror: Annotated[str | None, Option(help="An address that serves the files (or LRML_DATA_MIRROR).")] = None,
    data_dir: Annotated[Path | None, Option(help="Put the files here instead of into the cache.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Download data sets, and check their SHA-256.

    \b
    lrml datasets fetch glass sat11-rand
    lrml datasets fetch all-aslib --data-dir data
    """
    from lrml_weka.data.catalogue import benchmarks

    wanted = [name for text in names or ["all"] for name in text.split(",")]
    members = list(dict.fromkeys(benchmarks.expand(wanted)))
    files: list[str] = []
    for name in members:
        if sys.stderr and sys.stderr.isatty():
            support.note(f"fetching {name} ({len(files) + 1} of {len(members)})")
        files.append(str(benchmarks.fetch(name, mirror, data_dir)))
    if as_json:
        support.print_json({"files": files})
    else:
        subject = f"{members[0]} is" if len(members) == 1 else f"All {len(members)} data sets are"
        support.say(f"{subject} at hand, as published.", *files)


@datasets.command()
def generate(
    table: Annotated[str, Argument(help="A CSV or ARFF table; or iris or wine, to rebuild the benchmark's.")],
    out: OutFile,
    kind: Annotated[
        Literal["a", "b"] | None,
        Option(
            "--type",
            case_sensitive=False,
            help="a: rank classes by naive Bayes. b: rank standardised columns.",
        ),
    ] = None,
    labels: Annotated[str | None, Option(help="Type A: the class column. Type B: the columns to rank.")] = None,
    scale: Annotated[bool, Option("--scale", help="Scale numeric features to [-1, 1] first.")] = False,
    to: Annotated[Format | None, Option(help="Default: csv if --out ends in .csv, else xarff.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Make label ranking data from a classification table (Type A) or a regression table (Type B).

    \b
    lrml datasets generate plants.csv --type a --labels species --out ranked.csv
    lrml datasets generate houses.csv --type b --labels price,rooms,age --out ranked.xarff
    """
    from lrml_weka.api import converting
    from lrml_weka.data.options import ReadOptions

    support.configure_java()
    columns = ReadOptions.of(labels=labels).labels or ()
    _report_written(*converting.generate(table, kind, columns, scale, to, out), as_json)
