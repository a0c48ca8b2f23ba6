"""Nothing is lost, and nothing is shown that its owner would not expect."""

import os
import pty
import shlex
import subprocess

import numpy as np
import pytest
from conftest import not_on_windows

TABLE = "a,b\n1,2\n3,5\n4,1\n"


@pytest.fixture
def data(tessom):
    tessom("train", tessom.write("d.csv", TABLE), "-o", "m.som", "--report", "r.html")
    return "d.csv"


def shell(tessom, line):
    line = line.replace("tessom", shlex.quote(str(tessom.program)))
    return subprocess.run(
        ["bash", "-c", line], cwd=tessom.folder, capture_output=True, text=True, check=True
    )


@pytest.mark.parametrize(
    ("command", "name", "like"),
    [
        ("train d.csv -o", "part1.csv", "d.csv"),
        ("train d.csv -o", "part1", "d.csv"),
        ("train d.csv -o", "named.som", "d.csv"),
        ("train d.csv --report", "part1", "d.csv"),
        ("train d.csv --checkpoint", "other", "m.som"),
        ("map m.som d.csv -o", "other.som", "m.som"),
        ("map m.som d.csv -o", "other", "m.som"),
        ("map m.som d.csv -o", "part1.csv", "d.csv"),
        ("export m.som -o", "part1.csv", "d.csv"),
        ("convert d.csv -o", "other.csv", "m.som"),
        ("plot umatrix m.som -o", "page", "r.html"),
        ("report m.som d.csv -o", "other", "m.som"),
    ],
)
def test_a_file_of_another_kind_is_never_replaced(tessom, data, command, name, like):
    content = (tessom.folder / like).read_bytes()
    assert name in tessom.error(*command.split(), tessom.write(name, content))
    assert (tessom.folder / name).read_bytes() == content


def test_a_name_of_another_kind_is_refused_and_the_same_kind_is_replaced(tessom, data):
    assert "name of a table" in tessom.error("train", data, "-o", "new.csv")
    assert "name of a model" in tessom.error("map", "m.som", data, "-o", "new.som")
    for line in (
        "train d.csv -o model --report page",
        "map m.som d.csv -o units.csv",
        "map m.som d.csv -o units.bm",
        "export m.som -o prototypes.npy",
        "export m.som -o prototypes.cod",
        "export m.som -o prototypes.geojson",
        "convert d.csv -o clean.csv",
        "plot umatrix m.som -o figure",
    ):
        tessom(*line.split())
        tessom(*line.split())


@pytest.mark.parametrize("ending", ["2>&1 | true", "2>/dev/full", "2>&-", ">/dev/full || true"])
def test_results_are_saved_though_nothing_can_be_printed(tessom, data, ending):
    shell(tessom, f"(sleep 0.1; tessom train d.csv -o new.som --report new.html) {ending}")
    assert (tessom.folder / "new.som").read_bytes() == (tessom.folder / "m.som").read_bytes()
    assert (tessom.folder / "new.html").read_text().endswith("</html>\n")


@pytest.mark.parametrize("path", ["/dev/fd/1 >>", "/dev/stdout >>", "/proc/self/fd/3 3>>"])
@not_on_windows
def test_an_open_descriptor_is_appended_to(tessom, data, path):
    shell(tessom, f"echo first > log; tessom convert d.csv -o {path} log")
    assert (tessom.folder / "log").read_text() == "first\n" + TABLE


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
@not_on_windows
def test_a_replaced_file_keeps_its_owner(tessom, data):
    os.chown(tessom.folder / "m.som", 1234, 5678)
    tessom("train", data, "-o", "m.som")
    status = (tessom.folder / "m.som").stat()
    assert (status.st_uid, status.st_gid) == (1234, 5678)


def test_a_report_holds_only_what_its_author_would_expect(tessom, rng):
    folder = tessom.folder / "secret-client"
    folder.mkdir()
    columns = {
        "email": [f"p{i}@example.com" for i in range(60)],
        "story": [f"told us a private thing {i}" for i in range(60)],
        "name": [f"person {i}" for i in range(60)],
        "remarks": [f"private {i}" if i % 3 else i for i in range(60)],
        "team": ["red-team", "blue-team"] * 30,
        "salary": rng.random(60),
        "age": np.append(rng.random(59), np.nan),
    }
    data = folder / tessom.table(folder / "staff.csv", columns)

    def shown(*arguments):
        summary = tessom(*arguments, folder / "r.html").stderr
        page = (folder / "r.html").read_text()
        assert "secret-client" not in page
        assert tessom.folder.name not in page
        words = ("person 7", "@example.com", "private", "red-team")
        return [word for word in words if word in page], summary.split("; holds the features and ")[
            1
        ]

    assert shown("train", data, "--report") == (["person 7", "red-team"], "name, team\n")
    named = ("train", data, "--columns=salary,age", f"--output={folder}/m.som")
    assert shown(*named, "--report") == ([], "no other column\n")
    assert shown("report", folder / "m.som", data, "-o") == ([], "no other column\n")
    assert shown(*named, "--label=email", "--report") == (["@example.com"], "email\n")


@not_on_windows
def test_control_characters_never_reach_the_terminal(tessom):
    data = tessom.write("d\x1b[2J.csv", "a\x9b,b,k\n1,2,x\x1b[31m\n3,5,y\x07\n4,1,y\x9b\n")
    for command in (
        ["train", data, "-o", "m\x1b.som"],
        ["inspect", data],
        ["inspect", data, "--json"],
        ["map", "m\x1b.som", data],
        ["convert", data],
        ["compare", data, "--folds=2", "--size=2x1", "--lattice=square"],
        ["train", "absent\x1b[2J"],
        ["train", data, "--\x1b[2J"],
    ):
        screen, terminal = pty.openpty()
        result = subprocess.run(
            [tessom.program, *command],
            cwd=tessom.folder,
            stdout=terminal,
            stderr=subprocess.PIPE,
            check=False,
        )
        os.write(terminal, b".")
        text = (os.read(screen, 65536) + result.stderr).decode()
        os.close(screen)
        os.close(terminal)
        assert "\\u00" in text
        assert not set(text) & set("\x1b\x07\x9b")
    assert "x\x1b[31m" in tessom("convert", data).stdout


def test_too_large_a_report_is_refused_before_the_data_is_read(tessom):
    for size in ("201x200", "50000"):
        assert "limit for a report" in tessom.error(
            "train", "absent.csv", "--size", size, "--report=r.html"
        )


def test_the_command_that_compare_prints_runs(tessom, rng):
    tessom.table("-d.csv", {"a": rng.random(30), "b": rng.random(30)})
    found = tessom("compare", "--json", "--folds=2", "--lattice=square", "--", "-d.csv").stdout
    shell(tessom, found.split('"command":"')[1].split('"')[0])
    assert (tessom.folder / "map.som").exists()


def test_standard_input_is_read_from_where_it_stands(tessom):
    tessom.write("d.csv", "x,y\n" + TABLE)
    assert shell(tessom, "(read x; tessom convert -) < d.csv").stdout == TABLE


def test_an_array_that_is_rewritten_during_the_run_is_an_error(tessom, rng):
    data = tessom.array("d.npy", rng.random((50, 2)))
    os.mkfifo(tessom.folder / "more.csv")
    command = [tessom.program, "train", data, "more.csv"]
    with subprocess.Popen(command, cwd=tessom.folder, stderr=subprocess.PIPE, text=True) as run:
        with (tessom.folder / "more.csv").open("w") as pipe:  # It opens once the array is read.
            with (tessom.folder / data).open("r+b") as array:
                array.seek(200)
                array.write(bytes(80))
            os.utime(tessom.folder / data, (1, 1))
            pipe.write("x0,x1\n1,2\n")
        assert "d.npy was changed" in run.stderr.read()
    assert run.returncode == 2
