"""Parameters as values of the library's options, and back. The library alone checks them."""

import json
import numbers
import os
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from typing import Any, NamedTuple

import numpy as np
from joblib import cpu_count
from scipy import sparse
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._columns import columns_of
from ._frames import name_of
from ._messages import Error


class Option(NamedTuple):
    parameter: str
    id: str
    type: str
    description: str


SCHEMA = {each[0]: Option(*each) for each in _core.training_schema()}
REGIONS = tuple(name for name, option in SCHEMA.items() if option.type == "regions")
_SEPARATORS = {"size": "x", "schedule": ":"}


def type_of(parameter: str) -> str:
    return SCHEMA[parameter].type if parameter in SCHEMA else ""


def listed(value: Any) -> list[Any]:
    """None is no items, and a name or a number is one."""
    if value is None:
        return []
    return [value] if isinstance(value, str) or not isinstance(value, Iterable) else list(value)


def threads_for(n_jobs: int | None) -> int:
    """0 stands for all usable cores. joblib gives its workers their share in OMP_NUM_THREADS."""
    if n_jobs is None:
        share = os.environ.get("OMP_NUM_THREADS", "")
        return int(share) if share.isdecimal() else 0
    if not isinstance(n_jobs, numbers.Integral) or not (n_jobs < 0 or 0 < n_jobs <= 1024):
        raise Error(f"`n_jobs` cannot be {n_jobs!r}; give None, from 1 to 1024, or -1 for all")
    if n_jobs >= -1:
        return max(int(n_jobs), 0)
    return max(int(cpu_count() + 1 + n_jobs), 1)


def _without_properties(shape: Any) -> Any:
    """They may hold values that JSON cannot."""
    if isinstance(shape, Mapping):
        return {k: _without_properties(v) for k, v in shape.items() if k != "properties"}
    if isinstance(shape, list) and shape and isinstance(shape[0], Mapping):
        return [_without_properties(each) for each in shape]
    return shape


def _word(value: Any) -> str:
    """A count may be written as 1e4."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _as_list(value: Any) -> Any:
    if isinstance(value, Iterable):
        return np.asarray(value).tolist() if hasattr(value, "__array__") else list(value)
    if isinstance(value, np.generic):
        return value.item()
    raise Error(f"it cannot hold a value of type {type(value).__name__}")


def _parsed(name: str, parse: Callable[[str], _core.Object], value: Any) -> _core.Object:
    try:
        return parse(json.dumps(value, default=_as_list))
    except Error as error:
        raise Error(f"`{name}`: {error}") from None


def _graph(graph: Any) -> _core.Object:
    parts = graph if isinstance(graph, Mapping) else {"edges": graph}
    edges = parts.get("edges")
    if not isinstance(edges, Sized) or (isinstance(edges, tuple) and any(map(np.isscalar, edges))):
        raise Error(
            '`lattice` takes a name, a path, pairs of units, or {"edges": ..., "positions": ...}. '
            "In compare a list gives candidates, so give one graph's pairs as a tuple"
        )
    return _parsed("lattice", _core.Object.graph, parts)


def _polygons(name: str, region: Any) -> str | _core.Object:
    if isinstance(region, str | os.PathLike):
        return os.fspath(region)
    shape = getattr(region, "__geo_interface__", region)
    if not isinstance(shape, Mapping):
        raise Error(
            f"`{name}` cannot be of type {type(region).__name__}; give a path, GeoJSON as a dict, "
            "or an object with __geo_interface__"
        )
    return _parsed(name, _core.Object.polygons, _without_properties(shape))


def _start(start: Any) -> _core.Object:
    if hasattr(start, "__sklearn_is_fitted__"):
        check_is_fitted(start)
        return _core.Object.map(start._map)
    if sparse.issparse(start):
        start = start.toarray()
    if np.ndim(start) < 2 and not hasattr(start, "__arrow_c_stream__"):
        raise Error(
            "`init` takes a name, a path, a fitted SOM, or a table with a row for each unit"
        )
    if np.ndim(start) == 3:  # Rows x columns x features.
        start = np.reshape(start, (-1, np.shape(start)[2]))
    columns = columns_of(start)
    names = columns.names or []
    return _core.Object.table(
        _core.table_over(columns.rows, columns.parts, names, False, None, 0, "init")
    )


class Settings:
    """A list of (option's id, text, object). An object's text is a name for it."""

    def __init__(self, names: Sequence[str] = ()) -> None:
        self.values: list[tuple[str, str, _core.Object | None]] = []
        self.originals: dict[tuple[str, str], Any] = {}
        self._names = names

    def update(self, parameters: Mapping[str, Any]) -> None:
        for name, value in parameters.items():
            self.add(name, value)

    def add(self, name: str, value: Any) -> None:
        option = SCHEMA[name].id if name in SCHEMA else name.replace("_", "-")
        for each in self._values(name, value):
            if isinstance(each, str):
                self.values.append((option, each, None))
            else:
                number = 1 + sum(held is not None for _, _, held in self.values)
                stem = {"lattice": "graph", "init": "start"}.get(name, name)
                self.values.append((option, f"{stem}-{number}", each))
            self.originals[name, self.values[-1][1]] = value

    def column_names(self, name: str, columns: Any) -> list[str]:
        return [self._column(name, each) for each in listed(columns)]

    def _values(self, name: str, value: Any) -> Sequence[str | _core.Object]:
        if name == "n_jobs":
            return [str(threads_for(value))]
        if name == "random_state" and isinstance(value, np.random.Generator):
            return [str(value.integers(2**31))]
        if name == "random_state" and not isinstance(value, numbers.Integral):
            return [str(check_random_state(value).randint(2**31))]
        if value is None:
            return []
        if isinstance(value, bool | np.bool_) and name in ("refine", "quick", "compensate"):
            return ["on" if value else "off"]
        if type_of(name) in ("column", "columns"):
            return self.column_names(name, value)
        if name == "column_weights" and not isinstance(value, str):
            pairs = value.items() if hasattr(value, "items") else enumerate(value)
            return [f"{self._column(name, column)}={weight}" for column, weight in pairs]
        if name == "layer":
            return self._layers(value)
        if name in (*REGIONS, "coast"):
            several = isinstance(value, list | tuple)
            return [_polygons(name, each) for each in (value if several else [value])]
        if isinstance(value, str | os.PathLike):
            return [os.fspath(value)]
        if name == "lattice":
            return [_graph(value)]
        if name == "init":
            return [_start(value)]
        return [_SEPARATORS.get(type_of(name), ",").join(map(_word, listed(value)))]

    def _layers(self, layers: Any) -> list[str]:
        if not isinstance(layers, Mapping):
            return [str(each) for each in listed(layers)]
        texts = []
        for name, layer in layers.items():
            parts = dict(layer) if isinstance(layer, Mapping) else {"columns": layer}
            columns = ",".join(self.column_names("layer", parts.pop("columns", None)))
            texts.append(
                f"{name}={columns}:{parts.pop('metric', None) or ''}:{parts.pop('weight', 1)}"
            )
            if parts:
                raise Error(f"a layer has columns, a metric and a weight, and no {min(parts)!r}")
        return texts

    def _column(self, name: str, column: Any) -> str:
        if isinstance(column, bool | np.bool_):
            raise Error(f"`{name}` takes columns' names or places, and not {column}")
        if not isinstance(column, numbers.Integral):
            return name_of(column)
        if not -len(self._names) <= int(column) < len(self._names):
            raise Error(f"`{name}` names column {column}, but X has {len(self._names)} columns")
        return self._names[int(column)]


def value_of(name: str, text: str) -> Any:
    """The parameter that an option's text stands for."""
    kind = type_of(name)
    if kind not in _SEPARATORS:
        return float(text) if kind == "number" else text
    parts = tuple(map(int if kind == "size" else float, text.split(_SEPARATORS[kind])))
    return parts if len(parts) > 1 else parts[0]
