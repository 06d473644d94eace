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
    const size_t starts_mark = IsMarkAt(&text[at]);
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
