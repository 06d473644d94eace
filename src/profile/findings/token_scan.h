#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_TOKEN_SCAN_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_TOKEN_SCAN_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "profile/findings/rows.h"
#include "textmill/encoder.h"

namespace textmill::findings {

struct UnknownToken {
  size_t row;
  std::string_view word;  // The text that it stands for, in the table.
};

struct TokenFacts {
  std::vector<int64_t> lengths;        // Of each row of the table, special tokens included.
  std::vector<UnknownToken> unknowns;  // In row order.
};

// Tokenizes tables. Threads may share one.
class TokenScanner {
 public:
  static absl::StatusOr<TokenScanner> Create(const Tokenizer& tokenizer);

  absl::StatusOr<TokenFacts> Scan(const Rows& rows) const;

 private:
  TokenScanner(Encoder plain, Encoder with_offsets)
      : plain_(std::move(plain)), with_offsets_(std::move(with_offsets)) {}

  // Offsets take time, so only the rows that hold `unk_id` are encoded with them.
  absl::StatusOr<std::vector<UnknownToken>> FindUnknowns(const Rows& rows, const Batch& encoded,
                                                         int32_t unk_id) const;

  Encoder plain_;
  Encoder with_offsets_;
};

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_TOKEN_SCAN_H_
