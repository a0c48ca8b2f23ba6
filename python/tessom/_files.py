"""The command line's reader, for files as people save them."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._messages import warn
from ._settings import Settings, listed

FilePath = str | os.PathLike[str]
FilePaths = FilePath | Sequence[FilePath]
Sheets = str | Sequence[str] | None


class Column(NamedTuple):
    name: str
    kind: str
    missing: int
    mean: float
    problem: str


class Table:
    """A file's rows, from `read_table`. It can be given wherever X can."""

    def __init__(self, table: _core.Table) -> None:
        self._table = table

    @property
    def columns(self) -> list[Column]:
        """Each column's name, kind, count of missing values, mean, and any problem."""
        return [Column(*column) for column in self._table.summary()]

    @property
    def guesses(self) -> dict[str, str]:
        """What the reader decided, such as the delimiter."""
        return dict(self._table.guesses())

    def __len__(self) -> int:
        return self._table.rows

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A column of numbers with NaN for a missing value, or of text with None."""
        names = self._table.names()
        if name not in names:
            raise KeyError(name)
        return self._cells(names.index(name))

    def _cells(self, place: int) -> NDArray[Any]:
        cells = self._table.cells(place)
        return np.array([c or None for c in cells], object) if isinstance(cells, list) else cells

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """Every column by its name, as `pandas.DataFrame` takes them."""
        return {name: self._cells(place) for place, name in enumerate(self._table.names())}

    def save(self, path: FilePath) -> None:
        """Writes clean .csv, .xlsx, .parquet, .npy, SOM_PAK's .dat or ESOM's .lrn."""
        self._table.write(path)

    def __repr__(self) -> str:
        lines = [f"{self._table.source}: {len(self)} rows"]
        lines += [f"{subject}: {value}" for subject, value in self.guesses.items()]
        width = max(map(len, self._table.names()))
        columns = self.columns
        shown = 20 if "nonzeros" in self.guesses else len(columns)
        for name, kind, missing, mean, problem in columns[:shown]:
            remark = problem or ("" if np.isnan(mean) else f"mean {mean:.6g}")
            lines.append(f"  {name:{width}}  {kind:6} {missing:8} missing  {remark}".rstrip())
        if len(columns) > shown:
            lines.append(f"  and {len(columns) - shown} more")
        return "\n".join(map(_core.printable, lines))


def is_file(X: Any) -> bool:
    """Or a list of files. Strings count as one only if the first exists or has a table's suffix."""
    if not isinstance(X, list | tuple):
        return isinstance(X, str | os.PathLike | Table)
    if not X or not all(isinstance(each, str | os.PathLike) for each in X):
        return False
    suffixes = (".csv", ".tsv", ".gz", ".xlsx", ".ods", ".parquet", ".feather", ".npy")
    return not isinstance(X[0], str) or X[0].lower().endswith(suffixes) or os.access(X[0], os.F_OK)


def read_table(
    path: FilePaths,
    *,
    sheet: Sheets = None,
    variable: str | Sequence[str] | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    skip: int | None = None,
    header: bool | None = None,
    missing: Sequence[str | float] | str | float = (),
    spelled: Sequence[str] = (),
    column_names: FilePath | None = None,
    row_names: FilePath | None = None,
    transpose: bool = False,
    first_index: int | None = None,
) -> Table:
    """Reads delimited text, a workbook, Parquet, NetCDF, or any other table that `tessom` takes.


    A list of paths, or of sheets, is one table, whose column `file` says where each row is from.

    What is None is worked out from the file. `missing` are further words or numbers for a missing
    value. `spelled` are numeric columns whose text is kept for labels, as 007's would be.

    The last four are for sparse .mtx and .svm files. The names are in files, one on each line.
    """
    given = {"delimiter": delimiter, "decimal": decimal, "encoding": encoding, "skip": skip}
    settings = Settings()
    settings.update({"variable": variable, **given})
    settings.update({"column_names": column_names, "row_names": row_names})
    settings.add("first_index", first_index)
    if transpose:
        settings.add("transpose", "")
    if header is not None:
        settings.add("header" if header else "no-header", "")
    for word in np.atleast_1d(np.array(missing, object)):
        settings.add("missing", str(word))
    return Table(_read(path, sheet, settings, spelled))


def _read(
    path: FilePaths,
    sheet: Sheets,
    settings: Settings,
    spelled: Sequence[str],
    only: Sequence[str] = (),
    ignored: Sequence[str] = (),
) -> _core.Table:
    for name in listed(sheet):
        settings.add("sheet", name)
    table = _core.read_table(
        listed(path), settings.values, list(spelled), list(only), list(ignored)
    )
    for note in table.notes:
        warn(note)
    return table


def table_in_file(
    X: FilePaths | Table,
    sheet: Sheets,
    spelled: Sequence[str],
    only: Sequence[str] = (),
    ignored: Sequence[str] = (),
    variables: Sequence[str] = (),
) -> _core.Table:
    """A Parquet file's other columns than `only`, if that names some, are left empty."""
    if isinstance(X, Table):
        return X._table
    settings = Settings()
    settings.add("variable", variables or None)
    return _read(X, sheet, settings, spelled, only, ignored)
