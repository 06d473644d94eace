# A C++ project that uses the installed package. run.sh copies the examples beside this file.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

find_package(textmill 0.1 REQUIRED)

add_executable(main_job main_job.cc)
target_link_libraries(main_job PRIVATE textmill::textmill)

# This links only if textmill, and all that it brings, is position-independent.
add_library(plugin MODULE main_job.cc)
target_link_libraries(plugin PRIVATE textmill::textmill)
target_link_options(plugin PRIVATE LINKER:--no-undefined)
