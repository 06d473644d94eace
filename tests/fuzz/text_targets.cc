// The encoders of text, against their plain references.
#include <hwy/targets.h>

#include <map>

#include "absl/strings/str_split.h"
#include "clean/plain_cleaner.h"
#include "fuzz/target.h"
#include "support/testing.h"
#include "textmill/chunker.h"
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

Strings TextWords() {
  Strings words = WordList(
      "\n \r\n [SEP] <mask> 's 'LL `` the mill ▁ é e\u0301 Σ İ ß 한 \u1100 中 🦉 \u00A0 \u200B "
      "\u2028 "
      "\u0600 ﬁ ﷺ &amp; &#x1F600; &eacute <b> <!-- --> <script> http:// www. a@b.org 3.14 \\n "
      "ـ ّ َ ً ْ ٰ ﻻ أ ،");
  words.insert(words.end(), {"  ", std::string(64, 'a'), std::string(64, ' ')});
  return words;
}

void EncodeText(size_t model, std::string_view data) {
  // A tokenizer may settle on its SIMD target when it is loaded.
  static std::map<std::pair<size_t, int64_t>, std::pair<Tokenizer, Tokenizer>> tokenizers;
  const std::pair key(model, hwy::SupportedTargets());
  if (!tokenizers.contains(key)) {
    const std::string file = ToyModels()[model].file;
    tokenizers.try_emplace(key, Must(Tokenizer::FromBytes(file)), Uncut(file));
  }
  const auto& [quick, plain] = tokenizers.at(key);
  const Strings rows = absl::StrSplit(ReplaceInvalidUtf8(data), absl::MaxSplits('\x1E', 20));
  RequireSameAsUncut(quick, plain, rows);
  const EncodeOptions cut{.max_length = 4 + data.size() % 29, .pad_id = 0};
  Require(RowsOf(EncodeRows(quick, cut, rows), "input_ids") ==
              RowsOf(EncodeRows(plain, cut, rows), "input_ids"),
          "ids that are cut and padded");
  // ASan sees a read past the end of this, and not of a string.
  const std::vector<char> exact(data.begin(), data.end());
  const auto ids = Must(Encoder::Create(quick)).Encode({exact.data(), exact.size()});
  Require(ids.ok() == IsValidUtf8(data), "only bad UTF-8 is refused");
  if (ids.ok()) Require(IsValidUtf8(Must(quick.Decode(*ids))), "ids decode to text");
  const auto chunks =
      Must(Chunker::Create(quick, {.max_length = 24, .overlap = 3})).ChunkBatch(rows);
  for (size_t row = 0; chunks.ok() && row < chunks->rows(); ++row) {
    Require(Must(Must(Encoder::Create(plain)).Encode(chunks->Texts()[row])).size() <= 24,
            "a chunk fits its budget");
  }
}

// The bits of `steps` choose the character steps.
void CleanText(size_t steps, std::string_view data) {
  static const Cleaner ascii = Must(Cleaner::Create({.preset = CleanPreset::kAscii}));
  static const Cleaner everything = Must(Cleaner::Create(Must(OptionsFromJson<CleanOptions>(
      R"({"strip_tags": true, "normalize": "nfkc", "strip_accents": true, "emails": "replace",
          "numbers": "replace", "stopwords": true, "alignment": true})"))));
  const Strings rows = {ReplaceInvalidUtf8(data)};
  const std::vector<char> exact(rows[0].begin(), rows[0].end());
  const std::string_view text(exact.data(), exact.size());
  Require(Must(ascii.Clean(text)) == PlainAscii(rows[0], *ascii.options().stopword_list),
          "the ascii preset");
  Require(Must(everything.CleanBatch(rows)).Texts()[0] == Must(everything.Clean(text)),
          "alignment changes no text");
  const CleanOptions options{.preset = CleanPreset::kNone,
                             .lowercase = (steps & 1) != 0,
                             .strip_punctuation = (steps & 2) != 0,
                             .ascii_only = (steps & 4) != 0,
                             .collapse_whitespace = (steps & 8) != 0};
  Require(Must(Must(Cleaner::Create(options)).Clean(text)) == PlainCharacterSteps(text, options),
          "the character steps");
}

void EncodeArabic(size_t variant, std::string_view data) {
  const char* const options[] = {R"({"max_words": 3, "stride": 2, "max_letters": 4})",
                                 R"({"max_tokens": 6, "narrow": true})",
                                 R"({"layout": "flat", "max_characters": 7})"};
  const diacritics::Encoder encoder = Must(diacritics::Encoder::Create(
      variant == 2 ? std::nullopt : std::optional(ToyBert()),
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
  return {
      {"encoder", ToyModels().size(),
       [] { return InEachVariant(ToyModels().size(), TextSamples()); }, TextWords(), EncodeText},
      {"cleaner", 16, [] { return InEachVariant(16, TextSamples()); }, TextWords(), CleanText},
      {"diacritics", 3, [] { return InEachVariant(3, TextSamples()); }, TextWords(), EncodeArabic}};
}

}  // namespace textmill
