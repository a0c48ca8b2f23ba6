"""Each figure, on each lattice, shows what the other commands print."""

import re
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
import reference
from scipy.spatial.distance import cdist

EXAMPLES = Path(__file__).parents[2] / "examples"
KINDS = ["umatrix", "components", "hits", "labels", "clusters", "mesh", "training", "animation"]
KINDS += ["profiles", "codes", "trajectories"]
HOSTILE = ["</svg><script>alert(1)</script>", 'a "b" & <c>', "two\nlines"]


def plot(tessom, kind, *arguments):
    return ET.fromstring(tessom("plot", kind, "m.som", *arguments, "-o", "-").stdout)


def tips(svg):
    return [title.text for title in svg.findall(".//{*}title")[1:]]


def numbers(text):
    return np.array(re.findall(r"-?\d+\.?\d*", text), dtype=float)


@pytest.fixture
def data(tessom, rng):
    x, y = rng.random((2, 90))
    return tessom.table("d.csv", {HOSTILE[0]: x, "y": 10 * y, "kind": HOSTILE * 30})


@pytest.mark.parametrize(
    "options",
    [
        *([f"--lattice={kind}", "--size=5x4"] for kind in reference.TILINGS),
        ["--lattice=chain", "--size=20"],
        ["--lattice=ring", "--size=20"],
        ["--lattice=cubic", "--size=5x2x2"],
        ["--wrap=torus", "--size=5x4"],
        ["--lattice=edges.txt", "--epochs=5"],
    ],
)
def test_every_figure_on_every_lattice(tessom, data, options):
    tessom.write("edges.txt", "".join(f"{i} {i // 2}\n" for i in range(1, 20)))
    tessom("train", data, "-o", "m.som", *options)
    figures = {kind: plot(tessom, kind, data) for kind in KINDS}
    assert not any(svg.findall(".//{*}script") for svg in figures.values())
    placed = tessom.json("map", "m.som", data)
    hits = np.bincount(placed["unit"], minlength=20)
    assert tips(figures["hits"]) == [f"unit {unit}: {count}" for unit, count in enumerate(hits)]
    for unit, cluster in zip(placed["unit"], placed["cluster"], strict=True):
        assert tips(figures["clusters"])[unit] == f"unit {unit}: cluster {cluster}"
    shown = [float(tip.split(": ")[1]) for tip in tips(figures["components"])]
    assert shown == pytest.approx(tessom.prototypes("m.som").T.ravel(), rel=0.01)
    assert HOSTILE[0] in "".join(figures["labels"].itertext())


@pytest.mark.parametrize("rows", [[[1.0, 2.0]], [[1.0], [2.0], [4.0]], [[3.0, 3.0, 3.0]] * 5])
def test_the_smallest_tables(tessom, rows):
    tessom("train", tessom.array("d.npy", np.array(rows)), "-o", "m.som")
    for kind in KINDS:
        assert not re.search(r"\b(nan|inf)\b", ET.tostring(plot(tessom, kind, "d.npy"), "unicode"))


def test_voronoi_edges_are_as_far_from_two_prototypes(tessom, data):
    tessom("train", data, "--size=4x3", "-o", "m.som")
    svg = plot(tessom, "mesh", data)
    units = [[float(c.get("cx")), float(c.get("cy"))] for c in svg.findall("{*}circle")]
    edges = svg.find("{*}path[@stroke='#c9c9c9']").get("d")
    apart = np.sort(cdist(numbers(edges).reshape(-1, 2), units), axis=1)
    assert len(apart) > 24
    assert apart[:, 0] == pytest.approx(apart[:, 1], abs=0.3)


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--init=samples", "--decay=inverse", "--epochs=70"],
        ["--rule=online", "--epochs=7", "--init=uniform"],
        ["--steps=500", "--order=given", "--sigma=2:1:0.3", "--rate=0.3:0.1:0.02"],
    ],
)
def test_the_replay_ends_where_the_training_did(tessom, data, options):
    errors = tessom.json("train", data, "--size=5x4", "-o", "m.som", *options)
    points = tips(plot(tessom, "training", data))
    for name in ("quantization error", "topographic error"):
        last = [tip for tip in points if name in tip][-1]
        assert float(last.split()[-1]) == pytest.approx(errors[name.replace(" ", "_")], rel=1e-4)


def test_the_animation_ends_at_the_mesh(tessom, data):
    tessom("train", data, "--size=5x4", "--init=uniform", "--epochs=12", "-o", "m.som")
    frames = plot(tessom, "animation", data).findall(".//{*}animate")[1].get("values").split(";")
    assert len(set(frames)) == 13
    last = numbers(frames[-1].replace("h.01", "")).reshape(-1, 2)
    for axis, sign in [(0, 1), (1, -1)]:
        assert sign * np.corrcoef(last[:, axis], tessom.prototypes("m.som")[:, axis])[0, 1] > 0.9999


def test_a_map_among_regions_is_replayed_on_its_ground(tessom):
    rows, coast = EXAMPLES / "sightings.csv", EXAMPLES / "new_zealand.wkt"
    errors = tessom.json(
        "train", rows, "--forbid", coast, "--size=3x3", "--steps=300", "-o", "m.som"
    )
    last = [tip for tip in tips(plot(tessom, "training", rows)) if "quantization" in tip][-1]
    assert float(last.split()[-1]) == pytest.approx(errors["quantization_error"], rel=1e-4)
    for kind in ("mesh", "animation"):
        assert "forbidden" in plot(tessom, kind, rows).itertext()


def test_features_and_labels_can_be_chosen(tessom, data):
    tessom("train", data, "--size=3x2", "-o", "m.som")
    assert len(tips(plot(tessom, "components", "--features=Y"))) == 6
    assert tips(plot(tessom, "labels", data, "--label=kind")) == tips(plot(tessom, "labels", data))
    for arguments, cause in [
        (["components", "m.som", "--features=z"], "no feature 'z'"),
        (["labels", "m.som", data, "--label=z"], "no label 'z'"),
        (["hits", "m.som"], "needs DATA"),
    ]:
        assert cause in tessom.error("plot", *arguments, "-o", "f.svg")


def test_another_tools_map(tessom, rng):
    tessom("train", tessom.array("d.npy", rng.random((60, 2))), "--scale=none", "-o", "own.som")
    tessom("export", "own.som", "-o", "m.cod")
    assert "cluster 1" in tessom("plot", "clusters", "m.cod", "d.npy", "-o", "-").stdout
    assert "give DATA" in tessom.error("plot", "clusters", "m.cod", "-o", "-")
    assert "cannot be replayed" in tessom.error("plot", "training", "m.cod", "d.npy", "-o", "-")
