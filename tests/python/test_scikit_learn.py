"""The estimators among scikit-learn's own tools."""

import multiprocessing
import pickle

import numpy as np
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.datasets import load_digits, load_wine, make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from tessom import SOM, SOMClassifier, SOMRegressor

ESTIMATORS = [
    SOM(),
    SOM(output="position"),
    SOM(output="embedding"),
    SOMClassifier(),
    SOMRegressor(),
]
EXPECTED_FAILURES = {
    f"check_sample_weight_equivalence_on_{kind}_data": (
        "the default size follows the number of rows, and not their weight"
    )
    for kind in ("dense", "sparse")
}


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_the_estimator_checks_pass(estimator):
    results = estimator_checks.check_estimator(
        estimator, expected_failed_checks=EXPECTED_FAILURES, on_skip=None
    )
    assert sum(result["status"] == "passed" for result in results) > 45


@pytest.mark.parametrize("output", ["distances", "position", "embedding"])
@pytest.mark.parametrize(
    "check",
    [
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
        "check_set_output_transform_polars",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_get_feature_names_out_error",
    ],
)
def test_the_checks_of_output_and_names_pass(check, output):
    getattr(estimator_checks, check)("SOM", SOM(output=output))


def test_a_weight_counts_as_so_many_rows(rng):
    X, counts = rng.normal(size=(200, 3)) * [3, 2, 1], rng.integers(0, 4, 200)
    start = X[:12]
    # Many steps of refinement would magnify the rounding of the scaled rows.
    weighted = SOM((4, 3), init=start, epochs=9).fit(X, sample_weight=counts)
    repeated = SOM((4, 3), init=start, epochs=9).fit(X.repeat(counts, axis=0))
    np.testing.assert_allclose(weighted.prototypes_, repeated.prototypes_, atol=1e-4)
    np.testing.assert_array_equal(weighted.hits_, repeated.hits_)
    assert weighted.score(X, sample_weight=counts) == pytest.approx(-repeated.mse_, rel=1e-4)


def test_a_pipeline_learns_from_the_distances():
    X, y = load_wine(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), SOM((4, 3)), LogisticRegression(max_iter=1000))
    assert cross_val_score(pipeline, X, y, cv=3).mean() > 0.9


def test_a_search_in_two_processes_equals_one_in_one():
    X, y = load_wine(return_X_y=True)
    grid = {"size": [(1, 2), (6, 5)], "lattice": ["square", "cairo"]}
    one, two = (GridSearchCV(SOMClassifier(), grid, cv=3, n_jobs=n).fit(X, y) for n in (1, 2))
    np.testing.assert_array_equal(*(each.cv_results_["mean_test_score"] for each in (one, two)))
    assert two.best_params_["size"] == (6, 5)
    assert two.best_score_ > 0.85


def prototypes_on_two_threads():
    X = np.random.default_rng(0).normal(size=(20_000, 8))
    return SOM((12, 12), epochs=3, n_jobs=2).fit(X).prototypes_


def test_a_forked_child_fits_after_its_parent():
    expected = prototypes_on_two_threads()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(prototypes_on_two_threads).get(timeout=60)
    np.testing.assert_array_equal(found, expected)


def test_a_pickle_keeps_the_map_and_goes_on_training(penguins):
    som = SOM(categorical="sex", lattice="cairo").partial_fit(penguins[::2])
    twin = pickle.loads(pickle.dumps(som))
    for each in (som, twin):
        each.partial_fit(penguins[1::2])
    np.testing.assert_array_equal(som.transform(penguins), twin.transform(penguins))


def test_a_clone_keeps_a_fitted_start(rng):
    X = rng.normal(size=(100, 2))
    som = SOM(init=SOM((5, 2)).fit(X), epochs=1)
    np.testing.assert_array_equal(clone(som).fit(X).prototypes_, som.fit(X).prototypes_)


def test_the_output_can_be_a_frame(penguins):
    som = SOM((3, 2), output="position").set_output(transform="polars")
    places = som.fit_transform(pl.read_csv("penguins.csv", null_values="NA"))
    assert places.columns == ["grid_x", "grid_y"]
    assert list(som.feature_names_in_) == list(penguins.columns)
    np.testing.assert_array_equal(places.to_numpy(), som.positions_[som.labels_])


def test_the_embedding_is_that_of_place_and_leads_back_to_the_prototypes(penguins):
    som = SOM((5, 4), output="embedding").set_output(transform="pandas")
    places = som.fit_transform(penguins)
    assert list(places.columns) == ["map_x", "map_y"]
    for name in places:
        np.testing.assert_array_equal(places[name], som.place(penguins)[name])
    np.testing.assert_array_equal(som.inverse_transform(som.positions_ + 0.2), som.prototypes_)
    assert "Gentoo" in som.plot("embedding", penguins, label="species").svg


@pytest.mark.parametrize("order", ["shuffled", "by class"])
def test_batches_give_nearly_the_map_of_all_the_rows(order):
    X, y = make_blobs(4000, 6, centers=8, random_state=0)
    X = X if order == "shuffled" else X[np.argsort(y, kind="stable")]
    whole = SOM((10, 8), scale="none", refine=False).fit(X)
    som = SOM((10, 8), scale="none")
    for batch in np.split(X, 20):
        som.partial_fit(batch)
    assert som.hits_.sum() == len(X)
    assert som.measure(X)["quantization_error"] < 1.15 * whole.quantization_error_
    assert som.measure(X)["topographic_error"] < whole.topographic_error_ + 0.1


def test_a_trickle_of_rows_keeps_what_refinement_gained():
    X, _ = make_blobs(4000, 6, centers=8, random_state=0)
    som = SOM((10, 8), scale="none").fit(X[:3800])
    before = som.measure(X)
    for batch in np.split(X[3800:], 10):
        som.partial_fit(batch)
    assert som.measure(X)["mse"] < 1.01 * before["mse"]
    assert som.measure(X)["topographic_error"] < before["topographic_error"] + 0.02


def test_a_fitted_map_goes_on_with_one_row(rng):
    X = rng.normal(size=(500, 3))
    som = SOM().fit(X)
    error = som.mse_
    som.partial_fit(X[:1], sample_weight=[2])
    assert som.hits_.sum() == 502
    assert -som.score(X) < 1.05 * error


def test_without_smoothing_a_unit_has_the_mean_of_its_rows(rng):
    X, weights = rng.normal(size=(300, 2)), rng.random(300)
    y = np.c_[X[:, 0] ** 2, X[:, 1]]
    model = SOMRegressor((4, 4), smoothing=0).fit(X, y, sample_weight=weights)
    units = model.som_.labels_
    means = [np.average(y[units == u], axis=0, weights=weights[units == u]) for u in units]
    np.testing.assert_allclose(model.predict(X), means)
    nothing_known = model.predict([[np.nan, np.nan]])
    np.testing.assert_allclose(nothing_known, [np.average(y, axis=0, weights=weights)])


def test_digits_are_classified_at_once_and_in_batches():
    X, y = load_digits(return_X_y=True)
    train, test = slice(0, None, 2), slice(1, None, 2)
    whole = SOMClassifier((15, 12), scale="none").fit(X[train], y[train])
    assert whole.score(X[test], y[test]) > 0.9
    model = SOMClassifier((15, 12), scale="none")
    for rows, classes in zip(np.array_split(X[train], 4), np.array_split(y[train], 4), strict=True):
        model.partial_fit(rows, classes, classes=range(10))
    assert model.score(X[test], y[test]) > 0.88
