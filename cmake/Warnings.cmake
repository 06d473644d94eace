# For builds of textmill itself. The dev preset makes them errors.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
