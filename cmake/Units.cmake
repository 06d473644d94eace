# Most of a compile goes to the system's headers, so the files of a folder are compiled several to a
# unit. CMake's own unity builds name them by absolute path, which ccache cannot share.

# Adds the files after `target` to it. Names in anonymous namespaces must differ within a folder.
function(textmill_add_in_units target)
  set(files_in_unit 10)
  set(units)
  foreach(source IN LISTS ARGN)
    # Highway compiles its files several times over, and sentencepiece's header clashes with Abseil.
    file(STRINGS ${source} stands_alone LIMIT_COUNT 1
         REGEX "HWY_TARGET_INCLUDE|sentencepiece_processor.h")
    if(stands_alone)
      target_sources(${target} PRIVATE ${source})
      set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
      continue()
    endif()
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    get_filename_component(folder ${path} DIRECTORY)
    string(MAKE_C_IDENTIFIER ${folder} folder)
    list(LENGTH files_${folder} count)
    list(APPEND files_${folder} ${path})
    math(EXPR number "${count} / ${files_in_unit}")
    list(APPEND units ${folder}_${number})
    string(APPEND text_${folder}_${number}
           "#include \"${path}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit IN LISTS units)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/units/${unit}.cc CONTENT "${text_${unit}}")
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/units/${unit}.cc)
  endforeach()
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()
