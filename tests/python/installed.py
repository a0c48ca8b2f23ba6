"""The main job with an installed package, in a folder that scripts/test-installs.sh prepares."""

import sys
import warnings
from pathlib import Path

import numpy as np

import tessom

package = Path(tessom.__file__).parent
assert package.is_relative_to(sys.prefix)
assert (package / "py.typed").exists()
assert (package / "_core.pyi").exists()

warnings.simplefilter("ignore", tessom.Note)
som = tessom.SOM().fit("penguins.csv")
np.testing.assert_array_equal(som.prototypes_, tessom.load("command.som").prototypes_)
som.save("python.som")
assert "Adelie" in som.report("penguins.csv").html
for name in ("penguins.parquet", "penguins.xlsx"):
    tessom.read_table("penguins.csv").save(name)
    np.testing.assert_array_equal(tessom.SOM().fit(name).prototypes_, som.prototypes_)

rows = np.random.default_rng(0).random((500, 2))
assert tessom.SOMClassifier().fit(rows, rows[:, 0] > 0.5).score(rows, rows[:, 0] > 0.5) > 0.9
sea = tessom.SOM((3, 3), steps=500, forbid="new_zealand.wkt").fit("sightings.csv")
assert "<svg" in sea.plot("geo").svg
sea.plot("geo").save("sea.png")
