/* The C ABI of evaluation: see docs/evaluation.md, which lists the keys of the JSON that each
 * function gives. The rules at the top of textmill.h hold here too. Threads: shared. */
#ifndef TEXTMILL_EVALUATE_C_H_
#define TEXTMILL_EVALUATE_C_H_

#include "textmill/textmill.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The tensors here hold int32, int64, float32 or float64. Rank 0 stands for a vector. */

/* Where a model leaves its answer. It lasts for one call of the model. Threads: one. */
typedef struct textmill_logits textmill_logits;

/* Copies rows x num_labels logits, or a vector with a class id or a number for each row. */
TEXTMILL_API textmill_status textmill_logits_set(textmill_logits* logits,
                                                 const textmill_tensor* values,
                                                 textmill_error* error);

/* `call` owns `batch`, and must free it whether or not it succeeds. It answers through
 * textmill_logits_set(), or fails with a message in `error`, which is never NULL. */
typedef struct textmill_model {
  textmill_status (*call)(void* context, textmill_batch* batch, textmill_logits* logits,
                          textmill_error* error);
  void* context;
} textmill_model;

/* Calls `model` on this thread with each batch of epoch 0. Options: "evaluate".
 * Errors: the model's own status and message; a loader's; TEXTMILL_INVALID_ARGUMENT, naming the
 * batch, for logits of the wrong shape or with NaN. */
TEXTMILL_API textmill_status textmill_evaluate(const textmill_model* model,
                                               const textmill_loader* loader, textmill_text options,
                                               const textmill_monitor* monitor,
                                               textmill_string* out, textmill_error* error);

/* Scores what a model gave against a vector of class ids or numbers. Options: "evaluate". */
TEXTMILL_API textmill_status textmill_score(const textmill_tensor* labels,
                                            const textmill_tensor* predictions,
                                            textmill_text options, textmill_string* out,
                                            textmill_error* error);

/* The labels are in `gold`, row for row, or if that is NULL beside the predictions.
 * Options: "score". Errors: as a reader's. */
TEXTMILL_API textmill_status textmill_score_dataset(const textmill_dataset* predictions,
                                                    const textmill_dataset* gold,
                                                    textmill_text options,
                                                    const textmill_monitor* monitor,
                                                    textmill_string* out, textmill_error* error);

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif /* TEXTMILL_EVALUATE_C_H_ */
