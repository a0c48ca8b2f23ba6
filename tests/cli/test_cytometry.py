"""FCS files, beside FlowIO, and what is done with their channels, beside NumPy and SciPy."""

import json
import xml.etree.ElementTree as ET

import flowio
import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist

CHANNELS = ["Time", "FSC-A", "FITC-A", "PE-A", "APC-A", "BV421-A"]
MARKERS = ["", "", "CD3", "CD4", "CD19", ""]
SPILL = np.array([[1, 0.3, 0.02], [0.1, 1, 0.2], [0, 0.15, 1]])
LEVELS = np.array([[9000, 12000, 0], [9000, 0, 0], [0, 0, 7000]])
QUICK = ["--size=4x3", "--clusters=3"]


def fcs(data, channels, *, version="3.1", header_offsets=True, supplement="", **keywords):
    """A file made by hand. `channels` have the suffixes of $Pn keywords, and _ stands for $."""
    text = {"$MODE": "L", "$PAR": len(channels), "$NEXTDATA": 0, "$BYTEORD": "1,2,3,4"}
    for n, channel in enumerate(channels, 1):
        usual = {"N": f"c{n}", "B": 32, "E": "0,0", "R": 262144}
        text |= {f"$P{n}{key}": value for key, value in (usual | channel).items()}
    start = 2000 + len(supplement)
    text |= {"$DATATYPE": "F", "$BEGINDATA": start, "$ENDDATA": start + len(data) - 1}
    if supplement:
        text |= {"$BEGINSTEXT": 2000, "$ENDSTEXT": start - 1}
    text |= {key.replace("_", "$"): value for key, value in keywords.items()}
    words = [
        str(w).replace("/", "//") for pair in text.items() if pair[1] is not None for w in pair
    ]
    segment = ("/" + "/".join(words) + "/").encode("latin-1")
    offsets = [
        58,
        57 + len(segment),
        start * header_offsets,
        (start + len(data) - 1) * header_offsets,
    ]
    header = f"FCS{version}    " + "".join(f"{offset:8}" for offset in [*offsets, 0, 0])
    return (header.encode() + segment).ljust(2000) + supplement.encode("latin-1") + data


def spillover(matrix, names=CHANNELS[2:5]):
    return ",".join([str(len(names)), *names, *map(str, np.ravel(matrix))])


def dyes_of(rng, sizes=(150, 90, 60)):
    kinds = rng.permutation(np.repeat(range(3), sizes))
    noise = rng.normal(0, 40, (len(kinds), 3))
    return LEVELS[kinds] * rng.lognormal(0, 0.2, (len(kinds), 3)) + noise, kinds


def sample(tessom, name, dyes, matrix=SPILL, markers=MARKERS, order=range(6), text=None):
    """Written by FlowIO."""
    others = np.random.default_rng(0).uniform(0, 1e5, (len(dyes), 3))
    events = np.c_[others[:, :2], dyes @ matrix, others[:, 2]][:, order]
    names = [[each[k] for k in order] for each in (CHANNELS, markers)]
    with (tessom.folder / name).open("wb") as file:
        metadata = {"spillover": spillover(matrix)} if text is None else text
        flowio.create_fcs(file, events.ravel().tolist(), *names, metadata_dict=metadata)
    return name


def values_of(tessom, path):
    tessom("convert", path, "-o", "values.npy")
    return np.load(tessom.folder / "values.npy")


def check_reading_and_copy(tessom, path, clusters="none"):
    source = flowio.FlowData(str(tessom.folder / path))
    np.testing.assert_allclose(values_of(tessom, path), source.as_array(), rtol=1e-14)
    tessom("train", path, "--size=3x2", "--epochs=2", f"--clusters={clusters}", "-o", "m.som")
    tessom("map", "m.som", path, "-o", "copy.fcs")
    copy, width = flowio.FlowData(str(tessom.folder / "copy.fcs")), source.channel_count
    assert copy.pnn_labels == [*source.pnn_labels, "unit", "cluster", "map_x", "map_y"]
    for scaled in (False, True):
        np.testing.assert_array_equal(copy.as_array(scaled)[:, :width], source.as_array(scaled))
    placed = tessom.json("map", "m.som", path)
    expected = np.array([placed[name] for name in copy.pnn_labels[width:]], float).T
    np.testing.assert_allclose(
        copy.as_array()[:, width:], np.nan_to_num(expected, nan=-1), atol=1e-6
    )
    assert tessom.units("m.som", "copy.fcs") == placed["unit"]


@pytest.mark.parametrize("name", ["68983.fcs", "G11.fcs", "data1.fcs"])
def test_real_files_are_read_and_copied_as_flowio_reads_them(tessom, real_data, name):
    check_reading_and_copy(tessom, real_data / "cytometry" / name)


def test_a_file_from_flowio_is_read_and_copied(tessom, rng):
    check_reading_and_copy(tessom, sample(tessom, "a.fcs", dyes_of(rng)[0]), 3)


@pytest.mark.parametrize(
    ("order", "types"), [(">", ["f8", "f8"]), ("<", ["u2", "u4", "u1"]), (">", ["u2", "u2", "u2"])]
)
def test_types_masks_amplifiers_and_gains(tessom, rng, order, types):
    events = np.zeros(40, [(f"c{k}", order + each) for k, each in enumerate(types)])
    for name, each in zip(events.dtype.names, types, strict=True):
        events[name] = rng.uniform(0, 1000 if each == "f8" else np.iinfo(each).max, 40)
    amplifiers = [{"R": 1000, "E": "4,0"}, {"R": 2**15, "G": 2.5}, {"R": 256, "E": "2,0.1"}]
    channels = [{"B": 8 * int(each[1]), **amplifiers[k]} for k, each in enumerate(types)]
    keywords = {"_DATATYPE": "D" if "f8" in types else "I", "_TOT": 40, "_COM": "a/b"}
    keywords["_BYTEORD"] = "4,3,2,1" if order == ">" else "1,2,3,4"
    check_reading_and_copy(
        tessom, tessom.write("a.fcs", fcs(events.tobytes(), channels, **keywords))
    )


def test_a_type_for_each_channel_and_keywords_of_every_kind(tessom):
    data = b"\1\2\3" + np.array([0.1], "<f8").tobytes() + np.array([-2.5], "<f4").tobytes()
    channels = [
        {"DATATYPE": "I", "B": 24, "R": 2**24, "S": "NK1/1"},
        {"DATATYPE": "D", "B": 64, "S": ""},
        {"S": None},
    ]
    tessom.write(
        "a.fcs", fcs(data, channels, version="3.2", header_offsets=False, supplement="/$p3s/IgM µ/")
    )
    assert values_of(tessom, "a.fcs").tolist() == [[0x030201, 0.1, -2.5]]
    names = [column["name"] for column in tessom.json("inspect", "a.fcs")["columns"]]
    assert names == ["NK1/1", "c2", "IgM µ"]


def test_events_may_lie_beyond_four_gigabytes(tessom):
    start, data = 2**32 + 5, np.arange(6, dtype="<f4").tobytes()
    head = fcs(b"", [{}, {}], header_offsets=False, _TOT=3, _BEGINDATA=start, _ENDDATA=start + 23)
    with (tessom.folder / tessom.write("a.fcs", head)).open("r+b") as file:
        file.seek(start)  # The gap takes no room on the disk.
        file.write(data)
    assert values_of(tessom, "a.fcs").tolist() == [[0, 1], [2, 3], [4, 5]]


WHOLE = fcs(bytes(32), [{}, {}], _TOT=4)
FAULTS = {
    "cut short, within its header": WHOLE[:30],
    "cut short: its keywords end": WHOLE[:100],
    "promises 4 events, and holds only 3": WHOLE[:-1],
    "promises 5 events of 8 bytes, but its DATA segment has 32": fcs(bytes(32), [{}, {}], _TOT=5),
    "promises 3 events": fcs(bytes(32), [{}, {}], _TOT=3),
    "$BEGINDATA is 1990, but its header says 2000": fcs(bytes(32), [{}, {}], _BEGINDATA=1990),
    "lacks the keyword $P3B": fcs(bytes(32), [{}, {}], _PAR=3),
    "$P1B is '16', but its data type has 32 bits": fcs(bytes(32), [{"B": 16}]),
    "gives $TOT twice": fcs(bytes(32), [{}, {}], _TOT=4, supplement="/$TOT/2/"),
    "histograms": fcs(bytes(32), [{}], _MODE="U"),
    "not an FCS file": b"a,b\n1,2\n",
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_faulty_file_is_refused(tessom, message):
    assert message in tessom.error("inspect", tessom.write("a.fcs", FAULTS[message]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (spillover([[1, 0.5, 0], [2, 1, 0], [0, 0, 1]]), "is singular"),
        (spillover(SPILL, ["FITC-A", "PE-A", "Cy5"]), "names 'Cy5', which is no channel"),
        (spillover(SPILL[:2]), "wrong length"),
    ],
)
def test_a_faulty_matrix_is_refused_only_if_it_is_needed(tessom, rng, text, message):
    sample(tessom, "a.fcs", dyes_of(rng)[0], text={"spillover": text})
    error = tessom.error("train", "a.fcs", *QUICK)
    assert "a.fcs: its spillover matrix" in error
    assert message in error
    assert "not compensated" in tessom("train", "a.fcs", "--compensate=off", *QUICK).stderr


def logicle(values, width, top=262144, decades=4.5):
    """Gating-ML 2.0's definition, times the decades."""
    w, b = width / decades, decades * np.log(10)
    d = brentq(lambda d: 2 * np.log(d / b) + w * (b + d), 1e-9, b + 1, xtol=1e-15)
    c = np.exp(2 * w * (b + d))
    f = np.exp(b * w) - c * np.exp(-d * w)

    def value(y):
        return top * (np.exp(b * y) - c * np.exp(-d * y) - f) / (np.exp(b) - c * np.exp(-d) - f)

    place = np.vectorize(lambda x: brentq(lambda y: value(y) - abs(x), w - 1e-9, 3))
    return decades * (w + np.sign(values) * (place(values) - w))


@pytest.mark.parametrize(
    ("options", "measure"),
    [
        ([], lambda x: np.arcsinh(x / 150)),
        (["--cofactor=20", "--columns=FITC-A,cd4,APC-A"], lambda x: np.arcsinh(x / 20)),
        (["--compensate=off", "--marker-scale=linear"], lambda x: x @ SPILL),
        (["--marker-scale=logicle"], lambda x: logicle(x, 0.5)),
        (["--logicle=CD*", "--logicle-width=1.7"], lambda x: logicle(x, 1.7)),
    ],
)
def test_the_map_is_of_the_compensated_and_transformed_markers(tessom, rng, options, measure):
    dyes = dyes_of(rng, (20, 20, 20))[0]
    sample(tessom, "a.fcs", dyes)
    trained = tessom.json("train", "a.fcs", *QUICK, "--scale=none", *options, "-o", "m.som")
    assert trained["features"] == ["CD3", "CD4", "CD19"]
    prototypes = tessom.prototypes("m.som")
    expected = cdist(
        measure(dyes), prototypes if "--compensate=off" in options else measure(prototypes)
    )
    distances = tessom.json("map", "m.som", "a.fcs")["distance"]
    np.testing.assert_allclose(distances, expected.min(axis=1), rtol=1e-3, atol=2e-5)


@pytest.mark.parametrize(
    ("channels", "features", "cofactor"),
    [
        ({"Event_length": "", "Nd142Di": "142Nd_CD19", "Sn120Di": "120Sn"}, ["142Nd_CD19"], 5),
        ({"V1-A": "CD4", "V1-H": "CD4", "SSC-B-A": "Side"}, ["CD4"], 150),
        ({"Time": "", "FS Lin": "", "FL1": ""}, ["FL1"], 150),
        ({"B1": "CD4", "B2": "CD4", "B3": "B3"}, ["CD4 (B1)", "CD4 (B2)"], 150),
    ],
)
def test_the_instrument_decides_the_defaults(tessom, rng, channels, features, cofactor):
    data = rng.uniform(0, 1000, (30, 3)).astype("<f4").tobytes()
    tessom.write("a.fcs", fcs(data, [{"N": n, "S": s or None} for n, s in channels.items()]))
    trained = tessom.json("train", "a.fcs", "--size=2x2", "--clusters=none")
    assert trained["features"] == features
    assert f"cofactor {cofactor}:" in trained["channels"]["transform"]


@pytest.fixture
def samples(tessom, rng):
    """Two, with other matrices and their channels in another order."""
    drawn = [dyes_of(rng), dyes_of(rng, (30, 60, 110))]
    sample(tessom, "a.fcs", drawn[0][0])
    sample(tessom, "b.fcs", drawn[1][0], SPILL.T, order=[5, 3, 2, 4, 0, 1])
    tessom("train", "a.fcs", "b.fcs", *QUICK, "-o", "m.som", "--report=r.html")
    return drawn


def test_each_sample_is_compensated_by_its_own_matrix(tessom, samples):
    rows = tessom.json("summarize", "m.som", "a.fcs", "b.fcs", "--by=file")["summary"]
    page = (tessom.folder / "r.html").read_text()
    assert "Each population by <bdi>file" in page
    for name, (dyes, kinds) in zip(["a.fcs", "b.fcs"], samples, strict=True):
        for kind in range(3):
            own = dyes[kinds == kind]
            row = next(row for row in rows if (row["file"], row["rows"]) == (name, len(own)))
            medians = [row[marker] for marker in MARKERS[2:5]]
            np.testing.assert_allclose(medians, np.median(own, axis=0), atol=0.01)
            assert f"<td>{len(own)}</td><td>{100 * len(own) / len(dyes):.2f}%</td>" in page


def test_a_folder_gets_a_copy_of_each_and_no_source_is_replaced(tessom, samples):
    tessom("map", "m.som", "a.fcs", "b.fcs", "-o", "out", "--memory=16M")
    copies = [flowio.FlowData(str(tessom.folder / "out" / name)) for name in ("a.fcs", "b.fcs")]
    units = tessom.json("map", "m.som", "a.fcs", "b.fcs")["unit"]
    assert np.concatenate([copy.as_array()[:, 6] for copy in copies]).tolist() == units
    assert copies[1].text["spillover"] == spillover(SPILL.T)
    tessom("map", "m.som", "a.fcs", "-o", "out/")

    before = (tessom.folder / "b.fcs").read_bytes()
    assert "not written by tessom" in tessom.error("map", "m.som", "a.fcs", "-o", "b.fcs")
    assert "b.fcs" in tessom.error("map", "m.som", "b.fcs", "-o", ".")
    assert "a folder" in tessom.error("map", "m.som", "a.fcs", "b.fcs", "-o", "c.fcs")
    tessom.write("out/b.fcs", before)
    assert "both be written" in tessom.error("map", "m.som", "b.fcs", "out/b.fcs", "-o", "more")
    assert (tessom.folder / "b.fcs").read_bytes() == before

    sample(tessom, "c.fcs", samples[0][0], np.eye(3), [""] * 6, text={})
    result = tessom("map", "m.som", "c.fcs", "--json")
    assert "compensated already" in result.stderr
    assert json.loads(result.stdout)["unit"] == units[:300]


def test_another_panel_is_named(tessom, rng):
    dyes = dyes_of(rng)[0]
    sample(tessom, "a.fcs", dyes)
    sample(tessom, "b.fcs", dyes, markers=["", "", "CD3", "CD8", "CD19", ""], order=range(5))
    assert (
        "b.fcs has another panel than a.fcs: it lacks 'BV421-A'; its 'PE-A' is 'CD8' and not 'CD4'"
    ) in tessom.error("train", "a.fcs", "b.fcs")
    tessom("train", "a.fcs", *QUICK, "-o", "m.som")
    assert "the map needs: CD4" in tessom.error("map", "m.som", "b.fcs")


@pytest.mark.parametrize(("size", "count"), [("6x5", 30), ("16x16", 100)])
def test_the_tree_is_minimal_and_its_stars_lie_apart(tessom, rng, size, count):
    tessom.array("rows.npy", rng.normal(size=(400, 3)))
    tessom(
        "train",
        "rows.npy",
        f"--size={size}",
        "--scale=none",
        "--epochs=3",
        "--clusters=2",
        "-o",
        "m.som",
    )
    svg = ET.fromstring(tessom("plot", "tree", "m.som", "rows.npy", "-o", "-").stdout)
    stars = [each for each in svg.findall(".//{*}circle") if len(each) > 0]
    tips = [star[0].text.replace(",", "").replace(":", "").split() for star in stars]
    assert (len(stars), sum(int(tip[-2]) for tip in tips)) == (count, 400)
    discs = np.array([[float(star.get(key)) for key in ("cx", "cy", "r")] for star in stars])
    gaps = cdist(discs[:, :2], discs[:, :2]) - np.add.outer(discs[:, 2], discs[:, 2])
    assert gaps[~np.eye(count, dtype=bool)].min() > 0

    path = svg.find(".//{*}path").get("d").replace("M", " ").replace("L", " ").replace(",", " ")
    ends = cdist(np.array(path.split(), float).reshape(-1, 2), discs[:, :2]).argmin(axis=1)
    prototypes = tessom.prototypes("m.som")[[int(tip[1]) for tip in tips]]
    distances = cdist(prototypes, prototypes)
    assert len(ends) == 2 * (count - 1)
    assert distances[ends[::2], ends[1::2]].sum() == pytest.approx(
        minimum_spanning_tree(distances).sum()
    )
