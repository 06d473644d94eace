#ifndef TEXTMILL_SRC_CLEAN_ROW_EDITOR_H_
#define TEXTMILL_SRC_CLEAN_ROW_EDITOR_H_

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "clean/characters.h"
#include "clean/scratch.h"
#include "textmill/buffer.h"
#include "textmill/text_column.h"

namespace textmill::clean {

// The raw bytes of its row that one byte of edited text comes from.
struct Origin {
  int32_t begin;
  int32_t end;
};

// Text with, if it is aligned, an origin for each byte.
struct TracedText {
  Buffer<char> bytes;
  Buffer<Origin> origins;
};

// A run of rows on its way through the steps, with a space after each row. A step marks spots()
// in the whole run, which keeps its vector loops long, and then edits the rows that have one.
class RowEditor {
 public:
  static constexpr size_t kMostRows = 256;
  using RowSet = std::bitset<kMostRows>;

  explicit RowEditor(bool aligned = false) : aligned_(aligned) {}

  // Copies as many of the first rows as suit the CPU's cache, and at least one.
  void Reset(TextColumn texts);

  size_t rows() const { return rows_; }
  // kSlack spaces follow it.
  std::string_view run() const { return {current_.bytes.data(), current_.bytes.size()}; }
  // Where each row's space is.
  std::span<size_t> ends() { return {ends_.data(), rows_}; }
  // Null unless aligned.
  const Origin* origins() const { return current_.origins.data(); }
  Bitmap& spots() { return spots_; }

  // Calls `edit()` for each row that has a spot, then applies the edits. Returns the edited rows.
  template <class Edit>
  RowSet EditRows(Edit edit) {
    StartStep();
    for (size_t at = 0; (at = spots_.Next(at)) < run().size(); at = row_end_ + 1) {
      SelectRowAt(at);
      edit();
    }
    if (edited_.any()) ApplyEdits();
    return edited_;
  }

  template <class Edit>
  RowSet EditSpots(Edit edit) {
    return EditRows([&] { ForEachSpot(edit); });
  }

  // These are for `edit`, and take offsets in its row.
  size_t row() const { return row_; }
  std::string_view text() const { return {run().data() + row_begin_, row_end_ - row_begin_}; }
  size_t row_begin() const { return row_begin_; }
  // `visit(offset)` returns where to go on, which is past `offset`.
  template <class Visitor>
  void ForEachSpot(Visitor visit) {
    for (size_t at = first_spot_; at < text().size(); at = NextSpot(at)) at = visit(at);
  }
  // `begin` is not before the end of the last edit.
  void Replace(size_t begin, size_t end, std::string_view with) {
    if (aligned_) TraceEdit(begin, end, with.size());
    const size_t kept = row_begin_ + begin - copied_;
    const size_t size = next_.bytes.size();
    next_.bytes.reserve(size + kept + with.size() + kSlack);
    char* const out = next_.bytes.data() + size;
    // A copy of a fixed size needs no branch.
    std::memcpy(out, run().data() + copied_, kUsualBytes);
    if (kept > kUsualBytes) std::memcpy(out, run().data() + copied_, kept);
    with.copy(out + kept, with.size());
    next_.bytes.resize(size + kept + with.size());
    copied_ = row_begin_ + end;
    edited_[row_] = true;
  }
  // Deletes a range, but leaves a space rather than join what is on its two sides.
  void Drop(size_t begin, size_t end) {
    if (CharBefore(text(), begin).Is(kSpaceChar) || CharAt(text(), end).Is(kSpaceChar)) {
      Replace(begin, end, "");
    } else {
      Replace(begin, end, " ");
    }
  }

  // Takes `text` as the run, and leaves spare buffers in its place. The caller sets ends().
  void SwapIn(TracedText& text);

 private:
  static constexpr size_t kRunBytes = size_t{12} << 10;
  static constexpr size_t kUsualBytes = 64;

  void Pad();
  void TraceToSelf(std::string_view text);
  void TraceEdit(size_t begin, size_t end, size_t new_size);
  void StartStep();
  void SelectRowAt(size_t offset);
  size_t NextSpot(size_t offset) const { return spots_.Next(row_begin_ + offset) - row_begin_; }
  void ApplyEdits();

  const bool aligned_;
  TracedText current_;
  size_t rows_ = 0;
  std::array<size_t, kMostRows> ends_;  // During a step, those before `row_` count in `next_`.
  Bitmap spots_;

  TracedText next_;
  size_t copied_ = 0;  // Of `current_` to `next_`.
  RowSet edited_;
  size_t row_ = 0;
  size_t row_begin_ = 0;
  size_t row_end_ = 0;
  size_t first_spot_ = 0;
};

}  // namespace textmill::clean

#endif  // TEXTMILL_SRC_CLEAN_ROW_EDITOR_H_
