"""What must be the same on every system. scripts/cross-test.sh runs these on the others."""

import json
import shutil

import numpy as np
import pytest
from conftest import EMULATED, ROOT

PENGUINS = ROOT / "examples/penguins.csv"
FOLDER = "données 数据 данные 🐧"
SEPARATOR = "\\" if EMULATED == "windows" else "/"


def test_a_model_from_linux_places_rows_as_it_does_there(tessom):
    expected = np.loadtxt(ROOT / "tests/data/penguin_units.txt", dtype=int)
    units = tessom.units(ROOT / "tests/data/penguins.som", PENGUINS)
    assert [-1 if unit is None else unit for unit in units] == list(expected)


@pytest.mark.skipif(EMULATED != "windows", reason="elsewhere the shell expands wildcards")
def test_a_wildcard_gives_all_its_files_or_is_refused(tessom):
    for name in ("a.csv", "b.csv"):
        tessom.write(name, PENGUINS.read_bytes())
    assert tessom.json("train", "*.csv")["rows"] == 2 * 344
    assert "matches 2 files" in tessom.error("inspect", "*.csv")


def test_every_path_and_column_may_be_in_any_script(tessom):
    (tessom.folder / FOLDER).mkdir()

    def at(name):
        return FOLDER + SEPARATOR + name

    def write(name, content):
        tessom.write(f"{FOLDER}/{name}", content)
        return at(name)

    text = PENGUINS.read_text().replace("body_mass_g", "体重")
    first, second = write("один.csv", text), write("δύο.csv", text)
    graph = write("граф", "0 1\n1 2\n2 3\n")
    options = [
        "--lattice",
        graph,
        "--log=体重",
        "--checkpoint",
        at("état"),
        "--report",
        at("報告.html"),
    ]
    result = tessom("train", first, second, *options, "-o", at("карта.som"))
    assert at("карта.som") in result.stderr
    page = (tessom.folder / FOLDER / "報告.html").read_text()
    assert "体重" in page and "один.csv" in page and "данные" not in page

    tessom("train", first, "--lattice", graph, "--init", at("карта.som"))
    tessom("convert", first, "-o", at("表.xlsx"))
    assert tessom.units(at("карта.som"), at("表.xlsx")) == tessom.units(at("карта.som"), first)
    assert {row["file"] for row in tessom.rows("map", at("карта.som"), first, second)} == {
        "один.csv",
        "δύο.csv",
    }
    assert "also an input" in tessom.error("map", at("карта.som"), first, "-o", first)
    assert "also an input" in tessom.error("train", first, "--lattice", graph, "-o", graph)
    assert at("нет.csv") in tessom.error("train", at("нет.csv"))

    shutil.copy(ROOT / "examples/new_zealand.wkt", tessom.folder / FOLDER / "Aotearoā.wkt")
    job = [ROOT / "examples/sightings.csv", "--size=2x2", "--steps=50", "--json"]
    assert json.loads(tessom("train", *job, "--forbid", at("Aotearoā.wkt")).stdout)["units"] == 4
