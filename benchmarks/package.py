"""What Python adds to a fit, and the time to predict one row beside scikit-learn's KMeans.

scripts/build.sh release tessom_python bench_fit_call
PYTHONPATH=build/release/python build/venv/bin/python benchmarks/package.py
"""

import subprocess
import tempfile
import timeit
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_sample_image, make_blobs

import tessom

PROGRAM = Path(__file__).resolve().parents[1] / "build/release/benchmarks/bench_fit_call"
TURNS = 15

Rows = NDArray[np.float32]


def blobs(rows: int, columns: int) -> Rows:
    return np.asarray(make_blobs(rows, columns, centers=20, random_state=0)[0], dtype=np.float32)


def fit_seconds(rows: Rows) -> tuple[float, float]:
    """The best of several turns for the library and for Python. Each times its second run."""
    som, library, python = tessom.SOM(), [], []
    with tempfile.NamedTemporaryFile() as file:
        rows.tofile(file.name)
        for _ in range(TURNS):
            printed = subprocess.check_output([PROGRAM, file.name, str(rows.shape[1])])
            seconds, mse = map(float, printed.split())
            library.append(seconds)
            python.append(timeit.repeat(lambda: som.fit(rows), number=1, repeat=2)[1])
            if mse != som.mse_:
                raise SystemExit("the library and Python made different maps")
    return min(library), min(python)


def microseconds(model: tessom.SOM | KMeans, row: Rows | pd.DataFrame) -> float:
    return 1e6 * min(timeit.repeat(partial(model.predict, row), number=100, repeat=TURNS)) / 100


def main() -> None:
    warnings.simplefilter("ignore", tessom.Note)
    data = {
        "blobs, 500 x 4": blobs(500, 4),
        "blobs, 2,000 x 8": blobs(2000, 8),
        "digits, 1,797 x 64": load_digits().data,
        "blobs, 20,000 x 16": blobs(20_000, 16),
        "pixels, 273,280 x 3": load_sample_image("china.jpg").reshape(-1, 3),
    }
    print("| `fit` | Library | Python | Ratio |\n|---|---|---|---|")
    for name, rows in data.items():
        library, python = fit_seconds(np.ascontiguousarray(rows, dtype=np.float32))
        print(f"| {name} | {library:.4f} s | {python:.4f} s | {python / library:.3f} |", flush=True)

    print("\n| `predict`, one row | tessom | KMeans | As a frame: tessom | KMeans |")
    print("|---|---|---|---|---|")
    for side, columns in ((10, 4), (20, 16), (20, 64), (50, 16), (10, 784), (30, 784)):
        rows, times = blobs(3000, columns), []
        for X in (rows, pd.DataFrame(rows).add_prefix("column ")):
            som = tessom.SOM((side, side), epochs=10, refine=False).fit(X)
            means = KMeans(side * side, init="random", n_init=1, max_iter=2, random_state=0).fit(X)
            times += [f"{microseconds(model, X[:1]):.0f} µs" for model in (som, means)]
        print(f"| {side * side:,} units x {columns} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
