"""The figures of docs/performance.md on cytometry: cytometry.py TESSOM JOB [ARGUMENT]

gates FOLDER    agreement with the manual gates of 68983.fcs, which FOLDER has with gatingResult.csv
speed           500,000 cells on 10x10 units, beside pyFlowSOM
many [FILES]    from FILES files (200) of 500,000 cells to labelled copies, in --memory 1G.
                It needs 0.13 GB in $TMPDIR for each file.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import flowio
import numpy as np
import pandas as pd
from clusters import f_measures
from job_data import cells
from sklearn.metrics import adjusted_rand_score

CELLS, MARKERS, POPULATIONS = 500_000, 20, 12
# As in FlowSOM, the neighbourhood shrinks to the winner alone, and order counts for little.
CLOSEST = {"sigma": "1:0", "decay": "linear-residual", "refine": "off", "quick": "on"}


def run(*command: str | Path) -> Any:
    began = time.perf_counter()
    result = subprocess.run(
        ["time", "-f", "%M %U %S", *command, "--json"], capture_output=True, text=True, check=True
    )
    kilobytes, user, system = map(float, result.stderr.split()[-3:])
    cost = f"{time.perf_counter() - began:.1f} s, {user + system:.1f} s of CPU"
    return json.loads(result.stdout) | {"cost": f"{cost}, {kilobytes / 1024:.0f} MiB"}


def gates(program: str, scratch: Path, folder: str) -> None:
    file, model = Path(folder, "68983.fcs"), scratch / "m.som"
    known = pd.read_csv(Path(folder, "gatingResult.csv"), header=None)[0].to_numpy()
    seven = "--columns=CD8,TCRyd,TCRb,NK1/1,CD4,CD19,CD3"
    for options in ([seven], [seven, "--marker-scale=logicle"], [seven, "--size=10x10"], []):
        scores = []
        for seed in range(1, 6):
            run(program, "train", file, *options, f"--seed={seed}", "-o", model)
            scores.append(f_measures(known, run(program, "map", model, file)["cluster"]).mean())
        print(f"mean F for five seeds {np.round(scores, 3)}: {' '.join(options) or 'no option'}")


def timed(job: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - began)
    return float(np.median(seconds)), result


def speed(program: str, scratch: Path) -> None:
    import pyFlowSOM

    import tessom

    rows = cells(CELLS).astype(float)
    file = scratch / "cells.npy"
    np.save(file, rows)

    def peer() -> tuple[Any, Any]:
        nodes = pyFlowSOM.som(rows, xdim=10, ydim=10, rlen=10)
        return nodes, pyFlowSOM.map_data_to_nodes(nodes, rows)[0] - 1

    def ours(**options: Any) -> tuple[Any, Any]:
        som = tessom.SOM((10, 10), scale="none", clusters="none", **options).fit(rows)
        return som.prototypes_, som.labels_

    def command() -> None:
        options = [f"--{name}={value}" for name, value in CLOSEST.items()]
        run(program, "train", file, "--size=10x10", "--scale=none", "--clusters=none", *options)

    jobs = {
        "pyFlowSOM": timed(peer, 1),
        "tessom, ending with the winner alone": timed(lambda: ours(**CLOSEST), 5),
        "tessom, by default": timed(ours, 5),
    }
    for name, (seconds, (prototypes, units)) in jobs.items():
        mse = np.square(rows - prototypes[units]).sum(axis=1).mean()
        print(f"{name}: {seconds:.3f} s, {jobs['pyFlowSOM'][0] / seconds:.1f}x, MSE {mse:.4f}")
    print(f"the command, which reads a file and places every cell: {timed(command, 5)[0]:.3f} s")


def write_samples(folder: Path, count: int) -> tuple[list[Path], Any]:
    """Each has the same cells in its own order. Also gives the last one's populations."""
    random = np.random.default_rng(1)
    levels = 8000 * (random.random((POPULATIONS, MARKERS)) < 0.4)
    shares = 0.7 ** np.arange(POPULATIONS)
    kinds = random.choice(POPULATIONS, CELLS, p=shares / shares.sum())
    shape = (CELLS, MARKERS)
    dyes = levels[kinds] * random.lognormal(0, 0.4, shape) + random.normal(0, 80, shape)
    spill = np.eye(MARKERS) + 0.2 * np.eye(MARKERS, k=1) + 0.05 * np.eye(MARKERS, k=-1)
    events = np.c_[random.uniform(0, 2e5, (CELLS, 2)), dyes @ spill].astype("<f4")
    detectors = [f"FL{k}-A" for k in range(MARKERS)]
    text = {"spillover": ",".join([str(MARKERS), *detectors, *map(str, spill.ravel())])}
    markers = ["", "", *(f"CD{k}" for k in range(MARKERS))]
    paths = [folder / f"sample_{k:03}.fcs" for k in range(count)]
    with paths[0].open("wb") as file:
        flowio.create_fcs(file, events.ravel(), ["Time", "FSC-A", *detectors], markers, text)
    head = paths[0].read_bytes()[: int(flowio.FlowData(paths[0], only_text=True).text["begindata"])]
    for shift, path in enumerate(paths):
        path.write_bytes(head + np.roll(events, 997 * shift, axis=0).tobytes())
    return paths, np.roll(kinds, 997 * (count - 1))


def many(program: str, scratch: Path, count: str = "200") -> None:
    paths, kinds = write_samples(scratch, int(count))
    model, copies = scratch / "m.som", scratch / "labelled"
    trained = run(program, "train", *paths, "--size=10x10", "--memory=1G", "-o", model)
    print(
        f"train, {trained['rows']:,} cells of {MARKERS + 2} channels: {trained['cost']}", flush=True
    )
    mapped = run(program, "map", model, *paths, "--memory=1G", "-o", f"{copies}/")
    print(f"map: {mapped['cost']}")
    first, last = (flowio.FlowData(copies / paths[k].name).as_array() for k in (0, -1))
    same = np.array_equal(np.roll(first, 997 * (len(paths) - 1), axis=0)[:, :-2], last[:, :-2])
    print(f"the last file's cells and labels are those of the first: {same}")
    agreement = adjusted_rand_score(kinds, last[:, -3])
    print(f"{trained['clusters']} clusters for {POPULATIONS}, adjusted Rand index {agreement:.4f}")


if __name__ == "__main__":
    jobs: dict[str, Callable[..., None]] = {"gates": gates, "speed": speed, "many": many}
    with tempfile.TemporaryDirectory() as temporary:
        jobs[sys.argv[2]](sys.argv[1], Path(temporary), *sys.argv[3:])
