# A project in C alone that uses the installed textmill::arrow.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C)

find_package(textmill 0.1 REQUIRED COMPONENTS arrow)

add_executable(columns columns.c)
target_link_libraries(columns PRIVATE textmill::arrow_c)
