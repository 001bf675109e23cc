"""What `inspect` found, as tables."""

from typing import Any

from lrml_weka.report.sheets import Sheet, plain_columns


def inspection_sheets(found: dict[str, Any]) -> list[Sheet]:
    facts = {
        **found["understood"],
        "rows": f"{found['rows']:,}",
        "features": f"{len(found['features']):,}",
        "missing values": f"{found['missing_values']:,}",
        "labels": ", ".join(found["labels"]),
        "rankings": ", ".join(f"{count:,} {kind}" for kind, count in found["rankings"].items()),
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
