# A project in C alone that vendors textmill from TEXTMILL_URL.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C)
enable_testing()

# The folders are laid out as in a checkout only so that ccache can reuse its objects.
include(FetchContent)
FetchContent_Declare(textmill GIT_REPOSITORY ${TEXTMILL_URL} GIT_TAG main
                     SOURCE_DIR ${CMAKE_BINARY_DIR}/textmill
                     BINARY_DIR ${CMAKE_BINARY_DIR}/textmill/build
                     PATCH_COMMAND ${CMAKE_COMMAND} -E make_directory build)
FetchContent_MakeAvailable(textmill)

add_executable(main_job main_job.c)
target_link_libraries(main_job PRIVATE textmill::c)

if(TARGET textmill::sentencepiece_c)
  add_executable(train EXCLUDE_FROM_ALL train.c)
  target_link_libraries(train PRIVATE textmill::sentencepiece_c)
endif()
