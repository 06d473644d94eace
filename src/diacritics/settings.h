// An encoder's options, checked and in the form that its steps use.
#ifndef TEXTMILL_SRC_DIACRITICS_SETTINGS_H_
#define TEXTMILL_SRC_DIACRITICS_SETTINGS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "diacritics/parser.h"
#include "diacritics/tables.h"
#include "textmill/diacritics.h"

namespace textmill::diacritics {

enum Output { kSubwordIds, kSubwordLengths, kCharIds, kLabels, kHeadLabels, kDecoderInput };

inline constexpr std::array<std::string_view, 6> kOutputNames = {
    "subword_ids", "subword_lengths", "char_ids", "labels", "head_labels", "decoder_input"};

inline constexpr size_t kNoLimit = SIZE_MAX;

struct Encoder::Impl {
  static absl::StatusOr<Impl> Create(std::optional<Tokenizer> tokenizer,
                                     const EncoderOptions& given);

  size_t special_tokens() const { return start_id.has_value() + end_id.has_value(); }

  EncoderOptions options;
  std::optional<Tokenizer> tokenizer;
  ParseRules rules;
  LetterTable letters;
  ClassTable classes;
  std::array<bool, kOutputNames.size()> gives{};
  bool flat = false;
  bool cuts = false;
  size_t max_words = kNoLimit;
  size_t max_letters = kNoLimit;
  size_t max_tokens = kNoLimit;
  size_t max_characters = kNoLimit;
  std::optional<int32_t> start_id;
  std::optional<int32_t> end_id;
  int32_t pad_id = 0;
};

using Settings = Encoder::Impl;

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_SETTINGS_H_
