/* Reads a labelled dataset, cleans it and serves padded batches, through the C ABI. It prints a
 * line for each row: the class id, the cleaned text and the token ids, with tabs between them.
 *
 *   main_job data/vocab.txt data/news.csv
 *   main_job scibert/ test.csv '{"header": false, "text": [2, 3], "label": 1, "keep_text": true}'
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <textmill/textmill.h>

static const char kSampleOptions[] =
    "{\"text\": [\"title\", \"body\"], \"label\": \"topic\", \"keep_text\": true}";

static textmill_error error;

static void check(textmill_status status) {
  if (status == TEXTMILL_OK) return;
  fprintf(stderr, "main_job: %s\n", error.message);
  exit(EXIT_FAILURE);
}

static const textmill_field* field(const textmill_batch* batch, const char* name,
                                   textmill_dtype dtype) {
  const textmill_field* found;
  check(textmill_batch_field(batch, textmill_cstr(name), &found, &error));
  if (found->dtype == dtype) return found;
  fprintf(stderr, "main_job: these options give %s another type\n", name);
  exit(EXIT_FAILURE);
}

static void print_rows(const textmill_batch* batch) {
  const int64_t* labels = field(batch, "labels", TEXTMILL_INT64)->data;
  const textmill_field* text = field(batch, "text", TEXTMILL_UTF8);
  const textmill_field* mask_field = field(batch, "attention_mask", TEXTMILL_INT64);
  const int64_t* mask = mask_field->data;
  const int64_t* ids = field(batch, "input_ids", TEXTMILL_INT64)->data;
  const int64_t rows = mask_field->shape[0], width = mask_field->shape[1];

  for (int64_t row = 0; row < rows; ++row) {
    const int64_t start = text->splits[row], end = text->splits[row + 1];
    printf("%" PRId64 "\t%.*s\t", labels[row], (int)(end - start), (char*)text->data + start);
    const char* gap = "";
    for (int64_t at = row * width; at < (row + 1) * width; ++at) {
      if (!mask[at]) continue;
      printf("%s%" PRId64, gap, ids[at]);
      gap = " ";
    }
    putchar('\n');
  }
}

int main(int argc, char** argv) {
  if (argc != 3 && argc != 4) {
    fputs("usage: main_job TOKENIZER DATASET [LOADER_OPTIONS]\n", stderr);
    return EXIT_FAILURE;
  }
  const textmill_text path = textmill_cstr(argv[2]);
  const textmill_text options = textmill_cstr(argc == 4 ? argv[3] : kSampleOptions);

  textmill_tokenizer* tokenizer;
  textmill_cleaner* cleaner;
  textmill_dataset* dataset;
  textmill_loader* loader;
  textmill_epoch* epoch;
  check(textmill_tokenizer_load(textmill_cstr(argv[1]), textmill_cstr(""), &tokenizer, &error));
  check(textmill_cleaner_create(textmill_cstr("{\"preset\": \"ascii\"}"), &cleaner, &error));
  check(textmill_dataset_from_paths(&path, 1, &dataset, &error));
  check(textmill_loader_create(dataset, tokenizer, cleaner, options, NULL, &loader, &error));
  check(textmill_loader_start(loader, 0, &epoch, &error));

  for (;;) {
    textmill_batch* batch;
    check(textmill_epoch_next(epoch, NULL, &batch, &error));
    if (batch == NULL) break;
    print_rows(batch);
    textmill_batch_free(batch);
  }

  textmill_epoch_free(epoch);
  textmill_loader_free(loader);
  textmill_dataset_free(dataset);
  textmill_cleaner_free(cleaner);
  textmill_tokenizer_free(tokenizer);
  return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
