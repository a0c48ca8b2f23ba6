"""A row's continuous place, against closed forms, least squares in NumPy, and scikit-learn."""

import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
import reference
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness

EXAMPLES = Path(__file__).parents[2] / "examples"
LATTICES = [
    *([f"--lattice={kind}", "--size=6x4"] for kind in reference.TILINGS),
    ["--lattice=chain", "--size=30"],
    ["--size=1x7"],
    ["--lattice=ring", "--size=20"],
    ["--lattice=cubic", "--size=4x3x2"],
    ["--wrap=torus", "--size=6x4"],
    ["--lattice=edges.txt"],
    ["--size=1"],
]
METRICS = ["euclidean", "manhattan", "chebyshev", "cosine", "bray-curtis"]


def columns(rows, prefix):
    names = [name for name in rows[0] if name.startswith(prefix)]
    return np.array([[row[name] or "nan" for name in names] for row in rows], dtype=float)


def places(tessom, rows):
    return columns(tessom.rows("map", "m.som", tessom.array("new.npy", rows)), "map_")


def positions(tessom):
    return columns(tessom.rows("export", "m.som"), "grid_")


def freeze(tessom, prototypes, *options):
    """A map with just these prototypes."""
    start = tessom.array("start.npy", prototypes)
    still = ["--scale=none", "--steps=1", "--rate=0", "--clusters=none"]
    tessom("train", start, "--init", start, *still, "-o", "m.som", *options)


def train(tessom, rows, *options):
    tessom.write("edges.txt", "".join(f"{i} {i // 2}\n" for i in range(1, 20)))
    tessom("train", tessom.array("d.npy", rows), "--epochs=10", "-o", "m.som", *options)


@pytest.mark.parametrize("lattice", ["hexagonal", "square", "cubic"])
def test_a_flat_map_gives_back_the_coordinates(tessom, rng, lattice):
    options = [f"--lattice={lattice}", "--size=4x4x4" if lattice == "cubic" else "--size=5x5"]
    train(tessom, rng.random((50, 3)), *options)
    at = positions(tessom)
    turn = np.linalg.qr(rng.normal(size=(9, 9)))[0]
    along, across = turn[: at.shape[1]], turn[at.shape[1] :]
    freeze(tessom, 3 * at @ along, *options)
    expected = rng.uniform(0.5, 3, (400, at.shape[1]))
    noise = rng.normal(size=(400, len(across))) @ across
    assert places(tessom, 3 * expected @ along + noise) == pytest.approx(expected, abs=1e-4)


def test_it_is_the_least_squares_fit_of_the_manual(tessom, rng):
    rows = rng.normal(size=(300, 5))
    train(tessom, rows, "--size=6x5", "--scale=none")
    prototypes, at = tessom.prototypes("m.som"), positions(tessom)
    rows[::3, 1] = np.nan
    for row, found in zip(rows, places(tessom, rows), strict=True):
        known = prototypes[:, ~np.isnan(row)] - row[~np.isnan(row)]
        winner = np.linalg.norm(known, axis=1).argmin()
        linked = np.isclose(cdist(at, at)[winner], 1)
        lines = known[linked] - known[winner]
        lengths = np.linalg.norm(lines, axis=1)
        shares = -lines @ known[winner] / lengths**2
        shares = np.where(shares < -0.5, -1 - 0.25 / shares, shares)
        roots = np.sqrt(lengths / lengths.max() + 1e-3) / (0.501 - shares)
        offset = np.linalg.lstsq((at[linked] - at[winner]) * roots[:, None], shares * roots)[0]
        expected = at[winner] + offset / max(1, np.linalg.norm(offset))
        assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("metric", METRICS)
def test_a_chain_has_no_jump_where_the_winner_changes(tessom, metric):
    def curve(angles):
        return np.c_[np.cos(angles), np.sin(angles)]

    uneven = np.array([0.1, 0.2, 0.5, 0.6, 1.0, 1.4])
    freeze(tessom, curve(uneven), "--lattice=chain", "--size=6", f"--metric={metric}")
    x, y = places(tessom, curve(np.linspace(0.1, 1.4, 2000))).T
    assert (x[0], x[-1]) == pytest.approx((0, 5), abs=1e-4)
    assert np.diff(x).min() > 0
    assert np.diff(x).max() < 0.02
    assert not y.any()


def test_a_ring_goes_the_short_way_round(tessom):
    def circle(steps):
        return np.c_[np.cos(steps * np.pi / 12), np.sin(steps * np.pi / 12)]

    freeze(tessom, circle(np.arange(24)), "--lattice=ring", "--size=24")
    steps = np.linspace(-0.45, 23.45, 200)
    assert places(tessom, circle(steps))[:, 0] == pytest.approx(steps, abs=0.01)


@pytest.mark.parametrize("options", [*LATTICES, *([f"--metric={name}"] for name in METRICS[1:])])
def test_a_place_is_near_its_unit_and_depends_on_its_row_alone(tessom, rng, options):
    rows = rng.random((600, 4)) + 0.1
    train(tessom, rows, "--scale=none", *options)
    at = positions(tessom)
    prototypes = tessom.prototypes("m.som")
    own = np.array(tessom.units("m.som", "prototypes.npy"))
    assert places(tessom, prototypes) == pytest.approx(at[own], abs=1e-3)

    rows[::5, 2], rows[1], rows[2] = np.nan, np.nan, [1e6, 0, 0, 0]
    found = places(tessom, rows)
    units = tessom.units("m.som", "new.npy")
    assert np.isnan(found[1]).all()
    offsets = np.delete(found, 1, axis=0) - at[[unit for unit in units if unit is not None]]
    assert np.linalg.norm(offsets, axis=1).max() < (3 if "edges" in options[0] else 1.001)
    assert len(np.unique(offsets, axis=0)) > (550 if len(at) > 1 else 0)
    np.testing.assert_array_equal(places(tessom, rows[::-7]), found[::-7])


def test_the_digits_keep_their_neighbours(tessom):
    digits = load_digits().data
    tessom("train", tessom.array("d.npy", digits), "--scale=none", "--clusters=none", "-o", "m.som")
    assert trustworthiness(digits, places(tessom, digits), n_neighbors=10) >= 0.985


def test_a_place_follows_the_way_round_a_region(tessom):
    wall = tessom.write("wall.wkt", "POLYGON ((1 -9, 3 -9, 3 3, 1 3, 1 -9))")
    freeze(tessom, np.array([[1.0, 0], [3, 0]]), "--lattice=chain", "--size=2", "--forbid", wall)
    rows = np.array([[1, 2], [1.1, 2], [1.5, 3], [3, 1], [np.nan, 0]])
    expected = np.array([2, 2, 3.5, 7, np.nan]) / 8
    assert places(tessom, rows)[:, 0] == pytest.approx(expected, abs=1e-4, nan_ok=True)


def test_a_map_of_counts_spreads_its_rows(tessom):
    shops = EXAMPLES / "shops.csv"
    tessom("train", shops, "--method=korresp", "--size=3x3", "-o", "m.som")
    rows = tessom.rows("map", "m.som", shops)
    found = columns(rows, "map_")
    assert len(np.unique(found, axis=0)) == len(rows)
    assert np.linalg.norm(found - columns(rows, "grid_"), axis=1).max() < 1.001


def test_the_places_come_last_and_are_no_features(tessom, rng):
    data = tessom.table("d.csv", {"a": rng.random(40), "map_x": rng.random(40)})
    tessom("train", data, "--size=3x2", "-o", "m.som")
    tessom("map", "m.som", data, "--impute", "-o", "filled.csv")
    rows = tessom.rows("map", "m.som", data, "--impute")
    assert list(rows[0])[-5:] == ["misfit", "a", "map_x_2", "map_x", "map_y"]
    assert tessom.json("map", "m.som", data)["map_y"] == [float(row["map_y"]) for row in rows]
    tessom("train", "filled.csv", "-o", "again.som")
    assert tessom.prototypes("again.som").shape[1] == 2


def test_numbers_are_written_in_their_fewest_digits(tessom, rng):
    sizes = rng.normal(size=3000) * 10.0 ** rng.integers(-7, 12, 3000)
    texts = [repr(round(x, i % 9) + 0.0).removesuffix(".0") for i, x in enumerate(sizes.tolist())]
    data = tessom.table("d.csv", {"a": texts})
    tessom("train", data, "--size=2", "--clusters=none", "-o", "m.som")
    assert [row["a"] for row in tessom.rows("map", "m.som", data, "--impute")] == texts


def figure(tessom, data, *options):
    return ET.fromstring(tessom("plot", "embedding", "m.som", data, "-o", "-", *options).stdout)


def dots(svg):
    """By each row's number."""
    tips = ((dot.findtext("{*}title") or "", dot) for dot in svg.findall("{*}circle"))
    return {int(tip.split()[1]) - 1: dot for tip, dot in tips if tip.startswith("row ")}


@pytest.mark.parametrize("options", LATTICES)
def test_the_figure_has_a_dot_for_each_row(tessom, rng, options):
    rows = rng.random((200, 3))
    rows[7] = np.nan
    train(tessom, rows, *options)
    svg = figure(tessom, "d.npy")
    shown = dots(svg)
    assert sorted(shown) == [row for row in range(200) if row != 7]
    at = np.array([[float(shown[row].get(axis)) for axis in ("cx", "cy")] for row in sorted(shown)])
    assert ((at > 0) & (at < [float(svg.get("width")), float(svg.get("height"))])).all()
    if options[-1] in ("--size=6x4", "--lattice=edges.txt"):
        expected = np.delete(places(tessom, rows), 7, axis=0)
        for axis in (0, 1):
            assert np.corrcoef(at[:, axis], expected[:, axis])[0, 1] > 0.99999


def test_the_dots_are_coloured_by_cluster_or_label(tessom, rng):
    x, y = rng.random((2, 400))
    kinds = ["<script>", "b"] * 200
    names = [f"n{row}" for row in range(400)]
    data = tessom.table("d.csv", {"x": x, "y": y, "kind": kinds})
    tessom("train", data, "--clusters=3", "-o", "m.som")

    shown = dots(figure(tessom, data))

    def colours(*options):
        circles = figure(tessom, data, *options).findall("{*}circle")
        fills = {(dot.get("cx"), dot.get("cy")): dot.get("fill") for dot in circles}
        return [fills[shown[row].get("cx"), shown[row].get("cy")] for row in range(400)]

    clusters = tessom.json("map", "m.som", data)["cluster"]
    for found, groups in [(colours(), clusters), (colours("--label=kind"), kinds)]:
        assert len(set(zip(found, groups, strict=True))) == len(set(found)) == len(set(groups))
    green = np.array([int(colour[3:5], 16) for colour in colours("--label=x")])
    assert (np.diff(green[np.argsort(x)]) <= 0).all()
    assert len(set(green)) > 20

    named = tessom.table("named.csv", {"x": x, "y": y, "name": names})
    written = {text.text for text in figure(tessom, named, "--label=name").findall("{*}text")}
    assert 150 < len(written & set(names)) < 300
    assert "needs DATA" in tessom.error("plot", "embedding", "m.som", "-o", "-")


def test_a_large_table_is_streamed_alike_and_drawn_in_part(tessom, rng):
    rows = rng.random((120_000, 3), dtype=np.float32)
    train(tessom, rows[:500], "--size=4x4")
    data = tessom.array("large.npy", rows)
    whole = tessom("map", "m.som", data, "--threads=1").stdout
    assert tessom("map", "m.som", data, "--memory=8M", "--threads=3").stdout == whole
    svg = tessom("plot", "embedding", "m.som", data, "-o", "-").stdout
    assert "50,000 of 120,000 rows" in svg
    assert svg.count("h.01") == 50_000
    assert len(svg) < 1_000_000
