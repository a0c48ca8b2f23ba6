"""An MkDocs hook that checks the links of the Markdown files outside docs/, such as the README.

MkDocs checks only the site's own pages. A warning from here fails the strict build as theirs do.
"""

import logging
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

OUTSIDE_PAGES = ("README.md", "CHANGELOG.md", "examples/README.md")

log = logging.getLogger("mkdocs.hooks.check_links")


def on_env(_env: Any, config: Any, files: Any) -> None:
    """Runs once every page is rendered, and so has its anchors."""
    root = Path(config.config_file_path).resolve().parent
    anchors = {
        Path(file.abs_src_path).resolve(): file.page.present_anchor_ids
        for file in files.documentation_pages()
    }
    for name in OUTSIDE_PAGES:
        page = root / name
        for link in re.findall(r"\]\(([^)\s]+)", page.read_text(encoding="utf-8")):
            url = urlsplit(link)
            if url.scheme:
                continue
            target = (page.parent / url.path).resolve()
            if not target.exists():
                log.warning("%s links to %s, but there is no such file", name, link)
            elif url.fragment and target in anchors and url.fragment not in anchors[target]:
                log.warning("%s links to %s, but that page has no such anchor", name, link)
