"""Figures for slides: their formats, titles and names, and profiles, codes and trajectories."""

import re
import shutil
import subprocess
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from conftest import NO_LEAK_CHECK
from PIL import Image

LONG = "share of households with a connection to the public water supply"


def plot(tessom, kind, *arguments):
    return ET.fromstring(tessom("plot", kind, "m.som", *arguments, "-o", "-").stdout)


def texts(svg):
    return ["".join(text.itertext()) for text in svg.iterfind("{*}text")]


def corners(shape):
    return np.array(re.findall(r"[-\d.]+", shape.get("points")), float).reshape(-1, 2)


@pytest.fixture
def data(tessom, rng):
    """Thirty subjects at two times. The first four move from one group to the next."""
    group = np.r_[np.arange(30), np.arange(30) + (np.arange(30) < 4)] % 3
    x, y, z = (10 * np.eye(3)[group] + rng.normal(size=(60, 3))).T
    names = [f"Saint Vincent and the Isles {i}" for i in range(30)] * 2
    columns = {"name": names, "year": [1] * 30 + [2] * 30, LONG: x, "y": y, "z": z}
    tessom("train", tessom.table("d.csv", columns), "--time=year", "--size=7x5", "-om.som")
    return "d.csv"


def test_a_png_has_the_svgs_shapes_and_colours(tessom, data):
    svg = plot(tessom, "umatrix")
    for _ in range(2):
        tessom("plot", "umatrix", "m.som", "-o", "f.png", env=NO_LEAK_CHECK)
    image = Image.open(tessom.folder / "f.png")
    assert image.size == (2 * int(svg.get("width")), 2 * int(svg.get("height")))
    tiles = svg.findall("{*}polygon")
    assert len(tiles) == 35
    for tile in tiles:
        x, y = 2 * corners(tile).mean(axis=0)
        assert "#" + bytes(image.getpixel((int(x), int(y)))).hex() == tile.get("fill")
    assert np.asarray(image)[40:70, 48:400].min() < 50  # The title's ink.


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler-utils is not installed")
def test_a_pdf_holds_text_in_any_script(tessom, data):
    words = ["Ελλάδα", "Россия", "中国", "한국", "भारत", "fish & <chips>"]
    options = ["--title", " ".join(words), "--cluster-names=1=Первый", "-o", "f.pdf"]
    result = tessom("plot", "components", "m.som", *options, env=NO_LEAK_CHECK)
    assert "no font" not in result.stderr
    text = subprocess.check_output(["pdftotext", tessom.folder / "f.pdf", "-"], text=True)
    assert all(word in text for word in [*words, "1: Первый", "households", "supply"])
    options[1] = "\U0010fff0"
    assert "no font" in tessom("plot", "codes", "m.som", *options, env=NO_LEAK_CHECK).stderr


def test_titles_say_what_is_shown_and_names_are_whole(tessom, data):
    assert LONG in texts(plot(tessom, "components"))
    first_year = "".join((tessom.folder / data).read_text().splitlines(keepends=True)[:31])
    labels = plot(tessom, "labels", tessom.write("first.csv", first_year))
    assert texts(labels)[0] == "Where each name lies on the map"
    assert "Saint Vincent and the Isles 29" in texts(labels)
    assert not re.search(r"…|\.\.\.", " ".join(texts(labels)))
    title = "A <long> title, " * 10
    titled = plot(tessom, "clusters", "--title", title)
    assert texts(titled) == [title, *texts(plot(tessom, "clusters"))[1:]]
    assert int(titled.get("width")) > 7 * len(title)
    assert ".png or .pdf" in tessom.error("plot", "clusters", "m.som", "-o", "f.jpg")


def test_profiles_show_the_summary(tessom, data):
    rows = tessom.json("summarize", "m.som", data)["summary"]
    cells = plot(tessom, "profiles", data).findall("{*}rect[{*}title]")
    assert len(cells) == 9
    for cell in cells:
        cluster, name, value = re.fullmatch(r"cluster (\d), (.*): (.*)", cell[0].text).groups()
        assert float(value) == pytest.approx(rows[int(cluster)][name], rel=0.01)
        red, _, blue = bytes.fromhex(cell.get("fill")[1:])
        assert (red > blue) == (float(value) > 5)


def test_codes_are_the_prototypes(tessom, data, rng):
    bars = [float(r.get("height")) for r in plot(tessom, "codes").findall("{*}rect")[1:106]]
    for heights, values in zip(
        np.reshape(bars, (35, 3)).T, tessom.prototypes("m.som").T, strict=True
    ):
        assert np.corrcoef(heights, values)[0, 1] > 0.9999

    tessom("train", tessom.array("series.npy", rng.random((50, 20))), "--size=3x2", "-om.som")
    curves = plot(tessom, "codes").findall("{*}path[@stroke='#1c2330']")
    path = max((curve.get("d") for curve in curves), key=len)
    heights = -np.array(re.findall(r" ([\d.]+)", path), float).reshape(6, 20)
    rises = np.diff(heights).ravel(), np.diff(tessom.prototypes("m.som")).ravel()
    assert np.corrcoef(*rises)[0, 1] > 0.999


def test_trajectories_lead_from_place_to_place_and_name_the_movers(tessom, data):
    svg = plot(tessom, "trajectories", data, "--time=year")
    assert "the 4 of 30 that changed" in texts(svg)[1]
    assert {text[-1] for text in texts(svg) if text.startswith("Saint")} <= set("0123")
    arrows = {line[0].text: corners(line)[0] for line in svg.findall("{*}polyline")}
    placed = tessom.json("map", "m.som", data)
    rows = [placed["labels"]["name"].index(name) for name in arrows]
    assert len(rows) > 20
    for axis, starts in zip(("map_x", "map_y"), np.transpose(list(arrows.values())), strict=True):
        assert np.corrcoef(starts, np.take(placed[axis], rows))[0, 1] > 0.99

    one = ["--time=year", "--subjects=Saint Vincent and the Isles 2"]
    assert len(plot(tessom, "trajectories", data, *one).findall("{*}polyline")) == 1
    assert "no 'name'" in tessom.error(
        "plot", "trajectories", "m.som", data, one[0], "--subjects=x", "-o-"
    )


def test_a_movers_name_has_its_arrows_colour_and_arrows_end_on_the_map(tessom, data):
    svg = plot(tessom, "trajectories", data, "--time=year")
    colours = {line[0].text: line.get("stroke") for line in svg.findall("{*}polyline")}
    names = [text for text in svg.iterfind("{*}text") if text.text in colours]
    assert len({name.get("fill") for name in names}) == 4
    assert all(name.get("fill") == colours[name.text] for name in names)
    shapes = [corners(shape) for shape in svg.findall("{*}polygon")]
    tiles = np.array([shape for shape in shapes if len(shape) == 6])
    sides = np.roll(tiles, -1, axis=1) - tiles
    for head in (shape[0] for shape in shapes if len(shape) == 3):
        off = head - tiles
        turns = sides[..., 0] * off[..., 1] - sides[..., 1] * off[..., 0]
        assert ((turns >= 0).all(axis=1) | (turns <= 0).all(axis=1)).any()


def test_trajectories_say_when_the_order_is_the_tables(tessom, data):
    for time, says_so in (([], True), (["--time=year"], False)):
        result = tessom("plot", "trajectories", "m.som", data, *time, "-o", "-")
        assert ("table's order" in result.stderr) == says_so
        assert ("order is the table's" in texts(ET.fromstring(result.stdout))[1]) == says_so


def test_moves_within_one_cloud_are_put_in_doubt(tessom, data, rng):
    assert "not stable" not in tessom("report", "m.som", data, "--time=year", "-or.html").stderr
    x, y = rng.normal(size=(2, 300))
    columns = {"name": [f"n{i}" for i in range(150)] * 2, "year": [1] * 150 + [2] * 150}
    cloud = tessom.table("c.csv", {**columns, "x": x, "y": y})
    said = tessom("train", cloud, "--time=year", "--clusters=3", "--report=r.html").stderr
    assert "changed cluster, but only between clusters that are not stable groups" in said
    assert (tessom.folder / "r.html").read_text().count(">between slices<") == 6


def test_a_long_sequence_is_drawn_as_counts(tessom, data, rng):
    x, y, z = (10 * np.eye(3)[np.arange(900) % 3] + rng.normal(size=(900, 3))).T
    tessom("train", tessom.table("e.csv", {"x": x, "y": y, "z": z}), "--size=14x10", "-om.som")
    counts = [text for text in texts(plot(tessom, "trajectories", "e.csv")) if len(text) == 3]
    assert sorted(counts) == ["299", "300", "300"]


def test_neighbouring_clusters_differ_in_colour(tessom, rng):
    rows = tessom.array("d.npy", rng.random((400, 2)))
    tessom("train", rows, "--lattice=square", "--size=12x12", "--clusters=40", "-om.som")
    tiles = plot(tessom, "clusters").findall("{*}polygon")
    fills = np.reshape([tile.get("fill") for tile in tiles], (12, 12))
    clusters = np.reshape([tile[0].text.split()[-1] for tile in tiles], (12, 12))
    for a, b in ((fills, clusters), (fills.T, clusters.T)):
        assert ((a[1:] == a[:-1]) == (b[1:] == b[:-1])).all()
