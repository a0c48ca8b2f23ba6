"""Whatever is given as X, as a table to train on or to place on a map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._cells import Part, as_text, part_of_vector
from ._columns import Columns, checked_weights, columns_of, is_anndata, opened
from ._fields import fields_table, is_fields
from ._files import Sheets, is_file, table_in_file
from ._frames import Frame, part_of_column
from ._messages import Error, warn
from ._settings import listed, type_of

CLASSES = "(label)"


@dataclass(frozen=True)
class Layout:
    """The columns that a map was trained on."""

    names: list[str]
    has_names: bool
    features: list[str]  # Those that the map uses.
    is_whole: bool = True  # A model file does not record the columns that it does not use.


@dataclass(frozen=True)
class Targets:
    """An estimator's `y`, as columns to put beside those of X."""

    table: _core.Table
    classes: list[str]  # Empty for numbers.
    smoothing: float | None


def layout_of(trained: _core.Map, names: list[str] | None = None) -> Layout:
    """Without `names`, it is as much as a model file tells."""
    features, has_names = trained.feature_columns(), trained.has_names()
    if names or has_names or not all(name[1:].isdecimal() for name in features):
        return Layout(names or features, has_names, features)
    width = min(max(int(name[1:]) for name in features), 250_000) + 1
    return Layout([f"x{k}" for k in range(width)], False, features, width == len(features))


def _refuse_weights_for_file(sample_weight: Any) -> None:
    if sample_weight is not None:
        raise Error("a file takes no sample_weight; name one of its columns with `weights`")


def _names_among(columns: Sequence[Any]) -> list[str]:
    return [each for each in columns if isinstance(each, str)]


def _named_columns(parameters: Mapping[str, Any]) -> list[Any]:
    lists = [name for name in parameters if type_of(name) in ("column", "columns")]
    return [each for name in lists if name != "ignore" for each in listed(parameters[name])]


def _annotate(columns: Columns, X: Any, names: Sequence[Any]) -> None:
    """Adds those of an AnnData's `obs` that are among the names."""
    obs = Frame(X.obs)
    for place, key in enumerate(obs.keys):
        if key in names:
            columns.add(str(key), part_of_column(obs.column(place)))


def _columns_in_use(parameters: Mapping[str, Any]) -> list[str]:
    """Empty if any may be needed, or if one is given by its place."""
    if parameters.get("columns") is None or parameters.get("method") or parameters.get("layer"):
        return []
    named = _named_columns(parameters)
    return named if len(_names_among(named)) == len(named) else []


def _add_labels(columns: Columns, further: Mapping[str, Any] | None) -> None:
    for name, cells in (further or {}).items():
        if np.shape(cells) != (columns.rows,):
            option = name.strip("()")
            raise Error(f"`{option}` must name a column, or label each of X's {columns.rows} rows")
        values = np.asarray(cells)
        if hasattr(cells, "coords"):  # The items of xarray's arrays are arrays too.
            cells = values
        is_text = name == CLASSES or values.dtype.kind not in "iuf"
        columns.add(
            name, Part("text", as_text(list(cells))) if is_text else part_of_vector(values, True)
        )


def _beside(
    table: _core.Table, sample_weight: Any, further: Mapping[str, Any] | None = None
) -> _core.Table:
    if sample_weight is None and not further:
        return table
    more = Columns(table.rows, [])
    _add_labels(more, further)
    return table.with_columns(more.table(checked_weights(sample_weight, table.rows)))


def training_table(
    X: Any, parameters: Mapping[str, Any], sample_weight: Any = None, threads: int = 0
) -> tuple[_core.Table, list[str]]:
    """Also gives X's own columns."""
    ignored = listed(parameters.get("ignore"))
    variables = [name for each in listed(parameters.get("variable")) for name in each.split(",")]
    if is_fields(X):
        table = fields_table(X, variables, threads)
        return _beside(table, sample_weight), table.names()
    if is_file(X):
        _refuse_weights_for_file(sample_weight)
        spelled = _names_among(
            listed(parameters.get("categorical")) + listed(parameters.get("target"))
        )
        only = _columns_in_use(parameters)
        table = table_in_file(
            X, parameters.get("sheet"), spelled, only, _names_among(ignored), variables
        )
        return table, table.names()
    columns = columns_of(X, ignored=ignored)
    if is_anndata(X):
        _annotate(columns, X, _names_among(_named_columns(parameters)))
    table = columns.table(checked_weights(sample_weight, columns.rows), threads)
    for note in table.notes:
        warn(note)
    return table, table.names()[: columns.width]


def _name_by_place(columns: Columns, layout: Layout) -> None:
    width = columns.width
    if width == len(layout.names):
        columns.names = layout.names if layout.has_names else None
    elif width == len(layout.features):
        columns.names = layout.features
    elif layout.is_whole or width < len(layout.names):
        raise Error(
            f"X has {width} features, but SOM is expecting {len(layout.names)} features as input"
        )


def _abridged(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:8])) + (" and so on" if len(names) > 8 else "")


def placed_table(
    X: Any,
    trained: _core.Map,
    layout: Layout,
    sample_weight: Any = None,
    labels: bool = False,
    threads: int = 0,
    further: Mapping[str, Any] | None = None,
    sheet: Sheets = None,
) -> _core.Table:
    """Columns match by name where both sides have names, and otherwise by their order.

    With `labels`, the columns that are not features come too, and so does a pandas index.
    `further` are more columns by their names, each with a label for each row.
    """
    if is_fields(X):
        table = fields_table(X, _core.variables_of(trained), threads)
        return _beside(table, sample_weight, further)
    if is_file(X):
        if further:
            option = next(iter(further)).strip("()")
            raise Error(f"with a file, `{option}` must name one of its columns")
        _refuse_weights_for_file(sample_weight)
        in_use = trained.columns_to_place() if layout.has_names and not labels else []
        return table_in_file(X, sheet, trained.spelled(), in_use, (), _core.variables_of(trained))
    X = opened(X)
    only = layout.features if layout.has_names and not labels else None
    columns = columns_of(X, only, trained.ignored())
    if is_anndata(X):
        _annotate(columns, X, list(X.obs) if labels else layout.features)
    numbered = [] if layout.has_names else [f"x{name}" for name in columns.names or ()]
    if numbered and sorted(numbered) == sorted(layout.names):  # Perhaps in another order.
        columns.names = numbered
    elif columns.names is None or (not layout.has_names and columns.width == len(layout.names)):
        is_named = columns.names is not None
        _name_by_place(columns, layout)
        if layout.has_names and not columns.is_sparse:
            warn(f"X has no column names, so they are taken to be {_abridged(columns.names or [])}")
        elif is_named:
            warn("the map was fitted without column names, so X's columns are taken in order")
    if labels and isinstance(X, Frame) and (index := X.row_names()):
        columns.add(*index)
    _add_labels(columns, further)
    return columns.table(checked_weights(sample_weight, columns.rows), threads)
