find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

function(tessom_add_test name)
  add_executable(test_${name} ${ARGN})
  target_include_directories(test_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_definitions(test_${name} PRIVATE TESSOM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising the tests' own code would take longer than running it.
  target_compile_options(test_${name} PRIVATE -O0)
  target_link_libraries(test_${name} PRIVATE tessom ${tessom_linked_libraries}
    GTest::gtest_main rapidcheck)
  tessom_group_by_folder(test_${name})
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

# One program for each folder of the library, such as test_search.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/tessom ${PROJECT_SOURCE_DIR}/src/tessom/*)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(sources)
    tessom_add_test(${folder} ${sources})
  endif()
endforeach()
tessom_add_test(fuzz_cases fuzz/cases_test.cpp fuzz/parsers.cpp)

# One libFuzzer target for each folder of cases, such as fuzz_wkt.
if(TESSOM_FUZZ)
  add_library(fuzz_parsers OBJECT fuzz/parsers.cpp)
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
