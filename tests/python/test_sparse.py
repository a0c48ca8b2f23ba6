"""SciPy's sparse matrices, against the same rows when dense."""

import pickle

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

import tessom


def counts(rng, rows=90, columns=130, topics=3):
    """Each topic has its own few common terms."""
    rates = np.full((rows, columns), 0.03)
    for topic in range(topics):
        rates[topic::topics, 6 * topic : 6 * topic + 6] = 3
    return rng.poisson(rates)


@pytest.mark.parametrize("seed", range(24))
def test_sparse_rows_give_the_dense_rows_map(seed):
    rng = np.random.default_rng(seed)
    rows, columns = rng.integers(40, 120), rng.choice([3, 47, 48, 130])
    dense = rng.normal(0.5, 1, (rows, columns)) * (rng.random((rows, columns)) < 0.4)
    dense[:, 0] += 1  # Rows of one nonzero would be the same under the cosine, and tie.
    dense[:, 1] -= rng.random(rows)
    metric = ["euclidean", "cosine"][seed % 2]
    options = {
        "size": (4, 3),
        "lattice": ["hexagonal", "square", "cairo"][seed % 3],
        "kernel": "exponential" if seed % 5 == 0 else "gaussian",
        "metric": metric,
        "scale": "auto" if seed % 4 == 1 else "none",
        "init": rng.normal(size=(12, columns)) if seed % 7 > 1 else "pca",
        "sigma": (2, 0.8),
        "epochs": 8,
        "refine": seed % 8 < 4,
        "clusters": "none",
    }
    weights = rng.integers(0, 4, rows) if seed % 6 == 0 else None
    X = sparse.csr_array(dense)
    expected = tessom.SOM(**options).fit(dense, sample_weight=weights)
    found = tessom.SOM(**options).fit(X, sample_weight=weights)
    np.testing.assert_allclose(found.prototypes_, expected.prototypes_, atol=2e-3)
    np.testing.assert_array_equal(found.labels_, expected.labels_)
    np.testing.assert_allclose(
        found.transform(X), cdist(dense, found.prototypes_, metric), atol=1e-5
    )


def test_rows_are_drawn_as_dense_ones_are(rng):
    dense = rng.random((9000, 6)) * (rng.random((9000, 6)) < 0.5)
    options = {"size": (3, 3), "scale": "none", "init": "samples", "epochs": 9, "quick": True}
    expected = tessom.SOM(**options).fit(dense).prototypes_
    found = tessom.SOM(**options).fit(sparse.csr_array(dense)).prototypes_
    np.testing.assert_allclose(found, expected, atol=2e-3)


@pytest.mark.parametrize(
    "options", [{"scale": "hellinger"}, {"scale": "none", "ignore": [3], "column_weights": {1: 2}}]
)
def test_preparations_that_keep_zeros(rng, options):
    dense = counts(rng, columns=20)
    options |= {"size": (3, 3), "sigma": (2, 1), "epochs": 5}
    expected = tessom.SOM(**options).fit(dense)
    found = tessom.SOM(**options).fit(sparse.csr_array(dense))
    np.testing.assert_array_equal(found.predict(sparse.csr_array(dense)), expected.labels_)
    assert found.mse_ == pytest.approx(expected.mse_, rel=1e-4)


def test_every_format_and_any_threads_give_one_map(rng):
    dense = counts(rng)
    X = sparse.csr_matrix(dense)
    order = np.concatenate([rng.permutation(np.arange(*X.indptr[i : i + 2])) for i in range(90)])
    # Each value in two halves, out of order, with 64-bit indices.
    untidy = sparse.csr_array(
        (X.data[order].repeat(2) / 2, X.indices[order].repeat(2), 2 * X.indptr)
    )
    untidy.indices, untidy.indptr = untidy.indices.astype(np.int64), untidy.indptr.astype(np.int64)
    untidy.resize(dense.shape)
    before = untidy.indices.copy()
    forms = [untidy, X.astype(np.uint8), X.astype(np.float32), sparse.coo_array(dense)]
    forms += [X.asformat(name) for name in ("csc", "lil", "dok", "bsr")]
    options = {"size": (4, 3), "epochs": 8, "clusters": "none"}
    expected = tessom.SOM(**options, n_jobs=1).fit(X).prototypes_
    for form in forms:
        np.testing.assert_array_equal(
            tessom.SOM(**options, n_jobs=3).fit(form).prototypes_, expected
        )
    np.testing.assert_array_equal(untidy.indices, before)


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_new_rows_may_be_sparse_or_dense(rng, metric):
    dense = counts(rng) * rng.random((90, 130))
    X = sparse.csr_array(dense)
    som = pickle.loads(pickle.dumps(tessom.SOM(size=(7, 5), epochs=8, metric=metric).fit(X)))
    for name, column in som.place(X).items():
        np.testing.assert_allclose(column, som.place(dense)[name], atol=1e-4, err_msg=name)
    assert som.measure(X, "all") == pytest.approx(som.measure(dense, "all"), rel=1e-3)
    assert (som.predict(sparse.csr_array((1, 130)))[0] == -1) == (metric == "cosine")
    of_dense = tessom.SOM(size=(3, 3), epochs=3, metric=metric).fit(dense)
    np.testing.assert_array_equal(of_dense.predict(X), of_dense.labels_)
    assert "Top terms" not in of_dense.report(X).html


def test_clusters_are_named_by_their_terms(rng):
    X = sparse.csr_array(counts(rng, 150, 300))
    terms = [f"t{k}" for k in range(300)]
    table = tessom.sparse_table(X, terms, labels=np.arange(150) % 3)
    som = tessom.SOM(size=(5, 4), epochs=9, metric="cosine").fit(table)
    topics = {frozenset(terms[6 * topic : 6 * topic + 6]) for topic in range(3)}
    assert set(map(frozenset, som.top_terms(X, 6))) == topics
    assert som.measure(table, "purity")["purity"] == 1
    order = rng.permutation(300)
    reordered = tessom.sparse_table(X[:, order], np.array(terms)[order])
    np.testing.assert_array_equal(som.predict(reordered), som.labels_)


def test_supervised_and_partial_fits(rng):
    X, y = sparse.csr_array(counts(rng)), np.arange(90) % 3
    options = {"size": (4, 3), "epochs": 8, "metric": "cosine"}
    assert tessom.SOMClassifier(**options).fit(X[:60], y[:60]).score(X[60:], y[60:]) == 1
    assert tessom.SOMRegressor(**options).fit(X[:60], y[:60]).score(X[60:], y[60:]) > 0.9
    whole = tessom.SOM(**options).fit(X)
    in_parts = tessom.SOM(**options).partial_fit(X[:45]).partial_fit(X[45:])
    assert -in_parts.score(X) < 1.3 * whole.mse_


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scale": "standard"}, "fill in the zeros"),
        ({"log": [0]}, "fill in the zeros"),
        ({"metric": "manhattan"}, "metric='cosine'"),
        ({"rule": "online"}, "only the batch rule"),
        ({"method": "korresp"}, "sparse rows"),
        ({"memory": "2M", "size": (100, 100)}, "not streamed"),
    ],
)
def test_what_cannot_apply_says_so(rng, options, cause):
    with pytest.raises(tessom.Error, match=cause):
        tessom.SOM(**options).fit(sparse.csr_array(counts(rng)))


def test_bad_matrices_are_refused():
    outside = sparse.csr_array(np.eye(3))
    outside.indices[1] = 7
    for X, cause in [
        (outside, "row 2: the index 7"),
        (sparse.csr_array([[1, 0], [np.nan, 2]]), "row 2.*NaN"),
        (sparse.csr_array([[1j, 0], [0, 2]]), "real numbers"),
        (sparse.csr_array((3, 2**20)), "limit is 250000 columns"),
    ]:
        with pytest.raises(tessom.Error, match=cause):
            tessom.SOM().fit(X)


@pytest.mark.filterwarnings("ignore:the target cannot shape")
@pytest.mark.filterwarnings("error:.*like numbers")
def test_labels_and_row_names_may_be_numbers(rng):
    labels = np.arange(90) % 3
    table = tessom.sparse_table(sparse.csr_array(counts(rng)), None, range(100, 190), labels)
    assert tessom.SOM((3, 3)).fit(table).prototypes_.shape == (9, 130)
    supervised = tessom.SOM((3, 3), target="label", target_type="classes").fit(table)
    assert supervised.prototypes_.shape == (9, 130)
