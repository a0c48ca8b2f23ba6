"""Dask arrays and frames. The library asks the questions, and Dask takes them to the partitions."""

import copy
import functools
import pickle
import threading
from collections.abc import Callable
from typing import Any

import dask
import dask.array
import numpy as np
from dask.sizeof import sizeof
from numpy.typing import NDArray

from . import _core
from ._columns import columns_of, names_for
from ._messages import Error
from ._settings import threads_for

_ADDED_AT_ONCE = 8


class Partition:
    """What it works out from its rows is only a cache, so Dask may spill, move or remake it."""

    def __init__(
        self, rows: Any, weights: Any, index: int, ignored: list[Any], threads: int
    ) -> None:
        self._arguments = rows, weights, index, ignored, threads
        self._shard: _core.Shard | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Partition, self._arguments

    def __sizeof__(self) -> int:
        rows = self._arguments[0]
        return int(sizeof(rows) + len(rows) * (4 * rows.shape[1] + 16))

    def answer(self, question: bytes) -> bytes:
        with self._lock:
            return self._opened().answer(question)

    def totals(self, question: bytes) -> NDArray[np.float64]:
        with self._lock:
            return self._opened().totals(question)

    def _opened(self) -> _core.Shard:
        if self._shard is None:
            rows, weights, index, ignored, threads = self._arguments
            if weights is not None:
                weights = np.asarray(weights, dtype=np.float64)
                if weights.shape != (len(rows),):
                    raise Error(f"sample_weight and X differ in the length of partition {index}")
            name = f"partition {index} of X"
            columns = columns_of(rows, ignored=ignored) if len(rows) else None
            table = columns.table(weights, threads, name) if columns else None
            self._shard = _core.Shard(table, name, index, threads)
        return self._shard


def _added(*totals: NDArray[np.float64]) -> NDArray[np.float64]:
    return functools.reduce(np.add, totals)


def _jobs_in_a_task(n_jobs: int | None) -> int:
    """Dask already runs a task on each core."""
    return 1 if n_jobs is None else n_jobs


def _is_array(X: Any) -> bool:
    return isinstance(X, dask.array.Array)


def _whole_rows(X: Any) -> Any:
    if X.ndim != 2:
        raise Error(f"X must be rows by columns, but it has {X.ndim} dimension(s)")
    return X.rechunk({1: -1}) if _is_array(X) and X.numblocks[1] > 1 else X


def _blocks(collection: Any) -> list[Any]:
    """One for each of its partitions. A frame's last optimisations would fuse some of them."""
    if _is_array(collection):
        return list(collection.to_delayed().ravel())
    return list(collection.simplify().to_delayed(optimize_graph=False))


def _weight_blocks(sample_weight: Any, X: Any, count: int) -> list[Any]:
    if sample_weight is None:
        return [None] * count
    if _is_array(X) and not np.isnan(X.shape[0]):
        weights = dask.array.asarray(sample_weight)
        if weights.shape == X.shape[:1]:
            return _blocks(weights.rechunk(X.chunks[:1]))
    elif hasattr(sample_weight, "to_delayed") and len(blocks := _blocks(sample_weight)) == count:
        return blocks
    raise Error("sample_weight must have a weight for each row, in the same partitions as X")


def column_names(X: Any) -> list[str]:
    X = _whole_rows(X)
    keys = list(range(X.shape[1]) if _is_array(X) else X.columns)
    return names_for(keys) or [f"x{key}" for key in keys]


class Partitions:
    """The library's `Shares`, on whichever scheduler Dask is set to use."""

    def __init__(self, X: Any, sample_weight: Any, ignored: list[Any], n_jobs: int | None) -> None:
        X, threads = _whole_rows(X), threads_for(_jobs_in_a_task(n_jobs))
        blocks = _blocks(X)
        pairs = zip(blocks, _weight_blocks(sample_weight, X, len(blocks)), strict=True)
        self._lazy = [
            dask.delayed(Partition)(*pair, index, ignored, threads)
            for index, pair in enumerate(pairs)
        ]

    @functools.cached_property
    def _held(self) -> tuple[Any, ...]:
        return tuple(dask.persist(*self._lazy))

    def gather(self, question: bytes) -> list[bytes]:
        return list(dask.compute(*self._asked(Partition.answer, question)))

    def sum(self, question: bytes) -> NDArray[np.float64]:
        """The order of the additions is fixed, so no schedule and no lost worker changes a bit."""
        totals = self._asked(Partition.totals, question)
        while len(totals) > 1:
            firsts = range(0, len(totals), _ADDED_AT_ONCE)
            totals = [dask.delayed(_added)(*totals[i : i + _ADDED_AT_ONCE]) for i in firsts]
        return np.asarray(totals[0].compute())

    def finish(self, question: bytes) -> bytes:
        samples = self._asked(Partition.answer, question)
        return bytes(dask.delayed(_finished)(question, samples).compute())

    def _asked(self, method: Callable[[Partition, bytes], Any], question: bytes) -> list[Any]:
        once = dask.delayed(question, traverse=False)
        return [dask.delayed(method)(partition, once) for partition in self._held]


def _finished(question: bytes, samples: list[bytes]) -> bytes:
    """Dask cannot pickle the extension's own functions."""
    return _core.finish_on_samples(question, samples)


def _applied(rows: Any, som: bytes, method: str, empty: Any) -> Any:
    if len(rows) == 0:
        return empty
    values = getattr(pickle.loads(som), method)(rows)
    if isinstance(empty, np.ndarray):
        return values
    names = {"name": empty.name} if empty.ndim == 1 else {"columns": empty.columns}
    return type(empty)(values, index=rows.index, **names)


def mapped(X: Any, som: Any, method: str) -> Any:
    """A method such as `predict`, lazily: an array for an array, and for a frame its own kind."""
    X = _whole_rows(X)
    names = som.get_feature_names_out() if method == "transform" else None
    empty = np.empty(0, np.int64) if names is None else np.empty((0, len(names)))
    lean = copy.copy(som)  # Without what may be large, or may not pickle.
    lean.labels_ = lean.init = lean.verbose = None
    lean.n_jobs = _jobs_in_a_task(som.n_jobs)
    # Dask names a task by its arguments, and as bytes two maps never look alike.
    job = functools.partial(_applied, som=pickle.dumps(lean), method=method)
    if _is_array(X):
        shape = {"drop_axis": 1} if names is None else {"chunks": (X.chunks[0], (len(names),))}
        return X.map_blocks(functools.partial(job, empty=empty), meta=empty, **shape)
    import pandas

    index = X._meta.index
    meta = (
        pandas.Series(empty, index, name="unit" if method == "predict" else "cluster")
        if names is None
        else pandas.DataFrame(empty, index, names)
    )
    return X.map_partitions(functools.partial(job, empty=meta), meta=meta)
