#include "clean/normal_form.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <string>

#include "core/status.h"

namespace textmill::clean {
namespace {

// ICU sorts the marks on a letter in quadratic time.
constexpr int kMostMarks = 64;

absl::Status StatusOf(UErrorCode error) {
  if (error == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (U_SUCCESS(error)) return absl::OkStatus();
  return absl::InternalError(Concat("ICU cannot normalize: ", u_errorName(error)));
}

class PieceNormalizer {
 public:
  PieceNormalizer(const icu::Normalizer2& icu, NormalForm form, NormalFormAnswers& answers)
      : icu_(icu), may_change_(MayChangeIn(form)), answers_(answers) {}

  // Normalizes the character at `at` with those that it attaches to, and returns their end. The
  // last such piece ended at `done`.
  size_t NormalizeAt(RowEditor& row, size_t at, size_t done) {
    const std::string_view text = row.text();
    const Char c = CharAt(text, at);
    if (!c.Is(may_change_)) return done;
    const size_t begin = at > done && Attaches(c) ? CharStartAtOrBefore(text, at - 1) : at;
    size_t end = c.end;
    if (row.spots().Has(row.row_begin() + end)) {
      int marks = 1;
      end = EndOfRun(text, end, [&](Char next) { return Attaches(next) && marks++ < kMostMarks; });
    }
    const std::string_view normal = NormalFormOf({&text[begin], end - begin});
    if (!normal.empty()) row.Replace(begin, end, normal);
    return end;
  }

  UErrorCode error() const { return error_; }

 private:
  bool Attaches(Char c) {
    if (!c.Is(may_change_)) return false;
    uint32_t& answer = answers_.attaches[c.code % answers_.attaches.size()];
    if (answer / 2 != c.code) {
      answer = c.code * 2 + (icu_.hasBoundaryBefore(static_cast<UChar32>(c.code)) ? 0 : 1);
    }
    return answer % 2 != 0;
  }

  // Empty if `piece` is normal. Reads 16 bytes from its start; its last byte is not zero.
  std::string_view NormalFormOf(std::string_view piece) {
    static constexpr uint64_t kMasks[] = {~uint64_t{0}, ~uint64_t{0}, 0, 0};
    std::array<uint64_t, 2> bytes{};
    std::array<uint64_t, 2> mask{};
    if (piece.size() > sizeof(bytes)) return Ask(piece);
    std::memcpy(&bytes, piece.data(), sizeof(bytes));
    std::memcpy(&mask, reinterpret_cast<const char*>(kMasks + 2) - piece.size(), sizeof(mask));
    bytes = {bytes[0] & mask[0], bytes[1] & mask[1]};
    const uint64_t hash = (bytes[0] + bytes[1]) * 0x9E3779B97F4A7C15 >> 48;
    NormalFormAnswers::Piece& known = answers_.pieces[hash % answers_.pieces.size()];
    if (((known.bytes[0] ^ bytes[0]) | (known.bytes[1] ^ bytes[1])) != 0) {
      const std::string_view normal = Ask(piece);
      if (normal.size() > known.normal.size() || U_FAILURE(error_)) return normal;
      known.bytes = bytes;
      known.normal_size = normal.copy(known.normal.data(), normal.size());
    }
    return {known.normal.data(), known.normal_size};
  }

  [[gnu::noinline]] std::string_view Ask(std::string_view piece) {
    normal_.clear();
    icu::StringByteSink<std::string> sink(&normal_);
    icu_.normalizeUTF8(0, {piece.data(), static_cast<int32_t>(piece.size())}, sink, nullptr,
                       error_);
    if (normal_ == piece) normal_.clear();
    return normal_;
  }

  const icu::Normalizer2& icu_;
  const CharFlag may_change_;
  NormalFormAnswers& answers_;
  std::string normal_;
  UErrorCode error_ = U_ZERO_ERROR;
};

}  // namespace

absl::Status NormalizeSpots(RowEditor& rows, NormalForm form, NormalFormMemo& memo) {
  if (rows.spots().Next(0) >= rows.run().size()) return absl::OkStatus();
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* icu = form == NormalForm::kNfc ? icu::Normalizer2::getNFCInstance(error)
                                                         : icu::Normalizer2::getNFKCInstance(error);
  TEXTMILL_RETURN_IF_ERROR(StatusOf(error));
  if (memo == nullptr) memo = std::make_unique<NormalFormAnswers>();
  PieceNormalizer normalizer(*icu, form, *memo);
  rows.EditRows([&] {
    size_t done = 0;
    rows.ForEachSpot([&](size_t at) {
      done = normalizer.NormalizeAt(rows, at, done);
      return std::max(done, at + 1);
    });
  });
  return StatusOf(normalizer.error());
}

}  // namespace textmill::clean
