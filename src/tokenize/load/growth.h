#ifndef TEXTMILL_SRC_TOKENIZE_LOAD_GROWTH_H_
#define TEXTMILL_SRC_TOKENIZE_LOAD_GROWTH_H_

#include <algorithm>
#include <map>
#include <span>
#include <string>

#include "tokenize/load/json_node.h"
#include "unicode/utf8_codec.h"

namespace textmill::tokenize {

// Replace steps that feed each other multiply a text: forty of them could make a terabyte of a
// space. Those that replace different characters, however many, do not.
inline void RefuseRunawayGrowth(std::span<const JsonNode> steps) {
  constexpr int kMostGrowth = 4096;
  std::map<char32_t, double> growth_behind;  // Each character that a step has written.
  double behind_any = 1;                     // What other steps may have turned into anything.
  double most = 1;
  for (const JsonNode& step : steps) {
    if (step["type"].Text() != "Replace") {
      behind_any = most;
      continue;
    }
    const std::string from = step["pattern"]["Regex"] ? "" : step["pattern"]["String"].Text();
    const std::string to = step["content"].Text();
    double growth = from.empty() ? most : behind_any;  // A regex may match anything.
    for (const char* next = from.data(); next != from.data() + from.size();) {
      growth = std::max(growth, growth_behind[DecodeUtf8(next)]);
    }
    growth *= std::max(1.0, static_cast<double>(to.size()) / std::max<double>(from.size(), 1));
    if (growth > kMostGrowth) {
      step.Refuse(
          Concat("Replace steps that could make a text over ", kMostGrowth, " times as long"));
    }
    for (const char* next = to.data(); next != to.data() + to.size();) {
      double& behind = growth_behind[DecodeUtf8(next)];
      behind = std::max(behind, growth);
    }
    most = std::max(most, growth);
  }
}

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_LOAD_GROWTH_H_
