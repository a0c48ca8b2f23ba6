"""Streaming, several files, checkpoints and MPI, each against the run that holds all the rows."""

import gzip
import json
import os
import resource
import shutil
import subprocess
import time

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT

SMALL = ("--memory", "128K")
MAP = ("--size", "7x5", "--epochs", 6)


def survey(rng, rows=3000):
    """Sorted groups, so that no part of the table is like the whole, and gaps only at the end."""
    group = np.sort(rng.integers(4, size=rows))
    values = rng.normal(size=(rows, 3)) + 4 * rng.normal(size=(4, 3))[group]
    values[-200::7, 1] = np.nan
    return {
        "n": range(rows),
        "name": [f"row, {i}" for i in range(rows)],
        "a": values[:, 0] + 1e6,
        "b": values[:, 1],
        "c": np.round(values[:, 2]),
        "count": rng.poisson(np.exp(group)),
        "kind": np.array(["w", "x", "y", "z"])[group],
        "mass": rng.integers(4, size=rows) / 2,
        "same": [7] * rows,
    }


def in_parts(tessom, columns, cuts):
    ends = zip([0, *cuts], [*cuts, None], strict=True)
    return [
        tessom.table(f"part{i}.csv", {name: cells[first:last] for name, cells in columns.items()})
        for i, (first, last) in enumerate(ends)
    ]


def assert_same_map(tessom, found, expected, models=("found.som", "expected.som")):
    for key in ("rows", "features", "size"):
        assert found[key] == expected[key]
    for key in ("mse", "quantization_error", "topographic_error"):
        assert found[key] == pytest.approx(expected[key], rel=1e-5)
    np.testing.assert_allclose(*map(tessom.prototypes, models), rtol=1e-6, atol=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        ("--epochs", 3),
        (*MAP, "--scale", "chi-square", "--columns", "count,mass,same"),
        (*MAP, "--scale", "robust", "--weights", "mass", "--init", "samples"),
        (*MAP, "--scale", "range", "--log", "count", "--categorical", "kind", "--init", "uniform"),
        (*MAP, "--scale", "robust", "--metric", "cosine", "--init", "samples", "--clusters", 3),
    ],
)
def test_streamed_training_gives_the_same_map(tessom, rng, options):
    data = tessom.table("data.csv", survey(rng))
    expected = tessom.json("train", data, *options, "-o", "expected.som")
    streamed = tessom("train", data, *options, *SMALL, "-o", "found.som", "--json")
    assert "streamed" in streamed.stderr
    found = json.loads(streamed.stdout)
    assert_same_map(tessom, found, expected)
    assert found["clusters"] == expected["clusters"]


def test_wide_rows_stream_with_a_pruned_search(tessom, rng):
    rows = rng.normal(size=(5000, 5)) @ rng.normal(size=(5, 150)) + rng.normal(size=(5000, 150))
    job = ("train", tessom.array("wide.npy", rows), "--size=12x11", "--epochs=3", "--clusters=none")
    expected = tessom.json(*job, "-o", "expected.som")
    assert_same_map(tessom, tessom.json(*job, "--memory=5500K", "-o", "found.som"), expected)


def test_several_files_are_one_table(tessom, rng):
    columns = survey(rng)
    columns["b"][:40] = np.nan
    whole = tessom.table("whole.csv", columns)
    parts = in_parts(tessom, columns, [3, 41, 2500])
    tessom.table(parts[2], {name: cells[41:2500] for name, cells in reversed(columns.items())})
    packed = gzip.compress((tessom.folder / parts[3]).read_bytes())
    parts[3] = tessom.write("part3.csv.gz", packed)
    expected = tessom.json("train", whole, *MAP, "-o", "expected.som")
    units = tessom.rows("map", "expected.som", whole)
    for memory in ((), SMALL):
        found = tessom.json("train", *parts, *MAP, *memory, "-o", "found.som")
        assert_same_map(tessom, found, expected)
        rows = tessom.rows("map", "expected.som", *parts, *memory)
        assert [row.pop("file") for row in rows][2:4] == parts[:2]
        assert rows == units


def thousands(cells, ending=""):
    return "".join(f"{i % 9 + 1}.250{ending}\t{i % 7}\n" for i in range(cells))


def test_one_file_shows_the_decimal_mark_of_the_others(tessom):
    unsure = tessom.write("unsure.tsv", "a\tb\n" + thousands(3000))
    commas = tessom.write("commas.tsv", "a\tb\n" + thousands(3000, ",5"))
    other = tessom.write("other.csv", "a,b\n0.5,1\n")
    assert "--decimal" in tessom.error("train", unsure, other)

    whole = tessom.write("whole.tsv", "a\tb\n" + thousands(3000) + thousands(3000, ",5"))
    expected = tessom.json("train", whole, *MAP, "-o", "expected.som")
    found = tessom.json("train", unsure, commas, *MAP, "-o", "found.som")
    assert_same_map(tessom, found, expected)


@pytest.mark.parametrize("months", [("09", "10", "11"), ("1", "2", "3")])
def test_months_are_judged_over_all_the_files(tessom, months):
    files = [tessom.write(f"{m}.csv", f"m,a\n{m}.2020,{m}\n{m}.2020,5\n") for m in months]
    trained = tessom("train", *files, "--json")
    assert json.loads(trained.stdout)["features"] == ["a"]
    assert "only some of the files" not in trained.stderr
    rates = tessom.write("rates.csv", "m,a\n4.5,1\n")
    assert tessom.json("train", *files, rates)["features"] == ["m", "a"]


@pytest.mark.parametrize("half", ["0.5", "5e-1"])
def test_files_of_two_styles_may_differ_in_their_decimal_mark(tessom, half):
    english = tessom.write("english.csv", f"a,b\n1.234,{half}\n2.345,1\n")
    german = tessom.write("german.csv", "a;b\n3,456;2,5\n4,567;3\n")
    clean = tessom.table("clean.csv", {"a": [1.234, 2.345, 3.456, 4.567], "b": [0.5, 1, 2.5, 3]})
    expected = tessom.json("train", clean, "-o", "expected.som")
    assert_same_map(tessom, tessom.json("train", english, german, "-o", "found.som"), expected)


def test_a_file_given_twice_gets_a_note(tessom):
    data = tessom.write("data.csv", "a,b\n1,2\n3,5\n")
    assert "count as often: ./data.csv" in tessom("train", data, f"./{data}").stderr
    assert "more than once" not in tessom("train", data).stderr


def test_errors_name_the_file_and_the_line(tessom):
    rows = "".join(f"{i % 7},{i % 5 + 1}\n" for i in range(3000))
    good = tessom.write("good.csv", "a,b\n" + rows)
    negative = tessom.write("negative.csv", "a,b\n" + rows + "1,-1\n")
    message = tessom.error("train", good, negative, "--log", "b", *SMALL)
    assert "negative.csv, line 3002 (row 3001), column 'b'" in message
    stray = tessom.write("stray.csv", "a,b\n" + rows + "1,oops\n" + rows)
    assert "stray.csv, line 3002" in tessom.error("train", good, stray, *SMALL)
    other = tessom.write("other.csv", "a,c\n" + rows)
    assert "other.csv lacks the column 'b', unlike good.csv" in tessom.error("train", good, other)
    assert "also an input" in tessom.error("train", good, other, "-o", other)


def test_map_score_and_report_stream(tessom, rng):
    columns = survey(rng)
    tessom("train", tessom.table("data.csv", columns), *MAP, "--categorical=kind", "-o", "m.som")
    columns["kind"][2000] = "q"
    data = tessom.table("new.csv", columns)
    for output, *more in [("u.csv", "--impute", "--label", "count"), ("u.bm",)]:
        tessom("map", "m.som", data, "-o", output, *more)
        expected = (tessom.folder / output).read_bytes()
        notes = tessom("map", "m.som", data, "-o", output, *more, *SMALL).stderr
        assert (tessom.folder / output).read_bytes() == expected
        assert "line 2002 (row 2001), column 'kind': the category 'q'" in notes
    assert "CSV is streamed" in tessom.error("map", "m.som", data, "--json", *SMALL)

    many = tessom.array("many.npy", rng.normal(size=(80_000, 2)).astype("f4"))
    report = tessom("train", many, *MAP, *SMALL, "-o", "n.som", "--report", "n.html").stderr
    assert "of the 80000 rows, to fit in --memory" in report
    job = ("score", "n.som", many, "--measures", "explained_variance,c_measure", "--sample=1000")
    expected, found = tessom.json(*job), tessom.json(*job, *SMALL)
    assert found["mse"] == pytest.approx(expected["mse"], rel=1e-12)
    assert found["explained_variance"] == pytest.approx(expected["explained_variance"], rel=0.01)
    assert found == pytest.approx(expected, rel=0.1)


def test_what_cannot_be_streamed_says_so(tessom, rng):
    data = tessom.array("data.npy", rng.normal(size=(5000, 2)))
    land = tessom.write("land.wkt", "POLYGON((8 8, 9 8, 9 9, 8 8))")
    for options, rule in [
        (("--rule", "online"), "the online rule"),
        (("--rule", "growing"), "the growing rule"),
        (("--forbid", land), "a map with forbidden regions"),
    ]:
        message = tessom.error("train", data, *options, *SMALL)
        assert f"{rule} takes the rows one at a time, so it cannot stream" in message
        assert "cannot keep a --checkpoint" in tessom.error(
            "train", data, *options, "--checkpoint=c"
        )
    assert "the map alone needs --memory" in tessom.error("train", data, "--size=500x500", *SMALL)
    for size in ("256", "-1G", "lots", "1e30T", ""):
        assert "such as 256M" in tessom.error("train", data, "--memory", size)


def kill_after_a_checkpoint(command, checkpoint, delay):
    before = checkpoint.read_bytes() if checkpoint.exists() else None
    with subprocess.Popen(command, cwd=checkpoint.parent, stderr=subprocess.DEVNULL) as process:
        while not checkpoint.exists() or checkpoint.read_bytes() == before:
            assert process.poll() is None
            time.sleep(0.001)
        time.sleep(delay)
        process.kill()


@pytest.mark.parametrize("memory", [(), SMALL])
def test_a_killed_run_resumes_to_the_same_prototypes(tessom, rng, memory):
    data = tessom.table("data.csv", survey(rng, 1500))
    job = ("train", data, "--size=7x5", "--epochs=1500", "--threads=1", *memory)
    tessom(*job, "-o", "expected.som")
    earlier = tessom.write("found.som", "an earlier model")
    job += ("--checkpoint", "state", "-o", earlier)
    for delay in (0, 0.002, 0.007):
        kill_after_a_checkpoint([tessom.program, *job], tessom.folder / "state", delay)
        if (tessom.folder / earlier).read_bytes() != b"an earlier model":
            break  # It was quicker than the kill.
    assert "resumed from state, after" in tessom(*job).stderr
    np.testing.assert_array_equal(tessom.prototypes(earlier), tessom.prototypes("expected.som"))


def test_a_checkpoint_of_another_job_is_refused_and_kept(tessom, rng):
    rows = rng.normal(size=(500, 3))
    data = tessom.array("data.npy", rows)
    job = (*MAP, "--checkpoint", "state")
    tessom("train", data, *job, "-o", "first.som")
    state = (tessom.folder / "state").read_bytes()
    halves = tessom.array("a.npy", rows[:99]), tessom.array("b.npy", rows[99:])
    assert "after 6 of 6 epochs" in tessom("train", *halves, *job, *SMALL).stderr

    assert "from other data" in tessom.error("train", *reversed(halves), *job)
    rows[317, 1] = np.nextafter(rows[317, 1], 9)
    assert "from other data" in tessom.error("train", tessom.array("other.npy", rows), *job)
    for option in ("--epochs=7", "--scale=range", "--wrap=cylinder", "--init=first.som"):
        assert "other options" in tessom.error("train", data, *job, option)
    assert (tessom.folder / "state").read_bytes() == state

    for damaged in (state[:-1], state[:9], state[:-9] + b"x" + state[-8:]):
        tessom.write("state", damaged)
        assert "is damaged" in tessom.error("train", data, *job)
    assert "not a checkpoint" in tessom.error("train", data, "--checkpoint", "first.som")
    assert "also an input" in tessom.error("train", data, "--checkpoint", data)
    assert "a file of its own" in tessom.error("train", data, "--checkpoint=x", "-o", "x")


def test_a_full_disk_damages_nothing(tessom, rng):
    data = tessom.array("data.npy", rng.normal(size=(1500, 3)))
    job = ("train", data, "--size=20x20", "--epochs=1000", "--checkpoint=state", "-o", "m.som")
    tessom.write("m.som", "an earlier model")
    kill_after_a_checkpoint([tessom.program, *job], tessom.folder / "state", 0)
    files = {path: path.read_bytes() for path in tessom.folder.glob("[!.]*")}

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    assert "cannot write state" in tessom.error(*job, preexec_fn=fill_disk)
    assert "TMPDIR" in tessom.error(*job, *SMALL, preexec_fn=fill_disk)
    assert {path: path.read_bytes() for path in tessom.folder.glob("[!.]*")} == files


@pytest.fixture
def ranks(tessom):
    """Runs tessom-mpi under Open MPI. mpirun listens on every interface whatever it is told, so it
    gets a network namespace that has only loopback."""
    program = tessom.program.with_name("tessom-mpi")
    if not (program.exists() and shutil.which("mpirun")):
        pytest.skip("this build has no MPI; scripts/setup.sh installs it")
    apart = ROOT / "scripts/on-loopback.sh"
    if subprocess.run([apart, "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("this system allows no network namespace for mpirun")
    launch = [apart, "mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
    settings = {"pml": "ob1", "btl": "self,vader", "oob_tcp_if_include": "lo"}
    settings |= {"mpi_yield_when_idle": "1", "odls_base_sigkill_timeout": "0"}
    environment = {f"OMPI_MCA_{name}": value for name, value in settings.items()}
    environment |= {"ASAN_OPTIONS": "detect_leaks=0", "TMPDIR": str(tessom.folder)}

    def run(count, *arguments, status=0):
        result = subprocess.run(
            [*launch, "-n", str(count), program, "train", *map(str, arguments)],
            cwd=tessom.folder,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        assert result.returncode == status, result.stderr
        return result

    return run


def test_ranks_divide_a_parquet_file_and_share_out_workbooks(tessom, ranks, rng):
    frame = pd.DataFrame(rng.normal(size=(1000, 3)).round(6), columns=[*"abc"])
    frame.to_csv(tessom.folder / "all.csv", index=False)
    frame[:900].to_parquet(tessom.folder / "most.parquet", row_group_size=400)
    frame[900:].to_excel(tessom.folder / "rest.xlsx", index=False)
    tessom("train", "all.csv", *MAP, "-o", "one.som")
    printed = ranks(3, "most.parquet", "rest.xlsx", *MAP, "-o", "three.som", "--json")
    assert json.loads(printed.stdout)["rows"] == 1000
    assert np.allclose(tessom.prototypes("three.som"), tessom.prototypes("one.som"), atol=1e-4)


def test_ranks_give_the_same_supervised_map_of_layers(tessom, ranks, rng):
    values = rng.uniform(size=(3, 300))
    kinds = np.where(values[0] > values[1], "above", "below")
    data = tessom.table("data.csv", dict(zip("abc", values, strict=True)) | {"kind": kinds})
    for features in (["--columns=a,b,c"], ["--layer=x=a,b", "--layer=y=c:manhattan"]):
        options = [*features, "--target=kind", "--size=5x4", "--epochs=6", "--clusters=none"]
        tessom("train", data, *options, "-o", "expected.som")
        ranks(2, data, *options, "-o", "ranks.som")
        found, expected = (tessom.rows("map", name, data) for name in ("ranks.som", "expected.som"))
        assert [row["predicted"] for row in found] == [row["predicted"] for row in expected]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_ranks_give_the_same_map(tessom, ranks, rng, count):
    columns = survey(rng)
    columns["name"] = [f'"row"\n{i}' for i in columns["n"]]
    data = tessom.table("data.csv", columns)
    with (tessom.folder / data).open("a") as file:
        file.write("\nSource: a seeded generator\n")
    options = [
        ("--epochs", 3),
        (*MAP, "--scale=robust", "--weights=mass", "--init=samples", *SMALL),
        (*MAP, "--log=count", "--categorical=kind"),
    ][count - 1]
    expected = tessom.json("train", data, *options, "--memory=1G", "-o", "expected.som")
    found = ranks(count, data, *options, "-o", "found.som", "--json")
    assert_same_map(tessom, json.loads(found.stdout), expected)
    assert found.stderr.count("features ") == 1


@pytest.mark.parametrize("options", [(), ("--weights=mass",)])
def test_ranks_and_chunks_draw_the_same_rows_and_refine_alike(tessom, ranks, rng, options):
    columns = survey(rng, 15_000)
    columns["a"] -= 1e6
    job = (tessom.table("data.csv", columns), "--size=7x5", "--columns=a,b,c", *options)
    expected = tessom.json("train", *job, "-o", "expected.som")
    assert_same_map(tessom, tessom.json("train", *job, *SMALL, "-o", "found.som"), expected)
    found = ranks(3, *job, "-o", "found.som", "--json")
    assert_same_map(tessom, json.loads(found.stdout), expected)


def test_every_rank_takes_the_decimal_mark_from_the_first_rows(tessom, ranks):
    rows = [f"{i % 9},5;{i % 7}" for i in range(20)] + [
        f"{i % 9 + 1},250;{i % 7}" for i in range(80)
    ]
    data = tessom.write("data.csv", "\r\n".join(["a;b", *rows]))
    expected = tessom.json("train", data, *MAP, "-o", "expected.som")
    found = ranks(2, data, *MAP, "-o", "found.som", "--json")
    assert_same_map(tessom, json.loads(found.stdout), expected)


def test_ranks_never_read_one_column_by_two_decimal_marks(tessom, ranks):
    data = tessom.write("data.tsv", "a\tb\n" + thousands(20_000) + thousands(100, ",5"))
    expected = tessom.json("train", data, *MAP, "-o", "expected.som")
    for count in (2, 3):
        found = ranks(count, data, *MAP, "-o", "found.som", "--json")
        assert_same_map(tessom, json.loads(found.stdout), expected)
    for end in ("", thousands(100, ",5") + "2.5\t1\n"):
        data = tessom.write("data.tsv", "a\tb\n" + thousands(20_000) + end)
        assert "--decimal" in ranks(2, data, *MAP, status=2).stderr


def test_ranks_and_chunks_soften_and_choose_columns_alike(tessom, ranks, rng):
    columns = {
        "order": rng.permutation(6000) + 1,
        "wild": np.append(rng.normal(size=5999), 9999999),
        "heavy": np.sort(rng.lognormal(0, 2, 6000)),
        "plain": rng.normal(size=6000),
        "flag": [""] * 4000 + ["true", "false"] * 1000,
    }
    job = (tessom.table("data.csv", columns), *MAP)
    expected = tessom.json("train", *job, "-o", "expected.som")
    assert expected["features"] == ["wild", "heavy", "plain"]
    assert expected["softened"] == ["wild", "heavy"]
    assert_same_map(tessom, tessom.json("train", *job, *SMALL, "-o", "found.som"), expected)
    found = ranks(3, *job, "-o", "found.som", "--json")
    assert_same_map(tessom, json.loads(found.stdout), expected)
    assert "--missing=9999999" in found.stderr


def test_ranks_agree_on_a_column_of_months(tessom, ranks):
    rows = [f"{m:02}.2024,{i % 7}\n" for m in (9, 10, 11) for i in range(9000)]
    data = tessom.write("data.csv", "m,a\n" + "".join(rows))
    assert json.loads(ranks(2, data, *MAP, "--json").stdout)["features"] == ["a"]


def test_uneven_and_empty_shares(tessom, ranks, rng):
    # Gzip cannot be cut, so the first rank has nearly all the rows and the second none.
    parts = in_parts(tessom, survey(rng), [2990])
    parts[0] = tessom.write("most.gz", gzip.compress((tessom.folder / parts[0]).read_bytes()))
    expected = tessom.json("train", *parts, *MAP, "-o", "expected.som")
    found = ranks(3, *parts, *MAP, "-o", "found.som", "--json")
    assert_same_map(tessom, json.loads(found.stdout), expected)


def test_ranks_resume_another_run(tessom, ranks, rng):
    data = tessom.array("data.npy", np.asfortranarray(rng.normal(size=(2001, 4)).cumsum(axis=0)))
    job = (data, "--size=7x5", "--epochs=1000", "--threads=1", "--json")
    expected = tessom.json("train", *job, "-o", "expected.som")
    job += ("--checkpoint=state", "-o", "found.som")
    kill_after_a_checkpoint([tessom.program, "train", *job], tessom.folder / "state", 0)
    found = ranks(2, *job)
    assert "resumed from" in found.stderr
    assert_same_map(tessom, json.loads(found.stdout), expected)


def test_an_error_on_one_rank_ends_them_all(tessom, ranks, rng):
    rows = rng.uniform(1, 2, size=(900, 2))
    rows[800, 1] = -1
    data = tessom.array("data.npy", rows)
    failed = ranks(3, data, "--log", "x1", "-o", "m.som", status=2)
    assert "rank 2: data.npy, row 801, column 'x1': -1 has no logarithm" in failed.stderr
    assert not (tessom.folder / "m.som").exists()
    refused = ranks(2, data, "--rule", "online", status=2)
    assert "so it cannot be split among ranks" in refused.stderr


def test_a_count_that_starts_again_in_each_file_is_an_id_on_any_ranks(tessom, ranks, rng):
    files = [
        tessom.table(
            f"p{i}.csv", {"k": np.arange(rows), "a": rng.random(rows), "b": rng.random(rows)}
        )
        for i, rows in enumerate((900, 300))
    ]
    files.insert(1, tessom.write("empty.csv", "k,a,b\n"))
    options = ("--size=4x3", "--epochs=3", "--json")
    expected = json.loads(tessom("train", *files, *options).stdout)
    assert expected["mse"] < 1
    found = json.loads(ranks(3, *files, *options).stdout)
    assert found["mse"] == pytest.approx(expected["mse"], rel=1e-5)
