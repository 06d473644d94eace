#include "profile/findings/text_tally.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "profile/findings/damage.h"

namespace textmill::findings {

void TextTally::Add(const Rows& rows, std::span<const RowFacts> facts) {
  clean::RowEditor editor;
  const Locator find_html = [&](std::string_view text) { return FindHtml(text, editor); };
  const Locator find_misdecoding = FindMisdecoding;
  for (const size_t row : rows.good) {
    const RowFacts& fact = facts[row];
    if (fact.empty) empty_.AddRow(rows, row);
    if (fact.html) html_.AddRow(rows, row, find_html);
    if (fact.misdecoded) misdecoded_.AddRow(rows, row, find_misdecoding);
    if (fact.script != kNoScript && script_rows_[fact.script]++ < examples_) {
      script_examples_[rows.Number(row)] = {
          fact.script,
          BeginExample(rows, row).Member("script", ScriptName(fact.script)).EndObject().Finish()};
    }
  }
}

void TextTally::Write(JsonWriter& json, int64_t rows) const {
  empty_.End(empty_.Begin(json, "empty", rows));
  html_.End(html_.Begin(json, "html", rows));
  misdecoded_.End(misdecoded_.Begin(json, "misdecoded", rows));
  WriteScripts(json, rows);
}

void TextTally::WriteScripts(JsonWriter& json, int64_t rows) const {
  std::vector<Script> order;
  for (size_t script = 0; script < kScriptIds; ++script) {
    if (script_rows_[script] != 0) order.push_back(static_cast<Script>(script));
  }
  std::ranges::stable_sort(order, std::greater(),
                           [&](Script script) { return script_rows_[script]; });
  Finding others(examples_);
  for (size_t place = 1; place < order.size(); ++place) others.count += script_rows_[order[place]];
  for (const auto& [row, example] : script_examples_) {
    if (example.script != order[0] && others.wants_example()) others.AddExample(example.json);
  }
  others.Begin(json, "other_scripts", rows).Key("counts").BeginObject();
  for (const Script script : order) json.Member(ScriptName(script), script_rows_[script]);
  others.End(json.EndObject());
}

}  // namespace textmill::findings
