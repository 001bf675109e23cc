"""PrefLib's `.soc`, `.soi`, `.toc` and `.toi` files: each line is a number of voters and their order."""

import re
from collections.abc import Mapping
from itertools import dropwhile
from pathlib import Path

from lrml_weka.data import limits
from lrml_weka.data.tables.table import Column, Record, Table, shown, tidy
from lrml_weka.data.tables.text import lines_of, located, unpacked_name
from lrml_weka.errors import InputError
from lrml_weka.orders.notation import NOTHING, quote_label

HEAD = re.compile(r"^#[ \t]*+(?:NUMBER ALTERNATIVES|ALTERNATIVE NAME \d++)[ \t]*+:", re.MULTILINE | re.IGNORECASE)
_ANY_ORDER = re.compile(r"^[ \t]*+\d++[ \t]*+:", re.MULTILINE)
#: Until 2022 a file started with the number of alternatives, and then numbered and named them.
_OLD_HEAD = re.compile(r"\s*+(\d{1,3})[ \t]*+\n1,[^\n]*+\n2,")
#: Then came the number of voters, the sum of the orders' counts, and the number of orders.
_OLD_TOTALS = re.compile(r"\d++,(\d{1,15}),\d++")
_FACT = re.compile(r"#\s*+([^:]*+):(.*)")
_ORDER = re.compile(r"(\d{1,15})[:,]((?:(?:\d++|\{\d++(?:,\d++)*+\})(?:,|\Z))*+)")

Lines = list[tuple[int, str]]


def is_preflib(text: str) -> bool:
    if old := _OLD_HEAD.match(text):
        lines = text.lstrip().split("\n", int(old[1]) + 2)
        return len(lines) > int(old[1]) + 2 and _OLD_TOTALS.fullmatch(lines[-2].strip()) is not None
    return bool(HEAD.search(text) and _ANY_ORDER.search(text))


def parse_preflib(path: Path, text: str) -> Table:
    lines = [
        (number, line.strip().rstrip(",;"))
        for number, line in enumerate(lines_of(text), start=1)
        if line.strip(" \t\n,;")
    ]
    facts, orders = _old_parts(lines) if _OLD_HEAD.match(text) else _parts(lines)
    if (kind := facts.get("DATA TYPE", "toi").lower()) not in ("soc", "soi", "toc", "toi"):
        raise InputError.at(path, None, f"is a PrefLib file of the type {shown(kind)}; soc, soi, toc and toi are read")
    names = {
        key.split()[-1]: name or key.split()[-1] for key, name in facts.items() if key.startswith("ALTERNATIVE NAME")
    }
    with located(path):
        limits.check_size(len(orders), len(names))
    if len(set(names.values())) < len(names) or not names:
        raise InputError.at(path, None, "needs a line '# ALTERNATIVE NAME 1: …' for each alternative, no two alike")
    records = [_record(path, number, line, names) for number, line in orders]
    voters = sum(int(cells[0]) for _, cells in records)
    if facts.get("NUMBER VOTERS", str(voters)) != str(voters):
        cause = f"has {voters:,} voters, but its header says {shown(facts['NUMBER VOTERS'])}, so lines may be lost"
        raise InputError.at(path, None, cause)
    if facts.get("DATA TYPE", unpacked_name(path).suffix[1:]).lower() in ("soc", "toc"):
        _refuse_cut_line(path, orders, len(names))
    columns = [Column("voters", "numeric"), Column("ranking", "order", tuple(names.values()))]
    return Table(path, columns, [0, 0], iter(records), len(records), str, count_columns=(0,))


def _refuse_cut_line(path: Path, orders: Lines, alternatives: int) -> None:
    """Refuse a file of complete orders that ends inside the last one. Its count of voters is still right."""
    is_complete = [len(re.findall(r"\d+", line)) > alternatives for _, line in orders]
    if len(orders) > 1 and all(is_complete[:-1]) and not is_complete[-1]:
        cause = f"the order lacks some of the {alternatives} alternatives, so the file may be cut short"
        raise InputError.at(path, orders[-1][0], cause)


def _parts(lines: Lines) -> tuple[dict[str, str], Lines]:
    """Return the header's facts, and the lines of orders."""
    facts = {" ".join(match[1].upper().split()): tidy(match[2]) for _, line in lines if (match := _FACT.match(line))}
    below_titles = dropwhile(lambda numbered: not numbered[1].startswith("#"), lines)
    return facts, [(number, line) for number, line in below_titles if not line.startswith("#")]


def _old_parts(lines: Lines) -> tuple[dict[str, str], Lines]:
    count = int(lines[0][1])
    named = (line.partition(",") for _, line in lines[1 : count + 1])
    facts = {f"ALTERNATIVE NAME {number}": tidy(name) for number, _, name in named}
    if totals := _OLD_TOTALS.fullmatch(lines[count + 1][1]):
        facts["NUMBER VOTERS"] = totals[1]
    return facts, lines[count + 2 :]


def _record(path: Path, number: int, line: str, names: Mapping[str, str]) -> Record:
    if not (match := _ORDER.fullmatch("".join(line.split()).replace(";", ","))):
        raise InputError.at(path, number, f"{shown(line)} is not a count and an order, such as '5: 3,1,{{2,4}}'")
    groups = [re.findall(r"\d+", group) for group in re.findall(r"\{[^}]*\}|\d+", match[2])]
    if unknown := [code for group in groups for code in group if code not in names]:
        raise InputError.at(path, number, f"the header names no alternative {shown(unknown[0])}")
    order = " > ".join(" = ".join(quote_label(names[code]) for code in group) for group in groups)
    return number, [match[1], order or NOTHING]
