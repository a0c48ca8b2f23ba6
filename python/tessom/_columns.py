"""Arrays and data frames as the parts of a table. Numbers stay where they are."""

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from . import _core
from ._cells import Part, part_of_vector, readable, unread
from ._frames import Frame, is_frame, name_of, part_of_column
from ._messages import Error


@dataclass
class Columns:
    rows: int
    parts: list[Part]
    names: list[str] | None = None

    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)

    @property
    def is_sparse(self) -> bool:
        return bool(self.parts) and self.parts[0].kind == "sparse"

    def add(self, name: str, part: Part) -> None:
        """Adds a column at the end. One that is there by this name stays, unless it is a term."""
        names = self.names or [f"x{place}" for place in range(self.width)]
        if name not in names[self.parts[0].width if self.is_sparse else 0 :]:
            self.names, self.parts = [*names, name], [*self.parts, part]

    def table(
        self, weights: NDArray[np.float64] | None = None, threads: int = 0, source: str = "X"
    ) -> _core.Table:
        column = None if weights is None else readable(weights)[:, None]
        names = self.names or []
        if self.is_sparse:
            return _sparse_table(self.parts, names, column, threads, source)
        return _core.table_over(self.rows, self.parts, names, bool(names), column, threads, source)


def _sparse_table(
    parts: list[Part], names: list[str], weights: Any, threads: int, source: str
) -> _core.Table:
    matrix: Any = parts[0].cells
    rows, width = matrix.shape
    others = None
    if parts[1:] or weights is not None:
        others = _core.table_over(rows, parts[1:], names[width:], False, weights, threads, source)
    is_numbered = all(name == f"x{k}" for k, name in enumerate(names[:width]))
    csr = (
        np.ascontiguousarray(matrix.indptr, np.int64),
        np.ascontiguousarray(matrix.indices),
        readable(np.ascontiguousarray(matrix.data))[:, None],
        width,
    )
    return _core.sparse_table_over(
        csr, [] if is_numbered else names[:width], others, threads, source
    )


def is_dask(X: Any) -> bool:
    return type(X).__module__.startswith(("dask.", "dask_expr."))


def is_anndata(X: Any) -> bool:
    """One can exist only if its package has been imported."""
    return isinstance(X, getattr(sys.modules.get("anndata"), "AnnData", ()))


def _columns_of_anndata(X: Any) -> Columns:
    if X.X is None:
        raise Error("the AnnData has no X; give one of its layers, as `adata.to_df(layer)`")
    matrix = X.to_memory().X if X.isbacked else X.X
    columns = columns_of(matrix if sparse.issparse(matrix) else np.asarray(matrix))
    columns.names = [str(name) for name in X.var_names]
    return columns


def is_structured(X: Any) -> bool:
    return isinstance(X, np.ndarray) and X.dtype.names is not None


def opened(X: Any) -> Any:
    """A frame of any library as a Frame, and anything else as it is. It reads a stream."""
    if is_dask(X):
        raise TypeError("only fit, predict and transform take a Dask collection; give X.compute()")
    return Frame(X) if is_frame(X) else X


def names_for(keys: Sequence[Any]) -> list[str] | None:
    """Columns that are only numbered 0, 1, 2, ... have no names."""
    is_numbered = all(not isinstance(key, str) and key == k for k, key in enumerate(keys))
    return None if is_numbered else [name_of(key) for key in keys]


def columns_of(
    X: Any, only: Sequence[str] | None = None, ignored: Collection[str | int] = ()
) -> Columns:
    """If X has all the columns `only`, its others are passed over. So are the `ignored`."""
    X = opened(X)
    if is_anndata(X):
        return _columns_of_anndata(X)
    if isinstance(X, Frame):
        rows, keys = X.rows, X.keys
    elif is_structured(X):
        if X.ndim != 1:
            raise Error(f"a structured array must have one dimension, and X has {X.ndim}")
        rows, keys = len(X), X.dtype.names
    elif sparse.issparse(X):
        _require_cells(X.shape)
        if X.dtype.kind not in "biuf":
            raise Error(f"sparse rows must hold real numbers, and X has {X.dtype}")
        return Columns(X.shape[0], [Part("sparse", X.tocsr())])
    else:
        return _columns_of_array(_as_array(X), ignored)
    _require_cells((rows, len(keys)))

    names = names_for(keys)
    if only and names is None and set(only) <= set(map(str, keys)):
        names = list(map(str, keys))
    if isinstance(X, Frame) and (block := X.block()):
        return Columns(rows, [block], names)
    places = list(range(len(keys)))
    if names and only and set(only) < set(names):
        places = [names.index(name) for name in only]

    def part(place: int) -> Part:
        if place in ignored or (names and names[place] in ignored):
            return unread(rows)
        if isinstance(X, Frame):
            return part_of_column(X.column(place))
        return part_of_vector(X[keys[place]], is_typed=False)

    return Columns(rows, [part(k) for k in places], names and [names[k] for k in places])


def _columns_of_array(array: NDArray[Any], ignored: Collection[str | int]) -> Columns:
    _require_cells(array.shape)
    rows = len(array)
    if array.dtype.kind in "biuf":
        return Columns(rows, [Part("number", readable(array))])
    parts = [
        unread(rows) if k in ignored or f"x{k}" in ignored else part_of_vector(cells, False)
        for k, cells in enumerate(array.T)
    ]
    return Columns(rows, parts)


def _require_cells(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise Error(
            f"X must be rows by columns, but its shape is {shape}. Reshape your data: "
            "X.reshape(-1, 1) for one column, or X.reshape(1, -1) for one row"
        )
    if 0 in shape:
        lacking = "sample" if shape[0] == 0 else "feature"
        raise Error(f"X has 0 {lacking}(s) (shape={shape}) while a minimum of 1 is required.")


def _as_array(X: Any) -> NDArray[Any]:
    if type(X) is np.ndarray:
        return X
    if np.ma.isMaskedArray(X):
        fill: Any = np.nan if X.dtype.kind in "biuf" else None
        return np.where(np.ma.getmaskarray(X), fill, X.data)
    if hasattr(X, "collect"):
        raise TypeError("X is a lazy frame; give X.collect()")
    array = np.asarray(X)
    if array.ndim == 0 and array.dtype == object:
        raise TypeError(f"X must be an array, a data frame or a path, and not {type(X).__name__}")
    # In lists of numbers and words, NumPy would turn NaN into a word.
    return np.asarray(X, dtype=object) if array.dtype.kind == "U" else array


def checked_weights(sample_weight: Any, rows: int) -> NDArray[np.float64] | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, dtype=np.float64)
    if weights.ndim == 0:
        weights = np.full(rows, weights)
    if weights.shape != (rows,):
        raise Error(f"sample_weight has the shape {weights.shape}, and X has {rows} rows")
    if np.isnan(weights).any():
        raise Error("sample_weight contains NaN; give such a row the weight 0 to leave it out")
    if not weights.any():
        raise Error("every sample_weight is zero; at least one must be above zero")
    return weights
