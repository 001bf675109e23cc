"""The commands that keep a model: fit and predict."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from lrml_weka.cli import data_flags, support
from lrml_weka.cli import options as flags
from lrml_weka.errors import InputError


def fit(
    data: data_flags.Data,
    model: Annotated[Path, Option(help="The model file to write.", show_default=False)],
    reading: data_flags.DataFlags,
    training: flags.ModelFlags,
    top: flags.Top = None,
    jobs: flags.Jobs = None,
    heap: flags.Heap = None,
    as_json: flags.AsJson = False,
) -> None:
    """Train a ranker on all rows, and save it."""
    support.prepare_rankers(heap)

    from lrml_weka.data.reading import read
    from lrml_weka.experiments.training import train_and_save
    from lrml_weka.rankers import identities, naming
    from lrml_weka.report.details import detail_lines

    ranker, file = training.ranker(n_jobs=jobs or -1), read(data, reading.options(), reading.data_dir)
    dataset = file.data
    train_and_save(ranker, file, top, model)
    if as_json:
        summary = {
            "model": str(model),
            "ranker": naming.describe(ranker),
            "rows": len(dataset),
            "labels": dataset.labels,
        }
        environment = support.with_command(identities.versions(ranker))
        support.print_json({**summary, "details": ranker.details(), "environment": environment})
    else:
        support.say(f"Trained {naming.describe(ranker)} on {len(dataset):,} rows of {dataset.name}, and wrote {model}")
        support.say(*detail_lines(ranker.details()))


def predict(
    model: Annotated[Path, Argument(help="A file from `lrml fit`.", show_default=False)],
    data: data_flags.Data,
    form: Annotated[
        Literal["text", "csv", "json", "xlsx", "svg", "png", "dot"] | None,
        Option("--format", help="svg, png and dot are Hasse diagrams. Default: by the suffix of --out, else text."),
    ] = None,
    out: Annotated[Path | None, Option(help="Write to this file instead of printing.")] = None,
    row: Annotated[list[int] | None, Option(min=1, help="Only this row, counted from 1. Repeatable.")] = None,
    decoder: Annotated[flags.DecoderName | None, Option(help="Overrides the model's.")] = None,
    threshold: Annotated[float | None, Option(help="Overrides the model's.")] = None,
    unseen: Annotated[
        Literal["refuse", "missing"],
        data_flags.data_flag("What to do with a nominal value that the model does not know."),
    ] = "refuse",
    id: data_flags.Id = None,
    no_header: data_flags.NoHeader = False,
    sheet: data_flags.SheetName = None,
    data_dir: data_flags.DataDir = None,
    heap: flags.Heap = None,
    as_json: flags.AsJson = False,
) -> None:
    """Predict an order for each row. The file is read as the training file was, and columns are matched by name."""
    support.prepare_rankers(heap)

    from lrml_weka import predicting
    from lrml_weka.data.options import ReadOptions

    chosen = form or ("json" if as_json else predicting.form_of(out))
    if chosen in ("svg", "png", "xlsx") and not out and sys.stdout.isatty():
        raise InputError(f"--format {chosen} cannot be shown in a terminal: name a file with --out")
    options, reading = (
        ReadOptions.of(id=id, no_header=no_header, sheet=sheet),
        {"decoder": decoder, "threshold": threshold},
    )
    orders = predicting.predict_file(model, data, options, unseen, row, reading, data_dir, out)
    if out:
        predicting.write_orders(orders, chosen, out)
    if as_json or not out:
        support.write(predicting.rendered(orders, "json" if as_json else chosen, for_terminal=sys.stdout.isatty()))
