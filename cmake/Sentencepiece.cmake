# textmill::sentencepiece, and textmill::sentencepiece_c for projects in C alone. Without the
# sentencepiece library they do not exist, which only the command and the tests mind.
set(sentencepiece_module sentencepiece:libsentencepiece-dev)
textmill_find_libraries(${sentencepiece_module})
if(TEXTMILL_BUILD_COMMAND OR TEXTMILL_BUILD_TESTS)
  textmill_stop_if_missing()
elseif(textmill_missing)
  return()
endif()

textmill_add_companion(sentencepiece "${textmill_module_targets}")
textmill_use_header(textmill_sentencepiece protozero/pbf_reader.hpp libprotozero-dev)
