"""What `summary`, `plot` and `report` take to group the rows and to name the clusters."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from . import _core
from ._columns import is_anndata
from ._files import Table, is_file
from ._frames import Frame, is_frame

ClusterNames = Mapping[int, str] | Sequence[str] | str | None
TypedTable = tuple[_core.Table, list[int]]  # With the places of its columns of whole numbers.


def with_names(trained: _core.Map, names: ClusterNames) -> _core.Map:
    if names is None:
        return trained
    if isinstance(names, str):
        return _core.with_cluster_names(trained, [names], False)
    pairs = names.items() if isinstance(names, Mapping) else enumerate(names)
    return _core.with_cluster_names(trained, [f"{cluster}={name}" for cluster, name in pairs], True)


def _are_names(value: Any, X: Any) -> bool:
    """A list of strings that is as long as a frame has a value for each row."""
    if not isinstance(value, list | tuple) or not all(isinstance(each, str) for each in value):
        return False
    return is_file(X) or (is_frame(X) and isinstance(X, Sized) and len(value) != len(X))


class Grouping:
    """Each of `by`, `time` and `id` names one or more columns, or has a value for each row."""

    def __init__(self, X: Any, **given: Any) -> None:
        self.further: dict[str, Any] = {}
        self.columns: list[list[str]] = []
        for key in ("by", "time", "id"):
            value = given.get(key)
            if value is None or isinstance(value, str):
                self.columns.append([value] if value else [])
            elif _are_names(value, X):
                self.columns.append(list(value))
            else:
                # The brackets keep such a column apart from any of X's own.
                self.further[f"({key})"] = value
                self.columns.append([f"({key})"])


def as_columns_of(X: Any, table: _core.Table, whole: Sequence[int]) -> Any:
    """A frame of X's library, or else a dictionary of arrays."""
    columns = Table(table).to_dict()
    for name in (table.names()[place] for place in whole):
        columns[name] = columns[name].astype(np.int64)
    columns = {
        name[1:-1] if name in ("(by)", "(id)") else name: each for name, each in columns.items()
    }
    if is_anndata(X):
        X = X.obs
    if not is_frame(X):
        return columns
    cells = {
        name: each.tolist() if each.dtype == object else each for name, each in columns.items()
    }
    return nw.from_dict(cells, backend=Frame(X).wrapped.implementation).to_native()
