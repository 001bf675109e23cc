"""The command describe."""

from pathlib import Path
from typing import Annotated

from typer import Option

from lrml_weka.cli import data_flags, support
from lrml_weka.cli import options as flags
from lrml_weka.errors import InputError


def describe(
    data: data_flags.Data,
    *,
    out: Annotated[Path | None, Option(help="Write report.html, a workbook and the JSON into this folder.")] = None,
    title: Annotated[str | None, Option(help="Heads the page and the workbook of --out.")] = None,
    price: Annotated[
        str | None,
        Option(metavar="COLUMN", help="The price among --per-label. Gives each feature's willingness to pay."),
    ] = None,
    as_json: flags.AsJson = False,
    reading: data_flags.DataFlags,
) -> None:
    """Say what is preferred overall, how sure that is, and who differs.

    lrml describe iris
    lrml describe survey.csv --id respondent --weight weight --out report
    lrml describe votes.csv --pairs a,b,winner --group voter
    """
    from lrml_weka.api import describing
    from lrml_weka.data.reading.datasets import read
    from lrml_weka.report.delivery import check_folder
    from lrml_weka.report.description.screen import print_description
    from lrml_weka.report.description.sheets import FILES

    if title and not out:
        raise InputError("--title heads the files of --out, so give that too")
    file = read(data, reading.options(), reading.data_dir)
    check_folder(out, FILES, file.data.files)
    found = describing.describe(file.data, price)
    if out:
        found.save(out, title)
    support.print_json(found.to_json()) if as_json else print_description(found)
    if out:
        support.note(f"wrote {', '.join(FILES)} into {out}")
