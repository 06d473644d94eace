#include "dataset/plain_rows.h"

#include <algorithm>
#include <bit>

#include "dataset/record_splitter.h"
#include "unicode/simd_targets.h"
#include "unicode/utf8_codec.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dataset/plain_rows.cc"
#include <hwy/foreach_target.h>

#include "unicode/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace textmill::HWY_NAMESPACE {

// One bit for each byte of a block.
struct RowMarks {
  uint64_t cell_ends;  // Delimiters and LF outside quotes.
  uint64_t feeds;
  uint64_t in_cells;  // LF in quotes, and the second of two quote marks.
  uint64_t flaws;
  uint64_t after_returns;
  bool bare;  // No quoting opens or closes in the block or just before it.
};

class RowMarker {
 public:
  explicit RowMarker(const PlainRow& plain) : delimiter_(plain.delimiter), quotes_(plain.quotes) {}

  HWY_INLINE RowMarks Next(const char* block) {
    uint64_t delimiters = 0;
    uint64_t quotes = 0;
    uint64_t feeds = 0;
    uint64_t returns = 0;
    for (size_t lane = 0; lane < kBlockBytes; lane += hn::Lanes(ByteTag())) {
      const Bytes bytes = LoadBytes(block + lane);
      delimiters |= BitsOf(Is(bytes, delimiter_)) << lane;
      quotes |= BitsOf(Is(bytes, '"')) << lane;
      feeds |= BitsOf(Is(bytes, '\n')) << lane;
      returns |= BitsOf(Is(bytes, '\r')) << lane;
    }
    const uint64_t after_returns = Following(returns, last_return_);
    uint64_t flaws = after_returns & ~feeds;
    if (quotes_ == PlainRow::kAreInDoubt) flaws |= quotes;
    if (quotes_ != PlainRow::kEnclose || (quotes | last_inside_ | last_closing_) == 0) {
      last_end_ = (delimiters | feeds) >> 63;
      return {delimiters | feeds, feeds, 0, flaws, after_returns, /*bare=*/true};
    }

    uint64_t inside = quotes;  // From each opening quote mark up to the closing one.
    for (int shift = 1; shift < 64; shift *= 2) inside ^= inside << shift;
    inside ^= last_inside_;
    last_inside_ = -(inside >> 63);
    const uint64_t ends = (delimiters | feeds) & ~inside;
    const uint64_t after_closing = Following(quotes & ~inside, last_closing_);
    flaws |= quotes & inside & ~(Following(ends, last_end_) | after_closing);
    flaws |= after_closing & ~(ends | quotes | returns);
    return {ends,  feeds,         (feeds & inside) | (after_closing & quotes),
            flaws, after_returns, /*bare=*/false};
  }

 private:
  static HWY_INLINE uint64_t Following(uint64_t bits, uint64_t& carry) {
    return bits << 1 | std::exchange(carry, bits >> 63);
  }

  char delimiter_;
  PlainRow::Quotes quotes_;
  uint64_t last_return_ = 0;
  uint64_t last_inside_ = 0;
  uint64_t last_closing_ = 0;
  uint64_t last_end_ = 1;
};

HWY_INLINE bool IsPlainRow(std::string_view text, std::span<const std::string_view> cells,
                           const PlainRow& plain) {
  const auto is_filled = [](std::string_view cell) {
    return std::ranges::any_of(cell, [](char c) { return c != ' ' && c != '\t'; });
  };
  return cells.size() == plain.width && text.size() <= plain.most_bytes &&
         std::ranges::any_of(cells, is_filled) && WithoutByteOrderMark(text) != plain.header;
}

// Writes a cell for each bit of `ends` and then some to no purpose, up to 64 in all: a loop that
// stopped at the last would mostly be mispredicted.
HWY_INLINE void CutBareCells(const char* block, uint64_t ends, const char* start,
                             std::string_view* out) {
  const auto cut = [&](int cells) {
#pragma GCC unroll 12
    for (int i = 0; i < cells; ++i) {
      const char* const end = block + std::countr_zero(ends);
      *out++ = {start, static_cast<size_t>(end - start)};
      start = end + 1;
      ends &= ends - 1;
    }
  };
  cut(4);
  if (ends == 0) return;
  cut(8);
  while (ends != 0) cut(4);
}

TextSpan SplitRows(std::string_view text, int64_t line, const PlainRow& plain, CellStore& store) {
  RowMarker marker(plain);
  const int quote = plain.quotes == PlainRow::kEnclose ? '"' : 256;
  TextSpan done;
  size_t done_cells = store.cells.size();
  size_t done_undoubled = store.undoubled.size();
  int64_t inner_lines = 0;
  bool doubled = false;
  const char* start = text.data();
  bool plain_so_far = true;
  // Takes the cells before `after` as a row, if that is plain.
  const auto end_row = [&](const std::string_view* after, const char* end, const char* feed) {
    if (!IsPlainRow({text.data() + done.bytes, end}, {&store.cells[done_cells], after}, plain)) {
      return plain_so_far = false;
    }
    store.lines.push_back(line + done.lines);
    done.bytes = feed + 1 - text.data();
    done.lines += std::exchange(inner_lines, 0) + 1;
    done_cells += plain.width;
    done_undoubled = store.undoubled.size();
    return true;
  };
  for (size_t offset = 0; plain_so_far && offset < text.size(); offset += kBlockBytes) {
    const char* const block = text.data() + offset;
    RowMarks marks = marker.Next(block);
    if (text.size() - offset < kBlockBytes) marks.flaws |= ~uint64_t{0} << (text.size() - offset);
    plain_so_far = marks.flaws == 0 && store.cells.size() - done_cells <= plain.width;
    uint64_t events = (marks.cell_ends | marks.in_cells) & (marks.flaws - 1) & ~marks.flaws;
    if (events == 0) continue;
    store.cells.reserve(store.cells.size() + kBlockBytes);
    std::string_view* out = store.cells.end();
    if (marks.bare && *start != quote) {
      CutBareCells(block, events, start, out);
      for (uint64_t feeds = events & marks.feeds; feeds != 0; feeds &= feeds - 1) {
        std::string_view& last = out[std::popcount(events & ~feeds & (feeds - 1))];
        const int bit = std::countr_zero(feeds);
        const size_t returns = marks.after_returns >> bit & 1;
        if (returns != 0) last.remove_suffix(1);
        if (!end_row(&last + 1, block + bit - returns, block + bit)) break;
      }
      out += std::popcount(events);
      start = block + std::bit_width(std::exchange(events, 0));
    }
    for (; events != 0; events &= events - 1) {
      const int bit = std::countr_zero(events);
      const bool feed = (marks.feeds >> bit & 1) != 0;
      if ((marks.in_cells >> bit & 1) != 0) [[unlikely]] {
        inner_lines += feed;
        doubled |= !feed;
        continue;
      }
      const char* const at = block + bit;
      const char* const end = at - (feed && at != start && at[-1] == '\r');
      const bool quoted = *start == quote;
      *out = {start + quoted, end - quoted};
      if (std::exchange(doubled, false)) [[unlikely]] {
        *out = UndoubleQuotes(*out, store.undoubled);
      }
      ++out;
      start = at + 1;
      if (feed && !end_row(out, end, at)) break;
    }
    store.cells.resize(out - store.cells.data());
  }
  store.cells.resize(done_cells);
  store.undoubled.resize(done_undoubled);
  return done;
}

}  // namespace textmill::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace textmill {

HWY_EXPORT(SplitRows);

TextSpan SplitPlainRows(std::string_view text, int64_t line, const PlainRow& plain,
                        CellStore& store) {
  return HWY_DYNAMIC_DISPATCH(SplitRows)(text, line, plain, store);
}

}  // namespace textmill
#endif
