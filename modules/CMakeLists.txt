# A module holds the libraries of one kind of file, and is loaded when such a file is met. Each is
# built if its libraries are found.
set(TESSOM_BUILT_IN "" CACHE STRING "Modules to link into the library instead, such as zipped_xml")
if(SKBUILD)
  # From the extension module, and from the command in each place where pip may put it.
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(folders . ../tessom ../lib/*/site-packages/tessom ../lib64/*/site-packages/tessom
    ../lib/*/dist-packages/tessom ../Lib/site-packages/tessom ../site-packages/tessom)
  set(destination DESTINATION tessom COMPONENT python)
else()
  # From the installed command, from an installed shared library, and from anything built here.
  file(RELATIVE_PATH from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/tessom)
  set(folders modules ${from_command} tessom ${CMAKE_CURRENT_BINARY_DIR})
  set(destination DESTINATION ${CMAKE_INSTALL_LIBDIR}/tessom)
endif()
list(JOIN folders | folders)
set(suffix -${PROJECT_VERSION}${CMAKE_SHARED_MODULE_SUFFIX})
set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/tessom/table/formats/module.cpp TARGET_DIRECTORY tessom
  PROPERTY COMPILE_DEFINITIONS TESSOM_MODULE_FOLDERS="${folders}" TESSOM_MODULE_SUFFIX="${suffix}")

foreach(name IN LISTS TESSOM_BUILT_IN)
  string(APPEND declarations "extern \"C\" tessom::ModuleEntry tessom_${name}_module;\n")
  string(APPEND choices "name == \"${name}\" ? tessom_${name}_module : ")
endforeach()
file(CONFIGURE OUTPUT built_in.cpp @ONLY CONTENT [=[
#include "tessom/table/formats/module.h"
@declarations@
tessom::ModuleEntry* tessom::built_in_module([[maybe_unused]] std::string_view name) {
  return @choices@nullptr;
}
]=])
target_sources(tessom PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp)

# The libraries are not built with sanitizers, so their thin wrappers are not either.
set_property(DIRECTORY PROPERTY LINK_OPTIONS "")
add_compile_options($<$<BOOL:${TESSOM_SANITIZE}>:-fno-sanitize=all>)
include_directories(../include ../src)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(tessom_module_os STATIC EXCLUDE_FROM_ALL ${os_sources})
target_link_libraries(tessom_module_os PRIVATE ${CMAKE_DL_LIBS} ${tessom_os_libraries})
set_target_properties(tessom_module_os PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(tessom_add_module name)
  if(name IN_LIST TESSOM_BUILT_IN)
    add_library(tessom_${name} OBJECT ${name}.cpp)
    target_sources(tessom PRIVATE $<TARGET_OBJECTS:tessom_${name}>)
    target_link_libraries(tessom PRIVATE ${ARGN})
    target_link_libraries(tessom_${name} PRIVATE ${ARGN})
    return()
  endif()
  add_library(tessom_${name} MODULE ${name}.cpp)
  target_link_libraries(tessom_${name} PRIVATE tessom_module_os ${ARGN})
  target_link_options(tessom_${name} PRIVATE $<$<BOOL:${MSVC}>:/EXPORT:tessom_${name}_module>)
  set_target_properties(tessom_${name} PROPERTIES
    PREFIX "" SUFFIX ${suffix} INSTALL_RPATH_USE_LINK_PATH ON)
  add_dependencies(tessom_cli tessom_${name})
  install(TARGETS tessom_${name} ${destination})
endfunction()

find_package(EXPAT QUIET)
find_path(TESSOM_minizip_INCLUDE_DIR minizip/unzip.h)
find_library(TESSOM_minizip_LIBRARY minizip)
if(EXPAT_FOUND AND TESSOM_minizip_INCLUDE_DIR AND TESSOM_minizip_LIBRARY)
  tessom_add_module(zipped_xml ${EXPAT_LIBRARIES} ${TESSOM_minizip_LIBRARY} ZLIB::ZLIB)
  target_include_directories(tessom_zipped_xml SYSTEM PRIVATE
    ${EXPAT_INCLUDE_DIRS} ${TESSOM_minizip_INCLUDE_DIR})
else()
  message(NOTICE "There is no minizip or no expat, so tessom will not read or write workbooks")
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(TESSOM_cairo QUIET pangocairo>=1.44 cairo>=1.16 fontconfig)
endif()
if(TESSOM_cairo_FOUND)
  tessom_add_module(renderer ${TESSOM_cairo_LINK_LIBRARIES})
  target_include_directories(tessom_renderer SYSTEM PRIVATE ${TESSOM_cairo_INCLUDE_DIRS})
else()
  message(NOTICE "There is no Cairo or no Pango, so tessom will not write PNG or PDF")
endif()

find_path(TESSOM_netcdf_INCLUDE_DIR netcdf_mem.h)
find_library(TESSOM_netcdf_LIBRARY netcdf)
if(TESSOM_netcdf_INCLUDE_DIR AND TESSOM_netcdf_LIBRARY)
  tessom_add_module(netcdf ${TESSOM_netcdf_LIBRARY})
  target_include_directories(tessom_netcdf SYSTEM PRIVATE ${TESSOM_netcdf_INCLUDE_DIR})
else()
  message(NOTICE "There is no libnetcdf, so tessom will not read or write NetCDF")
endif()

# Apache Arrow is the system's own, or else that in its makers' Python package. The libraries of that
# package are installed beside the module, since a later pyarrow would not fit it.
set(TESSOM_PYARROW "" CACHE PATH "The folder of a pyarrow package, whose libraries to use")
set(pyarrow ${TESSOM_PYARROW})
if(NOT pyarrow)
  find_package(Parquet CONFIG QUIET)
endif()
if(TARGET Parquet::parquet_shared AND Parquet_VERSION VERSION_GREATER_EQUAL 21)
  tessom_add_module(arrow Parquet::parquet_shared FastFloat::fast_float)
  return()
endif()
foreach(python IN ITEMS ${Python_EXECUTABLE} ${TESSOM_PYTHON} ${PROJECT_SOURCE_DIR}/build/venv/bin/python)
  if(NOT pyarrow AND NOT CMAKE_CROSSCOMPILING)
    execute_process(COMMAND ${python} -c
      "from importlib.util import find_spec; print(*find_spec('pyarrow').submodule_search_locations)"
      OUTPUT_VARIABLE pyarrow OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
endforeach()
file(GLOB arrow_libraries ${pyarrow}/libparquet.so.* ${pyarrow}/libarrow.so.*
  ${pyarrow}/libparquet.*.dylib ${pyarrow}/libarrow.*.dylib)
if(NOT pyarrow OR NOT arrow_libraries)
  message(NOTICE "There is no Apache Arrow, so tessom will not read or write Parquet and Feather")
  return()
endif()
tessom_add_module(arrow ${arrow_libraries} FastFloat::fast_float)
target_include_directories(tessom_arrow SYSTEM PRIVATE ${pyarrow}/include)
set_target_properties(tessom_arrow PROPERTIES INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>
  INSTALL_RPATH_USE_LINK_PATH OFF)
install(FILES ${arrow_libraries} ${destination})
file(GLOB_RECURSE notices ${pyarrow}-*.dist-info/LICENSE.txt ${pyarrow}-*.dist-info/NOTICE.txt)
foreach(notice IN LISTS notices)
  cmake_path(GET notice FILENAME name)
  install(FILES ${notice} ${destination} RENAME arrow-${name})
endforeach()
