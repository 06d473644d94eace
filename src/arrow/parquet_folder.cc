#include "arrow/parquet_folder.h"

#include <algorithm>
#include <filesystem>
#include <memory>

#include "batch/layout.h"
#include "batch/manifest.h"
#include "batch/selection.h"
#include "batch/staged_folder.h"
#include "core/json_writer.h"
#include "core/status.h"
#include "textmill/loader.h"

namespace textmill {
namespace {

constexpr int64_t kRowGroupRows = 1000;
// Tells our folder from one with a user's own train.parquet. Readers pass over hidden files.
constexpr std::string_view kMarkFile = ".textmill-parquet";

absl::Status CheckIsEarlierParquet(const std::string& folder) {
  TEXTMILL_ASSIGN_OR_RETURN(const Strings names, ListFolder(folder));
  constexpr std::string_view kOurs[] = {kMarkFile, "all.parquet", "test.parquet", "train.parquet"};
  const auto is_ours = [&](std::string_view name) { return std::ranges::count(kOurs, name) != 0; };
  if (std::ranges::count(names, kMarkFile) != 0 && std::ranges::all_of(names, is_ours)) {
    return absl::OkStatus();
  }
  return At(folder, absl::AlreadyExistsError("this folder holds more than Parquet that textmill "
                                             "wrote, so it is left alone"));
}

// The names of the classes, as Hugging Face datasets stores them.
std::string FeaturesJson(const LabelSpace& labels) {
  JsonWriter json;
  json.BeginObject().Key("info").BeginObject().Key("features").BeginObject();
  if (labels.type == LabelType::kClass) {
    json.Key(kLabels).BeginObject().Member("names", labels.classes);
    json.Key("_type").Value("ClassLabel").EndObject();
  }
  return json.EndObject().EndObject().EndObject().Finish();
}

std::vector<ParquetColumn> ParquetColumnsOf(const Batch& batch) {
  std::vector<ParquetColumn> columns;
  for (const Field* field : FieldsOfValues(batch)) {
    columns.push_back({field, field->splits.empty() ? nullptr : batch.Find(field->splits)});
  }
  return columns;
}

absl::StatusOr<std::unique_ptr<Epoch>> StartRowGroups(const std::string& prepared,
                                                      const Manifest& manifest, Split split) {
  LoaderOptions options = {.split = split, .batching = {.batch_size = kRowGroupRows}};
  options.encode.padding = Padding::kNone;
  options.rows.keep_text = manifest.options.rows.keep_text;
  TEXTMILL_ASSIGN_OR_RETURN(const Dataset folder, Dataset::FromPaths({prepared}));
  TEXTMILL_ASSIGN_OR_RETURN(const Loader loader, Loader::Create(folder, {}, {}, options));
  return loader.Start();
}

absl::Status CheckAreApart(const std::string& prepared, const std::string& out) {
  const auto resolved = [](const std::string& path) {
    std::error_code unknown;
    return (weakly_canonical(std::filesystem::absolute(path, unknown), unknown) / "").string();
  };
  if (!resolved(prepared).starts_with(resolved(out)) &&
      !resolved(out).starts_with(resolved(prepared))) {
    return absl::OkStatus();
  }
  return At(out, InvalidArgument("the folder for Parquet must lie apart from the prepared one"));
}

}  // namespace

absl::Status CheckParquetFolder(const std::string& prepared, const std::string& out) {
  TEXTMILL_RETURN_IF_ERROR(CheckAreApart(prepared, out));
  return StagedFolder(CheckIsEarlierParquet).Open(out);
}

absl::Status WriteParquetFolder(const std::string& prepared, const std::string& out,
                                ParquetWriter& writer, const Monitor& monitor) {
  TEXTMILL_ASSIGN_OR_RETURN(const Manifest manifest, Manifest::Read(prepared));
  TEXTMILL_RETURN_IF_ERROR(CheckAreApart(prepared, out));
  StagedFolder folder(CheckIsEarlierParquet);
  TEXTMILL_RETURN_IF_ERROR(folder.Open(out));
  TEXTMILL_RETURN_IF_ERROR(File::Create(Concat(folder.path(), '/', kMarkFile)).status());
  Progress progress;
  for (const auto& [split, rows] : manifest.rows) {
    if (rows == 0) continue;
    const std::string path = Concat(folder.path(), '/', NameOf(split), ".parquet");
    TEXTMILL_ASSIGN_OR_RETURN(const auto epoch, StartRowGroups(prepared, manifest, split));
    while (true) {
      TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Batch> batch, epoch->Next());
      if (!batch) break;
      TEXTMILL_RETURN_IF_ERROR(writer.Write(path, batch->rows(), ParquetColumnsOf(*batch)));
      progress.rows += static_cast<int64_t>(batch->rows());
      if (monitor && !monitor(progress)) return Interrupted();
    }
    TEXTMILL_RETURN_IF_ERROR(writer.Close("huggingface", FeaturesJson(manifest.labels)));
    TEXTMILL_ASSIGN_OR_RETURN(const File written, File::OpenToRead(path));
    TEXTMILL_RETURN_IF_ERROR(written.Sync());
  }
  return folder.Commit();
}

}  // namespace textmill
