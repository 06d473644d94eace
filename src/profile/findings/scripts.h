// The scripts that texts are written in, by Unicode 15.
#ifndef TEXTMILL_SRC_PROFILE_FINDINGS_SCRIPTS_H_
#define TEXTMILL_SRC_PROFILE_FINDINGS_SCRIPTS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace textmill::findings {

using Script = uint8_t;

inline constexpr size_t kScriptIds = 256;
inline constexpr Script kNoScript = 0;
inline constexpr Script kLatin = 1;
inline constexpr Script kHan = 2;
inline constexpr Script kJapanese = 3;  // Both kinds of kana.
inline constexpr Script kHangul = 4;

// kNoScript for all but letters and marks, and for those that scripts share.
Script ScriptOf(char32_t c);
std::string_view ScriptName(Script script);

// Finds the script whose letters take the most bytes of a row. Bytes stand in for how much a letter
// says, so that a brand name does not outweigh a Chinese sentence.
class ScriptScale {
 public:
  // The row's texts. Han counts as Japanese beside kana, and as Hangul beside that.
  Script MainScript(std::string_view text, std::string_view pair, bool all_ascii);

 private:
  void WeighWideLetters(std::string_view text);
  void Add(Script script, size_t bytes);

  std::array<size_t, kScriptIds> bytes_{};
  std::vector<Script> seen_;
};

}  // namespace textmill::findings

#endif  // TEXTMILL_SRC_PROFILE_FINDINGS_SCRIPTS_H_
