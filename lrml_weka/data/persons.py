"""A column of persons that nobody declared. Their rows are not independent, so they are kept together."""

import re

from lrml_weka.data.tables.advice import words_of

_PERSON = re.compile(
    r"(?:person|respondent|resp|participant|subject|subj|individual|household|hh|user|customer|client|consumer|shopper"
    r"|voter|judge|rater|annotator|assessor|panell?ist|taster|reviewer|worker|patient|student|farmer|member)"
    r"(?:id|no|nr|num|number|code|key|name)?|[pu]?id"
)


def is_named_like_a_person(heading: str) -> bool:
    """Return true for `person`, `Respondent ID` and `user_id`, but not for `household_size`."""
    return bool(_PERSON.fullmatch("".join(words_of(heading))))
