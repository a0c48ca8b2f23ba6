"""`summarize` agrees with pandas, and the report tells of the same groups and moves."""

import html
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from conftest import Tessom
from pandas.testing import assert_frame_equal

FEATURES = ["x", "y", "z"]


def frame(tessom, *arguments):
    return pd.read_csv(io.StringIO(tessom(*arguments).stdout))


def words(page):
    main = page[page.index("<main>") : page.index("</main>")]
    return html.unescape(re.sub(r"<[^>]*>", "", main))


def steps_of(rows, time, subject=None, part="cluster", parts=3):
    rows = rows.sort_values(time, kind="stable")
    following = (rows.groupby(subject) if subject else rows)[part].shift(-1)
    counts = pd.crosstab(rows[part], following)
    return counts.reindex(index=range(parts), columns=range(parts), fill_value=0).to_numpy()


@pytest.fixture
def panel(tessom, rng):
    """Forty shops in four years, in no order, with each row's unit and cluster."""
    values = 12 * np.eye(3)[rng.integers(3, size=160)] + rng.normal(size=(160, 3))
    values[rng.random(160) < 0.1, 2] = np.nan
    values[7] = np.nan
    rows = pd.DataFrame(values, columns=FEATURES).assign(
        shop=[f"shop {i % 40}" for i in range(160)],
        year=np.repeat([999, 1000, 1001, 1010], 40),
        side=rng.choice(["east", "west", None], 160),
    )
    rows = rows.sample(frac=1, random_state=1, ignore_index=True)
    rows.to_csv(tessom.folder / "d.csv", index=False)
    options = ["--time=year", "--size=4x3", "--epochs=10", "--clusters=3"]
    trained = tessom.json("train", "d.csv", *options, "-om.som")
    assert trained["features"] == FEATURES
    return rows.join(frame(tessom, "map", "m.som", "d.csv")[["unit", "cluster"]])


@pytest.mark.parametrize(
    ("options", "keys", "count"),
    [
        ([], ["cluster"], 3),
        (["--by=year"], ["year", "cluster"], 12),
        (["--by=side", "--units"], ["side", "unit"], 36),
    ],
)
def test_sizes_and_medians(tessom, panel, options, keys, count):
    table = frame(tessom, "summarize", "m.som", "d.csv", *options).fillna({"side": "none"})
    assert list(table.columns[: len(keys) + 2]) == [*keys, "rows", "percent"]
    assert len(table) == count
    groups = panel.dropna(subset="unit").fillna({"side": "none"}).groupby(keys)
    expected = groups[FEATURES].median().assign(rows=groups.size())
    totals = expected.groupby(keys[0]).rows.transform("sum") if options else expected.rows.sum()
    expected["percent"] = 100 * expected.rows / totals
    found = table[table.rows > 0].set_index(keys).sort_index()[expected.columns]
    assert_frame_equal(found, expected, check_index_type=False, rtol=1e-12)
    assert table[table.rows == 0][FEATURES].isna().all(axis=None)


def test_transitions_and_moves(tessom, panel):
    given = tessom.json("summarize", "m.som", "d.csv", "--time=year", "--id=shop", "--moves=m.csv")
    expected = steps_of(panel, "year", "shop")
    assert given["transitions"] == expected.tolist()
    assert [[row[f"to_{k}"] for k in range(3)] for row in given["summary"]] == expected.tolist()
    assert tessom.json("summarize", "m.som", "d.csv", "--time=year") == given

    ends = panel.sort_values("year").groupby("shop").cluster.agg(["first", "last"])
    moved = ends[ends["first"] != ends["last"]]
    moves = pd.read_csv(tessom.folder / "m.csv").set_index("shop").sort_index()
    assert moves[["from", "to"]].to_numpy().tolist() == moved.to_numpy().tolist()
    assert list(moves.index) == list(moved.index) == sorted(row["shop"] for row in given["moves"])

    of_units = tessom.json("summarize", "m.som", "d.csv", "--time=year", "--units")
    assert of_units["transitions"] == steps_of(panel, "year", "shop", "unit", 12).tolist()

    page = tessom("report", "m.som", "d.csv", "--time=year", "--by=side", "-o-").stdout
    assert f"From 999 to 1010, {len(moved)} of 40 subjects" in words(page)
    movers = re.search(r'"movers".*?</table>', page)[0]
    assert sorted(re.findall(r"shop \d+", movers)) == list(moved.index)
    cells = re.findall(r">(\d+)</td>", re.search(r'"transitions".*?</table>', page)[0])
    assert cells == [str(count) for count in expected.ravel()]
    shares = pd.crosstab(panel.side, panel.cluster, normalize="index").to_numpy().ravel()
    widths = re.findall(r"width:([\d.]+)%", re.search(r'"stacks".*?</table>', page)[0])
    assert [float(width) for width in widths] == pytest.approx(100 * shares, abs=0.01)


def test_one_sequence_in_the_order_of_time(tessom, panel):
    moments = pd.Series(pd.date_range("2020-12-20", periods=160, freq="7h"))
    moments = moments.sample(frac=1, random_state=2, ignore_index=True)
    formats = ["%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d %b %Y %H:%M"]
    times = {f"t{i}": moments.dt.strftime(each) for i, each in enumerate(formats)}
    times["wave"] = "wave " + moments.rank().astype(int).astype(str)
    parts = {"day": moments.dt.date, "hour": moments.dt.hour}
    panel[FEATURES].assign(**times, **parts).to_csv(tessom.folder / "e.csv", index=False)
    expected = steps_of(panel.assign(when=moments), "when").tolist()
    for time in [*times, "day,hour"]:
        assert tessom.json("summarize", "m.som", "e.csv", "--time", time)["transitions"] == expected


def test_files_are_groups_and_times(tessom, panel):
    names = {1010: "a_late.csv", 999: "b_early.csv"}
    for year, name in names.items():
        own = panel[panel.year == year]
        own[["shop", *FEATURES]].to_csv(tessom.folder / name, index=False)
    files = [tessom.folder / "b_early.csv", "a_late.csv"]
    assert (
        list(frame(tessom, "map", "m.som", *files).file)
        == np.repeat(["b_early.csv", "a_late.csv"], 40).tolist()
    )
    found = tessom.json("summarize", "m.som", *files, "--by=file", "--time=file")
    assert [row["file"] for row in found["summary"]][::3] == ["b_early.csv", "a_late.csv"]
    assert found["transitions"] == steps_of(panel[panel.year.isin(names)], "year", "shop").tolist()

    tessom("train", *files, "-o", "plain.som")
    assert (
        "changed cluster"
        in tessom("train", *files, "--time=file", "--report=r.html", "-ot.som").stderr
    )
    assert (tessom.folder / "t.som").read_bytes() == (tessom.folder / "plain.som").read_bytes()
    assert str(tessom.folder) not in (tessom.folder / "r.html").read_text()


def test_weights_count_as_repeated_rows_and_categories_are_shares(tessom, rng):
    rows = pd.DataFrame({"x": rng.normal(size=60), "kind": rng.choice(list("ab"), 60)})
    rows["n"] = rng.integers(4, size=60)
    rows.to_csv(tessom.folder / "d.csv", index=False)
    tessom("train", "d.csv", "--weights=n", "--categorical=kind", "--clusters=2", "-om.som")
    rows["cluster"] = frame(tessom, "map", "m.som", "d.csv").cluster
    groups = rows.loc[rows.index.repeat(rows.n)].groupby("cluster")
    table = frame(tessom, "summarize", "m.som", "d.csv")
    assert list(table.x) == pytest.approx(list(groups.x.median()))
    assert list(table["kind=a"]) == pytest.approx([(g.kind == "a").mean() for _, g in groups])
    assert list(table.percent) == pytest.approx(list(100 * groups.size() / rows.n.sum()))


def test_clusters_are_named_for_what_sets_them_apart_or_by_the_user(tessom, panel):
    table = frame(tessom, "summarize", "m.som", "d.csv")
    highest = table[FEATURES].idxmax(axis=1)
    assert [name.split(",")[0] for name in table.cluster_name] == [f"high {k}" for k in highest]

    option = "--cluster-names=2=<b>Rich, or x=1,0=Poor"
    names = ["Poor", table.cluster_name[1], "<b>Rich, or x=1"]
    assert list(frame(tessom, "summarize", "m.som", "d.csv", option).cluster_name) == names
    placed = frame(tessom, "map", "m.som", "d.csv", option).dropna(subset="cluster")
    assert list(placed.cluster_name) == [names[int(cluster)] for cluster in placed.cluster]
    assert set(tessom.json("map", "m.som", "d.csv", option)["cluster_name"]) == {*names, None}
    page = tessom("report", "m.som", "d.csv", option, "--title=<i>Shops", "-o-").stdout
    assert all(text in words(page) for text in [*names, "<i>Shops"])
    assert "<b>Rich" not in page


def test_what_is_ambiguous_or_wrong_is_refused(tessom, panel):
    days = [f"{1 + i % 12:02}/{1 + i // 16:02}/2020" for i in range(160)]
    codes = [f"code {i % 150}" for i in range(160)]
    codes = pd.Series(codes, panel.sort_values("year").index)  # A few recur, in other years.
    panel.assign(day=days, code=codes).drop(columns="shop").to_csv(
        tessom.folder / "e.csv", index=False
    )
    for options, cause in [
        (["--time=year"], "give --id"),
        (["--time=day"], "day or the month first"),
        (["--by=nothing"], "no such column"),
        (["--id=side"], "--id needs --time"),
        (["--cluster-names=3=Rich"], "has 3 clusters"),
        (["--cluster-names=Rich"], "0=NAME"),
        (["-o", "d.csv"], "not replaced"),
    ]:
        assert cause in tessom.error("summarize", "m.som", "e.csv", *options)
    for _ in range(2):
        tessom("summarize", "m.som", "e.csv", "--by=side", "-o", "out.csv")


def test_a_card_shows_large_differences_and_its_labels(tessom, rng):
    group = np.repeat([0, 1], 60)
    shares = np.c_[0.3 + 0.2 * group, 0.5 - 0.2 * group, 0.002 + 0.0004 * group, 0.198 + 0 * group]
    counts = rng.poisson(1e6 * shares * rng.lognormal(0, 0.03, shares.shape))
    columns = dict(zip(["left", "right", "tiny", "rest"], counts.T, strict=True))
    columns["home"] = np.where((group == 1) & (np.arange(120) % 3 == 0), "city", "other")
    columns["luck"] = np.array(["odd", "even"] * 60)
    tessom("train", tessom.table("d.csv", columns), "--scale=hellinger", "--report=r.html")
    cards = re.findall(r"<article.*?</article>", (tessom.folder / "r.html").read_text())
    assert len(cards) == 2
    for card in cards:
        assert set(re.findall(r'data-feature="\d"><bdi>(\w+)', card)) == {"left", "right"}
        assert "luck" not in card
    assert sum("33% <bdi>city</bdi>" in card for card in cards) == 1


@pytest.mark.skipif(Tessom.is_sanitized, reason="the smaller tables take the same paths")
def test_the_countries_that_moved(tessom, real_data):
    files = [real_data / f"tables/countries_{year}.csv" for year in (2000, 2019)]
    said = tessom("train", *files, "--time=file", "--report=r.html", "-om.som").stderr
    clusters = frame(tessom, "map", "m.som", *files).pivot(
        index="country", columns="file", values="cluster"
    )
    moved = clusters.index[clusters.nunique(axis=1) > 1]
    assert f"From 2000 to 2019, {len(moved)} of 217" in said
    text = words((tessom.folder / "r.html").read_text())
    assert all(name in text.partition("Who changed cluster")[2] for name in moved)


@pytest.mark.parametrize("index", ["kept", "shuffled", "running"])
@pytest.mark.parametrize("name", ["d.parquet", "d.xlsx"])
def test_row_numbers_are_no_subjects(tessom, rng, name, index):
    years = [pd.DataFrame(rng.normal(size=(20, 3)), columns=FEATURES) for _ in range(2)]
    rows = pd.concat([each.assign(year=2000 + i) for i, each in enumerate(years)])
    if index == "shuffled":
        rows = rows.sample(frac=1, random_state=1)
    if index == "running":
        rows = rows.rename_axis("row_id")
    shops = [f"shop {(i + year) % 20}" for i, year in zip(rows.index, rows.year, strict=True)]
    write = pd.DataFrame.to_excel if name.endswith("xlsx") else pd.DataFrame.to_parquet
    write(rows, tessom.folder / name)
    tessom("train", name, "--time=year", "--size=3x2", "--clusters=2", "-om.som")
    assert "may only number the rows" in tessom.error("summarize", "m.som", name, "--time=year")
    write(rows.assign(shop=shops), tessom.folder / name)
    assert "same 'shop'" in tessom("summarize", "m.som", name, "--time=year").stderr


def test_a_time_that_is_a_feature_is_noted(tessom, panel):
    assert "is a feature" not in tessom("summarize", "m.som", "d.csv", "--time=year").stderr
    tessom("train", "d.csv", "--size=3x2", "--clusters=2", "-oall.som")
    assert "'year' is a feature" in tessom("summarize", "all.som", "d.csv", "--time=year").stderr
    assert "given twice" in tessom.error("summarize", "m.som", "d.csv", "--by=side", "--by=shop")


def test_a_summary_shows_no_needless_digits(tessom):
    rows = pd.DataFrame({"x": np.float32([38.9] * 4 + [70.1] * 3), "y": [5000] * 4 + [9000] * 3})
    rows.to_parquet(tessom.folder / "d.parquet")
    tessom("train", "d.parquet", "--size=2x2", "--clusters=2", "-om.som")
    assert {row["x"] for row in tessom.rows("summarize", "m.som", "d.parquet")} == {"38.9", "70.1"}
    tessom("summarize", "m.som", "d.parquet", "-os.xlsx")
    sheet = openpyxl.load_workbook(tessom.folder / "s.xlsx").active
    cells = {head.value: cell for head, cell in zip(sheet[1], sheet[2], strict=True)}
    assert [cells[name].number_format for name in ("percent", "x", "y")] == ["0.0", "0.0", "0"]
    assert cells["percent"].value == pytest.approx(100 * cells["rows"].value / 7, rel=1e-14)
