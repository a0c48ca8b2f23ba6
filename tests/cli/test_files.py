"""Files as people save them give the clean file's result, or a message that names the cause."""

import csv
import gzip
import io
import json
import resource
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from conftest import EMULATED
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

HEADER = ["name", "income", "growth", "rank"]
ROWS = [
    ["Zoë", "1234.5", "-2.5", "3"],
    ["NA", "98765.25", "0.75", "1"],
    ["Côte, d'Or", "310", "", "4"],
    ["two\nlines", "2000000", "12", "1"],
    ['5" nail', "45.5", "-0.125", ""],
    ["Osaka", "7800", "3.25", "9"],
]


def saved(rows=ROWS, header=HEADER, number=str, delimiter=",", **options):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n", **options)
    writer.writerows([header] if header else [])
    writer.writerows([row[0], *map(number, row[1:])] for row in rows)
    return text.getvalue()


def grouped(separator, mark):
    marks = str.maketrans({",": separator, ".": mark})
    return lambda cell: cell and f"{float(cell):,}".removesuffix(".0").translate(marks)


CLEAN = saved()
WAYS = {
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "runs of spaces": saved(number=lambda c: c or "NA", delimiter="\t", quoting=csv.QUOTE_ALL)
    .replace("\t", "  \t ")
    .replace('"\n"', '" \n  "'),
    "sep line": "sep=;\n" + saved(delimiter=";"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": saved(delimiter="\t").encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "utf-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "cr cr lf": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip("\n"),
    "gzip": gzip.compress(CLEAN.encode("utf-16")),
    "decimal commas": saved(number=lambda c: c.replace(".", ","), delimiter=";"),
    "decimal commas in quotes": saved(number=lambda c: c.replace(".", ",")),
    "thousands by comma": saved(number=grouped(",", ".")),
    "thousands by point": saved(number=grouped(".", ","), delimiter=";"),
    "thousands by space": saved(number=grouped("\u00a0", ","), delimiter=";"),
    "thousands by apostrophe": saved(number=grouped("'", ".")),
    "percent": saved(number=lambda c: c and c + "%"),
    "dollars": saved(number=lambda c: c and "$" + grouped(",", ".")(c)),
    "euros": saved(number=lambda c: c and grouped(".", ",")(c) + " €", delimiter=";").encode(
        "cp1252"
    ),
    "spaces around": saved(header=[f" {name} " for name in HEADER], number=lambda c: f"  {c} "),
    "unicode minus": saved(number=lambda c: c.replace("-", "\u2212")),
    "titles": 'Incomes, by person\n"Updated",2024\n\n' + CLEAN,
    "padded titles": "Incomes,,,\n,,,\nVersion,2,,\n" + CLEAN,
    "comments": "# saved once, then again\n# in 2024\n" + CLEAN,
    "units": CLEAN.replace("rank\n", "rank\n,EUR,%,\n"),
    "one unit": CLEAN.replace("rank\n", "rank\n-,-,%,\n"),
    "long preamble": "".join(f"# line {i}\n" for i in range(500)) + CLEAN,
    "metadata table": "latitude,longitude,height,zone,offset\n1.5,2.5,30,GMT,0\n\n" + CLEAN,
    "units that are numbers": CLEAN.replace("rank\n", "rank\n,(1),(2),(3)\n"),
    "rule": CLEAN.replace("rank\n", "rank\n----,------,------,----\n"),
    "footnotes": CLEAN + '\nFootnotes:\n1,"Figures are rounded."\n',
    "total and mean": CLEAN + "Gesamtergebnis,9,9,9\nMean,1,1,1\n",
    "notes": CLEAN + "\nSource: a survey, 2024\nAll figures are rounded\n",
    "padded notes": CLEAN + ",,,\nFigures are rounded,,,\n,,,\n",
    "a note with no blank line": CLEAN + "Figures are rounded\n",
    "empty totals": CLEAN + "Total,,,\n",
    "totals": CLEAN + "Total,2108155.25,13.375,18\n",
    "blank rows": "\n\n" + CLEAN.replace("\nNA", "\n\nNA") + "\n,,,\n,,,\n\n",
    "header again": CLEAN.replace("\nNA", "\n" + ",".join(HEADER) + "\nNA"),
    "empty columns": saved([[*row, "", ""] for row in ROWS], [*HEADER, "", ""]),
    "delimiter after each row": saved([[*row, ""] for row in ROWS]),
    "margin": "".join(f",{saved([row], None)}" for row in [HEADER, *ROWS]),
    **{
        f"gaps as {word}": saved(number=lambda c, word=word: c or word)
        for word in ["NA", "N/A", "NaN", "null", "?", "..", "-", "#N/A"]
    },
}


@pytest.mark.parametrize("content", WAYS.values(), ids=WAYS)
def test_the_same_table_gives_the_same_map(tessom, content):
    tessom("train", tessom.write("clean.csv", CLEAN), "-o", "clean.som")
    tessom("train", tessom.write("saved.csv", content), "-o", "saved.som")
    assert (tessom.folder / "saved.som").read_bytes() == (tessom.folder / "clean.som").read_bytes()
    assert tessom.json("map", "saved.som", "saved.csv")["labels"] == {"name": [r[0] for r in ROWS]}


@pytest.mark.parametrize(
    "content",
    [
        saved(header=None),
        "A title\n\n" + saved(header=None),
        saved(header=["NAME", " Income", "a", "a"]),
        "".join(f"{i - 1 if i else ''},{saved([r], None)}" for i, r in enumerate([HEADER, *ROWS])),
        saved([], HEADER) + "".join(f'"{i + 1}",{saved([r], None)}' for i, r in enumerate(ROWS)),
        saved(header=["name", "2019", "2020", "2021"]),
        saved([[*r, f"0{i + 1}/02/2024"] for i, r in enumerate(ROWS)], [*HEADER, "day"]),
        saved([[*r, f"2024020{i + 1}"] for i, r in enumerate(ROWS)], [*HEADER, "day"]),
    ],
    ids=["none", "title", "repeats", "pandas index", "R names", "years", "dates", "compact dates"],
)
def test_other_headers_and_labels_give_the_same_prototypes(tessom, content):
    tessom("train", tessom.write("clean.csv", CLEAN), "-o", "clean.som")
    tessom("train", tessom.write("saved.csv", content), "-o", "saved.som")
    assert np.array_equal(tessom.prototypes("saved.som"), tessom.prototypes("clean.som"))


def test_standard_input(tessom):
    piped = json.loads(tessom("inspect", "-", "--json", input=CLEAN).stdout)
    assert piped == tessom.json("inspect", tessom.write("clean.csv", CLEAN))
    assert piped["columns"][0] == {"name": "name", "kind": "text", "missing": 0, "mean": None}
    assert piped["columns"][3] == {"name": "rank", "kind": "number", "missing": 1, "mean": 3.6}


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("x\n1,5\n2,25\n", [], "x\n1.5\n2.25\n"),
        ("1,5\n2,25\n", [], "x0,x1\n1,5\n2,25\n"),
        ("1,5\n2,25\n", ["--delimiter=;"], "x0\n1.5\n2.25\n"),
        ("x\n1\n\n3\n\n", [], "x\n1\n\n3\n"),
        ("name\nAda King\nBo Li\n", [], "name\nAda King\nBo Li\n"),
        ("y,n\nn,n\ny,y\n", [], "x0,x1\ny,n\nn,n\ny,y\n"),
        ("y,n\nn,n\ny,y\n", ["--header"], "y,n\nn,n\ny,y\n"),
        ("a,b\nc,d\n", ["--no-header"], "x0,x1\na,b\nc,d\n"),
        ("# a b\n1 2\n3 5\n", [], "a,b\n1,2\n3,5\n"),
        ("#,b\n1,2\n2,5\n", [], "#,b\n1,2\n2,5\n"),
        ("0,1\n0.5,1.5\n2.0,3.5\n", [], "0,1\n0.5,1.5\n2,3.5\n"),
        ("1,2,3\n4,5,6\n", [], "x0,x1,x2\n1,2,3\n4,5,6\n"),
        ("k,a,b\np,1,2\nq,3,4\nr,,\n", [], "k,a,b\np,1,2\nq,3,4\nr,,\n"),
        (
            "gene,0,2,8\np,1.5,2.5,0.5\nq,0.5,1.5,2.5\n",
            [],
            "gene,0,2,8\np,1.5,2.5,0.5\nq,0.5,1.5,2.5\n",
        ),
        (
            "k,400.1,402.3,404.6\np,0.5,0.2,0.9\nq,0.1,0.7,0.3\n",
            [],
            "k,400.1,402.3,404.6\np,0.5,0.2,0.9\nq,0.1,0.7,0.3\n",
        ),
        ("k,pop,pop\n,2019,2020\np,5,3\nq,1,7\n", [], "k,pop 2019,pop 2020\np,5,3\nq,1,7\n"),
        ("k,a,b\np,ND,ND\nq,1,2\nr,3,4\n", ["--missing=ND"], "k,a,b\np,,\nq,1,2\nr,3,4\n"),
        ("k,a,b\np,1,2\nGenerated power,3,4\n", [], "k,a,b\np,1,2\nGenerated power,3,4\n"),
        ("hex,r,g\n#ff0000,255,0\n#008000,0,128\n", [], "hex,r,g\n#ff0000,255,0\n#008000,0,128\n"),
        ("id,zip\n1234567890123456789,02121\n", [], "id,zip\n1234567890123456789,02121\n"),
        ("a,b\n1,2\n,\n3,4\n", [], "a,b\n1,2\n,\n3,4\n"),
        ("a,b\n1,2\n3\n4\n5\n6,7\n", [], "a,b\n1,2\n3,\n4,\n5,\n6,7\n"),
        ("t,v\na;b,1\nc;d,2\n", [], 't,v\n"a;b",1\n"c;d",2\n'),
        ('a,b\n"1,234",1\n987,2\n', [], "a,b\n1234,1\n987,2\n"),
        ("a;b\n1,234;0,5\n2,345;1\n", [], "a,b\n1.234,0.5\n2.345,1\n"),
        ("m;a\n01.2020;1,5\n10.2020;1.234\n", [], "m,a\n01.2020,1.5\n10.2020,1234\n"),
        ("m;a\n01.2020;987\n10.2020;1.234\n", ["--decimal=,"], "m,a\n01.2020,987\n10.2020,1234\n"),
        (
            "k;11.2024;12.2024;1.2025\np;8;9;3\nq;6;2;4\n",
            [],
            "k,11.2024,12.2024,1.2025\np,8,9,3\nq,6,2,4\n",
        ),
        ("01.2024,5\n02.2024,7\n", [], "x0,x1\n01.2024,5\n02.2024,7\n"),
        ("a;b\n" + "3,49;1,994\n0,5;2\n" * 5, [], "a,b\n" + "3.49,1.994\n0.5,2\n" * 5),
        ("a;b\n1.2024;1.234\n7.75;2\n", [], "a,b\n1.2024,1.234\n7.75,2\n"),
        ("a;b\n" + "0.5;1.234\n0.5;987\n" * 5, [], "a,b\n" + "0.5,1.234\n0.5,987\n" * 5),
        ("a\tb\n8.483\t1\n18.30\t2\n", [], "a,b\n8.483,1\n18.3,2\n"),
        ("a\tb\n1\t\t2\n3\t4\n5\t6\n7\t\t\t8\n", [], "a,b\n1,2\n3,4\n5,6\n7,8\n"),
        (
            "unit,geo\\time\t2004 \t2005 \nX,AT\t: c\t125 b\nX,BE\t1.250 \t9 ep\n",
            [],
            '"unit,geo\\time",2004,2005\n"X,AT",,125\n"X,BE",1.25,9\n',
        ),
        (
            '2\n1 2 "open\n3 4 b\n5 6 shut"\n',
            [],
            'x0,x1,label\n1,2,"""open"\n3,4,b\n5,6,"shut"""\n',
        ),
        ("a,b\n1,Hue".encode("cp1258"), ["--encoding=windows-1258"], "a,b\n1,Hue\n"),
        (
            "% it's a test\n@RELATION t\n@attribute 'a b' real\n@ATTRIBUTE\tk{x,y}\n\n@data\n"
            "1.250, 'it\\'s, \"so'\n% more\n?,y\n3,?\n",
            [],
            'a b,k\n1.25,"it\'s, ""so"\n,y\n3,\n',
        ),
        ("a,b\n" + "0.5,1.234\n0.5,987\n" * 5, [], "a,b\n" + "0.5,1.234\n0.5,987\n" * 5),
        ("a;b\n1,234;5\n2,345;1\n", ["--decimal=,"], "a,b\n1.234,5\n2.345,1\n"),
        ("a;b\n1,234;5\n2,345;1\n", ["--decimal=point"], "a,b\n1234,5\n2345,1\n"),
        ("a;b\n-200,0;5\n2,5;n.d.\n", ["--missing=-200,n.d."], "a,b\n,5\n2.5,\n"),
        ("a;b\n-200,0;5\n2,5;1\n", [], "a,b\n-200,5\n2.5,1\n"),
        ('7,7\n"open\na:b\n1:2\n', ["--skip=2", "--delimiter=:"], "a,b\n1,2\n"),
        ("я,b\n1,2\n".encode("cp1251"), ["--encoding=cp1251"], "я,b\n1,2\n"),
    ],
)
def test_guesses_and_the_options_that_override_them(tessom, content, options, expected):
    assert tessom("convert", tessom.write("data.csv", content), *options).stdout == expected


def test_each_guess_is_shown(tessom):
    content = "Title\n\nname;Brébeuf\na;1,5\nb;2\n\nSource: us\n".encode("cp1252")
    data = tessom.write("data.csv", content)
    for shown in [tessom("inspect", data).stdout, tessom("train", data).stderr]:
        words = " ".join(shown.split())
        for guess in ["encoding Windows-1252", "delimiter semicolon", "skipped lines 1-2"]:
            assert guess in words
        for guess in ["header line 3", "decimal comma", "footer from line 7"]:
            assert guess in words


@pytest.mark.parametrize(
    ("content", "parts"),
    [
        ('a,b\n"1,234",1\n"5,678",2\n', ["'1,234' is ambiguous", "--decimal"]),
        ("k,a,b\np,<0.1,<0.5\nq,1,2\nr,3,4\n", ["line 2", "'<0.1'"]),
        ("a,b\n<0.5,1\n<0.5,2\n" + "0.7,3\n" * 30, ["line 2", "'<0.5'"]),
        ("a\tb\n8.483\t1\n", ["'8.483' is ambiguous", "--decimal"]),
        ("month;a\n2024.01;8.483\n2024.02;987\n", ["'8.483' is ambiguous"]),
        ("time\ta\n18.30\t8.483\n19.45\t987\n", ["'8.483' is ambiguous"]),
        ("a,b\n" + "3 kg,1\n" * 9000 + "500 g,2\n", ["line 9002", "'500 g'"]),
        ("@relation t\n@attribute a real\n@data\n{0 1}\n", ["line 4", "sparse"]),
        ("a;b\n3.000;2\n", ["'3.000' is ambiguous"]),
        ("a;b\n1.234;1\n987;2\n", ["'1.234' is ambiguous", "--decimal"]),
        ("month;a\n01.2024;1.234\n02.2024;987\n", ["'1.234' is ambiguous"]),
        ("month;a\n10.2024;1.234\n10.2024;987\n", ["'1.234' is ambiguous"]),
        ("time;a\n" + "18.30;1.234\n19.45;987\n" * 5, ["'1.234' is ambiguous"]),
        ("week;a\n01.2024;1.234\n24.2024;2.100\n", ["'1.234' is ambiguous"]),
        ("period;a\n001.2024;1.234\n002.2024;2.100\n", ["'1.234' is ambiguous"]),
        ("time;a\n09.30;1.234\n18.30;2.100\n", ["'1.234' is ambiguous"]),
        ("k;01.2024;02.2024\np;8.483;987\nq;640;2.100\n", ["'01.2024': '8.483' is ambiguous"]),
        ("a;b\n1,5;1\n2,5;2\n1.2024;4\n", ["line 4", "'1.2024'", "--decimal"]),
        ("a;b\n1.5;1\n2,5;2\n3.5;4\n", ["line 3", "'2,5'", "--decimal"]),
        ('k,a\n"x\ny",1\nz,oops\nw,3\n', ["line 4 (row 2)", "'oops'", "--missing"]),
        ("k,a\nx,oops\nz,2\nw,3\n", ["line 2", "'oops'"]),
        ("a,b\n1,2\n3,4\n5,oops\n", ["line 4", "'oops'"]),
        ("a,b\n1,2\n3,4\noops,\n", ["line 4", "'oops'"]),
        ("a\n1\n2\noops\n", ["line 4", "'oops'"]),
        ("1.5,oops\n1,2\n3,4\n", ["line 1", "'oops'"]),
        ("a,b\n1,2\n3,4,5\n6,7\n", ["line 3 has 3 fields"]),
        ("a,b\n1,2\n3,4\n5", ["line 4 has fewer fields"]),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", ["line 3 has 2 fields"]),
        ('a,b\n1,2\n"3,4\n5,6\n', ["line 3 opens a quote"]),
        ("a,b\n1,2\n\0\0\0\0", ["line 3 has a zero byte"]),
        ("", ["empty"]),
        ("a,b\n", ["no rows"]),
        (gzip.compress(CLEAN.encode())[:-9], ["cut short"]),
        (b"PK\3\4\x14\0", ["workbook", "cut short"]),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ["workbook", "CSV"]),
        (b"PAR1\x15\x04", ["Parquet", "cut short"]),
    ],
)
def test_a_fault_is_named(tessom, content, parts):
    data = tessom.write("data.csv", content)
    for command in ["train", "inspect"]:
        message = tessom.error(command, data)
        assert all(part in message for part in ["data.csv", *parts]), message


@pytest.mark.parametrize(
    ("cells", "features"),
    [
        (["09.2024", "10.2024", "", "10.2024"], ["x"]),
        (["1.2024", "2.2024", "12.2023", "1.2024"], ["x"]),
        (["1.1987", "1.2013", "1.2024", "1.1950"], ["m", "x"]),  # A rate of exchange.
        (["01.2024", "05.3311", "10.2024", "07.0001"], ["m", "x"]),
    ],
)
def test_months_are_labels_and_numbers_like_them_are_not(tessom, cells, features):
    data = tessom.table("data.csv", {"m": cells, "x": [5, 3, 8, 1]})
    assert tessom.json("train", data)["features"] == features


def test_a_map_with_a_feature_that_looks_like_months_still_places_them(tessom):
    data = tessom.table("data.csv", {"m": ["1.2024", "7.5", "12.2024", "3.2024"]})
    tessom("train", data, "--size=3x2", "-o", "m.som")
    months = tessom.table("months.csv", {"m": ["01.2024", "12.2024", "03.2024"]})
    units = tessom.units("m.som", data)
    assert tessom.units("m.som", months) == [units[0], *units[2:]]


def test_a_column_with_a_stray_word_can_be_a_label(tessom):
    data = tessom.write("data.csv", "doors,mass\n2,1.5\n4,2\n5+,3\n")
    assert tessom.json("train", data, "--label=doors")["features"] == ["mass"]
    assert "doors=5+" in tessom.json("train", data, "--categorical=doors")["features"]


def test_an_unlabelled_total_gets_a_note(tessom):
    data = tessom.write("data.csv", "k,a,b\np,1,5\nq,2,3\nr,4,1\nAll,7,9\n")
    assert "the last row is the sum of the others" in tessom("inspect", data).stderr


def test_codes_are_labels_with_a_note(tessom):
    tickets = [*range(100, 130), *(f"PC {n}" for n in range(8))]
    result = tessom("train", tessom.table("data.csv", {"ticket": tickets, "x": range(50, 88)}))
    assert "line 32 (row 31), column 'ticket': 'PC 0'" in result.stderr


def test_what_only_the_end_of_a_long_file_shows(tessom):
    """Its pieces start inside quotes, and the first rows mislead about every column."""
    count = 30_000
    lines = ["note;late;decimal", *(f'"a{i}\n1;2;3\nb";;1,500' for i in range(count))]
    content = "\n".join([*lines, "é;text;0,25", *[";;"] * 50_000]).encode("cp1252")
    rows = tessom.rows("convert", tessom.write("data.csv", content))
    assert rows.pop() == {"note": "é", "late": "text", "decimal": "0.25"}
    assert rows == [{"note": f"a{i}\n1;2;3\nb", "late": "", "decimal": "1.5"} for i in range(count)]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"1," * 300_000 + b"1\n", "limit is 250000 columns"),
        (lambda: gzip.compress(b"x" * 2**24, 1) * 200, "limit for a field or a row"),
        (lambda: b'a,b\n1,2\n"' + b"x,1\n" * 2**24, "limit for a row"),
    ],
    ids=["columns", "field", "quote"],
)
def test_input_past_a_limit_is_refused_under_a_cap(tessom, make, message):
    if tessom.is_sanitized:
        pytest.skip("the sanitizers need unlimited address space")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    data = tessom.write("data.csv", make())
    assert message in tessom.error("inspect", data, "--threads=2", preexec_fn=cap)


def test_text_stays_text(tessom):
    labels = ["<script>", "</svg>", '"', "a\nb", "=1+1", "@SUM(A1)", "-5", "\x1b[2J"]
    data = tessom.table("data.csv", {"=name": labels, "+x": [1, 5, 2, 8, 3, 9, 4, 7]})
    assert "\x1b" not in tessom("inspect", data).stdout
    tessom("train", data, "-o", "m.som")
    assert tessom.json("map", "m.som", data)["labels"] == {"=name": labels}
    guarded = [f"'{label}" if label[0] in "=@" else label for label in labels]
    assert [row["'=name"] for row in tessom.rows("map", "m.som", data)] == guarded
    assert "'+x" in tessom.rows("export", "m.som")[0]
    picture = ET.fromstring(tessom("plot", "umatrix", "m.som", data, "-o", "-").stdout)
    assert "</svg>" in "".join(picture.itertext())
    assert not picture.findall(".//{*}script")


def test_published_files(tessom, real_data):
    folder = real_data / "as_published"
    for case in csv.DictReader(io.StringIO((folder / "expected.csv").read_text())):
        found = tessom.json("inspect", folder / case["file"])
        means = {c["name"]: c["mean"] for c in found["columns"] if c["kind"] == "number"}
        name = case["column"] if case["column"] in means else f"x{int(case['column']) - 1}"
        assert (found["rows"], len(means)) == (int(case["rows"]), int(case["numeric_columns"]))
        assert means[name] == pytest.approx(float(case["mean"]), rel=1e-12)
        assert tessom.json("train", folder / case["file"], "--epochs=2")["mse"] > 0


LABELS = st.text(' ,;|\t"\n.é€0123456789xyz', max_size=8).map(lambda text: f"q{text}q")
NUMBERS = st.floats(-1e9, 1e9, width=32) | st.integers(-2000, 2000)


@settings(
    max_examples=80,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    rows=st.lists(st.tuples(LABELS, NUMBERS, NUMBERS), min_size=2, max_size=12),
    delimiter=st.sampled_from(",;\t|"),
    mark=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from(["", "A title\n", "Sales, by region\n\n"]),
    footer=st.sampled_from(["", "\n\n", "\nSource: us, 2024\n"]),
)
def test_any_table_in_any_dialect(tessom, rows, delimiter, mark, encoding, line_end, title, footer):
    rows = [*rows, ("last", 0.5, 0.25)]
    body = saved(rows, ["k", "a", "b"], lambda x: repr(x).replace(".", mark), delimiter)
    content = (title + body + footer).replace("\n", line_end).encode(encoding)
    found = tessom.rows("convert", tessom.write("data.csv", content))
    assert [(row["k"], float(row["a"]), float(row["b"])) for row in found] == rows


def test_unusual_npy_files_are_read(tessom):
    values = np.arange(12.0).reshape(4, 3)
    plain = tessom.array("plain.npy", values)
    old = (tessom.folder / plain).read_bytes().replace(b"(4, 3), }  ", b"(4L, 3L), }")
    assert b"4L" in old
    names = [tessom.write("old.npy", old)]
    if EMULATED != "arm":  # This NumPy saves the long doubles of another processor.
        names.append(tessom.array("long.npy", values.astype(np.longdouble)))
    for name in names:
        assert tessom("convert", name).stdout == tessom("convert", plain).stdout
    empty = tessom.array("empty.npy", values[:0])
    assert tessom.json("train", empty, plain, empty)["rows"] == 4
    assert "empty" in tessom.error("train", empty)
