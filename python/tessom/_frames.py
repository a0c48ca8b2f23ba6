"""Data frames of any library, through Narwhals."""

from importlib.util import find_spec
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from ._cells import Part, as_text, part_of_vector, readable


def is_frame(X: Any) -> bool:
    """Or an Arrow stream of rows. A single column is neither."""
    if isinstance(X, np.ndarray) or type(X).__module__.startswith("xarray."):
        return False
    return nw.dependencies.is_into_dataframe(X) or (
        hasattr(X, "__arrow_c_stream__") and not nw.dependencies.is_into_series(X)
    )


def name_of(key: Any) -> str:
    """The levels of a MultiIndex are joined by spaces, as a file's rows of names are."""
    return " ".join(map(str, key)).strip() if isinstance(key, tuple) else str(key)


class Frame:
    """Its columns are taken by their place, since names may repeat and need not be text."""

    def __init__(self, X: Any) -> None:
        # Only pandas and its like have an index, and names of any type.
        self._is_indexed = nw.dependencies.is_pandas_like_dataframe(X)
        self.native = (
            X if self._is_indexed or nw.dependencies.is_into_dataframe(X) else _collected(X)
        )
        self._wrapped: nw.DataFrame[Any] | None = None
        self.keys: list[Any] = X.columns.tolist() if self._is_indexed else self.wrapped.columns
        self.rows = len(self.native)

    @property
    def wrapped(self) -> nw.DataFrame[Any]:
        if self._wrapped is None:
            X = self.native
            if self._is_indexed:
                X = X.copy(deep=False)
                X.columns = [str(place) for place in range(X.shape[1])]
            self._wrapped = nw.from_native(X, eager_only=True)
        return self._wrapped

    def column(self, place: int) -> nw.Series[Any]:
        return self.wrapped.get_column(str(place) if self._is_indexed else self.keys[place])

    def with_columns(self, columns: list[nw.Series[Any]]) -> Any:
        """A copy in X's own library."""
        result = self.wrapped.clone().with_columns(columns).to_native()
        return result.set_axis(self.native.columns, axis=1) if self._is_indexed else result

    def block(self) -> Part | None:
        """All the columns at once, if they are one array of numbers. That saves time on each."""
        dtypes = set(self.native.dtypes.tolist()) if self._is_indexed else set()
        if len(dtypes) != 1 or not all(
            isinstance(d, np.dtype) and d.kind in "biuf" for d in dtypes
        ):
            return None
        values = self.native.to_numpy()
        return Part("boolean" if values.dtype == bool else "number", readable(values))

    def row_names(self) -> tuple[str, Part] | None:
        """An index that is more than row numbers, as a column."""
        index = self.native.index if self._is_indexed else None
        if index is None or (index.name is None and index.dtype.kind in "iu"):
            return None
        return str(index.name or "index"), Part("text", [name_of(key) for key in index])


def _collected(stream: Any) -> Any:
    for library in ("pyarrow", "polars"):
        if find_spec(library):
            return nw.from_arrow(stream, backend=library).to_native()
    raise TypeError("an Arrow stream needs pyarrow or Polars: pip install pyarrow")


def part_of_column(column: nw.Series[Any]) -> Part:
    dtype = column.dtype
    if dtype == nw.Boolean or dtype.is_numeric():
        gives_objects = dtype.is_decimal() or (dtype == nw.Boolean and column.null_count() > 0)
        values = (column.cast(nw.Float64) if gives_objects else column).to_numpy()
        numbers = part_of_vector(values, is_typed=False).cells
        return Part("boolean" if dtype == nw.Boolean else "number", numbers)
    if dtype in (nw.Date, nw.Datetime):
        cells = zip(column.cast(nw.String).to_list(), column.is_null().to_list(), strict=True)
        return Part("date", ["" if is_null else cell for cell, is_null in cells])
    if dtype in (nw.Categorical, nw.Enum) or dtype.is_nested():
        return Part("text", as_text(column.to_list()))
    return part_of_vector(column.to_numpy(), is_typed=True)
