"""Forbidden-region maps through the command line, with GEOS as the judge."""

import json
import resource
import struct
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import shapely
from scipy.spatial.distance import cdist

SQUARE = "POLYGON((0 0, 2 0, 2 2, 0 2, 0 0))"
ATOLL = "POLYGON((0 0, 9 0, 9 9, 0 9, 0 0), (3 3, 6 3, 6 6, 3 6, 3 3))"


def sightings(tessom, places, names="xy"):
    return tessom.table("rows.csv", dict(zip(names, np.transpose(places), strict=True)))


def route(tessom, regions, start, end, *options):
    return tessom.json("route", "--forbid", regions, f"--from={start}", f"--to={end}", *options)


def test_a_route_goes_around(tessom):
    found = route(tessom, tessom.write("q.wkt", SQUARE), "-1,0.5", "3,0.5", "-o", "way.geojson")
    assert found["path"] == [[-1, 0.5], [0, 0], [2, 0], [3, 0.5]]
    assert found["length"] == pytest.approx(2 + np.sqrt(5))
    line = shapely.from_geojson((tessom.folder / "way.geojson").read_text())
    assert line.length == pytest.approx(found["length"])


@pytest.mark.parametrize("end", ["4,4", "1,1"])
def test_no_path_is_null(tessom, end):
    found = route(tessom, tessom.write("atoll.wkt", ATOLL), "-1,-1", end, "-o", "way.geojson")
    assert found == {"length": None, "path": None}
    assert json.loads((tessom.folder / "way.geojson").read_text())["features"] == []


def test_a_route_crosses_the_antimeridian_in_kilometres(tessom):
    found = route(tessom, tessom.write("q.wkt", SQUARE), "179,0", "-179,0", "--coordinates=lonlat")
    assert found["length"] == pytest.approx(6371 * np.radians(2), rel=1e-3)


@pytest.mark.parametrize("lattice", ["hexagonal", "triangular", "ring", "cubic"])
def test_no_export_is_inside_a_region(tessom, rng, lattice):
    places = rng.uniform(-1, 3, size=(150, 2)) + 5e6
    land = shapely.box(5e6, 5e6, 5e6 + 2, 5e6 + 2)
    options = ["--forbid", tessom.write("q.wkt", land.wkt), "--lattice", lattice, "--size=27"]
    summary = tessom.json("train", sightings(tessom, places), *options, "--epochs=5", "-o", "m.som")
    assert summary["moved_rows"] == shapely.contains_xy(land, places).sum()
    assert not shapely.contains_xy(land, tessom.prototypes("m.som")).any()
    tessom("export", "m.som", "-o", "m.geojson")
    shapes = shapely.from_geojson((tessom.folder / "m.geojson").read_text()).geoms
    assert sum(shape.geom_type == "Point" for shape in shapes) == summary["units"] < len(shapes)
    assert all(shape.disjoint(land) or shape.touches(land) for shape in shapes)


def test_the_model_keeps_its_regions_and_measures_by_path(tessom):
    wall = tessom.write("wall.wkt", "POLYGON((0 -9, 0.1 -9, 0.1 9, 0 9, 0 -9))")
    start = tessom.write("start.csv", "x,y\n-0.5,0\n4,0\n")
    data = sightings(tessom, [[1, 0], [-2, 0]])
    still = ["--init", start, "--lattice=chain", "--steps=1", "--rate=0"]
    tessom("train", data, "--forbid", wall, *still, "-o", "m.som")
    (tessom.folder / wall).unlink()
    assert tessom.units("m.som", data) == [1, 0]
    scored = tessom.json("score", "m.som", data)
    assert (scored["mse"], scored["euclidean_mse"]) == ((9 + 2.25) / 2, 2.25)
    tessom("export", "m.som", "-o", "m.umx")
    around = np.hypot(0.5, 9) + 0.1 + np.hypot(3.9, 9)
    assert np.loadtxt(tessom.folder / "m.umx", comments="%") == pytest.approx([around] * 2)


def test_with_nothing_in_the_way_it_is_the_plain_online_rule(tessom, rng):
    data = sightings(tessom, rng.uniform(5, 9, size=(100, 2)))
    options = [data, "--size=4x3", "--steps=300", "--sigma=2:0.5"]
    tessom("train", *options, "--forbid", tessom.write("q.wkt", SQUARE), "-o", "a.som")
    tessom("train", *options, "--init=samples", "--scale=none", "-o", "b.som")
    assert np.allclose(tessom.prototypes("a.som"), tessom.prototypes("b.som"), atol=1e-4)


def test_each_water_gets_its_share_and_an_unreachable_row_is_reported(tessom, rng):
    places = np.vstack([rng.uniform(3, 6, size=(25, 2)), rng.uniform(10, 12, size=(75, 2))])
    options = [
        sightings(tessom, places),
        "--forbid",
        tessom.write("atoll.wkt", ATOLL),
        "--epochs=3",
    ]
    tessom("train", *options, "--size=4x3", "-o", "m.som")
    assert (tessom.prototypes("m.som")[:, 0] < 9).sum() == 3
    assert (
        "25 rows that no prototype can reach"
        in tessom("train", *options, "--size=1", "-o", "m.som").stderr
    )
    assert tessom.units("m.som", "rows.csv") == [None] * 25 + [0] * 75


def test_the_default_reaches_the_dolphins_of_the_north_sea(tessom, real_data):
    data = real_data / "geo/dolphins.csv"
    coast = real_data / "geo/land_50m_british_isles.geojson"
    tessom("train", data, "--forbid", coast, "--clusters=none", "-o", "m.som")
    lon, lat = np.loadtxt(data, delimiter=",", skiprows=1).T
    distances = np.array(tessom.json("map", "m.som", data)["distance"])
    assert np.median(distances[(lat > 51) & (lon > np.where(lat > 55.5, -4.5, -2))]) < 80


def test_the_default_can_be_repeated_scored_and_compared(tessom, rng):
    data = sightings(tessom, rng.uniform(0, 9, size=(100, 2)))
    options = [data, "--forbid", tessom.write("q.wkt", SQUARE), "--size=3x3", "--steps=300"]
    said = tessom("train", *options, "-o", "a.som").stderr
    assert "--sigma 0.88:0.3 --rate 0.5:0.03 --refine on" in said
    tessom("train", *options, "--sigma=0.88:0.3", "--rate=0.5:0.03", "--refine=on", "-o", "b.som")
    assert np.array_equal(tessom.prototypes("a.som"), tessom.prototypes("b.som"))
    assert tessom.json("score", "a.som", data, "--measures=all")["distortion"] > 0
    assert len(tessom.json("compare", *options, "--refine=on", "--folds=2")["candidates"]) == 2


def test_within_keeps_prototypes_inside(tessom, rng):
    data = sightings(tessom, rng.uniform(0, 9, size=(200, 2)))
    atoll = tessom.write("atoll.wkt", ATOLL)
    assert "did you mean --within" in tessom("train", data, "--forbid", atoll, "--steps=9").stderr
    tessom("train", data, "--within", atoll, "--size=5x5", "--epochs=3", "-o", "m.som")
    assert shapely.intersects_xy(shapely.from_wkt(ATOLL), tessom.prototypes("m.som")).all()


def test_rows_far_from_every_region_get_a_note(tessom, rng):
    data = sightings(tessom, rng.uniform(1e5, 2e5, size=(20, 2)))
    result = tessom("train", data, "--forbid", tessom.write("q.wkt", SQUARE), "--steps=9")
    assert "no forbidden region is among the rows" in result.stderr


@pytest.mark.parametrize(
    "names",
    [("decimalLatitude", "decimalLongitude"), ("StartLat", "StartLong"), ("latdec", "londec")],
)
def test_latitude_may_come_first(tessom, rng, names):
    places = rng.uniform([3, 50], [5, 51], size=(40, 2))
    options = ["--forbid", tessom.write("q.wkt", SQUARE), "--size=2x2", "--epochs=2"]
    data = sightings(tessom, places[:, ::-1], names)
    summary = tessom.json("train", data, *options, "-o", "m.som")
    assert summary["features"] == [names[1], names[0]]
    kilometres = 111.2 * np.array([np.cos(np.radians(50.5)), 1])
    apart = cdist(places * kilometres, tessom.prototypes("m.som") * kilometres).min(axis=1)
    assert summary["quantization_error"] == pytest.approx(apart.mean(), rel=0.01)
    picture = tessom("plot", "geo", "m.som", data, "-o", "-").stdout
    assert "°N" in "".join(ET.fromstring(picture).itertext())


def test_dolphins_stay_in_the_sea(tessom, real_data):
    coast = real_data / "geo/land_50m_british_isles.geojson"
    options = ["--forbid", coast, "--size=6x6", "--steps=2000", "-o", "m.som"]
    summary = tessom.json("train", real_data / "geo/dolphins.csv", *options)
    land = shapely.union_all(shapely.from_geojson(coast.read_text()).geoms)
    rows = np.loadtxt(real_data / "geo/dolphins.csv", delimiter=",", skiprows=1)
    assert summary["moved_rows"] == shapely.contains_xy(land, rows).sum()
    assert not shapely.contains_xy(land, tessom.prototypes("m.som")).any()


def shape_record(number, polygon):
    ring = shapely.get_coordinates(shapely.normalize(polygon))  # Clockwise.
    body = struct.pack("<i4d3i", 5, *polygon.bounds, 1, len(ring), 0) + ring.astype("<f8").tobytes()
    return struct.pack(">2i", number, len(body) // 2) + body


class Shapefile:
    """Is edited as GDAL does without repacking: no record but the edited one moves."""

    def __init__(self, *polygons):
        self.body, self.index, self.marks = bytearray(), [], []
        for polygon in polygons:
            self.index.append((0, 0))
            self.marks.append(b" ")
            self.replace(len(self.index) - 1, polygon)

    def replace(self, which, polygon):
        record = shape_record(which + 1, polygon)
        offset, length = self.index[which]
        start = offset - 100 if len(record) - 8 <= length else len(self.body)
        self.body[start : start + len(record)] = record
        self.index[which] = (100 + start, len(record) - 8)

    def parts(self):
        def headed(body):
            return (
                struct.pack(">i20xi", 9994, 50 + len(body) // 2)
                + struct.pack("<2i64x", 1000, 5)
                + body
            )

        entries = b"".join(struct.pack(">2i", at // 2, size // 2) for at, size in self.index)
        table = struct.pack("<4bI2H20x", 3, 99, 1, 1, len(self.marks), 65, 2)
        table += struct.pack("<11sc4xB15x", b"id", b"N", 1) + b"\r"
        table += b"".join(mark + b"0" for mark in self.marks)
        return {"shp": headed(self.body), "shx": headed(entries), "dbf": table}


def write_parts(tessom, parts, case=str.lower):
    names = [tessom.write(f"coast.{case(extension)}", data) for extension, data in parts.items()]
    return names[0]


def edited_shapefile(edit):
    """Two islands, and what is left of them after an edit of the first."""
    polygons = [shapely.Point(1, 0).buffer(1, quad_segs=2), shapely.box(4, -1, 5, 2)]
    file = Shapefile(*polygons)
    if edit == "deleted":
        file.marks[0] = b"*"
        return file, polygons[1:]
    if edit is not None:
        polygons[0] = shapely.Point(1, 9).buffer(1, quad_segs=3 if edit == "moved" else 1)
        file.replace(0, polygons[0])
    return file, polygons


def assert_same_routes(tessom, shapefile, polygons):
    text = tessom.write("same.wkt", shapely.MultiPolygon(polygons).wkt)
    for ends in [("-1,0.1", "6,0.1"), ("-1,9.1", "6,9.1")]:
        expected = route(tessom, text, *ends)["length"]
        assert route(tessom, shapefile, *ends)["length"] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize("edit", ["moved", "shortened", "deleted"])
def test_a_shapefile_is_read_as_it_was_edited(tessom, edit, case):
    file, polygons = edited_shapefile(edit)
    assert_same_routes(tessom, write_parts(tessom, file.parts(), case), polygons)


@pytest.mark.parametrize(
    ("edit", "kept"), [(None, ["shp"]), ("deleted", ["shp", "dbf"]), ("moved", ["shp", "shx"])]
)
def test_a_shapefile_needs_only_the_parts_that_tell_of_its_edit(tessom, edit, kept):
    file, polygons = edited_shapefile(edit)
    parts = {extension: file.parts()[extension] for extension in kept}
    assert_same_routes(tessom, write_parts(tessom, parts), polygons)


def test_an_index_may_count_each_records_header(tessom):
    file, polygons = edited_shapefile(None)
    file.index = [(offset, length + 8) for offset, length in file.index]
    assert_same_routes(tessom, write_parts(tessom, file.parts()), polygons)


def test_deleted_marks_are_found_all_through_a_large_table(tessom):
    polygons = [shapely.box(i / 10, -1 - i, i / 10 + 0.05, 1 + i) for i in range(40)]
    parts = Shapefile(*polygons).parts()
    header = parts["dbf"][:10] + struct.pack("<H", 60_000) + parts["dbf"][12:65]
    parts["dbf"] = header + b"".join((b" " if i == 20 else b"*").ljust(60_000) for i in range(40))
    assert_same_routes(tessom, write_parts(tessom, parts), [polygons[20]])


def shapefile_error(tessom, parts):
    return tessom.error("route", "--forbid", write_parts(tessom, parts), "--from=0,5", "--to=1,5")


@pytest.mark.parametrize("edit", ["moved", "shortened"])
def test_an_edited_shapefile_asks_for_its_index(tessom, edit):
    shp = edited_shapefile(edit)[0].parts()["shp"]
    assert "needs its .shx" in shapefile_error(tessom, {"shp": shp})


def test_an_index_that_lacks_a_record_is_refused(tessom):
    file, _ = edited_shapefile(None)
    file.index.pop()
    parts = file.parts()
    assert "coast.dbf does not match" in shapefile_error(tessom, parts)
    (tessom.folder / "coast.dbf").unlink()
    del parts["dbf"]
    assert "the index lacks record 2" in shapefile_error(tessom, parts)


def patched(at, new):
    return lambda old: old[:at] + new + old[at + len(new) :]


@pytest.mark.parametrize(
    ("part", "damage", "message"),
    [
        ("shp", lambda old: old[:-8], "it is cut short, in record 2"),
        ("shx", lambda _: b"", "the header of coast.shx is damaged"),
        ("shx", lambda old: old[:-1], "coast.shx is cut short"),
        ("shx", patched(24, b"\xff" * 4), "coast.shx is cut short"),
        ("shx", patched(100, b"\xff" * 4), "record 1 is not where the index says"),
        ("shx", patched(112, b"\x7f" * 4), "record 2 is not where the index says"),
        ("shx", lambda old: old[:108] + old[100:108], "record 2 is not where the index says"),
        ("dbf", lambda old: old[:-1], "coast.dbf is cut short"),
        ("dbf", patched(4, b"\xff" * 4), "coast.dbf does not match"),
        ("dbf", patched(10, b"\0\0"), "the header of coast.dbf is damaged"),
        ("dbf", patched(65, b"*0*0"), "coast.dbf marks all as deleted"),
    ],
)
def test_a_damaged_part_of_a_shapefile_is_named(tessom, part, damage, message):
    parts = edited_shapefile(None)[0].parts()
    assert message in shapefile_error(tessom, parts | {part: damage(parts[part])})


def circle(vertices, radius=1, x=0):
    angles = np.linspace(0, 2 * np.pi, vertices, endpoint=False)
    return np.transpose([x + radius * np.cos(angles), radius * np.sin(angles)])


def wkt_of(*rings):
    return shapely.to_wkt(shapely.Polygon(rings[0], rings[1:]), rounding_precision=-1)


def json_under_a_cap(tessom, *arguments):
    if tessom.is_sanitized:
        pytest.skip("the sanitizers need unlimited address space")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    return json.loads(tessom(*arguments, "--json", preexec_fn=cap).stdout)


# From (-2, 0) to (2, 0) round the unit circle: two tangents and a sixth of a turn.
ROUND_THE_CIRCLE = 2 * np.sqrt(3) + np.pi / 3


@pytest.mark.parametrize("scene", ["one", "two", "lake", "globe"])
def test_a_route_round_a_fine_circle_takes_little_memory(tessom, scene):
    """Keeping every corner's view would take several GB."""
    option, text, end, length = "--forbid", wkt_of(circle(20_000)), 2, ROUND_THE_CIRCLE
    if scene == "two":
        text, end, length = wkt_of(circle(10_000)) + wkt_of(circle(10_000, x=3)), 5, length + 3
    elif scene == "lake":
        option, text = "--within", wkt_of(circle(10_000, radius=3), circle(10_000))
    words = ["route", option, tessom.write("q.wkt", text), "--from=-2,0", f"--to={end},0"]
    if scene == "globe":
        words.append("--coordinates=lonlat")
        length = pytest.approx(6371.0088 * np.radians(length), rel=1e-4)
    else:
        length = pytest.approx(length, rel=1e-7)
    assert json_under_a_cap(tessom, *words)["length"] == length


def test_a_route_among_many_spikes_takes_little_memory(tessom):
    """Every two tips are joined by a tangent."""
    shore = circle(20_000, radius=2.1) * np.tile([[1], [1.2]], (10_000, 1))
    lake = tessom.write("q.wkt", wkt_of(shore, circle(4)))
    found = json_under_a_cap(tessom, "route", "--within", lake, "--from=-2,0", "--to=2,0")
    assert found["length"] == pytest.approx(2 * np.sqrt(5))


def test_a_map_round_a_fine_circle_takes_little_memory(tessom):
    data = sightings(tessom, [[-2, 0]])
    start = ["--init", tessom.write("start.csv", "x,y\n2,0\n"), "--lattice=chain"]
    options = ["--forbid", tessom.write("q.wkt", wkt_of(circle(20_000))), "--steps=1", "--rate=0.1"]
    summary = json_under_a_cap(tessom, "train", data, *start, *options, "--threads=2")
    assert summary["quantization_error"] == pytest.approx(0.9 * ROUND_THE_CIRCLE, rel=1e-6)


POINT = json.dumps({"type": "Point", "coordinates": [1, 2]})


@pytest.mark.parametrize(
    ("rows", "regions", "options", "message"),
    [
        ("x,y\n3,4\n5,7\n", POINT, [], "no polygons"),
        ("lon,lat\n3,4\n5,200\n", SQUARE, [], "line 3 (row 2), column 'lat'"),
        ("x,y,depth\n3,4,1\n5,7,9\n", SQUARE, [], "there are 3: x, y, depth"),
        ("lon,lat\n3,4\n5,7\n", shapely.box(4e5, 5e6, 5e5, 6e6).wkt, [], "projected"),
        ("x,y\n3,4\n5,7\n", SQUARE, ["--rule=batch"], "online"),
        ("x,y\n3,4\n5,7\n", SQUARE, ["--scale=standard"], "--scale"),
    ],
)
def test_bad_input_is_named(tessom, rows, regions, options, message):
    files = [tessom.write("rows.csv", rows), "--forbid", tessom.write("regions", regions)]
    assert message in tessom.error("train", *files, *options)
