"""Workbooks beside pandas, and Parquet beside .npy: formats.py TESSOM [workbook] [parquet] [large]

`large` needs 7 GB in $TMPDIR.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter
from numpy.typing import NDArray
from reading import measure

REPEATS = 3


def clusters(rows: int, columns: int, seed: int = 0) -> NDArray[np.float64]:
    centres = 3 * np.random.default_rng(0).normal(size=(50, columns))
    random = np.random.default_rng(seed + 1)
    values: NDArray[np.float64] = random.normal(size=(rows, columns))
    values += centres[random.integers(50, size=rows)]
    return values


def as_arrow(values: NDArray[np.floating]) -> pa.Table:
    return pa.table({f"x{k}": column for k, column in enumerate(values.T)})


def workbook(tessom: str, folder: Path) -> None:
    path = folder / "rows.xlsx"
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [f"x{k}" for k in range(20)])
        for row, values in enumerate(clusters(200_000, 20).round(4).tolist(), 1):
            sheet.write_row(row, 0, values)
    seconds, megabytes, _ = min(measure(tessom, "inspect", str(path)) for _ in range(REPEATS))
    started = time.perf_counter()
    pd.read_excel(path, engine="openpyxl")
    pandas = time.perf_counter() - started
    print(
        f"a workbook of 200,000 x 20: tessom {seconds:.2f} s, {megabytes:.0f} MB; "
        f"pandas {pandas:.1f} s, {pandas / seconds:.1f}x as long"
    )


def parquet(tessom: str, folder: Path) -> None:
    """The default training, from files as NumPy and pyarrow write them by default."""
    for rows, columns, kind in [(10_000, 20, "f8"), (200_000, 20, "f8"), (1_000_000, 32, "f4")]:
        values = clusters(rows, columns).astype(kind)
        np.save(folder / "rows.npy", values)
        pq.write_table(as_arrow(values), folder / "rows.parquet")
        runs = [
            [
                measure(tessom, "train", str(folder / name))[0]
                for name in ("rows.npy", "rows.parquet")
            ]
            for _ in range(REPEATS)
        ]
        array, table = np.min(runs, axis=0)
        print(
            f"{rows:,} x {columns} {values.dtype}: .npy {array:.3f} s, "
            f"Parquet {table:.3f} s, {table / array:.2f}x"
        )


def large(tessom: str, folder: Path) -> None:
    path = folder / "large.parquet"
    with pq.ParquetWriter(path, as_arrow(clusters(1, 64)).schema) as writer:
        for group in range(4):
            writer.write_table(as_arrow(clusters(1_000_000, 64, group)))
    seconds, megabytes, _ = measure(tessom, "train", str(path), "--size=32x32", "--memory=256M")
    print(
        f"{path.stat().st_size / 1e9:.2f} GB of Parquet in --memory 256M: "
        f"{seconds:.1f} s, {megabytes:.0f} MB"
    )


if __name__ == "__main__":
    for job in (workbook, parquet, large):
        if job.__name__ in (sys.argv[2:] or [job.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                job(sys.argv[1], Path(scratch))
