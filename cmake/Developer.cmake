# What only a build of textmill itself has: the command, tests, benchmarks and strict warnings.
option(TEXTMILL_BUILD_COMMAND "Build the textmill command" ON)
option(TEXTMILL_BUILD_TESTS "Build the tests and examples" OFF)
option(TEXTMILL_BUILD_BENCHMARKS "Build the benchmarks" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
target_compile_options(textmill PRIVATE ${warnings})
add_compile_options(${warnings})

# For our own programs that reach below the public headers.
add_library(textmill_internal INTERFACE)
target_include_directories(textmill_internal INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(textmill_internal INTERFACE
                      textmill $<TARGET_PROPERTY:textmill,LINK_LIBRARIES>)

if(TEXTMILL_BUILD_COMMAND)
  add_subdirectory(src/cli)
endif()
if(TEXTMILL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
if(TEXTMILL_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
