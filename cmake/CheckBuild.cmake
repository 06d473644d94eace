# The build type Check is for sanitizers and other platforms. Such a build runs the tests once, so
# it takes the least time with precompiled headers, and with only the inner loops optimized.

set(common_headers <algorithm> <charconv> <cmath> <filesystem> <functional> <map> <mutex> <random>
    <span> <variant> <vector> <absl/functional/function_ref.h> <absl/status/statusor.h>)
foreach(library textmill textmill_cli)
  target_precompile_headers(${library} PRIVATE ${common_headers})
endforeach()

# Unoptimized, simdjson keeps notes on its caller's use of it, and crashes if it has no memory for them.
target_compile_definitions(textmill PRIVATE SIMDJSON_DEVELOPMENT_CHECKS=0)

# GCC shares a precompiled header only among targets that have all its macros.
find_package(GTest CONFIG REQUIRED)
file(CONFIGURE OUTPUT empty.cc CONTENT "")
add_library(textmill_test_headers OBJECT ${PROJECT_BINARY_DIR}/empty.cc)
target_link_libraries(textmill_test_headers PRIVATE textmill_internal GTest::gmock_main)
target_precompile_headers(textmill_test_headers PRIVATE ${common_headers} <gmock/gmock.h>)
get_directory_property(tests DIRECTORY tests BUILDSYSTEM_TARGETS)
list(FILTER tests INCLUDE REGEX "_test$")
foreach(test IN LISTS tests ITEMS textmill_test_support textmill_fuzz_targets)
  target_precompile_headers(${test} REUSE_FROM textmill_test_headers)
endforeach()

get_target_property(sources textmill SOURCES)
foreach(source IN LISTS sources)
  file(STRINGS ${source} has_inner_loops LIMIT_COUNT 1
       REGEX "HWY_TARGET_INCLUDE|^#include \"src/tokenize/[a-z_]+\\.cc")
  if(has_inner_loops)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
  endif()
endforeach()
