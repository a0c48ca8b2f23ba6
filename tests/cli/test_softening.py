"""The default scaling, on columns with wild values, heavy tails and codes."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score


def blobs(rng, rows):
    group = rng.integers(3, size=rows)
    return group, rng.normal(size=(rows, 3)) + np.outer(group, [20, 0, 0])


def saved(tessom, values):
    return tessom.table("d.csv", dict(zip("abcdefg", values.T.tolist(), strict=False)))


def test_well_behaved_columns_are_standardised(tessom, rng):
    values = np.c_[
        rng.normal(size=(2000, 3)) + rng.integers(3, size=(2000, 1)) * [4, 5, -3],
        rng.random(2000) < 0.02,
        rng.poisson(2, 2000),
        rng.exponential(size=2000),
    ]
    data = saved(tessom, values)
    assert tessom.json("train", data, "-o", "auto.som")["softened"] == []
    tessom("train", data, "--scale=standard", "-o", "standard.som")
    np.testing.assert_array_equal(tessom.prototypes("auto.som"), tessom.prototypes("standard.som"))


@pytest.mark.parametrize(
    ("rows", "wild"),
    [
        (30_000, [9999999]),
        (3000, [9999999, -9999999]),
        (3000, list(range(200, 500, 10))),
        (2400, list(range(20_000, 50_000, 250))),
        (100, [1e6] * 3),
        (3000, [1999, 1e4, -1e5, 1e9, 3e38]),
    ],
)
def test_wild_values_neither_set_the_scale_nor_drag_the_map(tessom, rng, rows, wild):
    group, values = blobs(rng, rows)
    values[-len(wild) :, 0] = wild
    data = saved(tessom, values)
    result = tessom("train", data, "-o", "m.som", "--report", "r.html")
    assert "softened  a\n" in result.stderr
    assert "extreme values of a were softened" in (tessom.folder / "r.html").read_text()
    placed = tessom.json("map", "m.som", data)
    assert adjusted_rand_score(group[: -len(wild)], placed["cluster"][: -len(wild)]) > (
        0.95 if 50 * len(wild) < rows else 0.85
    )
    assert min(placed["misfit"][-len(wild) :]) > 5 * max(placed["misfit"][: -len(wild)])
    assert np.all(np.abs(tessom.prototypes("m.som")[:, 0] - 20) < 24)


def test_a_small_far_group_is_not_wild(tessom, rng):
    values = rng.normal(size=(2000, 2))
    values[:30, 0] += 30
    tessom("train", saved(tessom, values), "-o", "m.som")
    assert tessom.prototypes("m.som")[:, 0].max() > 25


def test_groups_show_under_a_heavy_tail(tessom, rng):
    group = rng.choice(3, 3000, p=[0.6, 0.3, 0.1])
    values = np.exp(rng.normal(size=(3000, 2)) / 3 + np.array([[0, 0], [4, 0], [7, 5]])[group])
    data = saved(tessom, values * [1, -1])
    assert tessom.json("train", data, "-o", "m.som")["softened"] == ["a", "b"]
    assert adjusted_rand_score(group, tessom.json("map", "m.som", data)["cluster"]) > 0.95


def test_softened_prototypes_are_in_the_datas_units(tessom, rng):
    values = np.sort(rng.lognormal(0, 1.5, 60))
    data = tessom.table("d.csv", {"a": values})
    start = ("--lattice=chain", "--init", data, "--sigma=0", "--epochs=1")
    assert tessom.json("train", data, *start, "-o", "m.som")["softened"] == ["a"]
    np.testing.assert_allclose(tessom.prototypes("m.som")[:58, 0], values[:58], rtol=1e-4)


def test_a_weight_counts_as_rows_in_any_order(tessom, rng):
    values, weights = rng.lognormal(0, 2, 500), rng.integers(1, 4, 500)
    weighted = tessom.table("w.csv", {"a": values, "w": weights})
    repeated = tessom.table("r.csv", {"a": rng.permutation(np.repeat(values, weights))})
    found = tessom.json("train", weighted, "--size=1", "--weights=w")
    assert found["mse"] == pytest.approx(
        tessom.json("train", repeated, "--size=1")["mse"], rel=1e-5
    )


@pytest.mark.parametrize(
    ("code", "share"), [(-9999, 0.15), (-999999, 0.001), (0, 0.001), (-99.9, 0.7)]
)
@pytest.mark.parametrize("scale", ["auto", "standard"])
def test_a_code_is_named_as_the_file_has_it(tessom, rng, code, share, scale):
    values = blobs(rng, 3000)[1] + 1000.1
    values[rng.random(values.shape) < share] = code
    data = saved(tessom, values)
    assert f"give --missing={code}\n" in tessom("train", data, "--scale", scale).stderr
    assert "far from" not in tessom("train", data, f"--missing={code}").stderr


@pytest.mark.parametrize("scale", ["auto", "standard", "range", "robust"])
@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_column_that_differs_by_rounding_is_constant(tessom, scale, kind):
    near = np.nextafter(kind(0.3), kind(1))
    data = tessom.array("d.npy", np.array([[1, 0.3], [1, near], [2, 0.3], [2, near]], kind))
    tessom("train", data, "--scale", scale, "-o", "m.som")
    units = tessom.units("m.som", data)
    assert units[0] == units[1] != units[2] == units[3]


@pytest.mark.parametrize("codes", [(-9999, -8888), (998, 999), (-9999, 9999), (99,)])
@pytest.mark.parametrize("levels", [2, 30])
def test_several_frequent_codes_are_all_named(tessom, rng, codes, levels):
    values = rng.integers(levels, size=(2000, 2))
    values[:400, 0] = rng.choice(codes, 400)
    advice = tessom("train", saved(tessom, values)).stderr.split("--missing=")[1].split()[0]
    assert sorted(map(int, advice.split(","))) == list(codes)


def test_what_rounding_leaves_of_zero_is_constant(tessom, rng):
    a, b = rng.random((2, 200))
    notes = tessom("train", saved(tessom, np.c_[a, (0.3 * a + b) - 0.3 * a - b])).stderr
    assert "constant, so no part of distances: b" in notes


def test_asinh_is_numpys(tessom, rng):
    values = rng.normal(size=(300, 2)) * 40
    job = ("--scale=standard", "--size=4x3", "-o")
    tessom("train", tessom.array("raw.npy", values), "--asinh=x0", "--cofactor=5", *job, "raw.som")
    values[:, 0] = np.arcsinh(values[:, 0] / 5)
    tessom("train", tessom.array("bent.npy", values), *job, "bent.som")
    expected = tessom.prototypes("bent.som")
    expected[:, 0] = 5 * np.sinh(expected[:, 0])
    np.testing.assert_allclose(tessom.prototypes("raw.som"), expected, rtol=1e-5, atol=1e-5)
    assert "needs --asinh" in tessom.error("train", "raw.npy", "--cofactor=5")
    assert "cannot be 0" in tessom.error("train", "raw.npy", "--asinh=x0", "--cofactor=0")
    assert "both name" in tessom.error("train", "raw.npy", "--asinh=x0", "--log=x0")


def test_under_the_cosine_a_rows_length_never_matters(tessom, rng):
    rows = rng.random((300, 4))
    rows[::9, 1] = np.nan
    stretched = rows * 2.0 ** rng.integers(-30, 30, (300, 1))
    for name, values in (("a", rows), ("b", stretched)):
        tessom("train", tessom.array(f"{name}.npy", values), "--metric=cosine", "-o", f"{name}.som")
    np.testing.assert_array_equal(tessom.prototypes("a.som"), tessom.prototypes("b.som"))
    assert tessom.units("a.som", "a.npy") == tessom.units("a.som", "b.npy")

    row = tessom.write("row.csv", "x0,x1,x2,x3\n1,,2,3\n100,,200,300\n")
    short, long = tessom.json("map", "a.som", row, "--impute")["imputed"]["x1"]
    assert long == pytest.approx(100 * short)


@pytest.mark.parametrize("options", [(), ("--scale=none",), ("--checkpoint=state",)])
def test_under_the_cosine_a_row_of_zeros_has_no_unit(tessom, options):
    data = tessom.write("d.csv", "a,b\n2,1\n200,100\n1,2\n100,200\n0,0\n")
    assert "only zeros" in tessom("train", data, "--metric=cosine", *options, "-o", "m.som").stderr
    units = tessom.units("m.som", data)
    assert units[0] == units[1] != units[2] == units[3]
    assert units[4] is None


def test_untransformed_cytometry_matches_its_gates(tessom, real_data):
    fcs = (real_data / "cytometry/68983.fcs").read_bytes()
    text_start, text_end, start = (int(fcs[at : at + 8]) for at in (10, 18, 26))
    words = fcs[text_start + 1 : text_end].decode().split(chr(fcs[text_start]))
    keys = dict(zip(words[::2], words[1::2], strict=False))
    events = np.frombuffer(fcs, ">f4", 19225 * 18, start).reshape(-1, 18).astype(float)
    count, *spill = keys["SPILL"].split(",")
    names, matrix = spill[: int(count)], np.array(spill[int(count) :], float)
    channels = [[keys[f"$P{k}N"] for k in range(1, 19)].index(name) for name in names]
    events[:, channels] = events[:, channels] @ np.linalg.inv(matrix.reshape(len(names), -1))

    data = tessom.array("cells.npy", events[:, [8, 11, 13, 14, 15, 16, 17]])
    tessom("train", data, "-o", "m.som")
    gates = np.array((real_data / "cytometry/gatingResult.csv").read_text().splitlines())
    gated = np.char.find(gates, "Unlabeled") < 0
    clusters = np.array(tessom.json("map", "m.som", data)["cluster"])
    assert adjusted_rand_score(gates[gated], clusters[gated]) >= 0.98
