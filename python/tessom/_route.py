"""The shortest path around regions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._messages import Error
from ._settings import Settings


class Route(NamedTuple):
    length: float
    path: NDArray[np.float64]


def route(
    start: Sequence[float],
    end: Sequence[float],
    *,
    forbid: Any = None,
    within: Any = None,
    coordinates: str = "planar",
) -> Route | None:
    """None if there is no path. With coordinates="lonlat" the length is in kilometres."""
    if np.shape(start) != (2,) or np.shape(end) != (2,):
        raise Error("the start and the end are each two numbers, x and y")
    if forbid is None and within is None:
        raise Error("a route needs regions, from `forbid` or `within`")
    settings = Settings()
    settings.update({"forbid": forbid, "within": within, "coordinates": coordinates})
    found = _core.route([float(x) for x in start], [float(x) for x in end], settings.values)
    return Route(*found) if found else None
