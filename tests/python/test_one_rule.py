"""A table gives the same map however it arrives, and `impute` gives it back in its own types."""

import datetime as dt
import uuid
from decimal import Decimal

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import tessom


class Stream:
    def __init__(self, table):
        self.__arrow_c_stream__ = table.__arrow_c_stream__


def test_every_library_gives_the_files_features(rng):
    frame = pd.DataFrame(
        {
            "CustomerID": rng.integers(10**6, size=90),
            "place": rng.permutation(90),
            "a": rng.normal(size=90),
            "spend": rng.lognormal(0, 2, 90),
            "flag": rng.random(90) < 0.5,
            "maybe": pd.Series([None] * 30 + [True, False, None] * 20, dtype=object),
            "day": ["2024-01-31", "2024-02-01"] * 45,
            "since": rng.integers(20240101, 20240128, 90),
            "class": rng.integers(3, size=90),
        }
    )
    frame.to_csv("d.csv", index=False)
    arrow = pa.Table.from_pandas(frame)
    for options in ({}, {"columns": ["a", "flag", "maybe"]}, {"categorical": ["maybe", "class"]}):
        expected = tessom.SOM((4, 3), epochs=5, **options).fit("d.csv")
        for X in (frame, pl.from_arrow(arrow), arrow, Stream(arrow), dd.from_pandas(frame, 3)):
            som = tessom.SOM((4, 3), epochs=5, **options).fit(X)
            assert list(som.features_) == list(expected.features_)
            assert (som.notes_, som.softened_) == (expected.notes_, expected.softened_)
            np.testing.assert_allclose(som.prototypes_, expected.prototypes_, rtol=1e-4, atol=1e-5)
        assert options or list(expected.features_) == ["a", "spend"]


def test_names_that_differ_by_a_space_are_two_columns(rng):
    frame = pd.DataFrame({"a": rng.random(30), "a ": 100 + rng.random(30), "k": ["x", "y"] * 15})
    assert list(tessom.SOM(1).fit(frame).prototypes_[0].round(-1)) == [0, 100]
    assert tessom.SOM(1, columns=["a "]).fit(frame).prototypes_[0, 0] > 100


@pytest.mark.parametrize(
    "names",
    [
        list("abc"),
        [2001, 2002, 2003],
        [0, 1, 2],
        pd.MultiIndex.from_tuples([("m", "x"), ("m", "y"), ("n", "x")]),
    ],
)
def test_columns_in_another_order_match_by_name(names, rng):
    frame = pd.DataFrame(rng.random((50, 3)), columns=names)
    som = tessom.SOM().fit(frame)
    turned = frame.iloc[:, [2, 0, 1]]
    np.testing.assert_array_equal(som.predict(turned), som.labels_)
    if isinstance(names[0], str):
        np.testing.assert_array_equal(som.predict(pa.Table.from_pandas(turned)), som.labels_)


def test_arrows_durations_and_decimals_are_features():
    table = pa.table(
        {
            "wait": [dt.timedelta(seconds=1), dt.timedelta(seconds=4), None],
            "price": [Decimal("1.50"), None, Decimal("2.50")],
        }
    )
    for X in (
        table,
        table.to_pandas(types_mapper=pd.ArrowDtype),
        table.to_pandas(),
        pl.from_arrow(table),
    ):
        np.testing.assert_allclose(tessom.SOM(1).fit(X).prototypes_, [[2.5, 2]], rtol=1e-6)


@pytest.mark.parametrize("ignore", [["key", "tags"], None])
def test_columns_of_any_objects_do_no_harm(rng, ignore):
    frame = pd.DataFrame(
        {"a": rng.random(20), "key": [uuid.UUID(int=k) for k in range(20)], "tags": [[1, 2]] * 20}
    )
    for X in (
        frame,
        pl.DataFrame({"a": frame.a.to_numpy(), "key": [{"x": 1}] * 20, "tags": [[1, 2]] * 20}),
    ):
        som = tessom.SOM(ignore=ignore).fit(X)
        assert list(som.features_) == ["a"]
        assert som.report(X).headline
        assert som.impute(X).shape == (20, 3)


DAYS = [dt.date(2024, 1, 1), dt.date(2024, 1, 2)]
PANDAS = [
    pd.Series(pd.Categorical([1, 2])),
    pd.Series(pd.Categorical(["low", "high"], ["low", "unused", "high"], ordered=True)),
    pd.Series(pd.cut([1, 9], 2)),
    pd.Series([True, False], dtype=object),
    pd.Series([True, False], dtype="boolean"),
    pd.Series([1.5, 9], dtype="double[pyarrow]"),
    pd.Series([1.5, 9], dtype="Float32"),
    pd.Series([1.5, 9], dtype="float16"),
    pd.Series([1, 9], dtype="Int64"),
    pd.Series(["007", "7"], dtype="string"),
    pd.Series(pd.to_datetime(DAYS)),
    pd.Series(pd.to_timedelta([1, 9], unit="s")).dt.as_unit("s"),
]
ARROW = [
    pl.Series(["b", "a"], dtype=pl.Enum(["b", "c", "a"])),
    pl.Series(["b", "a"], dtype=pl.Categorical),
    pl.Series(DAYS),
    pl.Series([True, False]),
    pl.Series([1, 9], dtype=pl.Int8),
    pl.Series([Decimal("1.25"), Decimal("9.50")], dtype=pl.Decimal(9, 2)),
]
PLACES = [0] * 10 + [1] * 10
A = np.repeat([0.5, 100], 10)
OPTIONS = {"size": 2, "sigma": 0, "columns": ["a", "k"]}


@pytest.mark.parametrize("cells", PANDAS, ids=lambda cells: str(cells.dtype))
def test_impute_keeps_a_pandas_columns_values_and_type(cells):
    whole = pd.DataFrame({"a": A, "k": cells.iloc[PLACES].reset_index(drop=True)})
    whole.index = np.arange(20)[::-1] // 2
    holed = whole.copy()
    holed.iloc[[0, 19], 1] = None
    som = tessom.SOM(**OPTIONS).fit(holed)
    pd.testing.assert_frame_equal(som.impute(holed), whole)
    assert holed.k.isna().sum() == 2
    if cells.dtype != object:  # Gaps alone, whose type then has to say what they are.
        pd.testing.assert_frame_equal(som.impute(holed.iloc[[0, 19]]), whole.iloc[[0, 19]])


@pytest.mark.parametrize("cells", ARROW, ids=lambda cells: str(cells.dtype))
def test_impute_keeps_a_polars_or_arrow_columns_values_and_type(cells):
    whole = pl.DataFrame({"a": A, "k": cells.gather(PLACES)})
    holed = pl.DataFrame({"a": A, "k": cells.gather([None, *PLACES[1:-1], None])})
    som = tessom.SOM(**OPTIONS).fit(holed)
    for rows in (slice(None), [0, 19]):
        found = som.impute(holed[rows])
        assert (found.schema, found.rows()) == (whole.schema, whole[rows].rows())
    found, expected = som.impute(holed.to_arrow()), whole.to_arrow()
    assert (found.schema, found.to_pylist()) == (expected.schema, expected.to_pylist())


def test_each_map_gives_its_own_units_under_dask(rng):
    frame = pd.DataFrame(rng.random((60, 2)), columns=["a", "b"])
    parts = dd.from_pandas(frame, 3)
    maps = [tessom.SOM((3, 2)).fit(rows) for rows in (frame, frame * 3)]
    for lazy, som in [(som.predict(parts), som) for som in maps]:
        np.testing.assert_array_equal(lazy.compute(), som.predict(frame))


@pytest.mark.parametrize("is_weighted", [False, True])
def test_dask_may_fuse_partitions(rng, is_weighted):
    frame = pd.DataFrame(rng.random((800, 12)), columns=[*"abcdefghijk", "chunks"])
    dd.from_pandas(frame, 8).to_parquet("parts")

    def fitted(rows):
        rows = rows[rows.c > 0.1]
        X = rows[["a", "chunks"]].dropna().astype("float32")
        return tessom.SOM((4, 3), epochs=4).fit(X, sample_weight=rows.d if is_weighted else None)

    found, expected = fitted(dd.read_parquet("parts")), fitted(frame)
    np.testing.assert_allclose(found.prototypes_, expected.prototypes_, rtol=1e-4)
    np.testing.assert_array_equal(found.labels_.compute(), expected.labels_)
