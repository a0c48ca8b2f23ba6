#!/usr/bin/env python3
"""What `compare` costs beyond its trainings, and the memory of every measure on a million rows.

The table is the UCI letter data, as a CSV file. It exits with 1 if a target is missed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

TILINGS = ["hexagonal", "square", "triangular", "cairo", "prismatic"]
FOLDS = 10
MOST_OVERHEAD = 1.3
MOST_BYTES = 1e9


def run(*command: object) -> tuple[bytes, float, float]:
    """What it printed, its seconds, and its peak memory in bytes."""
    started = time.perf_counter()
    words = list(map(str, command))
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(words)}")
    return printed, time.perf_counter() - started, 1024.0 * usage.ru_maxrss


def overhead(program: Path, table: Path, folder: Path, threads: int) -> float:
    """The whole command's time, over the `train_seconds` of as many trainings on as many rows."""
    header, *rows = table.read_text().splitlines()
    options = ["--size", "16x16", "--threads", threads, "--json"]
    trainings = 0.0
    for fold in range(FOLDS):
        part = folder / "part.csv"
        part.write_text("\n".join([header, *(r for i, r in enumerate(rows) if i % FOLDS != fold)]))
        for tiling in TILINGS:
            printed = run(program, "train", part, "--lattice", tiling, *options)[0]
            trainings += json.loads(printed)["train_seconds"]
    lists = ["--lattice", ",".join(TILINGS), "--folds", FOLDS, "--smoothing", "as-given"]
    seconds = run(program, "compare", table, *lists, *options)[1]
    print(f"threads {threads}: compare {seconds:.2f} s, its trainings alone {trainings:.2f} s")
    return seconds / trainings


def memory_of_measures(program: Path, folder: Path) -> float:
    rng = np.random.default_rng(1)
    data, model = folder / "million.npy", folder / "million.som"
    # Written a block at a time, since a child's peak memory counts this process's too.
    with data.open("wb") as file:
        shape = {"descr": "<f4", "fortran_order": False, "shape": (1_000_000, 33)}
        np.lib.format.write_array_header_1_0(file, shape)
        centres = 2 * rng.normal(size=(20, 32))
        for _ in range(100):
            classes = rng.integers(20, size=10_000)
            block = np.column_stack([centres[classes] + rng.normal(size=(10_000, 32)), classes])
            file.write(block.astype("<f4").tobytes())
    run(program, "train", data, "--label", "x32", "--size", "32x32", "--epochs", 3, "-o", model)
    _, seconds, peak = run(program, "score", model, data, "--measures", "all")
    print(f"all measures, 1,000,000 x 32 on a 32x32 map: {peak / 1e6:.0f} MB, {seconds:.1f} s")
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("letter", type=Path)
    parser.add_argument("--runs", type=int, default=3, help="of each timing, for the median")
    built = Path(__file__).resolve().parents[1] / "build/release/tessom"
    parser.add_argument("--tessom", type=Path, default=built, help="the program")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        met = memory_of_measures(arguments.tessom, Path(name)) < MOST_BYTES
        for threads in sorted({1, len(os.sched_getaffinity(0))}):
            ratio = statistics.median(
                overhead(arguments.tessom, arguments.letter, Path(name), threads)
                for _ in range(arguments.runs)
            )
            print(f"threads {threads}: {ratio:.2f} times the trainings")
            met &= ratio <= MOST_OVERHEAD
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
