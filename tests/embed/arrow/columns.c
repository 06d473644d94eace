/* Prints the columns of a Parquet file. */
#include <stdio.h>
#include <textmill/arrow_c.h>

int main(int argc, char** argv) {
  const textmill_text path = textmill_cstr(argv[argc - 1]);
  textmill_dataset* dataset = NULL;
  textmill_string names;
  textmill_error error;
  if (textmill_arrow_from_paths(&path, 1, &dataset, &error) != TEXTMILL_OK ||
      textmill_dataset_columns(dataset, textmill_cstr(""), &names, &error) != TEXTMILL_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  printf("%.*s\n", (int)names.size, names.data);
  textmill_string_free(&names);
  textmill_dataset_free(dataset);
  return 0;
}
