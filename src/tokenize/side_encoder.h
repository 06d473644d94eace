// Encodes one side of an input, the texts or their pairs, into a sequence for each row.
#ifndef TEXTMILL_SRC_TOKENIZE_SIDE_ENCODER_H_
#define TEXTMILL_SRC_TOKENIZE_SIDE_ENCODER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "textmill/encoder.h"
#include "tokenize/engine.h"

namespace textmill::tokenize {

struct InputSide {
  TextColumn raw;
  const Batch* cleaned = nullptr;  // If given, its texts are encoded instead.
  std::span<const int64_t> word_splits;
  bool second = false;

  size_t rows() const { return word_splits.empty() ? raw.size() : word_splits.size() - 1; }
  // Where a row's texts start in `raw`.
  size_t FirstText(size_t row) const { return word_splits.empty() ? row : word_splits[row]; }
  absl::Status Check() const;
};

class SideEncoder {
 public:
  SideEncoder(const Encoder& encoder, const EncodeInput& input, Workspace& workspace)
      : encoder_(encoder), input_(input), workspace_(workspace) {}

  // Fills `out`, which must be empty, from rows [begin, end). Sets `repaired`, which has a flag
  // for each of them, where invalid bytes were replaced.
  absl::Status Encode(const InputSide& side, size_t begin, size_t end, size_t enough_tokens,
                      Sequences& out, uint8_t* repaired) const;

 private:
  uint64_t SamplingSeed(const InputSide& side, size_t row, size_t word) const;
  void MapOffsets(const InputSide& side, size_t text, bool known_valid, std::span<Place> places,
                  Buffer<uint32_t>& table) const;

  const Encoder& encoder_;
  const EncodeInput& input_;
  Workspace& workspace_;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_SIDE_ENCODER_H_
