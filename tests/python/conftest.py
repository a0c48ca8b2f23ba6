"""PYTHONPATH names the package under test, and TESSOM the command that it must agree with."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("TESSOM", ROOT / "build/release/tessom")).resolve()


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "ignore::tessom.Note")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test runs in a folder of its own, which has the example files."""
    for name in ("penguins.csv", "sightings.csv", "new_zealand.wkt"):
        (tmp_path / name).symlink_to(ROOT / "examples" / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command():
    """Runs the command line, and returns its JSON."""

    def run(line):
        result = subprocess.run(
            [PROGRAM, *shlex.split(line), "--json"], capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return run


@pytest.fixture
def penguins():
    return pd.read_csv("penguins.csv")


@pytest.fixture
def rng():
    return np.random.default_rng(1)
