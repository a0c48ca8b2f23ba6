# tessom-mpi is built wherever MPI is found. -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON leaves it out.
find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(STATUS "There is no MPI, so tessom-mpi is not built")
  return()
endif()

add_executable(tessom_mpi mpi_group.cpp ${optimised_objects} $<TARGET_OBJECTS:tessom_cli>)
add_dependencies(tessom_mpi tessom_cli)
set_target_properties(tessom_mpi PROPERTIES
  OUTPUT_NAME tessom-mpi RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(tessom_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(tessom_mpi PRIVATE tessom_commands MPI::MPI_C)
install(TARGETS tessom_mpi)
