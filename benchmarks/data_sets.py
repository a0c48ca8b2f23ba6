"""The benchmark's rows: from Debian and PyPI packages, or generated from a fixed seed."""

import gzip
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_sample_image

Rows = NDArray[np.float32]

FASHION = Path("/usr/share/datasets/fashion-mnist/train-images-idx3-ubyte.gz")


def from_mlbench(name: str) -> Rows:
    """The numeric columns of a table in R's mlbench, standardised."""
    script = f"""data({name}, package = "mlbench")
                 write.table(Filter(is.numeric, {name}), row.names = FALSE, col.names = FALSE)"""
    text = subprocess.check_output(["Rscript", "-e", script], text=True)
    table = np.loadtxt(text.splitlines())
    table = table[:, table.std(axis=0) > 0]
    return np.asarray((table - table.mean(axis=0)) / table.std(axis=0), dtype=np.float32)


def pixels() -> Rows:
    return np.asarray(load_sample_image("china.jpg").reshape(-1, 3) / 255, dtype=np.float32)


def clusters() -> Rows:
    """Fifty round clusters of deviation 1, whose centres have deviation 3."""
    random = np.random.default_rng(0)
    centres = 3 * random.standard_normal((50, 32), dtype=np.float32)
    offsets = random.standard_normal((1_000_000, 32), dtype=np.float32)
    return np.asarray(centres[random.integers(50, size=len(offsets))] + offsets)


def fashion() -> Rows:
    images = np.frombuffer(gzip.decompress(FASHION.read_bytes()), np.uint8, offset=16)
    return np.asarray(images.reshape(-1, 784) / np.float32(255), dtype=np.float32)


def noise() -> Rows:
    return np.random.default_rng(0).standard_normal((100_000, 64), dtype=np.float32)


MAKERS: dict[str, Callable[[], Rows]] = {
    "letter": lambda: from_mlbench("LetterRecognition"),
    "shuttle": lambda: from_mlbench("Shuttle"),
    "pixels": pixels,
    "clusters": clusters,
    "Fashion-MNIST": fashion,
    "noise": noise,
}


def centred(name: str) -> Rows:
    """Every tool gets centred rows, without which products in float32 lose their digits."""
    rows = MAKERS[name]()
    return np.ascontiguousarray(rows - rows.mean(axis=0, dtype=np.float64), dtype=np.float32)
