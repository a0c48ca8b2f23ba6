# Turns each file of src/tessom/report/assets into a string, which src/tessom/report/page_files.h declares.
file(GLOB page_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/tessom/report/assets/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})

set(definitions "")
foreach(file IN LISTS page_files)
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${file} content)
  string(APPEND definitions "const std::string_view ${name} = R\"embedded(${content})embedded\";\n")
endforeach()

# The file is rewritten only if it changes, so configuring again rebuilds nothing.
set(page_source ${PROJECT_BINARY_DIR}/page_files.cpp)
file(CONFIGURE OUTPUT ${page_source} @ONLY CONTENT
  "#include \"tessom/report/page_files.h\"\n\nnamespace tessom::page {\n@definitions@}\n")
target_sources(tessom PRIVATE ${page_source})
set_source_files_properties(${page_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
