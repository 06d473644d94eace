#include "core/status.h"
#include "support/testing.h"
#include "tokenize/tokenizer_impl.h"
#include "tokenize/toy_tokenizers.h"

namespace textmill {

std::vector<ToyModel> ToyModels() {
  const std::string added = R"([{"content":"[SEP]","special":true},
      {"content":"<mask>","special":true,"lstrip":true}])";
  const std::string byte_level = R"({"type":"ByteLevel","add_prefix_space":false})";
  const std::string trim = R"({"type":"ByteLevel","trim_offsets":true,"add_prefix_space":true})";
  const auto metaspace = [](const char* more) {
    return Concat(R"({"type":"Metaspace","replacement":"▁")", more, "}");
  };
  const auto steps = [](const char* key, const auto&... parts) {
    return Concat(R"({"type":"Sequence",")", key, R"(":[)", parts..., "]}");
  };
  const auto json = [&](const char* name, ToyJson file) {
    file.added_tokens = added;
    return ToyModel{name, file.Text()};
  };
  return {
      {"Bert", ToyVocabulary()},
      {"SentencePieceUnigram", ToySentencePieceFile(1, false, true)},
      {"SentencePieceUnigramBytes", ToySentencePieceFile(1, true, false)},
      {"SentencePieceBpe", ToySentencePieceFile(2, false, true)},
      {"SentencePieceBpeBytes", ToySentencePieceFile(2, true, false)},
      json("Whitespace", {ToyWordPieceModel(), R"({"type":"NFKC"})", R"({"type":"Whitespace"})"}),
      json("Albert",
           {ToyUnigramModel(),
            steps("normalizers", R"({"type":"Replace","pattern":{"String":"``"},"content":"'"},
                {"type":"NFKD"},{"type":"StripAccents"},{"type":"Lowercase"})"),
            steps("pretokenizers", R"({"type":"WhitespaceSplit"},)", metaspace(""))}),
      json("Deberta",
           {ToyUnigramModel(),
            steps("normalizers", R"({"type":"Strip","strip_left":true,"strip_right":true},
                {"type":"Nmt"},{"type":"Replace","pattern":{"Regex":" {2,}"},"content":" "})"),
            metaspace("")}),
      json("Mistral",
           {ToyBpeModel(), "null", metaspace(R"(,"prepend_scheme":"first","split":false)")}),
      json("Llama2", {ToyBpeModel(), steps("normalizers", R"({"type":"Prepend","prepend":"▁"},
                {"type":"Replace","pattern":{"String":" "},"content":"▁"})")}),
      json("Gpt2", {ToyByteLevelModel(), "null", byte_level, trim}),
      json("PrefixSpace", {ToyByteLevelModel(), "null", R"({"type":"ByteLevel"})", trim}),
      json(
          "PrefixAfterSplit",
          {ToyByteLevelModel(), "null",
           steps(
               "pretokenizers", R"({"type":"Split","behavior":"Isolated","pattern":{"Regex":)",
               R"j("'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+"}},)j",
               R"({"type":"ByteLevel","use_regex":false})")}),
      json("Digits",
           {ToyByteLevelModel(), "null",
            steps("pretokenizers", R"({"type":"Digits","individual_digits":true},)", byte_level)}),
      json("Qwen",
           {ToyByteLevelModel(), R"({"type":"NFC"})",
            steps("pretokenizers", R"({"type":"Split","behavior":"Isolated","pattern":{"Regex":)",
                  R"j("(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N})j",
                  R"j(| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+"}},)j",
                  R"({"type":"ByteLevel","add_prefix_space":false,"use_regex":false})")}),
  };
}

Tokenizer Uncut(const std::string& file) {
  Tokenizer tokenizer = Must(Tokenizer::FromBytes(file));
  const_cast<Tokenizer::Impl&>(tokenizer.impl()).scanner = tokenize::CutScanner();
  return tokenizer;
}

}  // namespace textmill
