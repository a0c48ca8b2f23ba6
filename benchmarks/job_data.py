"""The rows of benchmarks/jobs.py. Each set is made once, and then kept as a .npy file."""

import json
from collections.abc import Callable
from pathlib import Path

import data_sets
import numpy as np
from data_sets import Rows

WORDNET = Path("/usr/share/wordnet/data.noun")


def cells(count: int = 1_000_000) -> Rows:
    """Like a cytometer's: 7 markers of 12 unequal populations, 13 mixtures of them, and noise."""
    random = np.random.default_rng(1)
    levels = 4 * (random.random((12, 7)) < 0.4) + random.random((12, 7))
    spreads = random.uniform(0.2, 0.8, (12, 7))
    shares = 0.7 ** np.arange(12)
    population = random.choice(12, count, p=shares / shares.sum())
    markers = levels[population] + spreads[population] * random.standard_normal((count, 7))
    mixtures = markers @ random.normal(0, 0.4, (7, 13)) + random.normal(0, 0.3, (count, 13))
    return np.asarray(np.hstack([markers, mixtures]), dtype=np.float32)


def embeddings(count: int = 100_000, columns: int = 384) -> Rows:
    """Unit vectors in 300 overlapping groups. Column k's deviation falls as k ** -0.35."""
    random = np.random.default_rng(2)
    rows = random.standard_normal((300, columns), np.float32)[random.integers(300, size=count)]
    rows += 1.2 * random.standard_normal(rows.shape, np.float32)
    rows *= np.arange(1, columns + 1, dtype=np.float32) ** -0.35
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def sentences(count: int = 40_000) -> Rows:
    """WordNet's definitions of nouns, as all-MiniLM-L6-v2 embeds them."""
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

    model = "Xenova/all-MiniLM-L6-v2"
    network = InferenceSession(hf_hub_download(model, "onnx/model.onnx"))
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    lines = [line.split("| ")[1] for line in WORDNET.read_text().splitlines() if "| " in line]
    texts = [line.split(";")[0].strip() for line in lines]
    unpadded = (list(filter(None, each.ids)) for each in tokenizer.encode_batch(texts))
    tokens = sorted(unpadded, key=len)[:count]
    parts = []
    for length in sorted(set(map(len, tokens))):
        alike = np.array([each for each in tokens if len(each) == length])
        for ids in np.array_split(alike, len(alike) // 64 + 1):
            feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            parts.append(network.run(None, feed)[0].mean(axis=1))
    rows = np.random.default_rng(3).permutation(np.vstack(parts))
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), dtype=np.float32)


def factors(count: int, columns: int) -> Rows:
    """Eight groups along ten hidden factors, with noise in every column."""
    random = np.random.default_rng(4)
    hidden = 2 * random.standard_normal((8, 10))[random.integers(8, size=count)]
    hidden += random.standard_normal(hidden.shape)
    rows = hidden @ random.normal(0, 0.3, (10, columns)) + random.standard_normal((count, columns))
    return np.asarray(rows, dtype=np.float32)


def with_missing(rows: Rows) -> Rows:
    is_missing = np.random.default_rng(5).random(rows.shape) < 0.1
    return np.asarray(np.where(is_missing, np.nan, rows), dtype=np.float32)


MAKERS: dict[str, Callable[[], Rows]] = {
    **data_sets.MAKERS,
    "cells": cells,
    "embeddings": embeddings,
    "sentences": sentences,
    "long embeddings": lambda: embeddings(30_000, 1536),
    "20,000 x 200": lambda: factors(20_000, 200),
    "50,000 x 100": lambda: factors(50_000, 100),
    "200 x 20,000": lambda: factors(200, 20_000),
    "5,000 x 5,000": lambda: factors(5_000, 5_000),
}


class Store:
    """Files in one folder, each made when it is first asked for."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder

    def file(self, name: str, write: Callable[[Path], object]) -> Path:
        path = self.folder / name.replace(" ", "").replace(",", "")
        if not path.exists():
            write(path)
        return path

    def rows(self, name: str, count: int | None = None) -> Rows:
        return np.array(np.load(self.npy(name), mmap_mode="r")[:count])

    def npy(self, name: str, count: int | None = None) -> Path:
        if count is None:
            return self.file(f"{name}.npy", lambda path: np.save(path, MAKERS[name]()))
        return self.file(f"{name}-{count}.npy", lambda path: np.save(path, self.rows(name, count)))

    def csv(self, name: str) -> Path:
        import polars

        return self.file(f"{name}.csv", lambda p: polars.DataFrame(self.rows(name)).write_csv(p))

    def grid_graph(self, side: int) -> Path:
        """The square lattice, as a graph file."""
        units = np.arange(side * side).reshape(side, side)
        links = np.vstack(
            [
                np.column_stack([units[:, :-1].ravel(), units[:, 1:].ravel()]),
                np.column_stack([units[:-1].ravel(), units[1:].ravel()]),
            ]
        )
        return self.file(f"grid{side}.txt", lambda path: np.savetxt(path, links, "%d"))

    def islands(self) -> Path:
        """Thirty-six islands with ragged shores, of 7,200 vertices in all."""
        random = np.random.default_rng(6)
        angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
        polygons = []
        for centre in np.ndindex(6, 6):
            waves = np.arange(2, 60)[:, None]
            shore = np.sin(waves * angles + random.uniform(0, 7, waves.shape)) / waves
            radius = 0.25 + 0.07 * shore.sum(axis=0)
            ring = np.column_stack([radius * np.cos(angles), radius * np.sin(angles)]) + centre
            polygons.append([[*ring.tolist(), ring[0].tolist()]])
        text = json.dumps({"type": "MultiPolygon", "coordinates": polygons})
        return self.file("islands.geojson", lambda path: path.write_text(text))

    def sightings(self) -> Path:
        """20,000 places in the water between the islands."""
        places = np.random.default_rng(7).uniform(-0.5, 5.5, (60_000, 2))
        at_sea = places[np.linalg.norm(places - places.round(), axis=1) > 0.42][:20_000]
        return self.file(
            "sightings.csv",
            lambda path: np.savetxt(path, at_sea, "%.6f", ",", header="lon,lat", comments=""),
        )
