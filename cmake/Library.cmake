file(GLOB sources CONFIGURE_DEPENDS
     src/core/*.cc src/unicode/*.cc src/dataset/*.cc src/clean/*.cc src/tokenize/*.cc
     src/batch/*.cc capi/*.cc)
add_library(textmill ${sources})
add_library(textmill::textmill ALIAS textmill)
target_compile_features(textmill PUBLIC cxx_std_20)
target_compile_definitions(textmill PRIVATE TEXTMILL_VERSION="${PROJECT_VERSION}")
target_include_directories(textmill
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(textmill
  PUBLIC absl::status absl::statusor
  PRIVATE absl::strings absl::str_format ICU::uc simdjson::simdjson ZLIB::ZLIB Threads::Threads
          PkgConfig::textmill_hwy PkgConfig::textmill_re2 PkgConfig::textmill_zstd
          PkgConfig::textmill_xxhash)
set_target_properties(textmill PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF)
