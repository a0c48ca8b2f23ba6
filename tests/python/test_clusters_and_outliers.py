"""Each row's cluster and outlier score."""

import dask.array as da
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import tessom

TRUTH = np.repeat(range(3), [300, 300, 30])
ROWS = 12 * np.eye(3)[TRUTH] + np.random.default_rng(0).normal(size=(len(TRUTH), 3))


def test_each_row_gets_its_units_cluster():
    som = tessom.SOM().fit(ROWS)
    assert adjusted_rand_score(TRUTH, som.predict_cluster(ROWS)) == 1
    assert (som.predict_cluster(da.from_array(ROWS)).compute() == som.place(ROWS)["cluster"]).all()
    with pytest.warns(UserWarning, match="no unit"):
        assert list(som.predict_cluster([[np.nan] * 3, ROWS[-1]])) == [-1, 2]
    with pytest.raises(tessom.Error, match="no clusters"):
        tessom.SOM(clusters="none").fit(ROWS).predict_cluster(ROWS)


def test_the_smallest_cluster_can_be_set():
    som = tessom.SOM(min_cluster=31).fit(ROWS)
    assert som.clusters_.max() == 1
    assert som.recluster(ROWS, min_cluster=30).clusters_.max() == 2


def test_the_smallest_cluster_counts_the_rows_of_earlier_batches():
    rows = np.random.default_rng(0).permutation(ROWS[:600])
    som = tessom.SOM((8, 8), min_cluster=200).fit(rows[:550])
    assert som.partial_fit(rows[550:]).clusters_.max() == 1


def test_unusual_rows_score_lower():
    som = tessom.SOM().fit(ROWS)
    assert som.score_samples([[40, 40, 40]])[0] < som.score_samples(ROWS).min()
    assert np.median(som.score_samples(ROWS)) == pytest.approx(-1, abs=0.1)


def test_a_few_wide_rows_in_partial_fit_leave_the_misfits_of_the_many():
    random = np.random.default_rng(0)
    rows = random.normal(size=(3000, 4))
    som = tessom.SOM(size=(10, 10)).fit(rows)
    som.partial_fit(5 * random.normal(size=(10, 4)))
    assert np.median(som.place(rows)["misfit"]) == pytest.approx(1, abs=0.1)
