"""The parameters that the three estimators share."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from ._files import FilePath
from ._messages import Progress
from ._settings import SCHEMA

ColumnList = str | int | Sequence[str | int] | None
Schedule = float | Sequence[float] | str | None

_INDENTS: dict[str, Any] = {"initial_indent": " " * 4, "subsequent_indent": " " * 8}
_DESCRIPTIONS = "\n".join(
    textwrap.fill(f"{name} : {option.description}.", 100, **_INDENTS)
    for name, option in SCHEMA.items()
)
PARAMETERS = f"""
{_DESCRIPTIONS}
    sheet : The name of a workbook's sheet, or a list of names. Default: the one with the table.
    variable : Of a NetCDF file or an xarray object: a name or several, or "z:500" for one level.
    verbose : True shows a bar. A function is called with the share that is done.

    None stands for a default, but for `random_state` it takes a seed from NumPy's global generator.
    `size` may be (columns, rows), and `sigma` and `rate` (start, end). Columns are given by name or
    by place, and `column_weights` as a dict or a list. Wherever a file is taken, so is an object: a
    graph as pairs of units or {{"edges": ..., "positions": ...}}; a start as an array or a fitted
    SOM; polygons as GeoJSON in a dict, anything with `__geo_interface__`, or a list of those.
    `layer` may be a dict from each name to its columns, or to a dict of "columns", "metric" and
    "weight".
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
    sheet: str | Sequence[str] | None = None
    verbose: bool | Progress = False
    min_cluster: int | None = None
    refine: bool | str | None = None
    quick: bool | str | None = None
    layer: Mapping[str, Any] | Sequence[str] | str | None = None
    target: ColumnList = None
    target_type: str | None = None
    logicle: ColumnList = None
    logicle_width: float | None = None
    marker_scale: str | None = None
    compensate: bool | str | None = None
    variable: str | Sequence[str] | None = None

    def _options(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Options)}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        is_precomputed = self.metric == "precomputed"
        tags.input_tags.allow_nan = tags.input_tags.sparse = not is_precomputed
        tags.input_tags.three_d_array = not is_precomputed
        tags.input_tags.pairwise = tags.input_tags.positive_only = is_precomputed
        return tags

    def __sklearn_clone__(self) -> Any:
        """A start that is a fitted SOM stays fitted."""
        twin = super().__sklearn_clone__()
        if isinstance(self.init, Options):
            twin.init = self.init
        return twin
