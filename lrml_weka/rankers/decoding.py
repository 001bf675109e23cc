"""From a ranker's bits to all that it says of a row."""

from collections.abc import Sequence
from functools import singledispatch

from lrml_weka.orders.answers import Answers, Shortlists
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.tables import DECODERS, PROTOCOLS
from lrml_weka.rankers import checks
from lrml_weka.rankers.hooks import AnyRanker, Hook, call

CURVE_THRESHOLDS = (None, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.99, 1.0)


@Hook
def check_reading(ranker: AnyRanker) -> None:
    checks.one_of("decoder", ranker.decoder, DECODERS)
    checks.one_of("protocol", ranker.protocol, PROTOCOLS)
    if ranker.threshold is not None:
        checks.number("threshold", ranker.threshold, 0, 1)


@Hook
def states_ties(ranker: AnyRanker) -> bool:
    """Whether the pairs that it leaves unordered are ties, rather than abstentions."""
    return DECODERS[ranker.decoder].states_ties


@Hook
def curve_thresholds(ranker: AnyRanker) -> Sequence[float | None]:
    return CURVE_THRESHOLDS if DECODERS[ranker.decoder].can_abstain else [None]


@singledispatch
def shortlists(ranker: AnyRanker, predicted: PairBits) -> Shortlists | None:
    """None from a ranker that gives no guarantee for single rows."""
    return None


def answers(ranker: AnyRanker, predicted: PairBits) -> Answers:
    return Answers(call(ranker, "decode", predicted), predicted, shortlists(ranker, predicted))
