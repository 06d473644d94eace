#include "clean/row_editor.h"

#include <algorithm>
#include <utility>

namespace textmill::clean {

void RowEditor::Reset(TextColumn texts) {
  Buffer<char>& bytes = current_.bytes;
  bytes.clear();
  current_.origins.clear();
  const size_t most = std::min(texts.size(), kMostRows);
  bytes.reserve(most == 1 ? 0 : kRunBytes + kSlack);
  for (rows_ = 0; rows_ < most; ++rows_) {
    const std::string_view text = texts[rows_];
    const size_t begin = bytes.size();
    const size_t end = begin + text.size();
    if (end >= kRunBytes && rows_ != 0) break;
    bytes.reserve(end + 1 + kSlack);
    text.copy(&bytes[begin], text.size());
    bytes[end] = ' ';
    bytes.resize(end + 1);
    ends_[rows_] = end;
    if (aligned_) TraceToSelf(text);
  }
  Pad();
}

void RowEditor::Pad() {
  current_.bytes.reserve(current_.bytes.size() + kSlack);
  std::memset(current_.bytes.end(), ' ', kSlack);
}

void RowEditor::TraceToSelf(std::string_view text) {
  const size_t before = current_.origins.size();
  current_.origins.resize(before + text.size());
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    const bool ascii = static_cast<uint8_t>(text[begin]) < 0x80;
    end = begin + (ascii ? 1 : std::max<size_t>(1, ValidCharLength(text.substr(begin))));
    std::fill_n(&current_.origins[before + begin], end - begin,
                Origin{static_cast<int32_t>(begin), static_cast<int32_t>(end)});
  }
  current_.origins.push_back({});
}

void RowEditor::TraceEdit(size_t begin, size_t end, size_t new_size) {
  const Origin* const own = origins() + row_begin_;
  next_.origins.append({origins() + copied_, own + begin});
  Origin origin{};
  if (begin < end) {
    origin = {own[begin].begin, own[end - 1].end};
  } else {
    // An insertion: between two characters, or within what one raw character became.
    const int32_t before = begin == 0 ? 0 : own[begin - 1].end;
    const int32_t after = begin == text().size() ? before : own[begin].begin;
    origin = {after, std::max(before, after)};
  }
  while (new_size-- != 0) next_.origins.push_back(origin);
}

void RowEditor::StartStep() {
  next_.bytes.clear();
  next_.origins.clear();
  edited_.reset();
  copied_ = row_ = row_begin_ = 0;
}

void RowEditor::SelectRowAt(size_t offset) {
  const size_t shift = next_.bytes.size() - copied_;
  size_t row = row_;
  size_t begin = row_begin_;
  for (; ends_[row] < offset; ++row) {
    begin = ends_[row] + 1;
    ends_[row] += shift;
  }
  row_ = row;
  row_begin_ = begin;
  row_end_ = ends_[row];
  first_spot_ = offset - begin;
}

void RowEditor::ApplyEdits() {
  const size_t shift = next_.bytes.size() - copied_;
  for (size_t& end : ends().subspan(row_)) end += shift;
  next_.bytes.reserve(run().size() + shift + kSlack);
  next_.bytes.append(run().substr(copied_));
  if (aligned_) next_.origins.append({origins() + copied_, run().size() - copied_});
  SwapIn(next_);
}

void RowEditor::SwapIn(TracedText& text) {
  std::swap(current_, text);
  text.bytes.clear();
  text.origins.clear();
  Pad();
}

}  // namespace textmill::clean
