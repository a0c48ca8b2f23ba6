# conda-forge's own pins take the place of this file there.
c_stdlib:
  - if: linux
    then: sysroot
  - if: osx
    then: macosx_deployment_target
  - if: win
    then: vs
c_stdlib_version:
  - if: linux
    then: "2.28"
  - if: osx
    then: "12.0"
  - if: win
    then: "2022"
python:
  - "3.14"
