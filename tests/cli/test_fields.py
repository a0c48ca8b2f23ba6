"""NetCDF files and stacks of pictures, against xarray and NumPy."""

import base64
import io
import re

import numpy as np
import pytest
import xarray as xr
from conftest import NO_LEAK_CHECK
from PIL import Image

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")

LAND = "POLYGON ((-5 42, 5 42, 5 58, -5 58, -5 42))"


def weather(days=60, start="2000-12-01", calendar="standard", seed=1):
    """Pressure in a region across the meridian, with latitudes from north to south."""
    rng = np.random.default_rng(seed)
    times = xr.date_range(start, periods=days, calendar=calendar, use_cftime=True)
    lat, lon = np.array([70.0, 60, 50, 40]), np.array([-20.0, -10, 0, 10, 20])
    north, east = rng.normal(size=(2, days, 1, 1))
    values = (
        1e5 + 30 * north * (lat[:, None] - 55) + 20 * east * lon + rng.normal(size=(days, 4, 5))
    )
    coordinates = {
        "time": times,
        "lat": ("lat", lat, {"units": "degrees_north"}),
        "lon": ("lon", lon, {"units": "degrees_east"}),
    }
    return xr.Dataset({"msl": (("time", "lat", "lon"), values, {"units": "Pa"})}, coordinates)


def saved(tessom, data, name="a.nc", **options):
    data.to_netcdf(tessom.folder / name, **options)
    return name


def numbers(tessom, name, *options):
    tessom("convert", name, "-o", "numbers.npy", *options)
    return np.load(tessom.folder / "numbers.npy")


def flat(array):
    return array.values.reshape(len(array), -1)


def rasters(svg):
    found = re.findall(r'base64,([^"]+)', svg)
    return [np.array(Image.open(io.BytesIO(base64.b64decode(each)))) for each in found]


@pytest.mark.parametrize(
    ("kind", "encoding"),
    [
        ("NETCDF3_CLASSIC", {"dtype": "i2", "scale_factor": 0.25, "add_offset": 1e5}),
        ("NETCDF3_64BIT", {"dtype": "f4"}),
        ("NETCDF4", {"zlib": True, "chunksizes": (7, 2, 3)}),
        (
            "NETCDF4",
            {"dtype": "i2", "scale_factor": np.float32(0.3), "add_offset": np.float32(1e5)},
        ),
        (
            "NETCDF3_CLASSIC",
            {"dtype": "i1", "_Unsigned": "true", "scale_factor": 20.0, "add_offset": 97e3},
        ),
    ],
)
def test_values_equal_xarrays(tessom, kind, encoding):
    data = weather()
    data.msl[3, 1, 1] = data.msl[:, 0, 2] = np.nan
    encoding = {"msl": {"_FillValue": -99, **encoding}}
    name = saved(tessom, data, format=kind, encoding=encoding, unlimited_dims=["time"])
    expected = flat(xr.load_dataset(tessom.folder / name).msl)
    np.testing.assert_array_equal(numbers(tessom, name), expected)


@pytest.mark.parametrize(("name", "variable"), [("mslp_ei", "msl"), ("sst_ndjfm_anom", "sst")])
def test_real_files_equal_xarrays(tessom, real_data, name, variable):
    path = real_data / f"fields/{name}.nc"
    np.testing.assert_array_equal(numbers(tessom, path), flat(xr.load_dataset(path)[variable]))


@pytest.mark.parametrize(
    "calendar", ["standard", "proleptic_gregorian", "julian", "noleap", "all_leap", "360_day"]
)
def test_dates_equal_cftimes(tessom, rng, calendar):
    import cftime

    hours = np.sort(rng.integers(0, 24 * 800_000, 60))
    units = "hours since 1-1-1 06:00:0.0"
    data = weather().assign_coords(time=("time", hours, {"units": units, "calendar": calendar}))
    expected = [str(each) for each in cftime.num2date(hours, units, calendar)]
    assert [
        row["time"] for row in tessom.rows("convert", saved(tessom, data), "-o", "-")
    ] == expected


def test_values_outside_the_valid_range_are_missing(tessom):
    data = weather()
    data.msl.attrs["valid_max"] = 100_500.0
    expected = flat(data.msl.where(data.msl <= 100_500))
    np.testing.assert_array_equal(numbers(tessom, saved(tessom, data)), expected)


def test_variables_and_levels_in_any_order_of_dimensions(tessom):
    data = weather()
    data["z"] = data.msl * xr.DataArray([2, 3], {"level": [850, 500]})
    name = saved(tessom, data.transpose("lon", "level", "time", "lat"))
    z = data.z.transpose("time", "level", "lat", "lon")
    np.testing.assert_array_equal(numbers(tessom, name), np.c_[flat(data.msl), flat(z)])
    np.testing.assert_array_equal(numbers(tessom, name, "--variable", "z:500"), flat(z[:, 1]))
    assert "are 850, 500" in tessom.error("inspect", name, "--variable", "z:700")
    assert "no variable 't'" in tessom.error("inspect", name, "--variable", "t")


def test_cells_are_weighted_by_area_and_share_their_variables_scale(tessom):
    data = weather()
    data["t"] = weather(seed=2).msl ** 2 / 1e9
    data.t[:, 0, :2] = np.nan
    trained = tessom.json("train", saved(tessom, data), "--size", "3x2", "-o", "a.som")
    tessom("export", "a.som", "-o", "types.nc")
    types = xr.load_dataset(tessom.folder / "types.nc")
    assert types.t.isnull().sum() == 2 * 6 and types.msl.units == "Pa"
    squares = 0
    for name in ("msl", "t"):
        area = np.cos(np.radians(data.lat)) * data[name][0].notnull()
        variance = data[name].var("time").weighted(area).mean()
        mean_square = ((data[name] - types[name]) ** 2).weighted(area).mean(["lat", "lon"])
        squares = squares + mean_square / variance * (area > 0).sum()
    assert trained["mse"] == pytest.approx(float(squares.min("unit").mean()), rel=1e-4)
    assert tessom.units("a.som", "a.nc") == squares.argmin("unit").values.tolist()


def test_a_grid_of_two_dimensional_coordinates_is_weighted_by_area_too(tessom):
    data = weather()
    data = data.assign_coords(lat=50 + data.lat / 10, lon=data.lon / 10)
    lat, lon = (each.values for each in xr.broadcast(data.lat, data.lon))
    places = {"lat": (("j", "i"), lat), "lon": (("j", "i"), lon), "time": data.time}
    curved = xr.Dataset({"msl": (("time", "j", "i"), data.msl.values)}, places)
    plain = tessom.json("train", saved(tessom, data), "--size", "3x2")
    own = tessom.json("train", saved(tessom, curved, "b.nc"), "--size", "3x2", "-o", "b.som")
    assert own["mse"] == pytest.approx(plain["mse"], rel=1e-3)
    moved = saved(tessom, curved.assign_coords(lon=curved.lon + 1), "c.nc")
    assert "latitudes and longitudes from 57, -1" in tessom.error("map", "b.som", moved)


def test_a_map_places_the_same_grid_however_it_is_ordered_and_names_any_other(tessom):
    data = weather()
    tessom("train", saved(tessom, data), "--size", "3x2", "-o", "a.som")
    turned = data.assign_coords(lon=data.lon % 360).sortby(["lat", "lon"])
    assert tessom.units("a.som", saved(tessom, turned, "b.nc")) == tessom.units("a.som", "a.nc")
    tessom("train", "b.nc", "--size", "3x2", "-o", "b.som")
    assert "20W to 20E" in tessom("inspect", "b.nc").stdout
    others = {
        "3 values of 'lat' (40N to 60N)": data.isel(lat=slice(1, None)),
        "the units 'hPa'": data.assign(msl=data.msl.assign_attrs(units="hPa")),
        "no variable 'msl'": data.rename(msl="psl"),
    }
    for difference, other in others.items():
        assert difference in tessom.error("map", "a.som", saved(tessom, other, "c.nc"))


def test_several_files_give_the_same_rows(tessom):
    data = weather()
    whole = tessom.json("train", saved(tessom, data), "--size", "3x2")
    parts = [saved(tessom, data.isel(time=slice(k, k + 30)), f"{k}.nc") for k in (0, 30)]
    assert tessom.json("train", *parts, "--size", "3x2")["mse"] == whole["mse"]
    other = saved(tessom, data.isel(lon=slice(4)), "other.nc")
    assert "4 values of 'lon'" in tessom.error("train", "a.nc", other)


@pytest.mark.parametrize("kind", ["NETCDF3_CLASSIC", "NETCDF4"])
def test_a_cut_file_is_refused(tessom, kind):
    whole = (tessom.folder / saved(tessom, weather(), format=kind)).read_bytes()
    for length in (20, 300, len(whole) - 4):
        assert "cut short" in tessom.error("inspect", tessom.write("cut.nc", whole[:length]))


def test_a_file_with_no_time_is_refused(tessom):
    message = tessom.error("train", saved(tessom, weather().isel(time=0)))
    assert "no time dimension" in message and "msl(lat, lon)" in message


def test_damage_gives_numbers_or_an_error(tessom, rng):
    whole = (tessom.folder / saved(tessom, weather(5), format="NETCDF3_CLASSIC")).read_bytes()
    for place in rng.integers(4, 400, 8):
        tessom.write("bad.nc", whole[:place] + b"\xff" + whole[place + 1 :])
        assert tessom.run("inspect", "bad.nc").returncode in (0, 2)


def test_export_does_not_replace_data(tessom):
    tessom("train", saved(tessom, weather()), "--size", "3x2", "-o", "a.som")
    assert "not replaced" in tessom.error("export", "a.som", "-o", "a.nc")
    for _ in range(2):
        tessom("export", "a.som", "-o", "types.nc")


def test_files_may_differ_in_their_calendars_and_their_names_for_time(tessom):
    weather(70).isel(lat=[3]).to_netcdf(tessom.folder / "past.nc")
    model = weather(430, calendar="360_day").isel(lat=[3], time=slice(360, None))
    model.rename(time="valid_time").to_netcdf(tessom.folder / "model.nc")
    tessom("train", "past.nc", "--size", "3x2", "-o", "a.som")
    tessom("report", "a.som", "past.nc", "model.nc", "--by", "file", "-o", "a.html")
    found = tessom.json("summarize", "a.som", "past.nc", "model.nc", "--units", "--time", "time")
    expected = np.zeros((6, 6), int)
    for name in ("past.nc", "model.nc"):
        units = np.array(tessom.units("a.som", name))
        np.add.at(expected, (units[:-1], units[1:]), 1)
    # The real February ends two days early.
    assert np.abs(found["transitions"] - expected).sum() <= 1


def test_transitions_follow_the_calendar_and_skip_gaps(tessom):
    data = weather(720, calendar="360_day").isel(lat=[3])
    winters = data.sel(time=data.time.dt.season == "DJF")
    tessom("train", saved(tessom, winters), "--size", "3x2", "-o", "a.som", "--report", "a.html")
    units = np.array(tessom.units("a.som", "a.nc")).reshape(2, 90)
    expected = np.zeros((6, 6), int)
    np.add.at(expected, (units[:, :-1], units[:, 1:]), 1)
    found = tessom.json("summarize", "a.som", "a.nc", "--units", "--time", "time")
    assert found["transitions"] == expected.tolist()
    page = (tessom.folder / "a.html").read_text()
    steps = re.findall(r'title="\d to \d: (\d+) step', page)
    assert list(map(int, steps)) == expected.ravel().tolist()


def test_the_report_leads_with_the_fields_and_their_frequencies(tessom):
    data = weather(200).isel(lat=[3])
    coast = tessom.write("land.wkt", LAND)
    tessom("train", saved(tessom, data), "--size", "2x2", "-o", "a.som")
    tessom("report", "a.som", "a.nc", "--coast", coast, "-o", "a.html")
    page = (tessom.folder / "a.html").read_text()
    parts = ["fields", "by-season", "by-year", "transitions", "explore"]
    assert sorted(parts, key=lambda part: page.index(f'id="{part}"')) == parts
    spring = np.array(tessom.units("a.som", "a.nc"))[data.time.dt.season == "MAM"]
    shares = np.bincount(spring) / len(spring)
    assert re.findall(r"MAM: ([\d.]+)%", page) == [f"{100 * s:.1f}" for s in shares if s]
    rows = tessom.rows("summarize", "a.som", "a.nc", "--units", "--by", "season")
    assert [int(row["rows"]) for row in rows if row["season"] == "MAM"] == list(np.bincount(spring))


def test_a_field_is_drawn_with_north_up_and_its_coast_in_place(tessom):
    data = weather()
    data["msl"] = data.msl / 1e4 + data.lat + data.lon / 2
    turned = data.assign_coords(lon=data.lon % 360).sortby("lon")
    tessom("train", saved(tessom, turned), "--size", "2x1", "-o", "a.som")
    coast = tessom.write("land.wkt", LAND)
    svg = tessom("plot", "fields", "a.som", "a.nc", "--coast", coast, "-o", "-").stdout
    bands = rasters(svg)[0]
    assert bands[-1, -1] > bands[-1, 0] and bands[0, -1] > bands[-1, -1]
    x, y, width, height = map(float, re.findall(r'"([\d.]+)"', svg[svg.index("<image") :])[:4])
    corners = np.array(re.findall(r"[ML]([\d.]+) ([\d.]+)", svg)[:5], float)
    shares = (corners - [x, y]) / [width, height]
    np.testing.assert_allclose(shares.min(0), [15 / 40, 12 / 30], atol=0.002)
    np.testing.assert_allclose(shares.max(0), [25 / 40, 28 / 30], atol=0.002)


@pytest.mark.parametrize("order", "CF")
def test_pictures_are_drawn_as_their_units_means(tessom, rng, order):
    pictures = np.asarray(rng.random((40, 3, 5)), order=order)
    tessom("train", tessom.array("a.npy", pictures), "--size", "2x2", "-o", "a.som")
    units = np.array(tessom.units("a.som", "a.npy"))
    means = np.array([pictures[units == unit].mean(0) for unit in range(4)])
    drawn = rasters(tessom("plot", "fields", "a.som", "a.npy", "-o", "-").stdout)
    np.testing.assert_allclose(drawn, 255 * (means - means.min()) / np.ptp(means), atol=0.51)
    other = tessom.array("b.npy", pictures.reshape(40, 5, 3))
    assert "5 x 3 cells" in tessom.error("map", "a.som", other)


def test_a_png_has_the_pictures(tessom):
    pictures = np.zeros((8, 2, 2))
    pictures[:, 0] = 1 + np.arange(8)[:, None] / 1e3
    tessom("train", tessom.array("a.npy", pictures), "--size", "2x1", "-o", "a.som")
    tessom("plot", "fields", "a.som", "-o", "a.png", env=NO_LEAK_CHECK)
    assert (np.array(Image.open(tessom.folder / "a.png").convert("L")) < 5).mean() > 0.25
