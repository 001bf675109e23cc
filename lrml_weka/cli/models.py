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
    training: flags.ModelFlags,
    reading: data_flags.DataFlags,
    top: flags.Top = None,
    jobs: flags.Jobs = None,
    heap: flags.Heap = None,
    as_json: flags.AsJson = False,
) -> None:
    """Train a ranker on all rows, and save it.

    lrml fit iris --model model.lrml
    lrml fit survey.csv --labels "Q4_*" --model model.lrml
    lrml fit runs.csv --values costs --coverage 0.9 --model model.lrml
    """
    support.prepare_rankers(heap)

    from lrml_weka.api.fitting import train_and_save
    from lrml_weka.data.dataset import row_count
    from lrml_weka.data.persons import persons_sentence
    from lrml_weka.data.reading.datasets import read
    from lrml_weka.rankers.provenance import library_versions
    from lrml_weka.rankers.settings import short_name
    from lrml_weka.report.details import detail_lines
    from lrml_weka.report.inspection_sheets import unlisted_sentence

    ranker, file = training.ranker(n_jobs=jobs or -1), read(data, reading.options(), reading.data_dir)
    dataset = file.data
    support.ask_what_unlisted_means(dataset)
    ranker = train_and_save(ranker, file, top, model)
    if persons := persons_sentence(dataset):
        (support.note if as_json else support.say)(persons)
    if as_json:
        summary = {
            "model": str(model),
            "ranker": short_name(ranker),
            "rows": row_count(dataset),
            "labels": dataset.labels,
        }
        environment = support.with_command(library_versions(ranker))
        support.print_json({**summary, "details": ranker.details(), "environment": environment})
    else:
        trained = f"Trained {short_name(ranker)} on {row_count(dataset):,} rows of {dataset.name}"
        support.say(
            f"{trained} to rank {len(dataset.labels)} labels, and wrote {model}.", *detail_lines(ranker.details())
        )
        if not dataset.truth.unlisted and (leaving := row_count(dataset, dataset.truth.leaves_out)):
            support.say(unlisted_sentence(leaving, row_count(dataset), None))


def predict(
    model: Annotated[Path, Argument(help="A file from `lrml fit`.", show_default=False)],
    data: data_flags.Data,
    out: Annotated[Path | None, Option(help="Write to this file instead of printing.")] = None,
    best: Annotated[int | None, Option(min=1, metavar="K", help="Name each row's first K labels.")] = None,
    form: Annotated[
        Literal["text", "csv", "json", "xlsx", "svg", "png", "dot"] | None,
        Option("--format", help="svg, png and dot are Hasse diagrams. Default: by the suffix of --out, else text."),
    ] = None,
    row: Annotated[list[int] | None, Option(min=1, help="Only this row, counted from 1. Repeatable.")] = None,
    as_json: flags.AsJson = False,
    decoder: Annotated[flags.DecoderName | None, flags.model_flag("Overrides the model's.")] = None,
    threshold: Annotated[float | None, flags.model_flag("Overrides the model's.")] = None,
    *,
    reading: data_flags.NewRowFlags,
    unseen: Annotated[
        Literal["refuse", "missing"],
        data_flags.data_flag("What to do with a nominal value that the model does not know."),
    ] = "refuse",
    heap: flags.Heap = None,
) -> None:
    """Predict an order for each row.

    lrml predict model.lrml new.csv
    lrml predict model.lrml new.csv --best 3 --out choices.csv
    lrml predict model.lrml new.csv --row 1 --out order.svg

    The file is read as the training file was, and columns are matched by name.
    `a = b` is a tie. `a > c | b > c` abstains between a and b.
    """
    support.prepare_rankers(heap)

    from lrml_weka.api import predicting
    from lrml_weka.jvm.heap import be_frugal
    from lrml_weka.report.progress import progress_bar

    be_frugal()
    chosen, is_terminal = form or ("json" if as_json else predicting.form_of(out)), sys.stdout.isatty()
    if chosen in ("svg", "png", "xlsx") and not out and is_terminal:
        raise InputError(f"--format {chosen} cannot be shown in a terminal: name a file with --out")
    if best and chosen in ("svg", "png", "dot") and not as_json:
        raise InputError(
            f"a diagram ({chosen}) shows the whole order: leave out --best, or write text, csv, json or xlsx"
        )
    overrides = {"decoder": decoder, "threshold": threshold}
    forecast = predicting.read_forecast(
        model, data, reading.options(), unseen, row, best, overrides, reading.data_dir, out
    )
    if out:
        with progress_bar(len(forecast.rows)) as advance:
            predicting.write_pieces(forecast.pieces(chosen, counts := predicting.RowCounts(), advance), out)
        support.note(counts.sentence(out))
    if as_json or not out:
        # Lines that scroll by show the progress themselves.
        with progress_bar(len(forecast.rows), wanted=not is_terminal) as advance:
            counts = predicting.RowCounts()
            for piece in forecast.pieces("json" if as_json else chosen, counts, advance, is_terminal):
                support.write(piece)
    counts.warn_of_cycles()
