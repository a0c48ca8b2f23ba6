"""What the report says, read from its HTML. test_report_in_browser.py uses the page."""

import csv
import html
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

PENGUINS = Path(__file__).parents[2] / "examples/penguins.csv"


def report(tessom, data, *options):
    result = tessom.json("train", data, "--report", "r.html", "-o", "m.som", *options)
    return result, (tessom.folder / "r.html").read_text()


def words(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page[page.index("<main>") : page.index("</main>")]))


def page_data(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


@pytest.mark.parametrize("shape", [(1000, 1), (100, 2), (600, 2), (300, 3), (200, 10)])
def test_noise_has_no_stable_groups(tessom, rng, shape):
    """Like any statistical test, the verdict is wrong on a few tables in a hundred."""
    false_alarms = 0
    for _ in range(5):
        result, page = report(tessom, tessom.array("noise.npy", rng.random(shape)))
        assert ("There are no stable groups" in words(page)) == (result["stable_clusters"] == 0)
        false_alarms += result["stable_clusters"] > 0
    assert false_alarms <= 1


def test_groups_on_a_grid_are_stable_though_the_columns_are_independent(tessom, rng):
    rows = 10 * rng.integers(2, size=(300, 2)) + rng.normal(size=(300, 2))
    result, page = report(tessom, tessom.array("grid.npy", rows))
    assert "The 300 rows form 4 stable groups" in words(page)
    assert "no stable groups" not in page
    assert result["resample_agreement"] > 0.95


def test_the_penguins_are_explained_in_their_own_units(tessom):
    result, page = report(tessom, PENGUINS)
    assert result["stable_clusters"] == 3
    with PENGUINS.open() as file:
        table = list(csv.DictReader(file))
    clusters = np.array(tessom.json("map", "m.som", PENGUINS)["cluster"])
    for cluster, card in enumerate(re.findall(r"<article.*?</article>", page)):
        assert f"{(clusters == cluster).sum()} rows" in card
        traits = re.findall(r'label="(\w+)".*?<bdi>(\w+)</bdi>.*?<b>(.*?)</b></td><td>(.*?)<', card)
        assert len(traits) >= 2
        for way, name, *shown in traits:
            values = np.array([np.nan if r[name] in ("", "NA") else float(r[name]) for r in table])
            medians = [np.nanmedian(values[(clusters == cluster) == own]) for own in (True, False)]
            assert [float(each) for each in shown] == pytest.approx(medians, rel=0.012)
            assert (way == "higher") == (medians[0] > medians[1])
        assert {clusters[int(row)] for row in re.findall(r'data-row="(\d+)"', card)} == {cluster}
    species = page_data(page)["classes"][0]
    expected = adjusted_rand_score([row["species"] for row in table], clusters.astype(int))
    assert (species["name"], species["agreement"]) == ("species", pytest.approx(expected))


def test_features_are_ranked_and_the_odd_row_is_named(tessom, rng):
    group = np.repeat([0.0, 8, 16], 100)
    columns = {f"noise{k}": rng.normal(size=300) for k in range(3)}
    columns |= {name: group + rng.normal(size=300) for name in "abc"}
    columns["noise1"][17] = 40
    page = report(tessom, tessom.table("d.csv", columns))[1]
    ranking = re.findall(
        r"<bdi>(\w+)</bdi>.*?</span>\d+%.*?</span>(\d+)%", page.split('"ranking"')[1]
    )
    assert {name for name, between in ranking[:6] if int(between) > 90} == set("abc")
    assert re.search(r"Farthest inrow 18[\d.]+noise1 40 where", words(page))


def test_its_command_makes_it_again_with_any_threads(tessom, rng):
    columns = {"a b": rng.lognormal(size=80), "c": rng.random(80)}
    page = report(tessom, tessom.table("it's.csv", columns), "--log", "a b")[1]
    assert str(tessom.folder) not in page
    assert "delimitercomma" in words(page)
    command = shlex.split(html.unescape(re.search(r"<code>(.*)</code>", page)[1]))
    assert command[:3] == ["tessom", "train", "it's.csv"]
    for threads in (1, 3):
        tessom(*command[1:], f"--threads={threads}")
        assert (tessom.folder / "r.html").read_text().replace(f" --threads={threads}", "") == page


def test_other_rows_keep_the_models_clusters(tessom, rng):
    rows = np.repeat([[0, 0], [10, 0], [0, 10]], [90, 70, 50], axis=0) + rng.normal(size=(210, 2))
    tessom("train", tessom.array("all.npy", rows), "--scale=none", "-o", "m.som")
    page = tessom("report", "m.som", tessom.array("some.npy", rows[80:160]), "-o", "-").stdout
    assert re.findall(r"Cluster \d(\d+) rows", words(page)) == ["10", "70", "0"]
    tessom("export", "m.som", "-o", "m.cod")
    assert tessom.json("report", "m.cod", "all.npy", "-o", "r.html")["stable_clusters"] == 3


@pytest.mark.parametrize("seed", range(4))
def test_one_correlated_cloud_has_no_stable_groups(tessom, seed):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(200, 1)) + 0.4 * rng.normal(size=(200, 4))
    assert report(tessom, tessom.array("cloud.npy", rows))[0]["stable_clusters"] == 0


def test_a_continuum_is_named_by_its_ends(tessom, rng):
    along = rng.normal(size=1000)
    columns = {"age": along, "speed": -along, "luck": 0}
    columns = {name: values + 0.4 * rng.normal(size=1000) for name, values in columns.items()}
    text = words(report(tessom, tessom.table("d.csv", columns))[1])
    ends = re.search(r"they run from (.*?) to (.*?)\n", text).groups()
    assert set(ends) == {"low age with high speed", "low speed with high age"}
    assert text.count("slice of a larger cloud") >= 2


@pytest.mark.parametrize("method", ["kdisj", "kacm", "kacm1"])
def test_a_survey_of_unrelated_questions_has_no_groups(tessom, rng, method):
    columns = {f"q{k}": rng.choice(list("abc"), 1500, p=[0.6, 0.3, 0.1]) for k in range(8)}
    result, page = report(tessom, tessom.table("d.csv", columns), f"--method={method}")
    assert result["stable_clusters"] == 0
    assert "no trend runs through them" in words(page)


def test_groups_that_are_all_cut_are_still_counted(tessom, rng):
    rows = rng.normal(size=(600, 3)) + 20 * (np.arange(600) % 2)[:, None]
    page = report(tessom, tessom.array("d.npy", rows), "--clusters=8")[1]
    assert "The 600 rows form 2 groups, which the 8 clusters cut into slices" in words(page)


def test_slices_of_a_group_are_told_from_groups(tessom, rng):
    rows = np.vstack([rng.random((600, 2)) * [10, 2], rng.normal([5, 9], 0.3, (100, 2))])
    result, page = report(tessom, tessom.array("d.npy", rows), "--clusters=3")
    assert result["stable_clusters"] == 1
    badges = re.findall(r'class="badge.*?>(.*?)<', page)
    assert badges == ["slice of a larger cloud"] * 2 + ["separate group"]


def test_rows_unlike_the_training_rows_get_no_verdict_on_stability(tessom, rng):
    rows = rng.normal(size=(300, 3)) + np.repeat(12 * np.eye(3), 100, axis=0)
    tessom("train", tessom.array("all.npy", rows), "-o", "m.som")
    for other, headline in (
        (rows[:100], "100 rows in 1 of the map's 3 clusters"),
        (rows * 1000, "The map is a poor fit for the 300 rows"),
    ):
        tessom("report", "m.som", tessom.array("other.npy", other), "-o", "r.html")
        text = words((tessom.folder / "r.html").read_text())
        assert headline in text
        assert "slice of" not in text


def test_a_large_table_is_listed_in_part_and_counted_in_full(tessom, rng):
    rows = rng.normal(size=(12_000, 2))
    rows[11_111] = 30
    page = report(tessom, tessom.array("d.npy", rows), "--size=4x3", "--epochs=3")[1]
    data = page_data(page)
    assert "cap on the rows listed is 10,000 rows" in words(page)
    assert 11_111 in data["rows"]["index"]
    assert len(data["rows"]["index"]) <= 10_000 < sum(data["units"]["hits"]) == 12_000


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a,b\n1,2\n", []),
        ("a\n1\n2\n4\n", []),
        ("a,b\n" + "3,3\n" * 20, []),
        ("a,b,c\n" + "1,,x\n,,y\n5,7,\n2,9,x\n" * 8, ["--categorical=c", "--metric=cosine"]),
        ("a,b\n" + "x,u\ny,v\nz,v\n" * 9, ["--lattice=ring"]),
        ("a,b,w\n" + "1,2,0\n3,1,5\n8,8,.5\n" * 9, ["--weights=w", "--scale=hellinger"]),
        ("a,b\n1,2\n3,5\n", ["--clusters=none", "--size=2x2x2"]),
    ],
)
def test_odd_tables_get_a_report(tessom, text, options):
    page = report(tessom, tessom.write("d.csv", text), *options)[1]
    assert len(page_data(page)["rows"]["index"]) == text.count("\n") - 1
    assert not re.search(
        r"\b(nan|inf|unknown)\b", page[page.index("<main>") : page.index("</main>")]
    )


def test_a_bad_path_is_refused_before_the_training(tessom):
    data = tessom.write("d.html", "a,b\n1,2\n")
    for options, cause in [
        (["--report=r.pdf"], "as .html"),
        (["--report=nowhere/r.html"], "nowhere"),
        (["--report=d.html"], "d.html"),
        (["--report=r.html", "-o", "./r.html"], "same file"),
    ]:
        result = tessom.run("train", data, *options)
        assert (result.returncode, result.stderr.startswith("tessom: ")) == (2, True)
        assert cause in result.stderr


def test_an_id_keeps_its_zeros(tessom):
    page = report(tessom, tessom.write("d.csv", "zip,a\n02134,1\n00501,5\n"), "--id=zip")[1]
    assert page_data(page)["rows"]["name"] == ["02134", "00501"]
