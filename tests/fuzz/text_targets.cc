// The encoders of text, against their plain references.
#include "clean/plain_cleaner.h"
#include "fuzz/target.h"
#include "support/testing.h"
#include "textmill/diacritics.h"
#include "textmill/diacritics_score.h"
#include "tokenize/toy_tokenizers.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

Strings TextSamples() {
  std::mt19937 random(3);
  return {RandomText(random, 40), RandomMarkup(random, 40), "كَتَبَ الـوَلَدُ، ﻻّ أ (a)"};
}

void EncodeText(size_t model, std::string_view data) {
  static const std::vector<std::pair<Tokenizer, Tokenizer>> tokenizers = [] {
    std::vector<std::pair<Tokenizer, Tokenizer>> both;
    for (const ToyModel& toy : ToyModels()) {
      both.emplace_back(Must(Tokenizer::FromBytes(toy.file)), Uncut(toy.file));
    }
    return both;
  }();
  const auto& [quick, plain] = tokenizers[model];
  const Strings rows = {ReplaceInvalidUtf8(data)};
  const EncodeOptions options{.padding = Padding::kNone, .offsets = true};
  const Batch expected = EncodeRows(plain, options, rows);
  const Batch got = EncodeRows(quick, options, rows);
  for (const char* field : {"input_ids", "offset_mapping", "word_ids"}) {
    Require(RowsOf(got, field) == RowsOf(expected, field), field);
  }
  Require(RowsOf(EncodeRows(quick, {.padding = Padding::kNone}, rows), "input_ids") ==
              RowsOf(expected, "input_ids"),
          "ids without offsets");
}

void CleanText(size_t, std::string_view data) {
  static const Cleaner ascii = Must(Cleaner::Create({.preset = CleanPreset::kAscii}));
  static const Cleaner everything = Must(Cleaner::Create(Must(OptionsFromJson<CleanOptions>(
      R"({"strip_tags": true, "normalize": "nfkc", "strip_accents": true, "emails": "replace",
          "numbers": "replace", "stopwords": true, "alignment": true})"))));
  const Strings rows = {ReplaceInvalidUtf8(data)};
  Require(Must(ascii.Clean(rows[0])) == PlainAscii(rows[0], *ascii.options().stopword_list),
          "the ascii preset");
  Require(Must(everything.CleanBatch(rows)).Texts()[0] == Must(everything.Clean(rows[0])),
          "alignment changes no text");
}

void EncodeArabic(size_t variant, std::string_view data) {
  const char* const options[] = {R"({"max_words": 3, "stride": 2, "max_letters": 4})",
                                 R"({"max_tokens": 6, "narrow": true})",
                                 R"({"layout": "flat", "max_characters": 7})"};
  static const Tokenizer tokenizer = Must(Tokenizer::FromBytes(ToyVocabulary()));
  const diacritics::Encoder encoder = Must(diacritics::Encoder::Create(
      variant == 2 ? std::nullopt : std::optional(tokenizer),
      Must(OptionsFromJson<diacritics::EncoderOptions>(options[variant]))));
  const Strings lines = {ReplaceInvalidUtf8(data)};
  const Batch batch = Must(encoder.EncodeBatch(lines));
  const Batch restored = Must(encoder.Restore(lines, {Tensor::Of(*batch.Find("labels"))}));
  Require(Must(diacritics::Strip(restored.Texts())).Texts()[0] ==
              Must(diacritics::Strip(lines)).Texts()[0],
          "restoring changes marks alone");
  diacritics::Score(lines, restored.Texts()).IgnoreError();
}

}  // namespace

std::vector<FuzzTarget> TextTargets() {
  return {{"encoder", ToyModels().size(), TextSamples, EncodeText},
          {"cleaner", 1, TextSamples, CleanText},
          {"diacritics", 3, TextSamples, EncodeArabic}};
}

}  // namespace textmill
