"""Which columns become features with no option, and how their cells are spelled."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

IDS = "CustomerID|customerid|user_id|ID|Order No.|account_no|phoneNumber|zip|ZIP Code|postal_code"
IDS += "|zip5|CustomerID_x|SK_ID_CURR|GEOID|acct_nbr|Sample_code_number"
FEATURES = "lines_of_code|paid|humid|NO|number_of_rooms|education-num|Pclass|class_size"
FEATURES += "|atomic_number|vote_no"


def test_ids_and_classes_are_no_features(tessom, rng):
    names = [*IDS.split("|"), "Class", "label", *FEATURES.split("|"), "vote_yes"]
    columns = {name: rng.integers(10_000, 99_999, 40).astype(float) for name in names}
    columns["zip"][3] = np.nan
    columns |= {"shuffled": rng.permutation(40) + 1, "target": rng.random(40)}
    columns |= {"twice": np.r_[1, 40, 2, 2, 5, 5, 6:40], "fraction_id": rng.random(40)}
    data = tessom.table("d.csv", columns)
    assert tessom.json("train", data)["features"] == [
        *FEATURES.split("|"),
        "vote_yes",
        "twice",
        "fraction_id",
    ]
    summary = tessom("train", data).stderr
    assert "ids       CustomerID, customerid" in summary
    assert "labels    Class, label, target\n" in summary
    assert tessom.json("train", data, "--columns=zip,Class")["features"] == ["zip", "Class"]


def test_numbers_with_one_unit_are_read(tessom):
    data = tessom.write(
        "d.csv", "bill,mass,day\n39.1 mm,3.5kg,1 Jan\nNA,4kg,2 Jan\n40.9 mm,4.5kg,3 Jan\n"
    )
    columns = tessom.json("inspect", data)["columns"]
    assert [column["mean"] for column in columns] == [pytest.approx(40), 4, None]
    other = tessom.write("e.csv", "bill,mass,day\n3.9 cm,3kg,1 Jan\n4.1 cm,4kg,2 Jan\n")
    assert "are in 'cm', but earlier ones are in 'mm'" in tessom.error("train", data, other)


@pytest.mark.parametrize(
    "cells", [["3 kg", "500 g", "2 kg"], ["125 b", "90 e", "7 bp"], ["18-24", "25-34", "65+"]]
)
def test_other_cells_that_start_with_a_number_are_named(tessom, cells):
    data = tessom.table("d.csv", {"a": [1.5, 2.5, 4], "odd": cells})
    assert "'odd' looks like numbers" in tessom("train", data).stderr
    assert "looks like" not in tessom("train", data, "--label=odd").stderr


def test_booleans_are_labels_unless_named(tessom):
    data = tessom.write("d.csv", "a,flag\n1.5,true\n2.5,FALSE\n4,\n3,True\n")
    assert tessom.json("train", data)["features"] == ["a"]
    tessom("train", data, "--columns=flag", "--size=1", "-o", "m.som")
    assert tessom.prototypes("m.som") == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    "codes", [["250.1", "250.10", "V30"], ["007", "01", "1"], ["10.2020", "250.1", "250.10"]]
)
def test_categories_keep_their_spelling(tessom, codes):
    data = tessom.table("d.csv", {"a": np.repeat([1.5, 20, 40], 5), "k": np.repeat(codes, 5)})
    features = tessom.json("train", data, "--categorical=k", "-o", "m.som")["features"]
    assert features == ["a", *(f"k={code}" for code in codes)]
    gaps = tessom.write("gaps.csv", f"a,k\n1.5,\n20,\n40,{codes[2]}\n")
    assert [row["k"] for row in tessom.rows("map", "m.som", gaps, "--impute")] == codes


def test_a_code_among_words_matches_only_its_spelling(tessom):
    tessom(
        "train", tessom.write("d.csv", "a,k\n1,250.1\n2,V30\n"), "--categorical=k", "-o", "m.som"
    )
    assert (
        "'250.10' was not seen"
        in tessom("map", "m.som", tessom.write("e.csv", "a,k\n1,250.10\n")).stderr
    )


def test_one_column_cannot_stand_for_two(tessom):
    tessom("train", tessom.write("d.csv", "a,A\n1,2\n3,1\n"), "-o", "m.som")
    assert "lacks a column that the map needs: A" in tessom.error(
        "map", "m.som", tessom.write("e.csv", "a,b\n1,2\n")
    )


@pytest.mark.parametrize(
    ("name", "rows", "features"),
    [
        ("tutorials/Credit_Card_Applications.csv", 400, [f"A{k}" for k in range(1, 15)]),
        (
            "tutorials/Mall_Customers.csv",
            200,
            ["Age", "Annual Income (k$)", "Spending Score (1-100)"],
        ),
        ("tutorials/iris.arff", 150, ["sepallength", "sepalwidth", "petallength", "petalwidth"]),
        ("tutorials/seeds_dataset.txt", 210, [f"x{k}" for k in range(8)]),
        ("tutorials/tec00114.tsv", 43, [str(year) for year in range(2001, 2013)]),
        ("tables/customers.csv", 4000, ["age", "income", "annual_spend", "balance", "orders"]),
    ],
)
def test_real_files_need_no_option(tessom, real_data, name, rows, features):
    found = tessom.json("train", real_data / name, "--report=r.html", "-o", "m.som")
    assert (found["rows"], found["features"]) == (rows, features)
    placed = tessom.json("map", "m.som", real_data / name)
    if "segment" in placed["labels"]:
        assert adjusted_rand_score(placed["labels"]["segment"], placed["cluster"]) > 0.97
