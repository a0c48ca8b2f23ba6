"""metric="precomputed"."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import cross_val_score

import tessom

SCHEDULE = {"size": (4, 3), "init": "samples", "sigma": (2, 0.6), "epochs": 6, "clusters": "none"}


@pytest.fixture
def points():
    return np.random.default_rng(2).normal(size=(60, 4))


def test_cross_validation_slices_rows_and_columns(points):
    wanted = cross_val_score(tessom.SOM(scale="none", **SCHEDULE), points, cv=3)
    som = tessom.SOM(metric="precomputed", **SCHEDULE)
    assert cross_val_score(som, cdist(points, points), cv=3) == pytest.approx(wanted, rel=1e-4)


def test_prototypes_are_coefficients_of_the_rows(points):
    weights = np.arange(60) % 3
    start = np.random.default_rng(3).dirichlet(np.full(60, 0.1), 12)
    vectors = tessom.SOM(scale="none", **SCHEDULE | {"init": start @ points})
    som = tessom.SOM(metric="precomputed", **SCHEDULE | {"init": start})
    vectors.fit(points, sample_weight=weights)
    som.fit(cdist(points, points), sample_weight=weights)
    assert som.prototypes_ @ points == pytest.approx(vectors.prototypes_, abs=1e-4)
    assert som.umatrix_ == pytest.approx(vectors.umatrix_, abs=1e-4)
    new = points[:5] + 0.3
    assert som.transform(cdist(new, points)) == pytest.approx(vectors.transform(new), abs=1e-4)


@pytest.mark.parametrize("names", [[f"p{k}" for k in range(60)], range(500, 440, -1), range(60)])
def test_a_frame_is_matched_by_its_names_and_a_model_is_kept(points, names, tmp_path):
    frame = pd.DataFrame(cdist(points, points, "cityblock"), names, names)
    som = tessom.SOM((3, 3), metric="precomputed").fit(frame)
    assert (som.labels_[som.typical_rows_] == np.arange(9))[som.hits_ > 0].all()
    som.save(tmp_path / "m.som")
    for each in (som, tessom.load(tmp_path / "m.som"), pickle.loads(pickle.dumps(som))):
        assert each.metric == "precomputed"
        assert np.array_equal(each.predict(frame.iloc[:9, ::-1]), som.labels_[:9])
    assert np.array_equal(tessom.SOM(**som.chosen_).fit(frame).labels_, som.labels_)


def test_a_target_is_no_part_of_the_matrix(points):
    matrix, wanted = cdist(points, points), points[:, 0]
    regressor = tessom.SOMRegressor(metric="precomputed").fit(matrix[:45, :45], wanted[:45])
    assert regressor.score(matrix[45:, :45], wanted[45:]) > 0.4


def test_what_cannot_apply_says_so(points):
    matrix = cdist(points, points)
    som = tessom.SOM(metric="precomputed", **SCHEDULE)
    with pytest.raises(ValueError, match="not square"):
        som.fit(points)
    with pytest.raises(ValueError, match="all its rows at once"):
        som.partial_fit(matrix)
    with pytest.raises(ValueError, match="has none"):
        som.fit(matrix).impute(matrix)
