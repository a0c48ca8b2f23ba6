"""One column's cells as numbers or as text. The library then decides which are features."""

import numbers
from datetime import timedelta
from decimal import Decimal
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._messages import Error


class Part(NamedTuple):
    """Columns of numbers, or one column of text. NaN or "" is a missing value."""

    kind: Literal["number", "boolean", "text", "date", "sparse"]
    cells: NDArray[Any] | list[str]  # Or SciPy's CSR, which only a table's first part may be.

    @property
    def width(self) -> int:
        return 1 if isinstance(self.cells, list) else int(self.cells.shape[1])


def readable(values: NDArray[Any]) -> NDArray[Any]:
    """Copies only what the library cannot read: half and long floats, swapped or stray bytes."""
    dtype = values.dtype
    if dtype.kind == "b":
        return values.view(np.uint8)
    if dtype.kind == "f" and dtype.itemsize not in (4, 8):
        return values.astype(np.float32 if dtype.itemsize < 4 else np.float64)
    if not dtype.isnative or not values.flags.aligned:
        return values.astype(dtype.newbyteorder("="))
    if any(stride % dtype.itemsize for stride in values.strides):
        return values.copy()
    return values


def unread(rows: int) -> Part:
    """Keeps the place of a column that is not looked at."""
    return Part("number", np.broadcast_to(np.nan, (rows, 1)))


def is_missing(cell: Any) -> bool:
    """None, an empty string, NaN, NaT or NA."""
    if isinstance(cell, str):
        return not cell
    if isinstance(cell, np.ndarray):
        return False
    differs = cell != cell
    return cell is None or not isinstance(differs, bool | np.bool_) or bool(differs)


def as_text(cells: list[Any]) -> list[str]:
    return ["" if is_missing(cell) else str(cell) for cell in cells]


def part_of_vector(cells: NDArray[Any], is_typed: bool) -> Part:
    """In a table whose columns have their own types, text such as "007" is text on purpose."""
    kind = cells.dtype.kind
    if cells.ndim != 1:
        raise Error("each field of a structured array must be one value")
    if kind == "c":
        raise Error("Complex data not supported; give the real and imaginary parts as columns")
    if kind in "biuf":
        return Part("boolean" if kind == "b" else "number", readable(cells)[:, None])
    if kind == "m":
        return Part("number", np.asarray(cells / np.timedelta64(1, "s"))[:, None])
    if kind == "M":
        return Part("date", np.where(np.isnat(cells), "", cells.astype(str)).tolist())
    return _part_of_objects(cells.astype(str).tolist() if kind == "S" else cells.tolist(), is_typed)


def _part_of_objects(cells: list[Any], is_typed: bool) -> Part:
    known = [None if is_missing(cell) else cell for cell in cells]
    known = [cell.total_seconds() if isinstance(cell, timedelta) else cell for cell in known]
    types = {type(cell) for cell in known} - {type(None)}
    if any(hasattr(each, "isoformat") for each in types):
        return Part("date", as_text(known))
    is_text = types <= {str} or not all(
        issubclass(t, numbers.Real | Decimal | np.bool_ | str) for t in types
    )
    if is_typed and is_text:
        return Part("text", as_text(known))
    try:
        values = np.array([np.nan if cell is None else float(cell) for cell in known])[:, None]
    except ValueError:
        return Part("text", as_text(known))
    return Part("boolean" if is_typed and types <= {bool, np.bool_} else "number", values)
