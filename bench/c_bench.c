/* The jobs of bench/run.sh through the C ABI. bench/cases.py describes the settings and the output.
 * Handles are left for the end of the process to release, outside the time that is measured. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "textmill/arrow_c.h"
#include "textmill/charlm_c.h"
#include "textmill/diacritics_c.h"
#include "textmill/evaluate_c.h"
#include "textmill/profile_c.h"

static textmill_error error;
static double loaded_at;

static void fail(const char* message) {
  fprintf(stderr, "%s\n", message);
  exit(1);
}

static void check(textmill_status status) {
  if (status != TEXTMILL_OK) fail(error.message);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void start_pass(void) { loaded_at = now(); }

static textmill_text setting(const char* name) { return textmill_cstr(getenv(name)); }
static textmill_text options(void) { return setting("BENCH_OPTIONS"); }

static textmill_texts lines(const char* name) {
  const textmill_text path = setting(name);
  FILE* file = path.size ? fopen(path.data, "rb") : NULL;
  if (!file || fseek(file, 0, SEEK_END) != 0) fail("a file of rows cannot be opened");
  const size_t size = (size_t)ftell(file);
  char* text = malloc(size);
  textmill_text* rows = malloc(size * sizeof(textmill_text)); /* Few pages are touched. */
  if (!text || !rows || fseek(file, 0, SEEK_SET) != 0 || fread(text, 1, size, file) != size) {
    fail("a file of rows cannot be read");
  }
  fclose(file);
  textmill_texts texts = {.refs = rows};
  for (char *row = text, *end; (end = memchr(row, '\n', size - (size_t)(row - text)));) {
    rows[texts.rows++] = (textmill_text){row, (size_t)(end - row)};
    row = end + 1;
  }
  return texts;
}

/* Takes the next batch of rows off the front of `rest`. */
static textmill_texts take(textmill_texts* rest) {
  static size_t batch_rows;
  if (!batch_rows) {
    const textmill_text given = setting("BENCH_BATCH_ROWS");
    batch_rows = given.size ? strtoul(given.data, NULL, 10) : 1024;
  }
  const textmill_texts batch = {.rows = rest->rows < batch_rows ? rest->rows : batch_rows,
                                .refs = rest->refs};
  rest->rows -= batch.rows;
  rest->refs += batch.rows;
  return batch;
}

static size_t count_and_free(textmill_batch* batch) {
  const size_t rows = textmill_batch_view(batch)->rows;
  textmill_batch_free(batch);
  return rows;
}

static textmill_tokenizer* load_tokenizer(void) {
  textmill_tokenizer* tokenizer = NULL;
  const textmill_text path = setting("BENCH_TOKENIZER");
  if (!path.size) return NULL;
  check(textmill_tokenizer_load(path, setting("BENCH_TOKENIZER_OPTIONS"), &tokenizer, &error));
  return tokenizer;
}

static textmill_encoder* make_encoder(const textmill_tokenizer* tokenizer) {
  textmill_encoder* encoder = NULL;
  check(textmill_encoder_create(tokenizer, options(), &encoder, &error));
  return encoder;
}

static textmill_cleaner* make_cleaner(void) {
  textmill_cleaner* cleaner = NULL;
  const textmill_text steps = setting("BENCH_CLEAN");
  if (steps.size) check(textmill_cleaner_create(steps, &cleaner, &error));
  return cleaner;
}

static textmill_dataset* open_dataset(const char* name) {
  textmill_dataset* dataset = NULL;
  const textmill_text path = setting(name);
  if (path.size) check(textmill_arrow_from_paths(&path, 1, &dataset, &error));
  return dataset;
}

static textmill_corpus* read_tagged(const char* name) {
  textmill_corpus* corpus = NULL;
  const textmill_text path = setting(name);
  check(textmill_corpus_load(&path, 1, textmill_cstr(""), NULL, &corpus, &error));
  return corpus;
}

static textmill_loader* load_batcher(void) {
  textmill_batcher* batcher = NULL;
  textmill_loader* loader = NULL;
  check(textmill_batcher_create(read_tagged("BENCH_FILE"), NULL, NULL, NULL, NULL, options(), NULL,
                                &batcher, &error));
  check(textmill_batcher_loader(batcher, &loader, &error));
  return loader;
}

static size_t serve_epoch(const textmill_loader* loader, int64_t number) {
  textmill_epoch* epoch = NULL;
  check(textmill_loader_start(loader, number, &epoch, &error));
  for (size_t rows = 0;;) {
    textmill_batch* batch = NULL;
    check(textmill_epoch_next(epoch, NULL, &batch, &error));
    if (!batch) return rows;
    rows += count_and_free(batch);
  }
}

static size_t encode(void) {
  const int paired = setting("BENCH_SECOND").size != 0;
  textmill_texts rest = lines("BENCH_ROWS");
  textmill_texts second = paired ? lines("BENCH_SECOND") : rest;
  const textmill_encoder* encoder = make_encoder(load_tokenizer());
  size_t total = 0;
  for (start_pass(); rest.rows;) {
    const textmill_texts texts = take(&rest);
    const textmill_texts pairs = take(&second);
    textmill_batch* batch = NULL;
    int64_t tokens = 0;
    check(
        textmill_encode_batch(encoder, &texts, paired ? &pairs : NULL, NULL, NULL, &batch, &error));
    check(textmill_batch_counter(batch, textmill_cstr("tokens"), &tokens, &error));
    textmill_batch_free(batch);
    total += (size_t)tokens;
  }
  return total;
}

static size_t query(void) {
  const textmill_texts texts = lines("BENCH_ROWS");
  const textmill_encoder* encoder = make_encoder(load_tokenizer());
  int32_t ids[512];
  size_t total = 0;
  start_pass();
  for (size_t row = 0, count = 0; row < texts.rows; ++row, total += count) {
    check(textmill_encode_into(encoder, texts.refs[row], ids, 512, &count, &error));
  }
  return total;
}

static size_t decode(void) {
  const textmill_texts texts = lines("BENCH_ROWS");
  const textmill_tokenizer* tokenizer = load_tokenizer();
  textmill_batch* batch = NULL;
  const textmill_field* ids = NULL;
  check(textmill_encode_batch(make_encoder(tokenizer), &texts, NULL, NULL, NULL, &batch, &error));
  check(textmill_batch_field(batch, textmill_cstr("input_ids"), &ids, &error));
  size_t bytes = 0;
  start_pass();
  for (size_t row = 0; row < texts.rows; ++row) {
    textmill_string text;
    check(textmill_tokenizer_decode(tokenizer, (const int32_t*)ids->data + ids->splits[row],
                                    (size_t)(ids->splits[row + 1] - ids->splits[row]),
                                    textmill_cstr(""), &text, &error));
    bytes += text.size;
    textmill_string_free(&text);
  }
  return bytes;
}

/* Defines a job that calls `run` with `handle` on each batch of rows, and counts the rows made. */
#define BATCH_JOB(name, Handle, make, run)              \
  static size_t name(void) {                            \
    textmill_texts rest = lines("BENCH_ROWS");          \
    const Handle* handle = make();                      \
    size_t rows = 0;                                    \
    for (start_pass(); rest.rows;) {                    \
      const textmill_texts texts = take(&rest);         \
      textmill_batch* batch = NULL;                     \
      check(run(handle, &texts, NULL, &batch, &error)); \
      rows += count_and_free(batch);                    \
    }                                                   \
    return rows;                                        \
  }

static textmill_chunker* make_chunker(void) {
  textmill_chunker* chunker = NULL;
  check(textmill_chunker_create(load_tokenizer(), options(), &chunker, &error));
  return chunker;
}

static textmill_diacritics_encoder* make_diacritics(void) {
  textmill_diacritics_encoder* encoder = NULL;
  check(textmill_diacritics_encoder_create(load_tokenizer(), options(), &encoder, &error));
  return encoder;
}

BATCH_JOB(chunk, textmill_chunker, make_chunker, textmill_chunk_batch)
BATCH_JOB(clean, textmill_cleaner, make_cleaner, textmill_clean_batch)
BATCH_JOB(diacritics, textmill_diacritics_encoder, make_diacritics, textmill_diacritics_encode)

static size_t read_texts(void) {
  textmill_reader* reader = NULL;
  start_pass();
  check(textmill_reader_open(open_dataset("BENCH_FILE"), options(), &reader, &error));
  for (size_t rows = 0;;) {
    textmill_batch* batch = NULL;
    check(textmill_reader_next(reader, &batch, &error));
    if (!batch) return rows;
    rows += count_and_free(batch);
  }
}

static size_t file_to_batches(void) {
  const textmill_tokenizer* tokenizer = load_tokenizer();
  const textmill_cleaner* cleaner = make_cleaner();
  textmill_loader* loader = NULL;
  start_pass();
  check(textmill_loader_create(open_dataset("BENCH_FILE"), tokenizer, cleaner, options(), NULL,
                               &loader, &error));
  return serve_epoch(loader, 0);
}

static size_t prepare(void) {
  const textmill_tokenizer* tokenizer = load_tokenizer();
  const textmill_cleaner* cleaner = make_cleaner();
  textmill_string summary;
  start_pass();
  check(textmill_prepare(open_dataset("BENCH_FILE"), tokenizer, cleaner, setting("BENCH_OUT"),
                         options(), NULL, &summary, &error));
  return 0;
}

static size_t profile(void) {
  const textmill_tokenizer* tokenizer = load_tokenizer();
  textmill_profile* found = NULL;
  textmill_string report;
  start_pass();
  check(textmill_profile_create(open_dataset("BENCH_FILE"), open_dataset("BENCH_AGAINST"),
                                tokenizer, NULL, options(), NULL, &found, &error));
  check(textmill_profile_report(found, textmill_cstr(""), &report, &error));
  return report.size;
}

static size_t score(void) {
  textmill_string scores;
  start_pass();
  check(textmill_score_dataset(open_dataset("BENCH_FILE"), NULL, options(), NULL, &scores, &error));
  return 0;
}

static size_t diacritics_score(void) {
  const textmill_texts gold = lines("BENCH_ROWS");
  const textmill_texts predicted = lines("BENCH_PREDICTED");
  textmill_string scores;
  start_pass();
  check(textmill_diacritics_score(&gold, &predicted, options(), NULL, &scores, &error));
  return 0;
}

static size_t ner_load(void) {
  start_pass();
  load_batcher();
  return 0;
}

static size_t ner_epoch(void) {
  const textmill_loader* loader = load_batcher();
  start_pass();
  return serve_epoch(loader, 1);
}

static size_t ner_score(void) {
  const textmill_corpus* gold = read_tagged("BENCH_FILE");
  const textmill_corpus* predicted = read_tagged("BENCH_PREDICTED");
  textmill_string scores;
  start_pass();
  check(textmill_corpus_score(gold, predicted, options(), &scores, &error));
  return 0;
}

static const struct {
  const char* name;
  size_t (*run)(void);
} jobs[] = {
    {"Encode", encode},
    {"Query", query},
    {"Decode", decode},
    {"Chunk", chunk},
    {"Clean", clean},
    {"Reader", read_texts},
    {"FileToBatches", file_to_batches},
    {"Prepare", prepare},
    {"Profile", profile},
    {"Score", score},
    {"Diacritics", diacritics},
    {"DiacriticsScore", diacritics_score},
    {"NerLoad", ner_load},
    {"NerEpoch", ner_epoch},
    {"NerScore", ner_score},
};

int main(void) {
  const char* name = getenv("BENCH_JOB");
  for (size_t job = 0; name && job < sizeof(jobs) / sizeof(*jobs); ++job) {
    if (strcmp(jobs[job].name, name) != 0) continue;
    const double began = now();
    const size_t count = jobs[job].run();
    printf("{\"load_seconds\": %.9f, \"seconds\": %.9f, \"count\": %zu}\n", loaded_at - began,
           now() - loaded_at, count);
    return 0;
  }
  fail("set BENCH_JOB to a job, or use bench/run.sh");
}
