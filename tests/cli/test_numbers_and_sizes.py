"""Awkward numbers and sizes, each with its right result."""

import resource
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import reference


def named(values):
    return dict(zip("abcdefgh", values.T, strict=False))


@pytest.mark.parametrize("rule", ["batch", "online"])
def test_a_row_with_gaps_is_used_and_one_with_nothing_keeps_its_place(tessom, rng, rule):
    rows = rng.normal(size=(60, 3))
    rows[::3, 0] = rows[1::4, 2] = rows[7] = np.nan
    data = tessom.table("data.csv", named(rows))
    summary = tessom.json("train", data, "--scale", "none", "--rule", rule, "-o", "m.som")
    placed = tessom.rows("map", "m.som", data)
    assert summary["rows"] == len(placed) == 60
    assert placed.pop(7)["unit"] == ""
    apart = reference.distances(np.delete(rows, 7, axis=0), tessom.prototypes("m.som"))
    assert [int(row["unit"]) for row in placed] == list(apart.argmin(axis=1))
    assert [float(row["distance"]) for row in placed] == pytest.approx(apart.min(axis=1), abs=1e-5)


def test_an_update_touches_only_the_known_columns(tessom):
    data = tessom.write("data.csv", "a,b\n1,10\n2,\n6,NaN\n,30\n")
    tessom("train", data, "--size", "1x1", "-o", "m.som")
    assert tessom.prototypes("m.som")[0] == pytest.approx([3, 20])


@pytest.mark.parametrize("value", ["inf", "-Infinity", "1e999", "1e300", "-4e38"])
def test_infinity_and_overflow_name_the_row_and_the_column(tessom, value):
    data = tessom.write("data.csv", f"a,mass\n1,2\n3,4\n5,{value}\n")
    assert "line 4 (row 3), column 'mass'" in tessom.error("train", data)
    array = tessom.array("data.npy", [[1, 2], [3, float(value)]])
    assert "row 2, column 'x1'" in tessom.error("train", array)


def test_a_value_too_large_to_square_is_refused_unless_it_is_scaled(tessom):
    data = tessom.write("data.csv", "a,mass\n1,2\n3,4\n5,1e30\n")
    assert "(row 3), column 'mass'" in tessom.error("train", data, "--scale", "none")
    assert np.isfinite(tessom.json("train", data)["mse"])


@pytest.mark.parametrize("scale", ["standard", "range", "robust", "none"])
def test_constant_and_empty_columns_add_nothing(tessom, rng, scale):
    rows = rng.normal(size=(50, 2))
    rows[::5, 0] = np.nan
    extra = {"same": [0.1] * 50, **named(rows), "nothing": [""] * 50}
    plain = tessom.json(
        "train", tessom.table("a.csv", named(rows)), "--scale", scale, "-o", "a.som"
    )
    wider = tessom.json("train", tessom.table("b.csv", extra), "--scale", scale, "-o", "b.som")
    assert wider["mse"] == plain["mse"]
    assert np.array_equal(tessom.prototypes("b.som")[:, 1:], tessom.prototypes("a.som"))
    assert set(tessom.prototypes("b.som")[:, 0]) == {0.1}


TINY = {
    "one row": "a,b,c\n1,2,3\n",
    "one number": "a\n4.5\n",
    "one column": "a\n1\n5\n2\n9\n",
    "identical rows": "a,b\n" + "3,4\n" * 6,
    "rows on a line": "a,b,c\n1,2,3\n2,4,6\n4,8,12\n",
}
SHAPES = [[], ["--size", "1x1"], ["--size", "1x6"], ["--size", "3x3x3", "--rule", "online"]]


@pytest.mark.parametrize("text", TINY.values(), ids=TINY)
@pytest.mark.parametrize("shape", SHAPES, ids=" ".join)
def test_tiny_tables_give_valid_maps(tessom, text, shape):
    data = tessom.write("data.csv", text)
    summary = tessom.json("train", data, *shape, "-o", "m.som")
    rows = np.loadtxt(tessom.folder / data, delimiter=",", skiprows=1, ndmin=2)
    prototypes = tessom.prototypes("m.som")
    assert summary["mse"] >= 0
    assert prototypes.shape == (summary["units"], rows.shape[1])
    margin = np.ptp(rows, axis=0) / 4 + 1e-6
    assert np.all((prototypes >= rows.min(axis=0) - margin) & (prototypes <= rows.max(0) + margin))
    assert ET.fromstring(tessom("plot", "umatrix", "m.som", data, "-o", "-").stdout) is not None


@pytest.mark.parametrize("scale", ["none", "standard", "robust"])
@pytest.mark.parametrize("rule", ["batch", "online"])
def test_an_offset_of_a_billion_changes_no_winner(tessom, rng, scale, rule):
    rows = rng.integers(0, 20, size=(200, 3))
    units = []
    for offset in (0, 10**9):
        data = tessom.table("data.csv", named(rows + offset))
        tessom("train", data, "--scale", scale, "--rule", rule, "--size", "5x4", "-o", "m.som")
        units.append(tessom.units("m.som", data))
    assert units[0] == units[1]
    assert len(set(units[0])) == 20


@pytest.mark.parametrize("rule", ["batch", "online"])
def test_rows_sorted_by_class_give_as_good_a_map(tessom, rng, rule):
    rows = np.repeat(4 * rng.normal(size=(6, 5)), 400, axis=0) + rng.normal(size=(2400, 5))
    options = ["--rule", rule, "--size", "6x6"]
    in_order = tessom.json("train", tessom.array("a.npy", rows), *options)
    shuffled = tessom.json("train", tessom.array("b.npy", rng.permutation(rows)), *options)
    assert in_order["mse"] == pytest.approx(shuffled["mse"], rel=0.05)


@pytest.mark.parametrize("length", ["--epochs=1", "--steps=1"])
@pytest.mark.parametrize("decay", ["exponential", "linear", "linear-residual", "inverse"])
def test_one_epoch_or_one_step_trains(tessom, rng, length, decay):
    data = tessom.array("data.npy", rng.normal(size=(40, 3)))
    tessom("train", data, "--steps=1", "--rate=0", "-o", "start.som")
    tessom("train", data, length, "--decay", decay, "-o", "m.som")
    assert np.isfinite(tessom.prototypes("m.som")).all()
    assert not np.array_equal(tessom.prototypes("m.som"), tessom.prototypes("start.som"))


def test_any_number_of_threads_gives_the_same_file(tessom, rng):
    rows = rng.normal(size=(20_000, 6)).round(3)
    rows[::50, 1] = np.nan
    data = tessom.table("data.csv", named(rows))
    models = set()
    for threads in (1, 2, 7):
        tessom("train", data, "--threads", threads, "--size=8x8", "--epochs=3", "-o", "m.som")
        models.add((tessom.folder / "m.som").read_bytes())
    assert len(models) == 1


def test_the_lowest_of_duplicate_prototypes_wins(tessom):
    start = tessom.write("start.csv", "a\n9\n1\n5\n1\n1\n")
    data = tessom.write("data.csv", "a\n0\n0.5\n")
    options = ["--init", start, "--lattice", "chain", "--scale", "none", "--sigma", "0"]
    tessom("train", data, *options, "--epochs=1", "-o", "batch.som")
    assert list(tessom.prototypes("batch.som")[:, 0]) == [9, 0.25, 5, 1, 1]
    tessom("train", data, *options, "--steps=1", "--rate=0.5", "--order=given", "-o", "online.som")
    assert list(tessom.prototypes("online.som")[:, 0]) == [9, 0.5, 5, 1, 1]
    # Units 1 and 3 are the nearest two, and are not linked. Units 3 and 4 would be.
    still = tessom.json("train", data, *options, "--steps=1", "--rate=0", "-o", "still.som")
    assert still["topographic_error"] == 1
    assert tessom.units("still.som", data) == [1, 1]


@pytest.mark.parametrize("kind", reference.TILINGS)
@pytest.mark.parametrize("size", [(2, 5), (5, 2)])
def test_narrow_maps_have_the_right_links_errors_and_umatrix(tessom, rng, kind, size):
    rows = rng.normal(size=(200, 3))
    data = tessom.array("data.npy", rows)
    options = ["--lattice", kind, "--size", "{}x{}".format(*size), "--scale", "none"]
    summary = tessom.json("train", data, *options, "--sigma=1:0.3", "-o", "m.som")
    places = reference.positions(kind, *size)
    exported = [
        [float(row["grid_x"]), float(row["grid_y"])] for row in tessom.rows("export", "m.som")
    ]
    assert np.allclose(exported, places)

    prototypes, linked = tessom.prototypes("m.som"), reference.links(places)
    scored = tessom.json("score", "m.som", data)
    for name, value in reference.errors(rows, prototypes, linked).items():
        assert summary[name] == scored[name] == pytest.approx(value, rel=1e-5)

    tessom("export", "m.som", "-o", "m.umx")
    heights = (reference.distances(prototypes, prototypes) * linked).sum(1) / linked.sum(1)
    written = np.loadtxt(tessom.folder / "m.umx", comments="%")
    assert np.allclose(written, heights.reshape(size[::-1]), rtol=1e-5)


@pytest.mark.parametrize(
    ("kind", "size", "offer"),
    [
        ("hexagonal", "6x5", "6x4, 6x6"),
        ("prismatic", "5x6", "5x4, 5x8"),
        ("cairo", "5x4", "4x4, 6x4"),
    ],
)
def test_a_torus_that_does_not_tile_offers_sizes_that_do(tessom, kind, size, offer):
    data = tessom.write("data.csv", TINY["one column"])
    assert offer in tessom.error("train", data, "--lattice", kind, "--size", size, "--wrap=torus")


def test_columns_match_by_name(tessom, rng):
    columns = named(rng.normal(size=(50, 3)))
    tessom("train", tessom.table("data.csv", columns), "-o", "m.som")
    other = {" C ": columns["c"], "extra": range(50, 0, -1), "A": columns["a"], "b": columns["b"]}
    assert tessom.units("m.som", tessom.table("b.csv", other)) == tessom.units("m.som", "data.csv")
    del other["b"]
    assert "needs: b" in tessom.error("map", "m.som", tessom.table("c.csv", other))


def test_an_unseen_category_is_a_gap_and_a_note(tessom):
    data = tessom.write("data.csv", "size,colour\n1,red\n2,red\n8,blue\n9,blue\n")
    tessom("train", data, "--columns", "size,colour", "-o", "m.som")
    result = tessom("map", "m.som", tessom.write("new.csv", "size,colour\n7,green\n7,\n"))
    _, unseen, blank = result.stdout.splitlines()
    assert unseen == blank
    assert "'green' was not seen" in result.stderr


@pytest.mark.parametrize("dtype", ["<f8", ">f4", ">f8", "<f2", "u1", "i1", "<i8", ">i2", ">u4"])
@pytest.mark.parametrize("order", "CF")
def test_any_array_gives_the_map_of_float32_rows(tessom, rng, dtype, order):
    rows = rng.integers(0, 100, size=(70, 4))
    tessom("train", tessom.array("a.npy", rows.astype("<f4")), "-o", "a.som")
    tessom("train", tessom.array("b.npy", rows.astype(dtype, order=order)), "-o", "b.som")
    assert (tessom.folder / "a.som").read_bytes() == (tessom.folder / "b.som").read_bytes()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (np.zeros((2, 2, 2, 2)), "4 dimensions"),
        (np.zeros((0, 3)), "empty"),
        (np.zeros((2, 2), complex), "not a plain real number"),
        (np.array([["a", "b"]]), "not a plain real number"),
    ],
)
def test_other_arrays_are_refused(tessom, values, message):
    assert message in tessom.error("train", tessom.array("data.npy", values))


def test_neither_rows_by_units_nor_units_by_units_is_held(tessom, rng):
    """Either table would be over 6 GB."""
    if tessom.is_sanitized:
        pytest.skip("the sanitizers need unlimited address space")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    few = tessom.array("few.npy", rng.random((2000, 2)))
    tessom("train", few, "--size=200x200", "--epochs=2", "--threads=2", preexec_fn=cap)
    tessom("train", few, "--size=40x40", "--epochs=2", "-o", "m.som")
    many = tessom.array("many.npy", rng.random((1_000_000, 2), dtype=np.float32))
    tessom("map", "m.som", many, "--threads=2", "-o", "units.bm", preexec_fn=cap)
    assert (tessom.folder / "units.bm").read_text().count("\n") == 1_000_002


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--sigma", "-1"], "from 0 to 1000000"),
        (["--sigma", "2:nan"], "from 0 to 1000000"),
        (["--rate", "1.5"], "from 0 to 1"),
        (["--size", "0"], "at least 1"),
        (["--size", "3x0"], "at least 1"),
        (["--size", "-4x4"], "from 1 to 1000000"),
        (["--size", "100000x100000"], "the limit is 1000000"),
        (["--epochs", "0"], "from 1 to"),
        (["--threads", "99999"], "1024"),
        (["--lattice", "hexagon"], "one of hexagonal, square"),
        (["--steps", "5", "--rule", "batch"], "--epochs"),
    ],
    ids=str,
)
def test_a_bad_option_gives_its_limit_before_the_data_is_read(tessom, options, message):
    assert message in tessom.error("train", "absent.csv", *options)
