#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_TOKEN_TALLY_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_TOKEN_TALLY_H_

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "profile/findings/finding.h"
#include "profile/findings/length_counts.h"
#include "profile/findings/token_scan.h"
#include "textmill/findings.h"

namespace textmill::findings {

// Token lengths, truncation, padding and unknown tokens.
class TokenTally {
 public:
  // Each row has `special_tokens` besides those of its texts.
  TokenTally(const FindingsOptions& options, int64_t special_tokens);

  void Add(const Rows& rows, const TokenFacts& facts);
  void Write(JsonWriter& json) const;

 private:
  struct WordHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  void AddToLongest(const Rows& rows, size_t row, int64_t length);
  void AddToBatch(const Rows& rows, size_t row, int64_t length);
  void AddUnknown(const Rows& rows, const UnknownToken& token);
  void WriteUnknowns(JsonWriter& json) const;
  void WritePadding(JsonWriter& json) const;

  const FindingsOptions& options_;
  const int64_t special_tokens_;
  const int64_t max_length_;

  LengthCounts lengths_;
  // Equal lengths stay in the order in which they came.
  std::multimap<int64_t, std::string, std::greater<>> longest_;
  Finding truncated_rows_;
  Finding truncated_tokens_;

  int64_t cells_ = 0;  // Of the batches that are full.
  int64_t batch_rows_ = 0;
  int64_t batch_width_ = 0;
  Finding padding_;

  Finding unknown_;
  int64_t unknown_rows_ = 0;
  int64_t last_unknown_row_ = -1;
  int64_t unlisted_unknowns_ = 0;
  std::unordered_map<std::string, int64_t, WordHash, std::equal_to<>> unknown_words_;
};

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_TOKEN_TALLY_H_
