"""Call Java so that Ctrl-C works and Java's errors become ours."""

import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

import jpype

from lrml_weka.errors import HeapError, InputError, LrmlError, RunError
from lrml_weka.jvm import heap, runtime

Result = TypeVar("Result")
#: Finds a Java class by name in one Weka version.
ClassFinder = Callable[[str], Any]

_abandoned: list[list[Any]] = []


class MissingJarError(InputError):
    """A learner needs a library that is not shipped."""


class Held:
    """A Java object that outlives its call.

    JPype never frees an object that Python drops on a thread outside Java, so the next call drops it instead.
    """

    def __init__(self, java_object: Any) -> None:
        self._box = [java_object]
        weakref.finalize(self, _abandoned.append, self._box)

    @property
    def java_object(self) -> Any:
        return self._box[0]


def call(weka: str, work: Callable[[ClassFinder], Result]) -> Result:
    """Run `work` on a daemon thread, since a thread inside Java cannot take Python's signals.

    A Java object may leave `work` only as `Held`.
    """
    runtime.refuse_forked()
    heap.note_dask_worker()
    outcome: Future[Result] = Future()
    java_threads: list[Any] = []

    def run() -> None:
        try:
            outcome.set_result(_in_java(weka, work, java_threads))
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    try:
        while thread.is_alive():
            thread.join(0.1)
    except KeyboardInterrupt:
        for java_thread in java_threads:
            java_thread.interrupt()
        raise
    return outcome.result()


def _in_java(weka: str, work: Callable[[ClassFinder], Result], java_threads: list[Any]) -> Result:
    loader = runtime.loader(weka)
    thread_class = jpype.JClass("java.lang.Thread")
    try:
        java_threads.append(thread_class.currentThread())
        java_threads[0].setContextClassLoader(loader)
        _drop_abandoned()
        return work(lambda name: jpype.JClass(name, loader=loader))
    except (jpype.JException, MemoryError) as error:
        failure = _translated(error)
    finally:
        java_threads.clear()
        thread_class.detach()
    # Raised out here, so that it holds no Java object and can cross to another process.
    raise failure


def _drop_abandoned() -> None:
    with suppress(IndexError):  # Other threads empty the list too.
        while True:
            _abandoned.pop().clear()


def _translated(error: Any) -> LrmlError:
    kind = type(error).__name__.rpartition(".")[2]
    if kind in ("OutOfMemoryError", "MemoryError"):
        return HeapError("Java ran out of memory: raise --heap (LRML_HEAP in Python)")
    message = " ".join(str(error.getMessage() or "").split())
    if kind == "NoClassDefFoundError":
        return MissingJarError(
            f"the Java class {message.replace('/', '.')} is needed, but is not part of this installation: "
            "name the jar that holds it in LRML_EXTRA_JARS"
        )
    if kind == "NotSerializableException":
        return InputError(f"the model cannot be saved or pickled, because Java cannot serialise its part {message}")
    if kind in ("BadSetting", "UnsupportedAttributeTypeException", "UnsupportedClassTypeException"):
        return InputError(message)
    return RunError(f"Java failed with {kind}: {message}" if message else f"Java failed with {kind}")
