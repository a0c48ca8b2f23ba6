"""The files of SOM_PAK and ESOM, read and written."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

DAT = """# a comment
3
#n length width mass
1.5 2 x small one
# another
4 5e-1 6 weight=3

7 x 9 large fixed=1,1
"""
LRN = "# two\r\n% 2\r\n% 4\r\n% 9\t1\t0\t1\r\n% Key\ta b\tc\td\r\n7\t1\t5\tNaN\r\n9\t2\t6\t3\r\n"


def test_a_dat_has_names_gaps_labels_and_weights(tessom):
    data = tessom.write("data.dat", DAT)
    expected = "length,width,mass,label,weight\n1.5,2,,small one,\n4,0.5,6,,3\n7,,9,large,\n"
    assert tessom("convert", data).stdout == expected
    tessom("train", data, "--size=1", "-o", "m.som")
    assert tessom.prototypes("m.som")[0] == pytest.approx([20.5 / 5, 3.5 / 4, 27 / 4])


def test_a_dat_may_be_a_plain_table(tessom):
    assert tessom("convert", tessom.write("a.dat", "1 2\n3 4\n")).stdout == "x0,x1\n1,2\n3,4\n"


def test_a_lrn_has_a_key_data_and_columns_to_ignore(tessom):
    data = tessom.write("data.lrn", LRN)
    assert tessom.json("train", data, "-o", "m.som")["features"] == ["a b", "d"]
    assert tessom.json("map", "m.som", data)["labels"] == {"Key": ["7", "9"], "c": ["5", "6"]}


def test_somoclus_sample(tessom, real_data):
    as_lrn = tessom.json("train", real_data / "formats/rgbs.lrn")
    assert as_lrn["mse"] == tessom.json("train", real_data / "formats/rgbs.txt")["mse"]


@pytest.mark.parametrize("name", ["out.dat", "out.lrn", "out.npy", "out.csv"])
def test_a_converted_table_gives_the_same_map(tessom, rng, name):
    a, b = rng.normal(size=(2, 30))
    a[3] = np.nan
    data = tessom.table("data.csv", {"who is": ["x y"] * 30, "key": a, "b (cm)": b})
    tessom("convert", data, "-o", name)
    tessom("train", data, "-o", "a.som")
    tessom("train", name, "-o", "b.som")
    assert np.array_equal(tessom.prototypes("a.som"), tessom.prototypes("b.som"))
    assert tessom.units("a.som", name) == tessom.units("b.som", data)


@pytest.mark.parametrize(
    ("name", "kind", "header", "skipped"),
    [("m.cod", "hexagonal", "3 hexa 5 2 gaussian\n", 1), ("m.wts", "square", "%2 5\n%3\n", 0)],
)
def test_a_codebook_works_as_the_model_does(tessom, rng, name, kind, header, skipped):
    rows = rng.random((80, 3))
    data = tessom.table("data.csv", dict(zip(["a", "b c", "d"], rows.T, strict=True)))
    tessom("train", data, "--lattice", kind, "--size=5x2", "--scale=none", "-o", "m.som")
    assert "note" not in tessom("export", "m.som", "-o", name).stderr
    assert (tessom.folder / name).read_text().startswith(header)
    written = np.loadtxt(tessom.folder / name, comments=["%", "#"], skiprows=skipped)
    winners = list(cdist(rows, written).argmin(axis=1))
    assert tessom.units(name, data) == tessom.units("m.som", data) == winners
    assert tessom.json("score", name, data) == pytest.approx(tessom.json("score", "m.som", data))
    assert tessom.json("train", data, "--init", name)["size"] == "5x2"
    tessom("plot", "umatrix", name, data, "-o", "m.svg")


def test_a_scaled_map_says_what_is_lost(tessom, rng):
    tessom("train", tessom.array("data.npy", rng.random((20, 2))), "--lattice=cairo", "-o", "m.som")
    for name in ["m.cod", "m.wts"]:
        notes = tessom("export", "m.som", "-o", name).stderr
        assert "holds no scaling" in notes
        assert "cairo" in notes


def test_another_tools_codebook_takes_columns_in_order(tessom):
    cod = tessom.write("m.cod", "2 hexa 2 2 bubble\n0 0 a\n1 0\n0 1 c\n1 1\n")
    data = tessom.write("data.csv", "name,u,v\np,0.1,0.9\nq,2,0\n")
    placed = tessom.rows("map", cod, data)
    assert [(r["name"], r["unit"], r["grid_x"]) for r in placed] == [
        ("p", "2", "0.5"),
        ("q", "1", "1"),
    ]
    wider = tessom.write("wider.csv", "u,v,w\n1,2,4\n")
    assert "2 numeric columns in order" in tessom.error("map", cod, wider)


def test_best_matches_give_the_row_before_the_column(tessom):
    wts = tessom.write("m.wts", "%2 3\n%1\n0\n1\n2\n3\n4\n5\n")
    tessom("map", wts, tessom.write("data.csv", "v\n5.2\nNA\n1\n"), "-o", "rows.bm")
    assert (tessom.folder / "rows.bm").read_text() == "%2 3\n%2\n0 1 2\n2 0 1\n"
    assert tessom("convert", "rows.bm").stdout == "key,row,column\n0,1,2\n2,0,1\n"
    tessom("export", wts, "-o", "m.umx")
    heights = map(float, tessom.rows("convert", "m.umx")[0].values())
    assert list(heights) == pytest.approx([2, 5 / 3, 2])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m.cod", "2 hexa 2 2 bubble\n0 0\n1 0\n", "2 prototypes, but its header says 2x2"),
        ("m.cod", "2 rect 2 1 bubble\n0 0\n1\n", "line 3 has 1 value"),
        ("m.cod", "1 rect 99999 99999 bubble\n0\n", "the limit is 1000000"),
        ("m.cod", "2\n0 0\n", "no header that gives the size"),
        ("m.wts", "%2 3\n%1\n0\n1\n", "6 rows, but there are 2"),
        ("m.wts", "%1 2\n%3\n0 1\n1 2\n", "3 columns"),
        ("m.wts", "%1 2\n%1\n0\nNaN\n", "missing value"),
    ],
)
def test_a_damaged_codebook_is_refused(tessom, name, content, message):
    assert message in tessom.error("export", tessom.write(name, content))


def test_a_third_number_in_an_esom_header_says_torus(tessom):
    rows = "".join(f"{k} {k % 3}\n" for k in range(12))
    flat = tessom.write("flat.wts", "% 3 4 0\n% 2\n" + rows)
    torus = tessom.write("torus.wts", "% 3 4 1\n% 2\n" + rows)
    np.testing.assert_array_equal(tessom.prototypes(flat), tessom.prototypes(torus))
    assert "torus" in tessom("plot", "umatrix", torus, "-o", "-").stdout
    assert "torus" not in tessom("plot", "umatrix", flat, "-o", "-").stdout
    winners = tessom.write("w.bm", "% 3 4 1\n% 2\n1\t2\t3\n2\t1\t1\n")
    assert tessom("convert", winners).stdout == "key,row,column\n1,2,3\n2,1,1\n"


@pytest.mark.parametrize("options", [(), ("--memory=64K",)])
def test_a_lrn_files_keys_are_kept(tessom, options):
    keys = [str(7000 - 3 * k) for k in range(2000)]
    rows = "".join(f"{key}\t{k}\t{k % 7}\n" for k, key in enumerate(keys))
    data = tessom.write("d.lrn", "% 2000\n% 3\n% 9\t1\t1\n% key\ta\tb\n" + rows)
    tessom("train", data, "--size=3x2", "-o", "m.som")
    tessom("map", "m.som", data, *options, "-o", "w.bm")
    tessom("convert", data, "-o", "again.lrn")
    for name in ("w.bm", "again.lrn"):
        assert [row["key"] for row in tessom.rows("convert", name)] == keys
