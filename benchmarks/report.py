"""The size and cost of a report on a million rows: report.py TESSOM [COLUMNS] [--TRAIN-OPTION]"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROWS, GROUPS = 1_000_000, 6


def measure(*command: str) -> tuple[float, int, str]:
    """Seconds, peak megabytes and the output."""
    started = time.perf_counter()
    result = subprocess.run(
        ["time", "-f", "%M", *command], capture_output=True, text=True, check=True
    )
    megabytes = int(result.stderr.split()[-1]) * 1024 // 1_000_000
    return time.perf_counter() - started, megabytes, result.stdout


def main(tessom: str, folder: Path, columns: int, options: list[str]) -> None:
    data, model, page = (str(folder / name) for name in ("rows.npy", "map.som", "report.html"))
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((ROWS, columns), dtype=np.float32)
    rows += rng.normal(scale=8, size=(GROUPS, columns))[rng.integers(GROUPS, size=ROWS)]
    np.save(data, rows)

    whole, peak, printed = measure(tessom, "train", data, "-o", model, "--json", *options)
    trained = json.loads(printed)
    plain, _, printed = measure(tessom, "train", data, "--clusters=none", "--json", *options)
    clustering = whole - trained["train_seconds"] - (plain - json.loads(printed)["train_seconds"])
    seconds, report_peak, _ = measure(tessom, "report", model, data, "-o", page)
    print(
        f"{columns} columns, {trained['units']} units, {trained['clusters']} clusters: "
        f"training {trained['train_seconds']:.2f} s, all of train {whole:.2f} s and {peak} MB; "
        f"clustering {clustering:.2f} s ({clustering / trained['train_seconds']:.2f}x); "
        f"report {seconds:.2f} s ({seconds / trained['train_seconds']:.2f}x the training) and "
        f"{report_peak} MB, for a page of {Path(page).stat().st_size / 1e6:.1f} MB"
    )


if __name__ == "__main__":
    flags = [word for word in sys.argv[2:] if word.startswith("-")]
    with tempfile.TemporaryDirectory() as scratch:
        for width in [int(word) for word in sys.argv[2:] if word not in flags] or [3, 32]:
            main(sys.argv[1], Path(scratch), width, flags)
