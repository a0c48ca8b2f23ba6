"""Self-organizing maps on any lattice, as scikit-learn estimators."""

from . import _core
from ._compare import Comparison, compare
from ._documents import Figure, Report
from ._draw import draw
from ._files import Table, read_table
from ._messages import Error, Note
from ._route import Route, route
from ._som import SOM, Item, load
from ._sparse import sparse_table
from ._supervised import SOMClassifier, SOMRegressor
from ._theory import Experiment, theory

__version__: str = _core.version

__all__ = [
    "SOM",
    "Comparison",
    "Error",
    "Experiment",
    "Figure",
    "Item",
    "Note",
    "Report",
    "Route",
    "SOMClassifier",
    "SOMRegressor",
    "Table",
    "compare",
    "draw",
    "load",
    "read_table",
    "route",
    "sparse_table",
    "theory",
]
