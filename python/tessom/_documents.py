"""Figures and reports, which show themselves in a notebook."""

import html
from dataclasses import dataclass, field

from . import _core
from ._files import FilePath


@dataclass(frozen=True)
class Figure:
    """A picture, held as SVG."""

    svg: str = field(repr=False)

    def save(self, path: FilePath, title: str | None = None) -> None:
        """Writes .svg, .png or .pdf, with another heading if `title` is given."""
        _core.write_figure(path, self.svg if title is None else _core.with_title(self.svg, title))

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Report:
    """One HTML page that explains a map.

    `resample_agreement` is the mean adjusted Rand index of the clusters on resampled rows.
    `labels` are the columns that the page holds besides the features.
    """

    html: str = field(repr=False)
    headline: str
    stable_clusters: int
    resample_agreement: float
    labels: list[str]

    def save(self, path: FilePath) -> None:
        _core.check_report_path(path)
        _core.write_report(path, self.html)

    def _repr_html_(self) -> str:
        return (
            '<iframe title="Report" sandbox="allow-scripts" style="width:100%;height:720px;'
            f'border:0" srcdoc="{html.escape(self.html)}"></iframe>'
        )
