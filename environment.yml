# What `pip install .` needs, from conda-forge. docs/install.md has the steps.
name: tessom
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pip
  - narwhals>=2.16
  - numpy>=1.26
  - scikit-learn>=1.6
  - scipy>=1.12
  - matplotlib-base>=3.8
  - joblib>=1.2
  - pandas
  - cxx-compiler
  - c-compiler
  - cmake>=3.22
  - ninja
  - cli11
  - eigen>=3.4
  - expat
  - fast_float
  - fmt>=8
  - geos
  - glib
  - libboost-headers
  - libhwy
  - libnetcdf
  - libparquet>=21
  - minizip
  - nlohmann_json
  - nlopt
  - pango
  - pkg-config
  - shapelib
  - zlib
