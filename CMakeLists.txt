cmake_minimum_required(VERSION 3.25)
project(textmill VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Turns text datasets into model-ready tensors")

include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)

# A project that vendors textmill gets the library and nothing else.
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Developer.cmake)
endif()
