"""Summaries, moves, and figures for slides."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import tessom


def test_the_summary_is_the_commands_table(penguins, command):
    som = tessom.SOM(ignore="year").fit(penguins)
    som.save("m.som")
    command("summarize m.som penguins.csv --by island --cluster-names 1=Large -o s.csv")
    table = som.summary(penguins, by="island", cluster_names={1: "Large"})
    assert_frame_equal(table, pd.read_csv("s.csv"))
    assert list(table.cluster_name[:3]) == [som.cluster_names_[0], "Large", som.cluster_names_[2]]
    np.testing.assert_array_equal(som.summary("penguins.csv", by="island")["rows"], table.rows)


def test_arrays_take_a_value_for_each_row(rng):
    rows = 10 * np.eye(2)[rng.integers(2, size=80)] + rng.normal(size=(80, 2))
    time, subject = np.repeat([10, 9], 40), np.tile(np.arange(40), 2)
    som = tessom.SOM((4, 3), clusters=2).fit(rows)
    later, earlier = som.predict_cluster(rows).reshape(2, 40)
    table = som.summary(rows, time=time, id=subject)
    np.testing.assert_array_equal(np.c_[table["to_0"], table["to_1"]], pd.crosstab(earlier, later))
    moved = som.moves(rows, time, subject)["id"].astype(int)
    assert sorted(moved) == list(np.flatnonzero(earlier != later))
    assert f"{len(moved)} of 40 subjects" in som.report(rows, time=time, id=subject).html
    assert f"{len(moved)} of 40" in som.plot("trajectories", rows, time=time, id=subject).svg
    assert list(som.summary(rows, by=time)["by"]) == [9, 9, 10, 10]
    assert len(som.moves(np.r_[rows, rows], np.repeat([1, 2], 80), [*range(80)] * 2)["id"]) == 0
    with pytest.raises(ValueError, match="`by` must name a column"):
        som.summary(rows, by=[1, 2])


def test_a_figure_is_saved_in_each_format(penguins):
    som = tessom.SOM((5, 4), clusters=2).fit(penguins)
    figure = som.plot("profiles", penguins, title="Birds", cluster_names=["Small", "Large"])
    assert all(f">{text}<" in figure.svg for text in ("Birds", "Small", "Large"))
    for name, start in (("f.png", b"\x89PNG"), ("f.pdf", b"%PDF"), ("f.svg", b"<svg")):
        figure.save(name)
        assert Path(name).read_bytes().startswith(start)
    with pytest.raises(ValueError, match=r"\.png or \.pdf"):
        figure.save("f.jpg")


def test_a_name_may_look_like_a_list_of_names(penguins):
    som = tessom.SOM((4, 3), clusters=2).fit(penguins)
    names = som.summary(penguins, cluster_names={0: "Rich, 1=x"}).cluster_name
    assert list(names) == ["Rich, 1=x", som.cluster_names_[1]]


@pytest.mark.filterwarnings("ignore:rows with the same")
def test_lists_of_files_and_of_times(rng):
    rows = pd.DataFrame(rng.normal(size=(40, 2)), columns=["x", "y"])
    rows = rows.assign(shop=[*"abcdefghij"] * 4, year=np.repeat([2000, 2001], 20))
    rows["half"] = np.tile(np.repeat([1, 2], 10), 2)
    files = [f"{part}.csv" for part in range(4)]
    for part, name in enumerate(files):
        rows[10 * part : 10 * part + 10].to_csv(name, index=False)
    assert list(tessom.read_table(files)["file"]) == list(np.repeat(files, 10))
    som = tessom.SOM((3, 2), clusters=2, label=["year", "half"]).fit(list(map(Path, files)))
    expected = som.summary(rows, time="year,half")
    assert_frame_equal(som.summary(rows, time=["year", "half"]), expected)
    np.testing.assert_array_equal(som.summary(files, time="file")["to_1"], expected.to_1)
