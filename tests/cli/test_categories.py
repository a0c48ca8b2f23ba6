"""Maps of categorical data, against their definitions worked out on the full tables."""

import csv
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import reference
from sklearn.metrics import adjusted_rand_score

SURVEY_METHODS = ["kacm", "kacm1", "kdisj"]
SMALL = ["--lattice=square", "--size=4x3"]
PLACES = reference.positions("square", 4, 3)


def units_of(result, kind):
    return {item["name"]: item["unit"] for item in result["items"] if item["kind"] == kind}


def listed(result, kind):
    return list(units_of(result, kind).values())


def write_counts(tessom, counts, name="counts.csv"):
    columns = {f"c{j}": column for j, column in enumerate(counts.T)}
    return tessom.table(name, {"name": [f"r{i}" for i in range(len(counts))]} | columns)


def write_answers(tessom, answers, name="survey.csv"):
    """-1 is a gap."""
    cells = np.where(answers < 0, "", np.array(list("abcdefgh"))[answers])
    return tessom.table(name, {f"q{k}": column for k, column in enumerate(cells.T)})


def planted_survey(rng, sizes, questions=10, noise=0.2, gaps=0.05):
    """Group g answers g, but for the noise."""
    groups = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    shape = (len(groups), questions)
    stray = rng.integers(len(sizes), size=shape)
    answers = np.where(rng.random(shape) < noise, stray, groups[:, None])
    return groups, np.where(rng.random(shape) < gaps, -1, answers)


def corrected_table(answers):
    """With 0 for a gap, and with NaN."""
    kinds = answers.max() + 1
    chosen = (answers[:, :, None] == np.arange(kinds)).reshape(len(answers), -1)
    table = chosen / np.sqrt(answers.shape[1] * chosen.sum(axis=0))
    return table, np.where(np.repeat(answers < 0, kinds, axis=1), np.nan, table)


def winners(rows, prototypes):
    return reference.distances(rows, prototypes).argmin(axis=1).tolist()


def train_in_full(rows, columns, start, blends, partner_of_column, steps, column_pull=1):
    """With every number of every column. A row's partner is its blend of the columns."""
    own = start.copy()
    lean = own - own.mean(axis=0)
    centre = columns.mean(axis=0)
    other = centre + lean / abs(lean).sum(axis=1, keepdims=True) @ (columns - centre)
    pull = 0.2 * np.exp(-(reference.distances(PLACES, PLACES) ** 2) / (2 * 0.8**2))
    for step in range(steps):
        if step % 2 == 0:
            i = step // 2 % len(rows)
            target, winner = blends[i] @ columns, winners(rows[[i]], own)[0]
        else:
            j = step // 2 % len(columns)
            i, target, winner = partner_of_column[j], columns[j], winners(columns[[j]], other)[0]
        other += (column_pull if step % 2 else 1) * pull[winner, :, None] * (target - other)
        if i is not None:
            own += pull[winner, :, None] * np.nan_to_num(rows[i] - own)
    return own, winners(columns, other)


def start_and_end(tessom, data, method, steps):
    options = [data, f"--method={method}", *SMALL, "--order=given", "--sigma=0.8", "-o", "m.som"]
    tessom("train", *options, "--steps=1", "--rate=0")
    start = tessom.prototypes("m.som")
    result = tessom.json("train", *options, f"--steps={steps}", "--rate=0.2")
    return start, tessom.prototypes("m.som"), result


@pytest.mark.parametrize("shape", [(40, 6), (7, 9)], ids=["tall", "wide"])
def test_korresp_follows_its_definition(tessom, rng, shape):
    counts = rng.poisson(rng.gamma(2, 20, size=shape))
    roots = np.sqrt(counts.sum(axis=0) / counts.sum())
    rows = counts / counts.sum(axis=1, keepdims=True) / roots
    columns = (counts / counts.sum(axis=0)).T / np.sqrt(counts.sum(axis=1) / counts.sum())
    blends = np.eye(shape[1])[rows.argmax(axis=1)]
    start, end, result = start_and_end(tessom, write_counts(tessom, counts), "korresp", 200)
    own, placed = train_in_full(rows, columns, start / roots, blends, columns.argmax(axis=1), 200)
    np.testing.assert_allclose(end / roots, own, atol=1e-5)
    assert listed(result, "column") == placed
    assert listed(result, "row") == winners(rows, own)
    assert list(units_of(result, "row"))[:2] == ["r0", "r1"]


@pytest.mark.parametrize("method", ["kdisj", "kdisj-strict"])
def test_kdisj_follows_its_definition(tessom, rng, method):
    _, answers = planted_survey(rng, [900, 500, 200], questions=3, noise=0.5, gaps=0.1)
    answers = answers[(answers >= 0).any(axis=1)]
    table, rows = corrected_table(answers)
    scale = table.max(axis=0)
    assert len(set(scale)) == len(scale), "no two categories may tie as the rarest"
    start, end, result = start_and_end(tessom, write_answers(tessom, answers), method, 300)
    blends, pull = table / table.sum(axis=1, keepdims=True), 0.05
    if method == "kdisj-strict":
        blends, pull = np.eye(9)[table.argmax(axis=1)], 1
    own, placed = train_in_full(rows, table.T, start * scale, blends, [None] * 9, 300, pull)
    np.testing.assert_allclose(end, own / scale, atol=1e-4)
    assert listed(result, "category") == placed
    assert listed(result, "row") == winners(rows, own)


def test_kacm1_places_a_category_at_the_mean_of_its_individuals(tessom, rng):
    _, answers = planted_survey(rng, [90, 50, 30], questions=5, noise=0.5)
    table, rows = corrected_table(answers)
    data = write_answers(tessom, answers)
    result = tessom.json("train", data, "--method=kacm1", *SMALL, "-o", "m.som")
    prototypes = tessom.prototypes("m.som") * table.max(axis=0)
    means = np.array([np.nanmean(rows[column > 0], axis=0) for column in table.T])
    assert listed(result, "category") == winners(means, prototypes)
    expected = reference.errors(rows, prototypes, reference.links(PLACES))
    assert result["mse"] == pytest.approx(expected["mse"], rel=1e-4)


def test_kacm_is_a_plain_map_of_the_corrected_burt_table(tessom, rng):
    _, answers = planted_survey(rng, [90, 50, 30], questions=5, noise=0.5)
    table, _ = corrected_table(answers)
    burt = table.T @ table
    result = tessom.json("train", write_answers(tessom, answers), "--method=kacm", *SMALL)
    plain = ("--scale=none", "--refine=off", *SMALL)
    tessom("train", tessom.array("burt.npy", burt), *plain, "-o", "plain.som")
    assert listed(result, "category") == tessom.units("plain.som", "burt.npy")
    people = np.array([burt[row > 0].mean(axis=0) for row in table])
    assert listed(result, "row") == tessom.units("plain.som", tessom.array("people.npy", people))


def groups_beside(units, groups, of_units, places):
    """For each of `of_units`, the commonest group among the rows on the nearest unit with any."""
    apart = reference.distances(places[of_units], places[units])
    return [np.bincount(groups[row < row.min() + 1e-9]).argmax() for row in apart]


@pytest.mark.parametrize("seed", range(4))
def test_planted_blocks_are_recovered(tessom, seed):
    rng = np.random.default_rng(seed)
    of_rows, of_columns = rng.permutation(np.arange(60) % 4), rng.permutation(np.arange(16) % 4)
    sizes = np.outer(rng.lognormal(0, 0.7, 60), rng.lognormal(0, 0.5, 16))
    counts = rng.poisson(20 * sizes * np.where(of_rows[:, None] == of_columns, 5, 1))
    data = write_counts(tessom, counts)
    result = tessom.json("train", data, "--method=korresp", "--size=6x6", "-o", "m.som")
    assert adjusted_rand_score(of_rows, tessom.json("map", "m.som", data)["cluster"]) == 1
    places = reference.positions("hexagonal", 6, 6)
    beside = groups_beside(listed(result, "row"), of_rows, listed(result, "column"), places)
    assert beside == of_columns.tolist()


@pytest.mark.parametrize("sizes", [[200, 200, 200], [400, 200, 100, 100]], ids=["even", "uneven"])
@pytest.mark.parametrize("method", SURVEY_METHODS)
def test_planted_groups_are_recovered_beside_their_categories(tessom, rng, method, sizes):
    groups, answers = planted_survey(rng, sizes)
    data = write_answers(tessom, answers)
    result = tessom.json("train", data, f"--method={method}", "--size=6x6", "-o", "m.som")
    # KACM's individuals lie in shells, by their stray answers, which `auto` would tell apart.
    count = [f"--clusters={len(sizes)}"] if method == "kacm" else []
    assert adjusted_rand_score(groups, tessom.json("map", "m.som", data, *count)["cluster"]) > 0.9
    places = reference.positions("hexagonal", 6, 6)
    beside = groups_beside(listed(result, "row"), groups, listed(result, "category"), places)
    assert beside == list(range(len(sizes))) * 10


@pytest.mark.parametrize("method", SURVEY_METHODS)
def test_a_saved_map_places_new_individuals(tessom, rng, method):
    _, answers = planted_survey(rng, [60, 60, 60], questions=4)
    answers[5] = -1
    options = [write_answers(tessom, answers), f"--method={method}", "-o"]
    result = tessom.json("train", *options, "m.som", "--threads=1")
    tessom("train", *options, "again.som", "--threads=3")
    assert (tessom.folder / "m.som").read_bytes() == (tessom.folder / "again.som").read_bytes()
    assert listed(result, "row")[5] is None
    assert tessom.units("m.som", "survey.csv") == listed(result, "row")
    assert tessom.json("score", "m.som", "survey.csv")["mse"] == result["mse"]

    new = tessom.write("new.csv", "q3,q2,q1,q0\nb,b,b,\nb,b,b,never\na,a,a,a\n")
    mapped = tessom("map", "m.som", new)
    assert "'never' was not seen in training" in mapped.stderr
    rows = tessom.rows("map", "m.som", new, "--impute")
    assert rows[0]["unit"] == rows[1]["unit"] != rows[2]["unit"]
    assert rows[0]["q0"] == "b"
    shares = tessom.prototypes("m.som").reshape(-1, 4, 3)
    np.testing.assert_allclose(shares.sum(axis=2), 1, atol=1e-3)


def test_a_weight_counts_as_that_many_individuals(tessom, rng):
    _, answers = planted_survey(rng, [30, 20, 10], questions=3, noise=0.6, gaps=0)
    distinct, weights = np.unique(answers, axis=0, return_counts=True)
    columns = dict(zip("xyz", answers.T, strict=True))
    full = tessom.json("train", tessom.table("a.csv", columns), "--method=kacm", *SMALL)
    columns = dict(zip("xyz", distinct.T, strict=True)) | {"n": weights}
    brief = tessom.json(
        "train", tessom.table("b.csv", columns), "--method=kacm", "--weights=n", *SMALL
    )
    assert units_of(brief, "category") == units_of(full, "category")
    assert brief["mse"] == pytest.approx(full["mse"])


def test_which_columns_are_questions(tessom, rng):
    columns = {
        "who": [f"person {i}" for i in range(200)],
        "likert": rng.integers(1, 4, 200),
        "pet": rng.choice(["cat", "dog", "NA"], 200),
        "same": ["yes"] * 200,
        "region": rng.integers(30, size=200),
        "height": rng.normal(170, 9, 200).round(1),
        "income": rng.integers(100_000, size=200),
    }
    train = ["train", tessom.table("s.csv", columns), "--method=kdisj"]
    result = tessom.json(*train)
    assert result["features"] == [f"likert={n}" for n in "123"] + ["pet=NA", "pet=cat", "pet=dog"]
    assert list(units_of(result, "category")) == result["features"]
    assert list(units_of(result, "row")) == columns["who"]
    notes = tessom(*train).stderr
    assert "values: region, height, income" in notes
    assert "single answer: same" in notes
    assert "--missing=NA" in notes
    assert "pet=NA" not in tessom.json(*train, "--missing=NA")["features"]
    assert "region=29" in tessom.json(*train, "--categorical=region")["features"]
    assert "--categorical" in tessom.error(*train, "--columns=pet,region")
    for option in ("--columns=pet,", "--categorical="):
        for name in ("height", "income"):
            message = tessom.error(*train, option + name)
            assert f"'{name}' cannot be a question, because it is continuous" in message


def test_zeros_and_totals_are_set_aside(tessom, rng):
    counts = rng.poisson(rng.gamma(2, 20, size=(12, 5)))
    clean = tessom.json("train", write_counts(tessom, counts), "--method=korresp", *SMALL)
    untidy = np.pad(counts, (0, 2))
    untidy[-1], untidy[:, -1] = untidy.sum(axis=0), untidy.sum(axis=1)
    untidy[-1, -1] = counts.sum()
    train = ["train", write_counts(tessom, untidy), "--method=korresp", *SMALL, "-o", "m.som"]
    notes = tessom(*train).stderr
    for note in ("row of zeros: r12", "column of zeros: c5", "totals, 'c6'", "last row is the"):
        assert note in notes
    result = tessom.json(*train)
    assert list(units_of(result, "column")) == list(units_of(clean, "column"))
    assert "r12" not in units_of(result, "row")
    assert tessom.units("m.som", "counts.csv")[12] is None
    assert result["mse"] < 2 * clean["mse"]


def test_an_empty_count_is_zero(tessom):
    options = ["--method=korresp", "--json"]
    table = "name,a,b,c\nx,5,{0},1\ny,{0},7,2\nz,3,3,9\n"
    sparse = tessom("train", tessom.write("a.csv", table.format("")), *options)
    assert "took 2 missing counts as 0" in sparse.stderr
    full = tessom("train", tessom.write("b.csv", table.format("0")), *options)
    assert sparse.stdout.split('"items"')[1] == full.stdout.split('"items"')[1]


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        ("n,a,b\nx,1,2\ny,-3,4\n", "korresp", "line 3 (row 2), column 'a': -3 is negative"),
        ("n,a,b\nx,0,0\ny,0,0\n", "korresp", "no count above 0"),
        ("n,a,b\nx,1,0\ny,2,0\n", "korresp", "two columns of counts"),
        ("a,b\nx,u\nx,v\ny,u\n", "korresp", "a survey takes kdisj"),
        ("n,a,b,c\nx,1,2,1\ny,5,4,7\n", "korresp --weights=c", "takes no weights"),
        ("n,a,b\nx,1,2\ny,3,4\n", "korresp --rule=batch", "takes no --rule batch"),
        ("a,b\n0.5,1.5\n2.5,0.1\n", "kacm", "has no question"),
        ("a,b\nx,u\nx,u\nx,u\n", "kacm1", "two different answers"),
        ("a,b\nx,u\nx,v\ny,u\n", "kdisj --scale=range", "takes no --scale"),
        ("a,b\nx,u\nx,v\ny,u\n", "kdisj --metric=cosine", "takes no --metric"),
    ],
)
def test_bad_input_is_refused(tessom, table, options, words):
    data = tessom.write("t.csv", table)
    assert words in tessom.error("train", data, "--header", "--method", *options.split())


def test_the_chi_square_scale_gives_chi_square_distances(tessom, rng):
    counts = rng.poisson(rng.gamma(2, 20, size=(30, 5)))
    data = write_counts(tessom, counts)
    tessom("train", data, "--scale=chi-square", "--size=1x1", "-o", "m.som")
    shares = counts / counts.sum(axis=1, keepdims=True)
    squares = (shares - shares.mean(axis=0)) ** 2 / (counts.sum(axis=0) / counts.sum())
    distances = tessom.json("map", "m.som", data)["distance"]
    np.testing.assert_allclose(distances, np.sqrt(squares.sum(axis=1)), rtol=1e-5)


def words_in(svg):
    return [each.text for each in ET.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("method", ["korresp", *SURVEY_METHODS])
def test_figures_and_the_report_show_the_items_as_text(tessom, rng, method):
    columns = {"name": [f"r{i}" for i in range(24)]}
    columns |= {name: rng.permutation(np.arange(24) % 3 + 1) for name in ("</svg>", "<b>&", "c")}
    data = tessom.table("t.csv", columns)
    result = tessom.json("train", data, f"--method={method}", "-o", "m.som", "--report=r.html")
    printed = tessom("train", data, f"--method={method}").stdout.splitlines()[3:]
    on_units = {name: int(line.split()[1]) for line in printed for name in line[20:].split(", ")}
    assert on_units == units_of(result, "column" if method == "korresp" else "category")
    assert set(result["features"]) <= set(words_in(tessom("plot", "labels", "m.som", "-o-").stdout))
    with_rows = words_in(tessom("plot", "labels", "m.som", data, "-o-").stdout)
    assert set(result["features"]) <= set(with_rows)
    assert len(set(with_rows) & set(columns["name"])) >= 12
    section = (tessom.folder / "r.html").read_text().split('id="items"')[1].split("</section>")[0]
    assert "&#60;b&#62;&#38;" in section
    assert "<b>" not in section
    for kind in ("umatrix", "components", "hits", "clusters", "mesh"):
        assert words_in(tessom("plot", kind, "m.som", data, "-o-").stdout)


@pytest.mark.parametrize("method", SURVEY_METHODS)
def test_a_report_finds_no_stable_groups_in_random_answers(tessom, rng, method):
    data = write_answers(tessom, rng.choice(3, size=(300, 8), p=[0.6, 0.3, 0.1]))
    result = tessom.json("train", data, f"--method={method}", "--report=r.html")
    assert result["stable_clusters"] == 0


@pytest.mark.parametrize("method", SURVEY_METHODS)
def test_a_party_lies_among_its_members(tessom, real_data, method):
    data = real_data / "tables/house_votes_84.csv"
    result = tessom.json("train", data, f"--method={method}", "--size=6x6")
    is_republican = np.array(["republican" in line for line in data.read_text().splitlines()[1:]])
    named = ["class=democrat", "physician_fee_freeze=n", "class=republican", "el_salvador_aid=y"]
    beside = groups_beside(
        listed(result, "row"),
        is_republican.astype(int),
        [units_of(result, "category")[name] for name in named],
        reference.positions("hexagonal", 6, 6),
    )
    assert beside == [0, 0, 1, 1]


@pytest.mark.parametrize("method", ["kacm1", "kdisj"])
def test_a_category_lies_where_it_is_commoner_than_usual(tessom, real_data, method):
    data = real_data / "tables/hobbies_survey.csv"
    result = tessom.json("train", data, f"--method={method}", "--size=8x8", "--clusters=none")
    people = list(csv.DictReader(data.read_text().splitlines()))
    places = reference.positions("hexagonal", 8, 8)
    nearness = np.exp(-(reference.distances(places, places) ** 2))[:, listed(result, "row")]
    lifts = []
    for name, unit in units_of(result, "category").items():
        question, answer = name.split("=")
        chose = np.array([person[question] == answer for person in people])
        lifts.append(np.average(chose, weights=nearness[unit]) / chose.mean())
    assert np.mean(np.array(lifts) > 1) > 0.93


def test_years_and_totals_that_come_first_are_not_counts(tessom, rng):
    counts = rng.integers(5, 99, (12, 4))
    columns = {f"c{j}": column for j, column in enumerate(counts.T)}
    plain = tessom.json("train", tessom.table("plain.csv", columns), "--method=korresp")
    for extra in ({"year": 2000 + np.arange(12)}, {"Total": counts.sum(axis=1)}):
        result = tessom.json("train", tessom.table("d.csv", extra | columns), "--method=korresp")
        assert units_of(result, "column") == units_of(plain, "column")


@pytest.mark.parametrize(("answer", "is_noted"), [("N/A", True), ("n.a.", True), ("None", False)])
def test_an_answer_that_looks_like_a_gap_is_noted(tessom, rng, answer, is_noted):
    answers = {f"q{i}": rng.choice(["a", "b", answer], 60) for i in range(3)}
    notes = tessom("train", tessom.table("d.csv", answers), "--method=kdisj").stderr
    assert (f"--missing={answer}" in notes) == is_noted


def test_a_question_with_many_answers_is_noted(tessom, rng):
    answers = {f"q{i}": rng.choice(list("abc"), 200) for i in range(4)}
    answers["country"] = rng.choice(list("abcdefghijklmno"), 200)
    notes = tessom("train", tessom.table("d.csv", answers), "--method=kdisj").stderr
    assert "outweighs the others: country (15)" in notes
