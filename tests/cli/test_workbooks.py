"""Workbooks from other writers, against the same table as CSV and against pandas."""

import datetime as dt
import struct
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
ROWS = [["name", "a", "b"], ["p", 1.5, 2], ["q", 2.5, 7], ["r", 4.25, 3]]
CSV = "name,a,b\np,1.5,2\nq,2.5,7\nr,4.25,3\n"


def workbook(tessom, name="book.xlsx", **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        if title.startswith("Hidden"):
            sheet.sheet_state = "hidden"
    book.save(tessom.folder / name)
    return name


def with_sheet_xml(tessom, xml):
    """A workbook whose one sheet is spelled out."""
    with (
        zipfile.ZipFile(tessom.folder / workbook(tessom, "plain.xlsx", Data=ROWS)) as plain,
        zipfile.ZipFile(tessom.folder / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as book,
    ):
        for part in plain.namelist():
            book.writestr(part, xml if part.endswith("sheet1.xml") else plain.read(part))
    return "book.xlsx"


def ods(tessom, rows, **parts):
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text"))
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    with zipfile.ZipFile(tessom.folder / "book.ods", "w", zipfile.ZIP_DEFLATED) as book:
        for name, text in {"content.xml": content, **parts}.items():
            book.writestr(name, text)
    return "book.ods"


def ods_row(*cells, times=1):
    return (
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'
    )


def ods_cell(value=None, times=1, more=""):
    if isinstance(value, int | float):
        more += f' office:value-type="float" office:value="{value}"'
    text = "" if value is None else f"<text:p>{value}</text:p>"
    return (
        f'<table:table-cell table:number-columns-repeated="{times}" {more}>{text}'
        "</table:table-cell>"
    )


def test_every_format_gives_the_same_model_and_the_same_table(tessom, rng):
    rows = 60
    frame = pd.DataFrame(
        {
            "customer_id": rng.permutation(rows) + 500,
            "name": [f'Zoë "{row}", <&>' for row in range(rows)],
            "day": pd.date_range("2023-12-20", periods=rows),
            "moment": pd.date_range("2024-02-28", periods=rows, freq="90min"),
            "member": rng.random(rows) < 0.5,
            "kind": rng.choice(["a", "b", "NA"], rows),
            "ambiguous": rng.integers(100, 999, rows) / 100 + 0.001,
            "x": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
            "count": rng.integers(-5, 9, rows),
        }
    ).round({"ambiguous": 3, "x": 12})
    frame.to_csv(tessom.folder / "t.csv", index=False)
    frame.to_excel(tessom.folder / "inline.xlsx", index=False, engine="openpyxl")
    frame.to_excel(tessom.folder / "t.xlsx", index=False, engine="xlsxwriter", startcol=2)
    frame.to_excel(tessom.folder / "t.ods", index=False, startrow=3)
    frame.to_parquet(tessom.folder / "t.parquet", row_group_size=25)
    frame.to_feather(tessom.folder / "t.feather", chunksize=25)

    def outcome(name):
        tessom("train", name, "--categorical", "kind,member", "--size", "4x3", "-o", "m.som")
        return (tessom.folder / "m.som").read_bytes(), tessom("convert", name).stdout

    expected = outcome("t.csv")
    for name in ["inline.xlsx", "t.xlsx", "t.ods", "t.parquet", "t.feather"]:
        assert outcome(name) == expected, name


def test_titles_and_notes_are_passed_over_and_a_fault_is_on_the_sheets_row(tessom):
    titles = [["Sales by shop"], [], [None, "in two\nlines"], []]
    notes = [["Total", 8.25, 12], [], ["Source: our own count"]]
    assert tessom("convert", workbook(tessom, Data=titles + ROWS + notes)).stdout == CSV
    faulty = workbook(tessom, Data=[*titles, *ROWS, ["two\nlines", 3.5, 1], ["t", "oops", 2]])
    assert "line 10 (row 5), column 'a': 'oops'" in tessom.error("train", faulty)
    assert "two\nlines" in tessom("convert", faulty, "--missing", "oops").stdout


def test_headers_of_several_rows(tessom):
    spanned = [["Degrees"], ["field", 2019, None, 2020], [None, "n", "share", "n", "share"]]
    rows = [["art", 31, 0.5, 7, "*"], ["law", 12, 0.25, 9, 0.75], ["math", 40, 0.125, 2, 0.5]]
    lines = tessom("convert", workbook(tessom, Data=spanned + rows)).stdout.splitlines()
    assert lines[:2] == ["field,2019 n,2019 share,2020 n,2020 share", "art,31,0.5,7,"]

    facts = [
        [None, "hours", "jobs"],
        ["Unit", "Hours", "No."],
        ["Type", "Flow", "Stock"],
        ["Count", 12, 12],
        ["Code", "A1", "B2"],
    ]
    rows = [[dt.date(2020, month, 1), month + 0.5, 40 - month] for month in range(1, 13)]
    lines = tessom("convert", workbook(tessom, Data=facts + rows)).stdout.splitlines()
    assert lines[:2] == ["index,hours,jobs", "2020-01-01,1.5,39"]


def test_a_number_is_never_read_by_the_decimal_mark_of_text(tessom):
    book = workbook(tessom, Data=[["a", "b"], [1.234, "1,5"], [2.345, "2,25"], [3.456, "7,5"]])
    for given in ([], ["--decimal", "comma"]):
        assert tessom("convert", book, *given).stdout == "a,b\n1.234,1.5\n2.345,2.25\n3.456,7.5\n"


def test_the_sheet_is_found_or_the_sheets_are_listed(tessom):
    about = [["About this file"], ["Author", "us"], ["It has one table."]]
    book = workbook(tessom, About=about, Empty=[], Hidden=ROWS * 3, Data=ROWS)
    found = tessom("convert", book)
    assert found.stdout == CSV
    assert "read the sheet 'Data'" in found.stderr

    book = workbook(tessom, Old=ROWS[:3], New=ROWS, Hidden=ROWS)
    listed = "'Old', 'New', 'Hidden' (hidden)"
    assert f"--sheet: {listed}" in tessom.error("train", book)
    assert listed in tessom.error("train", book, "--sheet", "Newer")
    for name in ("new", "Hidden"):
        assert tessom("convert", book, "--sheet", name).stdout == CSV


@pytest.mark.parametrize("date_1904", [False, True])
def test_cells_of_every_type(tessom, date_1904):
    days = [dt.date(1905, 3, 1), dt.date(1969, 12, 31), dt.date(2024, 2, 29)]
    with xlsxwriter.Workbook(tessom.folder / "book.xlsx", {"date_1904": date_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["region", "day", "time", "lap", "sum", "price", "word"])
        codes = [14, "h:mm", "[h]:mm:ss", r'[Red]#,##0.00 "days"\ \m']
        date, time, lap, price = (book.add_format({"num_format": code}) for code in codes)
        for row, day in enumerate(days, 1):
            sheet.write_datetime(row, 1, day, date)
            sheet.write_datetime(row, 2, dt.time(row, 30), time)
            sheet.write_number(row, 3, row / 2, lap)
            sheet.write_formula(row, 4, "=1/A1", None, "#VALUE!" if row == 2 else 10 * row)
            sheet.write_number(row, 5, 45000.1 + row, price)
        sheet.merge_range("A2:A3", "north")
        sheet.write("A4", "south")
        sheet.write_rich_string("G2", "in ", book.add_format({"bold": True}), "bold")
        sheet.write_formula("G3", '="a"&"b"', None, "ab")
        sheet.write("G4", "_x0041_")
    result = tessom("convert", "book.xlsx")
    assert result.stdout.splitlines()[1:] == [
        "north,1905-03-01,01:30:00,12:00:00,10,45001.1,in bold",
        "north,1969-12-31,02:30:00,24:00:00,,45002.1,ab",
        "south,2024-02-29,03:30:00,36:00:00,30,45003.1,_x0041_",
    ]
    assert "1 cell with an error as missing, first E3" in result.stderr


def test_a_formula_that_was_never_calculated_is_pointed_out(tessom):
    result = tessom("convert", workbook(tessom, Data=[*ROWS, ["s", "=B2+B3", 4]]))
    assert result.stdout == CSV + "s,,4\n"
    assert "1 formula with no stored value as missing, first B5" in result.stderr


def test_cells_with_prefixes_inline_text_and_no_addresses(tessom):
    def text(word):
        return f'<x:c t="inlineStr"><x:is><x:t>{word}</x:t><x:rPh><x:t>?</x:t></x:rPh></x:is></x:c>'

    rows = [
        text("a") + text("b") + text("c"),
        "<x:c><x:v>5.0999999999999996</x:v></x:c><x:c/><x:c><x:v>5E-2</x:v></x:c>",
        '<x:c r="B3" t="d"><x:v>2024-01-31T00:00:00Z</x:v></x:c><x:c><x:v>7</x:v></x:c>',
        "<x:c><x:v>2</x:v></x:c><x:c/><x:c><x:v>3</x:v></x:c>",
    ]
    data = "".join(f"<x:row>{row}</x:row>" for row in rows)
    xml = f'<x:worksheet xmlns:x="{MAIN}"><x:sheetData>{data}</x:sheetData></x:worksheet>'
    printed = tessom("convert", with_sheet_xml(tessom, xml), "--label", "a").stdout
    assert printed == "a,b,c\n5.1,,0.05\n,2024-01-31,7\n2,,3\n"


def test_repeated_merged_and_annotated_cells_of_opendocument(tessom):
    rest = ods_cell(times=16000)
    noted = ods_cell("x<text:s text:c='2'/>y", more='table:number-rows-spanned="2"').replace(
        "<text:p>", "<office:annotation><text:p>a comment</text:p></office:annotation><text:p>"
    )
    rows = [
        ods_row(ods_cell("name"), ods_cell("a"), ods_cell("b"), rest),
        ods_row(noted, ods_cell(1.5, times=2), rest),
        ods_row("<table:covered-table-cell/>", ods_cell(), ods_cell(4)),
        ods_row(ods_cell("z"), ods_cell(2), ods_cell(3), times=2),
        ods_row(rest, times=1_000_000),
    ]
    printed = tessom("convert", ods(tessom, "".join(rows))).stdout
    assert printed == "name,a,b\nx  y,1.5,1.5\nx  y,,4\nz,2,3\nz,2,3\n"


def test_damaged_and_encrypted_workbooks_are_refused(tessom):
    whole = (tessom.folder / workbook(tessom, Data=ROWS * 200)).read_bytes()
    inside = whole.index(b"sheet1.xml") + 400
    changed = whole[:inside] + bytes([whole[inside] ^ 4]) + whole[inside + 1 :]
    for content in (whole[: len(whole) // 2], changed):
        assert "damaged" in tessom.error("inspect", tessom.write("bad.xlsx", content))
    locked = tessom.write("locked.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504))
    assert "encrypted" in tessom.error("inspect", locked)
    manifest = {"META-INF/manifest.xml": "<m:manifest><m:encryption-data/></m:manifest>"}
    assert "encrypted" in tessom.error("inspect", ods(tessom, "", **manifest))
    with zipfile.ZipFile(tessom.folder / "rows.zip", "w") as archive:
        archive.writestr("rows.csv", CSV)
    assert "unzip it" in tessom.error("inspect", "rows.zip")
    for xml in ('<!DOCTYPE a [<!ENTITY e "e">]><a/>', "<a>" * 1000, "<a><c r='A0'/></a>"):
        assert "damaged" in tessom.error("inspect", with_sheet_xml(tessom, xml))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tessom):
    whole = bytearray((tessom.folder / workbook(tessom, Data=ROWS)).read_bytes())
    struct.pack_into("<I", whole, whole.index(b"PK\1\2") + 24, 300 << 20)  # A part's size.
    repeated = ods(tessom, ods_row(ods_cell(1, times=1000), times=1_000_000))
    cells = "".join(
        f'<c r="{openpyxl.utils.get_column_letter(k)}1"><v>1</v></c>' for k in range(1, 400)
    )
    far_apart = with_sheet_xml(tessom, f'<a>{cells}<c r="A1000000"><v>1</v></c></a>')
    for name in (tessom.write("large.xlsx", bytes(whole)), repeated, far_apart):
        assert "limit for a workbook of its size, 256 MiB" in tessom.error("inspect", name)


@pytest.mark.parametrize(
    ("name", "sheet", "above"), [("6202021", "Data1", 10), ("PhD_major-field", "Table 12", 5)]
)
def test_real_workbooks_agree_with_pandas(tessom, real_data, name, sheet, above):
    path = real_data / f"workbooks/{name}.xlsx"
    expected = pd.read_excel(path, sheet, header=None, skiprows=above, na_values="*")
    tessom("convert", path, "-o", "read.csv")
    found = pd.read_csv(tessom.folder / "read.csv")
    assert list(found.iloc[:, 0]) == [cell.strip() for cell in expected[0].astype(str)]
    assert np.allclose(found.iloc[:, 1:], expected.iloc[:, 1:], 1e-15, 0, equal_nan=True)


def test_several_sheets_are_one_table(tessom):
    book = workbook(tessom, before=ROWS, after=[row[::-1] for row in ROWS[:3]], other=ROWS)
    sheets = ["--sheet=after", "--sheet=before"]
    tessom("train", book, *sheets, "--size=2x2", "-om.som")
    rows = [(row["file"], row["name"]) for row in tessom.rows("map", "m.som", book, *sheets)]
    assert rows == [("after", name) for name in "pq"] + [("before", name) for name in "pqr"]
    assert "twice" in tessom.error("train", book, "--sheet=after", "--sheet=After")
    assert "no workbook" in tessom.error("train", tessom.write("d.csv", CSV), *sheets)


def test_a_percentage_as_text_among_numbers_is_refused(tessom):
    rows = [["name", "25%", "rate"], ["p", 1.5, 0.12], ["q", 2.5, "13%"], ["r", 4.25, 0.14]]
    book = workbook(tessom, Data=rows)
    assert "cell C3: '13%' is text among numbers" in tessom.error("train", book)
    assert tessom.json("train", book, "--ignore=rate", "--size=2x2")["features"] == ["25%"]
