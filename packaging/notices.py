"""Writes the licences of the libraries that tessom's programs hold: packaging/notices.py FOLDER"""

import json
import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path

BUILD = Path(__file__).resolve().parents[1] / "build"
SOURCES = BUILD / "sources"
ONLY_FOR_TESTS = {"googletest", "rapidcheck"}


def write_debian_notices(folder: Path) -> None:
    """For the libraries that are linked into the programs."""
    notices = {path.parts[-3]: path for path in SOURCES.glob("*/debian/copyright")}
    notices |= {path.parts[-2]: path for path in SOURCES.glob("headers/usr/share/doc/*/copyright")}
    for name, notice in notices.items():
        if name not in ONLY_FOR_TESTS:
            shutil.copy(notice, folder / f"{name}.txt")
    shutil.copytree(SOURCES / "common-licenses", folder / "common-licenses", dirs_exist_ok=True)
    (folder / "SOURCES.txt").write_text(
        "These are the versions. On Debian 12, `apt-get source NAME=VERSION` gives each source.\n\n"
        + (SOURCES / "versions.txt").read_text()
    )


def write_nanobind_notices(folder: Path) -> None:
    nanobind = distribution("nanobind")
    (folder / "nanobind.txt").write_text(nanobind.read_text("licenses/LICENSE") or "")
    header = nanobind.locate_file("nanobind/ext/robin_map/include/tsl/robin_map.h").read_text()
    (folder / "robin-map.txt").write_text(header[: header.index("*/")])


def write_conda_notices(folder: Path) -> None:
    """For the libraries of the modules."""
    for path in BUILD.glob("portable/*/conda-meta/*.json"):
        package = json.loads(path.read_text())
        licences = Path(package["extracted_package_dir"]) / "info/licenses"
        if path.parts[-3] in ("pango", "netcdf") and licences.is_dir():
            shutil.copytree(licences, folder / "conda-forge" / path.stem, dirs_exist_ok=True)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    write_debian_notices(Path(sys.argv[1]))
