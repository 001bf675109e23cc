"""The commands about data: inspect, transform and datasets."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from lrml_weka.cli import options as flags
from lrml_weka.cli import support
from lrml_weka.errors import InputError

Format = Literal["mulan", "meka", "xarff", "csv", "order-csv"]
OutFile = Annotated[Path, Option(help="The file to write.", show_default=False)]

datasets = Typer(help="List, download or make data sets.", no_args_is_help=True)


def inspect(
    data: flags.Data,
    labels: flags.Labels = None,
    xml: flags.Xml = None,
    data_dir: flags.DataDir = None,
    folds: flags.Folds = 10,
    as_json: flags.AsJson = False,
) -> None:
    """Show how a file was understood, and what a run on it will cost."""
    from lrml_weka.data.options import ReadOptions
    from lrml_weka.data.reading import path_of, read_described
    from lrml_weka.experiments import inspection
    from lrml_weka.report import inspection_sheets, terminal

    found = inspection.inspect(*read_described(path_of(data, data_dir), ReadOptions(support.names(labels), xml)), folds)
    support.print_json(found) if as_json else terminal.print_sheets(inspection_sheets.inspection_sheets(found))


def transform(
    data: flags.Data,
    to: Annotated[Format, Option(help="csv holds positions; order-csv holds b>a>c.", show_default=False)],
    out: OutFile,
    decoder: flags.Decoder = None,
    threshold: Annotated[float | None, Option(min=0, max=1, help="Abstain on pairs of lower confidence.")] = None,
    labels: flags.Labels = None,
    xml: flags.Xml = None,
    data_dir: flags.DataDir = None,
    as_json: flags.AsJson = False,
) -> None:
    """Convert between rankings and multi-label files, or decode predictions made elsewhere."""
    from lrml_weka.data.dataset import Dataset
    from lrml_weka.data.options import ReadOptions
    from lrml_weka.data.reading import path_of, read_predictions
    from lrml_weka.data.writing import write_dataset
    from lrml_weka.orders.decoders import decode
    from lrml_weka.orders.relations import has_cycle

    support.refuse_overwriting(out, data)
    # Rankings are a truth, in which a cycle is a mistake, unless a decoder is named to deal with it.
    read = read_predictions(
        path_of(data, data_dir), ReadOptions(support.names(labels), xml), cyclic_rankings=bool(decoder)
    )
    relations = decode(read.predicted, decoder or "pairwise", threshold)
    written = write_dataset(Dataset(read.name, read.features, read.x, read.labels, relations, read.ties), out, to)
    if cyclic := int(has_cycle(relations).sum()):
        support.note(f"{cyclic:,} rows hold a cycle, and cannot be trained on: --decoder acyclic cuts them")
    _report_written(written, len(relations), as_json)


def _report_written(files: list[Path], rows: int, as_json: bool) -> None:
    if as_json:
        support.print_json({"files": [str(file) for file in files], "rows": rows})
    else:
        print(f"Wrote {rows:,} rows to {' and '.join(map(str, files))}")


@datasets.command("list")
def list_datasets(data_dir: flags.DataDir = None, as_json: flags.AsJson = False) -> None:
    """List the benchmarks' data sets, and which are at hand."""
    from lrml_weka.data.catalogue import COLLECTIONS, locate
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
    return print_sheets(
        [Sheet("datasets", "The KEBI benchmark, and the sets with ties", plain_columns(*shown, "at hand"), rows)]
    )


@datasets.command()
def fetch(
    names: Annotated[
        list[str] | None, Argument(help="Names from `lrml datasets list`, all or all-ties. Default: all.")
    ] = None,
    mirror: Annotated[str | None, Option(help="An address that serves the files (or LRML_DATA_MIRROR).")] = None,
    data_dir: Annotated[Path | None, Option(help="Put the files here instead of into the cache.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Download data sets, and check their SHA-256."""
    from lrml_weka.data import catalogue

    wanted = [name for text in names or ["all"] for name in text.split(",")]
    files = []
    for name in dict.fromkeys(catalogue.expand(wanted)):
        files.append(str(catalogue.fetch(name, mirror, data_dir)))
        if not as_json:
            print(files[-1])
    if as_json:
        support.print_json({"files": files})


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
    """Make label ranking data from a classification table (Type A) or a regression table (Type B)."""
    from lrml_weka.data.catalogue import BUNDLED
    from lrml_weka.data.reading import read_table
    from lrml_weka.data.writing import write_dataset
    from lrml_weka.experiments import generators

    support.configure_java()
    support.refuse_overwriting(out, table)
    columns = support.names(labels) or []
    if table in BUNDLED and not Path(table).is_file():
        data = generators.rebuild_bundled(table)
    elif not kind or not columns or (kind == "a" and len(columns) > 1):
        raise InputError("give --type a with one class column in --labels, or --type b with the columns to rank")
    else:
        plain = generators.PlainTable(Path(table).stem, *read_table(Path(table)))
        data = generators.type_a(plain, columns[0], scale) if kind == "a" else generators.type_b(plain, columns, scale)
    written = write_dataset(data, out, to or ("csv" if out.suffix.lower() == ".csv" else "xarff"))
    _report_written(written, len(data), as_json)
