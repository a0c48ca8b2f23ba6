"""xarray's objects and stacks of pictures give the same maps as their files."""

import numpy as np
import pytest
import xarray as xr

from tessom import SOM, Error

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")


def fields(calendar="standard"):
    values = np.random.default_rng(1).normal(size=(2, 120, 2, 4, 5))
    times = xr.date_range("2001-01-01", periods=120, calendar=calendar)
    places = {"time": times, "level": [850, 500], "lat": [70, 60, 50, 40], "lon": range(5)}
    return xr.Dataset({"z": (list(places), values[0]), "t": (list(places), 9 * values[1])}, places)


@pytest.mark.parametrize("calendar", ["standard", "360_day"])
def test_a_dataset_gives_the_map_of_its_file(tmp_path, calendar):
    path = tmp_path / "a.nc"
    packing = {"dtype": "i2", "scale_factor": 0.01, "_FillValue": -32767}
    given = fields(calendar)
    given.z.attrs["valid_range"] = np.int16([-200, 200])
    given.to_netcdf(path, encoding={"z": packing})
    data = xr.load_dataset(path)
    for X, variable in [(data, None), (data.z.T, "z"), (data, ["z:500", "t"])]:
        of_file = SOM(size=(3, 2), variable=variable).fit(path)
        som = SOM(size=(3, 2), variable=variable).fit(X)
        np.testing.assert_array_equal(som.prototypes_, of_file.prototypes_)
        np.testing.assert_array_equal(of_file.predict(X), som.predict(path))
    by_season = som.summary(data, by="season", units=True)
    assert by_season["rows"][by_season["season"] == "DJF"].sum() == (data.time.dt.month < 3).sum()


def test_an_array_with_no_name_takes_weights_labels_and_a_coast():
    X = fields().z.sel(level=500).rename(None)
    winter = X.time.dt.season == "DJF"
    som = SOM(size=(2, 2)).fit(X, sample_weight=winter)
    assert som.hits_.sum() == winter.sum()
    summary = som.summary(X, by=X.time.dt.season, units=True)
    assert summary["rows"][summary["by"] == "DJF"].tolist() == som.hits_.tolist()
    land = {"type": "Polygon", "coordinates": [[[1, 45], [3, 45], [3, 65], [1, 45]]]}
    assert som.plot("fields", X, anomaly=True, coast=land).svg.count("<path") == 4
    assert "Frequency by season" in som.report(X, coast=land).html
    with pytest.raises(Error, match="no time dimension"):
        som.predict(X.isel(time=0))


def test_an_array_of_two_dimensions_is_a_plain_table():
    rows = np.random.default_rng(1).random((50, 3))
    som = SOM(size=(2, 2)).fit(xr.DataArray(rows, dims=("sample", "feature")))
    np.testing.assert_array_equal(som.prototypes_, SOM(size=(2, 2)).fit(rows).prototypes_)


def test_pictures_give_the_map_of_their_file(tmp_path):
    pictures = np.random.default_rng(1).random((50, 3, 4))
    np.save(tmp_path / "a.npy", pictures)
    som = SOM(size=(2, 2)).fit(pictures)
    np.testing.assert_array_equal(
        som.prototypes_, SOM(size=(2, 2)).fit(tmp_path / "a.npy").prototypes_
    )
    np.testing.assert_array_equal(som.predict(pictures.reshape(50, 12)), som.labels_)
    assert som.plot("fields", pictures).svg.count("<image") == 4
