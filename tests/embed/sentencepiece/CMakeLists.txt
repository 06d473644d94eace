# A project in C alone that uses the installed textmill::sentencepiece.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C)

find_package(textmill 0.1 REQUIRED COMPONENTS sentencepiece)

add_executable(train train.c)
target_link_libraries(train PRIVATE textmill::sentencepiece_c)
