#include "batch.h"
#include "boundary.h"
#include "handles.h"
#include "textmill/charlm_batcher.h"
#include "textmill/charlm_c.h"
#include "texts.h"

using namespace textmill;
using namespace textmill::capi;
using charlm::Batcher;
using charlm::Corpus;
using charlm::Predictions;
using charlm::Vocabulary;

struct textmill_corpus : HandleOf<HandleKind::kCorpus> {
  Corpus value;
};

struct textmill_vocabulary : HandleOf<HandleKind::kVocabulary> {
  Vocabulary value;
};

struct textmill_batcher : HandleOf<HandleKind::kBatcher> {
  Batcher value;
};

struct textmill_predictions : HandleOf<HandleKind::kPredictions> {
  Predictions value;
};

textmill_status textmill_corpus_load(const textmill_text* paths, size_t count,
                                     textmill_text options, const textmill_monitor* monitor,
                                     textmill_corpus** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Corpus> {
    TEXTMILL_ASSIGN_OR_RETURN(const Strings patterns, PathsOf(paths, count));
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::CorpusOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    return Corpus::Load(patterns, parsed, watch);
  });
}

textmill_status textmill_corpus_from_bytes(textmill_text bytes, textmill_text name,
                                           textmill_text options, textmill_corpus** out,
                                           textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Corpus> {
    TEXTMILL_REQUIRE(bytes);
    TEXTMILL_REQUIRE(name);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::CorpusOptions>(options));
    return Corpus::FromBytes(std::string(View(bytes)), std::string(View(name)), parsed);
  });
}

textmill_status textmill_corpus_from_sentences(const textmill_texts* words,
                                               const textmill_texts* tags,
                                               textmill_int64s sentence_splits,
                                               textmill_int64s document_starts,
                                               textmill_int64s ranges, textmill_corpus** out,
                                               textmill_error* error) {
  const StreamReleaser word_stream(words), tag_stream(tags);
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Corpus> {
    TEXTMILL_REQUIRE(sentence_splits);
    TEXTMILL_REQUIRE(document_starts);
    TEXTMILL_REQUIRE(ranges);
    CheckedTexts checked_words, checked_tags;
    if (words != nullptr) {
      TEXTMILL_ASSIGN_OR_RETURN(checked_words, CheckTexts(words, "words"));
    }
    if (tags != nullptr) {
      TEXTMILL_ASSIGN_OR_RETURN(checked_tags, CheckTexts(tags, "tags"));
    }
    return Corpus::FromSentences({words ? std::optional(checked_words.column) : std::nullopt,
                                  checked_tags.column, View(sentence_splits), View(document_starts),
                                  View(ranges)});
  });
}

textmill_status textmill_corpus_from_texts(const textmill_texts* texts, textmill_text options,
                                           textmill_corpus** out, textmill_error* error) {
  const StreamReleaser stream(texts);
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Corpus> {
    TEXTMILL_ASSIGN_OR_RETURN(const CheckedTexts checked, CheckTexts(texts, "texts"));
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::WordOptions>(options));
    return Corpus::FromTexts(checked.column, parsed);
  });
}

textmill_status textmill_corpus_info(const textmill_corpus* corpus, textmill_string* out,
                                     textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(corpus);
    return corpus->value.InfoJson();
  });
}

textmill_status textmill_corpus_tokens(const textmill_corpus* corpus, int64_t begin, int64_t end,
                                       textmill_batch** out, textmill_error* error) {
  return GiveBatch(out, error, [&]() -> MaybeBatch {
    TEXTMILL_REQUIRE(corpus);
    return corpus->value.Tokens(begin, end);
  });
}

textmill_status textmill_corpus_write(const textmill_corpus* corpus, textmill_text options,
                                      textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(corpus);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::WriteOptions>(options));
    return corpus->value.Write(parsed);
  });
}

textmill_status textmill_corpus_validate(const textmill_corpus* corpus, textmill_text options,
                                         textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(corpus);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::ValidateTagOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const auto result, charlm::Validate(corpus->value, parsed));
    return result.ToJson();
  });
}

textmill_status textmill_corpus_convert(const textmill_corpus* corpus, textmill_text options,
                                        textmill_corpus** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Corpus> {
    TEXTMILL_REQUIRE(corpus);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::TagOptions>(options));
    return charlm::Convert(corpus->value, parsed);
  });
}

textmill_status textmill_corpus_merge(const textmill_corpus* const* corpora, size_t count,
                                      textmill_text options, textmill_corpus** out,
                                      textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Corpus> {
    TEXTMILL_ASSIGN_OR_RETURN(const std::span given, CheckedSpan(corpora, count, "corpora"));
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::TagOptions>(options));
    std::vector<Corpus> values;
    for (const textmill_corpus* corpus : given) {
      TEXTMILL_REQUIRE(corpus);
      values.push_back(corpus->value);
    }
    return charlm::Merge(values, parsed);
  });
}

textmill_status textmill_corpus_spans(const textmill_corpus* corpus, textmill_text options,
                                      textmill_batch** out, textmill_error* error) {
  return GiveBatch(out, error, [&]() -> MaybeBatch {
    TEXTMILL_REQUIRE(corpus);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::EntityOptions>(options));
    return charlm::Spans(corpus->value, parsed);
  });
}

textmill_status textmill_corpus_score(const textmill_corpus* gold, const textmill_corpus* predicted,
                                      textmill_text options, textmill_string* out,
                                      textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(gold);
    TEXTMILL_REQUIRE(predicted);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::ScoreOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const auto scores,
                              charlm::Score(gold->value, predicted->value, parsed));
    return scores.ToJson();
  });
}

void textmill_corpus_free(textmill_corpus* corpus) { FreeHandle(corpus); }

textmill_status textmill_vocabulary_load(textmill_text path, textmill_text options,
                                         textmill_vocabulary** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Vocabulary> {
    TEXTMILL_REQUIRE(path);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::VocabularyOptions>(options));
    return Vocabulary::Load(std::string(View(path)), parsed);
  });
}

textmill_status textmill_vocabulary_from_bytes(textmill_text bytes, textmill_text options,
                                               textmill_vocabulary** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Vocabulary> {
    TEXTMILL_REQUIRE(bytes);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::VocabularyOptions>(options));
    return Vocabulary::FromBytes(std::string(View(bytes)), parsed);
  });
}

textmill_status textmill_vocabulary_to_json(const textmill_vocabulary* vocabulary,
                                            textmill_string* out, textmill_error* error) {
  return GiveString(out, error, [&]() -> absl::StatusOr<std::string> {
    TEXTMILL_REQUIRE(vocabulary);
    return vocabulary->value.ToJson();
  });
}

textmill_status textmill_vocabulary_save(const textmill_vocabulary* vocabulary, textmill_text path,
                                         textmill_error* error) {
  return Guard(error, [&]() -> absl::Status {
    TEXTMILL_REQUIRE(vocabulary);
    TEXTMILL_REQUIRE(path);
    return vocabulary->value.Save(std::string(View(path)));
  });
}

void textmill_vocabulary_free(textmill_vocabulary* vocabulary) { FreeHandle(vocabulary); }

textmill_status textmill_batcher_create(const textmill_corpus* corpus,
                                        const textmill_vocabulary* vocabulary,
                                        const textmill_vocabulary* charlm,
                                        const textmill_vocabulary* pretrain,
                                        const textmill_tokenizer* tokenizer, textmill_text options,
                                        const textmill_monitor* monitor, textmill_batcher** out,
                                        textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Batcher> {
    TEXTMILL_REQUIRE(corpus);
    TEXTMILL_REQUIRE_IF_GIVEN(vocabulary);
    TEXTMILL_REQUIRE_IF_GIVEN(charlm);
    TEXTMILL_REQUIRE_IF_GIVEN(pretrain);
    TEXTMILL_REQUIRE_IF_GIVEN(tokenizer);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::BatcherOptions>(options));
    TEXTMILL_ASSIGN_OR_RETURN(const Monitor watch, MonitorOf(monitor));
    return Batcher::Create(corpus->value, parsed,
                           {OptionalValue(vocabulary), OptionalValue(charlm),
                            OptionalValue(pretrain), OptionalValue(tokenizer)},
                           watch);
  });
}

textmill_status textmill_batcher_loader(const textmill_batcher* batcher, textmill_loader** out,
                                        textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Loader> {
    TEXTMILL_REQUIRE(batcher);
    return batcher->value.loader();
  });
}

textmill_status textmill_batcher_vocabulary(const textmill_batcher* batcher,
                                            textmill_vocabulary** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Vocabulary> {
    TEXTMILL_REQUIRE(batcher);
    return batcher->value.vocabulary();
  });
}

void textmill_batcher_free(textmill_batcher* batcher) { FreeHandle(batcher); }

textmill_status textmill_invert_order(textmill_int64s order, textmill_batch** out,
                                      textmill_error* error) {
  return GiveBatch(out, error, [&]() -> MaybeBatch {
    TEXTMILL_REQUIRE(order);
    TEXTMILL_ASSIGN_OR_RETURN(const std::vector<int64_t> inverse, charlm::InvertOrder(View(order)));
    Buffer<int64_t> places;
    places.append(inverse);
    Batch batch(order.size);
    batch.Add(Field::Of("places", std::move(places)));
    return batch;
  });
}

textmill_status textmill_predictions_create(const textmill_batcher* batcher, textmill_text options,
                                            textmill_predictions** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Predictions> {
    TEXTMILL_REQUIRE(batcher);
    TEXTMILL_ASSIGN_OR_RETURN(const auto parsed, ParseOptions<charlm::PredictionOptions>(options));
    return Predictions::Create(batcher->value, parsed);
  });
}

textmill_status textmill_predictions_add_ids(textmill_predictions* predictions,
                                             textmill_int64s source_rows,
                                             textmill_int64s first_pieces, textmill_int64s ids,
                                             textmill_error* error) {
  return Guard(error, [&]() -> absl::Status {
    TEXTMILL_REQUIRE(predictions);
    TEXTMILL_REQUIRE(source_rows);
    TEXTMILL_REQUIRE(first_pieces);
    TEXTMILL_REQUIRE(ids);
    return predictions->value.Add({View(source_rows), View(first_pieces), View(ids)});
  });
}

textmill_status textmill_predictions_add_logits(textmill_predictions* predictions,
                                                textmill_int64s source_rows,
                                                textmill_int64s first_pieces, const float* logits,
                                                size_t count, int64_t classes,
                                                textmill_error* error) {
  return Guard(error, [&]() -> absl::Status {
    TEXTMILL_REQUIRE(predictions);
    TEXTMILL_REQUIRE(source_rows);
    TEXTMILL_REQUIRE(first_pieces);
    TEXTMILL_ASSIGN_OR_RETURN(const std::span values, CheckedSpan(logits, count, "logits"));
    return predictions->value.Add({View(source_rows), View(first_pieces), {}, values, classes});
  });
}

textmill_status textmill_predictions_corpus(const textmill_predictions* predictions,
                                            textmill_corpus** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Corpus> {
    TEXTMILL_REQUIRE(predictions);
    return predictions->value.ToCorpus();
  });
}

void textmill_predictions_free(textmill_predictions* predictions) { FreeHandle(predictions); }
