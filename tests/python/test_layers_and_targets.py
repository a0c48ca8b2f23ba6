"""Layers and targets through the estimators."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_digits, load_iris
from sklearn.model_selection import StratifiedKFold, cross_val_score

import tessom
from tessom import SOM, SOMClassifier


@pytest.mark.filterwarnings("ignore:constant")
def test_digits_are_classified_as_well_as_by_nearest_neighbours():
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    model = SOMClassifier(clusters="none")
    assert cross_val_score(model, *load_digits(return_X_y=True), cv=folds).mean() > 0.97


def test_a_column_as_the_target_gives_the_classifiers_map(tmp_path):
    iris = load_iris(as_frame=True)
    names = pd.Series(iris.target_names[iris.target], name="species")
    model = SOMClassifier().fit(iris.data, names)
    SOM(target="species").fit(iris.data.join(names)).save(tmp_path / "iris.som")
    som = tessom.load(tmp_path / "iris.som")
    np.testing.assert_array_equal(som.prototypes_, model.som_.prototypes_)
    np.testing.assert_array_equal(som.predict_target(iris.data), model.predict(iris.data))
    np.testing.assert_array_equal(som.place(iris.data)["predicted"], model.predict(iris.data))
    again = clone(som).fit(iris.data.join(names))
    np.testing.assert_array_equal(again.prototypes_, som.prototypes_)
    with pytest.raises(tessom.Error, match="only one class"):
        SOMClassifier().fit(iris.data[:50], names[:50])


def test_batches_may_each_hold_one_class():
    X, y = load_iris(return_X_y=True)
    model = SOMClassifier((5, 4), scale="none")
    for kind in range(3):
        model.partial_fit(X[y == kind], y[y == kind], classes=range(3))
    assert model.score(X, y) > 0.9


def test_layers_may_be_a_dict_and_survive_saving(rng, tmp_path):
    X = rng.uniform(size=(80, 5))
    layers = {"a": range(2), "b": {"columns": [2, 3, 4], "metric": "bray-curtis", "weight": 2}}
    som = SOM((4, 3), layer=layers).fit(X)
    same = SOM((4, 3), layer=["a=x0,x1", "b=x2,x3,x4:bray-curtis:2"]).fit(X)
    np.testing.assert_array_equal(som.prototypes_, same.prototypes_)
    som.save(tmp_path / "layers.som")
    loaded = tessom.load(tmp_path / "layers.som")
    np.testing.assert_array_equal(loaded.transform(X), som.transform(X))
    np.testing.assert_array_equal(clone(loaded).fit(X).prototypes_, som.prototypes_)
    np.testing.assert_array_equal(som.transform(X).argmin(axis=1), som.labels_)
    assert som.partial_fit(X[:20]).score(X) > 1.2 * loaded.score(X)
