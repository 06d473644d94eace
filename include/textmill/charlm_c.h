/* The C ABI for NER: see docs/ner.md. The rules at the top of textmill.h hold here too, and the C++
 * headers charlm_*.h list each result's fields. Threads: shared. */
#ifndef TEXTMILL_CHARLM_C_H_
#define TEXTMILL_CHARLM_C_H_

#include "textmill/textmill.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct textmill_corpus textmill_corpus;
typedef struct textmill_vocabulary textmill_vocabulary;
typedef struct textmill_batcher textmill_batcher;
typedef struct textmill_predictions textmill_predictions;

/* ---- Corpus: sentences of tokens, each with a tag in every layer. ---- */

/* `count` paths or glob patterns; "-" is standard input. Options: "ner_corpus".
 * Errors: those of reading a file, and one that names a malformed line. */
TEXTMILL_API textmill_status textmill_corpus_load(const textmill_text* paths, size_t count,
                                                  textmill_text options,
                                                  const textmill_monitor* monitor,
                                                  textmill_corpus** out, textmill_error* error);

/* As textmill_corpus_load(), from a file's content. `name` stands for the file in messages. */
TEXTMILL_API textmill_status textmill_corpus_from_bytes(textmill_text bytes, textmill_text name,
                                                        textmill_text options,
                                                        textmill_corpus** out,
                                                        textmill_error* error);

/* Sentence i has the tokens from sentence_splits[i] up to sentence_splits[i + 1]. `tags` has each
 * token's tag in each layer. Either of `words` and `tags` may be NULL. The last two may be empty:
 * the first sentence of each document, and each token's start and end in its raw text. */
TEXTMILL_API textmill_status textmill_corpus_from_sentences(
    const textmill_texts* words, const textmill_texts* tags, textmill_int64s sentence_splits,
    textmill_int64s document_starts, textmill_int64s ranges, textmill_corpus** out,
    textmill_error* error);

/* An untagged sentence of each text, whose words keep their places in it. Options: "ner_words". */
TEXTMILL_API textmill_status textmill_corpus_from_texts(const textmill_texts* texts,
                                                        textmill_text options,
                                                        textmill_corpus** out,
                                                        textmill_error* error);

/* A JSON object: "sentences", "tokens", "layers", "document_starts" and "counters". */
TEXTMILL_API textmill_status textmill_corpus_info(const textmill_corpus* corpus,
                                                  textmill_string* out, textmill_error* error);

/* A row for each token of sentences [begin, end): "words", "tags_0" and so on. */
TEXTMILL_API textmill_status textmill_corpus_tokens(const textmill_corpus* corpus, int64_t begin,
                                                    int64_t end, textmill_batch** out,
                                                    textmill_error* error);

/* The content of a file. Options: "ner_write". */
TEXTMILL_API textmill_status textmill_corpus_write(const textmill_corpus* corpus,
                                                   textmill_text options, textmill_string* out,
                                                   textmill_error* error);

/* A JSON object: "problem_count", "problems" and "layers". Options: "ner_validate". */
TEXTMILL_API textmill_status textmill_corpus_validate(const textmill_corpus* corpus,
                                                      textmill_text options, textmill_string* out,
                                                      textmill_error* error);

/* The same sentences with their tags in another scheme. Options: "ner_tags".
 * Errors: TEXTMILL_INVALID_ARGUMENT, naming the place, for a tag that is out of place. */
TEXTMILL_API textmill_status textmill_corpus_convert(const textmill_corpus* corpus,
                                                     textmill_text options, textmill_corpus** out,
                                                     textmill_error* error);

/* The entities of the first corpus, and those of later ones that overlap none. Options: "ner_tags".
 */
TEXTMILL_API textmill_status textmill_corpus_merge(const textmill_corpus* const* corpora,
                                                   size_t count, textmill_text options,
                                                   textmill_corpus** out, textmill_error* error);

/* A row for each entity: "source_rows", "first", "last", "types", "text" and perhaps "ranges".
 * Options: "ner_entities". */
TEXTMILL_API textmill_status textmill_corpus_spans(const textmill_corpus* corpus,
                                                   textmill_text options, textmill_batch** out,
                                                   textmill_error* error);

/* A JSON object: "precision", "recall", "f1", "types", "tokens" and more. Options: "ner_score".
 * Errors: TEXTMILL_INVALID_ARGUMENT, naming the place, if the two differ in their sentences. */
TEXTMILL_API textmill_status textmill_corpus_score(const textmill_corpus* gold,
                                                   const textmill_corpus* predicted,
                                                   textmill_text options, textmill_string* out,
                                                   textmill_error* error);

TEXTMILL_API void textmill_corpus_free(textmill_corpus* corpus);

/* ---- Vocabulary: a tagger's characters, words and tags. ---- */

/* A saved vocabulary, a .pt file of Stanza's or text vectors. Nothing in the file is executed.
 * Options: "ner_vocabulary". Errors: those of reading a file; TEXTMILL_DATA_LOSS if it is damaged;
 * TEXTMILL_INVALID_ARGUMENT if it names anything unexpected or is over a limit. */
TEXTMILL_API textmill_status textmill_vocabulary_load(textmill_text path, textmill_text options,
                                                      textmill_vocabulary** out,
                                                      textmill_error* error);
TEXTMILL_API textmill_status textmill_vocabulary_from_bytes(textmill_text bytes,
                                                            textmill_text options,
                                                            textmill_vocabulary** out,
                                                            textmill_error* error);

/* Each table's entries in the order of their ids, as textmill_vocabulary_save() writes them. */
TEXTMILL_API textmill_status textmill_vocabulary_to_json(const textmill_vocabulary* vocabulary,
                                                         textmill_string* out,
                                                         textmill_error* error);

/* Errors: those of writing a file; TEXTMILL_ALREADY_EXISTS if `path` holds another kind of file. */
TEXTMILL_API textmill_status textmill_vocabulary_save(const textmill_vocabulary* vocabulary,
                                                      textmill_text path, textmill_error* error);

TEXTMILL_API void textmill_vocabulary_free(textmill_vocabulary* vocabulary);

/* ---- Batcher: serves a corpus to a tagger. ---- */

/* The four after `corpus` may each be NULL. Without `vocabulary`, one is built from the corpus,
 * with the characters of `charlm` and the words of `pretrain`. Options: "ner_batcher".
 * Errors: TEXTMILL_INVALID_ARGUMENT, naming the place, for a tag that is ill-formed or unknown. */
TEXTMILL_API textmill_status textmill_batcher_create(
    const textmill_corpus* corpus, const textmill_vocabulary* vocabulary,
    const textmill_vocabulary* charlm, const textmill_vocabulary* pretrain,
    const textmill_tokenizer* tokenizer, textmill_text options, const textmill_monitor* monitor,
    textmill_batcher** out, textmill_error* error);

/* Its info also has "labels", "long_sentences" and "warnings". */
TEXTMILL_API textmill_status textmill_batcher_loader(const textmill_batcher* batcher,
                                                     textmill_loader** out, textmill_error* error);

TEXTMILL_API textmill_status textmill_batcher_vocabulary(const textmill_batcher* batcher,
                                                         textmill_vocabulary** out,
                                                         textmill_error* error);

TEXTMILL_API void textmill_batcher_free(textmill_batcher* batcher);

/* For an `order` such as "orig_idx", gives "places": where each earlier position is now. */
TEXTMILL_API textmill_status textmill_invert_order(textmill_int64s order, textmill_batch** out,
                                                   textmill_error* error);

/* ---- Predictions: gathers a model's output for batches in any order. ---- */

/* Options: "ner_predictions". */
TEXTMILL_API textmill_status textmill_predictions_create(const textmill_batcher* batcher,
                                                         textmill_text options,
                                                         textmill_predictions** out,
                                                         textmill_error* error);

/* `source_rows` is the batch's field. If `first_pieces` is too, `ids` has a label for each subword.
 * If it is empty, `ids` has a tag of the vocabulary for each word, padded or end to end.
 * After an error, nothing was added. */
TEXTMILL_API textmill_status textmill_predictions_add_ids(textmill_predictions* predictions,
                                                          textmill_int64s source_rows,
                                                          textmill_int64s first_pieces,
                                                          textmill_int64s ids,
                                                          textmill_error* error);

/* As textmill_predictions_add_ids(), with `count` logits in all, `classes` for each id. */
TEXTMILL_API textmill_status textmill_predictions_add_logits(
    textmill_predictions* predictions, textmill_int64s source_rows, textmill_int64s first_pieces,
    const float* logits, size_t count, int64_t classes, textmill_error* error);

/* The batcher's corpus with the predicted tags. A sentence that got none is all O. */
TEXTMILL_API textmill_status textmill_predictions_corpus(const textmill_predictions* predictions,
                                                         textmill_corpus** out,
                                                         textmill_error* error);

TEXTMILL_API void textmill_predictions_free(textmill_predictions* predictions);

#ifdef __cplusplus
} /* extern "C" */
#endif

#endif /* TEXTMILL_CHARLM_C_H_ */
