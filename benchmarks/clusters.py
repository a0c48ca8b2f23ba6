"""How well the default clusters match known classes, beside other methods: clusters.py TESSOM DATA

DATA holds groups/shapes and groups/real, whose CSV files have a `class` column. It may also hold
cytometry/68983.fcs with gatingResult.csv, and tables/shuttle.csv.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from flowio import FlowData
from numpy.typing import NDArray
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.ensemble import IsolationForest
from sklearn.metrics import adjusted_rand_score, roc_auc_score, silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

Array = NDArray[Any]
COUNTS = range(2, 41)


class Tessom:
    def __init__(self, program: str, folder: Path) -> None:
        self.program = program
        self.data, self.model, self.page = (
            str(folder / name) for name in ("rows.csv", "map.som", "report.html")
        )

    def run(self, *words: str) -> Any:
        command = [self.program, *words, "--json"]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def train(self, rows: Array, *options: str) -> Any:
        pd.DataFrame(rows).add_prefix("v").to_csv(self.data, index=False)
        return self.run("train", self.data, "-o", self.model, *options)

    def column(self, name: str, rows: Array, *options: str) -> Array:
        self.train(rows, *options)
        return np.array(self.run("map", self.model, self.data)[name])


def by_k_means(rows: Array) -> Array:
    found = (KMeans(k, n_init=3, random_state=0).fit_predict(rows) for k in COUNTS)
    return np.asarray(
        max(found, key=lambda each: silhouette_score(rows, each, sample_size=2000, random_state=0))
    )


def by_mixture(rows: Array) -> Array:
    fits = (GaussianMixture(k, reg_covar=1e-4, random_state=0).fit(rows) for k in COUNTS)
    return np.asarray(min(fits, key=lambda fit: fit.bic(rows)).predict(rows))


def by_hdbscan(rows: Array) -> Array:
    found: Array = HDBSCAN(max(5, len(rows) // 100), copy=True).fit_predict(rows)
    noise = found < 0
    if noise.any() and not noise.all():
        found[noise] = KNeighborsClassifier(1).fit(rows[~noise], found[~noise]).predict(rows[noise])
    return found


def labelled_sets(tessom: Tessom, folder: Path) -> None:
    """Every third file was left out when most of the constants were fitted."""
    scores = {}
    for place, path in enumerate(sorted(folder.glob("*.csv"))):
        table = pd.read_csv(path)
        truth, rows = table.pop("class"), table.to_numpy(float)
        found = {
            "tessom": tessom.column("cluster", rows),
            "k-means": by_k_means(scale(rows)),
            "mixture": by_mixture(scale(rows)),
            "HDBSCAN": by_hdbscan(scale(rows)),
        }
        seeds = [tessom.column("cluster", rows, "--init=samples", f"--seed={i}") for i in range(5)]
        agreement = np.mean([adjusted_rand_score(*pair) for pair in combinations(seeds, 2)])
        part = "held out" if place % 3 == 2 else "fitted"
        scores[part, path.stem] = {
            **{name: adjusted_rand_score(truth, each) for name, each in found.items()},
            "five starts agree": agreement,
        }
    frame = pd.DataFrame(scores).T
    means = pd.concat([frame.groupby(level=0).mean(), frame.mean().to_frame("all").T])
    print(f"{folder.name}\n{frame.round(2)}\n{means.round(3)}\n")


def tables_without_groups() -> Iterator[tuple[str, Array, list[str]]]:
    rng = np.random.default_rng(2024)
    for trial in range(20):
        shape = ([100, 300, 1000, 3000, 10_000][trial % 5], [2, 3, 6, 15][trial // 5])
        yield "uniform", rng.random(shape), []
        yield "correlated", rng.normal(size=shape) @ rng.normal(size=(shape[1], shape[1])), []
        yield "skewed", rng.gamma(rng.uniform(1, 3), size=shape) ** rng.uniform(1, 2), []
        yield "counts", rng.poisson(rng.uniform(0.5, 8, shape[1]), shape), []
        answers = rng.integers(rng.integers(2, 6, shape[1]), size=shape)
        yield "categories", np.array(list("abcde"))[answers], ["--method=kdisj"]


def false_groups(tessom: Tessom) -> None:
    wrong = [
        (kind, rows.shape)
        for kind, rows, options in tables_without_groups()
        if tessom.train(rows, "--report", tessom.page, *options)["stable_clusters"] > 0
    ]
    print(f"Of 100 tables with no groups, {len(wrong)} get a stable cluster: {wrong}\n")


def f_measures(gates: Array, found: Array) -> Any:
    """Each gate's F-measure with its best cluster, among the cells that have a gate."""
    shared = pd.crosstab(gates, found).drop("Unlabeled")
    sizes = np.add.outer(shared.sum(axis=1).to_numpy(), shared.sum().to_numpy())
    return (2 * shared / sizes).max(axis=1)


def cytometry(tessom: Tessom, folder: Path) -> None:
    file = FlowData(str(folder / "68983.fcs"))
    events = np.reshape(file.events, (-1, file.channel_count))
    count, *spill = file.text["spill"].split(",")
    names = [file.text[f"p{k + 1}n"] for k in range(file.channel_count)]
    stained = [names.index(name) for name in spill[: int(count)]]
    matrix = np.array(spill[int(count) :], float).reshape(int(count), -1)
    events[:, stained] = events[:, stained] @ np.linalg.inv(matrix)
    rows = np.arcsinh(events[:, [8, 11, 13, 14, 15, 16, 17]] / 150)
    gates = pd.read_csv(folder / "gatingResult.csv", header=None)[0].to_numpy()

    print(f"cytometry: mean F {f_measures(gates, tessom.column('cluster', rows)).mean():.3f}")
    ten = f_measures(gates, tessom.column("cluster", rows, "--clusters=10"))
    weighted = np.average(ten, weights=[(gates == gate).sum() for gate in ten.index])
    print(f"  with ten clusters: weighted F {weighted:.3f}")
    for gate in ten.index:
        others = np.flatnonzero(gates != gate)
        own = np.random.default_rng(0).permutation(np.flatnonzero(gates == gate))
        kept = np.r_[others, own[: round(0.004 * len(others))]]
        found = tessom.column("cluster", rows[kept])
        print(f"  {gate} thinned to 0.4%: F {f_measures(gates[kept], found)[gate]:.2f}")


def outliers(tessom: Tessom, path: Path) -> None:
    table = pd.read_csv(path).query("`class` != 'High'")
    is_rare, rows = table.pop("class") != "Rad.Flow", table.to_numpy(float)
    forest = IsolationForest(random_state=0).fit(rows).score_samples(rows)
    print(
        f"shuttle: AUC of misfit {roc_auc_score(is_rare, tessom.column('misfit', rows)):.3f}, "
        f"and of an isolation forest {roc_auc_score(is_rare, -forest):.3f}"
    )


def main(tessom: Tessom, data: Path) -> None:
    for name in ("shapes", "real"):
        labelled_sets(tessom, data / "groups" / name)
    false_groups(tessom)
    if (data / "cytometry").exists():
        cytometry(tessom, data / "cytometry")
    if (data / "tables/shuttle.csv").exists():
        outliers(tessom, data / "tables/shuttle.csv")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Tessom(sys.argv[1], Path(scratch)), Path(sys.argv[2]))
