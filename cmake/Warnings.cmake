# For builds of textmill itself. The dev preset makes them errors.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# Inner loops join conditions with & on purpose, to spare a branch.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-bitwise-instead-of-logical>)
