"""The parameters that the three estimators share."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from ._files import FilePath
from ._messages import Progress

ColumnList = str | int | Sequence[str | int] | None
Schedule = float | Sequence[float] | str | None

PARAMETERS = """
    Each parameter is the option of `tessom train` with that name, and None is its default.

    size : (columns, rows), three sides, or the units in all. Default: about 5√rows units.
    lattice : "hexagonal" (default), "square", "triangular", "cairo", "prismatic", "chain", "ring"
        or "cubic". A graph is a file, pairs of units, or {"edges": ..., "positions": ...}.
    wrap : "none" (default), "cylinder" or "torus".
    rule : "batch" (default), "online" or "growing".
    epochs, steps : passes over the rows, or single online steps.
    order : "random" or "given", for the online rule.
    sigma, rate : (start, end) or one constant. Sigma is in links, and 0 is the winner alone.
    decay : "exponential", "inverse", "linear" or "linear-residual".
    ordering_share : when "linear-residual" reaches its end.
    kernel : "gaussian", "bubble", "cut-gaussian", "epanechnikov" or "exponential".
    init : "pca", "samples", "uniform", an array with a row for each unit, a fitted SOM, or a file.
    metric : "euclidean", "manhattan", "chebyshev" or "cosine".
    spread : how readily a growing map adds units, between 0 and 1.
    scale : "auto" (default), "standard", "range", "robust", "hellinger" or "none". "auto" is
        "standard" after softening wild values and heavy tails.
    columns, categorical, ignore, label, id, log, asinh : columns, by name or by place. By default
        the numeric columns are the features, but for ids and a class, and the others are labels.
    cofactor : for `asinh`, which takes asinh(x / cofactor). Default: 1.
    weights : the column that holds each row's weight.
    column_weights : {column: weight}, or a weight for each column.
    forbid, within : polygons to stay out of, or inside: a path, GeoJSON as a dict, anything with
        `__geo_interface__`, or a list of those.
    coordinates : "planar" or "lonlat". Default: by the names of the two columns.
    method : "korresp" for a table of counts, or "kacm", "kacm1" or "kdisj" for a survey.
    clusters : "auto", "none" or a number.
    random_state : the seed. None takes one from NumPy's global generator.
    n_jobs : threads. Default: all usable cores. It never changes the result.
    memory : a budget for training, in bytes or as "256M". Rows beyond it are streamed.
    checkpoint : a file that keeps the progress, so that the same fit resumes.
    verbose : True shows a bar. A function is called with the share that is done.
"""


@dataclass(repr=False, eq=False)
class Options(BaseEstimator):  # type: ignore[misc]
    size: int | Sequence[int] | str | None = None
    _: KW_ONLY
    lattice: Any = None
    wrap: str | None = None
    rule: str | None = None
    epochs: int | None = None
    steps: int | None = None
    order: str = "random"
    sigma: Schedule = None
    rate: Schedule = None
    decay: str | None = None
    ordering_share: float = 0.5
    kernel: str = "gaussian"
    init: Any = "pca"
    metric: str = "euclidean"
    spread: float | None = None
    scale: str | None = None
    columns: ColumnList = None
    categorical: ColumnList = None
    ignore: ColumnList = None
    label: ColumnList = None
    id: ColumnList = None
    log: ColumnList = None
    asinh: ColumnList = None
    cofactor: float | None = None
    weights: str | int | None = None
    column_weights: Mapping[Any, float] | Sequence[float] | str | None = None
    forbid: Any = None
    within: Any = None
    coordinates: str | None = None
    method: str | None = None
    clusters: int | str = "auto"
    random_state: int | np.random.RandomState | np.random.Generator | None = 1
    n_jobs: int | None = None
    memory: int | str | None = None
    checkpoint: FilePath | None = None
    verbose: bool | Progress = False

    def _options(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Options)}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_clone__(self) -> Any:
        """A start that is a fitted SOM stays fitted."""
        twin = super().__sklearn_clone__()
        if isinstance(self.init, Options):
            twin.init = self.init
        return twin
