#ifndef TEXTMILL_TESTS_DIACRITICS_FIXTURES_H_
#define TEXTMILL_TESTS_DIACRITICS_FIXTURES_H_

#include <string>
#include <string_view>
#include <vector>

#include "support/testing.h"
#include "textmill/diacritics.h"
#include "unicode/utf8_codec.h"

namespace textmill::diacritics {

using Numbers = std::vector<int64_t>;

// Arabic from a part of Buckwalter's transliteration, which an editor shows in order. The marks are
// a, i, u; F, K, N for their tanween; o for sukun and ~ for shadda. _ is tatweel, ` dagger alef.
inline std::string Arabic(std::string_view latin) {
  constexpr std::string_view kLatin = "AbtsklmnhyFNKaui~o_`";
  constexpr std::u32string_view kArabic =
      U"\u0627\u0628\u062A\u0633\u0643\u0644\u0645\u0646\u0647\u064A"
      U"\u064B\u064C\u064D\u064E\u064F\u0650\u0651\u0652\u0640\u0670";
  std::string text;
  for (const char c : latin) {
    const size_t at = kLatin.find(c);
    at == std::string_view::npos ? text.push_back(c) : AppendUtf8(kArabic[at], text);
  }
  return text;
}

// [PAD] 0, [UNK] 1, [CLS] 2, [SEP] 3, then k 4, ##t 5, ##b 6, b 7 and ##k 8.
inline Tokenizer LetterTokenizer() {
  static const Tokenizer tokenizer = Must(Tokenizer::FromBytes(
      "[PAD]\n[UNK]\n[CLS]\n[SEP]\n" + Arabic("k\n##t\n##b\nb\n##k\n"), {.lowercase = false}));
  return tokenizer;
}

inline absl::StatusOr<Encoder> TryEncoder(std::string_view json) {
  const absl::StatusOr<EncoderOptions> options = OptionsFromJson<EncoderOptions>(json);
  return options.ok() ? Encoder::Create(LetterTokenizer(), *options) : options.status();
}

inline Batch Encoded(const std::string& line, std::string_view json = R"({"padding": "longest"})") {
  return Must(Must(TryEncoder(json)).EncodeBatch(Strings{line}));
}

inline Numbers All(const Batch& batch, std::string_view field) {
  return ToVector(batch.Values<int64_t>(field));
}

inline Strings TextsOf(const Batch& batch, std::string_view field = "text") {
  Strings texts;
  for (size_t row = 0; row < batch.rows(); ++row) texts.emplace_back(batch.Texts(field)[row]);
  return texts;
}

}  // namespace textmill::diacritics

#endif  // TEXTMILL_TESTS_DIACRITICS_FIXTURES_H_
