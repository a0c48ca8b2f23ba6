"""Which way of training suits the data best."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

import numpy as np

from . import _core
from ._documents import Figure
from ._inputs import training_table
from ._messages import Progress, progress_for
from ._options import Options
from ._settings import SCHEMA, Settings, threads_for, type_of, value_of
from ._som import SOM, Floats

# A list given for a parameter of one of these types is its one value.
_GATHERED = ("column", "columns", "column_weights", "regions")


@dataclass(frozen=True)
class Comparison:
    """What `tessom compare` finds.

    scores : {candidate: {measure: its value on each fold's held-out rows}}
    means : {measure: {candidate: the mean of those}}, as `pandas.DataFrame` takes it.
    tests : {measure: {"friedman_p": ..., "pairs": [{"a", "b", "corrected_p_adjusted", ...}]}}
    best : the name of the candidate to use, and `estimator` is it, ready to fit.
    differs : whether any difference is real.
    """

    best: str
    differs: bool
    advice: str
    estimator: SOM
    intrinsic_dimension: float
    scores: dict[str, dict[str, Floats]] = field(repr=False)
    tests: dict[str, Any] = field(repr=False)
    figure: Figure = field(repr=False)

    @property
    def means(self) -> dict[str, dict[str, float]]:
        means: dict[str, dict[str, float]] = {}
        for name, measures in self.scores.items():
            for measure, folds in measures.items():
                known = folds[~np.isnan(folds)]
                means.setdefault(measure, {})[name] = float(known.mean()) if len(known) else np.nan
        return means

    def _repr_svg_(self) -> str:
        return self.figure.svg


def _recommended(chosen: list[tuple[str, str]], settings: Settings) -> dict[str, Any]:
    parameters = {}
    for option, text in chosen:
        name = next(name for name, each in SCHEMA.items() if each.id == option)
        is_given = (name, text) in settings.originals
        parameters[name] = settings.originals[name, text] if is_given else value_of(name, text)
    return parameters


def compare(
    X: Any,
    *,
    folds: int | None = None,
    repeats: int | None = None,
    smoothing: Literal["equal", "as-given"] | None = None,
    tune: bool | Literal["order", "mse"] = False,
    evaluations: int | None = None,
    measures: str | Sequence[str] | None = None,
    neighbours: int | None = None,
    sample: int | None = None,
    n_jobs: int | None = None,
    verbose: bool | Progress = False,
    **parameters: Any,
) -> Comparison:
    """Cross-validates every combination of `parameters`, which are those of SOM.

    A list gives candidates, and a tuple is one value: `size=[(6, 6), (10, 10)]`. With no lists,
    the candidates are the lattices. Each kind gets the sigma that smooths it as much as the others,
    unless `smoothing="as-given"`. `tune` also searches for a better sigma and rate in each fold.
    """
    known = {each.name for each in fields(Options)} - {
        "clusters",
        "min_cluster",
        "memory",
        "checkpoint",
    }
    if unknown := sorted(set(parameters) - known):
        raise TypeError(f"compare() got an unexpected keyword argument {unknown[0]!r}")
    table, names = training_table(X, parameters, None, threads_for(n_jobs))
    reading = {name: parameters.pop(name, None) for name in ("sheet", "variable")}
    settings = Settings(names)
    with progress_for(verbose, "comparing") as progress:
        for name, value in parameters.items():
            lists_candidates = isinstance(value, list) and type_of(name) not in _GATHERED
            for each in value if lists_candidates else [value]:
                settings.add(name, each)
        settings.update({"folds": folds, "repeats": repeats, "evaluations": evaluations})
        settings.update({"smoothing": smoothing})
        settings.update({"measures": measures, "neighbours": neighbours, "sample": sample})
        settings.update({"n_jobs": n_jobs, "tune_for": "order" if tune is True else tune or None})
        text, svg, chosen = _core.compare(table, settings.values, progress)
    found = json.loads(text)
    advice = found["recommendation"]
    return Comparison(
        best=advice["name"],
        differs=advice["differs"],
        advice=advice["text"],
        estimator=SOM(**_recommended(chosen, settings), n_jobs=n_jobs, **reading),
        intrinsic_dimension=found["intrinsic_dimension"] or np.nan,
        scores={
            each["name"]: {name: np.array(values, float) for name, values in each["folds"].items()}
            for each in found["candidates"]
        },
        tests=found["tests"],
        figure=Figure(svg),
    )
