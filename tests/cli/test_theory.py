"""The theory's experiments, against known values, closed forms, and NumPy and SciPy."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
from scipy import linalg, spatial, stats

DENSITIES = {
    "uniform": stats.uniform(),
    "linear": stats.powerlaw(2),
    "normal": stats.norm(),
    "exponential": stats.expon(),
}
QUICK = {
    "ordering": "--units=5 --runs=20 --steps=1000",
    "equilibrium": "--runs=2 --steps=1000",
    "stability": "--runs=2 --steps=1000",
    "magnification": "--units=40 --runs=2 --steps=1000",
    "quantize": "--units=2 --dimensions=2 --starts=2",
    "integrate": "--units=8 --dimensions=1",
}


@pytest.fixture
def theory(tessom):
    return lambda line: tessom.json("theory", *line.split())


@pytest.fixture
def long_theory(tessom, theory):
    if tessom.is_sanitized:
        pytest.skip("the numbers are the same without the sanitizers, and far quicker")
    return theory


def column(rows, name):
    return np.array([row[name] for row in rows])


def near(value, error, wanted, slack=0.0):
    """Within four standard errors."""
    return abs(value - wanted) < 4 * np.hypot(error, slack * wanted)


def moved_by(winners, units, neighbours):
    return abs(winners[:, None] - np.arange(units)) <= neighbours


def steps_at(weights, neighbours, density):
    """Each unit's step per unit of gain at Gauss's nodes in every cell, and their masses."""
    ends = np.clip(density.support(), -12, 40)
    borders = np.r_[ends[0], (weights[1:] + weights[:-1]) / 2, ends[1]]
    nodes, masses = np.polynomial.legendre.leggauss(60)
    halves = np.diff(borders)[:, None] / 2
    x = (borders[:-1, None] + halves * (nodes + 1)).ravel()
    moved = moved_by(np.repeat(np.arange(len(weights)), 60), len(weights), neighbours)
    return moved * (x[:, None] - weights), (halves * masses).ravel() * density.pdf(x)


def jacobian_by_differences(flow, at):
    return np.transpose([(flow(at + h) - flow(at - h)) / 2e-6 for h in 1e-6 * np.eye(len(at))])


def mean_flow(neighbours, density):
    def flow(weights):
        steps, masses = steps_at(weights, neighbours, density)
        return masses @ steps

    return flow


@pytest.mark.parametrize(
    ("density", "neighbours", "weights"),
    [
        ("uniform", 1, [0.2, 0.3, 0.5, 0.7, 0.8]),
        ("uniform", 1, np.array([13, 19, 33, 43, 57, 63]) / 76),
        ("uniform", 1, np.array([89, 131, 225, 299, 381, 459, 541, 615, 709, 751]) / 840),
        ("linear", 1, [0.382363, 0.488281, 0.658807, 0.806035, 0.873099]),
        ("uniform", 0, (2 * np.arange(1, 8) - 1) / 14),
        ("linear", 0, [0.212892, 0.425783, 0.607615, 0.772815, 0.926978]),
        ("exponential", 0, [1]),
        ("uniform", 1, [0.5, 0.5]),
    ],
)
def test_known_equilibria(theory, density, neighbours, weights):
    chain = f"--units {len(weights)} --neighbours {neighbours} --density {density}"
    assert theory(f"equilibrium {chain} --runs 0")["weights"] == pytest.approx(weights, abs=1e-6)


@pytest.mark.parametrize("density", DENSITIES)
@pytest.mark.parametrize("neighbours", [0, 2])
def test_the_flow_rests_and_has_these_eigenvalues(theory, density, neighbours):
    found = theory(f"equilibrium --units 9 --neighbours {neighbours} --density {density} --runs 0")
    weights = np.array(found["weights"])
    flow = mean_flow(neighbours, DENSITIES[density])
    assert flow(weights) == pytest.approx(0, abs=1e-10)
    values = column(found["eigenvalues"], "real") + 1j * column(found["eigenvalues"], "imaginary")
    wanted = np.poly(jacobian_by_differences(flow, weights))
    assert np.poly(values) == pytest.approx(wanted, rel=1e-5)
    assert found["slowest_decay"] == -max(values.real) > 0


def test_the_online_rule_reaches_the_equilibrium(long_theory):
    found = long_theory("equilibrium --rate 0.04 --runs 30")
    weights = np.array(found["weights"])
    assert column(found["cells"], "simulated") == pytest.approx(weights, abs=3e-3)

    # To first order in the gain, the covariance solves Lyapunov's equation.
    jacobian = jacobian_by_differences(mean_flow(1, stats.uniform()), weights)
    steps, masses = steps_at(weights, 1, stats.uniform())
    noise = steps.T * masses @ steps
    per_gain = np.trace(linalg.solve_continuous_lyapunov(jacobian, -noise))
    for row in found["constant_gains"]:
        assert near(row["error"], row["standard_error"], per_gain * row["gain"], row["gain"] / 4)

    slow, quick = found["falling_gains"]
    assert (slow["gain"], quick["gain"]) == ("1/(2 + t)", "10/(20 + t)")
    per_step = np.trace(
        linalg.solve_continuous_lyapunov(10 * jacobian + np.eye(5) / 2, -100 * noise)
    )
    assert near(quick["error"], quick["standard_error"], per_step / found["steps"])
    assert quick["power"] == pytest.approx(-1, abs=0.25)
    assert slow["power"] == pytest.approx(slow["expected_power"], abs=0.1)
    assert slow["error"] > 10 * quick["error"]


def test_the_rule_descends_the_distortion_of_finite_data(theory):
    found = theory("equilibrium --runs 1 --rows 30 --steps 30000")
    apart = np.subtract.outer(found["descent_rows"], found["descent_weights"])
    moved = moved_by(abs(apart).argmin(axis=1), 5, 1)
    first, *_, last = found["descent"]
    assert last["distortion"] == pytest.approx((moved * apart**2).sum(axis=1).mean())
    assert last["gradient"] == pytest.approx(linalg.norm(2 * (moved * apart).mean(axis=0)))
    assert last["distortion"] < first["distortion"] / 2
    assert last["gradient"] < first["gradient"] / 50


@pytest.mark.parametrize(
    ("units", "rate", "runs", "steps"),
    [(5, 0.1, 20000, 57.6), (10, 0.1, 3000, 964), (5, 0.5, 20000, 12.9), (10, 0.5, 10000, 167)],
)
def test_known_ordering_times(long_theory, units, rate, runs, steps):
    found = long_theory(f"ordering --units {units} --rate {rate} --runs {runs}")
    assert found["standard_error"] < 0.015 * steps
    assert near(found["mean_steps"], found["standard_error"], steps, slack=0.005)


def test_a_grid_leaves_its_order_and_a_chain_does_not(long_theory):
    exits = long_theory("ordering --units 5 --runs 10 --rate 0.3")["exits"]
    assert list(column(exits, "rate")) == [0.2, 0.3, 0.5]
    assert not any(column(exits, "chains_left"))
    assert 0 < exits[0]["grids_left"] < exits[1]["grids_left"] == exits[2]["grids_left"] == 10
    assert exits[1]["grid_median_steps"] > exits[2]["grid_median_steps"]


def test_runs_that_are_cut_short_give_no_mean(theory):
    found = theory("ordering --steps 500 --runs 50")
    assert found["mean_steps"] is None
    assert 0 < found["ordered_runs"] < 50
    assert "raise --steps" in found["notes"][0]


@pytest.mark.parametrize(
    ("units", "neighbours", "height"),
    [(5, 1, 0.693), (10, 1, 0.373), (20, 1, 0.193), (2, 0, np.sqrt(3 / 2))],
)
def test_known_folding_heights(theory, units, neighbours, height):
    found = theory(f"stability --units {units} --neighbours {neighbours} --runs 1 --steps 100")
    assert found["threshold"] == pytest.approx(height, abs=5e-4)


def test_the_online_rule_folds_where_the_ode_does(long_theory):
    for row in long_theory("stability --runs 2")["heights"]:
        assert row["bend"] > 0.04 if row["state"] == "folds" else row["bend"] < 0.015
        assert (row["state"] == "folds") == (row["height"] > 0.373)


@pytest.mark.parametrize("density", ["linear", "normal", "exponential"])
def test_magnification_exponents(theory, density):
    found = theory(f"magnification --density {density} --runs 0")
    longest = [row for row in found["exponents"] if row["units"] == 640]
    assert column(longest, "exponent") == pytest.approx([1 / 3, 3 / 5, 25 / 39], rel=0.01)
    assert column(longest, "claimed") == pytest.approx([1 / 3, 3 / 5, 25 / 39])
    for neighbours in range(3):
        rows = [row for row in found["distances"] if row["neighbours"] == neighbours]
        assert all(np.diff(column(rows, "weighted")) < 0)
        assert rows[-1]["weighted"] < 0.015 < 0.05 < rows[-1]["unweighted"]


def test_the_online_rule_has_the_equilibriums_exponent(long_theory):
    row = long_theory("magnification --units 20 --neighbours 1 --runs 12 --steps 300000")[
        "exponents"
    ][0]
    assert row["standard_error"] < 0.01
    assert near(row["simulated"], row["standard_error"], row["exponent"])


@pytest.mark.parametrize(
    ("density", "units", "distortion"),
    [
        ("normal", 2, 0.3634),
        ("normal", 4, 0.1175),
        ("normal", 8, 0.03455),
        ("uniform", 7, 1 / (12 * 7**2)),
        # Panter and Dite's limit, (∫ f^(1/3))³ / 12n².
        ("normal", 10000, np.pi * np.sqrt(3) / 2e8),
        ("exponential", 10000, 27 / 12e8),
    ],
)
def test_known_quantizers_on_a_line(theory, density, units, distortion):
    found = theory(f"quantize --units {units} --density {density}")
    assert found["distortion"] == pytest.approx(distortion, rel=5e-4)
    points = np.array(found["points"])
    below = DENSITIES[density].cdf((points[1:] + points[:-1]) / 2)
    assert found["probabilities"] == pytest.approx(np.diff(np.r_[0, below, 1]), abs=1e-12)


@pytest.mark.parametrize(
    ("density", "dimensions", "units", "distortion"),
    [
        ("uniform", 2, 9, 2 / (12 * 9)),
        ("uniform", 3, 8, 3 / (12 * 4)),
        ("normal", 2, 3, 2 - 27 / (8 * np.pi)),
        ("normal", 2, 4, 2 - 4 / np.pi),
        ("exponential", 4, 1, 4),
    ],
)
def test_known_quantizers_in_space(long_theory, density, dimensions, units, distortion):
    found = long_theory(f"quantize --units {units} --density {density} --dimensions {dimensions}")
    assert found["distortion"] == pytest.approx(distortion, rel=1e-3)
    # The distortion is flat around an optimum, so the cells are less exact than it is.
    assert found["probabilities"] == pytest.approx([1 / units] * units, rel=0.03)


@pytest.mark.parametrize("density", ["linear", "normal", "exponential"])
def test_cells_in_the_plane_against_random_inputs(long_theory, rng, density):
    found = long_theory(f"quantize --units 12 --density {density} --dimensions 2 --starts 2")
    inputs = DENSITIES[density].rvs((300_000, 2), random_state=rng)
    distances, cells = spatial.KDTree(found["points"]).query(inputs)
    assert near(np.mean(distances**2), stats.sem(distances**2), found["distortion"])
    assert found["probabilities"] == pytest.approx(np.bincount(cells) / len(cells), abs=3e-3)
    for cell, point in enumerate(found["points"]):
        own = inputs[cells == cell]
        assert all(near(own.mean(axis=0), stats.sem(own), np.array(point)))


@pytest.mark.parametrize("dimensions", [1, 2, 3, 6])
def test_integration_beats_monte_carlo_below_four_dimensions(long_theory, dimensions):
    found = long_theory(f"integrate --dimensions {dimensions} --units 64 --starts 1")
    assert found["exact"] == pytest.approx(np.sin(1) ** dimensions)
    assert found["power"] == pytest.approx(-2 / dimensions, abs=0.11)
    assert (found["power"] < -1 / 2) == (dimensions < 4)
    variance = (1 / 2 + np.sin(2) / 4) ** dimensions - found["exact"] ** 2
    assert found["monte_carlo_error"] == pytest.approx(np.sqrt(variance / 64), rel=0.15)
    assert (found["error"] < found["monte_carlo_error"] / 2) == (dimensions < 4)


def test_the_error_of_the_square_is_the_distortion(theory):
    found = theory("integrate --dimensions 1 --units 8 --density normal --function square")
    assert (found["exact"], found["error"]) == pytest.approx((1, 0.03455), rel=1e-4)


@pytest.mark.parametrize("experiment", QUICK)
def test_text_and_figure_repeat_on_any_threads(tessom, experiment):
    first = tessom("theory", experiment, *QUICK[experiment].split(), "--threads=1", "-o", "a.svg")
    chosen = first.stdout.splitlines()[0].split()
    assert tessom("theory", *chosen, "--threads=3", "-o", "b.svg").stdout == first.stdout
    figure = (tessom.folder / "a.svg").read_text()
    assert figure == (tessom.folder / "b.svg").read_text()
    assert len(ET.fromstring(figure).findall("{*}circle")) >= 3
    assert "nan" not in figure + first.stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("order", "choose one of ordering, equilibrium"),
        ("quantize --units 0", "from 1 to 10000"),
        ("quantize --units 2000 --dimensions 2", "from 1 to 1024"),
        ("quantize --density cauchy", "choose one of uniform"),
        ("quantize --neighbours 1", "quantize has no option --neighbours"),
        ("ordering --rate 1", "--rate cannot be"),
        ("ordering --rate nan", "--rate cannot be"),
        ("ordering --neighbours 0", "from 1 to"),
        ("ordering --units 4 --neighbours 2", "end in one place"),
        ("stability --units 41 --neighbours 20", "end in one place"),
        ("stability --height=-1", "--height cannot be"),
        ("stability -o figure.jpg", ".svg"),
        ("stability -o - --json", "--json takes standard output"),
    ],
)
def test_bad_options_name_their_cause(tessom, line, message):
    assert message in tessom.error("theory", *line.split())
