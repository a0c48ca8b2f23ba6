"""FCS files and AnnData."""

import anndata
import flowio
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tessom import SOM, Error, load

MARKERS = ["CD3", "CD4", "CD19"]


def cells(seed):
    random = np.random.default_rng(seed)
    return 5000 * np.eye(3)[random.integers(3, size=120)] + random.normal(0, 50, (120, 3))


@pytest.mark.parametrize(
    "options", [{}, {"compensate": False, "logicle": "CD4", "logicle_width": 0}]
)
def test_a_list_of_fcs_files_is_one_table(tmp_path, options):
    paths = [tmp_path / "a.fcs", tmp_path / "b.fcs"]
    for seed, path in enumerate(paths):
        with path.open("wb") as file:
            spill = {"spillover": "3,A,B,C,1,0.2,0,0,1,0,0,0.1,1"}
            flowio.create_fcs(file, cells(seed).ravel().tolist(), list("ABC"), MARKERS, spill)
    som = SOM((3, 3), clusters=3, **options).fit(paths)
    assert list(som.features_) == MARKERS
    assert list(som.summary(paths, by="file")["file"]) == ["a.fcs"] * 3 + ["b.fcs"] * 3
    np.testing.assert_array_equal(SOM(**som.chosen_).fit(paths).prototypes_, som.prototypes_)

    som.save(tmp_path / "m.som")
    load(tmp_path / "m.som").write_fcs(paths, tmp_path / "out")
    copy = flowio.FlowData(str(tmp_path / "out/b.fcs")).as_array()
    np.testing.assert_array_equal(copy[:, 3], som.labels_[120:])


@pytest.mark.filterwarnings("ignore::DeprecationWarning:anndata")
def test_an_anndata_is_its_matrix_with_names_and_annotations():
    frame = pd.DataFrame(cells(0), columns=MARKERS)
    obs = pd.DataFrame({"donor": pd.Categorical(["x", "y"] * 60), "depth": np.arange(120.0)})
    adata = anndata.AnnData(frame.to_numpy(), obs.rename(index=str), pd.DataFrame(index=MARKERS))
    som = SOM((3, 3), clusters=3).fit(adata)
    np.testing.assert_array_equal(som.prototypes_, SOM((3, 3)).fit(frame).prototypes_)
    np.testing.assert_array_equal(som.predict(adata[::2, ::-1]), som.labels_[::2])
    assert som.summary(adata, by="donor").groupby("donor")["rows"].sum().tolist() == [60, 60]
    assert SOM((3, 3), target="donor").fit(adata).predict_target(adata)[0] in "xy"
    with pytest.raises(Error, match="CD19"):
        som.predict(adata[:, :2])

    adata.X = sparse.csr_matrix(np.maximum(adata.X, 0))
    assert list(SOM((3, 3)).fit(adata).features_) == MARKERS
