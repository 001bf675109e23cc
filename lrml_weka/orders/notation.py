"""Preferences as text: `b > a > c`, `a = b > c`, `a > b | c > d`, and `?` for none.

A chain gives all its ordered pairs. Nothing is inferred across chains, so any relation can be written.
Read, `=` is a tie. Written without `ties`, it joins the labels of a ranking that have no preference between them.
"""

import re
from collections.abc import Container, Mapping, Sequence

import numpy as np

from lrml_weka.errors import InputError
from lrml_weka.orders.chains import covering_chains
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import fits_positions, to_positions
from lrml_weka.orders.types import Bools, Relations

#: Groups of tied labels, best first.
Chain = list[list[str]]

NOTHING = "?"
_NEEDS_QUOTES = re.compile(r"""[<>≻≺=|"\n\r]|\A['\s]|\s\Z|\A\??\Z""")
_LABEL_AND_SIGN = re.compile(r"""\s*+(?:"((?:[^"]|"")*+)"\s*+|'((?:[^']|'')*+)'\s*+|(?!")([^>≻=|]*+))([>≻=|]|\Z)""")


def quote_label(label: str) -> str:
    return '"' + label.replace('"', '""') + '"' if _NEEDS_QUOTES.search(label) else label


def format_order(relation: Bools, labels: Sequence[str], *, plain: bool = False, ties: Bools | None = None) -> str:
    """Write one row's order as text, such as `b > a = c`. A column of orders is read in the same form.

    Parameters
    ----------
    relation : boolean array of shape (m, m)
        [a, b] says that a is preferred to b. The diagonal is ignored.
    labels : list of str
    plain : bool, default=False
        WEKA-LR's form, which has neither spaces nor `=`.
    ties : boolean array of shape (m, m), default=None
        With it, `=` stands only between labels that tie. Without it, also between those that stand alike to all others.

    Returns
    -------
    str
    """
    return format_orders(relation[None], labels, plain=plain, ties=None if ties is None else np.asarray(ties)[None])[0]


def format_orders(
    relations: Relations, labels: Sequence[str], *, plain: bool = False, ties: Relations | None = None
) -> list[str]:
    """`format_order` for many rows, working out each distinct relation once."""
    name = [quote_label(label) for label in labels].__getitem__
    tie, beats, also = ("=", ">", "|") if plain else (" = ", " > ", " | ")
    off_diagonal = ~np.eye(len(labels), dtype=bool)
    relations = relations & off_diagonal
    ties = implied_ties(relations) if ties is None else ties & off_diagonal
    rows = Preferences.of(relations, None if plain else ties)
    written: dict[bytes, str] = {}
    texts = []
    for relation, tied, is_ranking in zip(relations, rows.ties, is_one_chain(rows), strict=True):
        key = relation.tobytes() + tied.tobytes()
        if key not in written:
            chains = [_tie_groups(relation, tied)] if is_ranking else covering_chains(relation, tied)
            text = also.join([beats.join([tie.join(map(name, group)) for group in chain]) for chain in chains])
            written[key] = text or NOTHING
        texts.append(written[key])
    return texts


def implied_ties(relations: Relations) -> Relations:
    """The pairs that would share a position, in the rows that positions can express."""
    return Preferences.from_positions(to_positions(relations)).ties & fits_positions(relations)[:, None, None]


def is_one_chain(rows: Preferences) -> Bools:
    """Which rows are a ranking of some of the labels, with each of their pairs ordered or tied."""
    ranking = Preferences.from_positions(rows.positions())
    return np.asarray(((ranking.relations == rows.relations) & (ranking.ties == rows.ties)).all(axis=(1, 2)))


def parse_order(text: str, labels: Sequence[str]) -> Bools:
    """The (m, m) relation that a text states. It may hold cycles, as a prediction can."""
    index = {label: number for number, label in enumerate(labels)}
    return stated_pairs(parse_chains(text, index), index)[0]


def parse_chains(text: str, known: Container[str] = ()) -> list[Chain]:
    """Split a text into chains. A label in `known` that holds `=` is found even without quotes."""
    if text.strip() in ("", NOTHING):
        return []
    if '"' not in text and "'" not in text:
        return [
            [_bare_group(group, known) for group in chain.split(">")] for chain in text.replace("≻", ">").split("|")
        ]
    chains: list[Chain] = [[[]]]
    start = 0
    while token := _LABEL_AND_SIGN.match(text, start):
        double, single, bare, sign = token.groups()
        if bare is not None:
            chains[-1][-1].append(_bare_label(bare))
        else:
            chains[-1][-1].append(single.replace("''", "'") if double is None else double.replace('""', '"'))
        if not sign:
            return chains
        if sign == "|":
            chains.append([[]])
        elif sign != "=":
            chains[-1].append([])
        start = token.end()
    raise InputError("a quoted label is not closed, or has text after its closing quote")


def stated_pairs(chains: Sequence[Chain], index: Mapping[str, int]) -> tuple[Bools, Bools]:
    """The relation and the ties. A pair that one chain ties and another orders is ordered."""
    relation, equal = np.zeros((2, len(index), len(index)), dtype=bool)
    for chain in chains:
        places: dict[int, int] = {}
        for place, group in enumerate(chain):
            for label in group:
                if label not in index:
                    raise InputError(f"unknown label {label[:60]!r}; the labels are {', '.join(index)}")
                if index[label] in places:
                    raise InputError(f"the label {label!r} is repeated")
                places[index[label]] = place
        positions = np.full(len(index), np.nan)
        positions[list(places)] = list(places.values())
        relation |= positions[:, None] < positions
        equal |= positions[:, None] == positions
    return relation, equal & ~(relation | relation.T | np.eye(len(index), dtype=bool))


def _bare_group(text: str, known: Container[str]) -> list[str]:
    if text.strip() in known and not all(part.strip() in known for part in text.split("=")):
        return [text.strip()]
    return [_bare_label(part) for part in text.split("=")]


def _bare_label(text: str) -> str:
    if not text.strip():
        raise InputError("a label is missing beside '>', '=' or '|'")
    return text.strip()


def _tie_groups(ranking: Bools, ties: Bools) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    counts = zip(ranking.sum(axis=0).tolist(), (ranking | ties).sum(axis=1).tolist(), strict=True)
    for label, (losses, pairs) in enumerate(counts):
        if losses or pairs:
            groups.setdefault(losses, []).append(label)
    return [groups[losses] for losses in sorted(groups)]
