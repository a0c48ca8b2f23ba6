"""From a NetCDF file to each day's weather type, beside xarray with MiniSom:
weather.py TESSOM [DAYS]"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import xarray as xr
from minisom import MiniSom
from scipy.ndimage import gaussian_filter

import tessom

LATITUDES, LONGITUDES = np.linspace(79, 30, 50), np.linspace(-60, 39, 100)
COLUMNS, ROWS = 4, 3
PACKING = {"dtype": "i2", "scale_factor": 0.25, "add_offset": 1e5, "_FillValue": -32767}


def write_pressure(path: Path, days: int) -> None:
    """Smooth patterns that last some days, packed as a reanalysis is."""
    rng = np.random.default_rng(1)
    patterns = gaussian_filter(rng.normal(size=(40, 50, 100)), (0, 7, 12)).reshape(40, -1)
    strengths = gaussian_filter(rng.normal(size=(days, 40)), (2, 0)) / np.arange(1, 41) ** 0.7
    values = strengths @ patterns
    places = {"time": xr.date_range("1979", periods=days), "lat": LATITUDES, "lon": LONGITUDES}
    pressure = (1e5 + 900 * values / values.std()).clip(92e3, 108e3).reshape(days, 50, 100)
    data = xr.DataArray(pressure, places, name="msl", attrs={"units": "Pa"})
    data.to_netcdf(path, encoding={"msl": PACKING})


def weighted_rows(path: Path) -> np.ndarray:
    """Scaled as tessom scales them, so that the errors compare."""
    data = xr.load_dataarray(path)
    area = np.cos(np.radians(data.lat))
    rows = ((data - data.mean("time")) * np.sqrt(area)).values.reshape(len(data), -1)
    return np.asarray(rows / rows.std())


def with_minisom(path: Path) -> tuple[float, float]:
    """One pass over the days, where tessom makes many."""
    start = time.perf_counter()
    rows = weighted_rows(path)
    som = MiniSom(COLUMNS, ROWS, rows.shape[1], random_seed=1)
    som.random_weights_init(rows)
    som.train(rows, len(rows), random_order=True)
    nearest = som.quantization(rows)
    return time.perf_counter() - start, float(((rows - nearest) ** 2).sum(axis=1).mean())


def with_command(program: str, path: Path, *options: object) -> tuple[float, float]:
    start = time.perf_counter()
    command = [program, "train", path, "--size", f"{COLUMNS}x{ROWS}", "--json", *options]
    done = subprocess.run(list(map(str, command)), capture_output=True, check=True)
    return time.perf_counter() - start, json.loads(done.stdout)["mse"]


def with_python(path: Path) -> tuple[float, float]:
    start = time.perf_counter()
    som = tessom.SOM(size=(COLUMNS, ROWS)).fit(xr.load_dataarray(path))
    return time.perf_counter() - start, som.mse_


def main(program: str, days: str = "15000") -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pressure.nc"
        write_pressure(path, int(days))
        results = {
            "xarray and MiniSom": with_minisom(path),
            "tessom train": with_command(program, path),
            "tessom train --report": with_command(
                program, path, "--report", path.with_suffix(".html")
            ),
            "xarray and tessom.SOM": with_python(path),
        }
    for name, (seconds, mse) in results.items():
        print(f"{name:24}{seconds:7.2f} s   mse {mse:.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
