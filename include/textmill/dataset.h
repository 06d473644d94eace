#ifndef TEXTMILL_DATASET_H_
#define TEXTMILL_DATASET_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/arrow_abi.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/table.h"

namespace textmill {

enum class Format { kCsv, kTsv, kJsonLines, kText };

struct ReadOptions {
  std::optional<Format> format;
  bool header = true;
  std::optional<std::string> encoding;
  InvalidUtf8 invalid_utf8 = InvalidUtf8::kError;

  void Describe(OptionSet& set) {
    set.AddChoice("format", &format, {"csv", "tsv", "jsonl", "text"},
                  "The file format. By default the file's extension says.");
    set.Add("header", &header, "Whether the first row of a CSV or TSV file names the columns.");
    set.Add("encoding", &encoding, "The files' encoding, such as windows-1252. By default UTF-8.");
    DescribeInvalidUtf8(set, &invalid_utf8);
  }
};

// One column to read.
struct ColumnRequest {
  // Names in any letter case, or positions from 1. Several text columns are joined. With none, the
  // dataset's only column or the one called "text".
  Strings columns;
  ColumnType type = ColumnType::kText;
  std::string separator = " ";
};

// One pass over a dataset, in constant memory. For one thread at a time.
class TableReader {
 public:
  virtual ~TableReader() = default;

  // The next rows, with one column for each request, or nothing at the end. A table outlives its
  // reader. A row that cannot be read is listed in its table; an error means the rest is
  // unreadable.
  virtual absl::StatusOr<std::optional<Table>> Next() = 0;

  // Counts the bytes of the files as stored, so that it also holds for compressed ones.
  virtual Progress progress() const = 0;
};

// Where rows come from. Cheap to copy, and threads may share one.
class TEXTMILL_API Dataset {
 public:
  // Paths and glob patterns, read in the order given, each pattern's matches sorted. "-" is
  // standard input. NotFound if one matches nothing.
  static absl::StatusOr<Dataset> FromPaths(const Strings& patterns);

  // The content of a file. `name` stands for the file's name in messages and gives the format.
  static Dataset FromBytes(std::string bytes, std::string name);

  // Takes over `stream`, also on failure.
  static absl::StatusOr<Dataset> FromArrow(ArrowArrayStream* stream);

  // The files or folders that the patterns matched. Empty for bytes and Arrow.
  std::span<const std::string> paths() const;

  // False for pipes and Arrow streams, which can be opened only once.
  bool rereadable() const;

  absl::StatusOr<std::unique_ptr<TableReader>> Open(std::vector<ColumnRequest> requests,
                                                    const ReadOptions& options = {}) const;

 private:
  struct Impl;
  explicit Dataset(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<Impl> impl_;
};

}  // namespace textmill

#endif  // TEXTMILL_DATASET_H_
