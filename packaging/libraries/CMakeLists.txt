# Builds the libraries that packaging/sources.sh fetches, as static ones, and installs them in
# CMAKE_INSTALL_PREFIX. A program linked to them needs nothing beside it.
cmake_minimum_required(VERSION 3.22)
project(tessom_libraries LANGUAGES C CXX)
include(ExternalProject)

option(BUILD_TESTING "Also build the libraries that the tests need" OFF)
cmake_path(SET sources NORMALIZE ${PROJECT_SOURCE_DIR}/../../build/sources)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

set(shared_options -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DCMAKE_INSTALL_LIBDIR=lib
  -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -DCMAKE_INSTALL_MESSAGE=NEVER --no-warn-unused-cli -Wno-dev
  # Some of these versions count on headers that newer standard libraries no longer include.
  "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS} -w -include cstdint")
foreach(name IN ITEMS BUILD_TYPE INSTALL_PREFIX POSITION_INDEPENDENT_CODE TOOLCHAIN_FILE)
  list(APPEND shared_options -DCMAKE_${name}=${CMAKE_${name}})
endforeach()

function(build_with_cmake name)
  ExternalProject_Add(${name} SOURCE_DIR ${sources}/${name} ${ARGN} CMAKE_ARGS ${shared_options}
    USES_TERMINAL_BUILD ON) # One at a time, since each takes every core.
endfunction()

# Debian's patches need XML_DTD to be 1, and expat's option would leave it empty.
build_with_cmake(expat SOURCE_SUBDIR expat CMAKE_ARGS -DEXPAT_SHARED_LIBS=OFF -DEXPAT_BUILD_DOCS=OFF
  -DEXPAT_BUILD_EXAMPLES=OFF -DEXPAT_BUILD_TESTS=OFF -DEXPAT_BUILD_TOOLS=OFF
  -DEXPAT_DTD=OFF "-DCMAKE_C_FLAGS=${CMAKE_C_FLAGS} -DXML_DTD=1")
build_with_cmake(fmtlib CMAKE_ARGS -DFMT_DOC=OFF -DFMT_TEST=OFF)
build_with_cmake(geos CMAKE_ARGS -DBUILD_GEOSOP=OFF -DGEOS_BUILD_DEVELOPER=OFF
  -DCMAKE_PROJECT_GEOS_INCLUDE=${PROJECT_SOURCE_DIR}/geos.cmake)
build_with_cmake(highway CMAKE_ARGS -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF
  -DHWY_ENABLE_TESTS=OFF)
build_with_cmake(nlopt CMAKE_ARGS -DNLOPT_CXX=OFF -DNLOPT_GUILE=OFF -DNLOPT_MATLAB=OFF
  -DNLOPT_OCTAVE=OFF -DNLOPT_PYTHON=OFF -DNLOPT_SWIG=OFF)
if(BUILD_TESTING)
  build_with_cmake(googletest)
  build_with_cmake(rapidcheck CMAKE_ARGS -DRC_INSTALL_ALL_EXTRAS=ON)
endif()

# For a few files of C whose own build cannot make just a static library for every system.
function(build_from_files name folder)
  cmake_parse_arguments(PARSE_ARGV 2 library "" INCLUDE_AS "SOURCES;HEADERS")
  list(TRANSFORM library_SOURCES PREPEND ${sources}/${folder}/)
  list(TRANSFORM library_HEADERS PREPEND ${sources}/${folder}/)
  add_library(${name} STATIC ${library_SOURCES})
  target_compile_options(${name} PRIVATE -w)
  target_include_directories(${name} PRIVATE ${sources}/zlib)
  install(TARGETS ${name} DESTINATION lib)
  install(FILES ${library_HEADERS} DESTINATION include/${library_INCLUDE_AS})
endfunction()

build_from_files(z zlib HEADERS zconf.h zlib.h SOURCES
  adler32.c compress.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c uncompr.c zutil.c)
target_compile_definitions(z PRIVATE fdopen=fdopen) # Or it takes macOS for Mac OS 9, which had none.
build_from_files(minizip zlib/contrib/minizip INCLUDE_AS minizip HEADERS ioapi.h unzip.h zip.h
  SOURCES ioapi.c unzip.c zip.c)
build_from_files(shp shapelib HEADERS shapefil.h SOURCES dbfopen.c safileio.c shpopen.c)

if(WIN32)
  build_from_files(iconv win-iconv SOURCES win_iconv.c)
  install(FILES iconv.h DESTINATION include)
endif()

# Highway installs this header only with a library that tessom does not need.
install(FILES ${sources}/highway/hwy/contrib/math/math-inl.h DESTINATION include/hwy/contrib/math)
install(DIRECTORY ${sources}/headers/usr/ DESTINATION . MESSAGE_NEVER PATTERN *-linux-gnu EXCLUDE)
