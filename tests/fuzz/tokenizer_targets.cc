// The readers of tokenizers. What they accept must encode as the plain pipeline does.
#include <algorithm>
#include <map>
#include <protozero/pbf_writer.hpp>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "core/status.h"
#include "fuzz/target.h"
#include "support/testing.h"
#include "tokenize/toy_tokenizers.h"
#include "unicode/utf8_codec.h"

namespace textmill {
namespace {

void UseTokenizer(const std::string& file, Strings rows) {
  const absl::StatusOr<Tokenizer> tokenizer = Tokenizer::FromBytes(file);
  if (!tokenizer.ok()) return;
  rows.push_back(" The mills' [SEP] 12 cafés  中文<mask>\n\na e\u0301... \u2581 ");
  // Its own tokens are what meets its rules.
  std::string& tokens = rows.emplace_back();
  const auto last = static_cast<int64_t>(tokenizer->info().vocab_size) - 1;
  for (int64_t id = last; id >= 0 && id > last - 24; --id) {
    tokens += ReplaceInvalidUtf8(tokenizer->IdToToken(id).value_or("").substr(0, 40));
    if (id % 3 != 0) tokens += ' ';
  }
  RequireSameAsUncut(*tokenizer, Uncut(file), rows);
  for (const EncodeOptions& options :
       {EncodeOptions{.max_length = 12, .pad_id = 0, .offsets = true}, {.sampling = 0.5}}) {
    const auto encoder = Encoder::Create(*tokenizer, options);
    if (!encoder.ok()) continue;
    encoder->EncodeBatch({rows, rows}).IgnoreError();
    const auto ids = encoder->Encode(rows.back());
    if (ids.ok()) Require(IsValidUtf8(tokenizer->Decode(*ids).value_or("")), "ids decode to text");
  }
}

// The variants after the first are these files, beside a vocab.txt.
constexpr const char* kConfigFiles[] = {"tokenizer_config.json", "added_tokens.json"};

void LoadTokenizer(size_t variant, std::string_view data) {
  if (variant == 0) return UseTokenizer(std::string(data), {});
  const TempDir folder;
  folder.Write("vocab.txt", ToyVocabulary());
  folder.Write(kConfigFiles[variant - 1], data);
  const absl::StatusOr<Tokenizer> tokenizer = Tokenizer::Load(folder.path());
  if (tokenizer.ok()) UseTokenizer(tokenizer->Serialize(), {});
}

Strings TokenizerSeeds() {
  const std::string bpe = R"({"type":"BPE","unk_token":"?","fuse_unk":true,"ignore_merges":true,
    "vocab":{"?":0,"a":1,"e":2,"ae":3,"▁":4,"▁a":5," ":6},"merges":["a e","▁ a"]})";
  const std::string processor = R"({"type":"TemplateProcessing",
    "single":[{"SpecialToken":{"id":"s","type_id":0}},{"Sequence":{"id":"A","type_id":0}}],
    "pair":[{"Sequence":{"id":"A","type_id":0}},{"Sequence":{"id":"B","type_id":1}}],
    "special_tokens":{"s":{"ids":[2,3]}}})";
  const std::string decoder = R"({"type":"Sequence","decoders":[
    {"type":"Replace","pattern":{"String":"▁"},"content":" "},{"type":"ByteFallback"},
    {"type":"Fuse"},{"type":"Strip","content":" ","start":1,"stop":0}]})";
  const std::string split = R"({"type":"Sequence","pretokenizers":[
    {"type":"Split","pattern":{"Regex":"\\s+|[.']"},"behavior":"MergedWithNext","invert":false},
    {"type":"Punctuation"},{"type":"CharDelimiterSplit","delimiter":"e"}]})";
  const std::string added = R"([{"id":7,"content":"a e","normalized":true,"single_word":true},
    {"id":8,"content":"<mask>","special":true,"lstrip":true,"rstrip":true}])";
  Strings files = {
      ToyJson{bpe, R"({"type":"Lowercase"})", split, processor, decoder, added}.Text(),
      ToyJson{bpe, "null", R"({"type":"ByteLevel"})",
              R"({"type":"RobertaProcessing","cls":["a",1],"sep":["e",2]})",
              R"({"type":"ByteLevel"})"}
          .Text(),
      ToyJson{ToyWordPieceModel(), R"({"type":"BertNormalizer","lowercase":true})",
              R"({"type":"BertPreTokenizer"})", processor, R"({"type":"WordPiece","prefix":"##"})"}
          .Text(),
      ToyBert().Serialize()};
  for (const ToyModel& model : ToyModels()) files.push_back(model.file);
  Strings seeds = InEachVariant(1, files);
  seeds.push_back(Seed(1, R"({"do_lower_case":false,"unk_token":{"content":"a"},"pad_token":"b",
    "model_max_length":Infinity,"additional_special_tokens":["the mill"],"strip_accents":true,
    "added_tokens_decoder":{"80":{"content":"<mask>","lstrip":true}},"model_input_names":[]})"));
  seeds.push_back(Seed(2, R"({"<mask>":78,"a e":79})"));
  return seeds;
}

// Rules as sentencepiece stores them: a double-array trie, and then the replacements.
class RuleTableWriter {
 public:
  using Rules = std::map<std::string, std::string>;

  explicit RuleTableWriter(const Rules& rules) { Place(0, rules); }

  std::string Bytes() const {
    const uint32_t size = units_.size() * sizeof(uint32_t);
    return std::string(reinterpret_cast<const char*>(&size), sizeof(size))
        .append(reinterpret_cast<const char*>(units_.data()), size)
        .append(replacements_);
  }

 private:
  // `rules` have lost the bytes that lead to the unit `index`. Label 0 holds a replacement.
  void Place(uint32_t index, const Rules& rules) {
    std::map<uint8_t, Rules> children;
    for (const auto& [from, to] : rules) children[from.c_str()[0]][from.substr(!from.empty())] = to;
    const auto fits = [&](uint32_t base) {
      units_.resize(std::max<size_t>(units_.size(), (base | 0xFF) + 1));
      return std::ranges::none_of(children, [&](const auto& child) {
        return (base ^ child.first) == 0 || units_[base ^ child.first] != 0;
      });
    };
    while (!fits(++last_base_)) {
    }
    const uint32_t base = last_base_;
    units_[index] |= (index ^ base) << 10 | (children.contains(0) ? 0x100 : 0);
    for (const auto& [label, rest] : children) {
      units_[base ^ label] = label != 0 ? label : 1U << 31 | replacements_.size();
      if (label == 0) replacements_ += rest.begin()->second + '\0';
    }
    for (const auto& [label, rest] : children) {
      if (label != 0) Place(base ^ label, rest);
    }
  }

  std::vector<uint32_t> units_;
  std::string replacements_;
  uint32_t last_base_ = 0;
};

// Each line has a text, "=" and its replacement.
std::string RuleTableOf(const std::string& lines) {
  RuleTableWriter::Rules rules;
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
    const std::pair<std::string, std::string> rule = absl::StrSplit(line, '=');
    if (!rule.first.empty() && line.find('\0') == line.npos) rules.insert(rule);
  }
  return RuleTableWriter(rules).Bytes();
}

constexpr char kSomeRules[] = "e\u0301=é\n\u00A0= \n\x01=\nﬁ=fi\n文= a \n\t= ";

// Variants 0 and 1 take a table, and 2 and 3 rules to make a sound one from. The odd ones put it
// in a .model, and the even ones in a tokenizer.json.
void LoadRuleTable(size_t variant, std::string_view data) {
  const std::string rules = variant < 2 ? kSomeRules : ReplaceInvalidUtf8(data.substr(0, 200));
  const std::string table = variant < 2 ? std::string(data) : RuleTableOf(rules);
  std::string file;
  if (variant % 2 == 0) {
    file = ToyJson{ToyUnigramModel(),
                   Concat(R"({"type":"Precompiled","precompiled_charsmap":")",
                          absl::Base64Escape(table), R"("})"),
                   R"({"type":"Metaspace","replacement":"▁"})"}
               .Text();
  } else {
    file = ToySentencePieceFile(1, false, true);
    protozero::pbf_writer model(file);
    protozero::pbf_writer(model, 3).add_bytes(2, table);
  }
  std::string spaced = rules;
  std::ranges::replace(spaced, '=', ' ');
  UseTokenizer(file, {rules, spaced});
}

Strings RuleTableSeeds() {
  const std::string table = RuleTableOf(kSomeRules);
  return {Seed(0, table), Seed(1, table), Seed(2, kSomeRules), Seed(3, kSomeRules)};
}

}  // namespace

std::vector<FuzzTarget> TokenizerTargets() {
  return {
      {"tokenizer_file", 1 + std::size(kConfigFiles), TokenizerSeeds,
       JsonWords(R"(NFC NFD NFKC NFKD Lowercase StripAccents Nmt Strip Prepend Replace Whitespace )"
                 R"(WhitespaceSplit Punctuation Digits Metaspace ByteLevel BertProcessing Removed )"
                 R"(Isolated MergedWithPrevious Contiguous never first Regex String ▁ Ġ ## )"
                 R"(<0x41> \\s* \\b \\p{L} (?i: (?!\\S) {2,} [^ ^ $ "byte_fallback":true, )"
                 R"("single_word":true, "rstrip":true, "normalized":true, "invert":true, )"
                 R"("split":false, "use_regex":false, "clean_text":false,)"),
       LoadTokenizer},
      {"normalization_table", 4, RuleTableSeeds,
       WordList("= \n \r ▁ \u0301 \u0600 \u200D é 中 🇩 \u1100 \u1161"), LoadRuleTable},
  };
}

}  // namespace textmill
