#include "batch/fixtures.h"

#include <unistd.h>

#include <filesystem>

#include "core/status.h"

namespace textmill {

Tokenizer Letters() {
  return Must(Tokenizer::FromBytes("[PAD]\n[UNK]\n[CLS]\n[SEP]\na\nb\nc\nd\ne\nf\n"));
}

Dataset Csv(std::string content) { return Dataset::FromBytes(std::move(content), "rows.csv"); }

Dataset AtPath(const std::string& path) { return Must(Dataset::FromPaths({path})); }

Piped::Piped(std::string_view content) {
  int ends[2];
  if (pipe(ends) != 0) throw std::runtime_error("no pipe");
  descriptor_ = ends[0];
  EXPECT_EQ(write(ends[1], content.data(), content.size()), std::ssize(content));
  close(ends[1]);
}

Piped::~Piped() { close(descriptor_); }

std::string NumberedCsv(int rows) {
  std::string csv = "text,y,id\n";
  for (int64_t row = 0; row < rows; ++row) {
    for (int word = 0; word < row % 23; ++word) {
      csv += {static_cast<char>('a' + (row + word) % 7), ' '};
    }
    csv += Concat(',', row * row % 7, ',', 3 * row, '\n');
  }
  return csv;
}

absl::StatusOr<Loader> MakeLoader(const Dataset& dataset, std::string_view options) {
  return Loader::Create(dataset, Letters(), {}, Must(OptionsFromJson<LoaderOptions>(options)));
}

absl::StatusOr<PrepareSummary> RunPrepare(const Dataset& dataset, const std::string& out,
                                          std::string_view options, const Monitor& monitor) {
  return Prepare(dataset, Letters(), {}, out, Must(OptionsFromJson<PrepareOptions>(options)),
                 monitor);
}

absl::StatusOr<std::vector<Batch>> TryEpoch(const absl::StatusOr<Loader>& loader, int64_t epoch) {
  TEXTMILL_RETURN_IF_ERROR(loader.status());
  TEXTMILL_ASSIGN_OR_RETURN(const std::unique_ptr<Epoch> pass, loader->Start(epoch));
  std::vector<Batch> batches;
  while (true) {
    TEXTMILL_ASSIGN_OR_RETURN(std::optional<Batch> batch, pass->Next());
    if (!batch) return batches;
    batches.push_back(*std::move(batch));
  }
}

std::vector<Batch> Load(const Dataset& dataset, std::string_view options) {
  return Must(TryEpoch(MakeLoader(dataset, options)));
}

int64_t Total(const std::vector<Batch>& batches, std::string_view counter) {
  int64_t total = 0;
  for (const Batch& batch : batches) total += batch.counter(counter);
  return total;
}

std::string Dump(const std::vector<Batch>& batches) {
  std::string dump;
  for (const Batch& batch : batches) {
    for (const Field& field : batch.fields()) {
      dump += Concat(field.name, ' ', field.shape[0], ' ', field.shape[1], ' ');
      dump.append(static_cast<const char*>(field.data.get()), field.size() * SizeOf(field.dtype));
    }
  }
  return dump;
}

std::map<std::string, std::string> FilesIn(const std::string& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    files[entry.path().lexically_relative(folder)] =
        entry.is_directory() ? "a folder" : ReadWholeFile(entry.path());
  }
  return files;
}

}  // namespace textmill
