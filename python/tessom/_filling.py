"""Puts imputed columns into a copy of X. Each column of a frame keeps its type."""

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ._cells import Part, as_text
from ._columns import is_structured
from ._frames import Frame, part_of_column
from ._messages import Error

_TRUTHS = {"false": 0.0, "true": 1.0}
_SUBSECOND_DIGITS = {"s": 0, "ms": 3, "us": 6, "ns": 6}


def _number(category: str) -> float:
    return _TRUTHS[category.lower()] if category.lower() in _TRUTHS else float(category or "nan")


def _put(column: nw.Series[Any], rows: list[int], values: list[Any]) -> nw.Series[Any]:
    """Through a column of objects, since no library can scatter into every type."""
    if column.implementation.is_pandas_like():
        native = column.to_native()
        objects = native.astype(object)
        objects.iloc[rows] = values
        is_open = column.dtype == nw.Categorical and not set(values) <= set(native.cat.categories)
        filled: nw.Series[Any] = nw.from_native(
            objects.astype("category" if is_open else native.dtype), series_only=True
        )
        return filled
    cells = column.to_list()
    for row, value in zip(rows, values, strict=True):
        cells[row] = value
    is_text = column.dtype == nw.Categorical
    result = nw.new_series(
        column.name, cells, None if is_text else column.dtype, backend=column.implementation
    )
    return result.cast(column.dtype)


def _own_numbers(column: nw.Series[Any], part: Part, values: list[float]) -> list[Any]:
    """The nearest that the column's type can hold."""
    dtype = column.dtype
    if part.kind == "boolean":
        return [value >= 0.5 for value in values]
    if dtype.is_integer():
        return [round(value) for value in values]
    if isinstance(dtype, nw.Decimal):
        return [Decimal(f"{value:.{dtype.scale}f}") for value in values]
    if isinstance(dtype, nw.Duration):
        digits = _SUBSECOND_DIGITS[dtype.time_unit]
        return [timedelta(seconds=round(value, digits)) for value in values]
    return values


def _with_categories(
    column: nw.Series[Any], missing: list[int], texts: list[str]
) -> nw.Series[Any]:
    """For categories that no row of the column has."""
    dtype = column.dtype
    if dtype in (nw.Categorical, nw.Enum):
        own = dtype.categories if isinstance(dtype, nw.Enum) else column.cat.get_categories()
        declared = dict(zip(as_text(list(own)), own, strict=True))
        if all(text in declared for text in texts):
            return _put(column, missing, [declared[text] for text in texts])
        if dtype == nw.Enum:
            lacking = next(text for text in texts if text not in declared)
            raise Error(
                f"a missing value is to be filled with {lacking!r}, which {dtype} cannot hold"
            )
    if dtype in (nw.Object, nw.String):
        return _put(column, missing, texts)
    text = _put(column.cast(nw.String), missing, texts)
    if dtype == nw.Date:
        return text.str.to_date()
    return (text.str.to_datetime() if dtype == nw.Datetime else text).cast(dtype)


def _filled_column(column: nw.Series[Any], imputed: Any) -> nw.Series[Any]:
    part = part_of_column(column)
    if not isinstance(part.cells, list):
        values = np.array([_number(c) for c in imputed]) if isinstance(imputed, list) else imputed
        missing = np.flatnonzero(np.isnan(part.cells[:, 0]) & ~np.isnan(values)).tolist()
        return (
            _put(column, missing, _own_numbers(column, part, values[missing].tolist()))
            if missing
            else column
        )
    if not isinstance(imputed, list):  # The words true and false, as a number.
        imputed = ["" if np.isnan(value) else str(value >= 0.5) for value in imputed]
    missing = [row for row, cell in enumerate(part.cells) if not cell and imputed[row]]
    # A missing cell takes the cell of a row that has its category, whatever the type of that is.
    row_with = {cell: row for row, cell in enumerate(part.cells)}
    sources = np.arange(len(column))
    sources[missing] = [row_with.get(imputed[row], row) for row in missing]
    column = column[sources] if missing else column
    left = [row for row in missing if imputed[row] not in row_with]
    return _with_categories(column, left, [imputed[row] for row in left]) if left else column


def filled(X: Any, places: Sequence[int], imputed: Sequence[Any]) -> Any:
    """Each of `imputed` is an array of numbers, or a list of categories with "" for none."""
    columns = zip(places, imputed, strict=True)
    if isinstance(X, Frame):
        return X.with_columns([_filled_column(X.column(k), cells) for k, cells in columns])
    result = np.array(X)
    if not is_structured(X) and result.dtype.kind != "f":
        result = np.array(X, dtype=float if result.dtype.kind in "biu" else object)
    for place, cells in columns:
        target = result[X.dtype.names[place]] if is_structured(X) else result[:, place]
        if target.dtype.kind == "m" and not isinstance(cells, list):
            target[np.isnat(target)] = (cells * 1e6).astype("m8[us]")[np.isnat(target)]
        elif isinstance(cells, list) and target.dtype.kind in "biuf":
            target[:] = [_number(cell) for cell in cells]
        else:
            target[:] = cells
    return result
