"""Parameters as the command line's options, and back. The library alone checks their values."""

import json
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
from joblib import cpu_count
from sklearn.utils import check_random_state

from . import _core
from ._columns import columns_of
from ._frames import name_of
from ._messages import Error

COLUMN_LISTS = ("columns", "categorical", "ignore", "label", "id", "log", "asinh")
REGIONS = ("forbid", "within")
_SEPARATORS = {"size": "x", "sigma": ":", "rate": ":"}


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


def _json(value: Any) -> str:
    return json.dumps(value, default=lambda each: np.asarray(each).tolist())


class Settings:
    """A list of (option, text). An object that stands for a file is one while this is entered."""

    def __init__(self, names: Sequence[str] = ()) -> None:
        self.pairs: list[tuple[str, str]] = []
        self._names = names
        self._folder: TemporaryDirectory[str] | None = None
        self._files = 0
        self.originals: dict[tuple[str, str], Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, raised: BaseException | None, _trace: object) -> None:
        if isinstance(raised, Error):
            raised.args = (self.without_folder(str(raised)),)
        if self._folder:
            self._folder.cleanup()

    def update(self, parameters: Mapping[str, Any]) -> None:
        for name, value in parameters.items():
            self.add(name, value)

    def add(self, name: str, value: Any) -> None:
        option = {"random_state": "seed", "n_jobs": "threads"}.get(name, name).replace("_", "-")
        for text in self._texts(name, value):
            self.pairs.append((f"--{option}", text))
            self.originals[name, text] = value

    def without_folder(self, text: str) -> str:
        return text.replace(self._folder.name + os.sep, "") if self._folder else text

    def column_names(self, name: str, columns: Any) -> list[str]:
        return [self._column(name, each) for each in listed(columns)]

    def _texts(self, name: str, value: Any) -> list[str]:
        if name == "n_jobs":
            return [str(threads_for(value))]
        if name == "random_state" and isinstance(value, np.random.Generator):
            return [str(value.integers(2**31))]
        if name == "random_state" and not isinstance(value, numbers.Integral):
            return [str(check_random_state(value).randint(2**31))]
        if value is None:
            return []
        if name in COLUMN_LISTS or name == "weights":
            return self.column_names(name, value)
        if name == "column_weights" and not isinstance(value, str):
            pairs = value.items() if hasattr(value, "items") else enumerate(value)
            return [f"{self._column(name, column)}={weight}" for column, weight in pairs]
        if name in REGIONS:
            several = isinstance(value, list | tuple)
            return [self._region(name, each) for each in (value if several else [value])]
        if isinstance(value, str | os.PathLike):
            return [os.fspath(value)]
        if name == "lattice":
            graph = value if isinstance(value, Mapping) else {"edges": value}
            return [self._text_file("graph", ".json", _json(graph))]
        if name == "init":
            return [self._start(value)]
        return [_SEPARATORS.get(name, ",").join(map(_word, listed(value)))]

    def _column(self, name: str, column: Any) -> str:
        if isinstance(column, bool | np.bool_):
            raise Error(f"`{name}` takes columns' names or places, and not {column}")
        if not isinstance(column, numbers.Integral):
            return name_of(column)
        if not -len(self._names) <= int(column) < len(self._names):
            raise Error(f"`{name}` names column {column}, but X has {len(self._names)} columns")
        return self._names[int(column)]

    def _region(self, name: str, region: Any) -> str:
        if isinstance(region, str | os.PathLike):
            return os.fspath(region)
        shape = getattr(region, "__geo_interface__", region)
        if not isinstance(shape, Mapping):
            raise Error(
                f"`{name}` cannot be a {type(region).__name__}; give a path, GeoJSON as a dict, "
                "or an object with __geo_interface__"
            )
        return self._text_file(name, ".geojson", _json(_without_properties(shape)))

    def _start(self, start: Any) -> str:
        if hasattr(start, "__sklearn_is_fitted__"):
            path = self._new_file("start", ".som")
            start.save(path)
            return str(path)
        if np.ndim(start) == 3:  # Rows x columns x features.
            start = np.reshape(start, (-1, np.shape(start)[2]))
        columns = columns_of(start)
        path = self._new_file("start", ".csv" if columns.names else ".npy")
        table = _core.table_over(
            columns.rows, columns.parts, columns.names or [], False, None, 0, "init"
        )
        table.write(path)
        return str(path)

    def _new_file(self, stem: str, suffix: str) -> Path:
        self._folder = self._folder or TemporaryDirectory(prefix="tessom-")
        self._files += 1
        return Path(self._folder.name, f"{stem}-{self._files}{suffix}")

    def _text_file(self, stem: str, suffix: str, text: str) -> str:
        path = self._new_file(stem, suffix)
        path.write_text(text, encoding="utf-8")
        return str(path)


def value_of(name: str, text: str) -> Any:
    """The parameter that an option's text stands for."""
    if name not in _SEPARATORS:
        return float(text) if name == "cofactor" else text
    parts = tuple(map(int if name == "size" else float, text.split(_SEPARATORS[name])))
    return parts if len(parts) > 1 else parts[0]
