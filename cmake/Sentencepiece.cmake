# textmill::sentencepiece, and textmill::sentencepiece_c for projects in C alone. Without the
# sentencepiece library they do not exist, which only the command and the tests mind.
set(sentencepiece_module sentencepiece:libsentencepiece-dev)
textmill_find_libraries(${sentencepiece_module})
if(TEXTMILL_BUILD_COMMAND OR TEXTMILL_BUILD_TESTS)
  textmill_stop_if_missing()
elseif(textmill_missing)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS src/sentencepiece/*.cc)
add_library(textmill_sentencepiece ${sources})
add_library(textmill::sentencepiece ALIAS textmill_sentencepiece)
textmill_set_up_library(textmill_sentencepiece)
textmill_use_header(textmill_sentencepiece protozero/pbf_reader.hpp libprotozero-dev)
target_include_directories(textmill_sentencepiece PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(textmill_sentencepiece
  PUBLIC textmill PRIVATE ${private_libraries} ${textmill_module_targets})
set_target_properties(textmill_sentencepiece PROPERTIES EXPORT_NAME sentencepiece)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT TEXTMILL_INSTALL)
  set_target_properties(textmill_sentencepiece PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

add_library(textmill_sentencepiece_c INTERFACE)
add_library(textmill::sentencepiece_c ALIAS textmill_sentencepiece_c)
set_target_properties(textmill_sentencepiece_c PROPERTIES EXPORT_NAME sentencepiece_c)
target_link_libraries(textmill_sentencepiece_c
  INTERFACE $<LINK_ONLY:textmill_sentencepiece> textmill_c)

# As textmill_internal, for our own programs.
add_library(textmill_sentencepiece_internal INTERFACE)
if(BUILD_SHARED_LIBS)
  # It takes a hidden copy of what the shared textmill does not export.
  target_link_libraries(textmill_sentencepiece PRIVATE textmill_archive)
  target_link_options(textmill_sentencepiece PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(textmill_sentencepiece PROPERTIES INSTALL_RPATH $ORIGIN)

  add_library(textmill_sentencepiece_archive STATIC EXCLUDE_FROM_ALL
              $<TARGET_OBJECTS:textmill_sentencepiece>)
  target_link_libraries(textmill_sentencepiece_archive
    PUBLIC textmill_internal ${textmill_module_targets})
  target_link_libraries(textmill_sentencepiece_internal INTERFACE textmill_sentencepiece_archive)
else()
  target_link_libraries(textmill_sentencepiece_internal
    INTERFACE textmill_sentencepiece textmill_internal ${textmill_module_targets})
endif()
