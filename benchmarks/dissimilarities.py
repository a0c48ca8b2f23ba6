"""Maps of dissimilarities: their speed and errors beside SOMbrero's, and their memory.
dissimilarities.py TESSOM speed RSCRIPT, or dissimilarities.py TESSOM memory ROWS"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

Array = NDArray[Any]

ROWS = 2000
SIDE = 15
FIT_AN_ARRAY = (
    "import sys, numpy, tessom; tessom.SOM(metric='precomputed').fit(numpy.load(sys.argv[1]))"
)


def communities(rows: int) -> Array:
    """Counts of 60 species, each of which likes one place along three gradients."""
    rng = np.random.default_rng(1)
    extent = np.array([1, 0.7, 0.3])
    apart = cdist(rng.random((rows, 3)) * extent, rng.random((60, 3)) * extent)
    return np.asarray(rng.poisson(0.1 + 20 * np.exp(-((apart / 0.3) ** 2))), dtype=float)


def errors(squares: Array, coefficients: Array, places: Array) -> str:
    """Both tools are judged by this, from their prototypes."""
    means = coefficients @ squares
    to_units = means - (means * coefficients).sum(axis=1, keepdims=True) / 2
    first, second = np.argsort(to_units, axis=0)[:2]
    link = np.sort(cdist(places[:1], places)[0])[1]
    torn = np.linalg.norm(places[first] - places[second], axis=1) > 1.1 * link
    return f"MSE {np.maximum(to_units.min(axis=0), 0).mean():.5f}, topographic {torn.mean():.4f}"


def median_seconds(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=True
    ).stdout


def time_sombrero(rscript: str, squares: Array, folder: Path) -> float:
    """It takes its input for squares."""
    squares.tofile(folder / "squares")
    script = Path(__file__).with_name("sombrero_relational.R")
    seconds = float(run(rscript, script, folder / "squares", ROWS, SIDE, folder / "units"))
    units = np.fromfile(folder / "units").reshape(SIDE * SIDE, -1)
    print(f"SOMbrero: {seconds:.1f} s, {errors(squares, units[:, 2:], units[:, :2])}")
    return seconds


def speed(program: str, rscript: str, folder: Path) -> None:
    import tessom

    counts = communities(ROWS)
    matrix = cdist(counts, counts, "braycurtis")
    np.save(folder / "matrix.npy", matrix)
    np.savetxt(folder / "matrix.csv", matrix, "%.6g", ",")
    theirs = time_sombrero(rscript, matrix**2, folder)

    def say(name: str, job: Callable[[], object]) -> None:
        seconds = median_seconds(job)
        print(f"{name}: {seconds:.2f} s, {theirs / seconds:.0f}x")

    for threads in (None, 1):
        som = tessom.SOM((SIDE, SIDE), metric="precomputed", n_jobs=threads)
        say(f"SOM.fit, n_jobs={threads}", lambda som=som: som.fit(matrix))  # type: ignore[misc]
    print(f"tessom: {errors(matrix**2, som.prototypes_, som.positions_)}")
    for name in ("matrix.npy", "matrix.csv"):
        command = [program, "train", folder / name, "--metric=precomputed", f"--size={SIDE}x{SIDE}"]
        say(f"tessom train {name}", lambda command=command: run(*command))  # type: ignore[misc]


def say_peak(name: str, matrix_bytes: int, *command: object) -> None:
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{name} failed")
    peak = 1024 * usage.ru_maxrss
    seconds = time.perf_counter() - started
    print(f"{name}: {peak / 1e6:.0f} MB, {peak / matrix_bytes:.2f}x the matrix, {seconds:.1f} s")


def write_matrix(rows: int, folder: Path) -> None:
    """A block at a time, since a child's peak starts from this process's. The text has each number
    divided by 1,000, as 1.234."""
    points = np.random.default_rng(1).random((rows, 5))
    header = {"descr": "<f4", "fortran_order": False, "shape": (rows, rows)}
    with (folder / "matrix.npy").open("wb") as array, (folder / "matrix.csv").open("wb") as text:
        np.lib.format.write_array_header_1_0(array, header)
        for first in range(0, rows, 50):
            block = np.rint(1000 * cdist(points[first : first + 50], points, "cityblock"))
            block.astype("<f4").tofile(array)
            cells = np.full((*block.shape, 6), ord(","), dtype=np.uint8)
            whole = block.astype(np.int16)
            for place, power in ((0, 1000), (2, 100), (3, 10), (4, 1)):
                cells[..., place] = whole // power % 10 + ord("0")
            cells[..., 1], cells[:, -1, -1] = ord("."), ord("\n")
            cells.tofile(text)


def memory(program: str, rows: int, folder: Path) -> None:
    write_matrix(rows, folder)
    size = 4 * rows * rows
    for name in ("matrix.npy", "matrix.csv"):
        train = [program, "train", folder / name, "--metric=precomputed", "-o", folder / "map.som"]
        say_peak(f"tessom train {name}", size, *train)
    print(f"the model: {(folder / 'map.som').stat().st_size / 1e6:.0f} MB")
    fit = [sys.executable, "-c", FIT_AN_ARRAY, folder / "matrix.npy"]
    say_peak("Python, with the array itself", size, *fit)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[2] == "speed":
            speed(sys.argv[1], sys.argv[3], Path(scratch))
        else:
            memory(sys.argv[1], int(sys.argv[3]), Path(scratch))
