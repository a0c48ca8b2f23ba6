# The manual as a site. scripts/docs.sh builds it.
site_name: tessom
site_description: Self-organizing maps, as a command line, a C++ library and a Python package
site_dir: build/site
use_directory_urls: false # So that the site also opens from disk.
exclude_docs: |
  *.py
  __pycache__/
  requirements.txt

# Each of these warnings fails the build.
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
hooks:
  - docs/check_links.py

theme:
  name: readthedocs
  highlightjs: false # It would be fetched from another site.
  navigation_depth: 2
extra_css: [site.css]

markdown_extensions:
  - toc:
      permalink: "#"

nav:
  - Your first map: index.md
  - install.md
  - Guides:
      - training.md
      - files.md
      - clusters.md
      - report.md
      - figures.md
      - groups-and-time.md
      - new-rows.md
      - measures.md
      - comparing.md
      - supervised.md
      - layers.md
      - sparse.md
      - categories.md
      - cytometry.md
      - dissimilarities.md
      - weather.md
      - forbidden-regions.md
      - large-data.md
      - python.md
      - library.md
  - Reference:
      - options.md
      - formats.md
      - glossary.md
  - Measurements:
      - performance.md
      - quality.md
      - studies.md
  - Background:
      - search.md
      - shortest-paths.md
      - theory.md
  - Contributing:
      - architecture.md
      - development.md
