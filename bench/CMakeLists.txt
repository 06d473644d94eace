find_package(benchmark CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(textmill_bench)
textmill_add_in_units(textmill_bench ${sources})
target_link_libraries(textmill_bench PRIVATE textmill_internal benchmark::benchmark_main)
