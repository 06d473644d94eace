/* textmill's C ABI. Plain C99. These rules hold for every function; each adds what is its own.
 *
 * Ownership: arguments are only read during the call. What a function gives through `out` is the
 *   caller's, who releases it with its type's _free(), in any order: each object keeps alive what
 *   it was made from. Every _free() accepts NULL.
 * Threads: "Threads: shared" means that any number of calls may use a handle at once, and
 *   "Threads: one" that they must take turns. No call may overlap with freeing its handle.
 * Errors: any function that returns a status may give TEXTMILL_OUT_OF_MEMORY, and gives
 *   TEXTMILL_INVALID_ARGUMENT for a missing pointer or a bad option. After an error there is
 *   nothing to free, and `error`, which may be NULL, holds the reason. Nothing throws, prints or
 *   aborts.
 * Options: one JSON object, such as {"max_length": 128}, or empty text for the defaults. Unknown
 *   keys are refused. docs/options.md lists them by kind. */
#ifndef TEXTMILL_TEXTMILL_H_
#define TEXTMILL_TEXTMILL_H_

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "textmill/arrow_abi.h"
#include "textmill/export.h"

/* Changes only when a program must be rebuilt. New functions and options leave it as it is. */
#define TEXTMILL_ABI_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Shared types ---- */

typedef enum textmill_status {
  TEXTMILL_OK = 0,
  TEXTMILL_INVALID_ARGUMENT = 1, /* Also bad input, such as invalid UTF-8 or a malformed row. */
  TEXTMILL_NOT_FOUND = 2,
  TEXTMILL_ALREADY_EXISTS = 3,
  TEXTMILL_PERMISSION_DENIED = 4,
  TEXTMILL_IO_ERROR = 5,  /* Such as a full disk. */
  TEXTMILL_DATA_LOSS = 6, /* A file is damaged or cut short. */
  TEXTMILL_UNIMPLEMENTED = 7,
  TEXTMILL_CANCELLED = 8,
  TEXTMILL_BUFFER_TOO_SMALL = 9,
  TEXTMILL_OUT_OF_MEMORY = 10,
  TEXTMILL_INTERNAL = 11
} textmill_status;

/* Written only when a call fails: one line of UTF-8 that ends in a NUL. It needs no freeing. */
typedef struct textmill_error {
  char message[2048];
} textmill_error;

/* Borrowed bytes. They may hold NULs, and `data` may be NULL when `size` is 0. */
typedef struct textmill_text {
  const char* data;
  size_t size;
} textmill_text;

/* Bytes that the caller owns, with a NUL after them that `size` does not count. */
typedef struct textmill_string {
  char* data;
  size_t size;
} textmill_string;

/* Borrowed numbers. `data` may be NULL when `size` is 0. */
typedef struct textmill_int64s {
  const int64_t* data;
  size_t size;
} textmill_int64s;

/* Many texts. Fill in one of the four forms and leave the rest zero. No text is copied. */
typedef struct textmill_texts {
  size_t rows; /* For the first two forms. */

  /* A pointer and a length for each row. */
  const textmill_text* refs;

  /* Row i is data[offsets[i], offsets[i + 1]), with rows + 1 offsets of one of the two widths. */
  textmill_text data;
  const int32_t* offsets32;
  const int64_t* offsets64;

  /* An Arrow array of strings, string views or a dictionary of them. A null is an empty text. */
  const struct ArrowSchema* schema;
  const struct ArrowArray* array;

  /* A stream of such arrays. The call releases it, whether or not it succeeds. */
  struct ArrowArrayStream* stream;
} textmill_texts;

typedef struct textmill_progress {
  int64_t rows;
  int64_t bytes;       /* Of input. */
  int64_t total_bytes; /* -1 if not known. */
} textmill_progress;

/* A long call runs `call` now and then, on the caller's thread. It returns 0 to go on; any other
 * value ends the call with TEXTMILL_CANCELLED. Every `monitor` argument may be NULL. */
typedef struct textmill_monitor {
  int (*call)(void* context, const textmill_progress* progress);
  void* context;
} textmill_monitor;

typedef struct textmill_batch textmill_batch;
typedef struct textmill_tokenizer textmill_tokenizer;
typedef struct textmill_decoder textmill_decoder;
typedef struct textmill_encoder textmill_encoder;
typedef struct textmill_chunker textmill_chunker;
typedef struct textmill_cleaner textmill_cleaner;
typedef struct textmill_dataset textmill_dataset;
typedef struct textmill_reader textmill_reader;
typedef struct textmill_loader textmill_loader;
typedef struct textmill_epoch textmill_epoch;

/* A NUL-terminated string as a text. NULL gives an empty one. */
static inline textmill_text textmill_cstr(const char* string) {
  const textmill_text text = {string, string ? strlen(string) : 0};
  return text;
}

/* Releases the bytes and zeroes `*string`. */
TEXTMILL_API void textmill_string_free(textmill_string* string);

/* ---- The library. Threads: shared. ---- */

/* "major.minor.patch" of the library that is running, in static memory. */
TEXTMILL_API const char* textmill_version(void);

/* The TEXTMILL_ABI_VERSION of the library that is running. */
TEXTMILL_API int32_t textmill_abi_version(void);

/* A JSON object that maps each kind of options to an array. Each item has "name", "type" (bool,
 * int, float, string, strings or string_pairs), "optional", "default", "help", and perhaps
 * "choices" or "min" and "max". */
TEXTMILL_API textmill_status textmill_option_schemas(textmill_string* out, textmill_error* error);

/* ---- Batch: named fields over the same rows, and counters. Threads: shared. ---- */

typedef enum textmill_dtype {
  TEXTMILL_UTF8 = 0, /* Bytes that spell text. */
  TEXTMILL_UINT8 = 1,
  TEXTMILL_INT32 = 2,
  TEXTMILL_INT64 = 3,
  TEXTMILL_FLOAT32 = 4,
  TEXTMILL_FLOAT64 = 5,
  TEXTMILL_INT8 = 6,
  TEXTMILL_INT16 = 7
} textmill_dtype;

/* A contiguous, row-major tensor. It and all that it points to live as long as the batch. */
typedef struct textmill_field {
  const char* name;
  void* data;  /* Never NULL. */
  size_t size; /* In elements. */
  const int64_t* shape;
  size_t rank;
  /* For a ragged field, its rows + 1 offsets and the name of the field that they are. Else NULL. */
  const int64_t* splits;
  const char* splits_name;
  textmill_dtype dtype;
} textmill_field;

/* Borrowed numbers, contiguous and row-major. */
typedef struct textmill_tensor {
  const void* data;
  size_t size; /* In elements. */
  const int64_t* shape;
  size_t rank;
  textmill_dtype dtype;
} textmill_tensor;

/* How often something happened while the batch was made, such as "rows_cut". */
typedef struct textmill_counter {
  const char* name;
  int64_t value;
} textmill_counter;

typedef struct textmill_batch_contents {
  size_t rows;
  const textmill_field* fields;
  size_t field_count;
  const textmill_counter* counters;
  size_t counter_count;
} textmill_batch_contents;

/* All of a batch, by index. It lives as long as the batch. NULL for a NULL batch. */
TEXTMILL_API const textmill_batch_contents* textmill_batch_view(const textmill_batch* batch);

/* A field by name; `*out` lives as long as the batch. Errors: TEXTMILL_NOT_FOUND. */
TEXTMILL_API textmill_status textmill_batch_field(const textmill_batch* batch, textmill_text name,
                                                  const textmill_field** out,
                                                  textmill_error* error);

/* A counter by name. Errors: TEXTMILL_NOT_FOUND. */
TEXTMILL_API textmill_status textmill_batch_counter(const textmill_batch* batch, textmill_text name,
                                                    int64_t* out, textmill_error* error);

struct DLManagedTensorVersioned;
struct DLManagedTensor;

/* A field as a DLPack 1.0 tensor that shares its memory and may outlive the batch. Release it with
 * its own deleter, on any thread. Errors: TEXTMILL_NOT_FOUND. */
TEXTMILL_API textmill_status
textmill_batch_to_dlpack_versioned(const textmill_batch* batch, textmill_text name,
                                   struct DLManagedTensorVersioned** out, textmill_error* error);

/* The same in the struct that DLPack had before 1.0. */
TEXTMILL_API textmill_status textmill_batch_to_dlpack(const textmill_batch* batch,
                                                      textmill_text name,
                                                      struct DLManagedTensor** out,
                                                      textmill_error* error);

/* A text field as an Arrow large_utf8 array that shares its memory and may outlive the batch.
 * Release `schema` and `array` with their own callbacks.
 * Errors: TEXTMILL_NOT_FOUND, or TEXTMILL_INVALID_ARGUMENT if the field is not text. */
TEXTMILL_API textmill_status textmill_batch_to_arrow(const textmill_batch* batch,
                                                     textmill_text name, struct ArrowSchema* schema,
                                                     struct ArrowArray* array,
                                                     textmill_error* error);

TEXTMILL_API void textmill_batch_free(textmill_batch* batch);

/* ---- Tokenizer: a model's vocabulary and rules. Threads: shared. ---- */

/* `path` is a tokenizer's file or a model's folder. Options: "tokenizer".
 * Errors: those of reading a file; TEXTMILL_INVALID_ARGUMENT for a malformed one;
 * TEXTMILL_UNIMPLEMENTED, naming it, for a component that textmill lacks. */
TEXTMILL_API textmill_status textmill_tokenizer_load(textmill_text path, textmill_text options,
                                                     textmill_tokenizer** out,
                                                     textmill_error* error);

/* As textmill_tokenizer_load(), from a file's content or from textmill_tokenizer_serialize(). */
TEXTMILL_API textmill_status textmill_tokenizer_from_bytes(textmill_text bytes,
                                                           textmill_text options,
                                                           textmill_tokenizer** out,
                                                           textmill_error* error);

/* Bytes from which an equal tokenizer can be built, on a machine without the files. */
TEXTMILL_API textmill_status textmill_tokenizer_serialize(const textmill_tokenizer* tokenizer,
                                                          textmill_string* out,
                                                          textmill_error* error);

/* 32 hex digits. Tokenizers with equal fingerprints give equal ids. */
TEXTMILL_API textmill_status textmill_tokenizer_fingerprint(const textmill_tokenizer* tokenizer,
                                                            textmill_string* out,
                                                            textmill_error* error);

/* A JSON object: "vocab_size"; "pad_id", "unk_id", "bos_id" and "eos_id" (each may be null);
 * "prefix_tokens" and "suffix_tokens", the numbers of special tokens around a text; and whether
 * the model takes "token_type_ids". */
TEXTMILL_API textmill_status textmill_tokenizer_info(const textmill_tokenizer* tokenizer,
                                                     textmill_string* out, textmill_error* error);

/* Errors: TEXTMILL_NOT_FOUND. */
TEXTMILL_API textmill_status textmill_tokenizer_token_to_id(const textmill_tokenizer* tokenizer,
                                                            textmill_text token, int32_t* out,
                                                            textmill_error* error);

/* `*out` lives as long as the tokenizer. Errors: TEXTMILL_NOT_FOUND. */
TEXTMILL_API textmill_status textmill_tokenizer_id_to_token(const textmill_tokenizer* tokenizer,
                                                            int64_t id, textmill_text* out,
                                                            textmill_error* error);

/* The text of `count` ids. Options: "decode".
 * Errors: TEXTMILL_INVALID_ARGUMENT, naming its position, for an id outside the vocabulary. */
TEXTMILL_API textmill_status textmill_tokenizer_decode(const textmill_tokenizer* tokenizer,
                                                       const int32_t* ids, size_t count,
                                                       textmill_text options, textmill_string* out,
                                                       textmill_error* error);

TEXTMILL_API void textmill_tokenizer_free(textmill_tokenizer* tokenizer);

/* ---- Decoder: decodes ids as they come. Threads: one. ---- */

/* Options: "decode". */
TEXTMILL_API textmill_status textmill_decoder_create(const textmill_tokenizer* tokenizer,
                                                     textmill_text options, textmill_decoder** out,
                                                     textmill_error* error);

/* The text that `count` more ids add. Bytes are held back until their character is whole.
 * Errors: as textmill_tokenizer_decode(), after which the decoder is as it was. */
TEXTMILL_API textmill_status textmill_decoder_push(textmill_decoder* decoder, const int32_t* ids,
                                                   size_t count, textmill_string* out,
                                                   textmill_error* error);

/* What was still held back, as U+FFFD. The decoder then starts anew. */
TEXTMILL_API textmill_status textmill_decoder_finish(textmill_decoder* decoder,
                                                     textmill_string* out, textmill_error* error);

TEXTMILL_API void textmill_decoder_free(textmill_decoder* decoder);

/* ---- Encoder: a tokenizer with options. Threads: shared. ---- */

/* What else may be said of the rows to encode. Leave zero what does not apply. */
typedef struct textmill_row_details {
  /* For input that is split into words: the texts are the words, and row i has those from
   * word_splits[i] up to word_splits[i + 1]. */
  textmill_int64s word_splits;
  textmill_int64s pair_word_splits;
  /* With the seed, these alone decide what sampling draws. By default rows count from 0. */
  textmill_int64s row_numbers;
  int64_t epoch;
} textmill_row_details;

/* Options: "encode". */
TEXTMILL_API textmill_status textmill_encoder_create(const textmill_tokenizer* tokenizer,
                                                     textmill_text options, textmill_encoder** out,
                                                     textmill_error* error);

/* A second encoder, which cleans each text first and so always allocates. Its offsets point into
 * the raw text. */
TEXTMILL_API textmill_status textmill_encoder_with_cleaner(const textmill_encoder* encoder,
                                                           const textmill_cleaner* cleaner,
                                                           textmill_encoder** out,
                                                           textmill_error* error);

/* Gives "input_ids", "attention_mask" and what else the options ask for, as Encoder::EncodeBatch()
 * in encoder.h lists. `pairs`, the second text of each row, and `details` may be NULL.
 * Errors: TEXTMILL_INVALID_ARGUMENT, naming the row, for text that is not UTF-8. */
TEXTMILL_API textmill_status textmill_encode_batch(const textmill_encoder* encoder,
                                                   const textmill_texts* texts,
                                                   const textmill_texts* pairs,
                                                   const textmill_row_details* details,
                                                   const textmill_monitor* monitor,
                                                   textmill_batch** out, textmill_error* error);

/* As textmill_encode_batch(), but gives only "lengths": each row's tokens before it is cut. */
TEXTMILL_API textmill_status textmill_count_tokens(const textmill_encoder* encoder,
                                                   const textmill_texts* texts,
                                                   const textmill_texts* pairs,
                                                   const textmill_row_details* details,
                                                   const textmill_monitor* monitor,
                                                   textmill_batch** out, textmill_error* error);

/* Writes the ids of one text, never padded, to `ids`, and their number to `*count`. It allocates
 * nothing once the tokenizer's scratch memory has grown to fit the text.
 * Errors: TEXTMILL_INVALID_ARGUMENT for text that is not UTF-8; TEXTMILL_BUFFER_TOO_SMALL if there
 * are more ids than `capacity`, and then `*count` is the capacity that is needed. */
TEXTMILL_API textmill_status textmill_encode_into(const textmill_encoder* encoder,
                                                  textmill_text text, int32_t* ids, size_t capacity,
                                                  size_t* count, textmill_error* error);

TEXTMILL_API void textmill_encoder_free(textmill_encoder* encoder);

/* ---- Chunker: cuts documents to fit a token budget. Threads: shared. ---- */

/* Options: "chunk". */
TEXTMILL_API textmill_status textmill_chunker_create(const textmill_tokenizer* tokenizer,
                                                     textmill_text options, textmill_chunker** out,
                                                     textmill_error* error);

/* Gives a row for each chunk: the ragged "text", "ranges" (its start and end in its document),
 * "source_rows" and "lengths" (its tokens). Errors: TEXTMILL_INVALID_ARGUMENT, naming the row and
 * the byte, for text that is not UTF-8 or a character that is over the budget on its own. */
TEXTMILL_API textmill_status textmill_chunk_batch(const textmill_chunker* chunker,
                                                  const textmill_texts* texts,
                                                  const textmill_monitor* monitor,
                                                  textmill_batch** out, textmill_error* error);

TEXTMILL_API void textmill_chunker_free(textmill_chunker* chunker);

/* ---- Cleaner. Threads: shared. ---- */

/* Options: "clean". Errors: TEXTMILL_INVALID_ARGUMENT for a bad pattern. */
TEXTMILL_API textmill_status textmill_cleaner_create(textmill_text options, textmill_cleaner** out,
                                                     textmill_error* error);

/* The options with every step set, from which an equal cleaner can be built anywhere. */
TEXTMILL_API textmill_status textmill_cleaner_options(const textmill_cleaner* cleaner,
                                                      textmill_string* out, textmill_error* error);

/* Errors: TEXTMILL_INVALID_ARGUMENT for text that is not UTF-8. */
TEXTMILL_API textmill_status textmill_clean(const textmill_cleaner* cleaner, textmill_text text,
                                            textmill_string* out, textmill_error* error);

/* Gives the ragged field "text". Errors: as textmill_clean(), naming the row. */
TEXTMILL_API textmill_status textmill_clean_batch(const textmill_cleaner* cleaner,
                                                  const textmill_texts* texts,
                                                  const textmill_monitor* monitor,
                                                  textmill_batch** out, textmill_error* error);

TEXTMILL_API void textmill_cleaner_free(textmill_cleaner* cleaner);

/* ---- Dataset: where rows come from. Threads: shared. ---- */

/* `count` paths, glob patterns or prepared folders; "-" is standard input.
 * Errors: TEXTMILL_NOT_FOUND if one matches nothing. */
TEXTMILL_API textmill_status textmill_dataset_from_paths(const textmill_text* paths, size_t count,
                                                         textmill_dataset** out,
                                                         textmill_error* error);

/* A copy of a file's content. `name` stands for the file in messages and gives its format. */
TEXTMILL_API textmill_status textmill_dataset_from_bytes(textmill_text bytes, textmill_text name,
                                                         textmill_dataset** out,
                                                         textmill_error* error);

/* Record batches, which can be read once. Takes over `stream`, whether or not it succeeds. */
TEXTMILL_API textmill_status textmill_dataset_from_arrow(struct ArrowArrayStream* stream,
                                                         textmill_dataset** out,
                                                         textmill_error* error);

/* The names of the columns, as a JSON array. This uses up a pipe. Options: "read".
 * Errors: those of reading a file. */
TEXTMILL_API textmill_status textmill_dataset_columns(const textmill_dataset* dataset,
                                                      textmill_text options, textmill_string* out,
                                                      textmill_error* error);

TEXTMILL_API void textmill_dataset_free(textmill_dataset* dataset);

/* ---- Reader: one pass over the texts of a dataset, in constant memory. Threads: one. ---- */

/* Options: "reader". Errors: those of reading a file, and one that lists the columns if a named
 * column is missing. */
TEXTMILL_API textmill_status textmill_reader_open(const textmill_dataset* dataset,
                                                  textmill_text options, textmill_reader** out,
                                                  textmill_error* error);

/* The next rows as the ragged "text" and "source_rows". At the end `*out` is NULL.
 * Errors: those of reading a file, and one that names the place of a bad row. */
TEXTMILL_API textmill_status textmill_reader_next(textmill_reader* reader, textmill_batch** out,
                                                  textmill_error* error);

TEXTMILL_API textmill_status textmill_reader_progress(const textmill_reader* reader,
                                                      textmill_progress* out,
                                                      textmill_error* error);

TEXTMILL_API void textmill_reader_free(textmill_reader* reader);

/* ---- Loader: padded batches from a dataset or a prepared folder. Threads: shared. ---- */

/* `cleaner` may be NULL, and so may `tokenizer` for a prepared folder. To learn classes, shuffle,
 * sample or split, this reads the dataset through. Options: "loader". Errors: as a reader's. */
TEXTMILL_API textmill_status textmill_loader_create(const textmill_dataset* dataset,
                                                    const textmill_tokenizer* tokenizer,
                                                    const textmill_cleaner* cleaner,
                                                    textmill_text options,
                                                    const textmill_monitor* monitor,
                                                    textmill_loader** out, textmill_error* error);

/* A JSON object with "rows", "batches", "classes" and more, as Loader::InfoJson() in loader.h. */
TEXTMILL_API textmill_status textmill_loader_info(const textmill_loader* loader,
                                                  textmill_string* out, textmill_error* error);

/* Starts a pass, whose order depends on the seed and `epoch` alone. Errors: as a reader's. */
TEXTMILL_API textmill_status textmill_loader_start(const textmill_loader* loader, int64_t epoch,
                                                   textmill_epoch** out, textmill_error* error);

/* Starts the rest of the epoch that gave `state`, at any rank and world size. Errors: as a
 * reader's; TEXTMILL_INVALID_ARGUMENT if this loader has other rows, order or batches. */
TEXTMILL_API textmill_status textmill_loader_resume(const textmill_loader* loader,
                                                    textmill_text state, textmill_epoch** out,
                                                    textmill_error* error);

TEXTMILL_API void textmill_loader_free(textmill_loader* loader);

/* ---- Epoch: one pass over a loader's rows. Threads: one. ---- */

/* The next batch: an encoder's fields, "source_rows" and perhaps "labels". At the end `*out` is
 * NULL. Errors: as a reader's. After TEXTMILL_CANCELLED the epoch can go on. */
TEXTMILL_API textmill_status textmill_epoch_next(textmill_epoch* epoch,
                                                 const textmill_monitor* monitor,
                                                 textmill_batch** out, textmill_error* error);

/* How many batches this pass gives in all, or -1 if its rows are streamed. */
TEXTMILL_API textmill_status textmill_epoch_steps(const textmill_epoch* epoch, int64_t* out,
                                                  textmill_error* error);

/* Makes the batch numbered `step` in this pass, from 0, the next. Errors:
 * TEXTMILL_INVALID_ARGUMENT if a stream would have to go back. */
TEXTMILL_API textmill_status textmill_epoch_seek(textmill_epoch* epoch, int64_t step,
                                                 textmill_error* error);

/* A small JSON object from which textmill_loader_resume() goes on with the next batch. */
TEXTMILL_API textmill_status textmill_epoch_state(const textmill_epoch* epoch, textmill_string* out,
                                                  textmill_error* error);

TEXTMILL_API void textmill_epoch_free(textmill_epoch* epoch);

/* ---- Whole jobs. Threads: shared. ---- */

/* Cleans and tokenizes a dataset into `folder`, which appears whole or not at all, and gives a
 * JSON summary. `cleaner` may be NULL. Options: "prepare". Errors: as a reader's; those of writing
 * a file; TEXTMILL_ALREADY_EXISTS if `folder` holds anything but an earlier result. */
TEXTMILL_API textmill_status textmill_prepare(const textmill_dataset* dataset,
                                              const textmill_tokenizer* tokenizer,
                                              const textmill_cleaner* cleaner, textmill_text folder,
                                              textmill_text options,
                                              const textmill_monitor* monitor, textmill_string* out,
                                              textmill_error* error);

/* Splits rows as scikit-learn would split each class alone. `labels` holds the class of each row,
 * as any number. Gives three int64 vectors: the row numbers "train" and "test", by ascending class,
 * and "small_classes", which gave fewer test rows so as to keep one in train. Options: "split". */
TEXTMILL_API textmill_status textmill_stratified_split(textmill_int64s labels,
                                                       textmill_text options, textmill_batch** out,
                                                       textmill_error* error);

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif /* TEXTMILL_TEXTMILL_H_ */
