find_package(GTest CONFIG REQUIRED)

# Tests spend their time in the library, so they are built for quick compiles.
add_compile_options($<$<CONFIG:Release>:-O0>)

file(GLOB support CONFIGURE_DEPENDS support/*.cc)
add_library(textmill_test_support STATIC)
textmill_add_in_units(textmill_test_support ${support})
target_include_directories(textmill_test_support PUBLIC .)
target_compile_definitions(textmill_test_support PRIVATE TEXTMILL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(textmill_test_support PUBLIC textmill_internal GTest::gmock_main)

# One program a folder. `reference` needs outside data, so it is a suite of its own.
if(TARGET textmill_arrow)
  set(optional_modules arrow)
endif()
foreach(module ${optional_modules} core unicode dataset clean tokenize batch
               findings profile diacritics charlm evaluate cli capi reliability sentencepiece reference)
  file(GLOB sources CONFIGURE_DEPENDS ${module}/*.cc)
  if(sources)
    add_executable(${module}_test)
    textmill_add_in_units(${module}_test ${sources})
    target_link_libraries(${module}_test PRIVATE textmill_test_support)
    add_test(NAME ${module} COMMAND ${module}_test --gtest_brief=1)
  endif()
endforeach()

add_subdirectory(fuzz)

# Each public header must compile alone.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include
     ${PROJECT_SOURCE_DIR}/include/textmill/*.h)
add_library(textmill_headers_alone OBJECT)
set_target_properties(textmill_headers_alone PROPERTIES EXCLUDE_FROM_ALL $<CONFIG:Check>)
target_link_libraries(textmill_headers_alone PRIVATE textmill)
# Abseil's Status brings these to nearly every header, and they would take most of the time.
target_precompile_headers(textmill_headers_alone PRIVATE <chrono> <functional> <mutex> <ostream>)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT alone/${header}.cc CONTENT "#include <${header}>\n")
  target_sources(textmill_headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cc)
endforeach()

# These tests run the command and the examples.
target_link_libraries(cli_test PRIVATE textmill_cli)
add_dependencies(evaluate_test textmill_command)
foreach(test cli_test reference_test)
  add_dependencies(${test} textmill_command example_main_job_c example_main_job_cpp example_encode_c)
endforeach()

add_library(signal_at_sync MODULE reliability/signal_at_sync.c)
target_compile_options(signal_at_sync PRIVATE -fno-sanitize=all -fvisibility=default)
add_dependencies(reliability_test textmill_command signal_at_sync)
set_tests_properties(reliability PROPERTIES COST 1000)  # The longest starts first.
target_sources(reliability_test PRIVATE tokenize/toy_models.cc tokenize/toy_tokenizers.cc)
string(REGEX MATCH "-fsanitize" sanitized "${CMAKE_CXX_FLAGS}")
target_compile_definitions(reliability_test PRIVATE TEXTMILL_SANITIZED=$<BOOL:${sanitized}>
  TEXTMILL_SIGNAL_AT_SYNC="$<TARGET_FILE:signal_at_sync>")

target_link_libraries(sentencepiece_test PRIVATE textmill_sentencepiece_internal)
target_link_libraries(reliability_test PRIVATE textmill_sentencepiece)

if(TARGET textmill_arrow)
  target_link_libraries(arrow_test PRIVATE textmill_arrow_internal)
  target_link_libraries(reference_test PRIVATE textmill_arrow_internal)
  target_link_libraries(reliability_test PRIVATE textmill_arrow)
  target_compile_definitions(reference_test PRIVATE TEXTMILL_HAS_ARROW)
  target_compile_definitions(reliability_test PRIVATE TEXTMILL_HAS_ARROW)
endif()
