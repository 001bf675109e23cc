"""A description's conclusion. Each sentence claims only what the description's own figures support."""

import math
from collections.abc import Callable, Iterator, Sequence

from lrml_weka.description.results import Description, Effect, Logit, Term

#: Shows a user's name, perhaps shortened.
Shown = Callable[[str], str]
_NAMED_FEATURES = 3


def conclusion_of(found: Description, shown: Shown) -> str:
    sentences = list(_on_label_features(found.logit, shown)) if found.logit else []
    if found.doubt == "winner":
        sentences.append(
            "Which label comes first depends on what it means that a row leaves a label out: "
            "give --unlisted last, absent or unknown."
        )
    elif found.labels:
        sentences += [*_on_the_order(found, shown), *_on_effects(found, shown)]
    return " ".join(sentences) or "No row prefers one option to another."


def _on_label_features(logit: Logit, shown: Shown) -> Iterator[str]:
    if not (terms := logit.strongest_first):
        return
    if not logit.converged or all(one.estimate is None for one in terms):
        yield from logit.problems[: None if logit.converged else 1]
        return
    if lacking := [shown(one.name) for one in terms if one.estimate is None]:
        yield f"The effect of {_some(lacking, 'and')} cannot be estimated; the notes say why."
    clear = [one for one in terms if one.is_clear]
    if not clear:
        yield f"No {'other ' * bool(lacking)}feature of the options clearly changes what is preferred."
    for place, one in enumerate(clear[:_NAMED_FEATURES]):
        start = "Of the options' features, the strongest is" if not place and len(clear) > 1 else "What matters is"
        yield f"{'Next is' if place else start} {shown(one.name)}: {odds_words(one, shown)}."


def odds_words(term: Term, shown: Shown = str) -> str:
    """Return what a feature does to an option's odds of being preferred, all else being equal."""
    change = math.exp(min((term.estimate or 0) * term.step, 700))
    percent = 100 * abs(change - 1)
    effect = f"{'raises' if change > 1 else 'lowers'} the odds by {percent:.{0 if 9.5 < percent < 99 else 1}f}%"
    effect = f"multiplies the odds by {change:.3g}" if change >= 2 or change < 0.001 else effect
    return f"against {shown(term.against)}, it {effect}" if term.against else f"{term.step:,.12g} more {effect}"


def _on_the_order(found: Description, shown: Shown) -> Iterator[str]:
    first, second = map(shown, found.consensus[:2])
    circle = [f"{shown(one.ahead)} beats {shown(one.behind)} {_ratio(one.share)}" for one in found.circle]
    is_leader_in_circle = bool(circle) and found.circle[0].ahead == found.consensus[0]
    if found.favourite is not None:
        yield f"{first} comes first overall, clearly ahead of {second}{' and all others' * (len(found.steps) > 1)}."
    elif not is_leader_in_circle:
        rivals = _some([*map(shown, found.rivals)], "or")
        lead = "leads, but is" if round(found.steps[0].share, 9) > 0.5 else "is"
        yield f"There is no clear favourite: {first} {lead} not clearly ahead of {rivals}."
    if circle:
        start = "There is no favourite, since" if is_leader_in_circle else "Further down,"
        yield f"{start} majorities form a circle: {_some(circle, 'and', 4)}."
    if link := found.weak_link:
        sides = (_some([*map(shown, names)], "and") for names in (link.first, link.second))
        count = f"{link.comparisons:,} comparison{'s' * (link.comparisons > 1)}"
        yield f"Two sets of labels hardly meet, with only {count} between them: {'; '.join(sides)}."
    if found.logit and (side := found.logit.side_advantage):
        share = 1 / (1 + math.exp(-side))
        yield f"Between equals, the first side wins {share:.0%} of the decided comparisons; the order allows for that."


def _on_effects(found: Description, shown: Shown) -> Iterator[str]:
    for effect in found.effects[:1]:
        yield f"Where {shown(effect.condition)}, {shown(effect.label)} stands {movement(effect)}."
    if found.features and not found.effects:
        own = " of the rows" * bool(found.logit and found.logit.strongest_first)
        claim = "changes the rankings much" if found.slight_effects else "clearly changes the rankings"
        yield f"No feature{own} {claim}."


def movement(effect: Effect) -> str:
    return f"{rounded_size(effect)} positions {effect.direction}"


def rounded_size(effect: Effect) -> str:
    return format(abs(effect.size), ".1f" if abs(effect.size) >= 0.095 else ".1g")


def _ratio(share: float) -> str:
    return f"{round(100 * share)}:{100 - round(100 * share)}"


def _some(names: Sequence[str], word: str, most: int = 3) -> str:
    if len(names) > most:
        return f"{', '.join(names[: most - 1])} {word} {len(names) - most + 1} more"
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else names[0]
