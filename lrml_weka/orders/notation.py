"""Preferences as text: `b > a > c`, `a = b > c`, `a > b | c > d`, and `?` for none.

A chain gives all its ordered pairs. Nothing is inferred across chains, so any relation can be written.
"""

import re
from collections.abc import Container, Mapping, Sequence

import numpy as np

from lrml_weka.errors import InputError
from lrml_weka.orders.relations import fits_positions
from lrml_weka.orders.types import Bools, Relations

#: Groups of tied labels, best first.
Chain = list[list[str]]

NOTHING = "?"
_NEEDS_QUOTES = re.compile(r"""[<>≻≺=|"\n\r]|\A['\s]|\s\Z|\A\??\Z""")
_LABEL_AND_SIGN = re.compile(r"""\s*+(?:"((?:[^"]|"")*+)"\s*+|'((?:[^']|'')*+)'\s*+|(?!")([^>≻=|]*+))([>≻=|]|\Z)""")


def quote_label(label: str) -> str:
    return '"' + label.replace('"', '""') + '"' if _NEEDS_QUOTES.search(label) else label


def format_order(relation: Bools, labels: Sequence[str], *, plain: bool = False) -> str:
    """Write an (m, m) relation so that `parse_order` gives it back. The diagonal is ignored.

    `plain` is WEKA-LR's form, which has neither spaces nor `=`.
    """
    return format_orders(relation[None], labels, plain=plain)[0]


def format_orders(relations: Relations, labels: Sequence[str], *, plain: bool = False) -> list[str]:
    """`format_order` for many rows, working out each distinct relation once."""
    names = [quote_label(label) for label in labels]
    tie, beats, also = ("=", ">", "|") if plain else (" = ", " > ", " | ")
    relations = relations & ~np.eye(len(labels), dtype=bool)
    written: dict[bytes, str] = {}
    texts = []
    for relation, is_ranking in zip(relations, fits_positions(relations), strict=True):
        key = relation.tobytes()
        if key not in written:
            groups = _tie_groups(relation) if is_ranking else []
            if is_ranking and not (plain and any(len(group) > 1 for group in groups)):
                text = beats.join(tie.join(names[label] for label in group) for group in groups)
            else:
                text = also.join(beats.join(names[label] for label in chain) for chain in _chains(relation))
            written[key] = text or NOTHING
        texts.append(written[key])
    return texts


def parse_order(text: str, labels: Sequence[str]) -> Bools:
    """The (m, m) relation that a text states. It may hold cycles, as a prediction can."""
    index = {label: number for number, label in enumerate(labels)}
    return relation_of(parse_chains(text, index), index)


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


def relation_of(chains: Sequence[Chain], index: Mapping[str, int]) -> Bools:
    relation = np.zeros((len(index), len(index)), dtype=bool)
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
    return relation


def _bare_group(text: str, known: Container[str]) -> list[str]:
    if text.strip() in known and not all(part.strip() in known for part in text.split("=")):
        return [text.strip()]
    return [_bare_label(part) for part in text.split("=")]


def _bare_label(text: str) -> str:
    if not text.strip():
        raise InputError("a label is missing beside '>', '=' or '|'")
    return text.strip()


def _tie_groups(ranking: Bools) -> list[list[int]]:
    groups: dict[int, list[int]] = {}
    for label, (losses, wins) in enumerate(zip(ranking.sum(axis=0), ranking.sum(axis=1), strict=True)):
        if losses or wins:
            groups.setdefault(losses, []).append(label)
    return [groups[losses] for losses in sorted(groups)]


def _chains(relation: Bools) -> list[list[int]]:
    """Cover the pairs greedily with long chains that state nothing else."""
    best_first: list[int] = np.argsort(relation.sum(axis=0) - relation.sum(axis=1), kind="stable").tolist()
    beats: list[list[bool]] = relation.tolist()
    unwritten = {(above, below) for above, below in np.argwhere(relation).tolist()}
    chains = []
    for pair in ((above, below) for above in best_first for below in best_first):
        if pair not in unwritten:
            continue
        chain = list(pair)
        for label in best_first:
            place = next((at for at, member in enumerate(chain) if not beats[member][label]), len(chain))
            fits = all(beats[label][member] for member in chain[place:])
            if fits and any((label, other) in unwritten or (other, label) in unwritten for other in chain):
                chain.insert(place, label)
        unwritten -= {(above, below) for at, above in enumerate(chain) for below in chain[at + 1 :]}
        chains.append(chain)
    return chains
