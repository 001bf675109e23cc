"""Flags that several commands share. Heavy modules are imported inside commands, so that --help is quick."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

MODEL, RUN, DATA = "Model", "Run", "Data"
LEARNERS = (
    "br, cc, clr; ecc, lp, rakel, ps, mlknn; rpc, lr-rf, ensemble, plackett-luce, mallows; or a MEKA command line."
)
BASES = "forest, logistic or a Weka command line. Default: forest, but logistic for rpc and ensemble."

Data = Annotated[str, Argument(help="A file, or a name from `lrml datasets list`.", show_default=False)]
Labels = Annotated[
    str | None,
    Option(help="The columns of positions, joined by commas, or the one column of orders.", rich_help_panel=DATA),
]
Xml = Annotated[Path | None, Option(help="Mulan's label file, if not beside the ARFF file.", rich_help_panel=DATA)]
DataDir = Annotated[
    Path | None, Option(help="A folder with the benchmark's files (or LRML_DATA_DIR).", rich_help_panel=DATA)
]

Learner = Annotated[str, Option(help=LEARNERS, rich_help_panel=MODEL)]
Base = Annotated[str | None, Option(help=BASES, rich_help_panel=MODEL)]
Ridge = Annotated[float | None, Option(help="Logistic's ridge. Default: 1e-8.", rich_help_panel=MODEL)]
Trees = Annotated[int | None, Option(help="Forest size. Default: 10, but 50 for lr-rf.", rich_help_panel=MODEL)]
Weka = Annotated[Literal["thesis", "current"], Option(help="Weka 3.7.10, or 3.9.", rich_help_panel=MODEL)]
DecoderName = Literal["pairwise", "transitive", "acyclic", "total"]
Decoder = Annotated[
    DecoderName | None,
    Option(help="How bits become an order. Default: pairwise.", rich_help_panel=MODEL),
]
Threshold = Annotated[float | None, Option(help="Abstain on pairs of lower confidence.", rich_help_panel=MODEL)]
Protocol = Annotated[
    Literal["thesis", "corrected"],
    Option(help="Keep the thesis's three faults, or not.", rich_help_panel=MODEL),
]
Options = Annotated[
    list[str] | None,
    Option("--option", help="Another setting as NAME=VALUE, such as voting=binary.", rich_help_panel=MODEL),
]

Folds = Annotated[int, Option(help="The number of folds.", rich_help_panel=RUN)]
Repeats = Annotated[int, Option(help="Cross-validations, each with the next seed.", rich_help_panel=RUN)]
Seed = Annotated[int, Option(help="Seeds the folds.", rich_help_panel=RUN)]
Top = Annotated[str | None, Option(help="Keep only each row's top K labels, or P% of them.", rich_help_panel=RUN)]
Engine = Annotated[Literal["mulan", "fast"], Option(help="Both give the same bits.", rich_help_panel=RUN)]
Jobs = Annotated[int | None, Option(min=1, max=4096, help="Cores to use. Default: all.", rich_help_panel=RUN)]
Heap = Annotated[str | None, Option(help="Java's heap, such as 4g. Default: 70% of memory.", rich_help_panel=RUN)]
Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler.", rich_help_panel=RUN)]
NoCache = Annotated[bool, Option("--no-cache", help="Neither read nor store folds.", rich_help_panel=RUN)]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
ReportDir = Annotated[Path | None, Option(help="Write report.html, CSV, JSON and LaTeX into this folder.")]
