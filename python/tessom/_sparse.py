"""SciPy's sparse matrices and arrays as tables."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import sparse

from ._cells import Part, as_text, part_of_vector
from ._columns import columns_of
from ._files import Table
from ._messages import Error


def _part_of_names(cells: list[Any]) -> Part:
    """Numbers stay numbers, as in a data frame. Anything else is text."""
    part = part_of_vector(np.fromiter(cells, dtype=object, count=len(cells)), is_typed=True)
    return part if part.kind == "number" else Part("text", as_text(cells))


def sparse_table(
    X: Any,
    column_names: Iterable[Any] | None = None,
    row_names: Iterable[Any] | None = None,
    labels: Iterable[Any] | None = None,
) -> Table:
    """A sparse matrix with names, which can be given wherever X can.

    `column_names` are the terms, such as a vectorizer's `get_feature_names_out()`. `row_names` and
    `labels` become the columns "name" and "label", which reports and figures show.
    """
    if not sparse.issparse(X):
        raise TypeError(f"X must be one of SciPy's sparse matrices, and not {type(X).__name__}")
    columns = columns_of(X)
    if column_names is not None:
        columns.names = [str(name) for name in column_names]
        if len(columns.names) != columns.width:
            raise Error(f"there are {len(columns.names)} names for X's {columns.width} columns")
    for name, cells in (("name", row_names), ("label", labels)):
        if cells is not None:
            columns.add(name, _part_of_names(list(cells)))
    return Table(columns.table())
