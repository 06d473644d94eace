add_executable(example_main_job_c main_job.c)
target_link_libraries(example_main_job_c PRIVATE textmill::c)

add_executable(example_encode_c encode.c)
target_link_libraries(example_encode_c PRIVATE textmill::c)

add_executable(example_main_job_cpp main_job.cc)
target_link_libraries(example_main_job_cpp PRIVATE textmill::textmill)

set_target_properties(example_main_job_c example_encode_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
