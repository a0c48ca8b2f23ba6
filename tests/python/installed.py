"""The main job with an installed package and its command, in a new folder."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import warnings
from pathlib import Path

import numpy as np

import tessom

package = Path(tessom.__file__).parent
assert package.is_relative_to(sys.prefix)
assert (package / "py.typed").exists()
assert (package / "_core.pyi").exists()

examples = Path(__file__).resolve().parents[2] / "examples"
os.chdir(tempfile.mkdtemp(prefix="données 数据 "))
for name in ("penguins.csv", "sightings.csv", "new_zealand.wkt"):
    shutil.copy(examples / name, name)
has_modules = sys.platform != "win32"


def command(line):
    program = Path(sysconfig.get_path("scripts")) / "tessom"
    result = subprocess.run([program, *line.split()], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    assert "Fontconfig" not in result.stderr


command("train penguins.csv -o command.som --report command.html")
warnings.simplefilter("ignore", tessom.Note)
som = tessom.SOM().fit("penguins.csv")
np.testing.assert_array_equal(som.prototypes_, tessom.load("command.som").prototypes_)
som.save(Path("python.som").resolve())
assert "Adelie" in som.report("penguins.csv").html
for name in ["企鹅.xlsx"] + ["penguins.parquet"] * has_modules:
    tessom.read_table("penguins.csv").save(name)
    np.testing.assert_array_equal(tessom.SOM().fit(name).prototypes_, som.prototypes_)
    command(f"map python.som {name} -o units.xlsx")

rows = np.random.default_rng(0).random((500, 2))
assert tessom.SOMClassifier().fit(rows, rows[:, 0] > 0.5).score(rows, rows[:, 0] > 0.5) > 0.9
sea = tessom.SOM((3, 3), steps=500, forbid="new_zealand.wkt").fit("sightings.csv")
assert "<svg" in sea.plot("geo").svg

if has_modules:
    from scipy.io import netcdf_file

    sea.plot("geo").save("sea.png")
    command("plot profiles command.som -o profiles.pdf")
    with netcdf_file("fields.nc", "w") as file:
        for name, size in (("time", 50), ("y", 4), ("x", 5)):
            file.createDimension(name, size)
        file.createVariable("pressure", "d", ("time", "y", "x"))[:] = rows.reshape(50, 4, 5)
    command("train fields.nc --size 2x2 -o fields.som")
    assert tessom.SOM((2, 2)).fit("fields.nc").prototypes_.shape == (4, 20)

    # An error must cross from a module, whose C++ library may be a copy of its own.
    Path("cut.parquet").write_bytes(Path("penguins.parquet").read_bytes()[:-40] + b"PAR1")
    np.testing.assert_raises(tessom.Error, tessom.read_table, "cut.parquet")
