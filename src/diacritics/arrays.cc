#include "diacritics/arrays.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "core/status.h"
#include "core/thread_pool.h"
#include "diacritics/grid.h"

namespace textmill::diacritics {
namespace {

constexpr size_t kHeads = 3;
constexpr size_t kCodeSize = 8;
constexpr size_t kRowsPerTask = 128;
// Stands in for a class, in the tables of codes.
constexpr Class kStart = 15;

template <class T>
constexpr auto kHeadsOfClass = [] {
  std::array<std::array<T, kHeads>, kStart + 1> table{};
  for (Class marks = 0; marks < kStart; ++marks) {
    const Heads heads = HeadsOf(marks);
    table[marks] = {T(heads.vowel), T(heads.tanween), T(heads.shadda)};
  }
  return table;
}();

template <class T>
constexpr auto kCodeOfClass = [] {
  std::array<std::array<T, kCodeSize>, kStart + 1> table{};
  for (Class marks = 0; marks < kStart; ++marks) {
    const Heads heads = HeadsOf(marks);
    table[marks][heads.vowel] = 1;
    table[marks][6] = T(heads.tanween);
    table[marks][7] = T(heads.shadda);
  }
  table[kStart][5] = 1;
  return table;
}();

// `Subword`, `Letter` and `Label` are the element types of the arrays.
template <class Subword, class Letter, class Label>
class ArrayWriter {
 public:
  ArrayWriter(const Settings& settings, size_t rows, RowSizes sizes)
      : settings_(settings),
        sizes_(sizes),
        positions_(settings.flat ? sizes.characters : sizes.words * sizes.letters),
        batch_(rows) {
    std::vector<size_t> shape = {sizes.words, sizes.letters};
    if (settings.flat) shape = {sizes.characters};
    const auto with_axis = [&](size_t size) {
      std::vector<size_t> longer = shape;
      longer.push_back(size);
      return longer;
    };
    subword_ids_ = Allocate<Subword>(kSubwordIds, {sizes.tokens});
    subword_lengths_ = Allocate<Subword>(kSubwordLengths, {sizes.words});
    char_ids_ = Allocate<Letter>(kCharIds, shape);
    labels_ = Allocate<Label>(kLabels, shape);
    heads_ = Allocate<Label>(kHeadLabels, with_axis(kHeads));
    codes_ = Allocate<Label>(kDecoderInput, with_axis(kCodeSize));
    std::ranges::transform(settings.classes.label_of_class, label_of_class_.begin(),
                           [](int8_t label) { return std::array<Label, 1>{label}; });
  }

  void Write(size_t row, const Window& window, Grid& grid) const {
    if (subword_ids_ != nullptr) WriteTokens(window, subword_ids_ + row * sizes_.tokens);
    if (subword_lengths_ != nullptr) WriteLengths(window, subword_lengths_ + row * sizes_.words);
    const EncoderOptions& options = settings_.options;
    grid.Place(window);
    if (Letter* out = Fill(char_ids_, row, 1, options.pad_letter_id)) WriteLetters(grid, out);
    if (Label* out = Fill(labels_, row, 1, options.pad_label)) {
      Scatter(label_of_class_, grid.places(), grid.labels().data(), out);
    }
    if (Label* out = Fill(heads_, row, kHeads, options.pad_label)) {
      Scatter(kHeadsOfClass<Label>, grid.places(), grid.labels().data(), out);
    }
    if (Label* out = Fill(codes_, row, kCodeSize, 0); out && *options.decoder_signal) {
      WriteCodes(grid, out);
    }
  }

  Batch Finish() { return std::move(batch_); }

 private:
  template <class T>
  T* Allocate(Output output, const std::vector<size_t>& row_shape) {
    if (!settings_.gives[output]) return nullptr;
    size_t size = batch_.rows();
    for (const size_t extent : row_shape) size *= extent;
    Field field = Field::Of(std::string(kOutputNames[output]), Buffer<T>(size), {batch_.rows()});
    for (const size_t extent : row_shape) field.shape[field.rank++] = static_cast<int64_t>(extent);
    T* const data = static_cast<T*>(field.data.get());
    batch_.Add(std::move(field));
    return data;
  }

  template <class T>
  T* Fill(T* array, size_t row, size_t depth, int64_t value) const {
    if (array == nullptr) return nullptr;
    T* const start = array + row * positions_ * depth;
    if (value == 0) {
      std::memset(start, 0, positions_ * depth * sizeof(T));
    } else {
      std::fill_n(start, positions_ * depth, static_cast<T>(value));
    }
    return start;
  }

  void WriteTokens(const Window& window, Subword* out) const {
    Subword* const end = out + sizes_.tokens;
    if (settings_.start_id) *out++ = *settings_.start_id;
    out = std::copy_n(window.tokens.data(), std::min<size_t>(window.tokens.size(), end - out), out);
    if (settings_.end_id && out != end) *out++ = *settings_.end_id;
    std::fill(out, end, settings_.pad_id);
  }

  void WriteLengths(const Window& window, Subword* out) const {
    const size_t words = std::min(window.slots.size(), sizes_.words);
    for (size_t word = 0; word < words; ++word) out[word] = window.slots[word].tokens;
    std::fill(out + words, out + sizes_.words, 0);
  }

  [[gnu::noinline]] void WriteLetters(const Grid& grid, Letter* out) const {
    const LetterTable& table = settings_.letters;
    const char32_t* base = grid.bases().data();
#pragma GCC unroll 4
    for (const uint32_t place : grid.places()) out[place] = table[*base++];
  }

  // Puts the entry of each unit's class at its place.
  template <size_t kDepth>
  [[gnu::noinline]] static void Scatter(const std::array<std::array<Label, kDepth>, 16>& table,
                                        std::span<const uint32_t> places, const uint8_t* labels,
                                        Label* out) {
#pragma GCC unroll 4
    for (const uint32_t place : places) {
      std::memcpy(out + place * kDepth, &table[*labels++ & kClassBits], sizeof(table[0]));
    }
  }

  // Each unit's code goes one place on. That of a full word is then overwritten.
  void WriteCodes(Grid& grid, Label* out) const {
    const auto& codes = kCodeOfClass<Label>;
    std::span<const uint32_t> places = grid.places();
    if (places.empty()) return;
    if ((places.back() + 1) % grid.width() == 0) places = places.first(places.size() - 1);
    Scatter(codes, places, grid.labels().data(), out + kCodeSize);
    std::memcpy(out, &codes[kStart], sizeof(codes[0]));
    for (const Class ending : grid.Endings()) {
      std::memcpy(out += grid.width() * kCodeSize, &codes[ending], sizeof(codes[0]));
    }
  }

  const Settings& settings_;
  const RowSizes sizes_;
  const size_t positions_;  // In a row.
  Batch batch_;
  std::array<std::array<Label, 1>, 16> label_of_class_;
  // Null for an array that is not written.
  Subword* subword_ids_;
  Subword* subword_lengths_;
  Letter* char_ids_;
  Label* labels_;
  Label* heads_;
  Label* codes_;
};

RowSizes PaddedSizes(const Settings& settings, std::span<const Window> windows) {
  RowSizes sizes = LongestOf(settings, windows);
  if (settings.options.padding == Padding::kLongest) return sizes;
  const auto fix = [](size_t& size, size_t limit) { size = limit == kNoLimit ? size : limit; };
  fix(sizes.tokens, settings.max_tokens);
  fix(sizes.words, settings.max_words);
  fix(sizes.letters, settings.max_letters);
  fix(sizes.characters, settings.max_characters);
  return sizes;
}

template <class Writer>
absl::StatusOr<Batch> WriteWith(const Settings& settings, std::span<const Window> windows) {
  const size_t rows = windows.size();
  const RowSizes sizes = PaddedSizes(settings, windows);
  Writer writer(settings, rows, sizes);
  Buffer<int64_t> source_rows(rows);
  Buffer<int64_t> first_words(rows);
  const size_t tasks = (rows + kRowsPerTask - 1) / kRowsPerTask;
  TEXTMILL_RETURN_IF_ERROR(
      ParallelFor(ThreadCount(settings.options.threads), tasks, [&](size_t task, size_t) {
        Grid grid(settings, sizes);
        for (size_t row = task * kRowsPerTask; row < std::min(rows, (task + 1) * kRowsPerTask);
             ++row) {
          writer.Write(row, windows[row], grid);
          source_rows[row] = windows[row].source_row;
          first_words[row] = windows[row].first_word;
        }
        return absl::OkStatus();
      }));
  Batch batch = writer.Finish();
  batch.Add(Field::Of("source_rows", std::move(source_rows)));
  batch.Add(Field::Of("first_words", std::move(first_words)));
  return batch;
}

}  // namespace

RowSizes LongestOf(const Settings& settings, std::span<const Window> windows) {
  RowSizes most;
  for (const Window& window : windows) {
    const size_t words = std::min(window.slots.size(), settings.max_words);
    most.tokens = std::max(most.tokens, window.tokens.size() + settings.special_tokens());
    most.words = std::max(most.words, words);
    for (const Slot& slot : window.slots.first(words)) {
      most.letters = std::max<size_t>(most.letters, slot.units);
    }
    if (settings.flat) most.characters = std::max(most.characters, window.characters());
  }
  most.tokens = std::min(most.tokens, settings.max_tokens);
  most.letters = std::min(most.letters, settings.max_letters);
  return most;
}

absl::StatusOr<Batch> WriteArrays(const Settings& settings, std::span<const Window> windows) {
  return settings.options.narrow
             ? WriteWith<ArrayWriter<int32_t, int16_t, int8_t>>(settings, windows)
             : WriteWith<ArrayWriter<int64_t, int64_t, int64_t>>(settings, windows);
}

}  // namespace textmill::diacritics
