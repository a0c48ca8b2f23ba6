"""Maps that a target shapes."""

import numpy as np
import pytest


def board(rng, rows, noise=4):
    """No column alone tells the colour, and most tell nothing."""
    values = rng.uniform(-1, 1, size=(rows, 2 + noise))
    colours = np.where(values[:, 0] * values[:, 1] > 0, "black", "white")
    return {f"v{k}": cells for k, cells in enumerate(values.T)}, colours


def test_classes_are_predicted_for_rows_that_lack_them(tessom, rng):
    columns, colours = board(rng, 400)
    data = tessom.table("board.csv", columns | {"colour": colours})
    fit = tessom.json("train", data, "--target=colour", "-om", "--report=page.html")
    assert fit["features"] == list(columns)
    columns, colours = board(rng, 1000)
    rows = tessom.rows("map", "m", tessom.table("new.csv", columns))
    assert list(rows[0])[-3:] == ["map_x", "map_y", "predicted"]
    accuracy = np.mean([row["predicted"] for row in rows] == colours)
    assert accuracy > 0.9
    assert fit["held_out"] == {"rows": 400, "accuracy": pytest.approx(accuracy, abs=0.06)}
    known = tessom.table("known.csv", columns | {"colour": colours})
    assert tessom.json("score", "m", known)["accuracy"] == pytest.approx(accuracy)
    page = (tessom.folder / "page.html").read_text()
    assert f"{fit['held_out']['accuracy']:.1%} right on 400 rows that training did not see" in page


def test_the_held_out_accuracy_of_noise_is_chance(tessom, rng):
    columns, _ = board(rng, 300)
    data = tessom.table("noise.csv", columns | {"coin": rng.integers(2, size=300)})
    fit = tessom.json("train", data, "--target=coin", "--clusters=none", "-om")
    assert 0.4 < fit["held_out"]["accuracy"] < 0.6
    assert tessom.json("score", "m", data)["accuracy"] > 0.75


def test_numbers_are_predicted_and_a_row_may_lack_its_target(tessom, rng):
    columns, _ = board(rng, 400)
    price = 1e6 + 100 * columns["v0"] ** 2
    given = np.where(np.arange(400) % 4, price, np.nan)
    tessom("train", tessom.table("a.csv", columns | {"price": given}), "--target=price", "-om")
    data = tessom.table("b.csv", columns | {"price": price})
    errors = np.array(tessom.json("map", "m", data)["predicted"]) - price
    assert np.std(errors[::4]) < 0.4 * np.std(price)
    scores = tessom.json("score", "m", data)
    assert scores["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert scores["r_squared"] == pytest.approx(1 - np.mean(errors**2) / np.var(price))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_rows_in_chunks_give_the_same_predictions(tessom, rng, metric):
    columns, colours = board(rng, 150, noise=1)
    data = tessom.table("board.csv", columns | {"colour": colours})
    job = ["train", data, "--target=colour", f"--metric={metric}", "--size=5x4", "--epochs=6"]
    tessom(*job, "-oa")
    tessom(*job, "-ob", "--checkpoint=saved")
    assert tessom("map", "a", data).stdout == tessom("map", "b", data).stdout
    data = tessom.table("board.csv", columns | {"colour": colours[::-1]})
    assert "saved" in tessom.error(*job, "-ob", "--checkpoint=saved")


def test_a_few_whole_numbers_are_classes_unless_the_type_is_given(tessom, rng):
    size = rng.uniform(0, 3, 60)
    data = tessom.table("rows.csv", {"size": size, "grade": [f"00{int(each)}" for each in size]})
    tessom("train", data, "--target=grade", "-om")
    assert {row["predicted"] for row in tessom.rows("map", "m", data)} == {"000", "001", "002"}
    fit = tessom.json("train", data, "--target=grade", "--target-type=numbers")
    assert fit["held_out"]["r_squared"] > 0.8


def test_compare_chooses_by_accuracy_and_the_figure_keeps_text_as_text(tessom, rng):
    columns, colours = board(rng, 120, noise=0)
    data = tessom.table("board.csv", columns | {"colour": [f"<{each}>" for each in colours]})
    advice = tessom("compare", data, "--target=colour", "--size=2x1,5x4", "--folds=3").stdout
    assert "Use 5x4, which predicts the target best" in advice
    tessom("train", data, "--target=colour", "-om")
    tessom("plot", "prediction", "m", "-o", "figure.svg")
    assert "&#60;black&#62;" in (tessom.folder / "figure.svg").read_text()
    assert "differ" not in tessom("plot", "training", "m", data, "-o", "steps.svg").stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--target=kind"], "the target 'kind' has only one class, 'x'"),
        (["--target=flag"], "the target 'flag' has only one class, '1'"),
        (["--target=blank"], "the target 'blank' is empty"),
        (["--target=a,name"], "several targets must all be numbers"),
        (["--target=name", "--target-type=numbers"], "'p' is not a number"),
        (["--target=nme"], "has no such column"),
        (["--target-type=classes"], "--target-type needs --target"),
    ],
)
def test_a_bad_target_is_refused_by_its_cause(tessom, options, cause):
    text = "a,b,kind,flag,blank,name\n1.5,2,x,1,,p\n4,0,x,1,,q\n2,7,x,1,,p\n"
    assert cause in tessom.error("train", tessom.write("rows.csv", text), *options)
