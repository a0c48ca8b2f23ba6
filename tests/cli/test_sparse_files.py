"""Matrix Market and svmlight files, against SciPy's and scikit-learn's."""

import gzip
import io

import numpy as np
import pytest
import scipy.io
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

BANNER = "%%MatrixMarket matrix coordinate real general\n"
QUICK = ("--size", "4x3", "--epochs", 7)


def as_read(tessom, *arguments):
    tessom("convert", *arguments, "-o", "rows.npy")
    return np.load(tessom.folder / "rows.npy")


def market(matrix, **options):
    text = io.BytesIO()
    scipy.io.mmwrite(text, matrix, **options)
    return text.getvalue()


def svmlight(matrix, labels=None, **options):
    text = io.BytesIO()
    dump_svmlight_file(matrix, np.zeros(len(matrix)) if labels is None else labels, text, **options)
    return text.getvalue()


@pytest.fixture
def topics(tessom, rng):
    """Three topics of four terms each, among 250."""
    rates = np.full((90, 250), 0.02)
    for topic in range(3):
        rates[topic::3, 4 * topic : 4 * topic + 4] = 3
    counts = rng.poisson(rates)
    counts[0, -1] = 1
    tessom.write("rows.svm", svmlight(counts, np.arange(90) % 3))
    tessom.write("terms.txt", "".join(f"t<{k}>\n" for k in range(250)))
    return counts


@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
@pytest.mark.parametrize("form", ["real", "integer", "pattern", "array"])
def test_matrix_market_is_read_as_scipy_reads_it(tessom, rng, form, symmetry):
    dense = rng.integers(1, 9, (7, 7)) * (rng.random((7, 7)) < 0.4)
    dense = {"general": dense[:5], "symmetric": dense + dense.T}.get(symmetry, dense - dense.T)
    matrix = dense / 4 if form == "array" else sparse.coo_array(dense)
    text = market(matrix, symmetry=symmetry, field=None if form == "array" else form)
    expected = sparse.coo_array(scipy.io.mmread(io.BytesIO(text))).toarray()
    np.testing.assert_array_equal(as_read(tessom, tessom.write("a.mtx", text)), expected)
    packed = tessom.write("a.mtx.gz", gzip.compress(text.replace(b"\n", b"\r\n")))
    np.testing.assert_array_equal(as_read(tessom, packed, "--transpose"), expected.T)


def test_svmlight_keeps_labels_queries_and_comments(tessom):
    name = tessom.write("a.svm", "# top\n+1 qid:7 3:2 1:.5 # one\n\n-1 qid:8\n1\tqid:8 2:4 #two")
    np.testing.assert_array_equal(as_read(tessom, name), [[0.5, 0, 2], [0, 0, 0], [0, 4, 0]])
    assert as_read(tessom, name, "--first-index", 0).shape == (3, 4)
    tessom("train", name, "--size", 2, "-o", "a.som")
    assert tessom.json("map", "a.som", name)["labels"] == {
        "label": ["1", "-1", "1"],
        "qid": ["7", "8", "8"],
        "comment": ["one", "", "two"],
    }


def test_each_format_and_several_files_give_one_map(tessom, topics):
    tessom("train", "rows.svm", *QUICK, "-o", "a.som")
    expected = tessom.prototypes("a.som")
    for files in (
        [tessom.write("one.svm", svmlight(topics, zero_based=False))],
        [tessom.write("a.mtx", market(sparse.coo_array(topics)))],
        [tessom.write(f"{i}.svm", svmlight(some)) for i, some in enumerate(np.split(topics, 2))],
    ):
        tessom("train", *files, *QUICK, "-o", "b.som")
        np.testing.assert_array_equal(tessom.prototypes("b.som"), expected)


def test_a_new_svmlight_file_may_have_other_columns(tessom, topics):
    tessom("train", "rows.svm", *QUICK, "--metric", "cosine", "-o", "a.som")
    fewer = np.where((np.arange(250) > 0) & (np.arange(250) < 20), topics, 0)
    expected = tessom.units("a.som", tessom.array("fewer.npy", fewer))
    # Having no index 0 does not make it count from 1.
    assert tessom.units("a.som", tessom.write("fewer.svm", svmlight(fewer))) == expected
    more = tessom.write("more.svm", svmlight(np.hstack([fewer, np.ones((90, 2))])))
    assert tessom.units("a.som", more) == expected
    assert "left out 2 columns" in tessom("map", "a.som", more).stderr

    tessom("train", tessom.write("a.mtx", market(sparse.coo_array(topics))), *QUICK, "-o", "b.som")
    assert "--first-index" in tessom.error("map", "b.som", "fewer.svm")
    from_one = tessom.write("one.svm", svmlight(topics, zero_based=False))
    tessom("train", from_one, *QUICK, "-o", "c.som")
    assert "--first-index" in tessom.error("map", "c.som", "rows.svm")
    stated = tessom.json("map", "c.som", "rows.svm", "--first-index", 0)
    assert stated["unit"] == tessom.units("c.som", from_one) == tessom.units("b.som", from_one)
    narrow = tessom.write("b.mtx", market(sparse.coo_array(topics[:, :9])))
    assert "9 columns" in tessom.error("map", "b.som", narrow)


def test_svmlight_is_known_by_its_content_and_times_are_not(tessom, topics):
    text = svmlight(topics, zero_based=False)
    wanted = as_read(tessom, tessom.write("one.svm", text))
    for name in ("a9a", "a.txt"):
        assert np.array_equal(as_read(tessom, tessom.write(name, text)), wanted)
    times = tessom.write("times.txt", "".join(f"{k} 9:15 12:3{k}\n" for k in range(9)))
    assert "svmlight" not in tessom("train", times, "--size", 2).stderr


def test_svmlight_files_that_are_read_together_count_alike(tessom, topics):
    tessom("train", "rows.svm", *QUICK, "-o", "a.som")
    lacking = topics[:, 0] == 0
    units = tessom.units("a.som", "rows.svm")
    tessom.write("some.svm", svmlight(topics[lacking]))
    found = tessom.json("map", "a.som", "some.svm", "rows.svm")["unit"]
    assert found == [*np.array(units)[lacking], *units]


def test_every_job_names_the_terms(tessom, topics):
    named = ("--column-names", "terms.txt", "--metric", "cosine")
    trained = tessom.json("train", "rows.svm", *QUICK, *named, "-o", "a.som", "--report", "a.html")
    assert {frozenset(terms[:4]) for terms in trained["top_terms"]} == {
        frozenset(f"t<{k}>" for k in range(first, first + 4)) for first in (0, 4, 8)
    }
    page = (tessom.folder / "a.html").read_text()
    assert "Top terms" in page
    assert "<bdi>t&#60;5&#62;" in page
    assert "t<5>" not in page
    for figure, data in [("labels", ()), ("components", ()), ("profiles", ("rows.svm",))]:
        tessom("plot", figure, "a.som", *data, "-o", "a.svg")
        assert "t&#60;" in (tessom.folder / "a.svg").read_text()

    clusters = np.array(tessom.json("map", "a.som", "rows.svm")["cluster"])
    for row in tessom.rows("summarize", "a.som", "rows.svm"):
        assert float(row["t<5>"]) == pytest.approx(
            topics[clusters == int(row["cluster"]), 5].mean()
        )
    assert "nothing to --impute" in tessom.error("map", "a.som", "rows.svm", "--impute")


def test_compare_scores_as_on_dense_rows(tessom, topics):
    options = ("--size", "3x2", "--epochs", 3, "--sigma", "2:1", "--folds", 2, "--scale", "none")
    common = topics[:, :12]  # A dense fold would drop a column that it has only zeros in.
    found, expected = (
        tessom.json("compare", data, *options, "--lattice", "square")["candidates"][0]["folds"]
        for data in (tessom.write("a.svm", svmlight(common)), tessom.array("a.npy", common))
    )
    assert found["mse"] == pytest.approx(expected["mse"], rel=1e-3)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.mtx", BANNER + "9 9 900000000000000\n1 1 1\n", "promises 900000000000000 entries"),
        ("a.mtx", BANNER + "4000000000 9 1\n1 1 1\n", "promises 4000000000 rows"),
        ("a.mtx", BANNER + "9 4000000000 1\n1 1 1\n", "promises 4000000000 columns"),
        ("a.mtx", BANNER + "2 2 1\n1 1 1\n2 2 1\n", "more entries"),
        ("a.mtx", BANNER + "2 2 2\n1 1 1\n3 1 1\n", "line 4: the row must be a number from 1 to 2"),
        ("a.mtx", BANNER + "2 2 1\n1 1\n", "line 3: a value is missing"),
        ("a.mtx", BANNER + "2 2 1\n1 1 1,5\n", "'1,5' is not a number"),
        ("a.mtx", BANNER + "2 2\n", "rows, columns and entries"),
        ("a.mtx", BANNER, "ends before"),
        ("a.mtx", BANNER.replace("real", "complex") + "1 1 0\n", "'complex'"),
        ("a.mtx", BANNER.replace("general", "symmetric") + "2 3 0\n", "symmetric"),
        ("a.mtx", "2 2 1\n1 1 1\n", "%%MatrixMarket"),
        ("a.svm", "1 1:1\n1 2:1 2:3\n", "line 2: the index 2 comes twice"),
        ("a.svm", "1 1:1 7\n", "'7' is not an index:value pair"),
        ("a.svm", "1 1:nan\n", "missing values"),
        ("a.svm", "1 4294967297:1\n", "limit is 250000 columns"),
        ("a.svm", "a,b\n1,2\n", "no index:value pair"),
    ],
)
def test_damage_is_named(tessom, name, text, cause):
    assert cause in tessom.error("inspect", tessom.write(name, text))


def test_names_must_match_the_matrix(tessom, topics):
    matrix = tessom.write("a.mtx", market(sparse.coo_array(topics)))
    assert "90 rows, and terms.txt has 250 names" in tessom.error(
        "inspect", matrix, "--row-names", "terms.txt"
    )
    dense = tessom.array("a.npy", topics)
    assert "are for Matrix Market" in tessom.error("inspect", dense, "--column-names", "terms.txt")


def test_real_files(tessom, real_data):
    path = real_data / "sparse/matrix.mtx.gz"
    np.testing.assert_array_equal(as_read(tessom, path), scipy.io.mmread(path).toarray())
    assert "--transpose" in tessom("inspect", path).stderr
    assert as_read(tessom, real_data / "formats/rgbs.svm").shape == (28, 3)
