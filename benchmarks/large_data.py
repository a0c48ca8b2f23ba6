"""The figures of docs/performance.md: large_data.py BUILD_FOLDER [streaming] [ranks] [costs]

It needs 9 GB in $TMPDIR and 8 GB of memory, and Somoclu from scripts/benchmark.sh.
"""

import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.format import open_memmap
from peers import EPOCHS, FIRST_SIGMA, LAST_SIGMA, SIDE, UNITS, Job, run_somoclu
from reading import write_csv

SAME_WORK = (
    f"--lattice=square --size={SIDE}x{SIDE} --epochs={EPOCHS} --sigma={FIRST_SIGMA}:{LAST_SIGMA}"
).split()
ON_LOOPBACK = str(Path(__file__).parents[1] / "scripts/on-loopback.sh")
MPIRUN = [
    ON_LOOPBACK,
    "mpirun",
    "--allow-run-as-root",
    "--mca",
    "pml",
    "ob1",
    "--mca",
    "btl",
    "self,vader",
]
REPEATS = 3


@dataclass(frozen=True)
class Run:
    seconds: float  # Of the whole command.
    train_seconds: float
    megabytes: float
    mse: float


def run(*command: str | Path) -> Run:
    began = time.perf_counter()
    result = subprocess.run(
        ["time", "-f", "%M", *command, "--json"], capture_output=True, text=True, check=True
    )
    seconds = time.perf_counter() - began
    printed = json.loads(result.stdout)
    megabytes = int(result.stderr.split()[-1]) * 1024 / 1e6
    return Run(seconds, printed["train_seconds"], megabytes, printed["mse"])


def write_clusters(path: Path, rows: int, columns: int) -> Path:
    """Fifty round clusters of deviation 1, whose centres have deviation 3."""
    random = np.random.default_rng(0)
    centres = 3 * random.standard_normal((50, columns), dtype=np.float32)
    values = open_memmap(path, "w+", np.float32, (rows, columns))
    for first in range(0, rows, 100_000):
        block = values[first : first + 100_000]
        random.standard_normal(dtype=np.float32, out=block)
        block += centres[random.integers(50, size=len(block))]
    values.flush()
    return path


def show(name: str, found: Run) -> None:
    print(
        f"{name}: {found.train_seconds:.2f} s training, {found.seconds:.2f} s in all, "
        f"{found.megabytes:.0f} MB, MSE {found.mse:.9g}",
        flush=True,
    )


def streaming(build: Path, folder: Path) -> None:
    data = write_clusters(folder / "rows.npy", 31_250_000, 32)
    held = run(build / "tessom", "train", data, *SAME_WORK, "--memory=8G")
    show("4 GB in memory", held)
    streamed = run(build / "tessom", "train", data, *SAME_WORK, "--memory=256M")
    show("4 GB with --memory 256M", streamed)
    print(f"streamed speed: {held.train_seconds / streamed.train_seconds:.2f} of that in memory")


def on_ranks(build: Path, data: Path, *options: str) -> list[Run]:
    """The quickest runs on one rank and on two, taken in turns."""
    command = [str(build / "tessom-mpi"), "train", str(data), *SAME_WORK, "--threads=1", *options]
    turns = [[run(*MPIRUN, "-n", count, *command) for count in "12"] for _ in range(REPEATS)]
    return [min(runs, key=lambda each: each.train_seconds) for runs in zip(*turns, strict=True)]


def ranks(build: Path, folder: Path) -> None:
    one, two = on_ranks(build, write_clusters(folder / "rows.npy", 4_000_000, 32))
    show("one rank", one)
    show("two ranks", two)
    print(f"{one.train_seconds / two.train_seconds:.2f}x, {one.seconds / two.seconds:.2f}x in all")

    data = write_clusters(folder / "rows.npy", 100_000, 32)
    rows = np.load(data)
    np.save(folder / "start.npy", rows[:UNITS])
    two = on_ranks(build, data, "--scale=none", f"--init={folder / 'start.npy'}")[1]
    show("two ranks on 100,000 rows", two)
    peer = run_somoclu(Job(rows, rows[:UNITS], cores=2)).seconds
    print(
        f"Somoclu {peer:.1f} s: {peer / two.train_seconds:.0f}x, {peer / two.seconds:.0f}x in all"
    )


def costs(build: Path, folder: Path) -> None:
    """The parts of the default job on 50 columns, on one core."""
    rows, epochs = 1_000_000, 30
    train = (
        build / "tessom",
        "train",
        "--size=64x64",
        f"--epochs={epochs}",
        "--refine=off",
        "--threads=1",
    )
    few = run(*train, write_clusters(folder / "few.npy", 100, 50))
    print(f"an epoch without rows: {1e3 * few.train_seconds / epochs:.1f} ms")
    data = write_clusters(folder / "rows.npy", rows, 50)
    for name, memory in [("in memory", "2G"), ("streamed", "160M")]:
        found = run(*train, data, f"--memory={memory}")
        epoch = (found.train_seconds - few.train_seconds) / epochs / rows
        rest = (found.seconds - found.train_seconds) / rows
        print(f"{name}: {1e6 * epoch:.2f} us a row in each epoch, and {1e6 * rest:.2f} us once")
    text = write_csv(folder / "rows.csv", rows, 50)
    began = time.perf_counter()
    subprocess.run(
        [build / "tessom", "inspect", text, "--threads=1"], capture_output=True, check=True
    )
    print(f"parsing CSV: {1e6 * (time.perf_counter() - began) / rows:.2f} us a row")


if __name__ == "__main__":
    for part in (streaming, ranks, costs):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(sys.argv[1]), Path(scratch))
