/* The profiler's C ABI: see docs/profiling.md. The rules at the top of textmill.h hold here too.
 * Threads: shared. */
#ifndef TEXTMILL_PROFILE_C_H_
#define TEXTMILL_PROFILE_C_H_

#include "textmill/textmill.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The statistics of every column of a dataset. */
typedef struct textmill_profile textmill_profile;

/* Reads a dataset through. The next three may each be NULL. `against`, another split to look for
 * the same rows in, and `tokenizer` ask for findings. Findings take a pass of their own, so if
 * `dataset` can be read only once, `again` must give its rows a second time. Options: "profile".
 * Errors: as a reader's. */
TEXTMILL_API textmill_status textmill_profile_create(
    const textmill_dataset* dataset, const textmill_dataset* against,
    const textmill_tokenizer* tokenizer, const textmill_dataset* again, textmill_text options,
    const textmill_monitor* monitor, textmill_profile** out, textmill_error* error);

/* The profile that the rows of one or more shards would give together, without findings. */
TEXTMILL_API textmill_status textmill_profile_merge(const textmill_profile* const* shards,
                                                    size_t count, textmill_profile** out,
                                                    textmill_error* error);

/* The report as JSON, terminal text or an HTML page. Options: "report". */
TEXTMILL_API textmill_status textmill_profile_report(const textmill_profile* profile,
                                                     textmill_text options, textmill_string* out,
                                                     textmill_error* error);

/* Writes the statistics, not the findings, whole or not at all.
 * Errors: those of writing a file; TEXTMILL_ALREADY_EXISTS if `path` holds anything but a saved
 * profile. */
TEXTMILL_API textmill_status textmill_profile_save(const textmill_profile* profile,
                                                   textmill_text path, textmill_error* error);

/* What textmill_profile_save() would write. */
TEXTMILL_API textmill_status textmill_profile_to_bytes(const textmill_profile* profile,
                                                       textmill_string* out, textmill_error* error);

/* Open what was saved. Errors: those of reading a file; TEXTMILL_DATA_LOSS if it is damaged. */
TEXTMILL_API textmill_status textmill_profile_load(textmill_text path, textmill_profile** out,
                                                   textmill_error* error);
TEXTMILL_API textmill_status textmill_profile_from_bytes(textmill_text bytes,
                                                         textmill_profile** out,
                                                         textmill_error* error);

TEXTMILL_API void textmill_profile_free(textmill_profile* profile);

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif /* TEXTMILL_PROFILE_C_H_ */
