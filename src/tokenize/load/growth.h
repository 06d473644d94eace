#ifndef TEXTMILL_SRC_TOKENIZE_LOAD_GROWTH_H_
#define TEXTMILL_SRC_TOKENIZE_LOAD_GROWTH_H_

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <utility>

#include "absl/strings/escaping.h"
#include "tokenize/charsmap.h"
#include "tokenize/load/json_node.h"
#include "unicode/utf8_codec.h"

namespace textmill::tokenize {

inline std::string RuleTableOf(const JsonNode& precompiled) {
  std::string table;
  if (!absl::Base64Unescape(precompiled["precompiled_charsmap"].TextOr(""), &table)) {
    precompiled.Fail("has a table that is not Base64");
  }
  return table;
}

// Steps that feed each other multiply a text: forty of them could make a terabyte of a space.
// Replace steps for different characters, however many, do not.
inline void RefuseRunawayGrowth(std::span<const JsonNode> steps) {
  std::map<char32_t, double> growth_behind;  // Each character that a step has written.
  double behind_any = 1;                     // What other steps may have turned into anything.
  double most = 1;
  // Unicode's own mappings lengthen a text once, unless a replacement feeds them anew.
  double by_unicode = 1;
  bool replaced = false;
  const auto check = [](const JsonNode& step, double growth) {
    if (growth <= kMostGrowth) return growth;
    step.Refuse(Concat("a sequence that could make a text over ", kMostGrowth, " times as long"));
  };
  for (const JsonNode& step : steps) {
    const std::string type = step["type"].Text();
    if (type == "Prepend") {
      most = check(step, most + static_cast<double>(step["prepend"].Text().size()));
    }
    if (type != "Replace" && type != "Precompiled") {
      const double factor = type.starts_with("NFK")                              ? 11
                            : type.starts_with("NF") || type == "BertNormalizer" ? 3
                            : type == "Lowercase"                                ? 1.5
                                                                                 : 1;
      if (replaced) by_unicode = std::max(by_unicode, factor);
      behind_any = most;
      continue;
    }
    replaced = true;
    behind_any *= std::exchange(by_unicode, 1);
    most = std::max(most, behind_any);
    if (type == "Precompiled") {
      const size_t longest = std::max<size_t>(LongestReplacement(RuleTableOf(step)), 1);
      behind_any = most = check(step, most * static_cast<double>(longest));
      continue;
    }
    const std::string from = step["pattern"]["Regex"] ? "" : step["pattern"]["String"].Text();
    const std::string to = step["content"].Text();
    double growth = from.empty() ? most : behind_any;  // A regex may match anything.
    for (const char* next = from.data(); next != from.data() + from.size();) {
      growth = std::max(growth, growth_behind[DecodeUtf8(next)]);
    }
    growth *= std::max(1.0, static_cast<double>(to.size()) / std::max<double>(from.size(), 1));
    check(step, growth);
    for (const char* next = to.data(); next != to.data() + to.size();) {
      double& behind = growth_behind[DecodeUtf8(next)];
      behind = std::max(behind, growth);
    }
    most = std::max(most, growth);
  }
}

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_LOAD_GROWTH_H_
