"""The default map against the textbook's, on rows that neither saw: quality.py PATH_OF_TESSOM"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from data_sets import Rows, fashion, from_mlbench, pixels
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn import datasets
from sklearn.manifold import trustworthiness

Array = NDArray[np.float64]

SIDE = 16
MOST_ROWS = 20_000
FINAL_SIGMAS = [0.3, 0.45, 0.55, 0.7, 0.85, 1, 1.25, 1.5]
USUAL = FINAL_SIGMAS.index(0.7)

_r, _c = np.divmod(np.arange(SIDE * SIDE), SIDE)
PLACES = np.column_stack([_c + _r % 2 / 2, _r * np.sqrt(3) / 2])
APART = cdist(PLACES, PLACES)


def patches(image: str, side: int, in_colour: bool) -> Rows:
    values = datasets.load_sample_image(image)[: 427 // side * side, : 640 // side * side] / 255
    values = values if in_colour else values.mean(axis=2, keepdims=True)
    blocks = values.reshape(427 // side, side, 640 // side, side, -1).swapaxes(1, 2)
    return np.asarray(blocks.reshape(-1, blocks[0, 0].size), dtype=np.float32)


def small_fashion() -> Rows:
    return np.asarray(fashion().reshape(-1, 7, 4, 7, 4).mean(axis=(2, 4)).reshape(-1, 49))


def mlbench(name: str) -> Callable[[], Rows]:
    return lambda: from_mlbench(name)


TUNED_ON: dict[str, Callable[[], Rows]] = {
    "letter": mlbench("LetterRecognition"),
    "satellite": mlbench("Satellite"),
    "Fashion-MNIST at 7x7": small_fashion,
    "pixels": pixels,
    "grey patches of a flower": lambda: patches("flower.jpg", 4, False),
    "digits": lambda: datasets.load_digits().data,
    "vehicle": mlbench("Vehicle"),
    "ionosphere": mlbench("Ionosphere"),
    "sonar": mlbench("Sonar"),
    "wine": lambda: datasets.load_wine().data,
}
NOT_TUNED_ON: dict[str, Callable[[], Rows]] = {
    "shuttle": mlbench("Shuttle"),
    "colour patches of a temple": lambda: patches("china.jpg", 3, True),
    "Friedman's first function": lambda: np.column_stack(
        datasets.make_friedman1(8000, 5, noise=1, random_state=0)
    ),
    "vowel": mlbench("Vowel"),
    "Pima diabetes": mlbench("PimaIndiansDiabetes"),
    "Boston housing": mlbench("BostonHousing"),
    "diabetes": lambda: datasets.load_diabetes().data,
    "Swiss roll": lambda: datasets.make_swiss_roll(8000, noise=0.5, random_state=0)[0],
    "ten blobs": lambda: datasets.make_blobs(10_000, 10, centers=10, random_state=0)[0],
    "hypercube clusters": lambda: datasets.make_classification(
        10_000, 12, n_informative=6, n_redundant=6, n_classes=4, random_state=0
    )[0],
}


def textbook(rows: Array, final_sigma: float) -> Array:
    """30 epochs, from a start of ±1 deviation on two principal axes."""
    mean = rows.mean(axis=0)
    _, sizes, axes = np.linalg.svd(rows - mean, full_matrices=False)
    spread = 2 * PLACES / PLACES.max(axis=0) - 1
    prototypes: Array = mean + (spread * sizes[:2] / np.sqrt(len(rows))) @ axes[:2]
    for sigma in np.geomspace(4, final_sigma, 30):
        winners = ((prototypes**2).sum(axis=1) / 2 - rows @ prototypes.T).argmin(axis=1)
        sums = np.column_stack([np.bincount(winners, each, len(PLACES)) for each in rows.T])
        kernel = np.exp(-(APART**2) / (2 * sigma**2))
        weights = (kernel @ np.bincount(winners, minlength=len(PLACES)))[:, None]
        np.divide(kernel @ sums, weights, out=prototypes, where=weights > 1e-280)
    return prototypes


def default_map(tessom: str, rows: Array) -> Array:
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder) / "rows.npy", rows)
        train = f"train rows.npy --size={SIDE}x{SIDE} --scale=none -o map.som"
        for words in (train, "export map.som -o prototypes.npy"):
            subprocess.run([tessom, *words.split()], cwd=folder, capture_output=True, check=True)
        return np.asarray(np.load(Path(folder) / "prototypes.npy"), dtype=float)


def scores(rows: Array, prototypes: Array) -> list[float]:
    """The MSE, the topographic error and the trustworthiness."""
    squares = cdist(rows, prototypes, "sqeuclidean")
    first, second = np.argpartition(squares, (0, 1), axis=1)[:, :2].T
    trust = trustworthiness(rows[:1000], PLACES[first[:1000]], n_neighbors=10)
    return [squares.min(axis=1).mean(), np.mean(APART[first, second] > 1.001), trust]


def mse_at(curve: Array, topographic_error: float) -> float:
    """Along the textbook's best maps. Beyond their ends, that of the nearest."""
    curve = curve[np.lexsort((curve[:, 0], curve[:, 1]))]
    best = curve[curve[:, 0] <= np.minimum.accumulate(curve[:, 0])]
    return float(np.exp(np.interp(topographic_error, best[:, 1], np.log(best[:, 0]))))


def measure(tessom: str, table: Rows) -> tuple[Array, Array]:
    """The textbook's scores for each final sigma, and tessom's. A small table is split often."""
    random = np.random.default_rng(0)
    rows = random.permutation(table)[:MOST_ROWS].astype(float)
    rows = rows[:, rows.std(axis=0) > 0]
    rows = (rows - rows.mean(axis=0)) / rows.std(axis=0)
    curves, own = [], []
    for _ in range(np.clip(5000 // len(rows), 1, 10)):
        old, new = np.split(random.permutation(rows), [int(0.7 * len(rows))])
        curves.append([scores(new, textbook(old, sigma)) for sigma in FINAL_SIGMAS])
        own.append(scores(new, default_map(tessom, old)))
    return np.mean(curves, axis=0), np.mean(own, axis=0)


def main(tessom: str) -> None:
    print("| Data | Rows | Textbook MSE, TE | Default MSE, TE | At equal TE | Trust |")
    print("|---|--:|---|---|--:|--:|")
    large, changes = [], []
    for name, load in (TUNED_ON | NOT_TUNED_ON).items():
        table = load()
        curve, (mse, error, trust) = measure(tessom, table)
        ratio = mse / mse_at(curve, error)
        changes.append(trust - curve[USUAL, 2])
        large += [ratio] * (len(table) >= 5000)
        print(
            f"| {name}{' *' * (name in NOT_TUNED_ON)} | {min(len(table), MOST_ROWS):,} "
            f"| {curve[USUAL, 0]:.3g}, {curve[USUAL, 1]:.3f} | {mse:.3g}, {error:.3f} "
            f"| {ratio:.2f} | {changes[-1]:+.3f} |",
            flush=True,
        )
    print(f"Geometric mean from 5,000 rows: {np.exp(np.log(large).mean()):.3f}")
    print(f"Mean change of trustworthiness: {np.mean(changes):+.4f}")


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).resolve()))
