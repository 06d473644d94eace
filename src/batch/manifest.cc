#include "batch/manifest.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "batch/layout.h"
#include "batch/npy.h"
#include "batch/selection.h"
#include "core/file.h"
#include "core/json_reader.h"
#include "core/json_writer.h"
#include "core/status.h"

namespace textmill {
namespace {

constexpr std::string_view kFormat = "textmill prepared folder";
constexpr size_t kLargestManifest = size_t{1} << 30;
constexpr int64_t kLargestId = std::numeric_limits<int32_t>::max();

// Reads members by their JSON pointer, and remembers the first that is missing or wrong.
class Members {
 public:
  explicit Members(Json root) : root_(root) {}

  bool Has(const std::string& pointer) const {
    Json value;
    return !root_.at_pointer(pointer).get(value) && !value.is_null();
  }

  template <class T>
  T Get(const std::string& pointer) {
    T value{};
    Require(!root_.at_pointer(pointer).get(value), pointer);
    return value;
  }

  int64_t Whole(const std::string& pointer, int64_t least, int64_t most) {
    const auto value = Get<int64_t>(pointer);
    Require(value >= least && value <= most, pointer);
    return std::clamp(value, least, most);
  }

  std::optional<int32_t> Id(const std::string& pointer) {
    return Has(pointer) ? std::optional<int32_t>(Whole(pointer, 0, kLargestId)) : std::nullopt;
  }

  template <class Visit>
  void ForEach(const std::string& pointer, Visit visit) {
    simdjson::dom::array items;
    if (root_.at_pointer(pointer).get(items)) return Require(false, pointer);
    for (const Json item : items) {
      Members members(item);
      visit(members);
      Require(members.status().ok(), pointer);
    }
  }

  template <class Options>
  Options GetOptions(const std::string& pointer) {
    Json value;
    Options options;
    Require(!root_.at_pointer(pointer).get(value), pointer);
    if (status_.ok())
      status_ = At(pointer, OptionSet(&options).SetFromJson(simdjson::minify(value)));
    return options;
  }

  void Require(bool holds, const std::string& pointer) {
    if (!holds && status_.ok()) status_ = InvalidArgument(pointer, " is missing or wrong");
  }

  const absl::Status& status() const { return status_; }

 private:
  Json root_;
  absl::Status status_;
};

void WriteTokenizer(const Manifest& manifest, JsonWriter& json) {
  const TokenizerInfo& info = manifest.tokenizer;
  json.BeginObject().Member("fingerprint", manifest.fingerprint);
  json.Member("vocab_size", info.vocab_size).Member("pad_id", info.pad_id);
  json.Member("unk_id", info.unk_id).Member("token_type_ids", info.token_type_ids);
  const auto write = [&](std::string_view key, const RowTemplate& parts) {
    json.Key(key).BeginArray();
    for (const RowPart& part : parts) json.Value(std::pair(part.id, part.type_id));
    json.EndArray();
  };
  write("row_template", info.single);
  if (PairLayoutOf(manifest.options.rows)) write("pair_template", info.pair);
  json.EndObject();
}

// `last_text` is RowPart::kFirstText or kSecondText. Each text up to it must be there once.
RowTemplate ReadTemplate(Members& json, const std::string& pointer, int32_t last_text) {
  RowTemplate parts;
  json.ForEach(pointer, [&](Members& part) {
    parts.push_back({static_cast<int32_t>(part.Whole("/0", last_text, kLargestId)),
                     static_cast<int32_t>(part.Whole("/1", 0, kLargestId))});
  });
  for (const int32_t text : {RowPart::kFirstText, last_text}) {
    json.Require(std::ranges::count(parts, text, &RowPart::id) == 1, pointer);
  }
  return parts;
}

TokenizerInfo ReadTokenizer(Members& json, bool pairs) {
  TokenizerInfo info;
  info.vocab_size = json.Whole("/tokenizer/vocab_size", 1, kLargestId);
  info.pad_id = json.Id("/tokenizer/pad_id");
  info.unk_id = json.Id("/tokenizer/unk_id");
  info.token_type_ids = json.Get<bool>("/tokenizer/token_type_ids");
  info.single = ReadTemplate(json, "/tokenizer/row_template", RowPart::kFirstText);
  if (pairs) info.pair = ReadTemplate(json, "/tokenizer/pair_template", RowPart::kSecondText);
  const auto text = std::ranges::find(info.single, RowPart::kFirstText, &RowPart::id);
  info.prefix_tokens = text - info.single.begin();
  info.suffix_tokens = info.single.end() - text - 1;
  return info;
}

absl::StatusOr<Manifest> Parse(Members& json) {
  Manifest manifest;
  manifest.options = json.GetOptions<PrepareOptions>("/options");
  if (json.Has("/cleaner")) manifest.cleaner = json.GetOptions<CleanOptions>("/cleaner");
  manifest.fingerprint = json.Get<std::string_view>("/tokenizer/fingerprint");
  manifest.tokenizer = ReadTokenizer(json, PairLayoutOf(manifest.options.rows).has_value());
  const LabelOptions& labels = manifest.options.rows.labels;
  if (labels.label) manifest.labels.type = labels.label_type;
  json.ForEach("/classes", [&](Members& name) {
    manifest.labels.classes.emplace_back(name.Get<std::string_view>(""));
  });
  manifest.labels.list_length = json.Whole("/label_list_length", 0, kLargestId);
  for (const Split split : {Split::kAll, Split::kTrain, Split::kTest}) {
    if ((split == Split::kAll) == manifest.options.selection.test_size.has_value()) continue;
    manifest.rows[split] = json.Whole(Concat("/counts/splits/", NameOf(split), "/rows"), 0,
                                      std::numeric_limits<int64_t>::max() - 1);
  }
  if (json.Has("/checksums")) {
    const auto files = json.Get<simdjson::dom::object>("/checksums");
    TEXTMILL_RETURN_IF_ERROR(json.status());
    manifest.checksums.emplace();
    for (const auto [file, value] : files) {
      std::string_view checksums;
      json.Require(!value.get(checksums), "/checksums");
      manifest.checksums->emplace(file, checksums);
    }
  }
  TEXTMILL_RETURN_IF_ERROR(json.status());
  return manifest;
}

}  // namespace

absl::StatusOr<Manifest> Manifest::Read(const std::string& folder) {
  const std::string path = Concat(folder, '/', kManifestFile);
  const auto damaged = [&](const absl::Status& cause) {
    return At(path, absl::DataLossError(Concat("the file is damaged: ", MessageOf(cause))));
  };
  TEXTMILL_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestManifest));
  simdjson::dom::parser parser;
  const absl::StatusOr<Json> root = ParseJsonObject(parser, text);
  if (!root.ok()) return damaged(root.status());
  Members json(*root);
  if (json.Get<std::string_view>("/format") != kFormat) {
    return At(path, InvalidArgument("textmill did not write this file"));
  }
  const int64_t version = json.Whole("/format_version", 1, kLargestId);
  if (version > kFormatVersion) {
    return At(path, absl::UnimplementedError(Concat("the folder has format version ", version,
                                                    ", and this textmill reads only up to ",
                                                    kFormatVersion)));
  }
  absl::StatusOr<Manifest> manifest = Parse(json);
  if (!manifest.ok()) return damaged(manifest.status());
  return manifest;
}

absl::Status Manifest::Write(const std::string& folder, const PrepareSummary& summary) const {
  PrepareOptions saved = options;
  OptionSet saved_options(&saved);
  saved_options.Remove({"threads"});
  JsonWriter json;
  json.BeginObject().Member("format", kFormat).Member("format_version", kFormatVersion);
  json.Key("options").Raw(saved_options.ToJson()).Key("cleaner").Raw(CleanerJson(cleaner));
  WriteTokenizer(*this, json.Key("tokenizer"));
  json.Member("classes", labels.classes).Member("label_list_length", labels.list_length);
  json.Key("counts").Raw(summary.ToJson()).Key("checksums").BeginObject();
  for (const auto& [file, sums] : *checksums) json.Member(file, sums);
  json.EndObject().EndObject();
  TEXTMILL_ASSIGN_OR_RETURN(const File file, File::Create(Concat(folder, '/', kManifestFile)));
  TEXTMILL_RETURN_IF_ERROR(file.Write(json.Finish() + '\n'));
  return file.Sync();
}

std::string PathOfArray(Split split, std::string_view name) {
  return Concat(NameOf(split), '/', NpyFileName(name));
}

std::string CleanerJson(std::optional<CleanOptions> options) {
  if (!options) return "null";
  OptionSet set(&*options);
  set.Remove({"threads", "alignment", "invalid_utf8"});
  return set.ToJson();
}

}  // namespace textmill
