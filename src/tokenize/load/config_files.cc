#include <algorithm>
#include <charconv>

#include "tokenize/load/definition.h"
#include "tokenize/load/json_node.h"

namespace textmill::tokenize {
namespace {

void ReadAddedTokenIds(const JsonNode& root, Config& config) {
  for (const auto [content, id] : root.As<simdjson::dom::object>()) {
    config.added_tokens[root[content].Id(root.Part<int64_t>(id))] = {
        .content = std::string(content), .normalized = true};
  }
}

void ReadSettings(const JsonNode& root, Config& config) {
  for (const std::string name : {"unk", "pad", "cls", "sep", "mask", "bos", "eos"}) {
    const JsonNode token = root[name + "_token"];
    if (!token) continue;
    config.special_tokens[name + "_token"] =
        (token.Is<std::string_view>() ? token : token["content"]).Text();
  }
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
    const absl::Status status = Reading(files.configs[index], [&](const JsonNode& root) {
      (index == 0 ? ReadAddedTokenIds : ReadSettings)(root, config);
    });
    if (!status.ok()) return At(Concat(ModelFiles::kConfigNames[index], " beside it"), status);
  }
  return config;
}

}  // namespace textmill::tokenize
