"""What the cells of one column are: lists such as `a;b;c;`, `['a', 'b']` or `a b c`, or each one chosen label."""

import ast
import itertools
import json
import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress

from lrml_weka.data.layouts.label_names import code_of
from lrml_weka.data.tables.table import MISSING
from lrml_weka.errors import InputError

#: The mark of cells that are no lists.
WHOLE = ""
#: The marks of lists in brackets, with what joins their members.
BRACKETS = {"[;]": ";", "[,]": ",", "[ ]": r"\s"}
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_IN_BRACKETS = re.compile(r"\[(.*)\]|c?\((.*)\)|\{(.*)\}", re.DOTALL)
#: As numpy writes the members of a list: `np.int64(2)`.
_NUMPY_SCALAR = re.compile(rf"np\.\w++\(({_QUOTED}|[^()]*+)\)")
_ORDER_SIGN = re.compile(r"\S\s*+[>≻=]\s*+\S")
_MOST_WORDS = 200


def list_mark(texts: Sequence[str], is_announced: bool) -> str | None:
    """Return what joins the labels in these distinct cells, or None if they are no choices.

    All but semicolons are too common in text to count unannounced.
    """
    if is_announced and (mark := bracket_mark(texts)):
        return mark
    has_orders = any((">" in text or "≻" in text) and not text.endswith(";") for text in texts)
    for mark in ";," if is_announced else ";":
        if any(mark in text for text in texts) and (is_announced or not has_orders):
            return mark
    if not is_announced or not texts or any(map(_ORDER_SIGN.search, texts)):
        return None
    # These marks also stand inside names, such as `night train`, but the words of a name keep their order.
    return next((mark for mark in "|/\n " if change_places(text.split(mark) for text in texts)), WHOLE)


def bracket_mark(texts: Sequence[str]) -> str | None:
    """Return the mark of lists in brackets, if most cells are such. `(a);(b)` only begins and ends with one."""
    inner = [_without_quoted(match[match.lastindex or 0]) for match in map(_IN_BRACKETS.fullmatch, texts) if match]
    if 2 * sum(not re.match(r"[^\[({]*?[\])}]", text) for text in inner) <= len(texts):
        return None
    return next((f"[{joint}]" for joint in ";," if any(joint in text for text in inner)), "[ ]")


def change_places(lists: Iterable[Sequence[str]]) -> bool:
    """Return whether two members stand in one order in some list, and in the other order in another."""
    seen: set[tuple[str, ...]] = set()
    for members in itertools.islice(lists, 1000):
        pairs = set(itertools.combinations(dict.fromkeys(filter(None, map(str.strip, members[:_MOST_WORDS]))), 2))
        if any(pair[::-1] in seen for pair in pairs):
            return True
        if len(seen) < _MOST_WORDS**2:
            seen |= pairs
    return False


def members_of(text: str, mark: str) -> list[str]:
    if mark in BRACKETS:
        return _bracketed_members(text, BRACKETS[mark]) if text else []
    parts = [code_of(text)] if mark == WHOLE else text.split(mark)
    return [part.strip() for part in parts if part.strip()]


def _bracketed_members(text: str, joint: str) -> list[str]:
    """Return the members of a list as Python, numpy, JSON, R and PostgreSQL write it."""
    if not (match := _IN_BRACKETS.fullmatch(text)):
        raise InputError("is no list in brackets, as the other rows are")
    inner = _NUMPY_SCALAR.sub(r"\1", match[match.lastindex or 0])
    bare = _without_quoted(inner)
    if re.search(r"(?:\A|[,;])\s*+[\[({]|_\s*+:", bare):
        raise InputError("is no plain list of labels, best first; write ties as in a > b = c")
    if text.startswith("{") and (", " in bare or inner.startswith("'")):
        raise InputError("is a set, which has no order; save the labels as a list")
    if "..." in bare.replace(",", " ").split():
        raise InputError("was cut short when it was saved; save the whole list")
    members = re.findall(rf"\s*+((?:{_QUOTED})(?=\s*+(?:\Z|[,;])|\s)|[^{joint}]++)", inner)
    return [label for label in (_unquoted(member.strip()) for member in members) if label]


def _without_quoted(text: str) -> str:
    """Return the text without its quotations. The apostrophe in `it's` opens none."""
    return re.sub(rf"(?<!\w)(?:{_QUOTED})", "_", text)


def _unquoted(member: str) -> str:
    if not re.fullmatch(_QUOTED, member):
        return "" if member in MISSING or member in ("None", "<NA>") else code_of(re.sub(r"\A(\d+)\.\Z", r"\1", member))
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError), warnings.catch_warnings(action="ignore"):
            return str(parse(member)).encode().decode().strip()  # Half a surrogate pair could not be written.
    return member[1:-1].strip()
