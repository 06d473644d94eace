#ifndef TEXTMILL_SRC_CLEAN_ROW_EDITOR_H_
#define TEXTMILL_SRC_CLEAN_ROW_EDITOR_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "textmill/buffer.h"

namespace textmill::clean {

// The raw bytes that one byte of edited text comes from.
struct Origin {
  int32_t begin;
  int32_t end;
};

// Text with, if it is aligned, an origin for each byte.
struct TracedText {
  Buffer<char> bytes;
  Buffer<Origin> origins;
};

// A row on its way through the steps. A step reads text() and names its edits from left to right;
// Commit() applies them. A row is not copied until a step edits it.
class RowEditor {
 public:
  explicit RowEditor(bool aligned = false) : aligned_(aligned) {}

  void Reset(std::string_view raw) {
    text_ = raw;
    if (aligned_) TraceToSelf();
  }

  std::string_view text() const { return text_; }
  // Empty unless aligned.
  std::span<const Origin> origins() const {
    return {current_.origins.data(), current_.origins.size()};
  }

  // `begin` is not before the end of the last edit.
  void Replace(size_t begin, size_t end, std::string_view with);
  // Deletes a range, but leaves a space rather than join what is on its two sides.
  void Drop(size_t begin, size_t end);
  // Whether there was any edit.
  bool Commit() { return edited_ && ApplyEdits(); }

  // Takes `text` as the row, and leaves spare buffers in its place.
  void SwapIn(TracedText& text);

 private:
  void TraceToSelf();
  void CopyUpTo(size_t offset);
  Origin OriginOf(size_t begin, size_t end) const;
  bool ApplyEdits();

  bool aligned_;
  bool edited_ = false;
  std::string_view text_;
  size_t copied_ = 0;
  TracedText current_;
  TracedText next_;
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_ROW_EDITOR_H_
