"""The default map against the plain batch map, at 16x16: quality.py PATH_OF_TESSOM"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn import datasets

Rows = NDArray[np.float64]

SIDE = 16
TUNED_ON = ["LetterRecognition", "Satellite", "digits", "Vehicle", "Vowel", "PimaIndiansDiabetes"]
HELD_OUT = ["Shuttle", "Ionosphere", "Sonar", "BostonHousing", "Glass", "wine", "breast_cancer"]


def standardised(name: str) -> Rows:
    """From scikit-learn if the name is in lower case, and otherwise from R's mlbench."""
    if name.islower():
        rows = getattr(datasets, f"load_{name}")().data
    else:
        script = f"""data({name}, package = "mlbench")
                     write.table(Filter(is.numeric, {name}), row.names = F, col.names = F)"""
        rows = np.loadtxt(subprocess.check_output(["Rscript", "-e", script]).splitlines())
    rows = rows[:, rows.std(axis=0) > 0]
    return np.asarray((rows - rows.mean(axis=0)) / rows.std(axis=0))


def plain_batch(rows: Rows) -> tuple[float, float]:
    """30 epochs, sigma from 4 to 0.7, from a start of ±1 deviation on two principal axes."""
    r, c = np.divmod(np.arange(SIDE * SIDE), SIDE)
    places = np.column_stack([c + r % 2 / 2, r * np.sqrt(3) / 2])
    apart = cdist(places, places)
    _, sizes, axes = np.linalg.svd(rows, full_matrices=False)
    spread = 2 * places / places.max(axis=0) - 1
    prototypes = (spread * sizes[:2] / np.sqrt(len(rows))) @ axes[:2]
    for sigma in np.geomspace(4, 0.7, 30):
        winners = ((prototypes**2).sum(axis=1) / 2 - rows @ prototypes.T).argmin(axis=1)
        sums = np.zeros_like(prototypes)
        np.add.at(sums, winners, rows)
        kernel = np.exp(-(apart**2) / (2 * sigma**2))
        prototypes = kernel @ sums / (kernel @ np.bincount(winners, minlength=len(sums)))[:, None]
    squares = cdist(rows, prototypes, "sqeuclidean")
    first, second = np.argpartition(squares, (0, 1), axis=1)[:, :2].T
    return squares.min(axis=1).mean(), np.mean(apart[first, second] > 1.001)


def default_map(tessom: str, rows: Rows) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder) / "rows.npy", rows)
        command = [
            tessom,
            "train",
            str(path),
            f"--size={SIDE}x{SIDE}",
            "--scale=standard",
            "--json",
        ]
        result = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    return result["mse"], result["topographic_error"]


def main(tessom: str) -> None:
    print(
        "| Data | Plain MSE | Default MSE | Change | Plain TE | Default TE |\n" + "|---" * 6 + "|"
    )
    for title, names in [("tuned on", TUNED_ON), ("held out", HELD_OUT)]:
        results = []
        for name in names:
            rows = standardised(name)
            (plain, plain_te), (mse, te) = plain_batch(rows), default_map(tessom, rows)
            results.append((mse / plain - 1, plain_te, te))
            change = f"{mse / plain - 1:+.1%}"
            print(f"| {name} | {plain:.3f} | {mse:.3f} | {change} | {plain_te:.3f} | {te:.3f} |")
        print(
            "| **Mean, {}** | | | {:+.1%} | {:.3f} | {:.3f} |".format(title, *np.mean(results, 0))
        )


if __name__ == "__main__":
    main(sys.argv[1])
