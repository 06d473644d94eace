# A C++ program with a protobuf of its own, linked before textmill and after it.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

find_package(Protobuf REQUIRED)
find_package(textmill 0.1 REQUIRED)

add_library(host OBJECT host.cc)
target_link_libraries(host PRIVATE protobuf::libprotobuf textmill::textmill)

add_executable(protobuf_first $<TARGET_OBJECTS:host>)
target_link_libraries(protobuf_first PRIVATE protobuf::libprotobuf textmill::textmill)
add_executable(textmill_first $<TARGET_OBJECTS:host>)
target_link_libraries(textmill_first PRIVATE textmill::textmill protobuf::libprotobuf)
