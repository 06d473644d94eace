#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_TEXT_TALLY_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_TEXT_TALLY_H_

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "profile/findings/finding.h"
#include "profile/findings/row_scan.h"

namespace textmill::findings {

// Empty, HTML-laden and mis-decoded text, and scripts.
class TextTally {
 public:
  explicit TextTally(int64_t examples)
      : examples_(examples), empty_(examples), html_(examples), misdecoded_(examples) {}

  void Add(const Rows& rows, std::span<const RowFacts> facts);
  void Write(JsonWriter& json, int64_t rows) const;

 private:
  struct ScriptExample {
    Script script;
    std::string json;
  };

  void WriteScripts(JsonWriter& json, int64_t rows) const;

  int64_t examples_;
  Finding empty_;
  Finding html_;
  Finding misdecoded_;
  std::array<int64_t, kScriptIds> script_rows_{};
  // The first rows of every script, by number, since only the end shows which is the main one.
  std::map<int64_t, ScriptExample> script_examples_;
};

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_TEXT_TALLY_H_
