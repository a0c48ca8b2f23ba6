# The libraries that tessom links. The installed package reads this file too.
find_package(Threads REQUIRED)
find_package(fmt 8 REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12) # Where fmt/core.h would otherwise lack fmt::format.
  set_property(TARGET fmt::fmt APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS FMT_DEPRECATED_HEAVY_CORE)
endif()
if(fmt_VERSION VERSION_LESS 9) # There fmt/format.h cannot follow a use of fmt/core.h.
  set_property(TARGET fmt::fmt APPEND PROPERTY INTERFACE_COMPILE_OPTIONS "SHELL:-include fmt/format.h")
endif()
find_package(hwy 1.0 REQUIRED)
find_package(ZLIB REQUIRED)

# For a library that comes with no CMake package.
function(tessom_find_c_library name header)
  if(TARGET tessom::${name})
    return()
  endif()
  find_path(TESSOM_${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(TESSOM_${name}_LIBRARY NAMES ${name} ${name}_i REQUIRED)
  add_library(tessom::${name} UNKNOWN IMPORTED)
  set_target_properties(tessom::${name} PROPERTIES
    IMPORTED_LOCATION ${TESSOM_${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${TESSOM_${name}_INCLUDE_DIR})
endfunction()

tessom_find_c_library(geos_c geos_c.h)
tessom_find_c_library(nlopt nlopt.h)
tessom_find_c_library(shp shapefil.h)

set(tessom_linked_libraries
  Threads::Threads ${CMAKE_DL_LIBS} fmt::fmt hwy::hwy ZLIB::ZLIB
  tessom::geos_c tessom::nlopt tessom::shp)

# A static geos_c is only the C interface.
if(TESSOM_geos_c_LIBRARY MATCHES "_c\\.a$")
  find_library(TESSOM_geos_LIBRARY geos REQUIRED)
  set_property(TARGET tessom::geos_c PROPERTY INTERFACE_LINK_LIBRARIES ${TESSOM_geos_LIBRARY})
endif()

set(tessom_os posix)
if(WIN32)
  set(tessom_os windows)
  set(tessom_os_libraries advapi32 shell32 shlwapi)
  list(APPEND tessom_linked_libraries ${tessom_os_libraries})
endif()

# glibc has iconv built in. But where GNU's own is installed too, as with conda, its header is used.
find_library(TESSOM_iconv_LIBRARY iconv)
if(TESSOM_iconv_LIBRARY)
  list(APPEND tessom_linked_libraries ${TESSOM_iconv_LIBRARY})
endif()
