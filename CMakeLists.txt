cmake_minimum_required(VERSION 3.22)
project(tessom VERSION 0.2.0 DESCRIPTION "Self-organizing maps on any lattice" LANGUAGES C CXX)

include(GNUInstallDirs)
option(BUILD_TESTING "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TESSOM_UNITY "Compile each folder as one file, which makes a full build far quicker" ON)
option(TESSOM_UNITY_PARTS "Compile many folders as one file, which is quicker still" OFF)
option(TESSOM_SVE "On Arm with GCC, also compile the kernels for 256-bit SVE" OFF)
option(TESSOM_WERROR "Treat warnings as errors" OFF)
option(TESSOM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TESSOM_FUZZ "Build the libFuzzer targets, with Clang" OFF)
set(TESSOM_PYTHON "" CACHE FILEPATH "A Python with nanobind, to build the package for")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

include(cmake/compiler.cmake)
include(cmake/linked_libraries.cmake)
include(cmake/unity.cmake)
find_package(Boost 1.74 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE) # Asking for 3.4 here would refuse Eigen 5.
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "tessom needs Eigen 3.4 or later, and found ${Eigen3_VERSION}")
endif()
find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

file(GLOB os_sources CONFIGURE_DEPENDS src/tessom/core/os/${tessom_os}_*.cpp)
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/core/os/[^/]*$")
add_library(tessom ${library_sources} ${os_sources})
add_library(tessom::tessom ALIAS tessom)
target_compile_features(tessom PUBLIC cxx_std_20)
target_compile_definitions(tessom PRIVATE TESSOM_VERSION="${PROJECT_VERSION}"
  BOOST_NO_CXX98_FUNCTION_BASE) # Before 1.81, Boost would use a class that libc++ has dropped.
target_include_directories(tessom PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tessom PRIVATE ${tessom_linked_libraries}
  $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:FastFloat::fast_float>
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:Boost::headers>)
tessom_group_by_folder(tessom 6)
include(cmake/embed.cmake)

# The commands are apart from their parser, which is slow to compile.
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tessom_commands OBJECT ${command_sources})
target_include_directories(tessom_commands INTERFACE cli)
target_link_libraries(tessom_commands PUBLIC tessom fmt::fmt nlohmann_json::nlohmann_json)
tessom_group_by_folder(tessom_commands)

find_package(CLI11 2 REQUIRED)
add_executable(tessom_cli cli/main.cpp)
if(WIN32)
  enable_language(RC)
  target_sources(tessom_cli PRIVATE $<IF:$<BOOL:${MSVC}>,cli/tessom.manifest,cli/tessom.rc>)
endif()
set_target_properties(tessom_cli PROPERTIES OUTPUT_NAME tessom)
target_link_libraries(tessom_cli PRIVATE tessom_commands CLI11::CLI11)
# They only parse, call and print, so optimising them would only slow the build.
set_property(TARGET tessom_commands tessom_cli APPEND PROPERTY COMPILE_OPTIONS ${unoptimised})
# A linker keeps the first copy of each template, so the library's optimised ones must come first.
set(optimised_objects
  $<$<STREQUAL:$<TARGET_PROPERTY:tessom,TYPE>,STATIC_LIBRARY>:$<TARGET_OBJECTS:tessom>>)
target_sources(tessom_cli PRIVATE ${optimised_objects})

add_subdirectory(modules)
include(cmake/install.cmake)
add_subdirectory(mpi)

if(SKBUILD OR TESSOM_PYTHON)
  add_subdirectory(python)
endif()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
