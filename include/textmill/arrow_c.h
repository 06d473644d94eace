/* The C ABI of textmill::arrow, a library apart: see docs/reading.md. The rules at the top of
 * textmill.h hold here too. Threads: shared. */
#ifndef TEXTMILL_ARROW_C_H_
#define TEXTMILL_ARROW_C_H_

#include "textmill/textmill.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As textmill_dataset_from_paths(), for all that it reads and also for Parquet and for Arrow IPC
 * streams and files. The dataset is an ordinary one. */
TEXTMILL_API textmill_status textmill_arrow_from_paths(const textmill_text* paths, size_t count,
                                                       textmill_dataset** out,
                                                       textmill_error* error);

/* Likewise, as textmill_dataset_from_bytes(). */
TEXTMILL_API textmill_status textmill_arrow_from_bytes(textmill_text bytes, textmill_text name,
                                                       textmill_dataset** out,
                                                       textmill_error* error);

/* Writes the rows that textmill_prepare() left in the folder `prepared` to the folder `out`, whole
 * or not at all, as one Parquet file for each split.
 * Errors: a loader's; those of writing a file; TEXTMILL_ALREADY_EXISTS if `out` holds anything but
 * an earlier result. */
TEXTMILL_API textmill_status textmill_arrow_write_parquet(textmill_text prepared, textmill_text out,
                                                          const textmill_monitor* monitor,
                                                          textmill_error* error);

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif /* TEXTMILL_ARROW_C_H_ */
