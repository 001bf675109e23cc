"""Make a ranker from words: a learner's name or import path, and settings."""

import inspect
import json
import shlex
import sys
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from sklearn.base import clone

from lrml_weka.errors import InputError
from lrml_weka.rankers import registry
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.foreign import as_ranker
from lrml_weka.rankers.settings import all_settings, short_name, with_decoding

#: Settings with a flag of their own. One flag serves many learners, and those without a use for it ignore it.
SHARED_SETTINGS = ("base", "ridge", "trees", "weka", "engine", "unranked", "seed", "n_jobs", *registry.DECODING)
#: By the setting that asks for a guarantee: its class, and all its settings.
_GUARANTEES = {
    "max_error": ("CertifiedRanker", ("max_error", "confidence", "held_out")),
    "coverage": ("ConformalRanker", ("coverage", "within", "held_out")),
}
_OF_THE_THESIS = {"base", "ridge", "trees", "weka", "engine", "chain", "unranked", "protocol"}
_WORDS = {"None": None, "True": True, "False": False}
Settings = Mapping[str, Any]


def build(learner: str, flags: Settings, options: Settings | None = None) -> Ranker:
    """A flag of None keeps the ranker's default. An ensemble hands on what it does not take itself.

    Options are meant for this very learner, so only they reach the constructor of a foreign one.
    """
    flags, options = {name: value for name, value in flags.items() if value is not None}, dict(options or {})
    # A user's ranker may have an option of the second name.
    given = flags.keys() | (options.keys() - {"coverage"} if is_import_path(learner) else options.keys())
    if asked := [name for name in _GUARANTEES if name in given]:
        if len(asked) > 1:
            raise InputError("max_error (--max-error) and coverage (--coverage) are two guarantees: ask for one")
        return _guaranteed(asked[0], learner, flags, options)
    for idle, needed in (("confidence", "max-error"), ("within", "coverage")):
        if idle in flags:
            raise InputError(f"--{idle} goes with --{needed}")
    if is_import_path(learner):
        return _imported_ranker(learner, flags, options)
    if learner not in registry.LEARNERS and not learner.startswith(registry.MEKA_PREFIX):
        raise InputError(
            f"unknown learner {learner!r}: use {', '.join(registry.LEARNERS)}, "
            "a MEKA command line such as meka.classifiers.multilabel.CC, or package.module:Class"
        )
    ranker = registry.ranker_class(registry.LEARNERS.get(learner, registry.LEARNERS["br"]))()
    own = all_settings(ranker).keys() - {"learner", "ranker"}
    if "learner" in all_settings(ranker):
        ranker.set_params(learner=learner)
    if "ranker" in all_settings(ranker):
        left_flags, left_options = ({n: v for n, v in given.items() if n not in own} for given in (flags, options))
        member = str(left_options.pop("ranker", None) or left_flags.pop("ranker", "rpc"))
        ranker.set_params(ranker=build(member, {"base": "logistic", **left_flags}, left_options))
        flags, options = ({n: v for n, v in given.items() if n in own} for given in (flags, options))
    return _configured(ranker, learner, own, {**flags, **options})


def default_learner(flags: Settings, options: Settings) -> str:
    """Return br where a setting of the thesis's method is given, and else auto."""
    given = {name.partition("__")[0] for name, value in {**flags, **options}.items() if value is not None}
    return "br" if given & _OF_THE_THESIS else "auto"


def parse(text: str, flags: Settings) -> Ranker:
    """A learner followed by its options, as in 'br trees=100'."""
    try:
        learner, *options = shlex.split(text)
    except ValueError as error:
        raise InputError(f"a ranker is written like 'br trees=100 decoder=total', not {text!r}") from error
    return build(learner, flags, parse_options(options))


def line_up(
    learners: Sequence[str],
    sweeps: Mapping[str, Sequence[Any]],
    singles: Sequence[str],
    fixed: Settings,
    options: Settings | None = None,
) -> list[Ranker]:
    """Every learner with every combination of the sweeps and with the options, then those written out singly."""
    if options and not learners:
        raise InputError("--option goes with --learner; write a single ranker's settings into its --ranker")
    swept = {name: values for name, values in sweeps.items() if values}
    combined = [{**fixed, **dict(zip(swept, values, strict=True))} for values in product(*swept.values())]
    rankers = [build(learner, flags, options) for learner in learners for flags in combined]
    return [*rankers, *(parse(single, fixed) for single in singles)]


def idle_flags(learner: str, flags: Settings, options: Settings) -> list[str]:
    """The given flags that this learner has no use for."""
    plain = {name: value for name, value in options.items() if "__" not in name}
    name = short_name(build(learner, flags, plain))
    others = {"ridge": -1.0, "trees": -1, "base": "another", "seed": -1}
    return [
        flag
        for flag, other in others.items()
        if flags.get(flag) is not None and short_name(build(learner, {**flags, flag: other}, plain)) == name
    ]


def parse_options(options: Sequence[str]) -> dict[str, Any]:
    """NAME=VALUE pairs. Numbers, lists of them joined by commas, None, True and False become what they say."""
    parsed = {}
    for option in options:
        name, equals, text = option.partition("=")
        if not equals:
            raise InputError(f"an option is written NAME=VALUE, not {option!r}")
        try:
            values = json.loads(f"[{text}]")
            parsed[name.strip()] = values[0] if len(values) == 1 else values
        except ValueError:
            parsed[name.strip()] = _WORDS.get(text, text)
    return parsed


def is_import_path(text: object) -> bool:
    module, colon, name = str(text).partition(":")
    return bool(colon) and all(part.isidentifier() for part in (*module.split("."), *name.split(".")))


def _guaranteed(asked: str, learner: str, flags: dict[str, Any], options: dict[str, Any]) -> Ranker:
    kind, names = _GUARANTEES[asked]
    own = {name: given.pop(name) for given in (flags, options) for name in names if name in given}
    wrapper: Ranker = registry.ranker_class(registry.CLASSES[kind])(
        build(learner, flags, options), **own, seed=flags.get("seed", 1)
    )
    return wrapper


def _configured(ranker: Ranker, learner: str, own: set[str], settings: dict[str, Any]) -> Ranker:
    nested = {name: settings.pop(name) for name in list(settings) if name.partition("__")[0] in own and "__" in name}
    if unknown := settings.keys() - own - set(SHARED_SETTINGS):
        raise InputError(f"{learner} has no option {min(unknown)!r}; it has {', '.join(sorted(own))}")
    if "base" in own and is_import_path(settings.get("base")):
        settings["base"] = _imported(settings["base"], {})
    ranker.__dict__.update({name: value for name, value in settings.items() if name in own and value is not None})
    try:
        return ranker.set_params(**nested)  # type: ignore[no-any-return]
    except (ValueError, AttributeError) as error:
        raise InputError(f"{learner} cannot take {', '.join(nested)}: {error}") from error


def _imported_ranker(path: str, flags: dict[str, Any], options: dict[str, Any]) -> Ranker:
    found = _resolved(path)
    takes = _parameters(found)
    reading = {name: options.pop(name) for name in registry.DECODING if name in options and name not in takes}
    if isinstance(found, type) and issubclass(found, Ranker):
        options = {**{name: value for name, value in flags.items() if name in takes}, **options}
        flags = {name: value for name, value in flags.items() if name not in takes}
        if is_import_path(options.get("base")):
            options["base"] = _imported(options["base"], {})
    reading = {**{name: flags[name] for name in registry.DECODING if name in flags}, **reading}
    ranker: Ranker = with_decoding(as_ranker(_imported(path, options)), **reading)
    return ranker


def _is_instance(found: Any) -> bool:
    return hasattr(found, "fit") and not isinstance(found, type)


def _parameters(found: Any) -> set[str]:
    if _is_instance(found):
        return set(found.get_params()) if hasattr(found, "get_params") else set()
    return set(inspect.signature(found).parameters) if callable(found) else set()


def _imported(path: str, options: Settings) -> Any:
    """The path names a class, a function that makes an estimator, or an estimator."""
    found = _resolved(path)
    later = {name: value for name, value in options.items() if "__" in name or _is_instance(found)}
    try:
        made = (
            clone(found, safe=False)
            if _is_instance(found)
            else found(**{n: options[n] for n in options.keys() - later})
        )
        return made.set_params(**later) if later else made
    except Exception as error:
        raise InputError(f"{path} cannot be made: {type(error).__name__}: {error}") from error


def _resolved(path: str) -> Any:
    # Python looks in the current folder, but an installed command does not.
    if (folder := str(Path.cwd())) not in sys.path:
        sys.path.append(folder)
    try:
        return resolve_name(path)
    except Exception as error:
        raise InputError(f"{path} cannot be imported: {type(error).__name__}: {error}") from error
