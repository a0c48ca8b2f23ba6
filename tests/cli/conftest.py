"""Runs the command line as a user would. TESSOM names the program under test."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TESSOM", ROOT / "build/release/tessom")).resolve()

# scripts/cross-test.sh sets these. PROGRAM is then a script that starts Wine or QEMU.
EMULATED = os.environ.get("TESSOM_EMULATED", "")
MISSING_MODULES = os.environ.get("TESSOM_MISSING_MODULES", "").split()
not_on_windows = pytest.mark.skipif(EMULATED == "windows", reason="Windows has no such thing")

# Before LLVM 17, the leak checker now and then crashes on the thread-local data of a loaded module.
os.environ.setdefault("ASAN_OPTIONS", "intercept_tls_get_addr=0")
# Fontconfig keeps its caches to the end.
NO_LEAK_CHECK = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}


class Tessom:
    """Each call runs in the test's own folder."""

    program = PROGRAM
    is_sanitized = "sanitize" in PROGRAM.parts

    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, **options):
        if EMULATED and "preexec_fn" in options:
            pytest.skip("the limit would fall on the emulator")
        command = [self.program, *map(str, arguments)]
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, encoding="utf-8", check=False, **options
        )
        for module in MISSING_MODULES:
            if f"tessom_{module}-" in result.stderr:
                pytest.skip(f"this build has no {module} module")
        return result

    def __call__(self, *arguments, **options):
        result = self.run(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def error(self, *arguments, **options):
        """The message of a command that must refuse."""
        result = self.run(*arguments, **options)
        assert result.returncode == 2, result.stderr
        return result.stderr[result.stderr.index("tessom: ") :]

    def rows(self, *arguments):
        """The CSV that a command prints, as dictionaries."""
        return list(csv.DictReader(io.StringIO(self(*arguments).stdout)))

    def prototypes(self, model):
        self("export", model, "-o", "prototypes.npy")
        return np.load(self.folder / "prototypes.npy")

    def units(self, model, data):
        return self.json("map", model, data)["unit"]

    def write(self, name, content):
        """Text or bytes, to a file whose name is returned."""
        data = content.encode() if isinstance(content, str) else content
        (self.folder / name).write_bytes(data)
        return name

    def table(self, name, columns):
        """A dictionary of columns, to a clean CSV file. NaN is a gap."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(columns)
        for row in zip(*columns.values(), strict=True):
            writer.writerow("" if isinstance(v, float) and np.isnan(v) else v for v in row)
        return self.write(name, text.getvalue())

    def array(self, name, values):
        np.save(self.folder / name, values)
        return name


@pytest.fixture
def tessom(tmp_path):
    return Tessom(tmp_path)


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def real_data():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("the real data sets in ../shared/data are absent")
    return folder
