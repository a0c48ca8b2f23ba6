"""Groups of columns with metrics of their own, and the Jaccard metric."""

import numpy as np
import pytest
from conftest import EMULATED
from scipy.spatial.distance import cdist

LAYERS = {"size": "euclidean", "place": "manhattan", "words": "cosine", "species": "jaccard"}
WIDTHS = {"size": 3, "place": 2, "words": 4, "species": 9}
WEIGHTS = {"size": 1, "place": 0.5, "words": 2, "species": 1}
OPTIONS = [f"--layer={name}={name}*:{LAYERS[name]}:{WEIGHTS[name]}" for name in LAYERS]


def sites(rng, rows):
    groups = rng.integers(3, size=rows)[:, None]
    species = rng.random((rows, 9)) < 0.15 + 0.7 * (np.arange(9) // 3 == groups)
    species[:, 0] |= ~species.any(axis=1)
    return {
        "size": rng.uniform(size=(rows, 3)) * 1000 + 500 * groups,
        "place": rng.uniform(size=(rows, 2)) / 100,
        "words": rng.uniform(0.1, 1, size=(rows, 4)) + (np.arange(4) == groups),
        "species": 1.0 * species,
    }


def saved(tessom, name, layers):
    columns = {f"{n}{k}": cells for n, part in layers.items() for k, cells in enumerate(part.T)}
    return tessom.table(name, columns)


def squares(metric, rows, points):
    if metric == "jaccard":
        pairs = rows[:, None], points[None]
        return (1 - np.minimum(*pairs).sum(axis=2) / np.maximum(*pairs).sum(axis=2)) ** 2
    found = cdist(rows, points, "cityblock" if metric == "manhattan" else metric)
    return found if metric == "cosine" else found**2


def by_definition(training, rows, prototypes):
    """Each layer's squared distance over its mean from the mean row, in a weighted mean."""
    total = np.zeros((len(rows["size"]), len(prototypes)))
    weights = np.zeros((len(total), 1))
    parts = np.split(prototypes, np.cumsum(list(WIDTHS.values()))[:-1], axis=1)
    for (name, metric), points in zip(LAYERS.items(), parts, strict=True):
        own = training[name]
        scale = own.std(axis=0) if metric in ("euclidean", "manhattan") else 1
        own = own / (np.linalg.norm(own, axis=1, keepdims=True) if metric == "cosine" else scale)
        typical = squares(metric, own, own.mean(axis=0, keepdims=True)).mean()
        known = ~np.isnan(rows[name]).all(axis=1)
        found = squares(metric, rows[name][known] / scale, points / scale)
        total[known] += WEIGHTS[name] * found / typical
        weights[known] += WEIGHTS[name]
    return np.sqrt(total / weights)


@pytest.mark.parametrize("rule", ["batch", "online"])
def test_rows_are_placed_by_the_definition_even_if_they_lack_a_layer(tessom, rng, rule):
    training, rows = sites(rng, 200), sites(rng, 300)
    for part, name in enumerate(LAYERS):
        rows[name][part::7] = np.nan
    data = saved(tessom, "sites.csv", training)
    fit = tessom.json("train", data, *OPTIONS, "--size=5x4", f"--rule={rule}", "--epochs=8", "-om")
    assert fit["mse"] < 0.6
    expected = by_definition(training, rows, tessom.prototypes("m"))
    placed = tessom.json("map", "m", saved(tessom, "new.csv", rows))
    np.testing.assert_allclose(placed["distance"], expected.min(axis=1), rtol=1e-4)
    np.testing.assert_allclose(placed["distance"], expected[range(300), placed["unit"]], rtol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_one_layer_gives_the_plain_map(tessom, seed):
    rng = np.random.default_rng(seed)
    name = list(LAYERS)[seed + 1] if seed else "size"
    data = saved(tessom, "sites.csv", sites(rng, 60))
    tessom("train", data, f"--layer=only={name}*:{LAYERS[name]}:{rng.uniform(1, 9)}", "-oa")
    tessom("train", data, f"--columns={name}*", f"--metric={LAYERS[name]}", "-ob")
    assert (tessom.folder / "a").read_bytes() == (tessom.folder / "b").read_bytes()


def test_a_wide_layer_does_not_outweigh_a_narrow_one(tessom, rng):
    layers = {"noise": rng.normal(size=(300, 40)), "depth": rng.normal(size=(300, 1))}
    data = saved(tessom, "rows.csv", layers)

    def kept(*options):
        tessom("train", data, "--size=4x4", "--clusters=none", "-om", *options)
        fitted = tessom.prototypes("m")[tessom.units("m", data), -1]
        return 1 - np.var(layers["depth"][:, 0] - fitted)

    assert kept("--layer=a=noise*", "--layer=b=depth0") > 0.9
    assert kept("--layer=a=noise*", "--layer=b=depth0::0.001") < 0.3


def test_layers_are_streamed_scored_compared_and_reported(tessom, rng):
    data = saved(tessom, "sites.csv", sites(rng, 120))
    job = ["train", data, *OPTIONS, "--size=4x3", "--sigma=2:1", "--epochs=4"]
    fit = tessom.json(*job, "-oa", "--report=a.html")
    assert fit["clusters"] == 3
    assert "species (9 features, jaccard, weight 1)" in (tessom.folder / "a.html").read_text()
    tessom(*job, "-ob", "--checkpoint=saved")
    np.testing.assert_allclose(tessom.prototypes("a"), tessom.prototypes("b"), rtol=1e-5)
    scores = tessom.json("score", "a", data, "--measures=all")
    assert scores["mse"] == pytest.approx(fit["mse"])
    assert scores["explained_variance"] == pytest.approx(1 - fit["mse"], abs=1e-4)
    advice = tessom("compare", data, *OPTIONS, "--size=2x2,4x3", "--folds=2", "--epochs=3").stdout
    quote = '"' if EMULATED == "windows" else "'"
    assert f"--layer {quote}size=size*:euclidean:1{quote}" in advice


def test_jaccard_is_scipys_between_rows_and_takes_counts_as_presence(tessom, rng):
    counts = rng.poisson(0.7, size=(12, 20))
    data, start = tessom.array("counts.npy", counts), tessom.array("start.npy", counts > 0)
    options = ["--metric=jaccard", "--lattice=chain", f"--init={start}", "--sigma=0", "--epochs=1"]
    tessom("train", data, *options, "-om")
    others = rng.poisson(0.7, size=(50, 20))
    placed = tessom.json("map", "m", tessom.array("others.npy", others))
    expected = cdist(others > 0, counts > 0, "jaccard").min(axis=1)
    np.testing.assert_allclose(placed["distance"], expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--layer=x=a,b", "--layer=y=b,c"], "'b' is in two layers, 'x' and 'y'"),
        (["--layer=x=a", "--layer=x=b"], "two layers are named 'x'"),
        (["--layer=a,b"], "give NAME=COLUMN"),
        (["--layer=x=a,b:manhatan"], "':manhatan', which is no metric"),
        (["--layer=x=a:cosine:0"], "cannot have the weight 0"),
        (["--layer=x=a", "--layer=y=b", "--columns=c"], "'c' is in no --layer"),
        (["--layer=x=a", "--target=a"], "both name the column 'a'"),
        (["--layer=x=a", "--layer=y=b", "--scale=hellinger"], "takes no layers"),
        (
            ["--layer=x=a", "--layer=y=b,c:bray-curtis"],
            "line 3 (row 2), column 'c': -1 is negative",
        ),
        (["--metric=bray-curtis"], "line 3 (row 2), column 'c': -1 is negative"),
        (["--metric=jaccard", "--columns=a,b", "--scale=standard"], "makes values negative"),
    ],
)
def test_a_bad_layer_is_refused_by_its_cause(tessom, options, cause):
    data = tessom.write("rows.csv", "a,b,c\n1.5,2,3\n4,0,-1\n2,7,1\n")
    assert cause in tessom.error("train", data, *options)
