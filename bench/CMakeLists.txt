find_package(benchmark CONFIG REQUIRED)
if(NOT TARGET textmill_arrow)
  message(FATAL_ERROR "The benchmarks read Parquet, so they need TEXTMILL_ARROW")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(textmill_bench)
textmill_add_in_units(textmill_bench ${sources})
target_link_libraries(textmill_bench PRIVATE textmill_arrow_internal benchmark::benchmark_main)

add_executable(textmill_bench_c c_bench.c)
target_link_libraries(textmill_bench_c PRIVATE textmill::arrow_c)
