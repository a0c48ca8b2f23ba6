# The extension module. In a build folder it also lays out the whole package, in python/tessom.
if(NOT SKBUILD)
  execute_process(COMMAND ${TESSOM_PYTHON} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(NOT nanobind_ROOT)
    message(STATUS "No Python package, since there is no ${TESSOM_PYTHON} with nanobind")
    return()
  endif()
  set(Python_EXECUTABLE ${TESSOM_PYTHON})
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED NO_CMAKE_FIND_ROOT_PATH) # It is source code, for any system.

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(tessom_python STABLE_ABI NB_SUPPRESS_WARNINGS PROTECT_STACK NOMINSIZE ${sources})
set_target_properties(tessom_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tessom)
target_compile_options(tessom_python PRIVATE ${lightly_optimised}) # It only converts and calls.
target_link_libraries(tessom_python PRIVATE tessom fmt::fmt)
target_link_options(tessom_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
tessom_group_by_folder(tessom_python)

# nanobind's own sources are not ours to warn of.
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM targets tessom_python)
set_property(TARGET ${targets} APPEND PROPERTY COMPILE_OPTIONS -w $<$<NOT:$<BOOL:${MSVC}>>:-O1>)
set_target_properties(${targets} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# A sanitized module would need a sanitized interpreter. It is then here only for the linter.
set_target_properties(tessom_python PROPERTIES EXCLUDE_FROM_ALL ${TESSOM_SANITIZE})

if(SKBUILD)
  install(TARGETS tessom_python DESTINATION tessom COMPONENT python)
  install(TARGETS tessom_cli DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
  set_target_properties(tessom_python tessom_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
else()
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tessom)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tessom/*.py tessom/*.pyi tessom/py.typed)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module}
      COPY_ON_ERROR SYMBOLIC)
  endforeach()
endif()
