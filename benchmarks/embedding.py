"""Times and judges continuous places beside UMAP, on the digits and on Fashion-MNIST.

    python benchmarks/embedding.py [--tools tessom 16x16 umap] [--rows FILE.npy]

tessom and UMAP have their default options, but neither scales the rows. 16x16 is tessom with a
smaller map. Each first meets a few rows, untimed, to leave out Numba's compilation.
"""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from data_sets import Rows, fashion
from sklearn.datasets import load_digits
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import NearestNeighbors

NEIGHBOURS = 10
JUDGED_ROWS = 2000
NEW_ROWS = 1000
# UMAP changes its search for neighbours at 4,096 rows.
WARM_UP_ROWS = 4200


def som(**options: Any) -> Any:
    import tessom

    return tessom.SOM(scale="none", output="embedding", **options)


def umap() -> Any:
    import umap

    return umap.UMAP()


TOOLS: dict[str, Callable[[], Any]] = {
    "tessom": som,
    "16x16": lambda: som(size=(16, 16)),
    "umap": umap,
}


def trustworthiness(rows: Rows, places: Rows) -> float:
    """As scikit-learn's, with ranks among all the rows, but averaged over a sample of them."""
    count = len(rows)
    judged = np.random.default_rng(0).permutation(count)[:JUDGED_ROWS]
    neighbours = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(places).kneighbors()[1]
    excess = 0
    for some in np.array_split(judged, 10):
        for row, distances in zip(some, pairwise_distances(rows[some], rows), strict=True):
            distances[row] = np.inf
            ranks = 1 + (distances < distances[neighbours[row], None]).sum(axis=1)
            excess += np.maximum(ranks - NEIGHBOURS, 0).sum()
    return 1 - 2 * excess / (len(judged) * NEIGHBOURS * (2 * count - 3 * NEIGHBOURS - 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--rows", type=Path, help="in place of Debian's dataset-fashion-mnist")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    large = np.load(options.rows) if options.rows else fashion()
    tables = {
        "digits": load_digits().data.astype(np.float32),
        options.rows.stem if options.rows else "Fashion-MNIST": large,
    }
    print("| Rows | Tool | Fit and place, s | Place 1,000 more, s | Trustworthiness |")
    print("|---|---|---|---|---|")
    for tool in options.tools:
        for count in (300, WARM_UP_ROWS):
            TOOLS[tool]().fit(large[:count]).transform(large[-200:])
        for name, rows in tables.items():
            model = TOOLS[tool]()
            start = time.perf_counter()
            places = model.fit_transform(rows)
            fitted = time.perf_counter()
            model.transform((rows[:NEW_ROWS] * 0.9 + rows[-NEW_ROWS:] * 0.1).astype(rows.dtype))
            placed = time.perf_counter()
            times = f"{fitted - start:.3g} | {placed - fitted:.2g}"
            print(
                f"| {name} | {tool} | {times} | {trustworthiness(rows, places):.4f} |", flush=True
            )


if __name__ == "__main__":
    main()
