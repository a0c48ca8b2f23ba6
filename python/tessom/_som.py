"""The self-organizing map as a scikit-learn estimator."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import get_config
from sklearn.base import TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.neighbors import KDTree
from sklearn.utils import check_array

from . import _core
from ._columns import is_anndata, is_dask, opened
from ._description import parameters_of
from ._documents import Figure, Report
from ._fields import is_fields
from ._files import FilePath, is_file
from ._filling import filled
from ._inputs import CLASSES, Targets, layout_of, placed_table, training_table
from ._messages import Error, Progress, progress_for, warn
from ._options import PARAMETERS, ColumnList, Options
from ._settings import REGIONS, Settings, listed, threads_for
from ._summary import ClusterNames, Grouping, TypedTable, as_columns_of, with_names

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

_AXES = {"position": ("grid_x", "grid_y", "grid_z"), "embedding": ("map_x", "map_y", "map_z")}
_ROWS_OF_LOADED_UNIT = 10.0


class Item(NamedTuple):
    kind: str  # "row", "column" or "category".
    name: str
    unit: int


def rows_at(values: NDArray[Any], units: Indices, missing: float | None) -> NDArray[Any]:
    """The value of each row's unit, and `missing` where it has none."""
    result = values[units]
    result[units < 0] = missing
    return result


def _land(coast: Any) -> list[tuple[str, str, _core.Object | None]]:
    settings = Settings()
    settings.add("coast", coast)
    return settings.values


@dataclass(repr=False, eq=False, kw_only=True)
class SOM(TransformerMixin, Options):  # type: ignore[misc]
    __doc__ = f"""A self-organizing map.

    X is an array, a sparse matrix, any data frame, a path, or a `Table`. NaN is missing.
    An xarray object holds fields, with a row for each time, and a 3-D array holds pictures.
    `fit`, `predict` and `transform` also take Dask arrays and frames, for which results are lazy.

    Parameters
    ----------{PARAMETERS}\
    output : what `transform` gives: "distances" to every unit, the winner's "position", or
        "embedding", the row's own continuous place on the lattice.

    Attributes
    ----------
    prototypes_ : units x features, in the data's own units. With metric="precomputed" the features
        are the training rows, and a prototype is their coefficients.
    typical_rows_ : with that metric, the place of each unit's most typical training row.
    features_ : the names of its columns. A category is "column=value".
    softened_ : those whose wild values or heavy tails were softened.
    labels_ : each training row's unit, or -1.
    hits_ : the weight of the rows on each unit.
    positions_, links_ : each unit's place on the lattice, and the pairs of linked units.
    clusters_ : each unit's cluster, or -1 if the map has none.
    cluster_names_ : what sets each cluster apart, in a few words.
    umatrix_ : each unit's mean distance to the prototypes linked to it.
    mse_, quantization_error_, topographic_error_ : on the training rows.
    chosen_ : the parameters, with those that were left to the data filled in.
    notes_ : what training gave as warnings.
    """

    output: Literal["distances", "position", "embedding"] = "distances"

    if TYPE_CHECKING:  # Otherwise they would be parameters.
        prototypes_: Floats = field(init=False)
        labels_: Indices = field(init=False)
        _map: _core.Map = field(init=False)
        _means: NDArray[np.float32] | None = field(init=False)  # Of each unit's rows so far.

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Trains a new map. `y` is not used."""
        if is_dask(X):
            self._fit_partitions(X, sample_weight)
        else:
            self._fit(X, sample_weight)
        return self

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Goes on training with further rows. The first rows settle the size and the scaling."""
        self._partial_fit(X, sample_weight)
        return self

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> Indices:
        return self.fit(X, sample_weight=sample_weight).labels_

    def predict(self, X: Any) -> Indices:
        """Each row's unit, or -1 for a row with nothing known."""
        if is_dask(X):
            return cast(Indices, self._lazily("predict", X))
        table = self._table(X)
        return self._map.winners(table, self._threads())

    def transform(self, X: Any) -> Floats:
        """By `output`: each row's distance to every unit, its unit's position, or its own place."""
        if is_dask(X):
            output = getattr(self, "_sklearn_output_config", {})
            if output.get("transform", get_config()["transform_output"]) != "default":
                raise Error("set_output would bring every row to the client; Dask needs 'default'")
            return cast(Floats, self._lazily("transform", X))
        if self._checked_output() == "position":
            units = self.predict(X)
            return rows_at(self.positions_, units, np.nan)
        table = self._table(X)
        if self.output == "embedding":
            return self._map.embed(table, self._threads())
        return self._map.distances(table, self._threads())

    def inverse_transform(self, X: Any) -> Floats:
        """The prototype that each row of `transform` stands for, in the data's own units."""
        width = len(self.get_feature_names_out())
        values = check_array(X, ensure_all_finite="allow-nan")
        if values.shape[1] != width:
            raise Error(f"X has {values.shape[1]} columns, but transform gives {width}")
        missing = np.isnan(values)
        if self._checked_output() in _AXES:
            units = KDTree(self.positions_).query(np.nan_to_num(values))[1][:, 0]
            units[missing.any(axis=1)] = -1
        else:
            units = np.where(missing, np.inf, values).argmin(axis=1)
            units[missing.all(axis=1)] = -1
        return rows_at(self.prototypes_, units, np.nan)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        self._require_fitted()
        if input_features is not None:
            if len(input_features) != self.n_features_in_:
                raise Error("input_features should have length equal to n_features_in_")
            if self._layout.has_names and list(input_features) != list(self.feature_names_in_):
                raise Error("input_features is not equal to feature_names_in_")
        if self._checked_output() in _AXES:
            return np.array(_AXES[self.output][: self.positions_.shape[1]], dtype=object)
        return np.array([f"som{unit}" for unit in range(len(self.positions_))], dtype=object)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Minus the mean squared distance to the winner, so that more is better."""
        return -self.measure(X, sample_weight=sample_weight)["mse"]

    def measure(
        self,
        X: Any,
        measures: str | Sequence[str] | None = None,
        *,
        sample_weight: Any = None,
        label: Any = None,
        neighbours: int | None = None,
        sample: int | None = None,
        random_state: int = 1,
    ) -> dict[str, float]:
        """The three errors and any further `measures`, or "all", as `tessom score` gives them.

        `label` gives the classes for purity: a column's name, or one for each row.
        """
        table, label = self._labelled_table(X, label, sample_weight)
        settings = Settings()
        settings.update({"measures": measures, "neighbours": neighbours, "sample": sample})
        settings.add("random_state", random_state)
        trained = self._map
        if sample_weight is not None:
            trained = trained.weighted_by(_core.weights_column)
        return trained.score(table, settings.values, label, self._threads())

    def place(self, X: Any) -> dict[str, NDArray[Any]]:
        """The columns of `tessom map`, from `unit` on."""
        table = self._table(X)
        units, distances, misfits, places = self._map.place(table, True, self._threads())
        positions = rows_at(self.positions_, units, np.nan).T
        return {
            "unit": units,
            **dict(zip(_AXES["position"], positions, strict=False)),
            "distance": distances,
            "cluster": rows_at(self.clusters_, units, -1),
            "misfit": misfits,
            **dict(zip(_AXES["embedding"], places.T, strict=False)),
            **self._predicted(units),
        }

    def write_fcs(self, X: Any, output: FilePath) -> None:
        """Copies an FCS file, or a list of them, with each cell's unit, cluster and place added.

        `output` is a folder, or for one file an .fcs file.
        """
        self._map.write_fcs(self._table(X), output, self._threads())

    def predict_target(self, X: Any) -> NDArray[Any]:
        """For a map with a `target`: each row's class, as text, or its number or numbers."""
        columns = list(self._predicted(self.predict(X)).values())
        if not columns:
            raise Error("the map has no `target`")
        return columns[0] if len(columns) == 1 else np.column_stack(columns)

    def predict_cluster(self, X: Any) -> Indices:
        """Each row's cluster, or -1 for a row that has no unit."""
        self._require_fitted()
        if self.clusters_[0] < 0:
            raise Error("the map has no clusters; `recluster` finds some")
        if is_dask(X):
            return cast(Indices, self._lazily("predict_cluster", X))
        return rows_at(self.clusters_, self.predict(X), -1)

    def top_terms(self, X: Any, count: int = 8) -> list[list[str]]:
        """For each cluster, the columns of sparse X that set it apart, the strongest first."""
        if count < 1:
            raise Error(f"`count` cannot be {count}; it must be 1 or more")
        table = self._table(X)
        return self._map.top_terms(table, count, self._threads())

    def score_samples(self, X: Any) -> Floats:
        """Minus each row's misfit, so that more unusual rows score lower."""
        table = self._table(X)
        return -self._map.place(table, False, self._threads())[2]

    def place_items(self, X: Any = None) -> list[Item]:
        """For a map by a `method`: the rows of X, and then the columns or the categories."""
        self._require_fitted()
        table = None if X is None else self._table(X, labels=True)
        return [Item(*item) for item in self._map.items(table, self._threads())]

    def impute(self, X: Any) -> Any:
        """A copy of X, with each missing feature filled from the row's best-matching unit."""
        if is_fields(X):
            raise TypeError("impute takes rows by columns, and not fields or pictures")
        if is_file(X) or is_anndata(X):
            raise TypeError("impute takes an array or a frame, such as DataFrame(table.to_dict())")
        if sparse.issparse(X):
            raise Error("sparse rows have no missing values, so there is nothing to impute")
        X = opened(X)
        table = self._table(X, labels=True)
        imputed = self._map.impute(table, self._threads())
        return filled(X, self._map.places_in(table), imputed)

    def recluster(
        self, X: Any, clusters: int | str = "auto", min_cluster: int | None = None
    ) -> Self:
        """Groups the units anew from these rows, with no further training."""
        table = self._table(X, labels=True)
        self._hold(self._map.clustered(table, str(clusters), min_cluster, self._threads()))
        return self

    def plot(
        self,
        kind: str = "umatrix",
        X: Any = None,
        *,
        features: ColumnList = None,
        label: Any = None,
        title: str | None = None,
        cluster_names: ClusterNames = None,
        time: Any = None,
        id: Any = None,
        subjects: str | Sequence[Any] | None = None,
        anomaly: bool = False,
        coast: Any = None,
    ) -> Figure:
        """A figure of `tessom plot`, which saves as SVG, PNG or PDF.

        `kind` is "umatrix", "components", "clusters", "profiles", "codes", "tree", "prediction",
        "mesh" or "geo"; with X, also "hits", "labels", "embedding", "trajectories", "training",
        "animation".
        `features` is for "components", "profiles", "codes" and "tree". `label` is for "labels" and
        "embedding": a column's name, or a label for each row. `time`, `id` and the `subjects` to
        follow are for "trajectories". They and `cluster_names` are as for `summary`.

        "fields" is for a map of fields or pictures. It takes `anomaly`, and a `coast`: polygons of
        land, as a path or an object.
        """
        self._require_fitted()
        if not isinstance(kind, str):
            raise TypeError('the figure\'s name comes first, as in plot("umatrix", X)')
        table, grouping = None, Grouping(X, time=time, id=id)
        if X is not None:
            table, label = self._labelled_table(X, label, further=grouping.further)
        elif label is not None:
            raise Error("`label` needs rows, as X")
        trained = self._map
        if table and kind in ("clusters", "profiles"):
            trained = self._clustered_map(table)
        if label is not None:
            trained = trained.carrying(label)
        shown = Settings(list(self.features_)).column_names("features", features)
        followed = [str(each) for each in listed(subjects)]
        trained = with_names(trained, cluster_names)
        choices = (shown, label or "", title, grouping.columns, followed, bool(anomaly))
        return Figure(_core.figure(kind, trained, table, *choices, _land(coast), self._threads()))

    def report(
        self,
        X: Any,
        *,
        by: Any = None,
        time: Any = None,
        id: Any = None,
        title: str | None = None,
        cluster_names: ClusterNames = None,
        coast: Any = None,
    ) -> Report:
        """A page that explains these rows on the map, as `tessom report` writes.

        With `by` it shows the groups, and with `time` who moved. They are as for `summary`.
        """
        grouping = Grouping(X, by=by, time=time, id=id)
        table = self._grouped_table(X, grouping)
        trained = with_names(self._clustered_map(table), cluster_names)
        choices = (title, grouping.columns, _land(coast))
        return Report(*_core.report(trained, table, *choices, self._threads()))

    def summary(
        self,
        X: Any,
        by: Any = None,
        time: Any = None,
        *,
        id: Any = None,
        units: bool = False,
        cluster_names: ClusterNames = None,
    ) -> Any:
        """The table of `tessom summarize`: each cluster's, or unit's, size and medians.

        It is a frame of X's library, or else a dictionary of arrays. `by` gives a row for each
        group and cluster. `time` adds the columns `to_0`, `to_1`, ...: how many of the rows are
        followed by one in that cluster. `id` tells whose each row is. Each of the three is a
        column's name, or a value for each row. `time` and `id` may list several names.
        `cluster_names` is a dictionary or a list.
        """
        grouping = Grouping(X, by=by, time=time, id=id)
        return as_columns_of(X, *self._summarized(X, grouping, units, cluster_names)[0])

    def moves(
        self, X: Any, time: Any, id: Any = None, *, cluster_names: ClusterNames = None
    ) -> Any:
        """The subjects whose last cluster is not their first, as a table like `summary`'s."""
        moves = self._summarized(X, Grouping(X, time=time, id=id), False, cluster_names)[1]
        if moves is None:
            raise Error("`moves` needs a `time`, and subjects, which `id` gives")
        return as_columns_of(X, *moves)

    def save(self, path: FilePath) -> None:
        """Writes the command line's model file."""
        self._require_fitted()
        self._map.save(path)

    def export(self, path: FilePath) -> None:
        """Writes the prototypes as .csv, .npy, .nc, .cod, .wts or .geojson, or .umx's U-matrix."""
        self._require_fitted()
        self._map.export(path)

    @property
    def links_(self) -> Indices:
        self._require_fitted()
        return self._map.links()

    @property
    def umatrix_(self) -> Floats:
        self._require_fitted()
        return self._map.umatrix()

    @property
    def cluster_names_(self) -> list[str]:
        self._require_fitted()
        return _core.cluster_names(self._map)

    @property
    def typical_rows_(self) -> Indices:
        self._require_fitted()
        if not (rows := self._map.typical_rows()):
            raise AttributeError('typical_rows_ needs metric="precomputed"')
        return np.array(rows, dtype=np.int64)

    @property
    def chosen_(self) -> dict[str, Any]:
        self._require_fitted()
        return parameters_of(self._map)

    def __getstate__(self) -> dict[str, Any]:
        """Lazy `labels_` hold the training rows, which a saved model must not."""
        state: dict[str, Any] = super().__getstate__()
        return {name: value for name, value in state.items() if not is_dask(value)}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_map")

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This SOM is not fitted yet; call fit first.")

    def _checked_output(self) -> str:
        if self.output not in ("distances", *_AXES):
            raise Error(
                f"`output` cannot be {self.output!r}; choose 'distances', 'position' or 'embedding'"
            )
        return self.output

    def _predicted(self, units: Indices) -> dict[str, NDArray[Any]]:
        if not (target := self._map.target()):
            return {}
        columns, classes, predictions = target
        if classes:
            names = np.array(classes, dtype=object)[predictions.argmax(axis=1)]
            return {"predicted": rows_at(names, units, None)}
        values = rows_at(predictions, units, np.nan).T
        if len(columns) == 1:
            return {"predicted": values[0]}
        return {f"predicted_{name}": own for name, own in zip(columns, values, strict=True)}

    def _threads(self) -> int:
        return threads_for(self.n_jobs)

    def _table(self, X: Any, sample_weight: Any = None, labels: bool = False) -> _core.Table:
        self._require_fitted()
        return placed_table(
            X, self._map, self._layout, sample_weight, labels, self._threads(), sheet=self.sheet
        )

    def _labelled_table(
        self, X: Any, label: Any, sample_weight: Any = None, further: dict[str, Any] | None = None
    ) -> tuple[_core.Table, str | None]:
        """Also gives the name of the column that `label` stands for."""
        self._require_fitted()
        if label is not None and not isinstance(label, str):
            further, label = {**(further or {}), CLASSES: label}, CLASSES
        threads = self._threads()
        given = (sample_weight, True, threads, further, self.sheet)
        return placed_table(X, self._map, self._layout, *given), label

    def _grouped_table(self, X: Any, grouping: Grouping) -> _core.Table:
        table, by = self._labelled_table(X, None, further=grouping.further)[0], grouping.columns[0]
        for name in by if _core.variables_of(self._map) else ():
            table = _core.with_calendar_column(table, name)
        return table

    def _summarized(
        self, X: Any, grouping: Grouping, units: bool, names: ClusterNames
    ) -> tuple[TypedTable, TypedTable | None]:
        table = self._grouped_table(X, grouping)
        trained = with_names(self._map if units else self._clustered_map(table), names)
        return _core.summarize(trained, table, grouping.columns, units, self._threads())

    def _clustered_map(self, table: _core.Table) -> _core.Map:
        if self.clusters_[0] >= 0:
            return self._map
        return self._map.clustered(table, "auto", self.min_cluster, self._threads())

    @contextmanager
    def _training(
        self, names: Sequence[str] | None, is_weighted: bool = False, y: Targets | None = None
    ) -> Iterator[tuple[_core.Job, Progress | None]]:
        """`names` are the table's columns, or None to go on with the map that there is."""
        parameters = self._options()
        del parameters["verbose"], parameters["sheet"], parameters["variable"]
        if names is None:
            parameters = {name: parameters[name] for name in ("clusters", "min_cluster", "n_jobs")}
        if is_weighted:
            if self.weights is not None:
                raise Error("give `weights` or sample_weight, not both")
            parameters["weights"] = _core.weights_column
        if y:
            kind = "classes" if y.classes else "numbers"
            parameters |= {"target": y.table.names(), "target_type": kind}
        settings = Settings(names or ())  # It holds the arrays that the job borrows.
        settings.update(parameters)
        job = _core.Job(settings.values)
        if y:
            job.supervise(y.classes, y.smoothing)
        with progress_for(self.verbose, "training") as progress:
            yield job, progress

    def _fit(self, X: Any, sample_weight: Any, y: Targets | None = None) -> _core.Table:
        self._checked_output()
        table, names = training_table(X, self._options(), sample_weight, self._threads())
        with self._training(names, sample_weight is not None, y) as (job, progress):
            fit = _core.fit(table.with_columns(y.table) if y else table, job, progress)
        self._adopt(fit.map(), names)
        if sample_weight is not None:
            self._map = self._map.weighted_by(None)
        self._learn_from(fit)
        return table

    def _fit_partitions(self, X: Any, sample_weight: Any) -> None:
        from . import _dask

        self._checked_output()
        names = _dask.column_names(X)
        partitions = _dask.Partitions(X, sample_weight, listed(self.ignore), self.n_jobs)
        with self._training(names, sample_weight is not None) as (job, progress):
            fit = _core.fit_shares(partitions, job, progress)
        self._adopt(fit.map(), names)
        if sample_weight is not None:
            self._map = self._map.weighted_by(None)
        self._learn_from(fit)
        self.labels_ = self.predict(X)

    def _lazily(self, method: str, X: Any) -> Any:
        from . import _dask

        self._require_fitted()
        return _dask.mapped(X, self, method)

    def _partial_fit(self, X: Any, sample_weight: Any, y: Targets | None = None) -> None:
        for name in (*REGIONS, "method"):
            if getattr(self, name) is not None:
                raise Error(f"a map with `{name}` is trained on all its rows at once, by fit")
        if self.metric == "precomputed":
            raise Error("a map of dissimilarities is trained on all its rows at once, by fit")
        is_weighted = sample_weight is not None
        if not self.__sklearn_is_fitted__():
            table = self._fit(X, sample_weight, y)
            weighted = self._map.weighted_by(_core.weights_column) if is_weighted else self._map
            self._means = _core.digest(weighted, table, self._threads())[0]
            return
        table = self._table(X, sample_weight, self.weights is not None or self.target is not None)
        if y:
            table = table.with_columns(y.table)
        hits = getattr(self, "hits_", np.full(len(self.prototypes_), _ROWS_OF_LOADED_UNIT))
        means = self._means
        if means is None:
            means = _core.digest_of_hits(self._map, hits, self._threads())[0]
        with self._training(None, is_weighted) as (job, progress):
            fit, digest = _core.fit_more(self._map, means, hits, table, job, progress)
        self._hold(fit.map())
        self._means = digest[0]
        self._learn_from(fit)

    def _adopt(self, trained: _core.Map, names: list[str] | None = None) -> None:
        """Takes a new map. `names` are all the columns that it was trained on, if known."""
        self._layout = layout_of(trained, names)
        self._means = None
        self.n_features_in_ = len(self._layout.names)
        self.__dict__.pop("feature_names_in_", None)
        if self._layout.has_names:
            self.feature_names_in_ = np.array(self._layout.names, dtype=object)
        self.features_ = np.array(trained.feature_names(), dtype=object)
        self.softened_ = trained.softened()
        self.positions_ = trained.positions()
        self._hold(trained)

    def _hold(self, trained: _core.Map) -> None:
        self._map = trained
        self.prototypes_ = trained.prototypes()
        clusters = trained.clusters()
        self.clusters_ = clusters if len(clusters) else np.full(len(self.prototypes_), -1)

    def _learn_from(self, fit: _core.Fit) -> None:
        self.labels_, self.hits_ = fit.winners(), fit.hits()
        self.mse_, self.quantization_error_, self.topographic_error_ = fit.errors()
        self.notes_ = fit.notes
        for note in fit.notes:
            warn(note)


def load(path: FilePath) -> SOM:
    """Reads a model from `SOM.save` or `tessom train -o`, or SOM_PAK's .cod, or ESOM's .wts."""
    trained = _core.load(path)
    som = SOM(**parameters_of(trained))
    som._adopt(trained)
    return som
