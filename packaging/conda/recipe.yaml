# Build it with: rattler-build build --recipe packaging/conda
context:
  version: 0.2.0

package:
  name: tessom
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  script: python -m pip install . --no-deps --no-build-isolation

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake >=3.22
    - ninja
    - pkg-config
  host:
    - python
    - pip
    - scikit-build-core >=0.11
    - nanobind >=2.9
    - cairo
    - cli11
    - eigen >=3.4
    - expat
    - fast_float
    - fmt
    - fontconfig
    - geos
    - glib
    - libboost-headers
    - libarrow >=21
    - libhwy
    - libiconv
    - libnetcdf
    - libparquet >=21
    - minizip
    - nlohmann_json
    - nlopt
    - pango
    - shapelib
    - zlib
    - if: linux
      then: xorg-xorgproto
  run:
    - python
    - joblib >=1.2
    - narwhals >=2.16
    - numpy >=1.26
    - scikit-learn >=1.6
    - scipy >=1.12

tests:
  - script: python tests/python/installed.py
    files:
      source:
        - examples/
        - tests/python/installed.py

about:
  summary: Self-organizing maps on any lattice
  license: MIT
  license_file: LICENSE
