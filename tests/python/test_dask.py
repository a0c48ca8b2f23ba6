"""Dask arrays and frames on a real cluster, against the same rows in memory."""

import os
import pickle
import signal

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from distributed.diagnostics.plugin import WorkerPlugin
from hypothesis import given, settings
from hypothesis import strategies as st

import tessom

MAP = {"size": (7, 5), "epochs": 5}
CHUNKS = ((0, 3, 1700, 0, 1297, 0), (2, 1))


@pytest.fixture
def rows():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(3000, 3)) + 4 * rng.normal(size=(4, 3)).repeat(750, axis=0)
    values[-200::7, 1] = np.nan
    return values


def frame_of(rows):
    frame = pd.DataFrame(rows, columns=["a", "b", "c"]).assign(n=range(len(rows)))
    frame["kind"] = np.array(["w", "x", "y", "z"]).repeat(len(rows) // 4)
    parts = [frame[first:last] for first, last in [(0, 0), (0, 3), (3, 2000), (2000, None)]]
    return frame, dd.from_map(lambda part: part, parts, meta=frame[:0])


def assert_same_map(found, expected):
    assert found.mse_ == pytest.approx(expected.mse_, rel=1e-5)
    np.testing.assert_allclose(found.prototypes_, expected.prototypes_, atol=1e-4)
    np.testing.assert_allclose(found.hits_, expected.hits_)
    np.testing.assert_array_equal(found.clusters_, expected.clusters_)


class Traffic(WorkerPlugin):
    """Notes the size of each result that a task leaves, other than a partition."""

    name = "traffic"

    def setup(self, worker):
        self.worker, worker.result_sizes = worker, {}

    def transition(self, key, start, finish, **_):
        if start == "executing" and finish == "memory":
            value = self.worker.data[key]
            if isinstance(value, bytes) or str(key).startswith(("totals", "_added")):
                self.worker.result_sizes[key] = len(pickle.dumps(value))


def test_on_a_cluster(rows):
    """One test, since a cluster takes seconds to start."""
    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as cluster,
        Client(cluster) as client,
    ):
        X = da.from_array(rows, chunks=CHUNKS)
        expected = tessom.SOM(**MAP).fit(rows)
        client.register_plugin(Traffic())
        found = tessom.SOM(**MAP).fit(X)
        assert_same_map(found, expected)
        np.testing.assert_array_equal(found.labels_.compute(), expected.labels_)

        # Only the two large partitions' histograms, and their samples for the clusters, are larger
        # than a tally.
        by_worker = client.run(lambda dask_worker: dask_worker.result_sizes)
        sizes = [size for sizes in by_worker.values() for size in sizes.values()]
        assert len(sizes) > 50
        assert sum(size > 35 * 6 * 8 + 500 for size in sizes) == 4

        killed = []

        def kill_a_worker(share):
            if 0.2 < share < 1 and not killed:
                held = client.has_what()
                busiest = max(held, key=lambda worker: len(held[worker]))
                killed.append(client.run(os.getpid, workers=[busiest])[busiest])
                os.kill(killed[0], signal.SIGKILL)

        options = {"size": (7, 5), "epochs": 10}
        calm = tessom.SOM(**options).fit(X)
        shaken = tessom.SOM(**options, verbose=kill_a_worker).fit(X)
        assert killed
        np.testing.assert_array_equal(shaken.prototypes_, calm.prototypes_)

        frame, parts = frame_of(rows)
        found = tessom.SOM(**MAP, categorical="kind").fit(parts)
        assert_same_map(found, tessom.SOM(**MAP, categorical="kind").fit(frame))
        units = parts.assign(unit=found.predict(parts)).compute()["unit"]
        np.testing.assert_array_equal(units, found.predict(frame))

        with pytest.raises(tessom.Error, match=r"partition \d of X, row \d+, .* no logarithm"):
            tessom.SOM(**MAP, log=0).fit(X)


@pytest.mark.parametrize(
    "options", [{"epochs": 2}, {**MAP, "scale": "robust", "init": "samples", "clusters": 3}]
)
def test_weights_and_defaults_without_a_cluster(rows, options):
    weights = np.arange(len(rows)) % 4 / 2
    X = da.from_array(rows, chunks=CHUNKS)
    found = tessom.SOM(**options).fit(X, sample_weight=da.from_array(weights, 1000))
    assert_same_map(found, tessom.SOM(**options).fit(rows, sample_weight=weights))
    np.testing.assert_array_equal(found.transform(X).compute(), found.transform(rows))


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(
    cuts=st.lists(st.integers(0, 60), max_size=10),
    scale=st.sampled_from(["standard", "range", "robust", "none"]),
    init=st.sampled_from(["pca", "samples", "uniform"]),
    seed=st.integers(0, 99),
)
def test_any_partitions_give_the_same_map(cuts, scale, init, seed):
    rng = np.random.default_rng(seed)
    values = np.where(rng.random((60, 3)) < 0.1, np.nan, rng.normal(size=(60, 3)))
    weights = rng.integers(3, size=60)
    X = da.from_array(values, chunks=(tuple(np.diff([0, *sorted(cuts), 60])), 3))
    options = {"size": (4, 3), "epochs": 2, "scale": scale, "init": init, "random_state": seed}
    with dask.config.set(scheduler="synchronous"):
        found = tessom.SOM(**options).fit(X, sample_weight=weights)
    assert_same_map(found, tessom.SOM(**options).fit(values, sample_weight=weights))


def test_a_checkpoint_resumes_on_other_partitions(rows):
    def stop(share):
        if share > 0.3:
            raise KeyboardInterrupt

    options = {**MAP, "epochs": 150}
    with pytest.raises(KeyboardInterrupt):
        tessom.SOM(**options, checkpoint="state", verbose=stop).fit(da.from_array(rows, 400))
    found = tessom.SOM(**options, checkpoint="state").fit(da.from_array(rows, 2000))
    assert any(note.startswith("resumed from state") for note in found.notes_)
    assert_same_map(found, tessom.SOM(**options).fit(rows))


@pytest.mark.parametrize("output", ["position", "embedding"])
def test_nothing_is_computed_in_vain_or_brought_to_the_client(rows, output):
    X = da.from_array(rows, chunks=CHUNKS)
    frame, parts = frame_of(rows)
    som = tessom.SOM(**MAP, output=output).fit(frame)

    def refuse(*_, **__):
        raise AssertionError("it computed")

    with dask.config.set(scheduler=refuse):
        positions = som.transform(parts)
        with pytest.raises(tessom.Error, match="online rule .* cannot be split among workers"):
            tessom.SOM(rule="online").fit(X)
        with pytest.raises(TypeError, match=r"X\.compute\(\)"):
            som.impute(parts)
        with pytest.raises(TypeError, match="only SOM"):
            tessom.SOMRegressor().fit(X, rows[:, 0])
        with pytest.raises(tessom.Error, match="a weight for each row"):
            tessom.SOM().fit(X, sample_weight=np.ones(5))
    np.testing.assert_array_equal(positions.compute(), som.transform(frame))
    with pytest.raises(tessom.Error, match="no rows"):
        tessom.SOM().fit(X[:0])


def test_a_pickle_holds_no_rows_and_an_error_names_its_partition(rows):
    with dask.config.set(scheduler="synchronous"):
        som = tessom.SOM(**MAP).fit(da.from_array(rows, 500))
        assert len(pickle.dumps(som)) < rows.nbytes / 4
        rows[1700, 1] = np.inf
        with pytest.raises(ValueError, match="partition 3 of X, row 201"):
            tessom.SOM(**MAP).fit(da.from_array(rows, 500))
