// JSON Lines: each line is an object.
#include <utility>

#include "core/status.h"
#include "dataset/json_rows.h"

namespace textmill {
namespace {

class JsonLines final : public JsonRows {
 public:
  explicit JsonLines(std::unique_ptr<RecordInput> input)
      : JsonRows(std::move(input), /*one_line=*/true) {}

 private:
  // Lines are parsed without finding their ends first. Only a line that is alone is known to be
  // whole.
  absl::StatusOr<Step> Advance(Cursor& cursor, bool alone) override {
    const Record* line = nullptr;
    if (alone) {
      TEXTMILL_ASSIGN_OR_RETURN(line, input_->Peek(cursor.offset, input_->lines()));
      if (line == nullptr) return Step::kStop;
      TEXTMILL_RETURN_IF_ERROR(input_->FlawError(*line));
      parser_.Reset(input_->unread());
    }
    const std::string_view rest = input_->unread().substr(cursor.offset);
    // Files that were joined have a byte-order mark in the middle.
    const char* const start = parser_.SkipSpace(WithoutByteOrderMark(rest).data());
    const char* end = *start == '{' ? parser_.Parse(start, nodes_) : start;
    if (end != nullptr) end = parser_.SkipSpace(end);
    const bool sound = end != nullptr && (*end == '\n' || *end == '\r');
    if (alone) {
      cursor.offset += line->size;
    } else {
      if (!sound) return Step::kStop;
      const size_t length = end - rest.data();
      const size_t size = length + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
      if (size > rest.size() || std::cmp_greater(length, input_->options().max_row_bytes)) {
        return Step::kStop;
      }
      cursor.offset += size;
    }
    const int64_t lines_on = cursor.lines++;
    row_line_ = input_->line() + lines_on;
    if (sound) return end == start ? Step::kBlank : Judge({start, end}, lines_on, alone);
    nodes_.clear();
    if (end == nullptr) return BadRow(parser_.Fault(), lines_on);
    return BadRow(end == start ? "not a JSON object; JSON Lines has one on each line, and a list "
                                 "of rows needs format json"
                               : "not valid JSON: there is more on the line after its object",
                  lines_on);
  }
};

}  // namespace

OpenedSource OpenJsonLines(std::unique_ptr<RecordInput> input) {
  return std::make_unique<JsonLines>(std::move(input));
}

}  // namespace textmill
