"""Times maps of the TF-IDF of real text beside sparse-som and Somoclu, and measures memory.

    python benchmarks/sparse_rows.py [--texts NAME...] [--tools NAME...] [--somoclu LIBRARY]
    python benchmarks/sparse_rows.py --million PROGRAM

Each tool trains 20x20 hexagons for 10 epochs, from its own start and on its own curve between the
ends of sparse-som's default schedule. "default" is tessom with its own schedule, which refines the
map. NumPy measures every tool's errors.
"""

import argparse
import ctypes
import gzip
import re
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

SIDE = 20
EPOCHS = 10
RADII = (SIDE / 2, 0.5)
SIGMA_PER_RADIUS = 0.3


def fortunes() -> list[str]:
    files = sorted(Path("/usr/share/games/fortunes").glob("*.u8"))
    return [text for file in files for text in file.read_text(errors="replace").split("\n%\n")]


def glosses() -> list[str]:
    lines = Path("/usr/share/wordnet/data.noun").read_text().splitlines()
    return [line.split("| ")[1] for line in lines if "| " in line]


def manuals() -> list[str]:
    listing = ["dpkg", "--listfiles", "manpages", "manpages-dev"]
    paths = map(Path, subprocess.check_output(listing, text=True).splitlines())
    pages = [p for p in paths if "/man/" in str(p) and p.is_file() and not p.is_symlink()]
    texts = (gzip.decompress(page.read_bytes()).decode(errors="replace") for page in pages)
    return [re.sub(r'(?m)^\.\\".*|^\.\w+|\\f\w', " ", text) for text in texts]


TEXTS = {"fortunes": fortunes, "glosses": glosses, "manuals": manuals}


def tf_idf(texts: list[str]) -> Any:
    X = TfidfVectorizer(stop_words="english", min_df=2, dtype=np.float32).fit_transform(texts)
    return X[X.getnnz(axis=1) > 0].sorted_indices()


def by_tessom(X: Any, **options: Any) -> Any:
    import tessom

    return tessom.SOM(size=(SIDE, SIDE), clusters="none", **options).fit(X).prototypes_


def by_sparse_som(X: Any) -> Any:
    import sparse_som

    som = sparse_som.BSom(SIDE, SIDE, X.shape[1], sparse_som.topology.HEXA)
    som.train(X, EPOCHS, *RADII, SIGMA_PER_RADIUS)
    return som.codebook.reshape(SIDE * SIDE, -1).copy()


def by_somoclu(X: Any, library: Path) -> Any:
    nodes = np.empty(X.nnz + X.shape[0], [("index", np.int32), ("value", np.float32)])
    nodes["index"] = np.insert(X.indices, X.indptr[1:], -1)
    nodes["value"] = np.insert(X.data, X.indptr[1:], 0)
    starts = X.indptr + np.arange(len(X.indptr), dtype=np.int64)
    codebook = np.random.default_rng(0).random((SIDE * SIDE, X.shape[1]), np.float32) - 0.5
    schedule = map(ctypes.c_float, (*RADII, SIGMA_PER_RADIUS))
    ctypes.CDLL(str(library)).train_sparse(
        nodes.ctypes, starts.ctypes, *X.shape, SIDE, EPOCHS, *schedule, codebook.ctypes
    )
    return codebook


def errors(X: Any, prototypes: Any) -> tuple[float, float]:
    """The quantization and the topographic error. Either way of shifting the rows may be meant."""
    squares = 1 - 2 * (X @ prototypes.T) + np.square(prototypes).sum(axis=1)
    best = np.argpartition(squares, (0, 1), axis=1)[:, :2]
    y, x = np.divmod(best, SIDE)
    apart = [
        np.hypot(np.diff(x + shift * (y % 2)), np.diff(y) * np.sqrt(0.75)) for shift in (0.5, -0.5)
    ]
    quantization = np.sqrt(np.maximum(squares.min(axis=1), 0)).mean()
    return float(quantization), min(float(np.mean(each > 1.01)) for each in apart)


def race(texts: list[str], chosen: list[str], somoclu: Path) -> None:
    sigma = tuple(SIGMA_PER_RADIUS * radius for radius in RADII)
    tools: dict[str, Callable[[Any], Any]] = {
        "sparse-som": by_sparse_som,
        "somoclu": lambda X: by_somoclu(X, somoclu),
        "tessom": lambda X: by_tessom(X, epochs=EPOCHS, sigma=sigma),
        "default": by_tessom,
    }
    print("| Text | Rows x terms | Tool | Seconds | Quantization error | Topographic error |")
    print("|---|---|---|---:|---:|---:|")
    for name in texts:
        X = tf_idf(TEXTS[name]())
        for tool in chosen:
            if tool != "somoclu":
                tools[tool](X[:500, :50])  # Leaves the import out of the time.
            start = time.perf_counter()
            prototypes = tools[tool](X)
            seconds = time.perf_counter() - start
            quantization, topographic = errors(X, prototypes)
            print(
                f"| {name} | {X.shape[0]:,} x {X.shape[1]:,} | {tool} | {seconds:.2f} "
                f"| {quantization:.4f} | {topographic:.3f} |",
                flush=True,
            )


def write_million(path: Path, rows: int, columns: int, words: int = 40) -> int:
    """Each row mixes common words with those of one of 50 topics. Returns the nonzeros."""
    random = np.random.default_rng(0)
    pairs = np.array([f"{k}:1" for k in range(columns)], object)
    nonzeros, step = 0, 50_000
    with path.open("w") as file:
        for _ in range(rows // step):
            ranks = (columns ** random.random((step, words))).astype(int) - 1
            ranks[:, ::2] += random.integers(50, size=(step, 1)) * (columns // 50)
            starts = np.arange(0, ranks.size + 1, words)
            X = sparse.csr_array((np.ones(ranks.size), ranks.ravel() % columns, starts))
            X.sum_duplicates()
            nonzeros += X.nnz
            file.writelines(
                " ".join(row) + "\n" for row in np.split(pairs[X.indices], X.indptr[1:-1])
            )
    return nonzeros


def million(program: str, rows: int = 1_000_000, columns: int = 50_000) -> None:
    with tempfile.TemporaryDirectory() as folder:
        data, model = Path(folder, "rows.svm"), Path(folder, "rows.som")
        nonzeros = write_million(data, rows, columns)
        print(f"{nonzeros:,} nonzeros take {8e-6 * nonzeros:.0f} MB at 8 bytes each", flush=True)
        timed = ["/usr/bin/time", "--format", "%e s, with a peak of %M kB", program]
        subprocess.run([*timed, "train", data, "--metric", "cosine", "-o", model], check=True)
        print(f"the model takes {1e-6 * model.stat().st_size:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", nargs="+", choices=TEXTS, default=list(TEXTS))
    parser.add_argument(
        "--tools", nargs="+", default=["sparse-som", "somoclu", "tessom", "default"]
    )
    parser.add_argument("--somoclu", type=Path, default="build/somoclu/sparse.so")
    parser.add_argument("--million", metavar="PROGRAM")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    if arguments.million:
        million(arguments.million)
    else:
        race(arguments.texts, arguments.tools, arguments.somoclu)


if __name__ == "__main__":
    main()
