#!/usr/bin/env python3
"""Reruns the grid-topology and dimensionality studies of Díaz Ramos (2020), as Markdown tables.

`equal` asks both questions again at equal smoothing. Each case is saved as it ends, so a run that
is stopped goes on where it left off. It needs NumPy, scikit-learn and Pillow. docs/studies.md has
the results.
"""

import argparse
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_sample_image, make_s_curve

Points = NDArray[np.float64]
Result = dict[str, Any]

TILINGS = ["square", "hexagonal", "triangular", "cairo", "prismatic"]
LATTICES = ["chain", "square", "cubic"]
HIGHER_IS_BETTER = {"silhouette", "trustworthiness", "continuity"}
TILING_CASES = [(name, side) for name in ("china", "flower", "sheet") for side in (4, 8, 16, 32)]
DIMENSION_CASES = [(name, side) for name in ("helix", "sheet", "cube", "china") for side in (8, 27)]
TUNED = ("--smoothing", "as-given", "--tune-for", "mse", "--evaluations", 100)


def data_set(name: str, rows: int = 20_000) -> Points:
    rng = np.random.default_rng(1)
    if name == "helix":
        turn = rng.uniform(0, 4 * np.pi, rows)
        return np.column_stack([np.sin(turn), np.cos(turn), turn / 4])
    if name == "sheet":
        return np.asarray(make_s_curve(rows, random_state=1)[0])
    if name == "cube":
        return rng.uniform(size=(rows, 3))
    pixels = load_sample_image(f"{name}.jpg").reshape(-1, 3) / 255
    return np.asarray(rng.choice(pixels, rows, replace=False))


@dataclass(frozen=True)
class Runner:
    program: Path
    folder: Path

    def compare(self, study: str, name: str, side: int, *options: object) -> Result:
        """By the thesis's protocol, whose schedule is (0.4, side / 2, 0.01, 1)."""
        saved = self.folder / f"{study}-{name}-{side}.json"
        if not saved.exists():
            with tempfile.TemporaryDirectory() as folder:
                data = Path(folder) / "data.npy"
                np.save(data, data_set(name))
                command = [
                    *(self.program, "compare", data, "--json", "--scale", "none", "--folds", 10),
                    *("--measures", "silhouette,mean_tied_rank", "--steps", 100_000),
                    *("--init", "samples", "--decay", "linear-residual"),
                    *("--rate", "0.4:0.01", "--sigma", f"{side / 2}:1", *options),
                ]
                done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True)
            self.folder.mkdir(parents=True, exist_ok=True)
            saved.write_bytes(done.stdout)
        result: Result = json.loads(saved.read_bytes())
        return result

    def tilings(self, study: str, *options: object) -> dict[str, Result]:
        lattices = ("--lattice", ",".join(TILINGS))
        return {
            f"{name}, {side}x{side}": self.compare(
                study, name, side, *lattices, "--size", f"{side}x{side}", *options
            )
            for name, side in TILING_CASES
        }

    def dimensions(self, study: str, *options: object) -> dict[str, Result]:
        results = {}
        for name, side in DIMENSION_CASES:
            # At equal smoothing, the first lattice is the one that keeps its sigma.
            lattices = ("--lattice", "square,chain,cubic", "--size", side**2)
            result = self.compare(study, name, side, *lattices, *options)
            results[f"{name} ({result['intrinsic_dimension']:.1f}), {side**2}"] = result
        return results


def cells(result: Result, candidates: list[str], measure: str) -> list[str]:
    """Each candidate's mean. The best is bold, and stars mark those that are significantly worse:
    one by the ranks, as the thesis would have it, and two by the corrected t-test as well."""
    means = {each["name"]: np.mean(each["folds"][measure]) for each in result["candidates"]}
    sign = -1 if measure in HIGHER_IS_BETTER else 1
    best = min(means, key=lambda name: sign * means[name])
    tests = result["tests"][measure]
    texts = {name: f"{mean:#.4g}" for name, mean in means.items()}
    for pair in tests["pairs"]:
        if best in (pair["a"], pair["b"]) and max(pair["p_adjusted"], tests["friedman_p"]) < 0.05:
            other = pair["a"] if pair["b"] == best else pair["b"]
            texts[other] += "\\*" * (2 if pair["corrected_p_adjusted"] < 0.05 else 1)
    texts[best] = f"**{texts[best]}**"
    by_lattice = {name.split()[0]: text for name, text in texts.items()}
    return [by_lattice[name] for name in candidates]


def print_tables(results: dict[str, Result], candidates: list[str], measures: list[str]) -> None:
    for measure in measures:
        rows = [[f"`{measure}`", *candidates], ["---"] * (len(candidates) + 1)]
        rows += [[case, *cells(result, candidates, measure)] for case, result in results.items()]
        print("\n".join("| " + " | ".join(row) + " |" for row in rows), end="\n\n")


def topologies(runner: Runner) -> None:
    measures = ["mse", "topographic_error", "mean_tied_rank", "silhouette"]
    print_tables(runner.tilings("topologies", *TUNED), TILINGS, measures)


def dimensions(runner: Runner) -> None:
    measures = ["mse", "topographic_error", "trustworthiness", "continuity"]
    print_tables(runner.dimensions("dimensions", *TUNED), LATTICES, measures)


def equal(runner: Runner) -> None:
    for run, lattices in (runner.tilings, TILINGS), (runner.dimensions, LATTICES):
        print("At one sigma:\n")
        print_tables(run(f"one-sigma-{run.__name__}", "--smoothing", "as-given"), lattices, ["mse"])
        print("At equal smoothing:\n")
        measures = ["mse", "trustworthiness", "continuity"]
        print_tables(run(f"equal-{run.__name__}"), lattices, measures)


def main() -> None:
    studies = {"topologies": topologies, "dimensions": dimensions, "equal": equal}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    build = Path(__file__).resolve().parents[1] / "build"
    parser.add_argument("--tessom", type=Path, default=build / "release/tessom", help="the program")
    parser.add_argument("--results", type=Path, default=build / "studies", help="for saved cases")
    arguments = parser.parse_args()
    studies[arguments.study](Runner(arguments.tessom.resolve(), arguments.results))


if __name__ == "__main__":
    main()
