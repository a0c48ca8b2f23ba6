# Most of the time in compiling or linting a file goes on the standard headers, so the files of a
# folder are taken together, and private names must differ. With TESSOM_UNITY_PARTS, the folders
# are dealt into as many files as a second argument says, which suits a build that is made only once.
function(tessom_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TESSOM_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  set(folders "")
  foreach(source IN LISTS sources)
    # A Highway kernel includes itself, and the rest of a folder need not wait for a large library.
    # The macros of windows.h would take names such as `near`.
    file(STRINGS ${source} apart REGEX "foreach_target.h|-inl.h|<Eigen/|<CLI/|<boost/|windows_api.h")
    if(NOT apart)
      get_filename_component(folder ${source} DIRECTORY)
      get_filename_component(folder ${folder} NAME)
      if(TESSOM_UNITY_PARTS AND ARGC GREATER 1)
        list(APPEND folders ${folder})
        list(REMOVE_DUPLICATES folders)
        list(FIND folders ${folder} index)
        math(EXPR folder "${index} % ${ARGV1}")
      endif()
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endif()
  endforeach()
endfunction()
