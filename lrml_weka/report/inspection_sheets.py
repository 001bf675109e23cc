"""What `inspect` found, as tables."""

from typing import Any

from lrml_weka.data.options import ReadOptions
from lrml_weka.report.details import detail_lines
from lrml_weka.report.sheets import Sheet, plain_columns


def inspection_sheets(found: dict[str, Any]) -> list[Sheet]:
    facts = {
        **found["understood"],
        "rows": f"{found['rows']:,}",
        "features": f"{len(found['features']):,}",
        "missing values": f"{found['missing_values']:,}",
        "labels": ", ".join(found["labels"]),
        "rankings": ", ".join(f"{count:,} {kind}" for kind, count in found["rankings"].items()),
        "ties": "{tied_pairs:,} pairs in {tied_rows:,} rows".format(**found["ties"]),
        "unknown pairs": f"{found['unknown_pairs']:,}",
        "first row": found["first_row"],
    }
    cost = [
        [c["learner"], f"{c['models_per_fold']:,}", f"{c['models']:,}" if c["allowed"] else "over the limit"]
        for c in found["cost"]
    ]
    return [
        Sheet("facts", found["dataset"], plain_columns("", ""), list(facts.items())),
        Sheet("cost", "Base models to train, at most", plain_columns("learner", "a fold", "in all folds"), cost),
    ]


def model_sheet(found: dict[str, Any]) -> Sheet:
    facts = {
        "format": f"model {found['format_version']}",
        "ranker": found["ranker"],
        "labels": ", ".join(found["labels"]),
        "features": ", ".join(one["name"] + " (nominal)" * (one["values"] is not None) for one in found["features"]),
        "read with": ReadOptions.from_json(found["reading"]).command_line(),
        "versions": ", ".join(f"{name} {value}" for name, value in found["versions"].items() if isinstance(value, str)),
    }
    rows = [(name, text) for name, text in facts.items() if text]
    return Sheet("model", found["model"], plain_columns("", ""), rows, "\n".join(detail_lines(found["details"])))
