#include "core/status.h"
#include "diacritics/parser.h"
#include "textmill/diacritics.h"

namespace textmill::diacritics {

void AppendStripped(std::string_view text, Buffer<char>& out) {
  if (text.empty()) return;
  out.reserve(out.size() + text.size());
  char* next = out.end();
  size_t in_mark = 0;
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    // One comparison of both bytes, since a branch here could not be predicted.
    const uint32_t pair = static_cast<uint8_t>(text[at]) << 8 | static_cast<uint8_t>(text[at + 1]);
    const size_t starts_mark = pair - 0xD98B < 8;
    *next = text[at];
    next += 1 - starts_mark - in_mark;
    in_mark = starts_mark;
  }
  *next = text.back();
  out.resize(next + 1 - in_mark - out.data());
}

absl::StatusOr<Batch> Strip(TextColumn lines) {
  Buffer<char> text;
  Buffer<int64_t> splits;
  splits.push_back(0);
  for (size_t row = 0; row < lines.size(); ++row) {
    if (absl::Status status = CheckLine(lines[row]); !status.ok()) {
      return At(Concat("row ", row), status);
    }
    AppendStripped(lines[row], text);
    splits.push_back(std::ssize(text));
  }
  Batch batch(lines.size());
  batch.AddRagged("text", std::move(text), "text_splits", std::move(splits));
  return batch;
}

}  // namespace textmill::diacritics
