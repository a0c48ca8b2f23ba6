"""Whatever holds the rows, the map is the same."""

import gc
import tracemalloc
from datetime import timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import tessom
from tessom import SOM
from tessom._columns import columns_of

COUNTS = np.random.default_rng(2).integers(0, 100, size=(60, 4))


def prototypes(X, **parameters):
    return SOM((3, 2), epochs=5, **parameters).fit(X).prototypes_


def unaligned(values):
    buffer = np.zeros(values.size * 8 + 1, np.uint8)[1:].view(float).reshape(values.shape)
    buffer[:] = values
    return buffer


def read_only(values):
    values = values.copy()
    values.flags.writeable = False
    return values


LAYOUTS = {
    "C": np.ascontiguousarray,
    "Fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(np.repeat(a, 2, axis=0), 3, axis=1)[::2, ::3],
    "reversed": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "read-only": read_only,
}
DTYPES = [
    "f2",
    "f4",
    "f8",
    "g",
    "i1",
    "i2",
    "i4",
    "i8",
    "u1",
    "u2",
    "u4",
    "u8",
    ">f4",
    ">f8",
    ">i2",
    "O",
    "U",
    "S",
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_type_and_layout_gives_the_same_map(layout):
    expected = prototypes(COUNTS.astype(np.float32))
    for dtype in DTYPES:
        found = prototypes(LAYOUTS[layout](COUNTS.astype(dtype)))
        np.testing.assert_array_equal(found, expected, err_msg=dtype)


HOLDERS = {
    "lists": lambda a: a.tolist(),
    "unaligned": unaligned,
    "structured": lambda a: np.rec.fromarrays(a.T, formats="i1,f8,i2,f4"),
    "durations": lambda a: a.astype("m8[s]"),
    "pandas": pd.DataFrame,
    "pandas mixed": lambda a: pd.DataFrame(a).astype(
        {0: "Int32", 1: "f4", 2: object, 3: "Float64"}
    ),
    "polars": lambda a: pl.DataFrame(a, orient="row"),
    "polars decimal": lambda a: pl.DataFrame(a, orient="row").cast(pl.Decimal(9, 2)),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_any_holder_gives_the_same_map(holder):
    np.testing.assert_array_equal(prototypes(HOLDERS[holder](COUNTS)), prototypes(COUNTS))


def test_truth_is_one_and_a_repeated_row_needs_no_memory():
    np.testing.assert_array_equal(prototypes(COUNTS > 50), prototypes(1.0 * (COUNTS > 50)))
    np.testing.assert_array_equal(prototypes(np.broadcast_to([1.0, 2.0], (9, 2))), [[1, 2]] * 6)


def test_every_kind_of_gap_is_nan():
    gaps = COUNTS % 7 == 0
    X = np.where(gaps, np.nan, COUNTS)
    expected = prototypes(X)
    for holder in (
        np.ma.masked_array(COUNTS, gaps),
        np.where(gaps, None, COUNTS),
        pd.DataFrame(X).astype("Int64"),
        pd.DataFrame(X).astype("Int64").astype(object),
        pl.DataFrame(X, orient="row").fill_nan(None).cast(pl.Int64),
    ):
        np.testing.assert_array_equal(prototypes(holder), expected)


def test_float32_rows_are_read_where_they_lie(rng):
    X = rng.random((20_000, 50), dtype=np.float32)
    tracemalloc.start()
    SOM((2, 2), epochs=1).fit(X).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4

    table = columns_of(X).table()
    X[7, 3] = 42
    del X
    gc.collect()
    assert table.cells(3)[7] == 42


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    rows=st.integers(1, 80),
    columns=st.integers(1, 20),
    metric=st.sampled_from(["euclidean", "manhattan", "chebyshev", "cosine"]),
)
def test_distances_and_units_are_scipys(rows, columns, metric):
    X = np.random.default_rng(rows).normal(size=(rows, columns)) + 3
    som = SOM((4, 3), scale="none", metric=metric, epochs=2).fit(X)
    expected = cdist(X, som.prototypes_, metric.replace("manhattan", "cityblock"))
    np.testing.assert_allclose(som.transform(X), expected, atol=1e-5)
    np.testing.assert_array_equal(som.predict(X), som.labels_)
    np.testing.assert_array_equal([som.predict(row[None])[0] for row in X], som.labels_)
    np.testing.assert_allclose(expected[range(rows), som.labels_], expected.min(1), atol=1e-5)


@pytest.mark.parametrize("output", ["distances", "position"])
def test_the_inverse_is_the_winners_prototype(output, rng):
    X = rng.normal(size=(50, 3)) * 100
    X[4] = np.nan
    som = SOM((2, 5), output=output).fit(X)
    assert som.labels_[4] == -1
    expected = np.where(np.isnan(X), np.nan, som.prototypes_[som.labels_])
    np.testing.assert_array_equal(som.inverse_transform(som.transform(X)), expected)


def test_columns_match_by_name_or_else_by_order(penguins):
    som = SOM(ignore="year").fit(penguins)
    features = penguins[list(som.features_)]
    for X in (penguins.iloc[:, ::-1].assign(more=1), penguins.to_numpy(), features.to_numpy()):
        np.testing.assert_array_equal(som.predict(X), som.labels_)
    with pytest.raises(ValueError, match="lacks a column that the map needs: body_mass_g"):
        som.predict(penguins.drop(columns="body_mass_g"))
    with pytest.raises(ValueError, match="has 3 features"):
        som.predict(np.ones((1, 3)))


def test_columns_can_be_chosen_by_place():
    som = SOM((3, 2), epochs=5, columns=[-1, 1], column_weights={1: 2}).fit(COUNTS)
    expected = prototypes(COUNTS[:, [3, 1]], column_weights=[1, 2])
    np.testing.assert_array_equal(som.prototypes_, expected)
    som.save("two.som")
    for X in (COUNTS, COUNTS[:, [3, 1]]):
        np.testing.assert_array_equal(tessom.load("two.som").predict(X), som.labels_)


@pytest.mark.parametrize("library", ["pandas", "polars", "numpy"])
def test_imputing_fills_only_the_gaps(library, penguins):
    X = {
        "pandas": penguins.astype({"sex": "category"}),
        "polars": pl.read_csv("penguins.csv", null_values="NA"),
        "numpy": penguins.to_numpy(),
    }[library]
    som = SOM(categorical=6).fit(X)
    filled = som.impute(X)
    assert type(filled) is type(X)
    before = penguins.to_numpy()
    after = filled if library == "numpy" else filled.to_numpy()
    gaps = pd.isna(before)
    assert gaps.sum() == 19
    assert (after[~gaps] == before[~gaps]).all()
    assert set(after[:, 6]) == {"male", "female"}
    assert after[3, 2] == som.prototypes_[som.labels_[3], 0]


def test_surprises_are_warnings(penguins):
    with pytest.warns(tessom.Note, match="'body_mass_g' looks like numbers") as caught:
        SOM().fit(penguins.astype({"body_mass_g": object}).replace({3750: "heavy"}))
    assert caught[0].filename == __file__
    som = SOM(categorical="island").fit(penguins)
    with pytest.warns(tessom.Note, match="'Atlantis' was not seen in training"):
        som.predict(penguins[:1].assign(island="Atlantis"))
    with pytest.warns(tessom.Note, match="`categorical` names it: island, sex"):
        tessom.SOMClassifier().fit(penguins.drop(columns="species"), penguins.species)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"sigma": -1}, "`sigma` cannot be -1; it must be from 0"),
        ({"size": (100_000, 100_000)}, "limit"),
        ({"size": 2.5}, "`size`"),
        ({"lattice": "--seed"}, "`lattice` cannot be '--seed', which is not a file, nor one of"),
        ({"spread": 0.5}, "`spread` needs `rule='growing'`"),
        ({"random_state": -1}, "`random_state` cannot be '-1'"),
        ({"n_jobs": 0}, "`n_jobs` cannot be 0"),
        ({"epochs": 1.5}, "whole number"),
        ({"columns": [4]}, "names column 4, but X has 4"),
        ({"columns": [True, False]}, "names or places"),
        ({"init": np.ones((5, 4)), "size": (2, 2)}, "the start has 5 prototypes"),
        ({"forbid": 3}, "__geo_interface__"),
        ({"output": "units"}, "choose 'distances', 'position' or 'embedding'"),
    ],
)
def test_a_bad_parameter_is_named(parameters, message):
    with pytest.raises(tessom.Error, match=message):
        SOM(**parameters).fit(COUNTS)


def test_bad_rows_are_named_and_leave_the_map_as_it_was():
    som = SOM().fit(COUNTS)
    before = som.prototypes_
    X = COUNTS.astype(float)
    X[5, 2] = np.inf
    for call in (som.fit, som.partial_fit, som.predict):
        with pytest.raises(ValueError, match="row 6, column 'x2': the value is infinite"):
            call(X)
    with pytest.raises(ValueError, match="row 2.*weight must be 0 or more"):
        som.fit(COUNTS, sample_weight=np.r_[1, -1, np.ones(58)])
    assert som.prototypes_ is before


def test_an_arrays_labels_can_be_given_beside_it(penguins):
    rows = penguins.select_dtypes("number").to_numpy()
    som = SOM((4, 3)).fit(rows)
    purity = pd.crosstab(som.labels_, penguins.species).max(axis=1).sum() / len(rows)
    assert som.measure(rows, "purity", label=penguins.species)["purity"] == pytest.approx(purity)
    assert "Gentoo" in som.plot("labels", rows, label=list(penguins.species)).svg
    assert som.plot("components", features=[1]) == som.plot("components", features="x1")


def test_a_map_that_began_with_one_row_unfolds(rng):
    X = rng.random((400, 2))
    som = SOM((5, 4), scale="none").partial_fit(X[:1]).partial_fit(X[1:])
    assert -som.score(X) < 1.1 * SOM((5, 4), scale="none").fit(X).mse_


def test_what_is_guessed_about_columns_is_noted(rng):
    frame = pd.DataFrame({"t": np.arange(50), "a": rng.random(50), "b": rng.random(50)})
    with pytest.warns(tessom.Note, match="'t' looks like an id"):
        som = tessom.SOM(6).fit(frame)
    with pytest.warns(tessom.Note, match="taken to be 't', 'a', 'b'"):
        som.predict(frame.to_numpy())
    with pytest.warns(tessom.Note, match="'sold' looks like numbers"):
        tessom.SOM(6).fit(frame.assign(sold="1,250"))
    with pytest.raises(tessom.Error, match="NaN"):
        tessom.SOM(6).fit(frame, sample_weight=[np.nan, *np.ones(49)])


def test_booleans_match_between_a_frame_and_its_file(rng):
    frame = pd.DataFrame({"a": rng.random(80), "k": rng.random(80) < 0.5})
    frame.to_csv("k.csv", index=False)
    for first, second in [(frame, "k.csv"), ("k.csv", frame)]:
        som = tessom.SOM(9, categorical="k").fit(first)
        assert list(som.predict(second)) == list(som.labels_)


def test_a_missing_label_is_no_class(penguins):
    som = tessom.SOM(20).fit(penguins)
    by_name = som.measure(penguins, "purity", label="sex")
    assert som.measure(penguins, "purity", label=penguins.sex) == by_name


@pytest.mark.parametrize("library", [pd, pl])
def test_imputed_durations_stay_durations(library):
    hours = [None, *(timedelta(hours=hour) for hour in range(1, 40))]
    frame = library.DataFrame({"x": np.linspace(0, 1, 40), "wait": hours})
    result = tessom.SOM(9).fit(frame).impute(frame)
    assert result["wait"].dtype == frame["wait"].dtype
    assert timedelta(0) < result["wait"][0] < timedelta(hours=20)
    assert list(result["wait"])[1:] == hours[1:]
