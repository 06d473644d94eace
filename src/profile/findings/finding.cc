#include "profile/findings/finding.h"

#include <algorithm>

#include "core/status.h"
#include "unicode/utf8_codec.h"

namespace textmill::findings {

std::string Excerpt(std::string_view text, size_t focus) {
  constexpr size_t kLongest = 200;
  constexpr size_t kLead = 30;
  // A terminal shows only the start, so even a short text begins near its focus.
  const bool from_start = focus == std::string_view::npos || focus < 2 * kLead;
  const size_t begin = from_start ? 0 : CharStartAtOrBefore(text, focus - kLead);
  const size_t end = CharStartAtOrBefore(text, std::min(begin + kLongest, text.size()));
  return Concat(begin == 0 ? "" : "…", text.substr(begin, end - begin),
                end == text.size() ? "" : "…");
}

JsonWriter BeginExample(const Rows& rows, size_t row, const Locator& locate) {
  const auto excerpt = [&](std::string_view text) {
    return Excerpt(text, locate ? locate(text) : 0);
  };
  JsonWriter json;
  json.BeginObject().Member("row", rows.Number(row)).Member("place", rows.table.Place(row));
  json.Member("text", excerpt(rows.texts[row]));
  if (rows.pairs) json.Member("pair", excerpt(rows.Pair(row)));
  if (rows.labels) json.Member("label", Excerpt((*rows.labels)[row]));
  return json;
}

void Finding::AddRow(const Rows& rows, size_t row, const Locator& locate) {
  ++count;
  if (wants_example()) AddExample(BeginExample(rows, row, locate).EndObject().Finish());
}

JsonWriter& Finding::Begin(JsonWriter& json, std::string_view name, int64_t total) const {
  json.Key(name).BeginObject().Member("count", count).Member("total", total);
  return json.Member("share", RatioOrZero(count, total));
}

void Finding::End(JsonWriter& json) const {
  json.Key("examples").BeginArray();
  for (const std::string& example : examples_) json.Raw(example);
  json.EndArray().EndObject();
}

}  // namespace textmill::findings
