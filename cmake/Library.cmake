include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Units.cmake)

file(STRINGS include/textmill/textmill.h abi_version REGEX "^#define TEXTMILL_ABI_VERSION ")
string(REGEX MATCH "[0-9]+$" abi_version ${abi_version})

# What each of the libraries that users link needs.
function(textmill_set_up_library target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  # A section for each function lets --gc-sections drop the unused ones. A vendoring project that
  # names no build type would otherwise get an unoptimized library.
  target_compile_options(${target} PRIVATE
    -ffunction-sections -fdata-sections "$<$<CONFIG:>:-O3;-DNDEBUG>")
  # Fused multiply-add, which compilers use on Arm or with -march, would round scores differently.
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  set_target_properties(${target} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    DEFINE_SYMBOL ""
    SOVERSION ${abi_version})
  if(BUILD_SHARED_LIBS)
    set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  endif()
endfunction()

# textmill::textmill
file(GLOB sources CONFIGURE_DEPENDS
     src/core/*.cc src/unicode/*.cc src/dataset/*.cc src/clean/*.cc src/tokenize/*.cc
     src/tokenize/load/*.cc src/profile/*.cc src/profile/findings/*.cc src/profile/render/*.cc
     src/batch/*.cc src/charlm/*.cc src/diacritics/*.cc src/evaluate/*.cc)
# A program takes whole objects from the archive, so these keep to their own.
file(GLOB entry_points CONFIGURE_DEPENDS capi/*.cc src/tokenize/encoder_cleaning.cc
     src/diacritics/loader.cc)
list(REMOVE_ITEM sources ${entry_points})
add_library(textmill ${entry_points})
textmill_add_in_units(textmill ${sources})
add_library(textmill::textmill ALIAS textmill)

textmill_find_libraries("${textmill_modules}")
textmill_use_header(textmill dlpack/dlpack.h libdlpack-dev)
textmill_use_header(textmill fast_float/fast_float.h libfast-float-dev)
textmill_use_header(textmill protozero/pbf_reader.hpp libprotozero-dev)
textmill_stop_if_missing()

set(private_libraries absl::strings absl::str_format Threads::Threads ${textmill_module_targets})
target_link_libraries(textmill PUBLIC absl::status absl::statusor PRIVATE ${private_libraries})
target_include_directories(textmill PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(textmill PUBLIC cxx_std_23)
target_compile_definitions(textmill PRIVATE TEXTMILL_VERSION="${PROJECT_VERSION}")
textmill_set_up_library(textmill)

# textmill::c, for projects in C alone. They can meet no C++ compile feature, and their linker does
# not bring the C++ runtime.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
add_library(textmill_c INTERFACE)
add_library(textmill::c ALIAS textmill_c)
set_target_properties(textmill_c PROPERTIES EXPORT_NAME c)
target_include_directories(textmill_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(textmill_c INTERFACE $<LINK_ONLY:textmill> ${cxx_runtime})

# textmill_internal, for our own programs that reach below the public headers.
add_library(textmill_internal INTERFACE)
target_include_directories(textmill_internal INTERFACE ${PROJECT_SOURCE_DIR}/src)

if(BUILD_SHARED_LIBS)
  # The shared library hides what those programs need, so they get an archive of its objects.
  add_library(textmill_archive STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:textmill>)
  target_include_directories(textmill_archive PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(textmill_archive PUBLIC cxx_std_23)
  target_link_libraries(textmill_archive PUBLIC absl::statusor ${private_libraries})
  target_link_libraries(textmill_internal INTERFACE textmill_archive)
else()
  target_link_libraries(textmill_internal INTERFACE textmill ${private_libraries})
endif()
