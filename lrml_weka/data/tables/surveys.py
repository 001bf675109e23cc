"""The headers of survey tools: several rows high, and with columns that are no answers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lrml_weka.data.tables.headings import parse_heading
from lrml_weka.data.tables.spelling import clean, width_of
from lrml_weka.data.tables.table import MISSING, Column, Table, folded
from lrml_weka.errors import InputError


def _keys(names: str) -> frozenset[str]:
    return frozenset(_key(name) for name in names.split(","))


def _key(name: str) -> str:
    return folded(name).replace(" ", "").replace("_", "")


_QUALTRICS_OWN = _keys(
    "StartDate,EndDate,Status,IPAddress,Progress,Duration (in seconds),Finished,RecordedDate,ResponseId,"
    "RecipientLastName,RecipientFirstName,RecipientEmail,ExternalReference,ExternalDataReference,LocationLatitude,"
    "LocationLongitude,DistributionChannel,UserLanguage,Q_RecaptchaScore,Q_RelevantIDDuplicate,"
    "Q_RelevantIDDuplicateScore,Q_RelevantIDFraudScore,Q_RelevantIDLastStartDate,Q_BallotBoxStuffing,Last Seen Flow "
    "Element ID,Last Seen Question IDs,ResponseSet,LocationAccuracy"
)
_SURVEYMONKEY_OWN = _keys(
    "Respondent ID,Collector ID,Start Date,End Date,IP Address,Email Address,First Name,Last Name,Custom Data 1"
)
_SURVEYMONKEY_FILLERS = _keys("Response,Open-Ended Response")
_FORMS_MARKS = _keys("ID,Start time,Completion time")
_FORMS_OWN = _FORMS_MARKS | _keys("Email,Name,Last modified time")
#: Between a question and one of its items.
ITEM_MARK = " - "
#: The value of a tick box that was left empty.
UNTICKED = "(not ticked)"
_IMPORT_CODE = re.compile(r"""\s*+\{["']ImportId["']""")
#: The order in which a question's items were shown.
_DISPLAY_ORDER = re.compile(r".+_DO(?:_.+)?|DO-(?:Q|BL|BR)-.+", re.IGNORECASE)


@dataclass(frozen=True)
class SurveyHeader:
    name: str
    height: int
    columns: Sequence[Column]


def survey_header(rows: Sequence[Sequence[str]]) -> SurveyHeader | None:
    """Return the header that starts at the first of these two or three rows, if a survey tool wrote it."""
    width = max(width_of(rows[0]), width_of(rows[1]))
    if width < 2 or not rows[0] or not rows[0][0].strip()[:1].isalpha():
        return None
    first, second = ([clean(cell) or "" for cell in [*row, *[""] * width][:width]] for row in rows[:2])
    try:
        return _qualtrics(first, second, rows[2:]) or _surveymonkey(first, second) or _forms(first)
    except InputError:
        return None


def _column(heading: str, own: frozenset[str], caption: str = "") -> Column:
    return replace(
        parse_heading(heading), caption=caption.replace(" – ", ITEM_MARK), is_bookkeeping=_key(heading) in own
    )


def _qualtrics(names: Sequence[str], questions: Sequence[str], below: Sequence[Sequence[str]]) -> SurveyHeader | None:
    """Return Qualtrics's header: a row of names, one of questions, and in newer CSV files one of import codes."""
    has_codes = any(row and _IMPORT_CODE.match(row[0]) for row in below)
    pairs = list(zip(names, questions, strict=True))
    repeated = [name for name, question in pairs if _key(name) == _key(question) and _key(name) in _QUALTRICS_OWN]
    # The oldest exports head their own columns V1, V2, …
    is_numbered = (names[0], _key(questions[0])) == ("V1", "responseid")
    if not all(names) or not (has_codes or is_numbered or (len(repeated) > 1 and names != questions)):
        return None
    if is_numbered or "responseset" in map(_key, names):
        questions = _with_item_marks(names, questions)
    # What was typed beside an item such as "Other" has that item's name and `_TEXT`.
    extras = {f"{name}_{end}" for name in names for end in ("TEXT", "text")}
    extras |= {name for name in names if _DISPLAY_ORDER.fullmatch(name)}
    extras |= {name for name in names if is_numbered and re.fullmatch("V[0-9]+", name)}
    own = _QUALTRICS_OWN.union(map(_key, extras.intersection(names)))
    columns = [_column(name, own, question) for name, question in zip(names, questions, strict=True)]
    return SurveyHeader("Qualtrics", 2 + has_codes, columns)


def _with_item_marks(names: Sequence[str], questions: Sequence[str]) -> list[str]:
    """Return the questions with `ITEM_MARK` before each item, where older exports have a bare hyphen."""
    grids: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        if match := re.fullmatch(r"(.+)_[0-9]+", name):
            grids.setdefault(match[1], []).append(at)
    marked = list(questions)
    for grid in grids.values():
        first = questions[grid[0]]
        hyphens = [at for at, sign in enumerate(first[:1000]) if sign == "-"]
        ends = [end for end in hyphens if end and all(questions[at].startswith(first[: end + 1]) for at in grid)]
        if len(grid) > 1 and ends and ITEM_MARK not in first[: ends[-1] + 2]:
            for at in grid:
                marked[at] = f"{first[: ends[-1]].rstrip()}{ITEM_MARK}{questions[at][ends[-1] + 1 :].lstrip()}"
    return marked


def _surveymonkey(questions: Sequence[str], items: Sequence[str]) -> SurveyHeader | None:
    """Return SurveyMonkey's header, in which a question stands above the first of its items only."""
    if items[0] or not all(question or item for question, item in zip(questions, items, strict=True)):
        return None
    has_fillers = any(_key(item) in _SURVEYMONKEY_FILLERS for item in items)
    if not has_fillers and (_key(questions[0]) != "respondentid" or all(questions)):
        return None
    uses = Counter([*items, *questions])
    columns, question = [], ""
    for heading, item in zip(questions, items, strict=True):
        question = heading or question
        if not item or _key(item) in _SURVEYMONKEY_FILLERS:
            columns.append(_column(question, frozenset() if item else _SURVEYMONKEY_OWN, question))
        else:
            columns.append(_item_column(question, item, uses))
    return SurveyHeader("SurveyMonkey", 2, columns)


def grouped_columns(groups: Sequence[str], items: Sequence[str]) -> list[Column | None]:
    """Return the columns of a header whose upper row names groups of them. A column may have either name alone."""
    uses = Counter([*items, *groups])
    return [
        _item_column(group, item, uses) if group and item else parse_heading(group or item) if group or item else None
        for group, item in zip(groups, items, strict=True)
    ]


def _item_column(question: str, item: str, uses: Counter[str]) -> Column:
    caption = f"{question}{ITEM_MARK}{item}"
    return _column(item if uses[item] == 1 else caption, frozenset(), caption)


def tick_box_values(table: Table, index: int) -> tuple[str, str] | None:
    """Return the two values of a tick box, which is a question's item whose cells hold one answer or nothing."""
    if ITEM_MARK in table.columns[index].caption and len(texts := table.coded(index)[0]) == 2 and None in texts:
        tick = texts[0] or texts[1]
        if tick and tick != UNTICKED and tick not in MISSING:
            return UNTICKED, tick
    return None


def _forms(names: Sequence[str]) -> SurveyHeader | None:
    if not all(names) or not _FORMS_MARKS.issubset(map(_key, names[:3])):
        return None
    return SurveyHeader("Microsoft Forms", 1, [_column(name, _FORMS_OWN) for name in names])
