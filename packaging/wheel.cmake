# Makes tessom's build take the libraries of packaging/wheel-libraries.sh. Name this file in
# CMAKE_PROJECT_tessom_INCLUDE.
cmake_path(SET portable NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/portable)
set(TESSOM_LIBRARIES ${portable}/libraries)
include(${CMAKE_CURRENT_LIST_DIR}/static.cmake)
set(TESSOM_UNITY_PARTS ON)

# These are named one by one, so that nothing else is taken from conda's folders.
if(NOT WIN32)
  set(PKG_CONFIG_EXECUTABLE ${portable}/pango/bin/pkg-config CACHE FILEPATH "")
  set(ENV{PKG_CONFIG_PATH} ${portable}/pango/lib/pkgconfig:${portable}/pango/share/pkgconfig)
  set(TESSOM_netcdf_INCLUDE_DIR ${portable}/netcdf/include CACHE PATH "")
  set(TESSOM_netcdf_LIBRARY ${portable}/netcdf/lib/libnetcdf${CMAKE_SHARED_LIBRARY_SUFFIX} CACHE FILEPATH "")
endif()
