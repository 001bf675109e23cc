"""ARFF's words and quotes, as Weka's tokenizer has them."""

import re

from lrml_weka.errors import InputError

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# Weka ends a word at a quote. Here only a quote at its start opens one, so a bare `it's` is a word.
_TOKEN = re.compile(rf"""{QUOTED}|[{{}},]|%.*|['"]|[^\x00-\x20{{}},%]+""", re.DOTALL)
_NEEDS_QUOTES = re.compile(r"""[\s\x00-\x20{},%'"\\]|\A\??\Z|\A@""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|u001E|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "u001E": "\x1e"}
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\000"})


def scan(line: str) -> list[re.Match[str]]:
    """Return a line's words, quoted strings, braces and commas, up to a comment."""
    found = []
    for token in _TOKEN.finditer(line):
        if token.group() in ("'", '"'):
            raise InputError(f"a quote ({token.group()}) is not closed")
        if not token.group().startswith("%"):
            found.append(token)
    return found


def words(line: str) -> list[str]:
    """Return a line's tokens without the commas, which ARFF counts as white space."""
    return [token.group() for token in scan(line) if token.group() != ","]


def quote(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'" if _NEEDS_QUOTES.search(text) else text


def unquote(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token
    return _ESCAPE.sub(_unescape, token[1:-1])


def value_list(tokens: list[str]) -> tuple[str, ...]:
    """Return the values of `{a, b, c}`."""
    inner = tokens[1:-1]
    if tokens[:1] != ["{"] or tokens[-1:] != ["}"] or {"{", "}"} & set(inner):
        raise InputError("expected a list of values such as {a,b,c}, and nothing after it")
    values: dict[str, None] = {}
    for value in map(unquote, inner):
        if value in values:
            raise InputError(f"the value {value!r} is listed twice; a name with spaces needs quotes")
        values[value] = None
    return tuple(values)


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code, 8)) if code[0] in "01234567" else _ESCAPED.get(code, code)
