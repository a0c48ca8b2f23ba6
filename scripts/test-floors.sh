#!/usr/bin/env bash
# Builds the Python package and runs its tests with the lowest version of each package that
# pyproject.toml allows. It needs the lowest Python that pyproject.toml allows, too.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh python
venv=$PWD/build/floors
python3 -m venv --clear "$venv"
pip=("$venv/bin/pip" --quiet --disable-pip-version-check)

"$venv/bin/python" - >"$venv/floors.txt" <<'PYTHON'
import sys
import tomllib

with open("pyproject.toml", "rb") as file:
    toml = tomllib.load(file)
project = toml["project"]
if project["requires-python"] != ">={}.{}".format(*sys.version_info):
    sys.exit(f"python3 must be the lowest that is allowed: {project['requires-python']}")
extras = project["optional-dependencies"].values()
for requirement in sum(extras, toml["build-system"]["requires"] + project["dependencies"]):
    print(requirement.replace(">=", "=="))
PYTHON

# The newest frame libraries do not work with those, so they are taken at their lowest too.
grep -E '^(pandas|polars|pyarrow)' tests/python/requirements.txt | sed 's/>=/==/' >>"$venv/floors.txt"
"${pip[@]}" install --requirement "$venv/floors.txt" --requirement tests/python/requirements.txt
"${pip[@]}" install --no-build-isolation --no-deps --config-settings=build-dir=build/floors-wheel .
echo "Testing with $(xargs <"$venv/floors.txt")"
PYTHONPATH='' TESSOM=$venv/bin/tessom "$venv/bin/pytest" --numprocesses auto tests/python
