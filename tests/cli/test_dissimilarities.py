"""Maps of a square table of dissimilarities, against the vectors that they came from and against
the formula in NumPy."""

import csv
import io
import json
import re

import numpy as np
import pytest
import scipy.io
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

PRECOMPUTED = ("--metric", "precomputed")


def squares_to_units(rows, training, coefficients):
    variances = np.einsum("ui,ij,uj->u", coefficients, training**2, coefficients) / 2
    return rows**2 @ coefficients.T - variances


def text_of(matrix, rows=None, columns=None, corner='""', name='"{}"', digits="{:.15g}"):
    """As R writes it, unless told otherwise."""
    lines = [[digits.format(value) for value in row] for row in matrix]
    if rows is not None:
        lines = [[name.format(own), *line] for own, line in zip(rows, lines, strict=True)]
    if columns is not None:
        first = [corner] if rows is not None and corner is not None else []
        lines.insert(0, [*first, *map(name.format, columns)])
    return "".join(",".join(line) + "\n" for line in lines)


@pytest.fixture
def counts(rng):
    """Three kinds of community, 20 of each, in turn."""
    return rng.poisson(np.tile(0.5 + 20 * np.repeat(np.eye(3), 4, axis=1), (20, 1))) * 1.0


@pytest.fixture
def matrix(counts):
    return cdist(counts, counts, "braycurtis")


@pytest.fixture
def sites(tessom, matrix):
    names = [f"site {k}" for k in range(len(matrix))]
    tessom.write("sites.csv", text_of(matrix, names, names))
    tessom("train", "sites.csv", *PRECOMPUTED, "--size", "4x3", "-o", "sites.som")
    return names


@pytest.mark.parametrize(
    ("seed", "options"),
    [
        (1, "--size 5x4"),
        (2, "--size 4x4 --lattice square --wrap torus --kernel bubble"),
        (3, "--size 9 --lattice ring --weights w"),
    ],
)
def test_euclidean_dissimilarities_give_the_winners_of_their_vectors(tessom, seed, options):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(110, 1 + 20 * (seed - 1))) * 10.0 ** (3 * seed - 5)
    matrix = cdist(points, points[:90])
    weights = {"w": rng.uniform(0.5, 3, 110)} if "--weights" in options else {}
    job = f"{options} --init samples --sigma 2:0.6 --epochs 8 --seed {seed} --clusters none"
    found = []
    for values, own in [(points, ["--scale", "none"]), (matrix, PRECOMPUTED)]:
        columns = {f"c{k}": column for k, column in enumerate(values.T)} | weights
        tessom.table("all.csv", columns)
        tessom.table("old.csv", {name: column[:90] for name, column in columns.items()})
        tessom("train", "old.csv", *own, *job.split(), "-o", "m.som")
        found.append(tessom.json("map", "m.som", "all.csv"))
        found.append(tessom.json("score", "m.som", "old.csv", "--measures", "all"))
    vectors, of_vectors, relational, of_relational = found
    assert relational["unit"] == vectors["unit"]
    assert relational["distance"] == pytest.approx(vectors["distance"], rel=1e-2)
    assert relational["map_x"] == pytest.approx(vectors["map_x"], abs=1e-2)
    for name, value in of_vectors.items():
        if isinstance(value, float):
            assert of_relational[name] == pytest.approx(value, rel=2e-3, abs=1e-4), name


def test_the_default_map_is_as_good_as_that_of_the_vectors(tessom, rng):
    points = rng.random((150, 3)) * [3, 2, 0.5]
    vectors = tessom.json("train", tessom.array("x.npy", points), "--scale", "none")
    own = tessom.json("train", tessom.array("d.npy", cdist(points, points)), *PRECOMPUTED)
    assert own["size"] == vectors["size"]
    assert own["mse"] < 1.1 * vectors["mse"]
    assert own["topographic_error"] < vectors["topographic_error"] + 0.02


def test_winners_and_typical_rows_follow_the_formula(tessom, matrix, sites):
    coefficients = tessom.prototypes("sites.som")
    assert coefficients.sum(axis=1) == pytest.approx(1, abs=1e-4)
    squares = squares_to_units(matrix, matrix, coefficients)
    placed = tessom.json("map", "sites.som", "sites.csv")
    assert placed["unit"] == squares.argmin(axis=1).tolist()
    assert np.square(placed["distance"]) == pytest.approx(squares.min(axis=1).clip(0), abs=1e-5)
    assert adjusted_rand_score(np.arange(60) % 3, placed["cluster"]) == 1

    is_others = np.array(placed["unit"])[:, None] != np.arange(12)
    typical = [sites[row] for row in (squares + 10 * is_others).argmin(axis=0)]
    tessom("export", "sites.som", "-o", "units.csv")
    exported = csv.DictReader(io.StringIO((tessom.folder / "units.csv").read_text()))
    assert [unit["typical_row"] for unit in exported] == typical
    tessom("plot", "labels", "sites.som", "-o", "labels.svg")
    assert re.findall(r">(site \d+)</text>", (tessom.folder / "labels.svg").read_text()) == typical
    tessom("report", "sites.som", "sites.csv", "-o", "page.html")
    page = (tessom.folder / "page.html").read_text()
    assert json.loads(re.search(r'"typical":(\[.*?\])', page)[1]) == typical

    again = ("--size", "4x3", "--init", "units.csv", "--sigma", "0", "--epochs", "1")
    result = tessom.json("train", "sites.csv", *PRECOMPUTED, *again)
    assert result["mse"] <= squares.min(axis=1).clip(0).mean()


@pytest.mark.parametrize("size", [4, 12])
def test_a_matrix_is_read_however_it_was_saved(tessom, rng, size):
    line = np.arange(size)  # So the first row could pass for a header, and a column for an index.
    matrix = np.abs(line[:, None] - line) * 1.0
    words, codes = [f"s{k}" for k in line], rng.permutation(900)[:size] + 100
    plain = {"corner": "", "name": "{}"}
    order = rng.permutation(size)
    texts = {
        "bare": (text_of(matrix), [f"x{k}" for k in line]),
        "R": (text_of(matrix, words, words), words),
        "R, numbered": (text_of(matrix, line + 1, line + 1), line + 1),
        "R, with no corner": (text_of(matrix, codes, codes, corner=None), codes),
        "pandas": (text_of(matrix, line, line, **plain), line),
        "pandas, with codes": (text_of(matrix, codes, codes, **plain), codes),
        "pandas, with no index": (text_of(matrix, None, codes, **plain), codes),
        "no header": (text_of(matrix, words, **plain), words),
        "columns in another order": (text_of(matrix[:, order], codes, codes[order]), codes),
    }
    job = (*PRECOMPUTED, "--size", "2", "--lattice", "chain", "--epochs", "2", "-o", "m.som")
    mse = tessom.json("train", tessom.array("d.npy", np.asfortranarray(matrix)), *job)["mse"]
    for style, (text, names) in texts.items():
        result = tessom.json("train", tessom.write("d.csv", text), *job)
        assert (result["features"], result["mse"]) == (list(map(str, names)), mse), style


def test_new_rows_are_matched_by_name_or_else_by_order(tessom, rng, counts, matrix, sites):
    fresh = counts[:6] + rng.poisson(1, (6, 12))
    new = cdist(fresh, counts, "braycurtis")
    wanted = squares_to_units(new, matrix, tessom.prototypes("sites.som")).argmin(axis=1).tolist()
    tessom.write("new.csv", text_of(new[:, ::-1], "abcdef", sites[::-1]))
    assert tessom.units("sites.som", "new.csv") == wanted
    assert tessom.units("sites.som", tessom.array("new.npy", new)) == wanted

    pairs = ("--measures", "explained_variance")
    assert "new rows are not known" in tessom("score", "sites.som", "new.csv", *pairs).stderr
    among = cdist(fresh, fresh, "braycurtis")
    tessom.write("both.csv", text_of(np.hstack([new, among]), "abcdef", [*sites, *"abcdef"]))
    scores = tessom.json("score", "sites.som", "both.csv", *pairs)
    assert scores["explained_variance"] == pytest.approx(1 - 2 * scores["mse"] / np.mean(among**2))

    tessom.write("few.csv", text_of(new[:, 1:], "abcdef", sites[1:]))
    assert "lacks site 0" in tessom.error("map", "sites.som", "few.csv")
    wide = tessom.array("wide.npy", np.hstack([new, among]))
    assert "60 training rows" in tessom.error("map", "sites.som", wide)
    assert "negative" in tessom.error("map", "sites.som", tessom.array("minus.npy", -new))


def test_a_header_of_numbers_is_never_placed_as_a_row(tessom, rng, matrix):
    codes = rng.permutation(900)[:60] + 100
    tessom.write("d.csv", text_of(matrix, codes, codes))
    tessom("train", "d.csv", *PRECOMPUTED, "--size", "3x2", "-o", "m.som")
    wanted = tessom.units("m.som", "d.csv")[:5]
    tessom.write("r.csv", text_of(matrix[:5], range(5), codes))
    assert tessom.units("m.som", "r.csv") == wanted
    tessom.write("bare.csv", text_of(np.rint(matrix[5:9] * 1000), None, codes, name="{}"))
    assert "--header" in tessom.error("map", "m.som", "bare.csv")


def test_folds_leave_out_rows_and_columns(tessom, rng):
    points = rng.normal(size=(48, 3))
    job = ["--size", "3x2,3x3", "--init", "samples", "--sigma", "1.5:0.6", "--epochs", "4"]
    job += ["--folds", "3"]
    vectors = tessom("compare", tessom.array("x.npy", points), "--scale", "none", *job).stdout
    own = tessom("compare", tessom.array("d.npy", cdist(points, points)), *PRECOMPUTED, *job).stdout
    wanted, found = (
        [float(cell) for line in re.findall(r"^3x\d +(\d.*)", text, re.M) for cell in line.split()]
        for text in (vectors, own)
    )
    assert len(wanted) >= 12
    assert found == pytest.approx(wanted, abs=2e-4)


def test_dissimilarities_far_from_a_metric_still_give_an_ordered_map(tessom, rng):
    points = rng.normal(size=(100, 3))
    result = tessom(
        "train", tessom.array("d.npy", cdist(points, points, "cosine")), *PRECOMPUTED, "--json"
    )
    assert "square roots" in result.stderr
    assert json.loads(result.stdout)["topographic_error"] < 0.25


@pytest.mark.parametrize("fault", ["one pair", "saturated", "cut off"])
def test_a_few_wrong_values_leave_the_map_sound(tessom, rng, fault):
    points = rng.normal(size=(150, 3)) * [3, 1, 0.5]
    matrix = cdist(points, points)
    job = (*PRECOMPUTED, "--size", "8x5", "-o", "m.som")
    clean = tessom.json("train", tessom.array("d.npy", matrix), *job)
    if fault == "one pair":
        matrix[0, 1] = matrix[1, 0] = 9999
    elif fault == "saturated":
        wrong = np.triu(rng.random(matrix.shape) < 0.03, 1)
        matrix[wrong | wrong.T] = matrix.max()
    else:
        matrix[matrix > 6] = 40
    result = tessom.json("train", tessom.array("d.npy", matrix), *job)
    assert len(set(tessom.units("m.som", "d.npy"))) >= 28
    assert result["topographic_error"] < 0.15
    assert 0.3 < result["mse"] / clean["mse"] < 3


def test_a_map_of_roots_has_its_errors_in_the_matrix_s_units(tessom, rng):
    points = rng.normal(size=(100, 2)) * 7
    tessom.array("d.npy", cdist(points, points, "sqeuclidean"))
    tessom("train", "d.npy", *PRECOMPUTED, "-o", "m.som")
    squares = cdist(points, tessom.prototypes("m.som") @ points, "sqeuclidean")
    assert tessom.units("m.som", "d.npy") == squares.argmin(axis=1).tolist()
    error = tessom.json("score", "m.som", "d.npy")["quantization_error"]
    assert error == pytest.approx(squares.min(axis=1).mean(), rel=1e-3)


def test_numbers_as_names_are_read_in_new_rows_and_exports(tessom, rng, matrix):
    codes = [f"{code:04}" for code in rng.permutation(900)[:60]]
    plain = {"corner": "", "name": "{}"}
    extra = np.column_stack([matrix, 2000 + np.arange(60) % 3])
    tessom.write("year.csv", text_of(extra, codes, [*codes, "year"], **plain))
    job = (*PRECOMPUTED, "--size", "3x2")
    assert tessom.json("train", "year.csv", *job, "--label", "year")["features"] == codes
    tessom("train", tessom.write("d.csv", text_of(matrix, codes, codes)), *job, "-o", "m.som")
    wanted = tessom.units("m.som", "d.csv")
    for count, style in ((1, {}), (1, plain), (5, plain)):
        tessom.write("new.csv", text_of(matrix[:count], range(990, 990 + count), codes, **style))
        assert tessom.units("m.som", "new.csv") == wanted[:count]
    tessom("export", "m.som", "-o", "units.csv")
    assert tessom.json("train", "d.csv", *job, "--init", "units.csv")["rows"] == 60
    tessom.write("whole.csv", text_of(np.rint(matrix[5:8] * 999), [991, 995, 992], codes, **plain))
    assert "--header" in tessom.error("map", "m.som", "whole.csv")


def test_one_large_value_hides_no_asymmetry(tessom, matrix):
    matrix[5, 7] = matrix[7, 5] = 9999
    matrix[1, 2] += 0.1
    assert "not symmetric" in tessom.error("train", tessom.array("d.npy", matrix), *PRECOMPUTED)


def test_a_matrix_market_array_is_mapped_and_reported(tessom, matrix):
    scipy.io.mmwrite(tessom.folder / "d.mtx", matrix)
    result = tessom("train", "d.mtx", *PRECOMPUTED, "-o", "m.som", "--report", "m.html")
    assert tessom.units("m.som", "d.mtx") == tessom.units("m.som", tessom.array("d.npy", matrix))
    assert "holds the features" not in result.stderr
    page = (tessom.folder / "m.html").read_text()
    assert "What shapes the map" not in page
    cards = re.findall(r'<h3><bdi>like x(\d+)<.*?<dt>typical<.*?data-row="(\d+)"', page)
    assert len(cards) == 3
    assert all(name == row for name, row in cards)


def test_any_number_of_threads_gives_the_same_model(tessom, rng):
    points = rng.random((520, 3))
    tessom.array("d.npy", cdist(points, points, "cityblock"))
    job = ("--size", "3x3", "--epochs", "8", "--clusters", "none")
    for threads in (1, 3):
        tessom("train", "d.npy", *PRECOMPUTED, *job, "--threads", threads, "-o", f"{threads}.som")
    new = text_of(cdist(points[:4], points, "cityblock"), range(4), range(520), "", "{}")
    assert tessom.units("1.som", tessom.write("new.csv", new)) == tessom.units("3.som", "d.npy")[:4]
    model = (tessom.folder / "1.som").read_bytes()
    assert model == (tessom.folder / "3.som").read_bytes()
    assert len(model) < 520 * 520 * 4 / 2


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [
        ((50, 2), 0.001, "not symmetric: d.npy, row 51, column 'x2' has 0.001"),
        ((3, 4), -0.5, "-0.5 is negative"),
        ((3, 4), np.nan, "row 4, column 'x4': a dissimilarity is missing"),
        ((3, 4), np.inf, "infinite"),
        ((7, 7), 1, "similarities"),
    ],
)
def test_a_wrong_cell_is_named(tessom, matrix, cell, value, message):
    matrix[cell] = value
    assert message in tessom.error("train", tessom.array("d.npy", matrix), *PRECOMPUTED)


def test_a_matrix_must_be_square_but_may_be_rounded(tessom, rng, matrix):
    for part in (matrix[:-1], matrix[:, :-1], matrix[:5]):
        assert "not square" in tessom.error("train", tessom.array("d.npy", part), *PRECOMPUTED)
    tessom.write("d.csv", text_of(matrix[:, :-1], range(1, 61), range(1, 60)))
    assert "not square" in tessom.error("train", "d.csv", *PRECOMPUTED)
    noisy = matrix + rng.normal(0, 1e-5, matrix.shape) * (matrix > 0) + 1e-8 * np.eye(60)
    tessom.write("d.csv", text_of(noisy, digits="{:.4g}"))
    assert tessom.json("train", "d.csv", *PRECOMPUTED, "--size", "3x2")["rows"] == 60


@pytest.mark.usefixtures("sites")
def test_what_cannot_apply_says_so(tessom):
    train = "train sites.csv --metric precomputed"
    for command, message in {
        f"{train} --scale standard": "as they are",
        f"{train} --rule online": "only by --rule batch",
        f"{train} --rule growing": "only by --rule batch",
        f"{train} --checkpoint c": "whole matrix at once",
        f"{train} --method korresp": "--metric precomputed",
        "compare sites.csv --metric precomputed,cosine": "no other can be compared",
        "plot components sites.som -o f.svg": "has none",
        "plot geo sites.som -o f.svg": "has none",
        "export sites.som -o m.cod": "has none",
        "map sites.som sites.csv --impute": "has none",
    }.items():
        assert message in tessom.error(*command.split()), command
