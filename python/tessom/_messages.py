"""The library's errors, notes and progress, as Python shows such things."""

import inspect
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Progress = Callable[[float], object]


class Error(ValueError):
    """Bad input. The message names the cause."""

    __module__ = "tessom"


class Note(UserWarning):
    """Something that tessom found or decided, and that you may not expect."""

    __module__ = "tessom"


def warn(note: str) -> None:
    """Points at the first caller outside this package and scikit-learn."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(("tessom.", "sklearn.")):
        frame, level = frame.f_back, level + 1
    warnings.warn(note, Note, stacklevel=level)


@contextmanager
def progress_for(verbose: bool | Progress, job: str) -> Iterator[Progress | None]:
    """A bar on standard error, or the caller's own function, which is told 1 at the end."""
    if callable(verbose):
        yield verbose
        verbose(1.0)
    elif verbose:

        def draw(share: float) -> None:
            bar = f"\r{job} [{'#' * int(30 * share):.<30}] {share:4.0%}"
            print(bar, end="", file=sys.stderr, flush=True)

        try:
            yield draw
            draw(1)
        finally:
            print(file=sys.stderr)
    else:
        yield None
