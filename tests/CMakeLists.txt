find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(tessom_tests ${sources} fuzz/parsers.cpp)
target_include_directories(tessom_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(tessom_tests PRIVATE TESSOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Optimising the tests' own code would take longer than running it.
target_compile_options(tessom_tests PRIVATE ${unoptimised})
target_link_libraries(tessom_tests PRIVATE tessom ${tessom_linked_libraries}
  GTest::gtest_main rapidcheck)
tessom_group_by_folder(tessom_tests 2)

# In shards, which CTest runs at once.
foreach(shard RANGE 7)
  add_test(NAME library_${shard} COMMAND tessom_tests --gtest_brief=1)
  set_tests_properties(library_${shard} PROPERTIES
    ENVIRONMENT "RC_PARAMS=seed=1;GTEST_TOTAL_SHARDS=8;GTEST_SHARD_INDEX=${shard}")
endforeach()

# One libFuzzer target for each folder of cases, such as fuzz_wkt.
if(TESSOM_FUZZ)
  add_library(fuzz_parsers OBJECT fuzz/parsers.cpp)
  target_include_directories(fuzz_parsers PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(fuzz_parsers PUBLIC tessom)
  file(GLOB parsers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/cases fuzz/cases/*)
  foreach(parser IN LISTS parsers)
    add_executable(fuzz_${parser} fuzz/target.cpp)
    target_compile_definitions(fuzz_${parser} PRIVATE TESSOM_PARSER="${parser}")
    target_link_libraries(fuzz_${parser} PRIVATE fuzz_parsers -fsanitize=fuzzer)
  endforeach()
endif()

# The example is built against an installed package by a test. It is here for the linter.
add_executable(cairo_map EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/find_package/cairo_map.cpp)
target_link_libraries(cairo_map PRIVATE tessom)
