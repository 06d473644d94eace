# All of the command but main(), so that another program can ship the same command.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/(main|arrow_files|parser)\\.cc$")
add_library(textmill_cli STATIC arrow_files.cc parser.cc)
textmill_add_in_units(textmill_cli ${sources})
textmill_use_header(textmill_cli CLI/CLI.hpp libcli11-dev)
textmill_stop_if_missing()
target_link_libraries(textmill_cli PUBLIC textmill_sentencepiece_internal)
if(TARGET textmill_arrow)
  target_link_libraries(textmill_cli PUBLIC textmill_arrow_internal)
  set_source_files_properties(arrow_files.cc PROPERTIES COMPILE_DEFINITIONS TEXTMILL_HAS_ARROW)
endif()
set_target_properties(textmill_cli PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
# CLI11 is slow to optimize, and runs once.
set_source_files_properties(parser.cc PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Check>>:-O1>)

add_executable(textmill_command main.cc)
target_link_libraries(textmill_command PRIVATE textmill_cli)
set_target_properties(textmill_command PROPERTIES OUTPUT_NAME textmill)
