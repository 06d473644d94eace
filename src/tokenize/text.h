// Text on its way through a tokenizer's steps, with the place where each byte came from.
#ifndef TEXTMILL_SRC_TOKENIZE_TEXT_H_
#define TEXTMILL_SRC_TOKENIZE_TEXT_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "textmill/buffer.h"
#include "tokenize/characters.h"

namespace textmill::tokenize {

// What SentencePiece writes for a space.
inline constexpr std::string_view kSpaceMark = "\xE2\x96\x81";

// Bytes of the caller's text.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;
};

// Always valid UTF-8.
struct Text {
  std::string_view bytes;
  const Span* origins = nullptr;  // One for each byte, or null if nobody asked for offsets.
  Traits traits = ~Traits{0};     // At least the flags that its characters have.
  size_t row_start = 0;    // How many of its first bytes stem from the row's first character.
  bool continues = false;  // It is the rest of a text whose start was encoded apart.

  size_t size() const { return bytes.size(); }
  bool empty() const { return bytes.empty(); }
  const char* begin() const { return bytes.data(); }
  const char* end() const { return bytes.data() + bytes.size(); }
  Span OriginOf(size_t offset) const { return origins ? origins[offset] : Span{}; }

  Text Slice(size_t from, size_t to) const {
    return {{begin() + from, to - from},
            origins ? origins + from : nullptr,
            traits,
            std::clamp(row_start, from, to) - from,
            continues && from == 0};
  }
};

// Builds the result of a step. Its memory is kept from one text to the next.
class TextWriter {
 public:
  // `source` must stay as it is until Finish().
  void Start(const Text& source) {
    source_ = &source;
    row_start_ = 0;
    bytes_.clear();
    origins_.clear();
  }

  // Bytes [from, to) of the source.
  void Copy(size_t from, size_t to) {
    if (from == to) return;
    if (from < source_->row_start)
      row_start_ = bytes_.size() + std::min(to, source_->row_start) - from;
    bytes_.append({source_->begin() + from, to - from});
    if (source_->origins) origins_.append({source_->origins + from, to - from});
  }

  // New text that stands for the source's character at `offset`.
  void Put(std::string_view text, size_t offset) {
    if (text.empty()) return;
    bytes_.append(text);
    NoteOrigin(offset);
  }

  void Put(char32_t c, size_t offset) {
    bytes_.reserve(bytes_.size() + 4);
    bytes_.resize(EncodeUtf8(c, bytes_.end()) - bytes_.data());
    NoteOrigin(offset);
  }

  Text Finish() const {
    return {{bytes_.data(), bytes_.size()},
            source_->origins ? origins_.data() : nullptr,
            ~Traits{0},
            row_start_,
            source_->continues};
  }

  void Reserve(size_t bytes) { bytes_.reserve(bytes); }
  bool Holds(const Text& text) const { return text.begin() == bytes_.data(); }
  Buffer<Span>& origins() { return origins_; }

 private:
  void NoteOrigin(size_t offset) {
    if (offset < source_->row_start) row_start_ = bytes_.size();
    if (source_->origins == nullptr) return;
    while (origins_.size() < bytes_.size()) origins_.push_back(source_->origins[offset]);
  }

  const Text* source_ = nullptr;
  size_t row_start_ = 0;
  Buffer<char> bytes_;
  Buffer<Span> origins_;
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_TEXT_H_
