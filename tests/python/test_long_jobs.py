"""Training beside other threads, its progress, and Ctrl-C."""

import copy
import os
import signal
import threading
from contextlib import contextmanager

import pytest

import tessom

ENDLESS = {"batch": {"epochs": 1_000_000}, "online": {"steps": 10**11}}


@contextmanager
def ctrl_c_soon():
    # Python's own handler is left out of a process that was started in the background.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
            yield
    finally:
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("job", ["batch", "online", "compare"])
def test_another_thread_runs_and_its_ctrl_c_stops_the_job(job, rng):
    X = rng.normal(size=(5000, 8))
    som = tessom.SOM(**ENDLESS.get(job, {}))
    with ctrl_c_soon():
        tessom.compare(X, epochs=1_000_000, n_jobs=2) if job == "compare" else som.fit(X)
    assert not hasattr(som, "prototypes_")


def test_progress_is_a_bar_or_a_function(rng, capsys):
    X = rng.normal(size=(100, 2))
    tessom.SOM().fit(X)
    assert capsys.readouterr().err == ""
    tessom.SOM(verbose=True).fit(X)
    assert capsys.readouterr().err.endswith("#] 100%\n")

    shares = []
    tessom.SOM(verbose=shares.append).fit(X)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    with pytest.raises(ZeroDivisionError):
        tessom.SOM(verbose=lambda share: 1 / share).fit(X)


def test_ctrl_c_stops_a_call_that_reports_no_progress(rng):
    X = rng.normal(size=(400_000, 8))
    som = tessom.SOM((2, 2), steps=10).fit(X)
    description = som._map.description().replace('"steps":10', '"steps":100000000000')
    endless = copy.copy(som)
    endless._map = type(som._map).__new__(type(som._map))
    endless._map.__setstate__((description, som._map.__getstate__()[1]))
    for job in (
        lambda: som.measure(X, "silhouette", sample=len(X)),
        lambda: endless.plot("training", X),
    ):
        with ctrl_c_soon():
            job()
