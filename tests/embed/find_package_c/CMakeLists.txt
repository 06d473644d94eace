# A project in C alone that uses the installed package.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C)

find_package(textmill 0.1 REQUIRED)

add_executable(main_job main_job.c)
target_link_libraries(main_job PRIVATE textmill::c)
