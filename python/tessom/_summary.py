"""What `summary`, `plot` and `report` take to group the rows and to name the clusters."""

from collections.abc import Mapping, Sequence
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np

from . import _core
from ._files import Table
from ._frames import Frame, is_frame

ClusterNames = Mapping[int, str] | Sequence[str] | str | None
TypedTable = tuple[_core.Table, list[int]]  # With the places of its columns of whole numbers.


def with_names(trained: _core.Map, names: ClusterNames) -> _core.Map:
    if names is None:
        return trained
    if isinstance(names, str):
        return _core.with_cluster_names(trained, [names])
    pairs = names.items() if isinstance(names, Mapping) else enumerate(names)
    return _core.with_cluster_names(trained, [f"{cluster}={name}" for cluster, name in pairs])


class Grouping:
    """Each of `by`, `time` and `id` is a column's name, or a value for each row."""

    def __init__(self, **given: Any) -> None:
        self.further: dict[str, Any] = {}
        self.columns: list[str] = []
        for key in ("by", "time", "id"):
            value = given.get(key)
            if value is not None and not isinstance(value, str):
                # The brackets keep such a column apart from any of X's own.
                self.further[f"({key})"], value = value, f"({key})"
            self.columns.append(value or "")


def as_columns_of(X: Any, table: _core.Table, whole: Sequence[int]) -> Any:
    """A frame of X's library, or else a dictionary of arrays."""
    columns = Table(table).to_dict()
    for name in (table.names()[place] for place in whole):
        columns[name] = columns[name].astype(np.int64)
    columns = {
        name[1:-1] if name in ("(by)", "(id)") else name: each for name, each in columns.items()
    }
    if not is_frame(X):
        return columns
    cells = {
        name: each.tolist() if each.dtype == object else each for name, each in columns.items()
    }
    return nw.from_dict(cells, backend=Frame(X).wrapped.implementation).to_native()
