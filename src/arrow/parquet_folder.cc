#include "arrow/parquet_folder.h"

#include <dirent.h>

#include <algorithm>
#include <cerrno>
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
  const auto close = [](DIR* open) { closedir(open); };
  const std::unique_ptr<DIR, decltype(close)> listing(opendir(folder.c_str()), close);
  if (listing == nullptr) return SystemError(errno, folder);
  constexpr std::string_view kOurs[] = {".",           "..",           kMarkFile,
                                        "all.parquet", "test.parquet", "train.parquet"};
  bool marked = false;
  bool all_ours = true;
  while (const dirent* entry = readdir(listing.get())) {
    marked |= entry->d_name == kMarkFile;
    all_ours &= std::ranges::count(kOurs, std::string_view(entry->d_name)) != 0;
  }
  if (marked && all_ours) return absl::OkStatus();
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
  for (const Field& field : batch.fields()) {
    if (std::ranges::count(batch.fields(), field.name, &Field::splits) != 0) continue;
    columns.push_back({&field, field.splits.empty() ? nullptr : batch.Find(field.splits)});
  }
  return columns;
}

absl::StatusOr<std::unique_ptr<Epoch>> StartRowGroups(const std::string& prepared, Split split) {
  LoaderOptions options = {.split = split, .batching = {.batch_size = kRowGroupRows}};
  options.encode.padding = Padding::kNone;
  TEXTMILL_ASSIGN_OR_RETURN(const Dataset folder, Dataset::FromPaths({prepared}));
  TEXTMILL_ASSIGN_OR_RETURN(const Loader loader, Loader::Create(folder, {}, {}, options));
  return loader.Start();
}

}  // namespace

absl::Status WriteParquetFolder(const std::string& prepared, const std::string& out,
                                ParquetWriter& writer, const Monitor& monitor) {
  TEXTMILL_ASSIGN_OR_RETURN(const Manifest manifest, Manifest::Read(prepared));
  StagedFolder folder(CheckIsEarlierParquet);
  TEXTMILL_RETURN_IF_ERROR(folder.Open(out));
  TEXTMILL_RETURN_IF_ERROR(File::Create(Concat(folder.path(), '/', kMarkFile)).status());
  Progress progress;
  for (const auto& [split, rows] : manifest.rows) {
    if (rows == 0) continue;
    const std::string path = Concat(folder.path(), '/', NameOf(split), ".parquet");
    TEXTMILL_ASSIGN_OR_RETURN(const auto epoch, StartRowGroups(prepared, split));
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
