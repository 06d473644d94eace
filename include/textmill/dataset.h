#ifndef TEXTMILL_DATASET_H_
#define TEXTMILL_DATASET_H_

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/arrow_abi.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/table.h"

namespace textmill {

enum class Format { kCsv, kTsv, kJsonLines, kText, kJson, kParquet, kArrow };

struct ReadOptions {
  std::optional<Format> format;
  bool header = true;
  std::optional<std::string> encoding;
  InvalidUtf8 invalid_utf8 = InvalidUtf8::kError;
  std::optional<std::string> delimiter;
  std::optional<bool> quoting;
  bool decimal_comma = false;
  int64_t skip_lines = 0;
  int64_t max_row_bytes = int64_t{32} << 20;

  void Describe(OptionSet& set) {
    set.AddChoice("format", &format, {"csv", "tsv", "jsonl", "text", "json", "parquet", "arrow"},
                  "The file format. By default the file's extension says.");
    set.Add("header", &header, "Whether the first row of a CSV or TSV file names the columns.");
    set.Add("encoding", &encoding,
            "The encoding of files with no byte-order mark, such as windows-1252. By default "
            "UTF-8.");
    DescribeInvalidUtf8(set, &invalid_utf8);
    set.Add("delimiter", &delimiter,
            "The character between the fields of a CSV or TSV file, or \"tab\". By default the "
            "first rows say.");
    set.Add("quoting", &quoting,
            "Whether double quotes enclose fields or are plain text. By default they enclose "
            "fields, except that between tabs the way the file uses them says.");
    set.Add("decimal_comma", &decimal_comma,
            "Whether the numbers in a CSV or TSV file are written as 0,5 for 0.5.");
    set.AddRange("skip_lines", &skip_lines, 0, std::numeric_limits<int64_t>::max(),
                 "Lines to pass over at the start of each file, such as a title above the header.");
    set.AddRange("max_row_bytes", &max_row_bytes, 1, int64_t{1} << 30,
                 "The size of the longest row that a file may have. A longer one is an error.");
  }
};

// What a job does with the rows that a Table lists as bad.
enum class BadRows { kError, kSkip, kFlag };

inline void DescribeBadRows(OptionSet& set, BadRows* member) {
  set.AddChoice("bad_rows", member, {"error", "skip", "flag"},
                "Stop at a row that cannot be read, leave it out, or keep it empty and flag it. "
                "Such rows are counted.");
}

// One column to read.
struct ColumnRequest {
  // Names in any letter case, or positions from 1. Several text columns are joined. With none, the
  // dataset's only column or the one called "text".
  Strings columns;
  ColumnType type = ColumnType::kText;
  std::string separator = " ";  // Goes between the cells that are not empty.
  bool holds_numbers = true;    // Whether decimal_comma applies to a column of kAnyText.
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

  // The names of the columns, in order of first appearance. A file with no header has "1", "2" and
  // so on, and JSON the fields of its first rows. This uses up a pipe, but not an Arrow
  // stream.
  absl::StatusOr<Strings> ColumnNames(const ReadOptions& options = {}) const;

  // Reads far enough to find the columns in the first file.
  absl::StatusOr<std::unique_ptr<TableReader>> Open(std::vector<ColumnRequest> requests,
                                                    const ReadOptions& options = {}) const;

 private:
  friend struct DatasetAccess;
  struct Impl;
  explicit Dataset(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
  std::shared_ptr<Impl> impl_;
};

}  // namespace textmill

#endif  // TEXTMILL_DATASET_H_
