"""Compares the default map among regions with that of `--refine off`, on real sightings.

    python benchmarks/sparse_waters.py build/release/tessom FOLDER

The folder has the sightings of the FRSOM's authors, and Natural Earth's land.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

CASES = [
    ("dolphins", "land_10m_british_isles"),
    ("fin_whales", "land_110m_world"),
    ("tiger_sharks", "land_110m_world"),
]
ERRORS = ["mse", "quantization_error", "topographic_error"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()

    def tessom(*arguments: object) -> Any:
        command = [options.program, *map(str, arguments), "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def errors(data: Path, coast: Path, refine: str, seed: int) -> list[float]:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder) / "map.som"
            choices = ["--forbid", coast, "--refine", refine, "--seed", seed]
            trained = tessom("train", data, *choices, "-o", model)
            distances = np.array(tessom("map", model, data)["distance"], dtype=float)
        lon, lat = np.loadtxt(data, delimiter=",", skiprows=1).T
        north_sea = distances[(lat > 51) & (lon > np.where(lat > 55.5, -4.5, -2))]
        median = np.median(north_sea) if len(north_sea) else np.nan
        return [*(trained[name] for name in ERRORS), median]

    print("| Sightings | `--refine` |", " | ".join(ERRORS), "| North Sea: mean, worst |")
    print("|---" * 6 + "|")
    for animal, land in CASES:
        data, coast = options.folder / f"{animal}.csv", options.folder / f"{land}.geojson"
        for refine in ("off", "on"):
            runs = np.array([errors(data, coast, refine, 1 + n) for n in range(options.seeds)])
            means = " | ".join(f"{mean:.4g}" for mean in runs.mean(axis=0))
            print(f"| {animal} | {refine} | {means}, {runs[:, -1].max():.4g} |", flush=True)


if __name__ == "__main__":
    main()
