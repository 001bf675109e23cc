"""A description's conclusion. Each sentence claims only what the description's own figures support."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from lrml_weka.description.results import Description, Effect, Logit, OfferDoubt, Term

#: Shows a user's name, perhaps shortened.
Shown = Callable[[str], str]
_NAMED_FEATURES = 3


def conclusion_of(found: Description, shown: Shown) -> str:
    answer = _answer(found, shown)
    return f"{answer} {found.persons}" if found.persons else answer


def _answer(found: Description, shown: Shown) -> str:
    if found.offer_doubt:
        return _on_offers(found.offer_doubt, shown)
    features = list(_on_label_features(found, found.logit, shown)) if found.logit else []
    if found.doubt == "winner":
        question = (
            "Which label comes first depends on what it means that a row leaves a label out: "
            "give --unlisted last, absent or unknown."
        )
        return " ".join([question, *features])
    if found.price is not None and not found.willingness_to_pay:
        features.append(_without_payments(found, shown))
    order = [*_on_the_leader(found, shown), *_on_the_order(found, shown)] if found.labels else []
    # Where the model has no constants, its features are the answer.
    is_order_first = found.allows_for and found.logit and found.logit.converged
    sentences = [*order, *features] if is_order_first else [*features, *order]
    if not sentences:
        return "No complete row prefers one option to another."
    return " ".join([*sentences, *_on_effects(found, shown)])


def _on_offers(doubt: OfferDoubt, shown: Shown) -> str:
    case = f"{shown(doubt.column)} is {'blank' if doubt.is_blank else '0 or no'}"
    if doubt.label is None:
        finding = f"none of the {doubt.rows:,} options whose {case} is ever chosen"
    else:
        finding = f"{shown(doubt.label)} is never chosen in the {doubt.rows:,} rows where {case}"
    return (
        f"What is preferred depends on what was on offer, since {finding}: "
        "name the columns that say what was available with offered (--offered)."
    )


def _without_payments(found: Description, shown: Shown) -> str:
    price, terms = shown(found.price or ""), (*found.logit.features, *found.logit.labels) if found.logit else ()
    cause = (
        f"nothing but {price} is in the model"
        if len(terms) == 1
        else f"a higher {price} does not clearly lower the odds"
    )
    return f"There is no willingness to pay, since {cause}."


def _on_label_features(found: Description, logit: Logit, shown: Shown) -> Iterator[str]:
    if not (terms := logit.strongest_first):
        return
    if not logit.converged or all(one.estimate is None for one in terms):
        yield from logit.problems[: None if logit.converged else 1]
        return
    if lacking := [shown(one.name) for one in terms if one.estimate is None]:
        yield f"The effect of {_some(lacking, 'and')} cannot be estimated; the notes say why."
    clear = [column for column in logit.columns if any(one.is_clear and not one.is_none for one in column)]
    if not clear:
        start = "Over all rows together, no" if any(one.split for one in found.effects) else "No"
        yield f"{start} {'other feature' if lacking else 'feature'} of the options clearly changes what is preferred."
    for place, column in enumerate(clear[:_NAMED_FEATURES]):
        start = "Of the options' features, the strongest is" if len(clear) > 1 else "What matters is"
        yield f"{'Next is' if place else start} {shown(column[0].column)}: {_column_words(column, shown)}."


def _column_words(terms: Sequence[Term], shown: Shown) -> str:
    """Return what a column does to the odds. Of categories it takes the best and the worst, whichever is the base."""
    if terms[0].against is None or (len(terms) == 1 and terms[0].category == "yes"):
        return contrast_words(terms[0], shown)
    levels = [(0.0, terms[0].against), *((one.estimate, one.category) for one in terms if one.estimate is not None)]
    (low, worst), (high, best) = min(levels), max(levels)
    return contrast_words(replace(terms[0], estimate=high - low, category=best, against=worst), shown)


def contrast_words(term: Term, shown: Shown) -> str:
    """Return what a step in a feature does to an option's odds of being preferred, all else being equal."""
    step = (
        f"{shown(term.category or '')} instead of {shown(term.against)}" if term.against else f"{term.step:,.12g} more"
    )
    return f"{step} {_odds_change(term)}"


def odds_words(term: Term, shown: Shown = str) -> str:
    """Return the same for a table, whose row already names the category."""
    if term.against and term.name != term.column:
        return f"against {shown(term.against)}, it {_odds_change(term)}"
    return contrast_words(term, shown)


def _odds_change(term: Term) -> str:
    change = math.exp(min((term.estimate or 0) * term.step, 700))
    if change >= 2 or change < 0.001:
        return f"multiplies the odds by {change:.3g}"
    size = 100 * abs(change - 1)
    return f"{'raises' if change > 1 else 'lowers'} the odds by {size:.{0 if 9.5 < size < 99 else 1}f}%"


def _on_the_leader(found: Description, shown: Shown) -> Iterator[str]:
    (first, second), leader = map(shown, found.consensus[:2]), found.labels[0]
    equal = f"at equal {_some(_features_held_equal(found, shown), 'and')}" if found.allows_for else ""
    lead, is_ahead = "leads", round(found.steps[0].share, 9) > 0.5
    if found.ranked_by == "value" and (mean := leader.adjusted_value):
        best = "lowest" if found.values == "costs" else "highest"
        lead = f"has the {best} {value_heading(found).lower()} ({amount(mean.value)})"
        is_ahead = found.labels[1].adjusted_value is None or found.labels[1].adjusted_value.value != mean.value
    if found.favourite is not None:
        claim = f"{first} {lead}" if found.ranked_by == "value" else f"{first} comes first"
        where = f" {equal}" if equal else "" if found.ranked_by == "value" else " overall"
        yield f"{claim}{where}, clearly ahead of {second}{' and all others' if found.steps[1:] else ''}."
    elif not (found.circle and found.circle[0].ahead == leader.label):
        rivals, start = _some([*map(shown, found.rivals)], "or"), f"There is no clear favourite {equal}".rstrip()
        yield f"{start}: {first} {f'{lead}, but is' if is_ahead else 'is'} not clearly ahead of {rivals}."
    if found.ranked_by == "value" and leader.first_share:
        winner = max(found.labels, key=lambda one: round(one.first_share.value, 9) if one.first_share else 0)
        if winner is not leader and winner.first_share and winner.mean_value is not None:
            yield (
                f"{shown(winner.label)} wins more rows ({winner.first_share.value:.0%} against "
                f"{leader.first_share.value:.0%}), and its mean {value_noun(found)} is {amount(winner.mean_value)}."
            )
    if found.raw_consensus[0] != leader.label:
        yield f"Without allowing for {allowance(found, shown)}, {shown(found.raw_consensus[0])} leads."


def _on_the_order(found: Description, shown: Shown) -> Iterator[str]:
    if circle := [f"{shown(one.ahead)} beats {shown(one.behind)} {_ratio(one.share)}" for one in found.circle]:
        start = "There is no favourite, since" if found.circle[0].ahead == found.consensus[0] else "Further down,"
        yield f"{start} majorities form a circle: {_some(circle, 'and', 4)}."
    if link := found.weak_link:
        sides = (_some([*map(shown, names)], "and") for names in (link.first, link.second))
        count = counted(link.comparisons, "comparison")
        yield f"Two sets of labels hardly meet, with only {count} between them: {'; '.join(sides)}."
    if found.ties:
        share = f"{percent(found.ties / found.rows)} of the comparisons ({found.ties:,} of {found.rows:,}) are ties"
        won = found.labels[0].first_share if found.extent == "comparisons" else None
        yield (
            f"{share}, and {shown(found.consensus[0])} wins {won.value:.0%} of its decided ones."
            if won
            else f"{share}."
        )
    if found.logit and (side := found.logit.side_advantage):
        chance = 1 / (1 + math.exp(-side))
        yield f"Between equals, the first side wins {chance:.0%} of the decided comparisons; the order allows for that."


def _on_effects(found: Description, shown: Shown) -> Iterator[str]:
    for effect in found.effects[:1]:
        if split := effect.split:
            here = f"where {shown(effect.condition)}, {contrast_words(split.inside, shown)}"
            there = f"where {shown(split.otherwise)}, it {_odds_change(split.outside)}"
            yield f"The effect of {shown(split.inside.column)} depends on {shown(effect.feature)}: {here}; {there}."
        else:
            yield f"Where {shown(effect.condition)}, {shown(effect.label)} stands {movement(effect)}."
    if found.features and not found.effects:
        subject = "feature of the rows" if found.logit and found.logit.strongest_first else "feature"
        outcome = "the rankings" if found.labels else "what is preferred"
        claim = f"changes {outcome} much" if found.slight_effects else f"clearly changes {outcome}"
        yield f"No {subject} that could be tested {claim}." if found.untested else f"No {subject} {claim}."


def allowance(found: Description, shown: Shown) -> str:
    """Return what the order allows for, and the raw order does not."""
    sides = ["the first side"] if found.logit and found.logit.has_sides else []
    return _some([*_features_held_equal(found, shown), *sides], "and")


def _features_held_equal(found: Description, shown: Shown) -> list[str]:
    return [*map(shown, found.allows_for)] if len(found.allows_for) <= 2 else ["features"]


def value_noun(found: Description) -> str:
    return "cost" if found.values == "costs" else "score"


def is_value_adjusted(found: Description) -> bool:
    """Return whether the figure that the order follows differs from the plain mean cost or score."""
    return bool(found.allows_for) or found.extent != "complete"


def value_heading(found: Description) -> str:
    return f"{'Adjusted' if is_value_adjusted(found) else 'Mean'} {value_noun(found)}"


def amount(number: float) -> str:
    """Return three significant digits, or all that stand before the point."""
    return f"{number:,.0f}" if 999.5 <= abs(number) < 1e12 else f"{number:z#.3g}".removesuffix(".")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.095 or 0.995 <= share < 1 else f"{share:.0%}"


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
