"""Maps whose units also hold a class or a value."""

import numbers
import os
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted

from ._columns import checked_weights, is_dask
from ._files import read_table
from ._messages import Error, warn
from ._options import PARAMETERS, Options
from ._settings import threads_for
from ._som import SOM, Floats

_SMOOTHING = """\
    smoothing : the width, in links, of the Gaussian over which units share their rows' targets.
"""


@dataclass(repr=False, eq=False, kw_only=True)
class Supervised(Options):
    smoothing: float = 0.4

    def _check_targets(self, y: Any) -> None:
        if y is None:
            raise Error(f"{type(self).__name__} requires y to be passed, but the target y is None")
        if not (isinstance(self.smoothing, numbers.Real) and 0 <= self.smoothing <= 1e6):
            raise Error(f"`smoothing` cannot be {self.smoothing!r}; it must be from 0 to 1e6")

    def _refuse_dask(self, X: Any) -> None:
        if is_dask(X):
            raise TypeError(f"only SOM takes Dask's rows; give {type(self).__name__} X.compute()")

    def _train(self, X: Any, targets: Any, sample_weight: Any, is_partial: bool) -> Floats:
        """`targets` has a row for each of X's. Returns each unit's mean of them."""
        if self.weights is not None:
            raise Error(f"{type(self).__name__} takes sample_weight, and no column of `weights`")
        self._refuse_dask(X)
        rows = targets.shape[0]
        X = read_table(X, sheet=self.sheet) if isinstance(X, str | os.PathLike) else X
        check_consistent_length(X, targets)
        goes_on = is_partial and hasattr(self, "som_")
        som = self.som_ if goes_on else SOM(**self._options())
        unit_remap = None
        if is_partial:
            unit_remap = som._partial_fit(X, sample_weight)
        else:
            som.fit(X, sample_weight=sample_weight)
        weights = checked_weights(sample_weight, rows)
        totals = _totals_by_unit(som.labels_, len(som.prototypes_), targets, weights)
        if unit_remap is not None:
            totals += _sums_by_unit(unit_remap, len(totals), self._totals)
        if not goes_on:
            self._warn_of_labels(som)
        self.som_: SOM = som
        self._totals: Floats = totals
        self.n_features_in_ = som.n_features_in_
        self.__dict__.pop("feature_names_in_", None)
        if hasattr(som, "feature_names_in_"):
            self.feature_names_in_ = som.feature_names_in_
        return self._means_of(totals)

    def _warn_of_labels(self, som: SOM) -> None:
        if self.columns is None and self.label is None and (labels := som._map.labels()):
            shown = ", ".join(labels)
            warn(f"a label is no feature unless `columns` or `categorical` names it: {shown}")

    def _means_of(self, totals: Floats) -> Floats:
        """A unit that no row reaches has the mean of all the rows."""
        self._overall = totals[:, :-1].sum(axis=0) / totals[:, -1].sum()
        spread = self.som_._map.smooth(totals, self.smoothing, threads_for(self.n_jobs))
        spread[spread[:, -1] < 1e-250] = [*self._overall, 1]
        return np.asarray(spread[:, :-1] / spread[:, -1:])

    def _at_winners(self, X: Any, attribute: str) -> Floats:
        check_is_fitted(self)
        self._refuse_dask(X)
        units = self.som_.predict(X)
        values: Floats = getattr(self, attribute)[units]
        values[units < 0] = self._overall.reshape(values.shape[1:])
        return values


def _sums_by_unit(units: NDArray[np.int64], count: int, values: Any, weights: Any = None) -> Floats:
    placed = np.flatnonzero(units >= 0)
    shares = np.ones(len(placed)) if weights is None else weights[placed]
    sums = sparse.csr_array((shares, (units[placed], placed)), shape=(count, len(units))) @ values
    return np.asarray(sums.toarray() if sparse.issparse(sums) else sums)


def _totals_by_unit(units: NDArray[np.int64], count: int, targets: Any, weights: Any) -> Floats:
    """Each unit's weighted sums of the targets, and last its weight."""
    columns = (targets, np.ones((len(units), 1)))
    return np.hstack([_sums_by_unit(units, count, each, weights) for each in columns])


@dataclass(repr=False, eq=False)
class SOMClassifier(ClassifierMixin, Supervised):  # type: ignore[misc]
    __doc__ = f"""Classifies a row as the training rows on its unit were.

    Parameters
    ----------{PARAMETERS}{_SMOOTHING}
    Attributes
    ----------
    som_ : the map, which is trained without the classes.
    classes_ : in rising order.
    unit_proba_ : units x classes, each unit's share of each class.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        y = self._checked(y)
        return self._learn(X, y, unique_labels(y), sample_weight, is_partial=False)

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """The first call needs all the `classes` that will come."""
        y, known = self._checked(y), getattr(self, "classes_", None)
        if classes is None and known is None:
            raise Error("classes must be passed on the first call to partial_fit")
        classes = known if classes is None else unique_labels(classes)
        if known is not None and not np.array_equal(classes, known):
            raise Error(f"classes is {classes}, and it was {known} before")
        if len(unknown := np.setdiff1d(y, classes)):
            raise Error(f"y has {unknown}, which is not among the classes {classes}")
        return self._learn(X, y, classes, sample_weight, is_partial=True)

    def predict_proba(self, X: Any) -> Floats:
        """A row with nothing known gets each class's share of the training rows."""
        return self._at_winners(X, "unit_proba_")

    def predict(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        likeliest = np.append(self.unit_proba_.argmax(axis=1), self._overall.argmax())
        self._refuse_dask(X)
        return np.asarray(self.classes_[likeliest[self.som_.predict(X)]])  # -1 is the last.

    def _checked(self, y: Any) -> Any:
        self._check_targets(y)
        y = check_array(column_or_1d(y, warn=True), dtype=None, ensure_2d=False, input_name="y")
        check_classification_targets(y)
        return y

    def _learn(self, X: Any, y: Any, classes: Any, sample_weight: Any, is_partial: bool) -> Self:
        targets = sparse.eye_array(len(classes), format="csr")[np.searchsorted(classes, y)]
        self.unit_proba_ = self._train(X, targets, sample_weight, is_partial)
        self.classes_ = classes
        return self


@dataclass(repr=False, eq=False)
class SOMRegressor(RegressorMixin, Supervised):  # type: ignore[misc]
    __doc__ = f"""Predicts the mean target of the training rows on a row's unit.

    Parameters
    ----------{PARAMETERS}{_SMOOTHING}
    Attributes
    ----------
    som_ : the map, which is trained without the targets.
    unit_values_ : each unit's prediction, with a column for each target if y has columns.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._learn(X, y, sample_weight, is_partial=False)

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._learn(X, y, sample_weight, is_partial=True)

    def predict(self, X: Any) -> Floats:
        """A row with nothing known gets the mean of the training rows."""
        return self._at_winners(X, "unit_values_")

    def _learn(self, X: Any, y: Any, sample_weight: Any, is_partial: bool) -> Self:
        self._check_targets(y)
        y = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
        targets = y.reshape(len(y), -1)
        if is_partial and hasattr(self, "som_") and targets.shape[1] != len(self._overall):
            raise Error(f"y has {targets.shape[1]} columns, and it had {len(self._overall)} before")
        means = self._train(X, targets, sample_weight, is_partial)
        self.unit_values_ = means if y.ndim == 2 else means[:, 0]
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
