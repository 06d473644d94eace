#include "clean/row_editor.h"

#include <algorithm>
#include <utility>

#include "clean/characters.h"

namespace textmill::clean {

void RowEditor::TraceToSelf() {
  current_.origins.resize(text_.size());
  for (size_t begin = 0, end = 0; begin < text_.size(); begin = end) {
    const bool ascii = static_cast<uint8_t>(text_[begin]) < 0x80;
    end = begin + (ascii ? 1 : std::max<size_t>(1, ValidCharLength(text_.substr(begin))));
    std::fill_n(&current_.origins[begin], end - begin,
                Origin{static_cast<int32_t>(begin), static_cast<int32_t>(end)});
  }
}

void RowEditor::CopyUpTo(size_t offset) {
  next_.bytes.append(text_.substr(copied_, offset - copied_));
  if (aligned_) next_.origins.append(origins().subspan(copied_, offset - copied_));
}

Origin RowEditor::OriginOf(size_t begin, size_t end) const {
  if (begin < end) return {origins()[begin].begin, origins()[end - 1].end};
  // An insertion: between two characters, or within what one raw character became.
  const int32_t before = begin == 0 ? 0 : origins()[begin - 1].end;
  const int32_t after = begin == text_.size() ? before : origins()[begin].begin;
  return {after, std::max(before, after)};
}

void RowEditor::Replace(size_t begin, size_t end, std::string_view with) {
  CopyUpTo(begin);
  next_.bytes.append(with);
  if (aligned_) {
    const Origin origin = OriginOf(begin, end);
    while (next_.origins.size() < next_.bytes.size()) next_.origins.push_back(origin);
  }
  copied_ = end;
  edited_ = true;
}

void RowEditor::Drop(size_t begin, size_t end) {
  const bool apart = CharBefore(text_, begin).Is(kSpaceChar) || CharAt(text_, end).Is(kSpaceChar);
  Replace(begin, end, apart ? "" : " ");
}

bool RowEditor::ApplyEdits() {
  CopyUpTo(text_.size());
  SwapIn(next_);
  copied_ = 0;
  edited_ = false;
  return true;
}

void RowEditor::SwapIn(TracedText& text) {
  std::swap(current_, text);
  text_ = {current_.bytes.data(), current_.bytes.size()};
  text.bytes.clear();
  text.origins.clear();
}

}  // namespace textmill::clean
