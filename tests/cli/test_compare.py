"""The compare command: its folds, its tests against SciPy's, and its advice."""

import json
import shlex
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

QUICK = ("--size", "4x4", "--epochs", 6, "--sample", 60)
DECIDING = ("mse", "trustworthiness", "continuity")


def save(tessom, points, name="data.csv"):
    return tessom.table(name, {f"x{k}": column for k, column in enumerate(points.T)})


@pytest.fixture
def sheet(tessom, rng):
    flat = rng.uniform(size=(200, 2))
    return save(tessom, np.column_stack([flat, flat.sum(axis=1)]))


def folds_of(result, measure):
    return {each["name"]: np.array(each["folds"][measure]) for each in result["candidates"]}


def follow(tessom, result):
    """What the recommended command prints."""
    return tessom.json(*shlex.split(result["recommendation"]["command"])[1:])


def holm(p_values):
    count = len(p_values)
    steps = [(count - sum(q < p for q in p_values)) * p for p in p_values]
    pairs = list(zip(p_values, steps, strict=True))
    return [min(1, max(step for q, step in pairs if q <= p)) for p in p_values]


def test_by_default_it_compares_tilings_and_dimensions_at_equal_units(tessom, sheet):
    result = tessom.json("compare", sheet, "-o", "figure.svg")
    kinds = ["hexagonal", "square", "triangular", "cairo", "prismatic", "chain", "cubic"]
    assert list(folds_of(result, "mse")) == kinds
    (units,) = {each["units"] for each in result["candidates"]}
    assert all(len(values) == 20 for values in folds_of(result, "trustworthiness").values())
    assert result["intrinsic_dimension"] == pytest.approx(2, abs=0.3)
    trained = follow(tessom, result)
    # The schedule that ranked the lattices is no part of the advice.
    assert not {"--sigma", "--epochs", "--decay"} & set(result["recommendation"]["command"].split())
    assert (trained["lattice"], trained["units"]) == (result["recommendation"]["name"], units)
    texts = {node.text for node in ElementTree.parse(tessom.folder / "figure.svg").iter()}
    assert set(kinds) <= texts


# SciPy's Wilcoxon test changes its method above 13 pairs with ties, and above 50 without.
@pytest.mark.parametrize(("folds", "repeats"), [(8, 1), (7, 2), (10, 5), (17, 3)])
def test_the_tests_equal_scipy(tessom, sheet, folds, repeats):
    lists = ("--lattice", "hexagonal,square,cairo", "--folds", folds, "--repeats", repeats)
    result = tessom.json("compare", sheet, *QUICK, *lists)
    met_zeros = met_ties = False
    for measure, tests in result["tests"].items():
        values = folds_of(result, measure)
        friedman = stats.friedmanchisquare(*values.values())
        assert tests["friedman_p"] == pytest.approx(friedman.pvalue, rel=1e-9)
        assert tests["kendall_w"] == pytest.approx(friedman.statistic / (2 * folds * repeats))
        for pair in tests["pairs"]:
            a, b = values[pair["a"]], values[pair["b"]]
            assert pair["p"] == pytest.approx(stats.wilcoxon(a, b).pvalue, rel=1e-9)
            assert pair["t_p"] == pytest.approx(stats.ttest_rel(a, b).pvalue, rel=1e-9)
            assert pair["cohen_d"] == pytest.approx(np.mean(a - b) / np.std(a - b, ddof=1))
            moved = (a - b)[a != b]
            ranks = stats.rankdata(np.abs(moved))
            assert pair["rank_biserial"] == pytest.approx(ranks @ np.sign(moved) / ranks.sum())
            met_zeros |= len(moved) < len(a)
            met_ties |= len(set(ranks)) < len(ranks)
        for raw, adjusted in (("p", "p_adjusted"), ("t_p", "t_p_adjusted")):
            expected = holm([pair[raw] for pair in tests["pairs"]])
            assert [pair[adjusted] for pair in tests["pairs"]] == pytest.approx(expected)
    assert met_zeros and met_ties


@pytest.mark.parametrize(("folds", "repeats"), [(10, 1), (5, 3), (5, 6), (25, 1)])
def test_the_corrected_t_test_and_the_loss_follow_their_formulas(tessom, sheet, folds, repeats):
    lists = ("--lattice", "hexagonal,square,chain", "--folds", folds, "--repeats", repeats)
    result = tessom.json("compare", sheet, *QUICK, *lists)
    mse, trust, continuity = (folds_of(result, measure) for measure in DECIDING)
    logs = {k: np.log(mse[k] * (1.002 - np.minimum(trust[k], continuity[k]))) for k in mse}
    for each in result["candidates"]:
        assert each["loss"] == pytest.approx(np.exp(logs[each["name"]].mean()))
    family = [result["loss_tests"], *(result["tests"][measure] for measure in DECIDING)]
    n = min(folds * repeats, max(folds, 20))
    for values, tests in zip((logs, mse, trust, continuity), family, strict=True):
        for pair in tests["pairs"]:
            apart = values[pair["a"]] - values[pair["b"]]
            t = apart.mean() / np.sqrt((1 / n + 1 / (folds - 1)) * apart.var(ddof=1))
            assert pair["corrected_p"] == pytest.approx(2 * stats.t.sf(abs(t), n - 1), rel=1e-6)
    pairs = [pair for tests in family for pair in tests["pairs"]]
    expected = holm([pair["corrected_p"] for pair in pairs])
    assert [pair["corrected_p_adjusted"] for pair in pairs] == pytest.approx(expected)


def kernel_weights(candidate, kernel):
    """Σθ at the start and at the end, averaged over the 64 winners."""
    row, column = np.divmod(np.arange(64), 8)
    places = {
        "hexagonal": np.column_stack([column + row % 2 / 2, row * np.sqrt(3) / 2]),
        "square": np.column_stack([column, row]),
        "chain": np.arange(64)[:, None],
        "cubic": np.indices((4, 4, 4)).reshape(3, -1).T,
    }[candidate["name"]]
    apart = cdist(places, places)
    theta = {
        "gaussian": lambda sigma: np.exp(-(apart**2) / (2 * sigma**2)),
        "exponential": lambda sigma: np.exp(-apart / sigma**2),
        "bubble": lambda sigma: apart <= sigma + 1e-9,
    }[kernel]
    return [theta(float(sigma)).sum() / 64 for sigma in candidate["sigma"].split(":")]


@pytest.mark.parametrize(
    ("kernel", "slack"), [("gaussian", 0.01), ("exponential", 0.02), ("bubble", 0.3)]
)
def test_every_lattice_is_smoothed_as_much_as_hexagons_are(tessom, sheet, kernel, slack):
    lists = ("--lattice", "chain,square,cubic,hexagonal", "--size", 64, "--folds", 2)
    *others, hexagons = tessom.json("compare", sheet, *lists, "--kernel", kernel)["candidates"]
    for each in others:
        wanted = kernel_weights(hexagons, kernel)
        assert kernel_weights(each, kernel) == pytest.approx(wanted, rel=slack)


def test_a_given_sigma_is_that_of_the_first_lattice(tessom, rng):
    data = save(tessom, np.linspace(0, 1, 200)[:, None] * [1, 2] + rng.normal(0, 1e-4, (200, 2)))
    command = ("compare", data, "--lattice", "square,chain", "--size", 64, "--sigma", "3:1")
    result = tessom.json(*command, "--epochs", 5)
    square, chain = result["candidates"]
    assert square["sigma"] == "3:1"
    wanted = kernel_weights(square, "gaussian")
    assert kernel_weights(chain, "gaussian") == pytest.approx(wanted, rel=0.01)
    assert f"--sigma {chain['sigma']} " in result["recommendation"]["command"]


@pytest.mark.parametrize("sigma", [(), ("--sigma", "2:1")])
def test_smoothing_as_given_trains_each_lattice_as_it_would_be_alone(tessom, sheet, sigma):
    command = ("compare", sheet, *QUICK, *sigma, "--folds", 3, "--lattice")
    both = tessom.json(*command, "square,chain", "--smoothing", "as-given")["candidates"]
    assert both == [tessom.json(*command, kind)["candidates"][0] for kind in ("square", "chain")]


def test_a_sigma_of_0_stays_0(tessom, sheet):
    result = tessom.json("compare", sheet, *QUICK, "--sigma", "2:0", "--folds", 2)
    assert all(each["sigma"].endswith(":0") for each in result["candidates"])


def test_identical_candidates_do_not_differ(tessom, sheet):
    command = ("compare", sheet, *QUICK, "--lattice", "square,square,square", "--rule", "online")
    printed = tessom(*command, "--json", "--measures", "all").stdout
    assert "null" not in printed
    result = json.loads(printed)
    assert len(folds_of(result, "mse")) == 3
    for tests in result["tests"].values():
        assert tests["friedman_p"] == 1
        assert all(p["p_adjusted"] == p["t_p"] == 1 and p["cohen_d"] == 0 for p in tests["pairs"])
    assert not result["recommendation"]["differs"]
    assert "No real difference" in tessom(*command).stdout


def test_scaling_is_learnt_from_the_training_rows_alone(tessom, rng):
    points = rng.lognormal(size=(12, 3))
    result = tessom.json(
        "compare", save(tessom, points), "--size=1,1", "--folds=12", "--scale=standard"
    )
    expected = []
    for row, point in enumerate(points):
        rest = np.delete(points, row, axis=0)
        expected.append(np.sum(((point - rest.mean(axis=0)) / rest.std(axis=0)) ** 2))
    for values in folds_of(result, "mse").values():
        assert np.sort(values) == pytest.approx(np.sort(expected), rel=1e-4)


def test_threads_change_nothing(tessom, sheet):
    command = ("compare", sheet, *QUICK, "--rule", "batch,online,growing", "--folds", 4)
    assert tessom.json(*command, "--threads", 1) == tessom.json(*command, "--threads", 5)


def test_repeats_are_enough_or_it_says_that_they_are_not(tessom, sheet):
    eight = ("compare", sheet, *QUICK, "--seed", "1,2,3,4", "--kernel", "gaussian,bubble")
    assert tessom.json(*eight)["repeats"] == 2
    few = tessom(*eight, "--folds", 5)
    assert "too few folds" in few.stderr
    assert "too few to tell" in few.stdout


def test_each_rule_takes_its_own_options_and_a_growing_map_has_no_lattice(tessom, sheet):
    lists = ("--lattice", "square,cairo", "--rule", "batch,growing", "--size", 16)
    own = ("--spread", 0.5, "--steps", 99, "--refine", "on")
    result = tessom.json("compare", sheet, *lists, *own, "--folds", 2)
    assert list(folds_of(result, "mse")) == ["square batch", "cairo batch", "growing"]


def test_purity_is_of_the_label_that_is_named(tessom):
    lines = [f"{i % 2 * 9 + i / 99},{'ab'[i % 2]},{'cde'[i % 3]}\n" for i in range(60)]
    data = tessom.write("labels.csv", "x,side,third\n" + "".join(lines))
    command = ("compare", data, "--lattice", "chain", "--size", 2, "--sigma", 0, "--folds", 2)
    side, third = (
        folds_of(tessom.json(*command, "--measures", "purity", "--label", label), "purity")["chain"]
        for label in ("side", "third")
    )
    assert side.min() == 1
    assert third.max() < 0.7


def test_a_plainly_better_candidate_is_recommended(tessom, sheet):
    result = tessom.json("compare", sheet, "--size", "2x2,6x6,3x3")
    assert result["recommendation"]["name"] == "6x6"
    assert result["recommendation"]["differs"]
    assert follow(tessom, result)["size"] == "6x6"


def helix(u):
    return [np.sin(4 * np.pi * u[0]), np.cos(4 * np.pi * u[0]), 3 * u[0]]


def s_curve(u):
    angle = 3 * np.pi * (u[0] - 0.5)
    return [np.sin(angle), 2 * u[1], np.sign(angle) * (np.cos(angle) - 1)]


@pytest.mark.parametrize(("shape", "dimensions"), [(helix, 1), (s_curve, 2), (list, 3)])
def test_the_lattice_has_the_dimension_of_a_noisy_shape(tessom, rng, shape, dimensions):
    points = np.column_stack(shape(rng.uniform(size=(3, 1000)))) + rng.normal(0, 0.04, (1000, 3))
    lists = ("--lattice", "chain,hexagonal,cubic", "--size", 64, "--sample", 200)
    result = tessom.json("compare", save(tessom, points), *lists)
    advice = result["recommendation"]
    assert advice["name"] == ["chain", "hexagonal", "cubic"][dimensions - 1]
    assert ("For a flat map to look at, use hexagonal" in advice["text"]) == (dimensions != 2)


@pytest.mark.parametrize(("groups", "columns"), [(3, 6), (40, 2), (40, 6)])
def test_groups_are_not_taken_for_a_curve(tessom, rng, groups, columns):
    centres = rng.uniform(-10, 10, (groups, columns))
    points = np.repeat(centres, 1200 // groups, axis=0) + rng.normal(0, 0.2, (1200, columns))
    result = tessom.json("compare", save(tessom, points), *QUICK, "--lattice=square", "--folds=2")
    assert result["intrinsic_dimension"] > 1.5


@pytest.mark.parametrize("name", ["penguins", "wine", "countries_2019", "optdigits"])
def test_real_tables_are_not_sent_to_a_chain(tessom, real_data, name):
    done = tessom(
        "compare", real_data / f"tables/{name}.csv", "--lattice", "chain,hexagonal", "--json"
    )
    assert json.loads(done.stdout)["recommendation"]["name"] == "hexagonal"


def test_errors_in_other_units_are_not_weighed(tessom, sheet):
    result = tessom.json("compare", sheet, *QUICK, "--scale", "standard,range")
    errors = folds_of(result, "mse")
    assert errors["range"].max() < errors["standard"].min()
    assert result["recommendation"]["name"] == "standard"
    assert "other units" in result["recommendation"]["text"]


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_intrinsic_dimension(tessom, rng, dimensions):
    angles = rng.uniform(0, 2 * np.pi, size=(800, dimensions))
    torus = np.hstack([np.sin(angles), np.cos(angles)])
    data = save(tessom, np.vstack([torus, torus]))
    result = tessom.json("compare", data, *QUICK, "--lattice", "square", "--folds", 2)
    assert result["intrinsic_dimension"] == pytest.approx(dimensions, rel=0.15)


@pytest.mark.parametrize("rule", ["batch", "online"])
def test_tuning_lowers_the_error_and_keeps_the_order(tessom, sheet, rule):
    options = ("--lattice", "hexagonal", "--size", "5x5", "--epochs", 8, "--sigma", "3:1.5")
    options += ("--rule", rule)
    result = tessom.json("compare", sheet, *options, "--tune", "--folds", 7, "--sample", 100)
    errors = folds_of(result, "mse")
    assert np.all(errors["hexagonal tuned"] < errors["hexagonal"])
    assert result["recommendation"]["name"] == "hexagonal tuned"
    before, after = tessom.json("train", sheet, *options), follow(tessom, result)
    assert after["mse"] < 0.9 * before["mse"]
    assert after["topographic_error"] <= before["topographic_error"]


def test_the_command_trains_the_very_map_that_was_tuned(tessom, sheet):
    # With one evaluation the search ends where it began, on the default schedule.
    options = ("--lattice", "cairo,cairo", "--tune", "--evaluations", 1, "--folds", 2)
    result = tessom.json("compare", sheet, *options)
    assert "--sigma" in result["recommendation"]["command"]
    assert follow(tessom, result)["mse"] == tessom.json("train", sheet, "--lattice", "cairo")["mse"]


def test_tuning_several_lattices_does_not_give_up_the_refinement(tessom, sheet):
    options = ("--lattice", "hexagonal,square", "--size", "6x6", "--tune", "--evaluations", 1)
    result = tessom.json("compare", sheet, *options, "--folds", 2)
    assert follow(tessom, result)["mse"] == tessom.json("train", sheet, "--size", "6x6")["mse"]


def test_tuning_for_the_error_alone_gives_up_the_order(tessom, rng):
    data = save(tessom, rng.normal(size=(300, 5)))
    command = ("compare", data, *QUICK, "--lattice", "hexagonal", "--folds", 3, "--tune-for")
    order, error = (tessom.json(*command, goal)["candidates"][1] for goal in ("order", "mse"))
    assert np.mean(error["folds"]["mse"]) < np.mean(order["folds"]["mse"])
    assert np.mean(error["folds"]["topographic_error"]) > np.mean(
        order["folds"]["topographic_error"]
    )


def test_frsom_is_compared_with_som(tessom, rng):
    angles = rng.uniform(0, 2 * np.pi, size=150)
    data = save(tessom, 1.5 * np.column_stack([np.sin(angles), np.cos(angles)]))
    island = tessom.write("island.wkt", "POLYGON((-1 -1, 1 -1, 1 1, -1 1, -1 -1))")
    result = tessom.json("compare", data, "--forbid", island, "--size", "3x3", "--steps", 500)
    frsom, som = result["candidates"]
    assert (frsom["name"], som["name"]) == ("FRSOM", "SOM")
    assert max(frsom["forbidden_prototypes"]) == 0 < min(som["forbidden_prototypes"])
    assert result["recommendation"]["name"] == "FRSOM"
    assert follow(tessom, result)["moved_rows"] == 0


def test_both_are_scored_by_the_great_circle(tessom):
    # Each held-out place is scored against the only other one, across the island.
    data = tessom.table("data.csv", {"lat": [50.0, 58.0], "lon": [5.0, 6.0]})
    island = tessom.write("island.wkt", "POLYGON((0 53, 9 53, 9 55, 0 55, 0 53))")
    result = tessom.json("compare", data, "--forbid", island, "--size", 1, "--folds", 2)
    apart = 6371.0088 * haversine_distances(np.radians([[50, 5], [58, 6]]))[0, 1]
    for values in folds_of(result, "quantization_error").values():
        assert values == pytest.approx([apart, apart], rel=1e-5)


def test_gaps_weights_categories_logs_and_graphs(tessom, rng):
    columns = {
        "size": [0.0, *rng.lognormal(size=58), np.nan],
        "depth": [*rng.normal(size=55), *[np.nan] * 5],
        "kind": [*rng.choice(["a", "b"], size=58), "rare", ""],
        "w": [1, *rng.integers(3, size=59)],
    }
    data = tessom.table("my data.csv", columns)
    graph = tessom.write("star.json", json.dumps({"edges": [[0, i] for i in range(1, 6)]}))
    options = ("--log", "size", "--categorical", "kind", "--weights", "w", "--delimiter", ",")
    result = tessom.json("compare", data, *options, "--lattice", f"{graph},ring")
    assert [each["units"] for each in result["candidates"]] == [6, 6]
    for measure in result["tests"]:
        assert np.isfinite(list(folds_of(result, measure).values())).all()
    assert "kind=rare" in follow(tessom, result)["features"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "fewer rows than folds"),
        (("--folds", 1), "--folds cannot be 1"),
        (("--folds", 3, "--repeats", 0), "--repeats cannot be 0"),
        (("--lattice", "square,round"), "'round'"),
        (("--folds", 3, "--tune", "--evaluations", 0), "--evaluations cannot be 0"),
        (("--folds", 3, "-o", "figure.jpg"), ".svg"),
        (("--seed", ",".join("1" * 201)), "limit of 200"),
    ],
)
def test_bad_requests_are_named(tessom, rng, options, message):
    assert message in tessom.error("compare", save(tessom, rng.normal(size=(6, 2))), *options)
