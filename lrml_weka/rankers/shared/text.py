"""Text as numbers: for each label, how far a text's terms speak for it.

A few such scores serve every ranker, where thousands of word counts would drown forests and neighbours.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Feature, Numeric, Rows, Text
from lrml_weka.orders.types import Floats, Ints

HASHES = 2**22
#: Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han, which put no spaces between words.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_WORD = re.compile(f"[^\\s!-/:-@\\[-`{{-~\u2000-\u206f\u3000-\u303f{_UNSPACED}]+")
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_FOLDS = 5
#: The log odds against a term mattering. The rows choose one: low where many terms matter a little.
_DOUBTS = (0, 2, 5, 8, 12)
#: These bound the memory. Past them, a random part of the rows and the commonest terms are learnt from.
_MOST_CELLS, _MOST_TERMS, _CHARACTERS_AT_ONCE = 16_000_000, 60_000, 1_000_000


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Some terms' hashes, and what each adds to each label's score."""

    hashes: Ints
    effects: Floats

    def scores(self, texts: Rows) -> Floats:
        none = np.zeros((0, self.effects.shape[1]))
        return np.vstack([none, *(found[:, self.hashes] @ self.effects for found in terms_in(texts))])


@dataclass(frozen=True, eq=False)
class Terms:
    #: As the data have them.
    sources: tuple[Feature, ...]
    labels: tuple[str, ...]
    #: By the place of its text among the sources.
    lexicons: dict[int, Lexicon]

    @property
    def features(self) -> tuple[Feature, ...]:
        scores = (Numeric(f"{self.sources[at].name} for {label}") for at in self.lexicons for label in self.labels)
        return (*(feature for feature in self.sources if not isinstance(feature, Text)), *scores)

    def encoded(self, x: Rows) -> Floats:
        return self.beside_the_rest(x, [lexicon.scores(x[:, at]) for at, lexicon in self.lexicons.items()])

    def beside_the_rest(self, x: Rows, scores: Sequence[Floats]) -> Floats:
        return np.hstack([np.delete(x, list(self.lexicons), axis=1).astype(np.float64), *scores])


def learn_terms(data: Dataset) -> tuple[Terms, Floats]:
    """With the training rows as numbers, each scored as if it were new."""
    learnt = {at: _learn(data, data.x[:, at]) for at, one in enumerate(data.features) if isinstance(one, Text)}
    terms = Terms(data.features, data.labels, {at: lexicon for at, (lexicon, _) in learnt.items()})
    return terms, terms.beside_the_rest(data.x, [scores for _, scores in learnt.values()])


def _learn(data: Dataset, texts: Rows) -> tuple[Lexicon, Floats]:
    order = np.random.default_rng(0).permutation(len(data))
    found, hashes = _sample(texts[order[: _MOST_CELLS // len(data.labels)]])
    rows, others = np.split(order, [found.shape[0]])
    sample, seen = data.take(rows), dict[str, int]()
    alike = (
        np.array([seen.setdefault(text, len(seen)) for text in texts[rows]]) if data.units is None else data.units[rows]
    )
    folds = np.unique(alike, return_inverse=True)[1] % _FOLDS
    weights = np.ones(len(rows)) if sample.weights is None else sample.weights / sample.weights.mean()
    targets = _balances(sample)
    targets -= np.average(targets, axis=0, weights=weights)

    scores = np.zeros((len(_DOUBTS), *targets.shape), np.float32)
    effects = np.zeros((len(_DOUBTS), len(hashes), len(data.labels)))
    for fold in range(_FOLDS):
        held = found[folds == fold]
        for at, one in enumerate(_effects(found, targets, weights * (folds != fold))):
            scores[at, folds == fold] = held @ one
            effects[at] += one / _FOLDS
    best = int(np.argmax([(one * targets).sum() / (np.linalg.norm(one) or 1) for one in scores]))
    scale = float(scores[best].std()) or 1.0
    telling = np.abs(effects[best]).max(axis=1, initial=0) > 1e-4 * scale
    lexicon = Lexicon(hashes[telling], effects[best, telling] / scale)
    encoded = np.zeros((len(data), len(data.labels)))
    encoded[rows], encoded[others] = scores[best] / scale, lexicon.scores(texts[others])
    return lexicon, encoded


def _effects(found: Any, targets: Floats, weights: Floats) -> Iterator[Floats]:
    """For each doubt: each term's mean target, times the chance that it is more than noise."""
    weighted = targets * weights[:, None]
    sums, counts = found.T @ weighted, (found.T @ weights)[:, None]
    variances = (found.T @ weights**2)[:, None] * targets.var(axis=0)
    evidence = sums**2 / (2 * variances + 1e-12)
    return (sums / (counts + 2) * expit(evidence - doubt) for doubt in _DOUBTS)


def _balances(data: Dataset) -> Floats:
    """Each label's wins minus losses, in each row."""
    pairs, balances = data.truth.pairs, np.zeros((len(data), len(data.labels)))
    np.add.at(balances, (pairs.row, pairs.ahead), ~pairs.tied)
    np.subtract.at(balances, (pairs.row, pairs.behind), ~pairs.tied)
    return balances


def _sample(texts: Rows) -> tuple[Any, Ints]:
    """Which terms the first texts hold, and those terms' hashes. A term that occurs once tells nothing."""
    blocks, counts = [], np.zeros(HASHES, np.int32)
    for block in terms_in(texts):
        blocks.append(block)
        np.add.at(counts, block.indices, 1)
        if sum(one.nnz for one in blocks) > _MOST_CELLS:
            break
    repeated = np.flatnonzero(counts > 1)
    hashes = np.sort(repeated[np.argsort(-counts[repeated], kind="stable")[:_MOST_TERMS]])
    return sparse.vstack([block[:, hashes] for block in blocks], "csr"), hashes


def terms_in(texts: Rows) -> Iterator[Any]:
    """Sparse matrices for batches of the texts, with a 1 for each term that a text holds."""
    from sklearn.feature_extraction.text import HashingVectorizer  # Most data hold no text.

    hashing = HashingVectorizer(
        analyzer=_terms, n_features=HASHES, binary=True, norm=None, alternate_sign=False, dtype=np.float32
    )
    batches = np.cumsum([len(text) + 1 for text in texts]) // _CHARACTERS_AT_ONCE
    return (hashing.transform(part) for part in np.split(texts, np.flatnonzero(np.diff(batches)) + 1) if len(part))


def _terms(text: str) -> list[str]:
    """Words, and where there are no spaces, runs of up to three characters."""
    text = unicodedata.normalize("NFKC", text).casefold().encode(errors="replace").decode()
    runs = _UNSPACED_RUN.findall(text)
    pieces = (run[at : at + size] for run in runs for size in (1, 2, 3) for at in range(len(run) - size + 1))
    return [*_WORD.findall(text), *pieces]
