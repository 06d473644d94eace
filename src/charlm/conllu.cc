#include "charlm/conllu.h"

#include <algorithm>
#include <charconv>

#include "clean/characters.h"
#include "core/status.h"

namespace textmill::charlm {

std::optional<int64_t> ParseCount(std::string_view text) {
  uint32_t count = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, count);
  return error == std::errc() && stop == end ? std::optional<int64_t>(count) : std::nullopt;
}

std::optional<WordId> ParseWordId(std::string_view text) {
  const auto mark = std::ranges::find_if(text, [](char c) { return c == '-' || c == '.'; });
  const std::optional<int64_t> first = ParseCount({text.begin(), mark});
  if (!first) return std::nullopt;
  if (mark == text.end()) return WordId{*first, *first};
  const std::optional<int64_t> last = ParseCount({mark + 1, text.end()});
  if (!last) return std::nullopt;
  return WordId{*first, *last, *mark == '.'};
}

std::optional<std::string_view> TagInMisc(std::string_view misc, bool or_name) {
  std::optional<std::string_view> ner, name;
  while (!misc.empty()) {
    const std::string_view item = misc.substr(0, misc.find('|'));
    if (clean::HasWordAt(item, 0, "ner=")) ner = item.substr(4);
    if (clean::HasWordAt(item, 0, "name=")) name = item.substr(5);
    misc.remove_prefix(std::min(item.size() + 1, misc.size()));
  }
  return ner || !or_name ? ner : name;
}

absl::Status RangeReader::Add(const WordId& id, std::string_view word,
                              std::span<const std::string_view> tags, bool labelled, int64_t line) {
  if (id.is_empty_node) return absl::OkStatus();
  saw_label_ |= labelled;
  const bool in_range = id.first >= range_next_ && id.first <= range_end_;
  if (in_range) range_next_ = id.first + 1;
  if (waiting_word_) {
    if (!in_range) return EndSentence();
    TEXTMILL_RETURN_IF_ERROR(builder_.AddToken(*waiting_word_, tags, waiting_line_));
    waiting_word_.reset();
  }
  if (in_range) return absl::OkStatus();
  range_end_ = 0;
  if (id.last > id.first) {
    range_next_ = std::max<int64_t>(id.first, 1);
    range_end_ = id.last;
    if (!labelled) {
      waiting_word_ = word;
      waiting_line_ = line;
      return absl::OkStatus();
    }
  }
  return builder_.AddToken(word, tags, line);
}

absl::Status RangeReader::EndSentence() {
  if (waiting_word_) return InvalidArgument("the range on line ", waiting_line_, " has no words");
  range_end_ = 0;
  return absl::OkStatus();
}

}  // namespace textmill::charlm
