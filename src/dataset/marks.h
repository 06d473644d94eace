// Finds the bytes that give a delimited or JSON file its structure.
#ifndef TEXTMILL_SRC_DATASET_MARKS_H_
#define TEXTMILL_SRC_DATASET_MARKS_H_

#include <bit>
#include <cstddef>
#include <cstdint>

namespace textmill {

// One bit for each of 64 bytes.
struct MarkBlock {
  static constexpr size_t kBytes = 64;

  uint64_t delimiters;  // And CR and LF.
  uint64_t quotes;      // And CR and LF.
};

// Marks a window of the text at a time with SIMD, and searches the marks.
class Marks {
 public:
  // The text ends at `end`, where a block of LF bytes must follow. They stop every search.
  void Reset(const char* end, char delimiter) {
    end_ = end;
    delimiter_ = delimiter;
    json_ = false;
    window_size_ = 0;
  }
  void ResetForJson(const char* end) {
    Reset(end, '\n');
    json_ = true;
  }

  char delimiter() const { return delimiter_; }

  const char* NextDelimiterOrLineBreak(const char* from) {
    return Next(from, &MarkBlock::delimiters);
  }
  const char* NextQuoteOrLineBreak(const char* from) { return Next(from, &MarkBlock::quotes); }
  // A quote mark, a backslash or a control character. The only search after ResetForJson().
  const char* NextInJsonString(const char* from) { return Next(from, &MarkBlock::quotes); }

 private:
  static constexpr size_t kWindowBlocks = 64;

  const char* Next(const char* from, uint64_t MarkBlock::* kind) {
    while (true) {
      size_t offset = reinterpret_cast<uintptr_t>(from) - window_;
      if (offset >= window_size_) [[unlikely]] {
        MarkWindow(from);
        offset = 0;
      }
      const size_t bit = offset % MarkBlock::kBytes;
      const uint64_t marks = blocks_[offset / MarkBlock::kBytes].*kind >> bit;
      if (marks != 0) return from + std::countr_zero(marks);
      from += MarkBlock::kBytes - bit;
    }
  }

  void MarkWindow(const char* from);

  const char* end_ = nullptr;
  char delimiter_ = '\n';
  bool json_ = false;
  uintptr_t window_ = 0;
  size_t window_size_ = 0;
  MarkBlock blocks_[kWindowBlocks];
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_MARKS_H_
