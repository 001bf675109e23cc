"""What `inspect` found, in a sentence and as tables."""

import textwrap
from typing import Any

from lrml_weka.data.options import ReadOptions
from lrml_weka.orders.notation import NOTHING
from lrml_weka.report.details import detail_lines
from lrml_weka.report.sheets import Sheet, plain_columns

_LONGEST_ORDER = 200
_UNLISTED = {
    "last": "Those are read as last, below every label that the row lists.",
    "absent": "Those are read as absent: not on offer in that row.",
    "unknown": "Those are read as unknown: on offer, but not measured.",
    None: "Nothing is read of their place. --unlisted last, absent or unknown says what leaving out means.",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def unlisted_sentence(leaving: int, rows: int, unlisted: str | None) -> str:
    start = f"{leaving:,} of the {counted(rows, 'row')} {'leaves' if leaving == 1 else 'leave'} labels out."
    return f"{start} {_UNLISTED[unlisted]}"


def inspection_conclusion(found: dict[str, Any]) -> list[str]:
    rows, labels = counted(found["rows"], "row"), counted(len(found["labels"]), "label")
    features = counted(len(found["features"]), "feature")
    if not found["features"]:
        features = "no features, so it is one for `lrml describe`"
    if "counted_rows" in found:
        rows += f" that stand for {found['counted_rows']:,}"
    lines = [f"{found['dataset']} has {rows}, {labels} and {features}."]
    if (unlisted := found.get("unlisted")) and unlisted["rows"]:
        lines.append(unlisted_sentence(unlisted["rows"], found.get("counted_rows", found["rows"]), unlisted["read_as"]))
    if found["rankings"]["unranked"] == found["rows"]:
        return [*lines, "No row ranks any label."]
    if found["first_row"] == NOTHING:
        return [*lines, "The first row ranks no label."]
    return [*lines, f"Check the first row, best first: {textwrap.shorten(found['first_row'], _LONGEST_ORDER)}"]


def model_conclusion(found: dict[str, Any]) -> list[str]:
    labels, features = counted(len(found["labels"]), "label"), counted(len(found["features"]), "feature")
    return [f"{found['model']} is a model that ranks {labels} from {features}, by {found['ranker']}."]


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
    if values := found.get("values"):
        best = "largest" if values["kind"] == "scores" else "smallest"
        facts[values["kind"]] = f"{_span(values)}; the {best} is best"
    if "weights" in found:
        facts["weights"] = _span(found["weights"])
    facts |= {name: f"{found[name]:,}" for name in ("groups", "folds") if name in found}
    cost = [
        [c["learner"], f"{c['models_per_fold']:,}", f"{c['models']:,}" if c["allowed"] else "over the limit"]
        for c in found["cost"]
    ]
    return [
        Sheet("facts", found["dataset"], plain_columns("", ""), list(facts.items())),
        Sheet("cost", "Base models to train, at most", plain_columns("learner", "a fold", "in all folds"), cost),
    ]


def _span(numbers: dict[str, Any]) -> str:
    return "from {smallest:g} to {largest:g}".format(**numbers)


def _kind(feature: dict[str, Any]) -> str:
    return " (text)" if feature.get("kind") == "text" else "" if feature["values"] is None else " (nominal)"


def model_sheet(found: dict[str, Any]) -> Sheet:
    facts = {
        "format": f"model {found['format_version']}",
        "ranker": found["ranker"],
        "labels": ", ".join(found["labels"]),
        "features": ", ".join(one["name"] + _kind(one) for one in found["features"]),
        "read with": ReadOptions.from_json(found["reading"]).command_line(),
        "versions": ", ".join(f"{name} {value}" for name, value in found["versions"].items() if isinstance(value, str)),
    }
    rows = [(name, text) for name, text in facts.items() if text]
    return Sheet("model", found["model"], plain_columns("", ""), rows, "\n".join(detail_lines(found["details"])))
