"""The folder of `describe --out`."""

from functools import partial
from pathlib import Path

from lrml_weka.description.results import Description, conclusion_of
from lrml_weka.report import pages
from lrml_weka.report.description import pictures as pictures
from lrml_weka.report.description import sheets as sheets
from lrml_weka.report.description.workbook import write_workbook

_MOST_LISTED_EFFECTS = 20


def write_description(found: Description, folder: Path) -> None:
    pages.write_json(folder / sheets.JSON, found.to_json())
    write_workbook(found, folder / sheets.WORKBOOK)
    pages.write_page(
        folder,
        "description.html",
        found=found,
        words=sheets,
        conclusion=conclusion_of(found, partial(sheets.shortened, width=100)),
        labels=sheets.label_sheet(found, found.labels, sheets.whole),
        steps=sheets.step_sheet(found),
        label_pictures=[pictures.position_picture(found), pictures.first_picture(found)],
        pictured_labels=pictures.MOST_LABELS,
        effects=found.effects[:_MOST_LISTED_EFFECTS],
        effect_picture=pictures.effect_picture(found) if found.effects else None,
        segments=[(segment, pictures.segment_picture(found, segment)) for segment in found.segments],
    )
