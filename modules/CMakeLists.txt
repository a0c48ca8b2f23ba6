# A module holds the libraries of one kind of file, and is loaded when such a file is met. Each is
# built if its libraries are found.
if(SKBUILD)
  # From the extension module, from the command in a repaired wheel, and from the command in bin.
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(python_folder python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR})
  set(folders ".:../tessom:../lib/${python_folder}/site-packages/tessom")
  string(APPEND folders ":../lib/${python_folder}/dist-packages/tessom")
  set(destination DESTINATION tessom COMPONENT python)
else()
  # From the installed command, from an installed shared library, and from anything built here.
  file(RELATIVE_PATH from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/tessom)
  set(folders "modules:${from_command}:tessom:${CMAKE_CURRENT_BINARY_DIR}")
  set(destination DESTINATION ${CMAKE_INSTALL_LIBDIR}/tessom)
endif()
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/tessom/table/formats/module.cpp TARGET_DIRECTORY tessom
  PROPERTIES COMPILE_DEFINITIONS TESSOM_MODULE_FOLDERS="${folders}")

# The libraries are not built with sanitizers, so their thin wrappers are not either.
set_property(DIRECTORY PROPERTY LINK_OPTIONS "")
add_compile_options(-fno-sanitize=all)

function(tessom_add_module name)
  add_library(tessom_${name} MODULE ${name}.cpp)
  target_include_directories(tessom_${name} PRIVATE ../include ../src)
  target_link_libraries(tessom_${name} PRIVATE ${ARGN})
  set_target_properties(tessom_${name} PROPERTIES
    PREFIX "" SUFFIX -${PROJECT_VERSION}.so CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(tessom_cli tessom_${name})
  install(TARGETS tessom_${name} ${destination})
endfunction()

find_package(EXPAT QUIET)
find_path(TESSOM_minizip_INCLUDE_DIR minizip/unzip.h)
find_library(TESSOM_minizip_LIBRARY minizip)
if(EXPAT_FOUND AND TESSOM_minizip_INCLUDE_DIR AND TESSOM_minizip_LIBRARY)
  tessom_add_module(zipped_xml EXPAT::EXPAT ${TESSOM_minizip_LIBRARY} ZLIB::ZLIB)
  target_include_directories(tessom_zipped_xml SYSTEM PRIVATE ${TESSOM_minizip_INCLUDE_DIR})
else()
  message(NOTICE "There is no minizip or no expat, so tessom will not read or write workbooks")
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TESSOM_cairo QUIET pangocairo>=1.44 cairo>=1.16 fontconfig)
endif()
if(TESSOM_cairo_FOUND)
  tessom_add_module(renderer ${TESSOM_cairo_LINK_LIBRARIES} ${CMAKE_DL_LIBS})
  target_include_directories(tessom_renderer SYSTEM PRIVATE ${TESSOM_cairo_INCLUDE_DIRS})
else()
  message(NOTICE "There is no Cairo or no Pango, so tessom will not write PNG or PDF")
endif()

# Apache Arrow is the system's own, or else that in its makers' Python package. The libraries of that
# package are installed beside the module, since a later pyarrow would not fit it.
set(TESSOM_PYARROW "" CACHE PATH "The folder of a pyarrow package, whose libraries to use")
set(pyarrow ${TESSOM_PYARROW})
if(NOT pyarrow)
  find_package(Parquet CONFIG QUIET)
endif()
if(TARGET Parquet::parquet_shared AND Parquet_VERSION VERSION_GREATER_EQUAL 21)
  tessom_add_module(arrow Parquet::parquet_shared)
  return()
endif()
foreach(python IN ITEMS ${Python_EXECUTABLE} ${TESSOM_PYTHON} ${PROJECT_SOURCE_DIR}/build/venv/bin/python)
  if(NOT pyarrow)
    execute_process(COMMAND ${python} -c
      "from importlib.util import find_spec; print(*find_spec('pyarrow').submodule_search_locations)"
      OUTPUT_VARIABLE pyarrow OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
endforeach()
file(GLOB arrow_libraries ${pyarrow}/libparquet.so.* ${pyarrow}/libarrow.so.*)
if(NOT pyarrow OR NOT arrow_libraries)
  message(NOTICE "There is no Apache Arrow, so tessom will not read or write Parquet and Feather")
  return()
endif()
tessom_add_module(arrow ${arrow_libraries})
target_include_directories(tessom_arrow SYSTEM PRIVATE ${pyarrow}/include)
set_target_properties(tessom_arrow PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH OFF)
install(FILES ${arrow_libraries} ${destination})
file(GLOB_RECURSE notices ${pyarrow}-*.dist-info/LICENSE.txt ${pyarrow}-*.dist-info/NOTICE.txt)
foreach(notice IN LISTS notices)
  cmake_path(GET notice FILENAME name)
  install(FILES ${notice} ${destination} RENAME arrow-${name})
endforeach()
