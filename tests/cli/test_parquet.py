"""Parquet and Feather files from pyarrow, and the typed tables that tessom writes."""

import datetime as dt
import shutil
import subprocess
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import feather


def parquet(tessom, columns, name="t.parquet", **options):
    pq.write_table(pa.table(columns), tessom.folder / name, **options)
    return name


def model_of(tessom, *arguments):
    tessom("train", *arguments, "--size", "4x3", "--epochs", 3, "-o", "m.som")
    return (tessom.folder / "m.som").read_bytes()


def spoil(tessom, name, columns):
    """Overwrites the pages of these columns."""
    content = bytearray((tessom.folder / name).read_bytes())
    for column in columns:
        chunk = pq.read_metadata(tessom.folder / name).row_group(0).column(column)
        start = chunk.dictionary_page_offset or chunk.data_page_offset
        content[start : start + 40] = b"\xff" * 40
    return tessom.write("spoilt.parquet", bytes(content))


@pytest.mark.parametrize("write", [pq.write_table, feather.write_feather])
def test_columns_of_every_type(tessom, write):
    noon = dt.datetime(1969, 12, 31, 12, 0, 1, 250_000)
    cases = {
        "nested": (pa.array([{"a": 1, "b": [2]}, None]), None),
        "int8": (pa.array([-3, None], pa.int8()), "-3"),
        "uint64": (pa.array([2**64 - 1, None], pa.uint64()), str(2**64 - 1)),
        "half": (pa.array(np.float16([0.5, np.nan])), "0.5"),
        "float": (pa.array([0.25, None], pa.float32()), "0.25"),
        "decimal": (pa.array([Decimal("-1234.57"), None], pa.decimal128(9, 2)), "-1234.57"),
        "bool": (pa.array([True, None]), "True"),
        "code": (pa.array(["007", None], pa.large_string()), "007"),
        "view": (
            pa.array(["more than twelve bytes", None], pa.string_view()),
            "more than twelve bytes",
        ),
        "category": (pa.array(["é", None]).dictionary_encode(), "é"),
        "coded": (pa.array([2.5, None]).dictionary_encode(), "2.5"),
        "bytes": (pa.array([b"\xff\x01", None]), "ff01"),
        "list": (pa.array([[1.0], None]), None),
        "date": (pa.array([dt.date(1600, 2, 29), None]), "1600-02-29"),
        "stamp": (pa.array([noon, None], pa.timestamp("ns")), "1969-12-31 12:00:01.250"),
        "zoned": (pa.array([0, None], pa.timestamp("s", "CET")), "1970-01-01 00:00:00+00:00"),
        "time": (pa.array([dt.time(18, 30), None]), "18:30:00"),
        "duration": (pa.array([dt.timedelta(hours=36), None]), "36:00:00"),
        "null": (pa.nulls(2), ""),
    }
    write(pa.table({name: cells for name, (cells, _) in cases.items()}), tessom.folder / "t")
    first, second = tessom.rows("convert", "t")
    assert first == {name: text for name, (_, text) in cases.items() if text is not None}
    assert set(second.values()) == {""}
    assert "lists or structs: 'nested', 'list'" in tessom("inspect", "t").stderr


@pytest.mark.parametrize(
    "index",
    [pd.Index([7, 3, 5]), pd.Index([*"pqr"], name="who"), pd.RangeIndex(4, 10, 2, name="n")],
)
def test_the_index_of_pandas_comes_first_and_is_no_feature(tessom, index):
    pd.DataFrame({"a": [1.5, 2, 9], "b": [4, 1, 3]}, index).to_parquet(tessom.folder / "t.parquet")
    assert tessom.json("train", "t.parquet", "-o", "m.som")["features"] == ["a", "b"]
    labels = tessom.json("map", "m.som", "t.parquet")["labels"]
    assert labels == {index.name or "index": list(index.astype(str))}


def test_the_model_does_not_depend_on_groups_threads_memory_or_files(tessom, rng):
    columns = {f"c{k}": rng.normal(size=900).astype("f4" if k % 3 else "f8") for k in range(11)}
    columns["c1"][5] = -99.9
    columns["name"] = [f"row {row}" for row in range(900)]
    table = pa.table(columns)
    plain = {name: cells if name == "name" else cells.tolist() for name, cells in columns.items()}
    plain["c1"][5] = np.nan
    csv = tessom.table("t.csv", plain)
    halves = [parquet(tessom, table[:700], "a.parquet"), parquet(tessom, table[700:], "b.parquet")]
    groups = parquet(tessom, table, row_group_size=37)
    for budget in ([], ["--memory", "128K"]):
        expected = model_of(tessom, csv, *budget)
        for files, threads in [([groups], 3), (halves, 1)]:
            options = ["--threads", threads, "--missing=-99.9", *budget]
            assert model_of(tessom, *files, *options) == expected


def test_only_the_columns_in_use_are_read(tessom, rng):
    columns = {name: rng.normal(size=50) for name in "abc"}
    columns |= {"note": [f"n{row}" for row in range(50)], "order_id": rng.permutation(50) + 9}
    whole = parquet(tessom, columns)
    spoilt = spoil(tessom, whole, [2, 3])
    assert "damaged" in tessom.error("train", spoilt)
    csv = tessom.table("t.csv", columns)
    for choice in (["--columns", "A,b"], ["--ignore", "c,note"]):
        assert model_of(tessom, spoilt, *choice) == model_of(tessom, csv, *choice)
    found, expected = (tessom("map", "m.som", name, name).stdout for name in (spoilt, csv))
    assert found.replace(spoilt, csv) == expected


def test_a_target_is_in_use(tessom, rng):
    columns = {name: rng.normal(size=50) for name in "aby"}
    data, csv = parquet(tessom, columns), tessom.table("t.csv", columns)
    options = ["--columns", "a", "--target", "y"]
    assert model_of(tessom, data, *options) == model_of(tessom, csv, *options)
    assert tessom.json("score", "m.som", data) == tessom.json("score", "m.som", csv)


def test_damaged_and_encrypted_files_are_refused(tessom, rng):
    columns = {"a": rng.normal(size=50), "b": rng.normal(size=50)}
    whole = (tessom.folder / parquet(tessom, columns, write_page_checksum=True)).read_bytes()
    feather.write_feather(pa.table(columns), tessom.folder / "t.feather")
    for content in (
        whole[:-20],
        whole[:100] + bytes([whole[100] ^ 1]) + whole[101:],
        (tessom.folder / "t.feather").read_bytes()[:-20],
    ):
        assert "damaged" in tessom.error("inspect", tessom.write("bad", content))
    locked = tessom.write("locked", b"PARE" + whole[4:-4] + b"PARE")
    assert "encrypted" in tessom.error("inspect", locked)
    assert "no rows" in tessom.error("inspect", parquet(tessom, {"a": pa.array([], pa.int8())}))
    assert "nested" in tessom.error("inspect", parquet(tessom, {"a": [[1], [2]]}))
    assert tessom.json("inspect", tessom.write("genes.csv", "PAR1,PAR2\n1,2\n3,4\n"))["rows"] == 2


@pytest.mark.parametrize("name", ["alltypes_tiny_pages", "delta_encoding_optional_column"])
def test_real_files_agree_with_pandas(tessom, real_data, name):
    path = real_data / f"parquet/{name}.parquet"
    tessom("convert", path, "-o", "read.parquet")
    found, expected = pd.read_parquet(tessom.folder / "read.parquet"), pd.read_parquet(path)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_exact=True)


LABELS = {
    "word": ["=1+1", "@a <b> & c", "bell\a _x0041_"],
    "code": ["007", "12", ""],
    "order_id": [2**60 + 1, 5, 6],
    "day": ["2024-02-29", "", "1850-01-01"],
    "moment": ["2024-01-31 18:30:00", "1969-12-31 23:59:59", ""],
    "member": ["True", "False", ""],
}


@pytest.fixture
def placed(tessom):
    """What `map` gives as CSV for three labelled rows, of which the last has no unit."""
    tessom.table("t.csv", LABELS | {"a": [1.5, 7, np.nan], "b": [np.nan, 2.5, np.nan]})
    tessom("train", tessom.write("rows.csv", "a,b\n1,2\n3,9\n8,1\n7,7\n"), "-o", "m.som")

    def write(name):
        tessom("map", "m.som", "t.csv", "--impute", "--label", "code", "-o", name)
        return tessom.folder / name

    return write, pd.read_csv(write("units.csv"))


def test_map_writes_parquet_with_types(placed):
    write, csv = placed
    table = pq.read_table(write("units.parquet"))
    assert table.column_names == list(csv.columns)
    assert table.select(list(LABELS)).to_pydict() == {
        "word": LABELS["word"],
        "code": ["007", "12", None],
        "order_id": LABELS["order_id"],
        "day": [dt.date(2024, 2, 29), None, dt.date(1850, 1, 1)],
        "moment": [dt.datetime(2024, 1, 31, 18, 30), dt.datetime(1969, 12, 31, 23, 59, 59), None],
        "member": [True, False, None],
    }
    assert table["unit"].type == pa.int64()
    numbers = table.to_pandas().loc[:, "unit":]
    assert np.allclose(numbers, csv.loc[:, "unit":], 1e-14, 0, equal_nan=True)


def test_map_writes_a_workbook_in_which_text_stays_text(tessom, placed):
    write, csv = placed
    sheet = openpyxl.load_workbook(write("units.xlsx")).active
    assert not any(cell.data_type == "f" for row in sheet for cell in row)
    cells = {name: list(values) for name, *values in zip(*sheet.values, strict=True)}
    assert list(cells) == list(csv.columns)
    assert cells["word"][:2] == LABELS["word"][:2]
    assert cells["code"] == ["007", "12", None]
    assert cells["order_id"] == [str(2**60 + 1), 5, 6]
    assert cells["day"] == [dt.datetime(2024, 2, 29), None, "1850-01-01"]
    assert cells["moment"][0] == dt.datetime(2024, 1, 31, 18, 30)
    assert cells["member"] == [True, False, None]
    numbers = pd.DataFrame(cells).loc[:, "unit":].astype(float)
    assert np.allclose(numbers, csv.loc[:, "unit":], 1e-14, 0, equal_nan=True)
    assert tessom.json("map", "m.som", "units.xlsx")["labels"]["word"] == LABELS["word"]


def test_results_replace_only_results(tessom, placed):
    write, csv = placed
    csv.loc[:, "unit":].to_excel(tessom.folder / "own.xlsx")
    csv.to_parquet(tessom.folder / "own.parquet")
    for extension in ("xlsx", "parquet"):
        assert write(f"units.{extension}").read_bytes() == write(f"units.{extension}").read_bytes()
        assert "not replaced" in tessom.error("map", "m.som", "t.csv", "-o", f"own.{extension}")


def test_streamed_rows_are_written_alike_and_a_sheet_has_a_limit(tessom, rng):
    data = parquet(tessom, {"id": np.arange(3000), "a": rng.normal(size=3000)})
    tessom("train", data, "--size", 6, "-o", "m.som")
    tessom("map", "m.som", data, "-o", "all.parquet")
    tessom("map", "m.som", data, "-o", "parts.parquet", "--memory", "128K")
    assert pq.read_table(tessom.folder / "parts.parquet") == pq.read_table(
        tessom.folder / "all.parquet"
    )
    tall = tessom.array("tall.npy", np.zeros(2**20, np.int8))
    assert "at most 1048575 rows" in tessom.error("convert", tall, "-o", "tall.xlsx")
    assert not (tessom.folder / "tall.xlsx").exists()


def test_an_installed_command_brings_its_modules(tessom):
    build = tessom.program.parent
    if not (build / "modules/cmake_install.cmake").exists():
        pytest.skip("the program is not in its build folder")
    subprocess.run(
        ["cmake", "--install", build / "modules", "--prefix", "usr"],
        cwd=tessom.folder,
        check=True,
        capture_output=True,
    )
    (tessom.folder / "usr/bin").mkdir()
    tessom.program = shutil.copy(tessom.program, tessom.folder / "usr/bin")
    data = parquet(tessom, {"a": [1.5, 2.5]})
    tessom("convert", data, "-o", "t.xlsx")
    next(tessom.folder.glob("usr/lib*/tessom/tessom_arrow*")).write_text("")
    assert "install Apache Arrow" in tessom.error("inspect", data)
    assert tessom("convert", "t.xlsx").stdout == "a\n1.5\n2.5\n"


@pytest.mark.parametrize("name", ["o.parquet", "o.xlsx"])
def test_ids_keep_their_spelling(tessom, rng, name):
    ids = {
        "code": ["7"] * 19 + ["10E1"],
        "phone": [f"+4479460{i:05}" for i in range(20)],
        "version": ["1.1", "1.10"] * 10,
    }
    data = tessom.table("d.csv", {**ids, "dose": [0.5, 2] * 10, "x": rng.normal(size=20)})
    model_of(tessom, data, "--id=code,phone", "--label=version,dose")
    tessom("map", "m.som", data, "-o", name)
    read = pd.read_excel if name.endswith("xlsx") else pd.read_parquet
    written = read(tessom.folder / name, **({"dtype": object} if name.endswith("xlsx") else {}))
    assert written[list(ids)].to_dict("list") == ids
    assert list(written.dose) == [0.5, 2] * 10
    tessom("convert", data, "--label=version", "-o", f"c{name}")
    converted = tessom.rows("convert", f"c{name}", "--label=code,version")
    assert [row["code"] for row in converted] == ids["code"]


@pytest.mark.parametrize("write", [pd.DataFrame.to_parquet, pd.DataFrame.to_feather])
def test_periods_categories_and_zones_of_pandas(tessom, rng, write):
    frequencies = ["Y", "Q", "Q-MAR", "M", "W", "W-WED", "D", "h", "s"]
    periods = {f"in_{f}": pd.period_range("1969-11-05", periods=12, freq=f) for f in frequencies}
    moments = pd.date_range("2020-01-01", periods=12, tz="Europe/Paris")
    rows = pd.DataFrame({**periods, "grade": pd.Categorical([10, 2, 3] * 4), "at": moments})
    write(rows.assign(x=rng.normal(size=12)), tessom.folder / "d")
    assert tessom.json("train", "d", "--size=2x2", "-om.som")["features"] == ["x"]
    tessom("map", "m.som", "d", "-oo.parquet")
    written = pd.read_parquet(tessom.folder / "o.parquet")
    for name, own in periods.items():
        spelled = own.astype(str) if name[3] in "YQM" else own.start_time.astype(str)
        assert list(written[name].astype(str)) == list(spelled)
    assert list(written["at"]) == list(moments)
    assert list(written.grade) == [10, 2, 3] * 4


def test_a_partitioned_folder_is_one_table(tessom, rng):
    rows = pd.DataFrame({"x": rng.normal(size=8), "year": [2000, 2019] * 4})
    rows["side"] = ["far east", "far east", "a/b", "a/b"] * 2
    rows.to_parquet(tessom.folder / "set", partition_cols=["year", "side"], index=False)
    tessom.write("set/_SUCCESS", "")
    read = [(float(r["x"]), int(r["year"]), r["side"]) for r in tessom.rows("convert", "set")]
    assert sorted(read) == sorted(rows.itertuples(index=False, name=None))
    files = sorted(tessom.folder.glob("set/*/*/*.parquet"))
    assert model_of(tessom, "set") == model_of(tessom, *files)
    (tessom.folder / "none").mkdir()
    assert "no .parquet file" in tessom.error("train", "none")


def test_an_id_may_be_text_in_one_file_only(tessom, rng):
    first = tessom.table("a.csv", {"customer_id": range(100, 112), "x": rng.normal(size=12)})
    second = parquet(tessom, {"customer_id": ["100", "007"], "x": [0.5, 1.5]})
    assert tessom.json("train", first, second, "--size=2x2", "-om.som")["features"] == ["x"]
    ids = [row["customer_id"] for row in tessom.rows("map", "m.som", first, second)]
    assert ids == [*map(str, range(100, 112)), "100", "007"]
