# The extensions of the Python package. pyproject.toml drives this.
find_package(Python 3.14 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

function(textmill_add_extension name library)
  nanobind_add_module(${name} NOMINSIZE NB_DOMAIN textmill NB_SUPPRESS_WARNINGS src/call.cc ${ARGN})
  target_compile_features(${name} PRIVATE cxx_std_23)
  target_link_libraries(${name} PRIVATE ${library})
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  install(TARGETS ${name} LIBRARY DESTINATION textmill)
endfunction()

textmill_add_extension(_core textmill::c
  src/batch.cc src/charlm.cc src/cleaner.cc src/core_module.cc src/dataset.cc src/diacritics.cc
  src/encoder.cc src/ids.cc src/numpy_array.cc src/option_cache.cc src/profile.cc src/texts.cc
  src/tokenizer.cc src/utf8.cc)
target_sources(_core PRIVATE src/pyarrow_files.cc ${PROJECT_SOURCE_DIR}/src/arrow/parquet_folder.cc)
target_sources(_core PRIVATE src/evaluate.cc)
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(_core PRIVATE textmill_internal)
textmill_add_extension(_sentencepiece textmill::sentencepiece src/sentencepiece_module.cc)
# nanobind's own sources are not held to our warnings.
target_compile_options(nanobind-static PRIVATE -w)

install(TARGETS textmill_command DESTINATION ${SKBUILD_SCRIPTS_DIR})
