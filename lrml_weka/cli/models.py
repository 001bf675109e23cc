"""The commands that keep a model: fit and predict."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from lrml_weka.cli import options as flags
from lrml_weka.cli import support
from lrml_weka.errors import InputError
from lrml_weka.files import write_text

_FORMAT_OF_SUFFIX = {".csv": "csv", ".json": "json", ".dot": "dot", ".gv": "dot"}


def fit(
    data: flags.Data,
    model: Annotated[Path, Option(help="The model file to write.", show_default=False)],
    reading: flags.DataFlags,
    training: flags.ModelFlags,
    top: flags.Top = None,
    jobs: flags.Jobs = None,
    heap: flags.Heap = None,
    as_json: flags.AsJson = False,
) -> None:
    """Train a ranker on all rows, and save it."""
    support.configure_java(heap)

    from lrml_weka.data.reading import load
    from lrml_weka.experiments.training import train_and_save
    from lrml_weka.report import evaluation_sheets

    ranker, dataset = training.ranker(n_jobs=jobs or -1), load(data, reading.options(), reading.data_dir)
    support.refuse_overwriting(model, data)
    train_and_save(ranker, dataset, top, model)
    if as_json:
        summary = {"model": str(model), "ranker": ranker.describe(), "rows": len(dataset), "labels": dataset.labels}
        environment = support.with_command(ranker.versions())
        support.print_json({**summary, "details": ranker.details(), "environment": environment})
    else:
        support.say(f"Trained {ranker.describe()} on {len(dataset):,} rows of {dataset.name}, and wrote {model}")
        support.say(*evaluation_sheets.detail_lines(ranker.details()))


def predict(
    model: Annotated[Path, Argument(help="A file from `lrml fit`.", show_default=False)],
    data: flags.Data,
    form: Annotated[
        Literal["text", "csv", "json", "dot"] | None,
        Option("--format", help="dot draws Hasse diagrams. Default: by the suffix of --out, else text."),
    ] = None,
    out: Annotated[Path | None, Option(help="Write to this file instead of printing.")] = None,
    row: Annotated[list[int] | None, Option(min=1, help="Only this row, counted from 1. Repeatable.")] = None,
    decoder: Annotated[flags.DecoderName | None, Option(help="Overrides the model's.")] = None,
    threshold: Annotated[float | None, Option(help="Overrides the model's.")] = None,
    data_dir: flags.DataDir = None,
    heap: flags.Heap = None,
    as_json: flags.AsJson = False,
) -> None:
    """Predict an order for each row. Columns are matched to the model's features by name."""
    from lrml_weka.data.reading import path_of, read_features
    from lrml_weka.rankers.model_file import load_model
    from lrml_weka.report.predictions import Orders

    support.configure_java(heap)
    support.refuse_overwriting(out, model, data)
    ranker = load_model(model)
    ranker.decoder = decoder or ranker.decoder
    ranker.threshold = ranker.threshold if threshold is None else threshold
    x = read_features(path_of(data, data_dir), ranker.features_, ranker.labels_)
    rows = list(dict.fromkeys(row or range(1, len(x) + 1)))
    if max(rows) > len(x):
        raise InputError(f"{data} has {len(x):,} rows, so there is no row {max(rows)}")
    predicted = ranker.predict_checked(x[[number - 1 for number in rows]])
    orders = Orders(ranker.labels_, rows, ranker.decode(predicted).relations, predicted.pair_confidences())
    chosen = form or ("json" if as_json else _FORMAT_OF_SUFFIX.get(out.suffix.lower() if out else "", "text"))
    if out:
        write_text(out, getattr(orders, chosen)())
    if as_json or not out:
        sys.stdout.write(orders.json() if as_json else getattr(orders, chosen)())
