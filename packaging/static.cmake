# Makes tessom's build take the static libraries in TESSOM_LIBRARIES, from packaging/libraries.sh,
# so that its programs need nothing beside them. Name this file in CMAKE_PROJECT_tessom_INCLUDE.
list(PREPEND CMAKE_PREFIX_PATH ${TESSOM_LIBRARIES})
list(PREPEND CMAKE_FIND_ROOT_PATH ${TESSOM_LIBRARIES})
# Nothing may come from the system.
set(ENV{PKG_CONFIG_LIBDIR} ${TESSOM_LIBRARIES}/lib/pkgconfig)
set(Boost_NO_BOOST_CMAKE ON)
set(CMAKE_DISABLE_FIND_PACKAGE_MPI ON)
set(CMAKE_DISABLE_FIND_PACKAGE_Parquet ON)
set(TESSOM_BUILT_IN zipped_xml CACHE STRING "")
add_compile_definitions(XML_STATIC)
if(MINGW)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  add_link_options(-static)
endif()
