"""Python and the command line give the same results, and read each other's files."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import shapely
from sklearn.base import clone

import tessom
from tessom import SOM

CASES = {
    "": {},
    "--lattice cairo --size 6x4 --wrap torus --sigma 4:0.7 --epochs 9 --scale robust": {
        "lattice": "cairo",
        "size": (6, 4),
        "wrap": "torus",
        "sigma": (4, 0.7),
        "epochs": 9,
        "scale": "robust",
    },
    "--steps 900 --rate 0.3:0.1:0.01 --init samples --seed 7 --kernel bubble --size 3x3x2": {
        "steps": 900,
        "rate": (0.3, 0.1, 0.01),
        "init": "samples",
        "random_state": 7,
        "kernel": "bubble",
        "size": (3, 3, 2),
    },
    "--categorical island --log body_mass_g --weights year --column-weights island=2": {
        "categorical": ["island"],
        "log": "body_mass_g",
        "weights": "year",
        "column_weights": {"island": 2},
    },
    "--rule growing --spread 0.5 --size 30": {"rule": "growing", "spread": 0.5, "size": 30},
    "--clusters 4 --label year": {"clusters": 4, "label": "year"},
    "--method kdisj --columns species,island,year": {
        "method": "kdisj",
        "columns": ["species", "island", "year"],
    },
    "--lattice ring --size 9 --metric cosine": {"lattice": "ring", "size": 9, "metric": "cosine"},
}


@pytest.mark.parametrize("options", CASES)
def test_the_model_files_are_the_same(options, command, penguins):
    summary = command(f"train penguins.csv -o command.som {options}")
    for X in (penguins, pl.read_csv("penguins.csv", null_values="NA"), Path("penguins.csv")):
        som = SOM(**CASES[options]).fit(X)
        som.save("python.som")
        assert Path("python.som").read_bytes() == Path("command.som").read_bytes()
    assert (som.mse_, list(som.features_)) == (summary["mse"], summary["features"])

    loaded = tessom.load("command.som")
    units = [
        -1 if unit is None else unit for unit in command("map python.som penguins.csv")["unit"]
    ]
    assert list(loaded.predict(penguins)) == list(som.labels_) == units
    np.testing.assert_array_equal(clone(loaded).fit(penguins).prototypes_, som.prototypes_)


def test_an_array_is_as_its_npy_file(command, rng):
    X = rng.normal(size=(300, 5)).astype(np.float32)
    X[:, 0] = np.arange(300)
    np.save("rows.npy", X)
    command("train rows.npy -o command.som")
    command("export command.som -o prototypes.npy")
    np.testing.assert_array_equal(SOM().fit(X).prototypes_, np.load("prototypes.npy"))


def test_streamed_rows_give_the_same_map_and_still_have_labels(command, rng):
    X = rng.normal(size=(300_000, 4)).astype(np.float32)
    np.save("rows.npy", X)
    command("train rows.npy --size 4x3 --epochs 2 --memory 4M -o command.som")
    som = SOM((4, 3), epochs=2, memory="4M", checkpoint="progress").fit(X)
    np.testing.assert_array_equal(som.prototypes_, tessom.load("command.som").prototypes_)
    np.testing.assert_array_equal(som.labels_, som.predict(X))
    with pytest.raises(ValueError, match="stream rows that need `memory`"):
        SOM(rule="online", memory="4M").fit(X)


def test_a_contingency_table_has_the_same_items(command, penguins):
    counts = pd.crosstab(penguins.species, penguins.island)
    counts.to_csv("counts.csv")
    expected = command("train counts.csv --method korresp")["items"]
    som = SOM(method="korresp").fit(counts)
    assert [item._asdict() for item in som.place_items(counts)] == expected
    assert [item.name for item in som.place_items()] == list(counts.columns)
    with pytest.raises(ValueError, match="all its rows at once"):
        som.partial_fit(counts)


def test_a_graph_is_as_its_file(command, penguins):
    links = [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4)]
    Path("graph.txt").write_text("".join(f"{a} {b}\n" for a, b in links))
    command("train penguins.csv --lattice graph.txt -o command.som")
    som = SOM(lattice=np.array(links)).fit(penguins)
    np.testing.assert_array_equal(som.prototypes_, tessom.load("command.som").prototypes_)
    assert {frozenset(link) for link in som.links_} == set(map(frozenset, links))


def test_places_measures_figures_and_exports_are_the_same(command, penguins):
    som = SOM((5, 4), epochs=5).fit(penguins)
    som.save("map.som")
    command("map map.som penguins.csv -o units.csv")
    expected = pd.read_csv("units.csv", float_precision="round_trip")
    for name, values in som.place(penguins).items():
        np.testing.assert_array_equal(values, expected[name], err_msg=name)

    scores = command("score map.som penguins.csv --measures all --neighbours 7 --label island")
    found = som.measure(penguins, "all", neighbours=7, label="island")
    assert len(found) == 14
    assert found == {name: scores[name] for name in found}

    for kind in ("umatrix", "components", "hits", "labels", "clusters", "mesh", "training"):
        command(f"plot {kind} map.som penguins.csv -o command.svg")
        assert som.plot(kind, penguins)._repr_svg_() == Path("command.svg").read_text(), kind

    som.export("map.cod")
    np.testing.assert_allclose(tessom.load("map.cod").prototypes_, som.prototypes_, rtol=1e-6)


def test_a_report_has_the_same_findings_and_the_names_of_an_index(command, penguins):
    expected = command("train penguins.csv --report command.html")
    named = penguins.set_axis([f'"><script>bird {row}' for row in range(len(penguins))])
    report = SOM().fit(named).report(named)
    assert report.stable_clusters == expected["stable_clusters"]
    assert report.resample_agreement == expected["resample_agreement"]
    assert "bird 17" in report.html
    assert "<script>bird" not in report.html
    assert report._repr_html_().count("<") == 2
    report.save("python.html")
    assert Path("python.html").read_text() == report.html
    with pytest.raises(ValueError, match="written as .html"):
        report.save("penguins.csv")


def test_regions_are_paths_or_shapes(command):
    command("train sightings.csv --forbid new_zealand.wkt --size 3x3 --steps 400 -o command.som")
    expected = tessom.load("command.som")
    land = shapely.from_wkt(Path("new_zealand.wkt").read_text())
    rows = pd.read_csv("sightings.csv")
    feature = {"type": "Feature", "properties": {"x": np.nan}, "geometry": land.__geo_interface__}
    for forbid in ("new_zealand.wkt", land, list(land.geoms), feature, expected.forbid):
        som = SOM((3, 3), steps=400, forbid=forbid).fit(rows)
        np.testing.assert_array_equal(som.prototypes_, expected.prototypes_)
    assert not shapely.contains_xy(land, *som.prototypes_.T).any()

    at_sea = rows[~shapely.contains_xy(land, rows.longitude, rows.latitude)][:1]
    start, distances = at_sea.to_numpy()[0], som.transform(at_sea)[0]
    routes = [
        tessom.route(start, end, forbid=land, coordinates="lonlat") for end in som.prototypes_
    ]
    np.testing.assert_allclose(distances, [route.length for route in routes], rtol=1e-6)


def test_a_route_goes_round_a_square():
    square = shapely.box(-1, -1, 1, 1)
    length, path = tessom.route((-2, 0.5), (2, 0.5), forbid=square)
    assert length == pytest.approx(2 + 2 * np.hypot(1, 0.5))
    np.testing.assert_allclose(path, [(-2, 0.5), (-1, 1), (1, 1), (2, 0.5)], atol=1e-6)
    assert tessom.route((0, 0), (2, 0), forbid=square) is None


def test_a_comparison_is_the_same(command, penguins):
    options = "--lattice square,cairo --size 2x2,5x4 --epochs 5 --ignore year,sex --folds 6"
    expected = command(f"compare penguins.csv {options}")
    found = tessom.compare(
        penguins,
        lattice=["square", "cairo"],
        size=[(2, 2), (5, 4)],
        epochs=5,
        ignore=["year", "sex"],
        folds=6,
    )
    assert found.tests == expected["tests"]
    assert found.best == expected["recommendation"]["name"]
    for candidate in expected["candidates"]:
        assert list(found.scores[candidate["name"]]["mse"]) == candidate["folds"]["mse"]
    command(expected["recommendation"]["command"].removeprefix("tessom ") + " -o best.som")
    best = found.estimator.fit(penguins)
    np.testing.assert_array_equal(best.prototypes_, tessom.load("best.som").prototypes_)


def test_a_comparison_can_leave_the_smoothing_as_given(command, penguins):
    options = "--lattice square,chain --size 16 --sigma 2:1 --epochs 3 --folds 3"
    expected = command(f"compare penguins.csv {options} --smoothing as-given")
    given = {"lattice": ["square", "chain"], "size": 16, "sigma": (2, 1), "epochs": 3, "folds": 3}
    with pytest.warns(UserWarning, match="too few folds"):
        assert tessom.compare(penguins, smoothing="as-given", **given).tests == expected["tests"]
    with pytest.warns(UserWarning, match="too few folds"):
        assert tessom.compare(penguins, **given).tests != expected["tests"]


def test_an_experiment_is_the_same(command):
    expected = command("theory ordering --units 5 --rate 0.2 --runs 20 --seed 3 -o command.svg")
    found = tessom.theory("ordering", units=5, rate=0.2, runs=20, random_state=3)
    assert found["mean_steps"] == expected["mean_steps"]
    assert found.figure.svg == Path("command.svg").read_text()
    points = tessom.theory("quantize", units=4, density="uniform")["points"]
    np.testing.assert_allclose(points, np.array([1, 3, 5, 7]) / 8, atol=1e-6)
    with pytest.raises(tessom.Error, match="has no option `height`"):
        tessom.theory("quantize", height=1)


def test_a_file_is_read_as_inspect_reads_it(command):
    Path("saved.csv").write_text("Title\n\nname;mass\nä;1,5\nb;-200\n;2,5\n", encoding="cp1252")
    table = tessom.read_table("saved.csv", missing=-200)
    expected = command("inspect saved.csv --missing=-200")
    assert table.guesses == expected["guesses"]
    assert table.columns[1]._asdict() == expected["columns"][1] | {"problem": ""}
    assert json.dumps(list(table["name"])) == json.dumps(["ä", "b", None])
    np.testing.assert_array_equal(table["mass"], [1.5, np.nan, 2.5])
    table.save("clean.csv")
    assert Path("clean.csv").read_text().startswith("name,mass\nä,1.5\n")
