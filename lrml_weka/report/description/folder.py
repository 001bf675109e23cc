"""The folder of `describe --out`."""

from functools import partial
from pathlib import Path

from lrml_weka.description import sentences
from lrml_weka.description.results import Description
from lrml_weka.report import pages
from lrml_weka.report.description import pictures as pictures
from lrml_weka.report.description import sheets as sheets
from lrml_weka.report.description.workbook import write_workbook

_MOST_LISTED_EFFECTS = 20


def write_description(found: Description, folder: Path, title: str | None) -> None:
    terms = found.logit.strongest_first if found.logit else []
    pages.write_json(folder / sheets.JSON, found.to_json())
    write_workbook(found, folder / sheets.WORKBOOK, title)
    pages.write_page(
        folder,
        "description.html",
        found=found,
        words=sheets,
        heading=sheets.title_of(found, title),
        sentences=sentences,
        features=sheets.feature_sheet(found, sheets.whole),
        feature_picture=pictures.feature_picture(terms),
        payments=sheets.payment_sheet(found, sheets.whole),
        splits=sheets.split_sheet(found, sheets.whole),
        constants=sheets.constant_sheet(found),
        conclusion=sentences.conclusion_of(found, partial(sheets.shortened, width=100)),
        labels=sheets.label_sheet(found, sheets.whole),
        steps=sheets.step_sheet(found),
        label_pictures=pictures.label_pictures(found),
        pictured_labels=pictures.MOST_LABELS,
        effects=found.effects[:_MOST_LISTED_EFFECTS],
        effect_picture=pictures.effect_picture(found) if found.effects and found.labels else None,
        segments=[(segment, pictures.segment_picture(found, segment)) for segment in found.segments],
    )
