"""The rules of docs/architecture.md, checked on the source."""

import re
import runpy

from conftest import PROGRAM, ROOT

LIBRARY = [
    p for top in ("include", "src") for p in (ROOT / top).rglob("*") if p.suffix in (".h", ".cpp")
]
STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')


def includes(path):
    return re.findall(r'#include "(\S+)"', path.read_text())


def test_a_folder_includes_only_those_above_it():
    order = re.findall(r"^\| `(\w+)/` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
    for path in LIBRARY:
        folder = path.relative_to(ROOT).parts[2]
        if folder != "tessom.h":
            used = {name.split("/")[1] for name in includes(path) if name.startswith("tessom/")}
            assert used <= set(order[: order.index(folder) + 1]), path


def test_the_interface_and_the_bindings_need_nothing_private():
    for path in (ROOT / "include").rglob("*.h"):
        assert all((ROOT / "include" / name).exists() for name in includes(path)), path
    for path in (ROOT / "python/bindings").iterdir():
        assert all(name.startswith("tessom/") or name == "bindings.h" for name in includes(path))


def test_the_library_names_options_by_real_ids_and_never_as_flags():
    known = set(re.findall(r"--([a-z-]+)", (ROOT / "docs/options.md").read_text()))
    for path in LIBRARY:
        strings = " ".join(STRING.findall(path.read_text()))
        assert not re.search(r'[ "(]--[a-z{]', strings), path
        assert set(re.findall(r"⟦([a-z-]+)", strings)) <= known | {"data", "inspect"}, path


def test_the_reference_is_current():
    reference = runpy.run_path(ROOT / "docs/make_options.py")["reference"]
    assert reference(PROGRAM) == (ROOT / "docs/options.md").read_text(), "run docs/make_options.py"
