"""Messages are written with flags. For a caller in Python, each option's flag becomes its keyword."""

import re
from contextlib import AbstractContextManager

from lrml_weka.data.options import OPTIONS, flag_of
from lrml_weka.errors import reworded

_KEYWORDS = {flag_of(name): name for name in (*OPTIONS, "data_dir")}
# A bare word is a value only after the flag that takes it. Elsewhere the sentence goes on with it.
_CHOICES = "|".join(f"(?<={flag_of(name)}.){choice}" for name, option in OPTIONS.items() for choice in option.choices)
_FLAG = rf"""(?<![\w-])({"|".join(_KEYWORDS)})\b(?:[ =]("(?:[^"\\]|\\.)*+"|{_CHOICES})(?!\w))?( (?=--))?"""
#: A user's own text stands in single quotes, and is passed over.
_QUOTED_OR_FLAG = re.compile(rf"(?<!\w)'[^']*+'|{_FLAG}")


def python_wording() -> AbstractContextManager[None]:
    """Return a context in which errors and warnings name keywords, such as `values="costs"`, in the place of flags."""
    return reworded(lambda text: _QUOTED_OR_FLAG.sub(_keyword, text))


def _keyword(match: re.Match[str]) -> str:
    flag, value, has_next = match.groups()
    if not flag:
        return match[0]
    name = _KEYWORDS[flag]
    if name in OPTIONS and OPTIONS[name].kind == "switch":
        value = "True"
    elif value and value.isalpha():
        value = f'"{value}"'
    return f"{name}={value or ''}{', ' if has_next else ''}"
