"""The default training against the textbook's, and a step of it against its formula."""

import numpy as np
import pytest
import reference

SIZE = ("--size=10x8", "--scale=none", "--clusters=none")


def folded_sheet(rng, rows):
    u, v = rng.uniform(-2, 2, size=(2, rows))
    sheet = np.column_stack([u, v, np.sin(2 * u), np.cos(2 * v), u * v / 2])
    return sheet + rng.normal(scale=0.2, size=sheet.shape)


def textbook_epochs(rows, prototypes, apart, sigmas):
    for sigma in sigmas:
        winners = reference.distances(rows, prototypes).argmin(axis=1)
        weights = np.exp(-(apart[:, winners] ** 2) / (2 * sigma**2))
        prototypes = weights @ rows / weights.sum(axis=1, keepdims=True)
    return prototypes


def refining_step(rows, prototypes, apart, sigma, rate):
    linked = np.isclose(apart, 1)
    cost = 2.2 * linked.sum(axis=1).max() / 6
    squares = reference.distances(rows, prototypes) ** 2
    sums, weights = np.zeros_like(prototypes), np.zeros(len(prototypes))
    for row, own in zip(rows, squares, strict=True):
        winner, runner_up = np.argsort(own)[:2]
        sign = 1 if linked[winner, runner_up] else -1
        field = linked[runner_up] & (apart[winner] > 1.001) if sign > 0 else linked[winner]
        pulls = [(winner, 1)]
        if field.any():
            rival = np.where(field, own, np.inf).argmin()
            scale = 0.035 * np.sum((prototypes[rival] - prototypes[runner_up]) ** 2)
            margin = (own[rival] - own[runner_up]) / scale
            slope = cost / 0.035 / (2 + 2 * np.cosh(margin)) if margin < 6.5 else 0
            pulls += [(runner_up, sign * slope), (rival, -sign * slope)]
        for unit, strength in pulls:
            sums[unit] += strength * (row - prototypes[unit])
            weights[unit] += abs(strength)
    kernel = np.exp(-(apart**2) / (2 * sigma**2))
    moved = prototypes + rate * (kernel @ sums) / (kernel @ weights)[:, None]
    return np.clip(moved, rows.min(axis=0), rows.max(axis=0))


@pytest.mark.parametrize("lattice", reference.TILINGS)
def test_a_step_follows_its_formula(tessom, rng, lattice):
    rows = folded_sheet(rng, 640)
    job = ("train", tessom.array("rows.npy", rows), *SIZE, f"--lattice={lattice}")
    tessom(*job, "--epochs=6", "-o", "ordered.som")
    tessom(*job, "--epochs=7", "-o", "refined.som")
    places = reference.positions(lattice, 10, 8)
    apart = reference.distances(places, places)
    expected = refining_step(rows, tessom.prototypes("ordered.som"), apart, 1.5 / 8**0.25, 0.85)
    np.testing.assert_allclose(tessom.prototypes("refined.som"), expected, atol=2e-3)


@pytest.mark.parametrize("options", [("--refine=off",), ("--sigma=2.63:0.7", "--decay=inverse")])
def test_without_refinement_the_rule_is_the_textbooks(tessom, rng, options):
    rows = folded_sheet(rng, 9000)  # So many that a quick training would draw from them.
    start = rows[:80].astype(np.float32)
    job = ("train", tessom.array("rows.npy", rows), *SIZE, "--init", tessom.array("s.npy", start))
    assert "--sigma 2.63:0.7 " in tessom(*job, *options, "--epochs=8", "-o", "m.som").stderr
    places = reference.positions("hexagonal", 10, 8)
    sigmas = 1 / np.linspace(1 / 2.63, 1 / 0.7, 8)
    expected = textbook_epochs(rows, start, reference.distances(places, places), sigmas)
    np.testing.assert_allclose(tessom.prototypes("m.som"), expected, atol=2e-3)


@pytest.mark.parametrize(
    "options",
    [
        *[("--size=10x8", f"--lattice={tiling}") for tiling in reference.TILINGS],
        ("--size=10x8", "--wrap=torus"),
        ("--size=4x4x4", "--lattice=cubic"),
        ("--size=40", "--lattice=ring"),
        ("--size=10x8", "--kernel=epanechnikov"),
        ("--size=10x8", "--metric=manhattan"),
        ("--size=10x8", "--metric=cosine"),
    ],
)
def test_new_rows_fit_a_refined_map_better(tessom, rng, options):
    rows = folded_sheet(rng, 14_000)
    rows[::9, 2] = np.nan
    job = ("train", tessom.array("old.npy", rows[:10_000]), "--clusters=none", *options, "-o")
    new = tessom.array("new.npy", rows[10_000:])
    tessom(*job, "refined.som")
    tessom(*job, "plain.som", "--refine=off")
    refined, plain = (tessom.json("score", model, new) for model in ("refined.som", "plain.som"))
    assert refined["mse"] < plain["mse"]
    assert refined["topographic_error"] < plain["topographic_error"] + 0.01


def test_the_printed_options_repeat_the_training_on_any_threads(tessom, rng):
    job = ("train", tessom.array("rows.npy", folded_sheet(rng, 10_000)), *SIZE, "-o")
    lines = tessom(*job, "a.som", "--threads=1").stderr.splitlines()
    options = next(line for line in lines if line.startswith("training")).split()[1:]
    tessom(*job, "b.som", *options, "--threads=3")
    tessom(*job, "c.som", "--seed=2")
    a, b, c = (tessom.prototypes(f"{name}.som") for name in "abc")
    np.testing.assert_array_equal(a, b)
    assert not np.array_equal(a, c)


@pytest.mark.parametrize(("options", "sees_all"), [((), False), (("--epochs=9",), True)])
def test_a_given_schedule_sees_every_row(tessom, rng, options, sees_all):
    rows = rng.normal(size=(50_000, 2))
    job = ("train", tessom.array("rows.npy", rows), "--size=1", "--scale=none", "-o", "m.som")
    tessom(*job, *options)
    error = np.abs(tessom.prototypes("m.som") - rows.mean(axis=0)).max()
    assert error < 0.05
    assert (error < 1e-6) == sees_all


def test_rows_are_drawn_by_their_weight(tessom, rng):
    x, weights = rng.normal(size=20_000), np.ones(20_000)
    x[777], weights[777] = 4, 20_000
    data = tessom.table("rows.csv", {"x": x, "w": weights})
    tessom("train", data, "--weights=w", "--size=1", "--scale=none", "-o", "m.som")
    assert tessom.prototypes("m.som")[0, 0] == pytest.approx(2, abs=0.05)


def test_prototypes_stay_among_possible_values(tessom, rng):
    kinds = rng.integers(3, size=600)
    columns = {"count": rng.poisson(3.0 * kinds), "kind": np.array(list("abc"))[kinds]}
    tessom("train", tessom.table("rows.csv", columns), "--columns=count,kind", "-o", "m.som")
    prototypes = tessom.prototypes("m.som")
    assert prototypes.min() > -1e-5
    np.testing.assert_allclose(prototypes[:, 1:].sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--refine=on", "--rule=online"), "--refine on needs --rule batch"),
        (("--quick=on", "--steps=100"), "--quick on needs --rule batch"),
        (("--refine=maybe",), "--refine cannot be 'maybe'"),
    ],
)
def test_contradictions_are_refused(tessom, rng, options, message):
    assert message in tessom.error("train", tessom.array("r.npy", folded_sheet(rng, 50)), *options)


def test_quick_epochs_of_the_textbooks_rule_end_at_the_means_of_all_rows(tessom, rng):
    values = rng.random((30_000, 1))
    rows = tessom.array("rows.npy", values)
    options = ["--lattice=chain", "--size=5", "--scale=none", "--clusters=none", "--sigma=0"]
    tessom("train", rows, *options, "--quick=on", "--refine=off", "-o", "m.som")
    points = tessom.prototypes("m.som")[:, 0]
    units = np.abs(values - points).argmin(axis=1)
    # The means of one sample alone would be off by about 0.002.
    np.testing.assert_allclose(points, [values[units == k].mean() for k in range(5)], atol=1e-3)
