"""Workbooks and Parquet files, wherever a path is taken."""

import numpy as np
import pandas as pd
import pytest

import tessom


@pytest.fixture
def frame():
    return pd.DataFrame(np.random.default_rng(1).normal(size=(40, 3)).round(6), columns=[*"abc"])


def test_a_sheet_is_named_for_the_reader_or_for_the_estimator(frame, tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        frame[:30].to_excel(book, sheet_name="Old", index=False)
        frame.to_excel(book, sheet_name="New", index=False)
    with pytest.raises(tessom.Error, match="`sheet`: 'Old', 'New'"):
        tessom.SOM().fit(path)
    assert np.array_equal(tessom.read_table(path, sheet="Old")["b"], frame.b[:30])
    som = tessom.SOM(sheet="New").fit(path)
    assert np.array_equal(som.prototypes_, tessom.SOM().fit(frame).prototypes_)
    assert np.array_equal(som.predict(path), som.predict(frame))


@pytest.mark.parametrize("columns", [None, ["c", "a"], [2, "a"]])
def test_parquet_gives_the_map_of_its_frame(frame, tmp_path, columns):
    path = tmp_path / "rows.parquet"
    frame.to_parquet(path)
    som = tessom.SOM(columns=columns).fit(path)
    assert np.array_equal(som.prototypes_, tessom.SOM(columns=columns).fit(frame).prototypes_)
    assert np.array_equal(som.predict(path), som.predict(frame))
    tessom.read_table(path).save(tmp_path / "copy.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "copy.parquet"), frame)
