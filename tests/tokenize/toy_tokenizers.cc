#include "tokenize/toy_tokenizers.h"

#include <protozero/pbf_writer.hpp>

#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "core/json_writer.h"
#include "core/status.h"
#include "support/testing.h"
#include "tokenize/vocabulary.h"

namespace textmill {
namespace {

Strings Words(const std::string& text) { return absl::StrSplit(text, ' ', absl::SkipEmpty()); }

// Each piece of several characters joins two earlier ones.
const StringPairs& Merges() {
  static const StringPairs merges = {
      {"t", "h"},    {"th", "e"}, {"▁", "the"}, {"▁", "a"},  {"a", "a"}, {"aa", "a"}, {"▁", "▁"},
      {".", "."},    {"..", "."}, {"i", "n"},   {"in", "g"}, {"▁", "m"}, {"l", "l"},  {"i", "ll"},
      {"▁m", "ill"}, {"s", "!"},  {"中", "文"}, {"1", "1"},  {"'", "s"}};
  return merges;
}

Strings Pieces() {
  Strings pieces = Words("▁ a b c d e f g h i l m n o r s t T 1 2 . , ! ' - é 中 文");
  for (const auto& [left, right] : Merges()) pieces.push_back(left + right);
  return pieces;
}

// Thirds do not sum exactly, so ties depend on rounding.
float ScoreOf(size_t index) { return -2.0F - static_cast<float>(index % 7) / 3; }

Strings ByteTokens() {
  Strings tokens;
  for (int byte = 0; byte < 256; ++byte) tokens.push_back(absl::StrFormat("<0x%02X>", byte));
  return tokens;
}

std::string VocabularyJson(const Strings& tokens) {
  JsonWriter json;
  json.BeginObject();
  for (size_t id = 0; id < tokens.size(); ++id) json.Member(tokens[id], id);
  return json.EndObject().Finish();
}

}  // namespace

std::string ToyVocabulary() {
  std::string text = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n";
  for (const char* prefix : {"", "##"}) {
    for (char c = 'a'; c <= 'z'; ++c) text += Concat(prefix, c, '\n');
  }
  for (const std::string& piece :
       Words("the mill cafe ##ing ##aa . , ! ' - = [ ] 1 ##1 中 ’ σ ##σ ᄒ ##ᅡ")) {
    text += piece + "\n";
  }
  return text;
}

std::string ToyJson::Text() const {
  return Concat(R"({"model":)", model, R"(,"normalizer":)", normalizer, R"(,"pre_tokenizer":)",
                pre_tokenizer, R"(,"post_processor":)", post_processor, R"(,"decoder":)", decoder,
                R"(,"added_tokens":)", added_tokens, "}");
}

std::string ToyWordPieceModel() {
  return Concat(R"({"type":"WordPiece","unk_token":"[UNK]","continuing_subword_prefix":"##",)",
                R"("max_input_chars_per_word":100,"vocab":)",
                VocabularyJson(absl::StrSplit(ToyVocabulary(), '\n', absl::SkipEmpty())), "}");
}

std::string ToyUnigramModel() {
  std::vector<std::pair<std::string, double>> pieces = {{"<unk>", 0}};
  for (const std::string& piece : Pieces()) pieces.emplace_back(piece, ScoreOf(pieces.size()));
  return Concat(R"({"type":"Unigram","unk_id":0,"vocab":)", JsonWriter().Value(pieces).Finish(),
                "}");
}

std::string ToyBpeModel() {
  Strings tokens = ByteTokens();
  for (const std::string& piece : Pieces()) tokens.push_back(piece);
  return Concat(R"({"type":"BPE","byte_fallback":true,"vocab":)", VocabularyJson(tokens),
                R"(,"merges":)", JsonWriter().Value(Merges()).Finish(), "}");
}

std::string ToyByteLevelModel() {
  Strings tokens(256);
  for (int byte = 0; byte < 256; ++byte) AppendUtf8(tokenize::CharacterOfByte(byte), tokens[byte]);
  const StringPairs merges = {{"t", "h"}, {"th", "e"}, {"Ġ", "the"}, {"Ġ", "Ġ"}, {"Ġ", "a"},
                              {"a", "a"}, {".", "."},  {"'", "s"},   {"Ċ", "Ċ"}, {".", "Ċ"},
                              {"1", "1"}, {"Ã", "©"},  {"ĠĠ", "Ġ"},  {"s", "!"}};
  for (const auto& [left, right] : merges) tokens.push_back(left + right);
  return Concat(R"({"type":"BPE","vocab":)", VocabularyJson(tokens), R"(,"merges":)",
                JsonWriter().Value(merges).Finish(), "}");
}

std::string ToySentencePieceFile(int type, bool byte_fallback, bool remove_extra_spaces) {
  std::string bytes;
  protozero::pbf_writer file(bytes);
  size_t count = 0;
  const auto add = [&](const Strings& texts, int kind) {
    for (const std::string& text : texts) {
      protozero::pbf_writer piece(file, 1);
      piece.add_string(1, text);
      piece.add_float(2, ScoreOf(count++));
      piece.add_enum(3, kind);
    }
  };
  add({"<unk>"}, 2);
  add({"<s>", "</s>"}, 3);
  add({"[SEP]"}, 4);
  add(Pieces(), 1);
  if (byte_fallback) add(ByteTokens(), 6);
  {
    protozero::pbf_writer trainer(file, 2);
    trainer.add_enum(3, type);
    trainer.add_bool(35, byte_fallback);
  }
  protozero::pbf_writer(file, 3).add_bool(4, remove_extra_spaces);
  return bytes;
}

std::string RandomText(std::mt19937& random, size_t most_fragments) {
  static const Strings fragments = {" ",
                                    " ",
                                    " ",
                                    " ",
                                    " ",
                                    "  ",
                                    "\n",
                                    "\t",
                                    "\r\n",
                                    "the",
                                    "The",
                                    "mill",
                                    "a",
                                    "aaaa",
                                    "ing",
                                    "s",
                                    "zq",
                                    "1",
                                    "2111",
                                    ".",
                                    "....",
                                    ",",
                                    "!",
                                    "'s",
                                    "'LL",
                                    "-",
                                    "``",
                                    "é",
                                    "e\u0301",
                                    "Σ",
                                    "한",
                                    "中文",
                                    "’",
                                    "≠",
                                    "䷀",
                                    "🦉",
                                    "\u00A0",
                                    "\u200B",
                                    "\u2028",
                                    "\u2581",
                                    "\u0600",
                                    "\x01",
                                    "\x7F",
                                    "[SEP]",
                                    "<mask>",
                                    "[",
                                    "<",
                                    "millmillmillmill",
                                    std::string(1, '\0')};
  std::string text;
  for (size_t count = random() % (most_fragments + 1); count > 0; --count) {
    const std::string& fragment = fragments[random() % fragments.size()];
    const size_t repeats = random() % 400 == 0 ? random() % 3000 : 1;
    for (size_t i = 0; i < repeats; ++i) text += fragment;
  }
  return text;
}

Batch EncodeRows(const Tokenizer& tokenizer, const EncodeOptions& options,
                 const std::vector<std::string>& rows) {
  return Must(Must(Encoder::Create(tokenizer, options)).EncodeBatch(TextColumn(rows)));
}

std::vector<std::vector<int64_t>> RowsOf(const Batch& batch, std::string_view field) {
  std::vector<std::vector<int64_t>> rows;
  rows.reserve(batch.rows());
  for (size_t row = 0; row < batch.rows(); ++row) {
    rows.push_back(ToVector(batch.Row<int64_t>(field, row)));
  }
  return rows;
}

}  // namespace textmill
