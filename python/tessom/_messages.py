"""The library's errors, notes and progress, as Python shows such things."""

import inspect
import re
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


_RENAMED = {"seed": "random_state", "threads": "n_jobs", "no-header": "header=False"}
_REWORDED = {
    "DATA, after the model": "rows, as X",
    "make it a gap with --missing": "make it a gap",
    "give --missing=": "make it a gap: NaN in an array or a frame, or for read_table missing=",
    "`tessom inspect` shows how it was read, and --columns": "--columns",
    "a file from `tessom train -o`": "a file from SOM.save or `tessom train -o`",
}
_VALUES = (
    "batch|online|growing|auto|standard|robust|hellinger|none|linear-residual|lonlat|planar|"
    "korresp|kacm1?|kdisj"
)
# Quoted text is the user's own.
_OPTION = re.compile(rf"(?<!\w)'[^']*'|(?<![^\s(])--([a-z][a-z-]*)(?: ({_VALUES})\b)?")


def _as_parameter(match: re.Match[str]) -> str:
    option, value = match.groups()
    if option is None:
        return match[0]
    name = _RENAMED.get(option, option.replace("-", "_"))
    return f"`{name}={value!r}`" if value else f"`{name}`"


def in_python_terms(message: str) -> str:
    """Names parameters where the library names the command line's options."""
    for theirs, ours in _REWORDED.items():
        message = message.replace(theirs, ours)
    return _OPTION.sub(_as_parameter, message)


def error(message: str) -> Error:
    return Error(in_python_terms(message))


def warn(note: str) -> None:
    """Points at the first caller outside this package and scikit-learn."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(("tessom.", "sklearn.")):
        frame, level = frame.f_back, level + 1
    warnings.warn(in_python_terms(note), Note, stacklevel=level)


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
