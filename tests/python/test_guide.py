"""The guide's examples, and the files that must agree with the build."""

import ast
import re
import tomllib
from pathlib import Path

import matplotlib
import pytest

import tessom
from tessom import _core

ROOT = Path(__file__).resolve().parents[2]


def blocks_of(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    "page", ["docs/python.md", "docs/large-data.md", "docs/dissimilarities.md", "README.md"]
)
def test_the_examples_run_in_order(page):
    matplotlib.use("agg")
    text = (ROOT / page).read_text(encoding="utf-8")
    examples = blocks_of(page, "python")
    assert examples
    names = {}
    for example in examples:
        exec(example, names)

    # The last column of the table that translates other tools' calls.
    table = text.partition("## From other tools")[2].partition("\n## ")[0]
    for call in re.findall(r"\| `([^`|]*)` \|$", table, re.MULTILINE):
        exec(call, names)


def run_commands_of(page, command):
    """The JSON of each subcommand's last run."""
    lines = re.findall(r"^tessom ([^#\n]*)", "".join(blocks_of(page, "sh")), re.MULTILINE)
    assert lines
    return {line.split()[0]: command(line) for line in lines}


@pytest.fixture
def first_page(command):
    Path("new.csv").write_text(blocks_of("docs/index.md", "csv")[0], encoding="utf-8")
    return run_commands_of("docs/index.md", command)


def test_the_first_page_finds_what_it_says(first_page):
    trained, placed = first_page["train"], first_page["map"]
    assert (trained["size"], trained["clusters"], trained["stable_clusters"]) == ("12x8", 3, 3)
    assert placed["cluster"][:2] == [0, 1]
    assert placed["misfit"][2] == pytest.approx(9.1, abs=0.5)


@pytest.mark.usefixtures("first_page")
@pytest.mark.parametrize("page", ["clusters", "figures", "formats", "measures", "training"])
def test_a_guides_commands_run_after_the_first_page(page, command):
    run_commands_of(f"docs/{page}.md", command)


def test_the_guide_to_groups_and_time(command):
    Path("examples").symlink_to(ROOT / "examples")
    assert len(run_commands_of("docs/groups-and-time.md", command)["summarize"]["moves"]) == 13


def test_the_stubs_name_all_that_the_module_has():
    def require_same(body, holder):
        declared = {getattr(node, "target", node) for node in body}
        names = {getattr(node, "name", None) or getattr(node, "id", "_") for node in declared}
        assert {n for n in names if n[0] != "_"} == {n for n in dir(holder) if n[0] != "_"}

    stubs = ast.parse((ROOT / "python/tessom/_core.pyi").read_text()).body
    require_same(stubs, _core)
    for node in stubs:
        if isinstance(node, ast.ClassDef):
            require_same(node.body, getattr(_core, node.name))


def test_the_package_has_the_librarys_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert tessom.__version__ == project["version"]


def test_the_parameters_are_the_options_of_the_schema():
    parameters = set(tessom.SOM().get_params()) - {"output", "verbose", "sheet", "variable"}
    assert parameters == {name for name, *_ in _core.training_schema()}
