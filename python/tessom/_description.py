"""The parameters that a map was trained with, from the description in its model file."""

import json
from itertools import islice
from typing import Any

import numpy as np

from . import _core
from ._settings import REGIONS, value_of


def _of_lattice(lattice: dict[str, Any]) -> dict[str, Any]:
    kind = lattice["kind"]
    if kind == "graph":
        keys = ["edges"] if lattice["uses_paths"] else ["edges", "positions"]
        return {"lattice": {key: lattice[key] for key in keys}}
    sides = (lattice["columns"], lattice["rows"], lattice["layers"])
    if kind in ("chain", "ring"):
        return {"lattice": kind, "size": sides[0] * sides[1]}
    return {"lattice": kind, "size": sides[: 3 if kind == "cubic" else 2], "wrap": lattice["wrap"]}


def _of_training(training: dict[str, Any]) -> dict[str, Any]:
    parameters = {name: value_of(name, value) for name, value in training.items()}
    parameters["random_state"] = parameters.pop("seed")
    if parameters["init"] == "file":
        del parameters["init"]
    return parameters


def _of_preparation(preparation: dict[str, Any]) -> dict[str, Any]:
    features = preparation["features"]
    parameters = {
        "scale": preparation["scaling"],
        "columns": list(dict.fromkeys(each["column"] for each in features)),
        "categorical": list(dict.fromkeys(f["column"] for f in features if "category" in f)),
        "log": [each["column"] for each in features if "log_shift" in each],
        "asinh": [each["column"] for each in features if "cofactor" in each],
        "cofactor": next((each["cofactor"] for each in features if "cofactor" in each), None),
        "logicle": [each["column"] for each in features if "logicle" in each],
        "logicle_width": next((f["logicle"]["width"] for f in features if "logicle" in f), None),
        "column_weights": {f["column"]: f["weight"] for f in features if f["weight"] != 1},
        "label": preparation["labels"],
        "id": preparation["ids"],
        "weights": preparation.get("weights"),
    }
    if any("channel" in each for each in features):
        parameters["marker_scale"] = "linear"  # The lists above name all that are not.
        if not any("compensation" in each for each in features):
            parameters["compensate"] = "off"
    if "layers" in preparation:
        rest = iter(features)
        parameters["layer"] = {
            layer["name"]: {
                "columns": list(
                    dict.fromkeys(f["column"] for f in islice(rest, layer["features"]))
                ),
                "metric": layer["metric"],
                "weight": layer["weight"],
            }
            for layer in preparation["layers"]
        }
        del parameters["columns"]
    return {name: value for name, value in parameters.items() if value or value == 0}


def _of_geography(geography: dict[str, Any]) -> dict[str, Any]:
    parameters = {"coordinates": geography["coordinates"]}
    for name in REGIONS:
        polygons = [[np.reshape(r, (-1, 2)).tolist() for r in rings] for rings in geography[name]]
        if polygons:
            parameters[name] = {"type": "MultiPolygon", "coordinates": polygons}
    return parameters


def parameters_of(trained: _core.Map) -> dict[str, Any]:
    description = json.loads(trained.description())
    parameters = _of_training(description["training"])
    if parameters.get("rule") == "growing":
        parameters["size"] = len(trained.positions())
    else:
        parameters |= _of_lattice(description["lattice"])
    parameters |= _of_preparation(description["preparation"])
    if target := trained.target():
        columns, classes, _ = target
        parameters |= {"target": columns, "target_type": "classes" if classes else "numbers"}
        if labels := [each for each in parameters.pop("label") if each not in columns]:
            parameters["label"] = labels
    if "categories" in description:
        parameters["method"] = description["categories"]["method"]
        parameters.pop("categorical", None)
    if parameters["metric"] == "precomputed":
        del parameters["columns"]
    if "geography" in description:
        parameters |= _of_geography(description["geography"])
    return parameters
