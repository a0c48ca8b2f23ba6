"""Lattices on Matplotlib's axes."""

from pathlib import Path

import numpy as np
import pytest
import shapely
from matplotlib.figure import Figure

import tessom

CORNERS = {"hexagonal": 6, "square": 4, "triangular": 3, "cairo": 5, "prismatic": 5}


def drawn(som, *arguments, **options):
    return tessom.draw(som, *arguments, ax=Figure().subplots(), **options)


@pytest.mark.parametrize("lattice", CORNERS)
def test_tiles_share_a_side_where_units_are_linked(lattice, rng):
    som = tessom.SOM((5, 4), lattice=lattice, epochs=1).fit(rng.normal(size=(50, 2)))
    tiles = drawn(som, "x1")
    np.testing.assert_array_equal(tiles.get_array(), som.prototypes_[:, 1])
    outlines = [path.vertices[:-1] for path in tiles.get_paths()]
    assert {len(outline) for outline in outlines} == {CORNERS[lattice]}
    corners = [set(map(tuple, outline.round(6) + 0.0)) for outline in outlines]
    touching = {(a, b) for b in range(20) for a in range(b) if len(corners[a] & corners[b]) == 2}
    assert touching == {tuple(sorted(link)) for link in som.links_}


@pytest.mark.parametrize(
    "shape",
    [
        {"lattice": "ring", "size": 8},
        {"lattice": "chain", "size": 8},
        {"size": (2, 2, 2)},
        {"lattice": [(k, (k + 1) % 8) for k in range(8)]},
    ],
)
def test_no_tile_hides_another(shape, rng):
    som = tessom.SOM(**shape, epochs=1).fit(rng.normal(size=(50, 2)))
    tiles = [shapely.Polygon(path.vertices) for path in drawn(som).get_paths()]
    assert len(tiles) == 8
    assert shapely.union_all(tiles).area == pytest.approx(sum(tile.area for tile in tiles))


def test_colours_and_text_reach_png_and_pdf(rng):
    som = tessom.SOM((2, 2), scale="none").fit(rng.random((50, 3)))
    tiles = drawn(som, som.prototypes_, text=["$x^$", None, "b", 3])
    np.testing.assert_array_equal(tiles.get_facecolor()[:, :3], som.prototypes_)
    assert [text.get_text() for text in tiles.axes.texts] == ["$x^$", "b", "3"]
    for name, start in (("map.png", b"\x89PNG"), ("map.pdf", b"%PDF")):
        tiles.figure.savefig(name)
        assert Path(name).read_bytes().startswith(start)
    with pytest.raises(ValueError, match="the map has 4 units"):
        drawn(som, [1, 2, 3])


@pytest.mark.parametrize(
    "shape",
    [
        *({"lattice": lattice, "size": (5, 4)} for lattice in CORNERS),
        {"lattice": "chain", "size": 30},
        {"lattice": "ring", "size": 8},
        {"lattice": {"edges": [(0, 1), (1, 2)], "positions": [(5, 5), (9, 5), (9, 12)]}},
    ],
)
def test_each_tile_lies_at_its_units_position(shape, rng):
    som = tessom.SOM(**shape, epochs=1).fit(rng.normal(size=(50, 2)))
    tiles = drawn(som, text=range(len(som.positions_)))
    np.testing.assert_allclose(
        [t.get_position() for t in tiles.axes.texts], som.positions_, atol=1e-9
    )
    assert all(map(lambda path, at: path.contains_point(at), tiles.get_paths(), som.positions_))
