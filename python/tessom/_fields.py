"""xarray's objects as fields, and arrays of three dimensions as pictures."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._cells import readable
from ._columns import columns_of
from ._messages import warn

_SECONDS = "seconds since 1970-01-01"
_LIMITS = {"valid_min": [-0.5], "valid_max": [0.5], "valid_range": [-0.5, 0.5]}


def is_fields(X: Any) -> bool:
    """A DataArray of two dimensions is rows by columns, unless it is one field with no time."""
    if isinstance(X, np.ndarray):
        return X.ndim == 3 and X.dtype.kind in "biuf"
    xarray = sys.modules.get("xarray")
    if xarray is None or not isinstance(X, xarray.DataArray | xarray.Dataset):
        return False
    if isinstance(X, xarray.Dataset) or X.ndim > 2:
        return True
    return {str(name)[:3].lower() for name in X.dims} == {"lat", "lon"}


def _attributes(variable: Any) -> dict[str, Any]:
    attributes: dict[str, Any] = {}
    for key, value in variable.attrs.items():
        if isinstance(value, str):
            attributes[str(key)] = value
        elif isinstance(value, int | float | list | np.number | np.ndarray):
            numbers = np.ravel(value)
            if numbers.dtype.kind in "iuf":
                attributes[str(key)] = readable(numbers)
    # xarray unpacks the values, but not their limits.
    scale = variable.encoding.get("scale_factor", 1)
    offset = variable.encoding.get("add_offset", 0)
    for key, slack in _LIMITS.items():
        limits = np.asarray(attributes.get(key, ""))
        if (scale, offset) != (1, 0) and limits.dtype.kind in "iu" and limits.size == len(slack):
            attributes[key] = (limits + np.array(slack)) * scale + offset
            if scale < 0:
                del attributes[key]
    return attributes


def _numbers(variable: Any, attributes: dict[str, Any]) -> NDArray[Any] | None:
    """Dates become numbers again, as a file has them. It is None for text."""
    values = variable.values
    if values.dtype.kind == "M":
        attributes |= {"units": _SECONDS, "calendar": "proleptic_gregorian"}
        values = (values - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    elif values.dtype == object and values.size and hasattr(values.flat[0], "calendar"):
        import cftime

        attributes |= {"units": _SECONDS, "calendar": values.flat[0].calendar}
        values = cftime.date2num(values, _SECONDS, attributes["calendar"])
    values = np.asarray(values, order="C")
    return readable(values) if values.dtype.kind in "biuf" else None


def fields_table(X: Any, variables: Sequence[str], threads: int = 0) -> _core.Table:
    """`variables` are as for `--variable`. An array with no name takes that of the first."""
    if isinstance(X, np.ndarray):
        count, height, width = X.shape
        rows = columns_of(X.reshape(count, height * width)).table(threads=threads)
        return _core.as_pictures(rows, height, width)
    if not hasattr(X, "data_vars"):
        unnamed = variables[0].partition(":")[0] if variables else "field"
        name = unnamed if X.name is None else str(X.name)
        X, variables = X.to_dataset(name=name), variables or [name]
    wanted = {*variables, *(name.rpartition(":")[0] for name in variables)}
    # The others stay unread, if the wanted are there.
    chooses = variables and all({name, name.rpartition(":")[0]} & set(X) for name in variables)
    given = []
    for name, variable in X.variables.items():
        if chooses and name in X.data_vars and name not in wanted and variable.ndim > 2:
            continue
        attributes = _attributes(variable) | {"coordinates": " ".join(map(str, X.coords))}
        if (values := _numbers(variable, attributes)) is not None:
            given.append((str(name), list(map(str, variable.dims)), values, attributes))
    table = _core.table_of_variables(given, list(variables), threads)
    for note in table.notes:
        warn(note)
    return table
