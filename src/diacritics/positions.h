// The characters of a line that a score compares.
#ifndef TEXTMILL_SRC_DIACRITICS_POSITIONS_H_
#define TEXTMILL_SRC_DIACRITICS_POSITIONS_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "diacritics/parser.h"

namespace textmill::diacritics {

struct Position {
  void EndWord() { ends_word = case_ending = true; }

  char32_t base;
  uint32_t offset;
  Class marks;
  bool clashing;
  bool ends_word;
  bool case_ending;
};

class PositionReader {
 public:
  explicit PositionReader(const ScoreOptions& options) : options_(options) {}

  // The result lasts until the next call.
  absl::StatusOr<std::span<const Position>> Read(std::string_view line);

 private:
  void ReadRepaired();
  void ReadLiteral(std::string_view line);
  void EndWord();
  void UnifyFathatan();

  ScoreOptions options_;
  ParsedText text_;
  Buffer<Position> positions_;
};

}  // namespace textmill::diacritics

#endif  // TEXTMILL_SRC_DIACRITICS_POSITIONS_H_
