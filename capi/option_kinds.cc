#include "option_kinds.h"

#include "boundary.h"
#include "core/json_writer.h"
#include "split_options.h"
#include "textmill/charlm_batcher.h"
#include "textmill/chunker.h"
#include "textmill/diacritics_loader.h"
#include "textmill/evaluate.h"
#include "textmill/loader.h"
#include "textmill/prepare.h"
#include "textmill/profile.h"
#include "textmill/reader.h"
#include "textmill/sentencepiece.h"

namespace textmill::capi {

void ForEachOptionKind(absl::FunctionRef<void(const OptionKind&)> visit) {
  const auto kind = [&](std::string_view name, auto defaults, std::string_view purpose) {
    visit({name, purpose, OptionSet(&defaults)});
  };
  kind("tokenizer", TokenizerOptions(), "For loading a tokenizer.");
  kind("encode", EncodeOptions(), "For turning text into ids.");
  kind("decode", DecodeOptions(), "For turning ids into text.");
  kind("chunk", ChunkOptions(), "For cutting documents to fit a token budget.");
  kind("clean", CleanOptions(), "For a cleaner.");
  kind("read", ReadOptions(), "For the layout of a dataset's files.");
  kind("reader", ReaderOptions(), "For reading the texts of a dataset.");
  kind("prepare", PrepareOptions(), "For writing a prepared folder.");
  kind("loader", LoaderOptions(), "For serving batches.");
  kind("split", SplitOptions(), "For a stratified split of labels that are in memory.");
  kind("profile", ProfileOptions(), "For profiling a dataset.");
  kind("report", ReportOptions(), "For the report of a profile.");
  kind("train", sentencepiece::TrainOptions(), "For training a SentencePiece model.");
  kind("evaluate", EvaluateOptions(), "For evaluating a model, or scoring its outputs.");
  kind("score", ScoreOptions(), "For scoring the predictions in a dataset.");
  kind("diacritics", diacritics::EncoderOptions(), "For the arrays of an Arabic diacritizer.");
  kind("diacritics_words", diacritics::WordOptions(), "For splitting Arabic text into words.");
  kind("diacritics_restore", diacritics::RestoreOptions(), "For putting predicted marks on text.");
  kind("diacritics_score", diacritics::ScoreOptions(), "For scoring predicted marks.");
  kind("diacritics_loader", diacritics::CorpusOptions(),
       "For serving an Arabic corpus in batches.");
  kind("ner_corpus", charlm::CorpusOptions(), "For reading tagged sentences.");
  kind("ner_words", charlm::WordOptions(), "For splitting plain text into a tagger's words.");
  kind("ner_write", charlm::WriteOptions(), "For writing tagged sentences.");
  kind("ner_validate", charlm::ValidateTagOptions(), "For checking tags.");
  kind("ner_tags", charlm::TagOptions(), "For converting and merging tags.");
  kind("ner_entities", charlm::EntityOptions(), "For listing entities.");
  kind("ner_score", charlm::ScoreOptions(), "For scoring predicted tags.");
  kind("ner_vocabulary", charlm::VocabularyOptions(), "For loading a tagger's vocabulary.");
  kind("ner_batcher", charlm::BatcherOptions(), "For serving a tagger's batches.");
  kind("ner_predictions", charlm::PredictionOptions(), "For gathering a tagger's output.");
}

std::string OptionSchemas() {
  JsonWriter json;
  json.BeginObject();
  ForEachOptionKind(
      [&](const OptionKind& kind) { json.Key(kind.name).Raw(kind.defaults.Schema()); });
  return json.EndObject().Finish();
}

}  // namespace textmill::capi

textmill_status textmill_option_schemas(textmill_string* out, textmill_error* error) {
  return textmill::capi::GiveString(out, error, [] { return textmill::capi::OptionSchemas(); });
}
