include(${CMAKE_CURRENT_LIST_DIR}/linked_libraries.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/tessom-targets.cmake)
# The program's loader then finds the modules for workbooks and Parquet.
if(UNIX)
  cmake_path(SET tessom_modules NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../tessom)
  set_property(TARGET tessom::tessom APPEND PROPERTY INTERFACE_LINK_OPTIONS LINKER:-rpath,${tessom_modules})
endif()
