# Most of the time in compiling or linting a file goes on the standard headers, so the files of a
# folder are taken together. Their private names must therefore differ.
function(tessom_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TESSOM_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # A Highway kernel includes itself, and the rest of a folder need not wait for a large library.
    file(STRINGS ${source} apart REGEX "foreach_target.h|-inl.h|<Eigen/|<CLI/|<boost/")
    if(NOT apart)
      get_filename_component(folder ${source} DIRECTORY)
      get_filename_component(folder ${folder} NAME)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endif()
  endforeach()
endfunction()
