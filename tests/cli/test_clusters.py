"""Clusters, misfits and imputation."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import reference
from sklearn.metrics import adjusted_rand_score, roc_auc_score

PENGUINS = Path(__file__).parents[2] / "examples/penguins.csv"


def planted(rng, groups, columns, each=80, apart=9):
    """Normal groups of unequal sizes, whose nearest centres are `apart` deviations apart."""
    between = np.zeros(1)
    while between.min() <= 0.3 * np.median(between):
        centres = rng.normal(size=(groups, columns))
        between = reference.distances(centres, centres)[np.triu_indices(groups, 1)]
    truth = np.repeat(np.arange(groups), rng.integers(each // 2, 2 * each, groups))
    return centres[truth] * apart / between.min() + rng.normal(size=(len(truth), columns)), truth


def mapped(tessom, rows, *options):
    tessom("train", tessom.array("rows.npy", rows), "-o", "m.som", *options)
    return tessom.json("map", "m.som", "rows.npy")


def description(tessom):
    model = (tessom.folder / "m.som").read_bytes()
    return json.loads(model[24 : 24 + struct.unpack_from("<I", model, 12)[0]])


@pytest.mark.parametrize("columns", [2, 5, 20])
@pytest.mark.parametrize("groups", range(3, 9))
def test_planted_groups_are_found(tessom, groups, columns):
    rows, truth = planted(np.random.default_rng([groups, columns]), groups, columns)
    found = mapped(tessom, rows)["cluster"]
    assert len(set(found)) == groups
    assert adjusted_rand_score(truth, found) >= 0.95
    assert list(np.bincount(found)) == sorted(np.bincount(found), reverse=True)


@pytest.mark.parametrize("options", [[], ["--ignore=year"], ["--lattice=cairo"]])
def test_the_species_of_penguins_are_found(tessom, options):
    tessom("train", PENGUINS, "-o", "m.som", *options)
    rows = [row for row in tessom.rows("map", "m.som", PENGUINS) if row["cluster"]]
    assert adjusted_rand_score([r["species"] for r in rows], [r["cluster"] for r in rows]) >= 0.75


def linked_rings(rng):
    truth = np.repeat([0, 1], 500)
    turn = rng.uniform(0, 2 * np.pi, 1000)
    rows = np.c_[np.cos(turn) + truth, np.sin(turn) * truth, np.sin(turn) * (1 - truth)]
    return rows + 0.06 * rng.normal(size=rows.shape), truth


def core_in_a_shell(rng):
    truth = np.repeat([0, 1], 400)
    rows = rng.normal(size=(800, 3))
    rows[400:] *= 12 / np.linalg.norm(rows[400:], axis=1, keepdims=True)
    return rows, truth


def spirals(rng):
    truth = np.repeat([0, 1], 500)
    turn = np.tile(np.linspace(1.5, 10, 500), 2)
    rows = turn[:, None] * np.c_[np.cos(turn + np.pi * truth), np.sin(turn + np.pi * truth)]
    return rows + 0.05 * rng.normal(size=rows.shape), truth


@pytest.mark.parametrize("shape", [linked_rings, core_in_a_shell, spirals])
def test_groups_of_any_shape_are_found_and_stable(tessom, rng, shape):
    rows, truth = shape(rng)
    assert adjusted_rand_score(truth, mapped(tessom, rows)["cluster"]) >= 0.95
    assert tessom.json("report", "m.som", "rows.npy", "-o", "r.html")["stable_clusters"] == 2


def test_there_is_no_limit_to_their_number(tessom, rng):
    truth = np.repeat(range(49), 80)
    rows = 10 * np.c_[truth // 7, truth % 7] + rng.normal(size=(len(truth), 2))
    assert adjusted_rand_score(truth, mapped(tessom, rows)["cluster"]) >= 0.99
    assert tessom.json("report", "m.som", "rows.npy", "-o", "r.html")["stable_clusters"] == 49


@pytest.mark.parametrize("rows", [6, 10, 14])
def test_a_few_rows_in_two_groups(tessom, rng, rows):
    truth = np.arange(rows) % 2
    found = mapped(tessom, rng.normal(size=(rows, 3)) + 30 * truth[:, None])["cluster"]
    assert adjusted_rand_score(truth, found) == 1


def two_large_and_one_rare(rng, large, rare):
    truth = np.repeat(range(3), [large, large, rare])
    return np.array([[0, 0], [12, 0], [6, 11]])[truth] + rng.normal(size=(len(truth), 2)), truth


@pytest.mark.parametrize("options", [[], ["--clusters=3"]])
@pytest.mark.parametrize("sizes", [(990, 20), (25_000, 100)])
def test_a_rare_group_is_found(tessom, rng, sizes, options):
    rows, truth = two_large_and_one_rare(rng, *sizes)
    assert list(np.array(mapped(tessom, rows, *options)["cluster"]) == 2) == list(truth == 2)


def test_no_cluster_is_smaller_than_was_asked(tessom, rng):
    rows = two_large_and_one_rare(rng, 990, 20)[0]
    assert len(set(mapped(tessom, rows, "--min-cluster=20")["cluster"])) == 3
    assert len(set(tessom.json("map", "m.som", "rows.npy", "--min-cluster=21")["cluster"])) == 2
    sizes = np.bincount(mapped(tessom, rows, "--min-cluster=100", "--clusters=6")["cluster"])
    assert (len(sizes), min(sizes) >= 100) == (6, True)
    assert set(mapped(tessom, rows, "--min-cluster=5000")["cluster"]) == {0}
    result = tessom("train", "rows.npy", "--min-cluster=900", "--clusters=3")
    assert "and not 3, since a further one would be smaller than --min-cluster" in result.stderr


@pytest.mark.parametrize("least", [1, 10, 20, 50])
def test_a_smallest_cluster_that_does_not_bind_changes_nothing(tessom, least):
    tessom("train", PENGUINS, "--ignore=year", "-o", "m.som")
    usual = tessom.json("map", "m.som", PENGUINS)
    assert tessom.json("map", "m.som", PENGUINS, f"--min-cluster={least}") == usual


@pytest.mark.parametrize("copies", [2, 5, 20])
def test_copies_of_rows_are_not_groups(tessom, rng, copies):
    rows, truth = planted(rng, 3, 5)
    found = mapped(tessom, rows.repeat(copies, axis=0))["cluster"]
    assert adjusted_rand_score(truth.repeat(copies), found) >= 0.95
    noise = tessom.array("noise.npy", rng.normal(size=(100, 5)).repeat(copies, axis=0))
    assert tessom.json("train", noise, "--report=r.html")["stable_clusters"] == 0


def test_one_heavy_row_does_not_make_misfits_of_the_others(tessom, rng):
    x, y = rng.normal(size=(2, 600))
    data = tessom.table("w.csv", {"x": x, "y": y, "w": np.r_[1000, np.ones(599)]})
    tessom("train", data, "--weights=w", "-o", "m.som")
    assert np.median(tessom.json("map", "m.som", data)["misfit"]) == pytest.approx(1, abs=0.4)


def test_the_smallest_cluster_counts_all_the_streamed_rows(tessom, rng):
    data = tessom.array("d.npy", two_large_and_one_rare(rng, 1_000_000, 40_000)[0])
    job = ("train", data, "--memory=16M", "--size=10x10", "--epochs=3")
    assert "from a sample" in tessom(*job).stderr
    assert tessom.json(*job, "--min-cluster=30000")["clusters"] == 3
    assert tessom.json(*job, "--min-cluster=60000")["clusters"] == 2


def test_unrelated_categories_do_not_shatter_groups(tessom, rng):
    rows, truth = planted(rng, 4, 5, each=250)
    answers = {name: rng.choice(list("abc"), len(truth)) for name in ("p", "q")}
    data = tessom.table("d.csv", dict(zip("vwxyz", rows.T, strict=True)) | answers)
    tessom("train", data, "--categorical=p,q", "-o", "m.som")
    assert adjusted_rand_score(truth, tessom.json("map", "m.som", data)["cluster"]) >= 0.9


@pytest.mark.parametrize(
    ("columns", "each", "apart", "missing"),
    [(20, 300, 12, 0.5), (20, 80, 12, 0.5), (100, 100, 20, 0.7)],
)
@pytest.mark.parametrize("seed", range(3))
def test_groups_are_found_with_many_cells_missing(tessom, seed, columns, each, apart, missing):
    rng = np.random.default_rng(seed)
    rows, truth = planted(rng, 4, columns, each, apart)
    rows[rng.random(rows.shape) < missing] = np.nan
    found = mapped(tessom, rows)["cluster"]
    assert len(set(found)) == 4
    assert adjusted_rand_score(truth, found) >= 0.95


def test_a_thin_wall_parts_two_groups(tessom, rng):
    rows = rng.random((600, 2))
    rows = rows[abs(rows[:, 0] - 0.3) > 0.002]
    tessom.write("wall.wkt", "POLYGON((0.299 -9, 0.301 -9, 0.301 9, 0.299 9, 0.299 -9))")
    found = mapped(tessom, rows, "--forbid=wall.wkt", "--coordinates=planar")["cluster"]
    assert adjusted_rand_score(rows[:, 0] > 0.3, found) >= 0.95


@pytest.mark.parametrize("name", ["chainlink", "atom", "lsun", "wingnut", "twodiamonds", "spiral"])
def test_the_published_shapes(tessom, real_data, name):
    data = real_data / f"groups/shapes/{name}.csv"
    tessom("train", data, "-o", "m.som")
    rows = tessom.rows("map", "m.som", data)
    assert adjusted_rand_score([r["class"] for r in rows], [r["cluster"] for r in rows]) >= 0.9


def test_the_malls_customers_form_five_groups(tessom, real_data):
    data = real_data / "tutorials/Mall_Customers.csv"
    assert tessom.json("train", data, "--ignore=Age", "--report=r.html")["stable_clusters"] == 5


def test_copies_of_one_row_do_not_make_misfits_of_the_others(tessom, rng):
    rows = np.vstack([np.ones((510, 4)), rng.normal(size=(490, 4))])
    assert np.median(mapped(tessom, rows)["misfit"][510:]) == pytest.approx(1, abs=0.3)


def test_a_rare_kind_of_training_row_is_a_misfit(tessom, rng):
    rows = np.vstack([rng.normal(size=(4700, 4)), 6 + 0.2 * rng.normal(size=(300, 4))])
    assert roc_auc_score(np.arange(5000) >= 4700, mapped(tessom, rows)["misfit"]) >= 0.98


@pytest.mark.parametrize("constant", [0, 7])
def test_a_change_in_a_constant_column_is_a_misfit(tessom, rng, constant):
    rows = np.c_[rng.normal(size=(200, 2)), np.full(200, constant)]
    usual = max(mapped(tessom, rows)["misfit"])
    new = tessom.array("new.npy", np.array([[0, 0, constant], [0, 0, np.nan], [0, 0, 5000]]))
    same, missing, changed = tessom.json("map", "m.som", new)["misfit"]
    assert same == missing < usual < changed / 10


@pytest.mark.parametrize("options", [[], ["--clusters=4"]])
def test_outliers_are_misfits_and_not_clusters(tessom, rng, options):
    rows, truth = planted(rng, 4, 5)
    wild = 15 * rows.std() * rng.normal(size=(5, 5))
    found = mapped(tessom, np.vstack([rows, wild]), *options)
    assert len(set(found["cluster"])) == 4
    assert adjusted_rand_score(truth, found["cluster"][:-5]) >= 0.95
    assert min(found["misfit"][-5:]) > 3 * max(found["misfit"][:-5])
    assert np.median(found["misfit"]) == pytest.approx(1, abs=0.05)


def test_a_new_row_between_groups_is_a_misfit_even_alone(tessom, rng):
    rows = rng.normal(size=(400, 2)) + np.repeat([[0, 0], [30, 30]], 200, axis=0)
    usual = max(mapped(tessom, rows)["misfit"])
    new = np.array([[15, 15], [0, 0], [np.nan, np.nan]])
    together = tessom.json("map", "m.som", tessom.array("new.npy", new))
    assert together["misfit"][0] > usual > together["misfit"][1]
    assert together["misfit"][2] is together["cluster"][2] is None
    alone = tessom.json("map", "m.som", tessom.array("one.npy", new[:1]))
    assert alone["misfit"] == together["misfit"][:1]


def test_rows_of_no_weight_make_no_cluster(tessom, rng):
    truth = np.repeat(range(4), 100)
    x, y = (np.array([[0, 0], [12, 0], [0, 12], [12, 12]])[truth] + rng.normal(size=(400, 2))).T
    data = tessom.table("w.csv", {"x": x, "y": y, "w": (truth < 3) * 2.5})
    assert tessom.json("train", data, "--weights=w")["clusters"] == 3


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "cosine"])
def test_every_metric_with_gaps_and_any_threads(tessom, rng, metric):
    truth = np.repeat(range(4), 80)
    rows = 6 * np.repeat(np.eye(4), 3, axis=1)[truth] + rng.normal(size=(320, 12))
    rows[rng.random(rows.shape) < 0.1] = np.nan
    found = mapped(tessom, rows, f"--metric={metric}", "--threads=1")
    assert adjusted_rand_score(truth, found["cluster"]) >= 0.95
    assert mapped(tessom, rows, f"--metric={metric}", "--threads=3") == found


def test_the_number_can_be_given_or_none(tessom, rng):
    rows = planted(rng, 3, 4)[0]
    for count in (1, 2, 7, 40):
        assert len(set(mapped(tessom, rows, f"--clusters={count}")["cluster"])) == count
    assert set(mapped(tessom, rows, "--clusters=none")["cluster"]) == {None}
    assert len(set(tessom.json("map", "m.som", "rows.npy", "--clusters=auto")["cluster"])) == 3
    assert "clusters and not 9" in tessom("train", "rows.npy", "--size=4", "--clusters=9").stderr
    for bad in ("0", "-1", "many"):
        assert "auto, none" in tessom.error("train", "rows.npy", f"--clusters={bad}")


def test_another_tools_map_gets_clusters_from_the_rows(tessom, rng):
    rows, truth = planted(rng, 3, 4)
    mapped(tessom, rows, "--scale=none")
    tessom("export", "m.som", "-o", "m.cod")
    found = tessom.json("map", "m.cod", "rows.npy", "--clusters=auto")
    assert adjusted_rand_score(truth, found["cluster"]) >= 0.95
    assert np.median(found["misfit"]) == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    "change",
    [
        {"clusters": [0, 1, 1]},
        {"clusters": [0, 0, 2, 2]},
        {"clusters": [0, 1, -1, 4_000_000_000]},
        {"usual": {"distance": 0, "units": [0]}},
        {"usual": {"distance": 1, "units": []}},
        {"usual": {"distance": 1, "units": [4]}},
        {"usual": {"distance": 1, "units": [0, 1], "remoteness": [0]}},
        {"usual": {"distance": 1, "units": [0], "remoteness": [-1]}},
    ],
)
def test_damaged_clusters_are_refused(tessom, rng, change):
    mapped(tessom, rng.random((30, 2)), "--size=2x2")
    model = (tessom.folder / "m.som").read_bytes()
    text = json.dumps(description(tessom) | change).encode()
    body = model[:12] + struct.pack("<I", len(text)) + model[16:24] + text + model[-36:-4]
    tessom.write("bad.som", body + struct.pack("<I", zlib.crc32(body)))
    message = tessom.error("map", "bad.som", "rows.npy")
    assert "cluster" in message or "usual" in message


def test_gaps_are_filled_from_the_winner(tessom, rng):
    size = np.repeat([1.0, 100.0], 40) * rng.lognormal(0, 0.1, 80)
    columns = {"size": size.copy(), "twice": 2 * size, "kind": ["ant"] * 40 + ["bee"] * 40}
    columns["size"][[3, 50]] = np.nan
    columns["kind"][5] = columns["kind"][60] = ""
    data = tessom.table("d.csv", columns)
    tessom("train", data, "--categorical=kind", "--log=size,twice", "-o", "m.som")
    filled = tessom.rows("map", "m.som", data, "--impute")
    assert list(filled[0])[3:] == [
        "distance",
        "cluster",
        "misfit",
        "size",
        "twice",
        "kind",
        "map_x",
        "map_y",
    ]
    of_unit = [float(row["size"]) for row in tessom.rows("export", "m.som")]
    for i, row in enumerate(filled):
        assert float(row["size"]) == (of_unit[int(row["unit"])] if i in (3, 50) else size[i])
        assert row["kind"] == ("ant" if i < 40 else "bee")
    assert float(filled[50]["size"]) == pytest.approx(size[50], rel=0.2)
    as_json = tessom.json("map", "m.som", data, "--impute")["imputed"]
    assert as_json["size"] == [float(row["size"]) for row in filled]
    assert "CSV" in tessom.error("map", "m.som", data, "--impute", "-o", "out.bm")


def test_a_filled_count_is_as_large_as_its_row(tessom):
    counts = np.array([[10.0, 20, 70]]) * np.arange(1, 21)[:, None]
    counts[10:] = counts[10:, ::-1]
    tessom(
        "train",
        tessom.array("c.npy", counts),
        "--scale=hellinger",
        "--size=2",
        "--sigma=0",
        "-o",
        "m.som",
    )
    new = tessom.array("new.npy", np.array([[np.nan, 200, 700], [700, 200, 100]]))
    assert tessom.json("map", "m.som", new, "--impute")["imputed"]["x0"][0] == pytest.approx(
        100, rel=1e-3
    )


@pytest.mark.parametrize(("groups", "columns"), [(4, 20), (3, 4), (5, 2), (2, 40)])
def test_groups_in_one_column_are_found_among_noise(tessom, rng, groups, columns):
    truth = np.repeat(np.arange(groups), 100)
    rows = rng.normal(size=(len(truth), columns))
    rows[:, 0] += 12 * truth
    assert adjusted_rand_score(truth, mapped(tessom, rows)["cluster"]) >= 0.95
    assert "gave more weight to x0," in tessom("train", "rows.npy", "--checkpoint=state").stderr
    for option in ("--scale=standard", "--column-weights=x1=2"):
        assert "more weight" not in tessom("train", "rows.npy", option).stderr
    assert "more weight" not in tessom("train", tessom.array("n.npy", rows[:, 1:])).stderr


def test_an_imputed_table_trains_on_its_own_features(tessom):
    tessom("train", PENGUINS, "-o", "m.som")
    features = len(description(tessom)["preparation"]["features"])
    tessom("map", "m.som", PENGUINS, "--impute", "-o", "filled.csv")
    tessom("train", "filled.csv", "-o", "m.som")
    assert len(description(tessom)["preparation"]["features"]) == features
