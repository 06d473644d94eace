#include "tokenize/side_encoder.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/status.h"
#include "textmill/alignment.h"

namespace textmill::tokenize {
namespace {

constexpr size_t kReplacementBytes = 3;

absl::Status Refusal(std::string_view text, const InputSide& side, size_t row, size_t word) {
  std::string place = Concat("row ", row, side.second ? " of the pairs" : "");
  if (!side.word_splits.empty()) place += Concat(", word ", word);
  if (text.size() <= EncodeInput::kLongestText) return At(place, InvalidUtf8Error(text));
  return InvalidArgument(place, ": a text may have at most ", EncodeInput::kLongestText, " bytes");
}

void Remap(std::span<Place> places, const Buffer<uint32_t>& table) {
  for (Place& place : places) place.span = {table[place.span.begin], table[place.span.end]};
}

// From offsets in the repaired text to those in `raw`.
void FillRepairTable(std::string_view raw, Buffer<uint32_t>& table) {
  table.clear();
  for (size_t offset = 0; offset < raw.size();) {
    const size_t length = ValidCharLength(raw.substr(offset));
    for (size_t i = 0; i < (length != 0 ? length : kReplacementBytes); ++i) table.push_back(offset);
    offset += std::max<size_t>(length, 1);
  }
  table.push_back(raw.size());
}

// From bytes to characters, in a text that is not valid. An invalid byte is one.
void FillCharacterTable(std::string_view raw, Buffer<uint32_t>& table) {
  table.resize(raw.size() + 1);
  uint32_t count = 0;
  for (size_t offset = 0; offset < raw.size(); ++count) {
    table[offset] = count;
    offset += std::max<size_t>(ValidCharLength(raw.substr(offset)), 1);
  }
  table[raw.size()] = count;
}

// Likewise for valid text, eight bytes at a time. Each block of the table has the count of the
// characters before it, and then a byte for each place with the count since.
void CountInCharacters(std::string_view raw, std::span<Place> places, Buffer<uint32_t>& table) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  table.resize((raw.size() / 8 + 1) * 3);
  uint32_t* block = table.data();
  uint32_t before = 0;
  const auto add_block = [&](const char* bytes, size_t size) {
    uint64_t word = 0;
    std::memcpy(&word, bytes, size);
    const uint64_t counts = ((~word >> 7 | word >> 6) & kOnes) * kOnes;
    const uint64_t counts_before = counts << 8;
    block[0] = std::exchange(before, before + (counts >> 56));
    std::memcpy(block + 1, &counts_before, sizeof(counts_before));
    block += 3;
  };
  for (; raw.size() >= 8; raw.remove_prefix(8)) add_block(raw.data(), 8);
  add_block(raw.data(), raw.size());
  const auto count_at = [blocks = table.data()](uint32_t offset) {
    const uint32_t* const at = blocks + size_t{offset} / 8 * 3;
    return at[0] + reinterpret_cast<const uint8_t*>(at + 1)[offset % 8];
  };
  for (Place& place : places) place.span = {count_at(place.span.begin), count_at(place.span.end)};
}

bool IsAscii(std::string_view text) {
  uint8_t bits = 0;
  for (const uint8_t byte : text) bits |= byte;
  return bits < 0x80;
}

}  // namespace

absl::Status InputSide::Check() const {
  if (word_splits.empty() || (word_splits.front() >= 0 && std::ranges::is_sorted(word_splits) &&
                              static_cast<size_t>(word_splits.back()) <= raw.size())) {
    return absl::OkStatus();
  }
  return InvalidArgument(second ? "pair_word_splits" : "word_splits",
                         " must rise, from 0 to at most the ", raw.size(), " words");
}

uint64_t SideEncoder::SamplingSeed(const InputSide& side, size_t row, size_t word) const {
  const uint64_t number = input_.row_numbers.empty() ? row : input_.row_numbers[row];
  Sampler mixer{.state = static_cast<uint64_t>(encoder_.options().seed)};
  for (const uint64_t part :
       {static_cast<uint64_t>(input_.epoch), number, word * 2 + side.second}) {
    mixer.state = mixer.Next() + part;
  }
  return mixer.Next();
}

absl::Status SideEncoder::Encode(const InputSide& side, size_t begin, size_t end,
                                 size_t enough_tokens, Sequences& out, uint8_t* repaired) const {
  const EncodeOptions& options = encoder_.options();
  const TextColumn texts = side.cleaned ? side.cleaned->Texts() : side.raw;
  const Request request{options.offsets, options.split_special_tokens, enough_tokens,
                        options.sampling};
  const size_t texts_before = side.FirstText(begin);
  absl::Status status;
  RunEngine(encoder_.tokenizer().impl(), request, workspace_, out, [&](Engine& engine) {
    size_t row = begin;
    engine.AddRows(texts.Slice(texts_before, side.FirstText(end)), [&](size_t index) {
      index += texts_before;
      while (side.FirstText(row + 1) <= index) ++row;
      const size_t word = index - side.FirstText(row);
      const std::string_view text = texts[index];
      const uint64_t seed = options.sampling > 0 ? SamplingSeed(side, row, word) : 0;
      const bool fits = text.size() <= EncodeInput::kLongestText;
      if (fits && (side.cleaned || IsValidUtf8(text))) {
        engine.AddRow(text, seed);
      } else if (fits && options.invalid_utf8 == InvalidUtf8::kReplace) {
        engine.AddRow(ReplaceInvalidUtf8(text), seed);
        repaired[row - begin] = 1;
      } else {
        status = Refusal(text, side, row, word);
      }
      return status.ok();
    });
  });
  TEXTMILL_RETURN_IF_ERROR(status);
  if (!options.offsets && side.word_splits.empty()) return status;

  Buffer<uint32_t> table;
  Buffer<size_t> row_ends;
  for (size_t row = begin; row < end; ++row) {
    const size_t first = side.FirstText(row);
    for (size_t index = first; options.offsets && index < side.FirstText(row + 1); ++index) {
      const std::span places(out.places.data() + out.BeginOf(index - texts_before),
                             out.places.data() + out.ends[index - texts_before]);
      if (side.cleaned || repaired[row - begin] || options.offset_unit != OffsetUnit::kBytes) {
        MapOffsets(side, index, !side.cleaned && !repaired[row - begin], places, table);
      }
      if (side.word_splits.empty()) continue;
      for (Place& place : places) place.word = static_cast<int32_t>(index - first);
    }
    row_ends.push_back(out.BeginOf(side.FirstText(row + 1) - texts_before));
  }
  out.ends = std::move(row_ends);
  return status;
}

void SideEncoder::MapOffsets(const InputSide& side, size_t text, bool known_valid,
                             std::span<Place> places, Buffer<uint32_t>& table) const {
  const std::string_view raw = side.raw[text];
  if (side.cleaned) {
    const Alignment alignment(*side.cleaned, text);
    for (Place& place : places) {
      const ByteRange range = alignment.ToRaw({place.span.begin, place.span.end});
      place.span = {static_cast<uint32_t>(range.begin), static_cast<uint32_t>(range.end)};
    }
  }
  if (IsAscii(raw)) return;
  const bool valid = known_valid || IsValidUtf8(raw);
  if (!valid && !side.cleaned) {
    FillRepairTable(raw, table);
    Remap(places, table);
  }
  if (encoder_.options().offset_unit != OffsetUnit::kCharacters) return;
  if (valid) return CountInCharacters(raw, places, table);
  FillCharacterTable(raw, table);
  Remap(places, table);
}

}  // namespace textmill::tokenize
