"""Maps that a target shapes, as scikit-learn's classifier and regressor."""

import numbers
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._cells import Part, readable
from ._columns import is_dask
from ._inputs import Targets
from ._messages import Error, warn
from ._options import PARAMETERS, Options
from ._som import SOM, Floats, Indices

_SMOOTHING = """\
    smoothing : the width, in links, of the Gaussian over which units share their rows' targets.
        Default: 0.4 for classes, and 0.8 for numbers.
"""


@dataclass(repr=False, eq=False, kw_only=True)
class Supervised(Options):
    smoothing: float | None = None

    def _check_targets(self, y: Any) -> None:
        if y is None:
            raise Error(f"{type(self).__name__} requires y to be passed, but the target y is None")
        if not isinstance(self.smoothing, numbers.Real | None):
            raise Error(f"`smoothing` cannot be {self.smoothing!r}; it must be from 0 to 1e6")

    def _refuse_dask(self, X: Any) -> None:
        if is_dask(X):
            raise TypeError(f"only SOM takes Dask's rows; give {type(self).__name__} X.compute()")

    def _train(
        self, X: Any, y: Part, classes: list[str], sample_weight: Any, is_partial: bool
    ) -> Floats:
        """Returns each unit's predictions."""
        if self.weights is not None:
            raise Error(f"{type(self).__name__} takes sample_weight, and no column of `weights`")
        if self.target is not None or self.target_type is not None:
            raise Error(f"{type(self).__name__} takes y; a column as the `target` is for SOM")
        self._refuse_dask(X)
        names = ["(y)"] if y.width == 1 else [f"(y{k})" for k in range(y.width)]
        table = _core.table_over(len(y.cells), [y], names, False, None, 1, "y")
        targets = Targets(table, classes, self.smoothing)
        goes_on = is_partial and hasattr(self, "som_")
        som = self.som_ if goes_on else SOM(**self._options())
        (som._partial_fit if is_partial else som._fit)(X, sample_weight, targets)
        labels = [each for each in som._map.labels() if each not in names]
        if (
            labels
            and not goes_on
            and self.columns is None
            and self.label is None
            and not self.layer
        ):
            shown = ", ".join(labels)
            warn(f"a label is no feature unless `columns` or `categorical` names it: {shown}")
        self.som_: SOM = som
        self.n_features_in_ = som.n_features_in_
        self.__dict__.pop("feature_names_in_", None)
        if hasattr(som, "feature_names_in_"):
            self.feature_names_in_ = som.feature_names_in_
        target = som._map.target()
        assert target is not None
        self._predictions: Floats = target[2]  # The last is for a row whose unit is -1.
        return self._predictions[:-1]

    def _units(self, X: Any) -> Indices:
        check_is_fitted(self)
        self._refuse_dask(X)
        return self.som_.predict(X)


@dataclass(repr=False, eq=False)
class SOMClassifier(ClassifierMixin, Supervised):  # type: ignore[misc]
    __doc__ = f"""Classifies a row as the training rows on its unit were.

    Parameters
    ----------{PARAMETERS}{_SMOOTHING}
    Attributes
    ----------
    som_ : the map, which the classes have shaped.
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
        units = self._units(X)
        return self._predictions[units]

    def predict(self, X: Any) -> NDArray[Any]:
        units = self._units(X)
        return np.asarray(self.classes_[self._predictions.argmax(axis=1)[units]])

    def _checked(self, y: Any) -> Any:
        self._check_targets(y)
        y = check_array(column_or_1d(y, warn=True), dtype=None, ensure_2d=False, input_name="y")
        check_classification_targets(y)
        return y

    def _learn(self, X: Any, y: Any, classes: Any, sample_weight: Any, is_partial: bool) -> Self:
        # An empty cell would be a missing value.
        names = np.array([str(each) or "(empty)" for each in classes], dtype=object)
        cells = Part("text", names[np.searchsorted(classes, y)].tolist())
        self.unit_proba_ = self._train(X, cells, names.tolist(), sample_weight, is_partial)
        self.classes_ = classes
        return self


@dataclass(repr=False, eq=False)
class SOMRegressor(RegressorMixin, Supervised):  # type: ignore[misc]
    __doc__ = f"""Predicts the mean target of the training rows on a row's unit.

    Parameters
    ----------{PARAMETERS}{_SMOOTHING}
    Attributes
    ----------
    som_ : the map, which the targets have shaped.
    unit_values_ : each unit's prediction, with a column for each target if y has columns.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._learn(X, y, sample_weight, is_partial=False)

    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        return self._learn(X, y, sample_weight, is_partial=True)

    def predict(self, X: Any) -> Floats:
        """A row with nothing known gets the mean of the training rows."""
        units = self._units(X)
        return self._predictions[units].reshape(len(units), *self.unit_values_.shape[1:])

    def _learn(self, X: Any, y: Any, sample_weight: Any, is_partial: bool) -> Self:
        self._check_targets(y)
        y = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
        cells = Part("number", readable(y.reshape(len(y), -1)))
        if is_partial and hasattr(self, "som_") and cells.width != self._predictions.shape[1]:
            before = self._predictions.shape[1]
            raise Error(f"y has {cells.width} columns, and it had {before} before")
        means = self._train(X, cells, [], sample_weight, is_partial)
        self.unit_values_: Floats = means if y.ndim == 2 else means[:, 0]
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
