"""A model opens whole or not at all, and no failure costs an earlier file."""

import resource
import signal
import stat
import struct
import subprocess
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import EMULATED

SAVED = Path(__file__).parents[1] / "data"


@pytest.fixture
def model(tessom, rng):
    tessom("train", tessom.array("data.npy", rng.random((30, 2))), "--size=2x2", "-o", "m.som")
    return (tessom.folder / "m.som").read_bytes()


@pytest.mark.parametrize(
    "name", ["version-1", "version-1-regions", "version-1-cosine", "version-2"]
)
def test_a_file_of_each_version_opens_whole(tessom, name):
    model = SAVED / f"{name}.som"
    for command, expected in [(["export"], "prototypes"), (["map", SAVED / "rows.csv"], "units")]:
        found = tessom.rows(command[0], model, *command[1:])
        header, *lines = (SAVED / f"{name}-{expected}.csv").read_text().splitlines()
        assert len(found) == len(lines)
        for row, line in zip(found, lines, strict=True):
            for column, cell in zip(header.split(","), line.split(","), strict=True):
                assert row[column] == cell or float(row[column]) == pytest.approx(float(cell))


def test_every_cut_is_noticed(tessom, model):
    for length in [0, 3, 8, 20, 24, len(model) // 2, len(model) - 5, len(model) - 1]:
        message = tessom.error("export", tessom.write("cut.som", model[:length]))
        assert ("cut short" if length else "empty") in message
    assert "damaged" in tessom.error("export", tessom.write("long.som", model + b"\n"))


def test_every_altered_byte_is_noticed(tessom, model):
    for at in [*range(7, 24), *range(24, len(model), 41), len(model) - 9, len(model) - 1]:
        altered = bytearray(model)
        altered[at] ^= 0x81
        message = tessom.error("export", tessom.write("altered.som", altered))
        assert "damaged" in message or "newer" in message


def test_a_newer_version_says_so(tessom, model):
    newer = model[:8] + struct.pack("<I", 3) + model[12:]
    assert "version 3" in tessom.error("export", tessom.write("newer.som", newer))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'"columns":2', b'"columns":500000'),
        (b'"columns":2', b'"columns":-2'),
        (b'"hexagonal"', b'"graph"'),
        (b'"weight":1.0', b'"weight":0'),
        (b'"features":[', b'"features":' + b"[" * 100_000),
    ],
    ids=["huge", "negative", "no edges", "no weight", "deep"],
)
def test_a_wrong_description_with_a_right_checksum_is_refused(tessom, model, old, new):
    assert old in model
    length = struct.unpack("<I", model[12:16])[0] + len(new) - len(old)
    forged = model[:12] + struct.pack("<I", length) + model[16:-4].replace(old, new, 1)
    forged += struct.pack("<I", zlib.crc32(forged))
    assert "cannot load the model" in tessom.error("export", tessom.write("forged.som", forged))


WRITERS = [
    ["train", "data.npy", "-o", "out"],
    ["map", "m.som", "data.npy", "-o", "out"],
    ["export", "m.som", "-o", "out"],
    ["plot", "umatrix", "m.som", "-o", "out"],
    ["convert", "data.npy", "-o", "out"],
]


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_full_disk_leaves_the_earlier_file(tessom, model, command):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    tessom.write("out", "earlier")
    before = set(tessom.folder.iterdir())
    assert "cannot write out" in tessom.error(*command, preexec_fn=fill_disk)
    assert (tessom.folder / "out").read_text() == "earlier"
    assert set(tessom.folder.iterdir()) == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_kill_during_a_write_leaves_the_earlier_file(tessom, model, stop):
    tessom.array("many.npy", np.zeros((500_000, 2), np.float32))
    tessom.write("out.csv", "earlier")
    before = set(tessom.folder.iterdir())
    with subprocess.Popen(
        [tessom.program, "map", "m.som", "many.npy", "-o", "out.csv"],
        cwd=tessom.folder,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not has_written(process.pid, tessom.folder):
            assert process.poll() is None
            time.sleep(0.001)
        process.send_signal(stop)
    if EMULATED == "windows":
        time.sleep(1)  # Wine's server closes the files of a process after it ends.
    else:
        assert process.returncode == -stop
    assert (tessom.folder / "out.csv").read_text() == "earlier"
    assert set(tessom.folder.iterdir()) == before


def has_written(pid, folder):
    """Whether a file in the folder is open for writing and has data in it."""
    for link in Path(f"/proc/{pid}/fd").iterdir():
        try:
            is_writable = link.lstat().st_mode & stat.S_IWUSR
            if is_writable and link.readlink().parent == folder and link.stat().st_size > 0:
                return True
        except OSError:
            continue
    return False


def test_an_output_that_is_an_input_is_refused(tessom, model):
    (tessom.folder / "link.csv").symlink_to("data.npy")
    (tessom.folder / "twin.csv").hardlink_to(tessom.folder / "m.som")
    data = (tessom.folder / "data.npy").read_bytes()
    for command in [
        ["train", "data.npy", "-o", "./data.npy"],
        ["train", "data.npy", "--init", "m.som", "-o", "m.som"],
        ["map", "m.som", "data.npy", "-o", "link.csv"],
        ["export", "m.som", "-o", "twin.csv"],
    ]:
        assert "also an input" in tessom.error(*command)
    if EMULATED != "windows":  # Wine cannot tell which file Linux has opened for it.
        with (tessom.folder / "data.npy").open("rb") as stream:
            assert "also an input" in tessom.error("train", "-", "-o", "data.npy", stdin=stream)
    assert (tessom.folder / "data.npy").read_bytes() == data
    assert (tessom.folder / "m.som").read_bytes() == model


def test_a_path_that_cannot_be_written_fails_before_the_work(tessom):
    assert "cannot write no/m.som" in tessom.error("train", "absent.csv", "-o", "no/m.som")
