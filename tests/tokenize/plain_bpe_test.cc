// Byte-level BPE against the textbook's loop. The merges are drawn at random from the text, so that
// seams of every kind are closed in some models and open in others.
#include <map>

#include "core/json_writer.h"
#include "core/status.h"
#include "support/testing.h"
#include "tokenize/pattern.h"
#include "tokenize/toy_tokenizers.h"
#include "tokenize/vocabulary.h"

namespace textmill {
namespace {

class PlainBpe {
 public:
  PlainBpe(const Strings& rows, size_t merges, std::mt19937& random) {
    for (int byte = 0; byte < 256; ++byte) ids_[SymbolOf(static_cast<char>(byte))] = byte;
    for (size_t tries = 0; tries < merges * 20 && merges_.size() < merges; ++tries) {
      const std::string& row = rows[random() % rows.size()];
      const Strings symbols = Merged(row.substr(random() % (row.size() + 1), 8));
      if (symbols.size() < 2) continue;
      const size_t at = random() % (symbols.size() - 1);
      ranks_.emplace(merges_.emplace_back(symbols[at], symbols[at + 1]), ranks_.size());
      ids_.emplace(symbols[at] + symbols[at + 1], ids_.size());
    }
  }

  std::string File() const {
    JsonWriter vocabulary;
    vocabulary.BeginObject();
    for (const auto& [token, id] : ids_) vocabulary.Member(token, id);
    return ToyJson{Concat(R"({"type":"BPE","vocab":)", vocabulary.EndObject().Finish(),
                          R"(,"merges":)", JsonWriter().Value(merges_).Finish(), "}"),
                   "null", R"({"type":"ByteLevel","add_prefix_space":false})"}
        .Text();
  }

  std::vector<int64_t> Encode(const std::string& row) const {
    const tokenize::PatternPtr words = tokenize::Gpt2Pattern();
    std::vector<int64_t> ids;
    for (size_t begin = 0, end = 0; begin < row.size(); begin = end) {
      end = words->Find(row, begin).end;
      for (const std::string& symbol : Merged(row.substr(begin, end - begin))) {
        ids.push_back(ids_.at(symbol));
      }
    }
    return ids;
  }

 private:
  static std::string SymbolOf(char byte) {
    std::string symbol;
    AppendUtf8(tokenize::CharacterOfByte(byte), symbol);
    return symbol;
  }

  Strings Merged(const std::string& word) const {
    Strings symbols;
    for (const char byte : word) symbols.push_back(SymbolOf(byte));
    for (;;) {
      std::pair<size_t, ptrdiff_t> best = {SIZE_MAX, 0};
      for (ptrdiff_t at = 1; at < std::ssize(symbols); ++at) {
        const auto rank = ranks_.find({symbols[at - 1], symbols[at]});
        if (rank != ranks_.end()) best = std::min(best, {rank->second, at});
      }
      if (best.second == 0) return symbols;
      symbols[best.second - 1] += symbols[best.second];
      symbols.erase(symbols.begin() + best.second);
    }
  }

  std::map<std::string, int64_t> ids_;
  StringPairs merges_;
  std::map<std::pair<std::string, std::string>, size_t> ranks_;
};

TEST(PlainBpeTest, EverySimdTargetGivesItsIds) {
  for (const size_t merges : {20, 150, 1500}) {
    std::mt19937 random(merges);
    Strings rows;
    while (rows.size() < 400) {
      rows.push_back(RandomText(random, 30));
      if (rows.back().size() > 400) rows.pop_back();
    }
    const PlainBpe plain(rows, merges, random);
    std::vector<std::vector<int64_t>> expected;
    for (const std::string& row : rows) expected.push_back(plain.Encode(row));
    const EncodeOptions with_offsets{.padding = Padding::kNone, .offsets = true};
    const Batch uncut = EncodeRows(Uncut(plain.File()), with_offsets, rows);
    ForEachSimdTarget([&] {
      const Tokenizer tokenizer = Must(Tokenizer::FromBytes(plain.File()));
      for (const char* cache : {"cold", "warm"}) {
        SCOPED_TRACE(cache);
        const Batch placed = EncodeRows(tokenizer, with_offsets, rows);
        EXPECT_EQ(RowsOf(EncodeRows(tokenizer, {.padding = Padding::kNone}, rows), "input_ids"),
                  expected);
        EXPECT_EQ(RowsOf(placed, "input_ids"), expected);
        EXPECT_EQ(RowsOf(placed, "word_ids"), RowsOf(uncut, "word_ids"));
      }
    });
  }
}

}  // namespace
}  // namespace textmill
