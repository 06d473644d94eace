add_library(textmill_fuzz_targets STATIC)
file(GLOB sources CONFIGURE_DEPENDS *_targets.cc)
textmill_add_in_units(textmill_fuzz_targets ${CMAKE_CURRENT_SOURCE_DIR}/target.cc ${sources})
target_sources(textmill_fuzz_targets PRIVATE
  ../clean/plain_cleaner.cc ../tokenize/toy_models.cc ../tokenize/toy_tokenizers.cc)
target_link_libraries(textmill_fuzz_targets PUBLIC textmill_test_support)

add_executable(fuzz_test mutation_test.cc)
target_link_libraries(fuzz_test PRIVATE textmill_fuzz_targets)
add_test(NAME fuzz COMMAND fuzz_test --gtest_brief=1)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(textmill_fuzz libfuzzer.cc)
  # libFuzzer's main() must come before GoogleTest's.
  target_link_libraries(textmill_fuzz PRIVATE -fsanitize=fuzzer textmill_fuzz_targets)
endif()
