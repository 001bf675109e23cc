"""Tell the user what to check, without stopping."""

import warnings

from lrml_weka.errors import LrmlWarning


def warn(text: str) -> None:
    warnings.warn(text, LrmlWarning, stacklevel=2)
