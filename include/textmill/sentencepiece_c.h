/* The C ABI of textmill::sentencepiece, a library apart: see docs/sentencepiece.md. The rules at
 * the top of textmill.h hold here too. Threads: shared. */
#ifndef TEXTMILL_SENTENCEPIECE_C_H_
#define TEXTMILL_SENTENCEPIECE_C_H_

#include "textmill/textmill.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As textmill_tokenizer_load(), for all that it reads and also for word models, char models and
 * models with treat_whitespace_as_suffix. The tokenizer is an ordinary one. */
TEXTMILL_API textmill_status textmill_sentencepiece_load(textmill_text path, textmill_text options,
                                                         textmill_tokenizer** out,
                                                         textmill_error* error);

/* Likewise, as textmill_tokenizer_from_bytes(). */
TEXTMILL_API textmill_status textmill_sentencepiece_from_bytes(textmill_text bytes,
                                                               textmill_text options,
                                                               textmill_tokenizer** out,
                                                               textmill_error* error);

/* Trains a model in a forked process and writes it to `path`, whole or not at all. Gives a JSON
 * summary: "vocab_size", "rows", "bytes", "rows_bad" and "rows_repaired". Options: "train".
 * Errors: as a reader's; those of writing a file; TEXTMILL_INVALID_ARGUMENT for a vocabulary size
 * that the text does not allow; TEXTMILL_ALREADY_EXISTS if `path` holds anything but a model. */
TEXTMILL_API textmill_status textmill_sentencepiece_train(const textmill_dataset* dataset,
                                                          textmill_text path, textmill_text options,
                                                          const textmill_monitor* monitor,
                                                          textmill_string* out,
                                                          textmill_error* error);

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif /* TEXTMILL_SENTENCEPIECE_C_H_ */
