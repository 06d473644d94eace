#include "batch/loader_state.h"

#include "core/json_reader.h"
#include "core/json_writer.h"
#include "core/status.h"

namespace textmill {
namespace {

constexpr int64_t kStateVersion = 1;
constexpr size_t kLongestState = size_t{1} << 16;
constexpr int64_t kLargestPlace = int64_t{1} << 62;

absl::StatusOr<int64_t> CountIn(Json state, std::string_view key) {
  int64_t count = 0;
  if (state[key].get(count) || count < 0 || count > kLargestPlace) {
    return InvalidArgument("it has no count named ", Quote(key));
  }
  return count;
}

// 1 and 1.0 are one number, since a state may have been through any JSON library.
bool SameSetting(Json a, Json b) {
  if (a.is_number() && b.is_number()) return a.get_double().value() == b.get_double().value();
  return simdjson::minify(a) == simdjson::minify(b);
}

absl::Status CheckSettings(Json state, std::string_view settings) {
  simdjson::dom::parser parser;
  TEXTMILL_ASSIGN_OR_RETURN(const Json ours, ParseJsonObject(parser, settings));
  const simdjson::dom::object members = ours.get_object().value();
  for (const auto& [key, value] : members) {
    Json saved;
    if (state["settings"][key].get(saved)) {
      return InvalidArgument("it has no setting ", Quote(key), "; is it another task's?");
    }
    const bool unknown =
        (key == "rows" || key == "content") && (saved.is_null() || value.is_null());
    if (unknown || SameSetting(saved, value)) continue;
    if (key == "content") {
      return absl::FailedPreconditionError(
          "it was saved with other \"content\": the rows or their order have changed");
    }
    return absl::FailedPreconditionError(Concat("it was saved with ", Quote(key), ' ',
                                                Printable(simdjson::minify(saved)),
                                                ", and this loader has ", simdjson::minify(value)));
  }
  return absl::OkStatus();
}

absl::StatusOr<EpochPlace> ParseState(std::string_view text, std::string_view settings) {
  if (text.size() > kLongestState) return InvalidArgument("it is too long to be one");
  simdjson::dom::parser parser;
  TEXTMILL_ASSIGN_OR_RETURN(const Json state, ParseJsonObject(parser, text));
  TEXTMILL_ASSIGN_OR_RETURN(const int64_t version, CountIn(state, "format_version"));
  if (version != kStateVersion) {
    return InvalidArgument("it has format version ", version, ", and this textmill reads version ",
                           kStateVersion);
  }
  TEXTMILL_RETURN_IF_ERROR(CheckSettings(state, settings));
  EpochPlace place;
  TEXTMILL_ASSIGN_OR_RETURN(place.epoch, CountIn(state, "epoch"));
  TEXTMILL_ASSIGN_OR_RETURN(place.batches_done, CountIn(state, "batches_done"));
  return place;
}

}  // namespace

std::string WriteLoaderState(EpochPlace place, std::string_view settings, int64_t rows_dropped) {
  JsonWriter json;
  json.BeginObject().Member("format_version", kStateVersion).Member("epoch", place.epoch);
  json.Member("batches_done", place.batches_done);
  if (rows_dropped != 0) json.Member("rows_dropped", rows_dropped);
  json.Key("settings").Raw(settings);
  return json.EndObject().Finish();
}

absl::StatusOr<EpochPlace> ReadLoaderState(std::string_view state, std::string_view settings) {
  absl::StatusOr<EpochPlace> place = ParseState(state, settings);
  if (place.ok()) return place;
  return At("cannot resume from this state", place.status());
}

}  // namespace textmill
