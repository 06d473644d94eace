/* The C ABI for Arabic diacritics: see docs/diacritics.md. The rules at the top of textmill.h hold
 * here too. A line that is not UTF-8 gives TEXTMILL_INVALID_ARGUMENT. Threads: shared. */
#ifndef TEXTMILL_DIACRITICS_C_H_
#define TEXTMILL_DIACRITICS_C_H_

#include "textmill/textmill.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct textmill_diacritics_encoder textmill_diacritics_encoder;

/* Gives the ragged field "text": the lines without their marks. */
TEXTMILL_API textmill_status textmill_diacritics_strip(const textmill_texts* lines,
                                                       textmill_batch** out, textmill_error* error);

/* Gives a row for each word: the ragged "text" and "letters", "ranges" (its start and end in its
 * line) and "source_rows". Options: "diacritics_words". */
TEXTMILL_API textmill_status textmill_diacritics_split_words(const textmill_texts* lines,
                                                             textmill_text options,
                                                             textmill_batch** out,
                                                             textmill_error* error);

/* `tokenizer` may be NULL; there are then no subword arrays. Options: "diacritics". */
TEXTMILL_API textmill_status textmill_diacritics_encoder_create(const textmill_tokenizer* tokenizer,
                                                                textmill_text options,
                                                                textmill_diacritics_encoder** out,
                                                                textmill_error* error);

/* The options with the preset's values and the tables filled in. */
TEXTMILL_API textmill_status textmill_diacritics_encoder_options(
    const textmill_diacritics_encoder* encoder, textmill_string* out, textmill_error* error);

/* Gives a row for each window: the arrays that the options ask for, "source_rows" and
 * "first_words". */
TEXTMILL_API textmill_status textmill_diacritics_encode(const textmill_diacritics_encoder* encoder,
                                                        const textmill_texts* lines,
                                                        const textmill_monitor* monitor,
                                                        textmill_batch** out,
                                                        textmill_error* error);

/* Gives the ragged field "text": the lines that were encoded, with the predicted marks.
 * `predictions` are classes, three heads or logits. `mask`, which may be NULL, has 0 for the
 * letters to leave bare. Options: "diacritics_restore". Errors: TEXTMILL_INVALID_ARGUMENT if the
 * predictions do not fit the lines. */
TEXTMILL_API textmill_status textmill_diacritics_restore(
    const textmill_diacritics_encoder* encoder, const textmill_texts* lines,
    const textmill_tensor* predictions, const textmill_tensor* mask, textmill_text options,
    const textmill_monitor* monitor, textmill_batch** out, textmill_error* error);

TEXTMILL_API void textmill_diacritics_encoder_free(textmill_diacritics_encoder* encoder);

/* A JSON object, as Scores::ToJson() in diacritics_score.h. Options: "diacritics_score".
 * Errors: TEXTMILL_INVALID_ARGUMENT, naming the line and the place, if the letters differ. */
TEXTMILL_API textmill_status textmill_diacritics_score(const textmill_texts* gold,
                                                       const textmill_texts* predicted,
                                                       textmill_text options,
                                                       const textmill_monitor* monitor,
                                                       textmill_string* out, textmill_error* error);

/* Reads a corpus through, and serves its windows as the encoder's batches.
 * Options: "diacritics_loader". Errors: as a reader's. */
TEXTMILL_API textmill_status textmill_diacritics_loader_create(
    const textmill_dataset* dataset, const textmill_diacritics_encoder* encoder,
    textmill_text options, const textmill_monitor* monitor, textmill_loader** out,
    textmill_error* error);

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif /* TEXTMILL_DIACRITICS_C_H_ */
