"""Layers beside kohonen's supersom, and SOMClassifier beside its xyf: layers.py TESSOM TABLE...
Each table has its class in its last column."""

import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path
from timeit import repeat
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

import tessom

EXPERIMENTS = ("alpha", "cdc15", "cdc28", "elu")
COPIES = 25
SIDE = 12
EPOCHS = 20
MOST_TO_SPLIT_AGAIN = 2000  # Rows. A smaller table's accuracy is a mean over several splits.


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=True
    ).stdout


def kohonen(*arguments: object) -> list[float]:
    printed = run("Rscript", Path(__file__).with_name("supersom.R"), *arguments)
    return [float(word) for word in printed.split()]


def enlarged_yeast(folder: Path) -> pd.DataFrame:
    """Each gene many times, with noise of a third of each column's deviation."""
    kohonen("yeast", folder / "yeast.csv")
    genes = pd.read_csv(folder / "yeast.csv").drop(columns="phase")
    rows = pd.concat([genes] * COPIES, ignore_index=True)
    rows += np.random.default_rng(1).normal(size=rows.shape) * genes.std().to_numpy() / 3
    return rows.round(4)


def errors_of(rows: pd.DataFrame, prototypes: Any, judge: tessom.SOM) -> tuple[float, float]:
    """Of kohonen's prototypes, by tessom's distance."""
    # kohonen shifts the even rows of its hexagons, so its map is mirrored.
    prototypes = prototypes.to_numpy().reshape(SIDE, SIDE, -1)[:, ::-1]
    still = {"rule": "online", "steps": 1, "rate": 0, "init": prototypes, "clusters": "none"}
    som = tessom.SOM((SIDE, SIDE), layer=judge.layer, scale="none", **still).fit(rows)
    return som.mse_, som.topographic_error_


def time_layers(program: str, folder: Path, rows: pd.DataFrame, last_metric: str) -> None:
    metrics = ["euclidean"] * 3 + [last_metric]
    layers = [f"{name}={name}_*:{m}" for name, m in zip(EXPERIMENTS, metrics, strict=True)]
    print(f"{len(rows)} genes, the last layer {last_metric}: seconds, MSE, topographic error")
    line = "  {:26} {:7.3f} {:7.4f} {:7.4f}"
    # The last has kohonen's work: as many passes, whose neighbourhood ends as the winner alone.
    for name, schedule in (("by default", {}), ("textbook", {"epochs": EPOCHS, "sigma": "3:0.25"})):
        options = {"size": f"{SIDE}x{SIDE}", "scale": "none", "clusters": "none", **schedule}
        flags = [f"--{key}={value}" for key, value in options.items()]
        flags += [f"--layer={layer}" for layer in layers]
        som = tessom.SOM(layer=layers, **options)  # type: ignore[arg-type]
        ours = min(repeat(partial(som.fit, rows), number=1, repeat=5))
        whole = min(repeat(partial(run, program, "train", folder / "rows.csv", *flags), number=1))
        errors = som.mse_, som.topographic_error_
        print(line.format(f"tessom, {name}", ours, *errors), f"the command {whole:.3f}")
    names = ",".join(metrics).replace("euclidean", "sumofsquares")
    for mode in ("online", "pbatch"):
        job = [folder / "rows.csv", folder / "codes.csv", SIDE, EPOCHS, mode, names]
        (seconds,) = kohonen("layers", *job)
        errors = errors_of(rows, pd.read_csv(folder / "codes.csv"), som)
        print(line.format(f"supersom, {mode}", seconds, *errors), f"{seconds / ours:.0f}x")


def classify(table: pd.DataFrame, folder: Path, seed: int) -> list[float]:
    X, y = table.iloc[:, :-1].to_numpy(float), "c" + table.iloc[:, -1].astype(str).to_numpy(object)
    train, test, known, hidden = train_test_split(X, y, test_size=0.2, random_state=seed)
    started = time.perf_counter()
    model = tessom.SOMClassifier().fit(train, known)
    found = [model.score(test, hidden), time.perf_counter() - started]
    scaler = StandardScaler().fit(train)
    train, test = scaler.transform(train), scaler.transform(test)
    for name, rows, classes in (("train", train, known), ("test", test, hidden)):
        pd.DataFrame(rows).assign(**{"class": classes}).to_csv(folder / name, index=False)
    found += kohonen("xyf", folder / "train", folder / "test", *model.som_.chosen_["size"])
    return [*found, KNeighborsClassifier(5).fit(train, known).score(test, hidden)]


def main(program: str, *tables: str) -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if tables:
            print("accuracy and seconds: SOMClassifier; xyf at the same size; 5 neighbours")
        for path in tables:
            table = pd.read_csv(path).dropna()
            splits = 5 if len(table) <= MOST_TO_SPLIT_AGAIN else 1
            means = np.mean([classify(table, folder, seed) for seed in range(splits)], axis=0)
            print(f"  {Path(path).stem:12}", *(f"{each:8.3f}" for each in means), flush=True)
        if not tables:
            rows = enlarged_yeast(folder)
            rows.to_csv(folder / "rows.csv", index=False)
            for metric in ("euclidean", "manhattan"):
                time_layers(program, folder, rows, metric)


if __name__ == "__main__":
    main(*sys.argv[1:])
