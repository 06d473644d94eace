#include "tokenize/load/json_steps.h"

#include <algorithm>
#include <utility>

#include "tokenize/charsmap.h"
#include "tokenize/load/growth.h"

namespace textmill::tokenize {
namespace {

constexpr size_t kMostSteps = 1024;
constexpr size_t kMostTemplateParts = 1024;

// The steps of `node` in order, with those of each Sequence, which lists them under `key`.
std::vector<JsonNode> StepsOf(const JsonNode& node, std::string_view key) {
  if (!node) return {};
  if (node["type"].Text() != "Sequence") return {node};
  std::vector<JsonNode> steps;
  for (const JsonNode& item : node[key].Items()) {
    std::ranges::move(StepsOf(item, key), std::back_inserter(steps));
    if (steps.size() > kMostSteps) node.Refuse(Concat("a sequence of over ", kMostSteps, " steps"));
  }
  return steps;
}

[[noreturn]] void RefuseType(const JsonNode& step) {
  step.Refuse(Concat("the type ", Quote(step["type"].Text())));
}

// The index of the value of `node` in `names`.
size_t Choice(const JsonNode& node, std::string_view otherwise,
              std::initializer_list<std::string_view> names) {
  const std::string name = node.TextOr(otherwise);
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) node.Refuse(Quote(name));
  return found - names.begin();
}

std::string NonEmptyText(const JsonNode& node) {
  if (node.Text().empty()) node.Refuse("empty text");
  return node.Text();
}

std::string OneCharacter(const JsonNode& node) {
  if (NonEmptyText(node).size() != ValidCharLength(node.Text())) node.Fail("is not one character");
  return node.Text();
}

PatternPtr ReadPattern(const JsonNode& node) {
  if (node["Regex"]) return node.Unwrap(RegexPattern(node["Regex"].Text()));
  return LiteralPattern(NonEmptyText(node["String"]));
}

Delimiters ReadDelimiters(const JsonNode& step) {
  return static_cast<Delimiters>(
      Choice(step["behavior"], "Isolated",
             {"Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"}));
}

Prefix ReadPrefix(const JsonNode& step) {
  if (!step["add_prefix_space"].FlagOr(true)) return Prefix::kNever;
  return static_cast<Prefix>(
      Choice(step["prepend_scheme"], "always", {"always", "first", "never"}));
}

NormalizerPtr ReadPlainNormalizer(const JsonNode& step) {
  const std::string type = step["type"].Text();
  if (type == "NFC" || type == "NFD" || type == "NFKC" || type == "NFKD") {
    return UnicodeFormNormalizer(type[2] == 'K', type.ends_with('C'));
  }
  if (type == "Lowercase") return LowercaseNormalizer();
  if (type == "StripAccents") return StripMarksNormalizer();
  if (type == "Nmt") return NmtNormalizer();
  if (type == "Strip") {
    return StripNormalizer(step["strip_left"].As<bool>(), step["strip_right"].As<bool>());
  }
  if (type == "Prepend") return PrependNormalizer(step["prepend"].Text());
  if (type == "Replace") {
    return ReplaceNormalizer(ReadPattern(step["pattern"]), step["content"].Text());
  }
  if (type != "Precompiled") RefuseType(step);
  return step.Unwrap(PrecompiledNormalizer(RuleTableOf(step)));
}

PreTokenizerPtr ReadPlainPreTokenizer(const JsonNode& step) {
  const std::string type = step["type"].Text();
  if (type == "WhitespaceSplit") {
    return SplitPreTokenizer(CharacterPattern(kSpace), Delimiters::kRemoved);
  }
  if (type == "Whitespace") {
    return SplitPreTokenizer(WordOrSymbolsPattern(), Delimiters::kRemoved, /*invert=*/true);
  }
  if (type == "Punctuation") {
    return SplitPreTokenizer(CharacterPattern(kPunctuation), ReadDelimiters(step));
  }
  if (type == "Digits") {
    const bool apart = step["individual_digits"].As<bool>();
    return SplitPreTokenizer(CharacterPattern(kNumeric),
                             apart ? Delimiters::kIsolated : Delimiters::kContiguous);
  }
  if (type == "CharDelimiterSplit") {
    return SplitPreTokenizer(LiteralPattern(NonEmptyText(step["delimiter"])), Delimiters::kRemoved);
  }
  if (type == "Split") {
    return SplitPreTokenizer(ReadPattern(step["pattern"]), ReadDelimiters(step),
                             step["invert"].FlagOr(false));
  }
  if (type != "Metaspace") RefuseType(step);
  return MarkSpacesPreTokenizer(OneCharacter(step["replacement"]), ReadPrefix(step),
                                step["split"].FlagOr(true));
}

RowTemplate ReadTemplate(const JsonNode& items, const JsonNode& special_tokens, bool pair) {
  RowTemplate parts;
  size_t items_read = 0;
  for (const JsonNode& item : items.Items()) {
    if (const JsonNode text = item["Sequence"]) {
      const bool first = Choice(text["id"], "", {"A", "B"}) == 0;
      parts.push_back({first ? RowPart::kFirstText : RowPart::kSecondText, text["type_id"].Id()});
    } else {
      const JsonNode token = item["SpecialToken"];
      for (const JsonNode& id : special_tokens[token["id"].Text()]["ids"].Items()) {
        parts.push_back({id.Id(), token["type_id"].Id()});
      }
    }
    if (std::max(parts.size(), ++items_read) > kMostTemplateParts) {
      items.Refuse(Concat("a template of over ", kMostTemplateParts, " parts"));
    }
  }
  if (std::ranges::count(parts, RowPart::kFirstText, &RowPart::id) != 1 ||
      std::ranges::count(parts, RowPart::kSecondText, &RowPart::id) != (pair ? 1 : 0)) {
    items.Refuse("a template that does not have each text once");
  }
  return parts;
}

DecoderSteps::TokenStep ReadTokenStep(const JsonNode& step) {
  const std::string type = step["type"].Text();
  if (type == "WordPiece")
    return WordPieceStep(step["prefix"].Text(), step["cleanup"].FlagOr(true));
  if (type == "Metaspace") {
    return MetaspaceStep(OneCharacter(step["replacement"]), ReadPrefix(step) != Prefix::kNever);
  }
  if (type != "Replace") RefuseType(step);
  if (step["pattern"]["Regex"]) step.Refuse("a Replace decoder with a regex");
  return [from = NonEmptyText(step["pattern"]["String"]), to = step["content"].Text()](
             std::string& token, bool) { ReplaceAll(token, from, to); };
}

}  // namespace

void ReadNormalizer(const JsonNode& node, const TokenizerOptions& options, Pipeline& pipeline) {
  const std::vector<JsonNode> steps = StepsOf(node, "normalizers");
  RefuseRunawayGrowth(steps);
  for (const JsonNode& step : steps) {
    if (step["type"].Text() != "BertNormalizer") {
      pipeline.normalizers.push_back(ReadPlainNormalizer(step));
      continue;
    }
    BertSteps bert{.clean = step["clean_text"].FlagOr(true),
                   .space_out_ideographs = step["handle_chinese_chars"].FlagOr(true),
                   .lowercase = options.lowercase.value_or(step["lowercase"].FlagOr(true))};
    bert.strip_accents =
        options.strip_accents.value_or(step["strip_accents"].FlagOr(bert.lowercase));
    AddBertNormalizers(bert, pipeline.normalizers);
    if (steps.size() == 1) pipeline.bert_normalizer = bert;
  }
}

bool ReadPreTokenizer(const JsonNode& node, Pipeline& pipeline) {
  PreTokenizers& out = pipeline.pre_tokenizers;
  const std::vector<JsonNode> steps = StepsOf(node, "pretokenizers");
  bool byte_level = false;
  for (const JsonNode& step : steps) {
    if (byte_level) step.Refuse("a step after ByteLevel");
    const std::string type = step["type"].Text();
    if (type == "BertPreTokenizer") {
      AddBertPreTokenizers(out);
      pipeline.bert_pre_tokenizer = steps.size() == 1;
    } else if (type == "ByteLevel") {
      byte_level = true;
      if (step["add_prefix_space"].FlagOr(true)) {
        out.push_back(MarkSpacesPreTokenizer(" ", Prefix::kAlways, /*split=*/false));
      }
      if (step["use_regex"].FlagOr(true)) {
        out.push_back(SplitPreTokenizer(Gpt2Pattern(), Delimiters::kIsolated));
      }
    } else {
      out.push_back(ReadPlainPreTokenizer(step));
    }
    if (out.size() > kMostPreTokenizers) node.Refuse(Concat("over ", kMostPreTokenizers, " steps"));
  }
  return byte_level;
}

void ReadPostProcessor(const JsonNode& node, Definition& definition) {
  TokenizerInfo& info = definition.info;
  bool has_template = false;
  for (const JsonNode& step : StepsOf(node, "processors")) {
    const std::string type = step["type"].Text();
    const bool roberta = type == "RobertaProcessing";
    if ((roberta || type == "ByteLevel") && step["trim_offsets"].FlagOr(true)) {
      definition.pipeline.trim_offsets = true;
      definition.pipeline.keep_first_space = step["add_prefix_space"].FlagOr(true);
    }
    if (type == "ByteLevel") continue;
    if (std::exchange(has_template, true)) step.Refuse("a second template");
    if (roberta || type == "BertProcessing") {
      const auto id_of = [&](const JsonNode& token) {
        return token.Id(token.Part<int64_t>(token.As<simdjson::dom::array>().at(1)));
      };
      SetBertTemplates(id_of(step["cls"]), id_of(step["sep"]), roberta, info);
    } else if (type == "TemplateProcessing") {
      info.single = ReadTemplate(step["single"], step["special_tokens"], false);
      info.pair = ReadTemplate(step["pair"], step["special_tokens"], true);
    } else {
      RefuseType(step);
    }
  }
}

void ReadDecoder(const JsonNode& node, DecoderSteps& decoder) {
  if (!node) decoder.token_steps = {SpaceBetweenStep()};
  bool fused = false;
  const std::vector<JsonNode> steps = StepsOf(node, "decoders");
  RefuseRunawayGrowth(steps);
  for (const JsonNode& step : steps) {
    const std::string type = step["type"].Text();
    const bool by_token = !fused && decoder.bytes == DecoderSteps::Bytes::kNone;
    if (type == "Fuse") {
      fused = true;
    } else if (type == "Strip" && fused && decoder.most_strips == 0 && step["stop"].Id() == 0) {
      decoder.strip = NonEmptyText(step["content"]);
      decoder.most_strips = step["start"].Id();
    } else if (!by_token) {
      step.Refuse(Concat(Quote(type), " after tokens are joined"));
    } else if (type == "ByteLevel") {
      decoder.bytes = DecoderSteps::Bytes::kByteLevel;
      fused = true;
    } else if (type == "ByteFallback") {
      decoder.bytes = DecoderSteps::Bytes::kFallback;
    } else {
      decoder.token_steps.push_back(ReadTokenStep(step));
    }
  }
}

}  // namespace textmill::tokenize
