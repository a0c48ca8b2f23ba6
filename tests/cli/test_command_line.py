"""Help, streams, pictures, and the installed package."""

import os
import pty
import re
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
PENGUINS = EXAMPLES / "penguins.csv"
SAVED = Path(__file__).parents[1] / "data"


def test_every_command_has_help_with_an_example(tessom):
    listed = tessom("--help").stdout.split("Commands:")[1].split("Example")[0]
    commands = re.findall(r"^  (\w+)", listed, re.MULTILINE)
    assert {"train", "inspect", "map", "score", "export", "plot"} <= set(commands)
    for command in commands:
        assert f"Example:\n  tessom {command} " in tessom(command, "--help").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["trian"], "trian"),
        (["train"], "DATA is required"),
        (["train", "absent.csv"], "absent.csv: No such file"),
        (["train", "."], "is a directory with no .parquet file"),
        (["train", PENGUINS, "--sise", "4"], "--sise"),
        (["map", PENGUINS, PENGUINS], "is not a model"),
        (
            ["map", SAVED / "version-1.som", SAVED / "rows.csv", "-o", "u.npy"],
            "choose .csv, .xlsx, .parquet or .bm",
        ),
    ],
)
def test_bad_usage_names_its_cause(tessom, arguments, message):
    assert message in tessom.error(*arguments)


def test_the_summary_says_what_was_read_and_chosen(tessom):
    result = tessom("train", PENGUINS, "-o", "a.som")
    for part in ["344 rows", "delimiter comma", "species, island, sex", "hexagonal"]:
        assert part in result.stderr
    assert "\r" not in result.stderr
    assert result.stdout.startswith("mse ")
    chosen = re.search("^training +(.*)", result.stderr, re.MULTILINE)[1]
    tessom("train", PENGUINS, *chosen.split(), "-o", "b.som")
    assert (tessom.folder / "a.som").read_bytes() == (tessom.folder / "b.som").read_bytes()


def test_a_terminal_gets_a_progress_bar(tessom):
    screen, terminal = pty.openpty()
    command = [tessom.program, "train", PENGUINS, "--epochs=5"]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    shown = b""
    while b"not saved" not in shown:  # A terminal hands over its text in pieces.
        shown += os.read(screen, 65536)
    shown = re.sub(rb"\x1b\[[\d?]*[A-Za-z]", b"", shown)  # Wine's console adds those.
    assert re.search(rb"[\r\n]training \[[#.]+\] +\d+%", shown)


@pytest.mark.parametrize(
    ("kind", "corners"),
    [("square", 4), ("hexagonal", 6), ("triangular", 3), ("cairo", 5), ("prismatic", 5)],
)
def test_the_umatrix_has_true_tiles(tessom, kind, corners):
    tessom("train", PENGUINS, "--lattice", kind, "--size=5x4", "-o", "m.som")
    picture = ET.fromstring(tessom("plot", "umatrix", "m.som", "-o", "-").stdout)
    tiles = picture.findall(".//{*}polygon")
    assert [len(tile.get("points").split()) for tile in tiles] == [corners] * 20


def test_a_program_builds_against_the_installed_package(tessom):
    if tessom.is_sanitized or "TESSOM_MISSING_MODULES" in os.environ:
        pytest.skip("this build of the library is not for installing here")
    for command in [
        ["cmake", "--install", tessom.program.parent, "--prefix", "prefix"],
        [
            "cmake",
            "-GNinja",
            EXAMPLES / "find_package",
            f"-DCMAKE_PREFIX_PATH={tessom.folder}/prefix",
        ],
        ["cmake", "--build", "."],
    ]:
        subprocess.run(command, cwd=tessom.folder, check=True)
    printed = subprocess.check_output(["./cairo_map", PENGUINS, "m.som"], cwd=tessom.folder)
    assert (tessom.folder / "prefix/bin/tessom").exists()
    error = tessom.json("score", "m.som", PENGUINS)["topographic_error"]
    assert float(printed) == pytest.approx(error, rel=1e-4)


def test_default_maps_are_as_good_as_the_plain_batch_map(tessom, real_data):
    if tessom.is_sanitized:
        pytest.skip("the numbers are the same without the sanitizers, and far quicker")
    for name, mse, topographic_error in [("letter", 3.91, 0.12), ("satellite", 2.68, 0.07)]:
        summary = tessom.json("train", real_data / f"tables/{name}.csv", "--size=16x16")
        assert summary["mse"] < 1.02 * mse
        assert summary["topographic_error"] < topographic_error
