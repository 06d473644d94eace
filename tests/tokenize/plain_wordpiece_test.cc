// BERT's tokenizer written the plain way, on ICU, against which every SIMD target is held.
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <map>

#include "absl/strings/str_split.h"
#include "support/testing.h"
#include "tokenize/toy_tokenizers.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

// ICU agrees with BERT's tables on the characters of RandomText().
class PlainWordPiece {
 public:
  explicit PlainWordPiece(bool uncased) : uncased_(uncased) {
    for (const std::string& piece : Strings(absl::StrSplit(ToyVocabulary(), '\n'))) {
      ids_.emplace(piece, ids_.size());
    }
  }

  std::vector<int64_t> Encode(const std::string& text) const {
    std::vector<int64_t> ids;
    std::u32string word;
    for (const char32_t c : Normalize(text) + U" ") {
      const bool alone =
          u_ispunct(c) || (c < 128 && std::ispunct(c)) || (c >= 0x4E00 && c <= 0x9FFF);
      if (alone || u_isUWhiteSpace(c)) AddWord(std::exchange(word, {}), ids);
      if (alone) AddWord({c}, ids);
      if (!alone && !u_isUWhiteSpace(c)) word += c;
    }
    return ids;
  }

 private:
  std::u32string Normalize(const std::string& text) const {
    UErrorCode error = U_ZERO_ERROR;
    icu::UnicodeString source = icu::UnicodeString::fromUTF8(text);
    if (uncased_) source = icu::Normalizer2::getNFDInstance(error)->normalize(source, error);
    std::u32string out;
    for (int32_t at = 0; at < source.length(); at = source.moveIndex32(at, 1)) {
      const UChar32 c = source.char32At(at);
      const bool control = (U_GET_GC_MASK(c) & (U_GC_CC_MASK | U_GC_CF_MASK)) != 0;
      if (control && c != '\t' && c != '\n' && c != '\r') continue;
      if (uncased_ && u_charType(c) == U_NON_SPACING_MARK) continue;
      out += static_cast<char32_t>(uncased_ ? u_tolower(c) : c);
    }
    return out;
  }

  void AddWord(const std::u32string& word, std::vector<int64_t>& ids) const {
    const size_t before = ids.size();
    for (size_t begin = 0, end = 0; begin < word.size(); begin = end) {
      for (end = word.size() > 100 ? begin : word.size(); end > begin; --end) {
        std::string piece = begin == 0 ? "" : "##";
        for (size_t at = begin; at < end; ++at) AppendUtf8(word[at], piece);
        if (!ids_.contains(piece)) continue;
        ids.push_back(ids_.at(piece));
        break;
      }
      if (end == begin) {
        ids.resize(before);
        return ids.push_back(ids_.at("[UNK]"));
      }
    }
  }

  bool uncased_;
  std::map<std::string, int64_t> ids_;
};

TEST(PlainWordPieceTest, EverySimdTargetGivesItsIds) {
  for (const bool uncased : {true, false}) {
    std::mt19937 random(uncased);
    Strings rows;
    std::vector<std::vector<int64_t>> expected;
    const PlainWordPiece plain(uncased);
    for (int row = 0; row < 600; ++row) {
      rows.push_back(RandomText(random, row % 99 ? 30 : 4000));
      expected.push_back(plain.Encode(rows.back()));
    }
    ForEachSimdTarget([&] {
      const Tokenizer tokenizer =
          Must(Tokenizer::FromBytes(ToyVocabulary(), {.lowercase = uncased}));
      const EncodeOptions options{
          .padding = Padding::kNone, .add_special_tokens = false, .split_special_tokens = true};
      for (const char* cache : {"cold", "warm"}) {
        const auto got = RowsOf(EncodeRows(tokenizer, options, rows), "input_ids");
        for (size_t row = 0; row < rows.size(); ++row) {
          ASSERT_EQ(got[row], expected[row]) << cache << ": " << testing::PrintToString(rows[row]);
        }
      }
    });
  }
}

}  // namespace
}  // namespace textmill
