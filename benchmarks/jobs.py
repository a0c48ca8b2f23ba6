"""Times every job as a user calls it, beside the fastest other tool. The worst gap comes first.

    scripts/benchmark-jobs.sh [--only PATTERN] [--released PROGRAM]

A job with no rival is set beside plain training, or beside the program of an earlier release.
Jobs marked "held out" played no part in tuning.
"""

import argparse
import json
import re
import subprocess
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import polars
from data_sets import Rows
from job_data import Store, with_missing
from sklearn.metrics.pairwise import euclidean_distances
from superkmeans import SuperKMeans

import tessom

Timer = Callable[[], float]  # Does the work once, and gives its seconds.
Race = tuple[Timer, Timer]  # tessom, and what it is set beside.


@dataclass
class Job:
    name: str
    beside: str
    target: float  # The most that tessom's time may be, over the other's.
    set_up: Callable[[], Race]


def timed(work: Callable[..., object], *arguments: object) -> Timer:
    def timer() -> float:
        start = time.perf_counter()
        work(*arguments)
        return time.perf_counter() - start

    return timer


def som(side: int, **options: Any) -> tessom.SOM:
    """It measures the rows as they are, like the other tools."""
    return tessom.SOM(size=(side, side), epochs=10, **{"scale": "none", "refine": False, **options})


class Jobs:
    def __init__(self, store: Store, program: Path, released: Path | None) -> None:
        self.store, self.program, self.released = store, program, released
        self.model, self.output = store.folder / "model.som", store.folder / "output"

    def run(self, *words: object, program: Path | None = None) -> bytes:
        command = [str(word) for word in (program or self.program, *words)]
        return subprocess.run(command, check=True, capture_output=True).stdout

    def fit(self, name: str, side: int) -> Race:
        rows = self.store.rows(name)
        options = {"sampling_fraction": 1, "max_points_per_cluster": len(rows)}

        def k_means() -> None:
            SuperKMeans(
                side * side, rows.shape[1], False, iters=10, early_termination=False, **options
            ).train(rows)

        return timed(som(side).fit, rows), timed(k_means)

    def predict(self, name: str, count: int | None, side: int) -> Race:
        rows = self.store.rows(name, count)
        fitted = som(side).fit(rows)
        index = faiss.IndexFlatL2(rows.shape[1])
        index.add(fitted.prototypes_.astype(np.float32))
        return timed(fitted.predict, rows), timed(index.search, rows, 1)

    def transform(self, name: str, count: int | None, side: int) -> Race:
        rows = self.store.rows(name, count)
        fitted = som(side).fit(rows)
        return timed(fitted.transform, rows), timed(euclidean_distances, rows, fitted.prototypes_)

    def variant(
        self, name: str, count: int | None, side: int, change: Callable[[Rows], Rows] | str
    ) -> Race:
        """`change` is a metric, or what to do to the rows. Clustering would hide the difference."""
        rows = self.store.rows(name, count)
        plain = som(side, clusters="none")
        if isinstance(change, str):
            return timed(som(side, clusters="none", metric=change).fit, rows), timed(
                plain.fit, rows
            )
        return timed(plain.fit, change(rows)), timed(plain.fit, rows)

    def read(self, name: str, in_python: bool) -> Race:
        path = self.store.csv(name)
        ours = timed(tessom.read_table, path) if in_python else timed(self.run, "inspect", path)
        return ours, timed(polars.read_csv, path)

    def whole_train(self, name: str, side: int) -> Race:
        words = [
            "train",
            self.store.npy(name),
            f"--size={side}x{side}",
            "--epochs=10",
            "--refine=off",
            "--json",
        ]
        return timed(self.run, *words), lambda: float(json.loads(self.run(*words))["train_seconds"])

    def graph(self, side: int) -> Race:
        train = partial(timed, self.run, "train", self.store.npy("cells", 20_000))
        built_in = train("--lattice=square", f"--size={side}x{side}")
        return train("--lattice", self.store.grid_graph(side)), built_in

    def after_training(self, name: str, count: int | None, *words: object) -> Race:
        rows = self.store.npy(name, count)
        train = timed(self.run, "train", rows, "-o", self.model)
        train()
        return timed(self.run, words[0], self.model, rows, *words[1:]), train

    def beside_release(self, *words: object) -> Race:
        given = [word() if callable(word) else word for word in words]
        return timed(self.run, *given), timed(partial(self.run, program=self.released), *given)

    def of_python(self) -> Iterator[Job]:
        for name, side in [("Fashion-MNIST", 32), ("embeddings", 32), ("sentences", 32)]:
            yield Job(f"fit, {name}", "SuperKMeans", 1 / 2, partial(self.fit, name, side))
        for name, side in [("long embeddings", 24), ("50,000 x 100", 20), ("shuttle", 16)]:
            yield Job(f"fit, {name}, held out", "SuperKMeans", 1 / 2, partial(self.fit, name, side))
        for label, name, count, side, lead in [
            ("cells, 100 units", "cells", 500_000, 10, 2),
            ("cells, 1,024 units", "cells", 500_000, 32, 2),
            ("Fashion-MNIST", "Fashion-MNIST", None, 32, 2),
            ("embeddings", "embeddings", None, 32, 2),
            ("sentences", "sentences", None, 32, 2),
            ("letter", "letter", None, 32, 1.3),
            ("long embeddings, held out", "long embeddings", None, 24, 2),
            ("50,000 x 100, held out", "50,000 x 100", None, 20, 2),
            ("pixels, held out", "pixels", None, 16, 2),
        ]:
            set_up = partial(self.predict, name, count, side)
            yield Job(f"predict, {label}", "faiss", 1 / lead, set_up)
        for label, name, count, side in [
            ("20,000 x 200", "20,000 x 200", None, 26),
            ("cells, held out", "cells", 200_000, 10),
        ]:
            set_up = partial(self.transform, name, count, side)
            yield Job(f"transform, {label}", "scikit-learn", 1, set_up)
        variants: list[tuple[str, float, tuple[Any, ...]]] = [
            ("cosine, Fashion-MNIST", 1.5, ("Fashion-MNIST", None, 32, "cosine")),
            ("cosine, cells", 1.5, ("cells", 200_000, 32, "cosine")),
            ("10% missing, cells", 2, ("cells", 200_000, 32, with_missing)),
            ("10% missing, letter, held out", 2, ("letter", None, 26, with_missing)),
            ("10% missing, Fashion-MNIST", 2, ("Fashion-MNIST", 20_000, 26, with_missing)),
            ("Manhattan, cells, 676 units", 2.5, ("cells", 20_000, 26, "manhattan")),
            ("Manhattan, cells, 6,724 units", 2.5, ("cells", 20_000, 82, "manhattan")),
            ("Manhattan, shuttle, held out", 2.5, ("shuttle", None, 32, "manhattan")),
            ("Chebyshev, cells", 2.5, ("cells", 20_000, 82, "chebyshev")),
        ]
        for label, target, arguments in variants:
            yield Job(f"fit, {label}", "plain `fit`", target, partial(self.variant, *arguments))
        yield Job("read_table, cells", "Polars", 1, partial(self.read, "cells", True))

    def of_command(self) -> Iterator[Job]:
        yield Job("inspect, cells", "Polars", 1, partial(self.read, "cells", False))
        for name in ["cells", "Fashion-MNIST", "embeddings"]:
            set_up = partial(self.whole_train, name, 32)
            yield Job(f"train, {name}", "its `train_seconds`", 1.4, set_up)
        yield Job("train, a graph of 84x84", "the built-in lattice", 3, partial(self.graph, 84))
        page = self.output.with_suffix(".html")
        for name in ["200 x 20,000", "5,000 x 5,000"]:
            later = partial(self.after_training, name, None)
            yield Job(f"report, {name}", "`train`", 2, partial(later, "report", "-o", page))
            yield Job(f"score, {name}", "`train`", 2, partial(later, "score", "--measures=all"))
        table = self.output.with_suffix(".csv")
        set_up = partial(self.after_training, "cells", None, "map", "-o", table)
        yield Job("map, cells", "`train`", 1, set_up)

    def of_release(self) -> Iterator[Job]:
        cells = partial(self.store.npy, "cells", 20_000)
        regions = ["train", self.store.sightings, "--size=10x10", "--forbid", self.store.islands]
        online = ["train", cells, "--rule=online", "--size=82x82", "--steps=1000000"]
        for name, lead, words in [
            ("train by default, cells", 2, ["train", partial(self.store.npy, "cells")]),
            ("train by default, clusters", 2, ["train", partial(self.store.npy, "clusters")]),
            ("train among islands", 4, regions),
            ("train online, 6,724 units", 3, online),
            ("compare, 20,000 cells", 3, ["compare", cells]),
        ]:
            yield Job(name, "the release", 1 / lead, partial(self.beside_release, *words))


def best_times(race: Race, patience: float) -> list[float]:
    """The two take turns, so that a noisy moment does not fall on one alone."""
    times: list[list[float]] = []
    end = time.perf_counter() + patience
    while not times or (len(times) < 9 and time.perf_counter() < end):
        times.append([])
        for timer in race:
            times[-1].append(timer())
            time.sleep(0.15)  # The other tools' threads spin for a while after a call.
    return [min(column) for column in zip(*times, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default="build/release/tessom")
    parser.add_argument("--released", type=Path, help="the program of release 0.1.1")
    parser.add_argument("--folder", type=Path, default="build/benchmark/jobs", help="for the data")
    parser.add_argument("--only", default="", help="a regular expression for the jobs' names")
    parser.add_argument("--patience", type=float, default=8, help="seconds to repeat a job for")
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    jobs = Jobs(Store(options.folder), options.program, options.released)
    lines = []
    for job in [
        *jobs.of_python(),
        *jobs.of_command(),
        *(jobs.of_release() if jobs.released else ()),
    ]:
        if re.search(options.only, job.name):
            ours, other = best_times(job.set_up(), options.patience)
            text = f"| {job.name} | {ours:.3g} | {job.beside} | {other:.3g} | {ours / other:.2f} |"
            lines.append((ours / other / job.target, f"{text} {job.target:.2g} |"))
    print("| Job | tessom, s | Beside | s | Ratio | Target |\n|---|--:|---|--:|--:|--:|")
    print(*(text for _, text in sorted(lines, reverse=True)), sep="\n")


if __name__ == "__main__":
    main()
