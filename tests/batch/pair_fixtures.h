// Small models and short ways to load pairs with them.
#ifndef TEXTMILL_TESTS_BATCH_PAIR_FIXTURES_H_
#define TEXTMILL_TESTS_BATCH_PAIR_FIXTURES_H_

#include <protozero/pbf_writer.hpp>
#include <string>
#include <string_view>

#include "batch/fixtures.h"
#include "core/status.h"

namespace textmill {

// A Unigram .model with no padding token: <unk> 0, <s> 1, </s> 2, the user-defined [SEP] 3, then
// "▁a" 4, "▁b" 5, "a" 6, "b" 7, "▁" 8, "[" 9, "SEP]" 10 and "▁ab" 11.
inline Tokenizer Pieces(const TokenizerOptions& options = {.add_bos = true, .add_eos = true}) {
  constexpr std::pair<const char*, int> kPiecesAndKinds[] = {
      {"<unk>", 2}, {"<s>", 3}, {"</s>", 3}, {"[SEP]", 4}, {"▁a", 1},   {"▁b", 1},
      {"a", 1},     {"b", 1},   {"▁", 1},    {"[", 1},     {"SEP]", 1}, {"▁ab", 1}};
  std::string bytes;
  protozero::pbf_writer file(bytes);
  for (const auto& [text, kind] : kPiecesAndKinds) {
    protozero::pbf_writer piece(file, 1);
    piece.add_string(1, text);
    piece.add_float(2, kind == 1 ? -2 : 0);
    piece.add_enum(3, kind);
  }
  protozero::pbf_writer(file, 2).add_enum(3, 1);
  protozero::pbf_writer(file, 3).add_bool(4, true);
  return Must(Tokenizer::FromBytes(bytes, options));
}

inline Dataset Tsv(std::string content) {
  return Dataset::FromBytes(std::move(content), "pairs.tsv");
}

// JSON options: columns 1 and 2 of a file with no header, and the members `more`.
inline std::string TwoColumns(std::string_view more = "") {
  return Concat(R"({"format": "tsv", "header": false, "text": 1, "pair": 2)",
                more.empty() ? "" : ", ", more, '}');
}

inline absl::StatusOr<Loader> LoaderWith(const std::optional<Tokenizer>& tokenizer,
                                         const Dataset& dataset, std::string_view options) {
  return Loader::Create(dataset, tokenizer, {}, Must(OptionsFromJson<LoaderOptions>(options)));
}

inline std::vector<Batch> LoadWith(const std::optional<Tokenizer>& tokenizer,
                                   const Dataset& dataset, std::string_view options) {
  return Must(TryEpoch(LoaderWith(tokenizer, dataset, options)));
}

}  // namespace textmill

#endif  // TEXTMILL_TESTS_BATCH_PAIR_FIXTURES_H_
