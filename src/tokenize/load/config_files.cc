#include <re2/re2.h>

#include <algorithm>
#include <charconv>

#include "tokenize/load/definition.h"
#include "tokenize/load/json_node.h"

namespace textmill::tokenize {
namespace {

void ReadAddedTokenIds(const JsonNode& root, Config& config) {
  for (const auto [content, id] : root.As<simdjson::dom::object>()) {
    config.added_tokens[JsonNode(id, Printable(content)).Id()] = {.content = std::string(content),
                                                                  .normalized = true};
  }
}

void ReadSettings(const JsonNode& root, Config& config) {
  for (const std::string name : {"unk", "pad", "cls", "sep", "mask", "bos", "eos"}) {
    const JsonNode token = root[name + "_token"];
    if (!token) continue;
    config.special_tokens[name + "_token"] =
        (token.Is<std::string_view>() ? token : token["content"]).Text();
  }
  if (const JsonNode more = root["additional_special_tokens"]) {
    for (const JsonNode& token : more.Items()) {
      config.more_special_tokens.push_back(
          (token.Is<std::string_view>() ? token : token["content"]).Text());
    }
  }
  if (!root["do_basic_tokenize"].FlagOr(true)) config.beyond_bert = "do_basic_tokenize false";
  if (root["never_split"] && !root["never_split"].Items().empty())
    config.beyond_bert = "never_split";
  config.lowercase = root["do_lower_case"].IfPresent<bool>();
  config.strip_accents = root["strip_accents"].IfPresent<bool>();
  config.space_out_ideographs = root["tokenize_chinese_chars"].IfPresent<bool>();
  config.tokenizer_class = root["tokenizer_class"].TextOr("");
  if (const JsonNode inputs = root["model_input_names"]) {
    config.token_type_ids = std::ranges::any_of(
        inputs.Items(), [](const JsonNode& name) { return name.Text() == "token_type_ids"; });
  } else if (config.tokenizer_class.starts_with("DistilBert")) {
    config.token_type_ids = false;
  }
  if (const JsonNode added = root["added_tokens_decoder"]) {
    for (const auto [key, token] : added.As<simdjson::dom::object>()) {
      int64_t id = -1;
      std::from_chars(key.data(), key.data() + key.size(), id);
      config.added_tokens[added.Id(id)] = ReadAddedToken({token, "added_tokens_decoder"});
    }
  }
}

}  // namespace

absl::StatusOr<Config> ReadConfig(const ModelFiles& files) {
  Config config;
  for (size_t index = 0; index < files.configs.size(); ++index) {
    if (files.configs[index].empty()) continue;
    // transformers writes "no limit" in ways that are not JSON, or too large for its numbers.
    std::string text = files.configs[index];
    RE2::GlobalReplace(&text, R"((max_len(?:gth)?"\s*:\s*)(?:Infinity|\d{19,}))", R"(\1null)");
    const absl::Status status = Reading(text, [&](const JsonNode& root) {
      (index == 0 ? ReadAddedTokenIds : ReadSettings)(root, config);
    });
    if (!status.ok()) return At(Concat(ModelFiles::kConfigNames[index], " beside it"), status);
  }
  return config;
}

}  // namespace textmill::tokenize
