"""Users' text in a form that a terminal shows rather than obeys, that XML can hold, or that a shell takes whole."""

import re
import shlex
import sys
from collections.abc import Iterable

# Control characters, those that reverse the text's direction, and the stand-ins for bytes that are not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
#: A word that neither cmd.exe nor PowerShell takes apart. A comma would make a list in PowerShell.
_PLAIN_ON_WINDOWS = re.compile(r"[\w.:/\\=+-]+")


def printable(text: str, keep: str = "\n\t") -> str:
    """Escape as Python does: `\\x1b`. The characters in `keep` stay."""
    return _UNPRINTABLE.sub(lambda sign: sign[0] if sign[0] in keep else ascii(sign[0])[1:-1], text)


def shell_line(words: Iterable[str]) -> str:
    """Return the words as one types them in this system's shell."""
    return " ".join(map(_quoted_for_windows if sys.platform == "win32" else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """Return a word for cmd.exe and PowerShell. `subprocess.list2cmdline` would leave `a>b` and `a&b` unquoted."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes count double before a quote, also before the closing one.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
