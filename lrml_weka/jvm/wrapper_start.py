"""Let python-weka-wrapper3's `jvm.start()` join the JVM that this package has started."""

import functools
import inspect
from collections.abc import Collection
from pathlib import Path
from typing import Any

import jpype

from lrml_weka.errors import RunError

#: The wrapper passes this unless it is asked for Weka's packages.
_NO_PACKAGES = "-Dweka.packageManager.loadPackages=false"
_TOO_LATE = (
    "lrml_weka has already started Java, which now cannot take packages, a class path or a heap size: "
    "call python-weka-wrapper3's jvm.start() before the first use of lrml_weka, or without those arguments"
)


def let_wrapper_join(running_flags: Collection[str], running_jars: Collection[Path]) -> None:
    """Answer the wrapper's call of `jpype.startJVM`, which would fail with "JVM is already started".

    The wrapper itself cannot be told, since importing it configures root logging. Other callers notice no change.
    """
    start = jpype.startJVM
    jars = {jar.resolve() for jar in running_jars}

    @functools.wraps(start)
    def start_or_join(*flags: str, **settings: Any) -> None:
        caller = inspect.stack(context=0)[1].frame.f_globals.get("__name__")
        if caller != "weka.core.jvm" or not jpype.isJVMStarted():
            start(*flags, **settings)
            return
        has_flags = _NO_PACKAGES in flags and all(flag in running_flags for flag in flags)
        if not has_flags or any(Path(jar).resolve() not in jars for jar in settings["classpath"]):
            raise RunError(_TOO_LATE)

    jpype.startJVM = start_or_join
