"""Makes a wheel need nothing from the system: packaging/repair.py WHEEL FOLDER

It adds the modules' libraries, a font and the licences.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from notices import SOURCES, write_conda_notices, write_debian_notices, write_nanobind_notices

EVERY_LINUX_HAS = re.compile(r"lib(c|m|dl|rt|pthread|resolv|util|gcc_s|stdc\+\+)\.so")


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def bundle(module: Path, folder: Path) -> None:
    """Copies what a Linux module loads, under names that no other library has.

    auditwheel would leave out GLib and X11, which small containers lack and old systems have in
    too old a version.
    """
    loaded = dict(re.findall(r"(\S+) => (/\S+)", run("ldd", module)))
    suffix = module.name.split("-")[0]
    names = {
        name: name.replace(".so", f"-{suffix}.so")
        for name in loaded
        if not EVERY_LINUX_HAS.match(name)
    }
    folder.mkdir(exist_ok=True)
    copies = [shutil.copy(loaded[name], folder / names[name]) for name in names]
    replacements = [word for pair in names.items() for word in ("--replace-needed", *pair)]
    for copy in copies:
        run("strip", "--strip-unneeded", copy)
        run("patchelf", "--set-soname", Path(copy).name, copy)
    for library in (module, *copies):
        run("patchelf", *replacements, library)
        run("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/../{folder.name}", library)


def bundle_for_linux(root: Path) -> None:
    package = root / "tessom"
    for name in ("netcdf", "renderer"):
        bundle(next(package.glob(f"tessom_{name}-*")), root / "tessom.libs")
    # The compiler adds a folder of its own to the paths that are searched.
    run("patchelf", "--set-rpath", "$ORIGIN", next(package.glob("tessom_arrow-*")))
    run("patchelf", "--remove-rpath", *package.glob("_core*.so"), *root.glob("*.data/scripts/*"))


def add_font(folder: Path) -> None:
    folder.mkdir()
    shutil.copy(Path(__file__).with_name("fonts.conf"), folder)
    for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
        shutil.copy(SOURCES / "headers/usr/share/fonts/truetype/dejavu" / name, folder)


def repair(wheel: Path, destination: Path, work: Path) -> None:
    system = wheel.stem.split("-")[-1].split("_")[0]
    if system == "macosx":
        run("delocate-wheel", "--wheel-dir", work, wheel)
        wheel = next(work.glob("*.whl"))
    run(sys.executable, "-m", "wheel", "unpack", "--dest", work / "unpacked", wheel)
    root = next((work / "unpacked").iterdir())

    notices = next(root.glob("*.dist-info")) / "licenses/libraries"
    notices.mkdir(parents=True, exist_ok=True)
    write_debian_notices(notices)
    write_nanobind_notices(notices)
    if system != "win":
        write_conda_notices(notices)
        add_font(root / "tessom/fonts")

    if system == "linux":
        bundle_for_linux(root)
        run(sys.executable, "-m", "wheel", "pack", "--dest-dir", work, root)
        # It fails if anything needs a later glibc, and otherwise only changes the tag.
        machine = wheel.stem.split("linux_")[-1]
        tag = ["--only-plat", "--plat", f"manylinux_2_28_{machine}"]
        run("auditwheel", "repair", *tag, "--wheel-dir", destination, work / wheel.name)
    else:
        run(sys.executable, "-m", "wheel", "pack", "--dest-dir", destination, root)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        repair(Path(sys.argv[1]), Path(sys.argv[2]), Path(scratch))
