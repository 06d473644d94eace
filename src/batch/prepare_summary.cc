#include "core/json_writer.h"
#include "textmill/prepare.h"

namespace textmill {
namespace {

void WriteRowsByClass(const Strings& classes, const std::vector<int64_t>& rows, JsonWriter& json) {
  json.Key("rows_by_class").BeginObject();
  for (size_t id = 0; id < classes.size(); ++id) json.Member(classes[id], rows[id]);
  json.EndObject();
}

}  // namespace

std::string PrepareSummary::ToJson() const {
  JsonWriter json;
  json.BeginObject().Member("rows", rows).Member("tokens", tokens);
  json.Member("unknown_tokens", unknown_tokens).Member("unknown_share", unknown_share());
  json.Member("rows_cut", rows_cut).Member("classes", classes);
  WriteRowsByClass(classes, rows_by_class, json);
  json.Key("splits").BeginObject();
  for (const SplitSummary& split : splits) {
    json.Key(split.name).BeginObject().Member("rows", split.rows).Member("tokens", split.tokens);
    WriteRowsByClass(classes, split.rows_by_class, json);
    json.EndObject();
  }
  json.EndObject().Member("small_classes", small_classes);
  json.Member("rows_skipped", rows_skipped).Member("rows_flagged", rows_flagged);
  json.Member("rows_repaired", rows_repaired).Member("rows_emptied", rows_emptied);
  return json.Member("first_bad_rows", first_bad_rows).EndObject().Finish();
}

}  // namespace textmill
