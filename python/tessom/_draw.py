"""Any lattice on Matplotlib's axes."""

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._messages import Error
from ._som import SOM

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import PolyCollection


def _unit_values(som: SOM, values: Any) -> Any:
    if not isinstance(values, str):
        from matplotlib.colors import to_rgba_array

        is_named = np.asarray(values).dtype.kind == "U"
        return to_rgba_array(values) if is_named else np.asarray(values, dtype=float)
    features = list(som.features_)
    if values in features:
        return som.prototypes_[:, features.index(values)]
    if values not in ("umatrix", "hits", "clusters") or not hasattr(som, f"{values}_"):
        own = "'umatrix', 'hits', 'clusters'" if hasattr(som, "hits_") else "'umatrix', 'clusters'"
        raise Error(f"`values` cannot be {values!r}; give {own}, a feature's name, or numbers")
    if values == "clusters" and som.clusters_[0] < 0:
        raise Error("the map has no clusters; `recluster` finds some")
    return getattr(som, f"{values}_")


def draw(
    som: SOM, values: Any = "umatrix", ax: "Axes | None" = None, *, text: Any = None, **style: Any
) -> "PolyCollection":
    """Draws each unit as its true tile, and returns the tiles, which `colorbar` takes.

    The tiles lie at `positions_`, so points can be plotted over them. The further layers of a cubic
    lattice lie beside the first.

    `values` is "umatrix", "hits", "clusters", a feature's name, a number for each unit, or a
    colour for each. `text` is a label for each unit. `style` goes to `PolyCollection`.
    """
    try:
        from matplotlib.collections import LineCollection, PolyCollection
        from matplotlib.colors import ListedColormap
    except ImportError as missing:
        raise ImportError("draw needs Matplotlib: pip install matplotlib") from missing
    if hasattr(som, "som_"):  # A classifier or a regressor.
        som = som.som_
    som._require_fitted()
    centres, corners, radius = _core.outlines(som._map)
    units, shown = len(centres), _unit_values(som, values)
    if shown.shape not in ((units,), (units, 3), (units, 4)):
        raise Error(f"`values` has the shape {shown.shape}, and the map has {units} units")
    if text is not None and len(text) != units:
        raise Error(f"`text` has {len(text)} labels, and the map has {units} units")
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()

    if corners.size == 0:  # A graph has discs, and links under them.
        angles = np.linspace(0, 2 * np.pi, 32, endpoint=False)
        corners = centres[:, None] + radius * np.c_[np.cos(angles), np.sin(angles)]
        ax.add_collection(LineCollection(list(centres[som.links_]), colors="0.7", zorder=0.9))
    # Small tiles are outlined in their own colour, which hides the seams.
    edges = "white" if units <= 1000 else "face"
    tiles = PolyCollection(list(corners.reshape(units, -1, 2)), edgecolor=edges, linewidth=0.4)
    if isinstance(values, str) and values == "clusters":
        colours = _core.cluster_colours(som._map)
        tiles.set_cmap(ListedColormap(colours))
        tiles.set_clim(-0.5, len(colours) - 0.5)
    tiles.set(**{"array" if shown.ndim == 1 else "facecolor": shown})
    tiles.set_clim(style.pop("vmin", None), style.pop("vmax", None))
    tiles.set(**style)
    ax.add_collection(tiles)
    if text is not None:
        _write(ax, centres, text, tiles.to_rgba(shown) if shown.ndim == 1 else shown)
    ax.autoscale_view()
    ax.set_aspect("equal")
    ax.yaxis.set_inverted(True)  # Row 0 is at the top, as in tessom's own figures.
    ax.set_axis_off()
    return tiles


def _write(ax: "Axes", centres: Any, labels: Any, fills: Any) -> None:
    for (x, y), label, fill in zip(centres, labels, fills, strict=True):
        if label is not None:
            colour = "white" if fill[:3] @ [0.3, 0.59, 0.11] < 0.5 else "black"
            ax.text(x, y, label, color=colour, ha="center", va="center", size=7, parse_math=False)
