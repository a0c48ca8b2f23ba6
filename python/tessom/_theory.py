"""The theory of the online rule, as experiments that can be run."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._documents import Figure
from ._messages import Progress, progress_for
from ._settings import Settings


@dataclass(frozen=True, repr=False)
class Experiment:
    """`values` is the JSON of `tessom theory`, and `experiment[name]` is one of them.

    A list of numbers is an array. A table is a list of rows, as `pandas.DataFrame` takes it.
    """

    values: dict[str, Any]
    text: str
    figure: Figure

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def __repr__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.figure.svg


def _with_arrays(value: Any) -> Any:
    is_numbers = isinstance(value, list) and value and not isinstance(value[0], dict | str)
    return np.array(value, float) if is_numbers else value


def theory(experiment: str, *, verbose: bool | Progress = False, **options: Any) -> Experiment:
    """Runs "ordering", "equilibrium", "stability", "magnification", "quantize" or "integrate".

    `options` are those of `tessom theory`, such as units=8, with `random_state` and `n_jobs`.
    """
    settings = Settings()
    settings.update({"n_jobs": None} | options)
    with progress_for(verbose, "running") as progress:
        found, text, svg = _core.theory(experiment, settings.values, progress)
    values = {name: _with_arrays(value) for name, value in json.loads(found).items()}
    return Experiment(values, text.replace("`", ""), Figure(svg))
