#!/usr/bin/env python3
"""Whether the advice of `compare` is right, on tables for which the answer is known.

`shapes` counts how often a curve gets a chain, a sheet a tiling and a solid a cubic lattice.
`nulls` counts how often it reports a difference between candidates that are equally good.
It exits with 1 if a target is missed. docs/comparing.md has the results.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Trial = tuple[Points, list[object]]

ROWS = [300, 1000, 3000]
NOISES = [0, 0.02, 0.05]
LEAST_RIGHT = 0.9
MOST_FALSE = 0.05


def helix(turns: int, u: Points) -> list[Points]:
    angle = 2 * np.pi * turns * u[0]
    return [np.sin(angle), np.cos(angle), 3 * u[0]]


def s_curve(u: Points) -> list[Points]:
    angle = 3 * np.pi * (u[0] - 0.5)
    return [np.sin(angle), 2 * u[1], np.sign(angle) * (np.cos(angle) - 1)]


def roll(u: Points) -> list[Points]:
    angle = 1.5 * np.pi * (1 + 2 * u[0])
    return [angle * np.cos(angle) / 7, 3 * u[1], angle * np.sin(angle) / 7]


# Each has its dimension, and makes its columns from three that are uniform on [0, 1].
SHAPES: dict[str, tuple[int, Callable[[Points], list[Points]]]] = {
    "helix, 2 turns": (1, partial(helix, 2)),
    "helix, 4 turns": (1, partial(helix, 4)),
    "flat sheet": (2, lambda u: [3 * u[0], 3 * u[1], 1.5 * (u[0] + u[1])]),
    "saddle": (2, lambda u: [3 * u[0], 3 * u[1], 6 * (u[0] - 0.5) * (u[1] - 0.5)]),
    "S-shaped sheet": (2, s_curve),
    "rolled sheet": (2, roll),
    "cube": (3, lambda u: list(3 * u)),
    "cube in 6 columns": (3, lambda u: [*(3 * u), *(2 * (u - np.roll(u, 1, axis=0)))]),
}


def compare(program: Path, make: Callable[[Path], Trial]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        points, options = make(Path(name))
        data = Path(name) / "data.npy"
        np.save(data, points)
        command = [program, "compare", data, "--json", "--threads", 1, *options]
        done = subprocess.run(list(map(str, command)), capture_output=True, check=True)
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def compare_all(program: Path, trials: list[Any]) -> list[dict[str, Any]]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(partial(compare, program), trials))


def shape_trial(name: str, rows: int, noise: float, seed: int, _folder: Path) -> Trial:
    rng = np.random.default_rng([seed, rows, round(100 * noise)])
    points = np.column_stack(SHAPES[name][1](rng.uniform(size=(3, rows))))
    return points + noise * rng.normal(size=points.shape), ["--seed", seed]


def shapes(program: Path, runs: int) -> bool:
    met = True
    print("| Data | Chain | Tiling | Cubic | Wrong at (rows, noise) |\n|---|---|---|---|---|")
    cases = list(product(ROWS, NOISES, range(1, runs + 1)))
    for name, (dimension, _) in SHAPES.items():
        chosen = []
        for result in compare_all(program, [partial(shape_trial, name, *case) for case in cases]):
            dimensions = {each["name"]: each["dimensions"] for each in result["candidates"]}
            chosen.append(dimensions[result["recommendation"]["name"]])
        counts = Counter(chosen)
        wrong = sorted({case[:2] for case, d in zip(cases, chosen, strict=True) if d != dimension})
        cells = [name, counts[1], counts[2], counts[3], " ".join(map(str, wrong))]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
        met &= counts[dimension] >= LEAST_RIGHT * len(cases)
    return met


def mirrored_starts(rng: np.random.Generator, columns: int, folder: Path) -> list[object]:
    """The starts stay the same in every fold, so a table's luck favours one of them throughout."""
    start = rng.normal(size=(25, columns))
    header = ",".join(f"x{k}" for k in range(columns))
    files = [folder / "a.csv", folder / "b.csv"]
    for file, values in zip(files, (start, -start), strict=True):
        np.savetxt(file, values, delimiter=",", header=header, comments="")
    return ["--init", ",".join(map(str, files)), "--epochs", 10, "--sigma", "1:0.7"]


NULLS: dict[str, Callable[[np.random.Generator, int, Path], list[object]]] = {
    "Two seeds, online": lambda *_: ["--seed", "1,2", "--steps", 2000],
    "Seven seeds, batch": lambda *_: [
        "--seed",
        "1,2,3,4,5,6,7",
        "--init",
        "samples",
        "--epochs",
        8,
    ],
    "Two mirrored starts": mirrored_starts,
    "The same, repeated 5 times": lambda *given: [*mirrored_starts(*given), "--repeats", 5],
}


def null_trial(name: str, run: int, folder: Path) -> Trial:
    """A normal cloud, a box or two groups. Each is as likely as its mirror image."""
    rng = np.random.default_rng(run)
    size = (rng.choice([100, 200, 400]), rng.choice([3, 5, 8]))
    points = rng.uniform(-2, 2, size) if run % 3 == 0 else rng.normal(size=size)
    if run % 3 == 1:
        points += rng.choice([-1.5, 1.5], (size[0], 1))
    return points, ["--size", "5x5", "--scale", "none", *NULLS[name](rng, size[1], folder)]


def nulls(program: Path, runs: int) -> bool:
    met = True
    print("| Candidates | Tables | A difference is reported |\n|---|---|---|")
    for name in NULLS:
        results = compare_all(program, [partial(null_trial, name, run) for run in range(runs)])
        share = sum(result["recommendation"]["differs"] for result in results) / runs
        print(f"| {name} | {runs} | {share:.1%} |", flush=True)
        met &= share <= MOST_FALSE
    return met


def main() -> None:
    parts = {"shapes": (shapes, 2), "nulls": (nulls, 400)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--runs", type=int, help="of each case: by default 2 and 400")
    built = Path(__file__).resolve().parents[1] / "build/release/tessom"
    parser.add_argument("--tessom", type=Path, default=built, help="the program")
    arguments = parser.parse_args()
    part, runs = parts[arguments.part]
    sys.exit(0 if part(arguments.tessom, arguments.runs or runs) else 1)


if __name__ == "__main__":
    main()
