"""Scalings, weights, logs, categories, labels and starts, against NumPy."""

import numpy as np
import pytest
import reference
from scipy.spatial.distance import cdist

SCALINGS = {
    "standard": lambda x, of: (x - of.mean(0)) / of.std(0),
    "range": lambda x, of: (x - of.min(0)) / np.ptp(of, axis=0),
    "robust": lambda x, of: (x - np.median(of, 0)) / np.ptp(np.quantile(of, [0.25, 0.75], 0), 0),
    "none": lambda x, of: x,
}
METRICS = {"manhattan": "cityblock", "chebyshev": "chebyshev", "cosine": "cosine"}


@pytest.mark.parametrize("scale", SCALINGS)
@pytest.mark.parametrize("metric", ["euclidean", *METRICS])
def test_new_rows_are_scaled_as_the_training_rows_were(tessom, rng, scale, metric):
    rows, new = rng.lognormal(size=(2, 90, 3)) * [1, 10, 100]
    options = ["--scale", scale, "--metric", metric, "--column-weights", "x1=3"]
    tessom("train", tessom.array("a.npy", rows), *options, "--size=4x3", "-o", "m.som")
    prepared = [SCALINGS[scale](x, rows) * [1, 3, 1] for x in (new, tessom.prototypes("m.som"))]
    apart = cdist(*prepared, METRICS.get(metric, metric))
    placed = tessom.json("map", "m.som", tessom.array("b.npy", new))
    assert placed["distance"] == pytest.approx(apart.min(axis=1), rel=1e-4, abs=1e-6)


def test_hellinger_maps_the_roots_of_shares(tessom, rng):
    counts = rng.poisson(4, size=(60, 5)) + 1
    data = tessom.array("counts.npy", counts)
    summary = tessom.json("train", data, "--scale=hellinger", "-o", "m.som")
    roots = np.sqrt(counts / counts.sum(axis=1, keepdims=True))
    apart = cdist(roots, np.sqrt(tessom.prototypes("m.som")))
    assert summary["mse"] == pytest.approx(np.mean(apart.min(axis=1) ** 2), rel=1e-4)
    assert "negative" in tessom.error("train", tessom.array("b.npy", -counts), "--scale=hellinger")


@pytest.mark.parametrize("options", [[], ["--rule=online"], ["--memory=256K"]])
def test_bray_curtis_is_scipys_on_counts_as_they_are(tessom, rng, options):
    counts = rng.poisson(rng.gamma(1, 9, (4, 12))[rng.integers(4, size=3000)]).astype(float)
    data = tessom.array("a.npy", counts)
    summary = tessom.json(
        "train", data, "--metric=bray-curtis", "--size=4x3", *options, "-o", "m.som"
    )
    apart = cdist(counts, tessom.prototypes("m.som"), "braycurtis")
    placed = tessom.json("map", "m.som", data)
    assert placed["distance"] == pytest.approx(apart.min(axis=1), abs=1e-5)
    assert apart[range(3000), placed["unit"]] == pytest.approx(apart.min(axis=1), abs=1e-5)
    assert summary["quantization_error"] == pytest.approx(apart.min(axis=1).mean(), rel=1e-4)


def test_a_log_scale_gives_geometric_means(tessom):
    data = tessom.write("data.csv", "a,b,c\n1,0,-1\n10,2,1\n100,14,1\n")
    tessom("train", data, "--log=a,b", "--size=1", "-o", "m.som")
    # With zeros, the least positive value is added first.
    assert tessom.prototypes("m.som")[0, :2] == pytest.approx([10, (2 * 4 * 16) ** (1 / 3) - 2])
    assert "(row 1), column 'c': -1 has no logarithm" in tessom.error("train", data, "--log=c")


@pytest.mark.parametrize("scale", ["standard", "robust", "range"])
def test_a_weight_counts_as_that_many_rows(tessom, rng, scale):
    a, b = rng.normal(size=(2, 80))
    w = rng.integers(0, 4, size=80)
    options = ["--size=3x2", "--epochs=8", "--scale", scale]
    weighted = tessom.table("a.csv", {"a": a, "w": w, "b": b})
    repeated = tessom.table("b.csv", {"a": a.repeat(w), "b": b.repeat(w)})
    first = tessom.json("train", weighted, "--weights=w", *options, "-o", "a.som")
    second = tessom.json("train", repeated, *options, "-o", "b.som")
    assert np.allclose(tessom.prototypes("a.som"), tessom.prototypes("b.som"), atol=1e-5)
    assert first["mse"] == pytest.approx(second["mse"], rel=1e-5)


@pytest.mark.parametrize("weight", ["-1", ""])
def test_a_bad_weight_is_named(tessom, weight):
    data = tessom.write("data.csv", f"a,w\n1,1\n2,{weight}\n3,1\n")
    assert "(row 2), column 'w'" in tessom.error("train", data, "--weights=w")


PEOPLE = (
    "name,zip,doors,colour,mass\nAda,02134,2,red,1.5\nBo,10001,4,blue,2.5\nCy,02134,4.0,red,5\n"
)


def test_categories_become_shares(tessom):
    data = tessom.write("data.csv", PEOPLE)
    options = ["--columns=mass,colour", "--categorical=doors", "--size=1"]
    summary = tessom.json("train", data, *options, "-o", "m.som")
    assert summary["features"] == ["mass", "colour=blue", "colour=red", "doors=2", "doors=4"]
    assert tessom.prototypes("m.som")[0] == pytest.approx([3, 1 / 3, 2 / 3, 1 / 3, 2 / 3])


def test_a_table_with_no_numbers_is_categorical(tessom):
    data = tessom.write("data.csv", "name,tax,war\nAda,y,n\nBo,y,\nCy,n,y\nDi,n,y\n")
    assert tessom.json("train", data)["features"] == ["tax=n", "tax=y", "war=n", "war=y"]


def test_ids_and_labels_are_carried_as_spelled(tessom):
    data = tessom.write("data.csv", PEOPLE)
    summary = tessom.json("train", data, "--id=ZIP", "--label=doors", "--ignore=colour", "-o", "m")
    assert summary["features"] == ["mass"]
    placed = tessom.rows("map", "m", data)
    assert list(placed[0])[:7] == ["zip", "name", "doors", "unit", "grid_x", "grid_y", "distance"]
    assert [row["zip"] for row in placed] == ["02134", "10001", "02134"]


def test_a_running_index_is_an_id_and_years_are_not(tessom, rng):
    columns = {"n": range(1, 21), "year": range(2000, 2020), "x": rng.random(20)}
    data = tessom.table("data.csv", columns)
    assert tessom.json("train", data, "-o", "m.som")["features"] == ["year", "x"]
    assert tessom.rows("map", "m.som", data)[4]["n"] == "5"
    assert tessom.json("train", data, "--columns=x,n")["features"] == ["x", "n"]


def test_names_that_hold_commas_can_be_listed(tessom):
    data = tessom.write("data.csv", '"Sales, 2004",b,"Sales, 2013"\n1,2,3\n4,6,5\n')
    options = ["--columns", "b,Sales, 2013", "--column-weights", "sales, 2013=2,b=1"]
    assert tessom.json("train", data, *options)["features"] == ["b", "Sales, 2013"]
    assert "it has Sales, 2004, b" in tessom.error("train", data, "--ignore=c")
    assert "both name" in tessom.error("train", data, "--ignore=b", "--columns=b")


@pytest.mark.parametrize("start", ["m.som", "m.csv"])
def test_a_map_reads_back_exactly_as_a_start(tessom, rng, start):
    columns = {
        "unit": rng.lognormal(size=50),
        "=b": rng.random(50),
        "c": rng.choice(["p", "q"], 50),
    }
    options = [tessom.table("data.csv", columns), "--log=unit", "--categorical=c", "--size=3x4"]
    tessom("train", *options, "-o", "m.som")
    tessom("export", "m.som", "-o", "m.csv")
    tessom("train", *options, "--init", start, "--steps=1", "--rate=0", "-o", "again.som")
    assert np.allclose(tessom.prototypes("again.som"), tessom.prototypes("m.som"), 1e-12, 1e-12)


def test_online_steps_follow_equation_10(tessom, rng):
    rows, prototypes = rng.random((7, 2)), rng.random((12, 2))
    tessom(
        *["train", tessom.array("data.npy", rows), "--init", tessom.array("start.npy", prototypes)],
        *["--lattice=cairo", "--size=4x3", "--scale=none", "--order=given", "--steps=20"],
        *["--sigma=2:0.5", "--rate=0.4:0.1", "-o", "m.som"],
    )
    places = reference.positions("cairo", 4, 3)
    for t, (sigma, rate) in enumerate(np.geomspace([2, 0.4], [0.5, 0.1], 20)):
        x = rows[t % 7]
        apart = cdist(places, places)[cdist([x], prototypes).argmin()]
        prototypes += rate * np.exp(-(apart[:, None] ** 2) / (2 * sigma**2)) * (x - prototypes)
    assert np.allclose(tessom.prototypes("m.som"), prototypes, atol=1e-5)


def test_a_graph_of_a_chain_trains_as_a_chain(tessom, rng):
    data = tessom.array("data.npy", rng.random((100, 2)))
    options = ["--init=samples", "--sigma=2:0.5", "--epochs=5"]
    tessom("train", data, *options, "--lattice=chain", "--size=6", "-o", "a.som")
    edges = tessom.write("edges.txt", "".join(f"{i} {i + 1}\n" for i in range(5)))
    tessom("train", data, *options, "--lattice", edges, "-o", "b.som")
    assert np.allclose(tessom.prototypes("a.som"), tessom.prototypes("b.som"), atol=1e-6)
