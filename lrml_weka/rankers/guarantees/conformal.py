"""Any ranker, with a shortlist, an order and intervals that each hold for a single row with a chosen probability."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

import numpy as np

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.truth import Truth
from lrml_weka.errors import InputError
from lrml_weka.measures.coverage import best_labels
from lrml_weka.orders.answers import Answers, Shortlists
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import transposed
from lrml_weka.orders.tables import DECODERS
from lrml_weka.orders.types import Bools, Floats, Ints
from lrml_weka.rankers.answering import batches_of_answers, batches_of_bits, decoded, new_rows
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.guarantees import conformal_cuts, value_intervals
from lrml_weka.rankers.guarantees.base import Guarded
from lrml_weka.rankers.guarantees.held_out import Units, ranks_all
from lrml_weka.rankers.guarantees.statements import RowGuarantee, percent
from lrml_weka.rankers.training import trained_copy

#: Those that can leave a pair open without calling it a tie.
_DECODERS = [name for name, decoder in DECODERS.items() if decoder.can_abstain and not decoder.states_ties]


class ConformalRanker(Guarded):
    """Gives each row a shortlist, a partial order and intervals, each of which holds with probability `coverage`.

    The shortlist holds a best label, the order of `predict_relations` has no wrong pair, and every label's position
    lies in its interval. The probability is over the training sample and a new row from the same source. Rows that
    share a group or an ID count as one. With too few, `fit` raises `InputError` and says how many it needs.

    Parameters
    ----------
    ranker : ranker
        Any ranker with no threshold, and the decoder "pairwise", "transitive" or "acyclic". It is not trained on
        the held-out rows.
    coverage : float, default=0.9
        Above 0 and below 1.
    within : float, default=None
        A label counts as a best one if its cost or score is this near the best. The data must have values.
        Durations count in milliseconds.
    held_out : int or float, default=None
        The number or share of rows to hold out; of groups or IDs, where there are any. By default a quarter, but no
        more than 2,000 or 100 / (1 - `coverage`), whichever is larger.
    seed : int, default=1
        Seeds the choice of those rows.

    Attributes
    ----------
    guarantee_ : object
        With the `sentence`, and the number `held_out`.
    ranker_ : ranker

    References
    ----------
    V. Vovk, A. Gammerman and G. Shafer, Algorithmic Learning in a Random World, 2005.

    Examples
    --------
    >>> from lrml_weka import MultiLabelRanker, load_dataset
    >>> X, y = load_dataset("wine")
    >>> ConformalRanker(MultiLabelRanker()).fit(X, y).predict_shortlist(X[:1])
    array([[ True, False, False]])
    """

    _kind, _asked_by = RowGuarantee, "coverage (--coverage)"
    guarantee_: RowGuarantee

    def __init__(
        self,
        ranker: Any,
        coverage: float = 0.9,
        within: float | None = None,
        *,
        held_out: float | None = None,
        seed: int = 1,
    ) -> None:
        self.ranker = ranker
        self.coverage = coverage
        self.within = within
        self.held_out = held_out
        self.seed = seed

    def predict_shortlist(self, X: Any) -> Bools:
        """Predict which labels to try, so that a best one is among them.

        Parameters
        ----------
        X : array, data frame or Dataset
            New rows. Named columns are matched by name.

        Returns
        -------
        ndarray of bool, shape (rows, m)
            True for the labels on a row's shortlist, which is never empty.
        """
        return np.concatenate([self._shortlists_from(predicted).members for predicted in self._batches(X)])

    def predict_intervals(self, X: Any) -> Ints:
        """Predict between which positions each label stands.

        Parameters
        ----------
        X : array, data frame or Dataset
            New rows. Named columns are matched by name.

        Returns
        -------
        ndarray of int, shape (rows, m, 2)
            Each label's best and worst position, both included. 1 is best, and 0 marks a label that is not on offer.
        """
        return np.concatenate([answers.intervals for answers in batches_of_answers(self, X)])

    def predict_value_intervals(self, X: Any) -> Floats:
        """Predict a range for each label's cost or score. It holds for cells like those that were measured.

        It holds for a row's first choice, for its second, and so on. No range passes the training values.

        Parameters
        ----------
        X : array, data frame or Dataset
            New rows. Named columns are matched by name.

        Returns
        -------
        ndarray of shape (rows, m, 2)
            The lower and the upper end. NaN for a label that is not on offer.
        """
        batches = [answers.value_intervals for answers in batches_of_answers(self, X)]
        if batches[0] is None:
            raise InputError("intervals for values need RegretRanker, fitted by this release on costs or scores")
        return np.concatenate(batches)  # type: ignore[arg-type]

    def check_settings(self, labels: int) -> None:
        self._check_shares(coverage="0.9 for 90%")
        if self.within is not None:
            checks.number("within", self.within, 0)
        super().check_settings(labels)

    def decode(self, predicted: PairBits) -> Preferences:
        wrapped = self._wrapped()
        if self.threshold is not None or self.decoder not in _DECODERS:
            return decoded(wrapped, predicted)
        return _order_above(wrapped, predicted, self.guarantee_.pair_cut if self.guarantee_.holds else math.inf)

    def _batches(self, X: Any) -> Iterator[PairBits]:
        return (predicted for _, predicted in batches_of_bits(self, new_rows(self, X)))

    def _judge(self, wrapped: Ranker, units: Units) -> tuple[Ranker, RowGuarantee]:
        coverage, within = float(self.coverage), None if self.within is None else float(self.within)
        needed = conformal_cuts.units_needed(coverage)
        usual = min(len(units) / 4, max(2000, 100 / (1 - coverage)))
        held = units.drawn[: self._held_out_count(units, max(usual, min(needed, len(units) // 2)))]
        basis = wrapped.decoder, wrapped.protocol, len(held), coverage, within
        if len(held) < needed:
            return trained_copy(wrapped, units.data), RowGuarantee(
                False, self._refusal(units, len(held), needed), *basis
            )
        train, sample = units.without(held), units.sample(held)
        ranker = trained_copy(wrapped, train)
        batches = list(sample.predicted(ranker))
        scores = np.hstack([_scores(ranker, predicted, truth, within) for predicted, truth in batches])
        # A row that knows few pairs can show few errors. So where enough rows know all, they must be covered too.
        complete = ranks_all(sample.data.truth)
        if not complete.all():  # One choice between two offers is complete, but says nothing of longer orders.
            complete &= (sample.data.truth.ordered + sample.data.truth.tied > 1) | (len(units.data.labels) == 2)
        checked = sample.take(complete).units >= needed
        judges = [np.ones_like(complete), complete] if checked else [np.ones_like(complete)]
        pair_cut, label_cut = (
            max(conformal_cuts.cut_for(kind[rows], sample.take(rows).shares, coverage) for rows in judges)
            for kind in scores
        )
        on_values: dict[str, Any] = {}
        firsts_checked = False
        if batches[0][0].values is not None:
            answers = (Answers(_order_above(ranker, predicted, pair_cut), predicted) for predicted, _ in batches)
            expected, choices = map(np.vstack, zip(*((one.values, one.choices) for one in answers), strict=True))
            on_values, firsts_checked = value_intervals.calibrate(expected, choices, sample, train, units, coverage)
        sentence = self._sentence(units, checked, bool(on_values), firsts_checked)
        return ranker, RowGuarantee(True, sentence, *basis, pair_cut, label_cut, **on_values)

    def _sentence(self, units: Units, checked_by_complete_rows: bool, has_values: bool, firsts_checked: bool) -> str:
        row = "a new row" if units.are_rows else f"a row of a new {units.noun}"
        unit = " milliseconds" if units.data.schema.values_are_durations else ""
        best = "a best label" if self.within is None else f"a label within {self.within:g}{unit} of the best"
        words = [
            f"For {row} from the same source, each of these holds with probability {percent(self.coverage)}: "
            f"its shortlist has {best}, its order has no wrong pair, and every label's position lies in its interval."
        ]
        if firsts_checked:
            words.append("So does each value's interval, the first choice's too, for cells like the measured ones.")
        elif has_values:
            words.append(
                f"Too few held-out {units.noun}s have a value for their first choice, so the values' intervals rest on "
                "the nearest choices that have one, and may hold less often."
            )
        if not units.are_rows:
            words.append(units.weighing)
        if not checked_by_complete_rows:
            words.append(
                "Too few rows rank all labels, so this is only about the labels and pairs that a row like these "
                "records. Against a complete ranking, the order and the intervals hold less often."
            )
        return " ".join(words)

    def _refusal(self, units: Units, held: int, needed: int) -> str:
        start = f"A coverage of {percent(self.coverage)} needs {needed:,} held-out {units.noun}s"
        if self.held_out is not None:
            return f"{start}, and held_out={self.held_out:g} gives {held:,} of the {len(units):,}."
        lower = math.floor(100 * held / (held + 1)) / 100
        return (
            f"{start}, so {max(2 * needed, needed + 2):,} {units.noun}s with an order in all, and there are "
            f"{len(units):,}." + (f" Those allow coverage={lower:g} (--coverage {lower:g})." if lower else "")
        )

    def _void_sentence(self) -> str:
        return (
            f"The guarantee of {percent(self.guarantee_.coverage)} for each row no longer holds: "
            f"it was made for the decoder {self.guarantee_.decoder}, with no threshold but its own."
        )

    def _could_have_made(self, statement: RowGuarantee) -> bool:
        cuts_made = all(isinstance(cut, float) and 0 <= cut < 100 for cut in (statement.pair_cut, statement.label_cut))
        asked = (statement.coverage, statement.within) == (self.coverage, self.within)
        values_fit = value_intervals.are_sound(statement, len(self.labels_))
        return cuts_made and values_fit and asked and statement.decoder in _DECODERS

    def _check_data(self, data: Dataset) -> None:
        super()._check_data(data)
        if self.decoder not in _DECODERS:
            raise InputError(
                f"the decoder {self.decoder} cannot leave a pair open, which coverage (--coverage) needs: "
                f"use {', '.join(_DECODERS)}"
            )
        if self.within is not None and not data.truth.values:
            raise InputError(
                f"within (--within) is an amount of cost or score, and {data.name} has only rankings: "
                "leave it out, or read the data with values='costs' or 'scores' (--values)"
            )

    def _completed(self, answers: Answers) -> Answers:
        shortlists = self._shortlists_from(cast(PairBits, answers.predicted))
        ends = value_intervals.intervals_of(answers, self.guarantee_)
        return replace(answers, shortlists=shortlists, value_intervals=ends)

    def _shortlists_from(self, predicted: PairBits) -> Shortlists:
        made = self.guarantee_
        cut = made.label_cut if made.holds else math.inf
        doubts = conformal_cuts.doubts(predicted.pair_confidences(), predicted.offered)
        return Shortlists((doubts <= cut) & np.isfinite(doubts), made.within)


def _edges(ranker: Ranker, predicted: PairBits, confidences: Floats) -> Floats:
    return conformal_cuts.edge_strengths(decoded(ranker, predicted).relations, confidences)


def _order_above(ranker: Ranker, predicted: PairBits, cut: float) -> Preferences:
    return Preferences.of(conformal_cuts.order_above(_edges(ranker, predicted, predicted.pair_confidences()), cut))


def _scores(ranker: Ranker, predicted: PairBits, truth: Truth, within: float | None) -> Floats:
    """Return, in shape (2, rows), the strength of a row's strongest wrong pair and its likeliest best label's doubt."""
    confidences = predicted.pair_confidences()
    strengths = conformal_cuts.order_strengths(_edges(ranker, predicted, confidences))
    wrong = strengths * transposed(truth.dense.relations)
    doubts = conformal_cuts.doubts(confidences, predicted.offered)
    doubts = np.where(best_labels(truth.dense, truth.values, within), doubts, np.inf)
    return np.stack([wrong.max(axis=(1, 2)), doubts.min(axis=1)])
