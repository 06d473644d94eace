#include "profile/findings/token_scan.h"

#include <algorithm>
#include <optional>
#include <span>

#include "batch/label_list.h"
#include "core/status.h"

namespace textmill::findings {

absl::StatusOr<TokenScanner> TokenScanner::Create(const Tokenizer& tokenizer) {
  EncodeOptions options{
      .padding = Padding::kNone, .token_type_ids = false, .dtype = IdType::kInt32};
  TEXTMILL_ASSIGN_OR_RETURN(Encoder plain, Encoder::Create(tokenizer, options));
  options.offsets = true;
  TEXTMILL_ASSIGN_OR_RETURN(Encoder with_offsets, Encoder::Create(tokenizer, options));
  return TokenScanner(std::move(plain), std::move(with_offsets));
}

absl::StatusOr<TokenFacts> TokenScanner::Scan(const Rows& rows) const {
  TEXTMILL_ASSIGN_OR_RETURN(const Batch encoded,
                            plain_.EncodeBatch({.texts = rows.texts, .pairs = rows.pairs}));
  const std::span<const int64_t> splits = encoded.Values<int64_t>("row_splits");
  TokenFacts facts{std::vector<int64_t>(rows.table.rows)};
  for (size_t row = 0; row < rows.table.rows; ++row) {
    facts.lengths[row] = splits[row + 1] - splits[row];
  }
  const std::optional<int32_t> unk_id = plain_.tokenizer().info().unk_id;
  if (unk_id && encoded.counter("unknown_tokens") != 0) {
    TEXTMILL_ASSIGN_OR_RETURN(facts.unknowns, FindUnknowns(rows, encoded, *unk_id));
  }
  return facts;
}

absl::StatusOr<std::vector<UnknownToken>> TokenScanner::FindUnknowns(const Rows& rows,
                                                                     const Batch& encoded,
                                                                     int32_t unk_id) const {
  std::vector<size_t> chosen;
  std::vector<std::string_view> sides[2];
  std::span<const int32_t> ids = encoded.Values<int32_t>("input_ids");
  std::span<const int64_t> splits = encoded.Values<int64_t>("row_splits");
  for (const size_t row : rows.good) {
    // Counting has no early exit, so it is vectorized.
    if (std::count(ids.begin() + splits[row], ids.begin() + splits[row + 1], unk_id) == 0) continue;
    chosen.push_back(row);
    sides[0].push_back(rows.texts[row]);
    sides[1].push_back(rows.Pair(row));
  }
  EncodeInput input{.texts = sides[0]};
  if (rows.pairs) input.pairs = sides[1];
  TEXTMILL_ASSIGN_OR_RETURN(const Batch placed, with_offsets_.EncodeBatch(input));
  ids = placed.Values<int32_t>("input_ids");
  splits = placed.Values<int64_t>("row_splits");
  const std::span<const int32_t> offsets = placed.Values<int32_t>("offset_mapping");
  const std::span<const int32_t> side_of = placed.Values<int32_t>("sequence_ids");
  std::vector<UnknownToken> unknowns;
  for (size_t i = 0; i < chosen.size(); ++i) {
    for (int64_t token = splits[i]; token < splits[i + 1]; ++token) {
      if (ids[token] != unk_id || side_of[token] < 0) continue;
      const int32_t begin = offsets[2 * token];
      const std::string_view span =
          sides[side_of[token]][i].substr(begin, offsets[2 * token + 1] - begin);
      const std::string_view word = WithoutOuterSpace(span);
      unknowns.push_back({chosen[i], word.empty() ? span : word});
    }
  }
  return unknowns;
}

}  // namespace textmill::findings
