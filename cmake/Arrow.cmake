# textmill::arrow, and textmill::arrow_c for projects in C alone. They exist only with TEXTMILL_ARROW.
set(pyarrow_version 27.0.0)
set(patchelf_version 0.19.3.0)

# The wheel's libparquet exports a simdjson of its own. Under the names of the one that textmill
# links, each would call into the other and crash.
function(textmill_rename_simdjson library patchelf)
  execute_process(COMMAND ${CMAKE_NM} --dynamic --defined-only ${library}
                  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "_Z[A-Z]*8simdjson[^@\n]*" names "${symbols}")
  list(TRANSFORM names REPLACE ".+" "\\0 \\0.parquet\n")
  file(WRITE ${patchelf}.map ${names})
  execute_process(COMMAND ${patchelf} --rename-dynamic-symbols ${patchelf}.map ${library}
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Unpacks the C++ libraries and headers of Apache's pyarrow wheel into `folder`.
function(textmill_fetch_arrow folder)
  message(NOTICE "Fetching Apache Arrow, in the wheel of pyarrow ${pyarrow_version}")
  set(work ${folder}.partial)
  file(REMOVE_RECURSE ${work})
  execute_process(
    COMMAND python3 -m pip download --quiet --disable-pip-version-check --no-deps
            --only-binary :all: --python-version 3.14 --dest ${work}
            pyarrow==${pyarrow_version} patchelf==${patchelf_version}
    RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Apache Arrow is not installed, and pip could not fetch it. To do without "
                        "Parquet and Arrow files, set TEXTMILL_ARROW to OFF.")
  endif()
  file(GLOB wheel ${work}/pyarrow*.whl)
  file(ARCHIVE_EXTRACT INPUT ${wheel} DESTINATION ${work} PATTERNS
       pyarrow/include pyarrow/libarrow.so.* pyarrow/libparquet.so.* *.dist-info/licenses)
  file(GLOB licenses ${work}/*.dist-info/licenses)
  file(RENAME ${licenses} ${work}/pyarrow/licenses)

  file(GLOB wheel ${work}/patchelf*.whl)
  file(ARCHIVE_EXTRACT INPUT ${wheel} DESTINATION ${work} PATTERNS *.data/scripts/patchelf)
  file(GLOB patchelf ${work}/*.data/scripts/patchelf)
  file(GLOB parquet ${work}/pyarrow/libparquet.so.*)
  textmill_rename_simdjson(${parquet} ${patchelf})

  file(RENAME ${work}/pyarrow ${folder})
  file(REMOVE_RECURSE ${work})
endfunction()

include(GNUInstallDirs)
find_package(Parquet CONFIG QUIET)
if(Parquet_FOUND AND Parquet_VERSION VERSION_GREATER_EQUAL 21)
  set(arrow_libraries Parquet::parquet_shared)
else()
  set(fetched_arrow ${PROJECT_BINARY_DIR}/arrow-${pyarrow_version})
  if(NOT EXISTS ${fetched_arrow})
    textmill_fetch_arrow(${fetched_arrow})
  endif()
  # They are installed in a folder of their own, out of the way of any other Arrow.
  set(installed_arrow ${CMAKE_INSTALL_LIBDIR}/textmill)
  file(GLOB fetched_arrow_files RELATIVE ${fetched_arrow} ${fetched_arrow}/lib*.so.*)
  foreach(name IN LISTS fetched_arrow_files)
    list(APPEND arrow_libraries $<BUILD_INTERFACE:${fetched_arrow}/${name}>
                                $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${installed_arrow}/${name}>)
  endforeach()
endif()

textmill_add_companion(arrow "${arrow_libraries}")
if(fetched_arrow)
  target_include_directories(textmill_arrow SYSTEM PRIVATE ${fetched_arrow}/include)
  set_property(TARGET textmill_arrow APPEND PROPERTY INSTALL_RPATH $ORIGIN/textmill)
endif()
