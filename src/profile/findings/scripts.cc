#include "profile/findings/scripts.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "unicode/code_point_table.h"
#include "unicode/utf8_codec.h"

namespace textmill::findings {
namespace {

#include "profile/findings/tables/scripts.inc"

static_assert(kScriptNames[kLatin] == "Latin" && kScriptNames[kHan] == "Han" &&
              kScriptNames[kJapanese] == "Japanese" && kScriptNames[kHangul] == "Hangul");

constexpr auto kIsAsciiLetter = [](char c) { return static_cast<uint8_t>((c | 0x20) - 'a') < 26; };

// The next byte outside ASCII, or `end`.
const char* SkipAscii(const char* at, const char* end) {
  for (uint64_t word = 0; end - at >= 8; at += 8) {
    std::memcpy(&word, at, 8);
    if ((word & 0x8080808080808080) != 0) break;
  }
  while (at != end && static_cast<uint8_t>(*at) < 0x80) ++at;
  return at;
}

}  // namespace

Script ScriptOf(char32_t c) { return kScripts[c]; }

std::string_view ScriptName(Script script) { return kScriptNames[script]; }

Script ScriptScale::MainScript(std::string_view text, std::string_view pair, bool all_ascii) {
  if (!all_ascii) {
    WeighWideLetters(text);
    WeighWideLetters(pair);
  }
  if (seen_.empty()) {
    const bool has_letter =
        std::ranges::any_of(text, kIsAsciiLetter) || std::ranges::any_of(pair, kIsAsciiLetter);
    return has_letter ? kLatin : kNoScript;
  }
  if (seen_.size() > 1 || seen_[0] != kLatin) {
    Add(kLatin,
        std::ranges::count_if(text, kIsAsciiLetter) + std::ranges::count_if(pair, kIsAsciiLetter));
  }
  for (const Script host : {kJapanese, kHangul}) {
    if (bytes_[host] != 0) bytes_[host] += std::exchange(bytes_[kHan], 0);
  }
  const Script main = std::ranges::max(seen_, {}, [&](Script script) { return bytes_[script]; });
  for (const Script script : seen_) bytes_[script] = 0;
  seen_.clear();
  return main;
}

void ScriptScale::WeighWideLetters(std::string_view text) {
  const char* const end = text.data() + text.size();
  Script run = kNoScript;
  size_t run_bytes = 0;
  for (const char* at = text.data(); at != end;) {
    if (static_cast<uint8_t>(*at) < 0x80) {
      at = SkipAscii(at + 1, end);
      continue;
    }
    const char* const begin = at;
    const Script script = kScripts[DecodeUtf8(at)];
    if (script == kNoScript) continue;
    if (script != run) Add(std::exchange(run, script), std::exchange(run_bytes, 0));
    run_bytes += at - begin;
  }
  Add(run, run_bytes);
}

void ScriptScale::Add(Script script, size_t bytes) {
  if (bytes == 0) return;
  if (bytes_[script] == 0) seen_.push_back(script);
  bytes_[script] += bytes;
}

}  // namespace textmill::findings
