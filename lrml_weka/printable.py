"""Users' text in a form that a terminal shows rather than obeys, and that XML can hold."""

import re

# Control characters, those that reverse the text's direction, and the stand-ins for bytes that are not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str, keep: str = "\n\t") -> str:
    """Escape as Python does: `\\x1b`. The characters in `keep` stay."""
    return _UNPRINTABLE.sub(lambda sign: sign[0] if sign[0] in keep else ascii(sign[0])[1:-1], text)
