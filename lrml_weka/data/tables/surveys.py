"""The headers of survey tools: several rows high, and with columns that are no answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from lrml_weka.data.tables.cells import clean, width_of
from lrml_weka.data.tables.headings import parse_heading
from lrml_weka.data.tables.table import Column, folded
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
    "Element ID,Last Seen Question IDs"
)
_SURVEYMONKEY_OWN = _keys(
    "Respondent ID,Collector ID,Start Date,End Date,IP Address,Email Address,First Name,Last Name,Custom Data 1"
)
_SURVEYMONKEY_FILLERS = _keys("Response,Open-Ended Response")
_FORMS_MARKS = _keys("ID,Start time,Completion time")
_FORMS_OWN = _FORMS_MARKS | _keys("Email,Name,Last modified time")
#: Between a question and one of its items.
ITEM_MARK = " - "


@dataclass(frozen=True)
class SurveyHeader:
    name: str
    height: int
    columns: Sequence[Column]


def survey_header(rows: Sequence[Sequence[str]]) -> SurveyHeader | None:
    """The header that starts at the first of these two or three rows, if a survey tool wrote it."""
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
    """Names, questions and, but for workbooks and older exports, import codes."""
    has_codes = any(row and row[0].strip().startswith('{"ImportId"') for row in below)
    pairs = list(zip(names, questions, strict=True))
    repeated = [name for name, question in pairs if _key(name) == _key(question) and _key(name) in _QUALTRICS_OWN]
    if not all(names) or not (has_codes or (len(repeated) > 1 and names != questions)):
        return None
    return SurveyHeader("Qualtrics", 2 + has_codes, [_column(name, _QUALTRICS_OWN, text) for name, text in pairs])


def _surveymonkey(questions: Sequence[str], items: Sequence[str]) -> SurveyHeader | None:
    """A question stands above the first of its items only."""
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
            columns.append(_column(question, frozenset() if item else _SURVEYMONKEY_OWN))
        else:
            caption = f"{question}{ITEM_MARK}{item}"
            columns.append(_column(item if uses[item] == 1 else caption, frozenset(), caption))
    return SurveyHeader("SurveyMonkey", 2, columns)


def _forms(names: Sequence[str]) -> SurveyHeader | None:
    if not all(names) or not _FORMS_MARKS.issubset(map(_key, names[:3])):
        return None
    return SurveyHeader("Microsoft Forms", 1, [_column(name, _FORMS_OWN) for name in names])
