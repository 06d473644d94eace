#include "textmill/dataset.h"

#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

#include "core/status.h"
#include "dataset/arrow_rows.h"
#include "dataset/parts.h"
#include "dataset/paths.h"

namespace textmill {
namespace {

absl::StatusOr<std::shared_ptr<ArrowChunks>> RefuseArrowFile(std::unique_ptr<StoredBytes> stored,
                                                             Format format) {
  return At(stored->name(),
            absl::UnimplementedError(Concat(format == Format::kParquet ? "Parquet" : "Arrow",
                                            " files are opened through textmill::arrow")));
}

OpenedSource OpenStored(std::unique_ptr<StoredBytes> stored, const ReadOptions& options,
                        const ArrowFileOpener& open_arrow) {
  TEXTMILL_ASSIGN_OR_RETURN(const Format format,
                            options.format ? *options.format : FormatOfName(stored->name()));
  if (format == Format::kParquet || format == Format::kArrow) {
    TEXTMILL_RETURN_IF_ERROR(stored->MakeSeekable());
    TEXTMILL_ASSIGN_OR_RETURN(auto chunks, open_arrow(std::move(stored), format));
    return OpenArrowRows(std::move(chunks), options);
  }
  TEXTMILL_ASSIGN_OR_RETURN(auto input, RecordInput::Open(std::move(stored), format, options));
  if (format == Format::kText) return OpenTextLines(std::move(input));
  if (format == Format::kJsonLines) return OpenJsonLines(std::move(input));
  if (format == Format::kJson) return OpenJson(std::move(input));
  return OpenDelimited(std::move(input), format);
}

OpenedSource OpenPath(const std::string& path, const ReadOptions& options,
                      const ArrowFileOpener& open_arrow) {
  if (struct stat facts{};
      path != kStandardInputPath && stat(path.c_str(), &facts) == 0 && S_ISDIR(facts.st_mode)) {
    return At(path, InvalidArgument("this is a folder; name its files with a pattern"));
  }
  TEXTMILL_ASSIGN_OR_RETURN(File file, OpenInput(path));
  return OpenStored(std::make_unique<StoredBytes>(std::move(file)), options, open_arrow);
}

// Reads the parts one after another.
class PartsReader final : public TableReader {
 public:
  PartsReader(Parts parts, std::vector<ColumnRequest> requests, ReadOptions options)
      : parts_(std::move(parts)), requests_(std::move(requests)), options_(std::move(options)) {}

  // Leaves `source_` null after the last part.
  absl::Status OpenNextPart() {
    do {
      if (source_ != nullptr) bytes_before_ += source_->bytes_read();
      source_.reset();
      if (next_part_ == parts_.count) return absl::OkStatus();
      TEXTMILL_ASSIGN_OR_RETURN(source_, parts_.open(next_part_++, options_));
      TEXTMILL_RETURN_IF_ERROR(source_->LookForMoreColumns().status());
    } while (source_->columns().empty());
    rows_before_ = rows_;
    TEXTMILL_ASSIGN_OR_RETURN(selection_, Select());
    if (first_selection_.names.empty()) first_selection_ = selection_;
    return absl::OkStatus();
  }

  absl::StatusOr<std::optional<Table>> Next() override {
    while (error_.ok() && source_ != nullptr) {
      // Stays if an allocation throws, since the rows in hand are then lost.
      error_ = absl::ResourceExhaustedError("an earlier read ran out of memory");
      TableBuilder builder(requests_, selection_, source_->name(), rows_, rows_before_);
      absl::Status status = source_->Read(builder);
      if (builder.rows() != 0) {
        Table table = builder.Finish();
        rows_ += static_cast<int64_t>(table.rows);
        error_ = std::move(status);
        return table;
      }
      error_ = status.ok() ? OpenNextPart() : status;
    }
    TEXTMILL_RETURN_IF_ERROR(error_);
    return std::nullopt;
  }

  Progress progress() const override {
    return {rows_, bytes_before_ + (source_ ? source_->bytes_read() : 0), parts_.total_bytes};
  }

 private:
  absl::StatusOr<SelectedColumns> Select() {
    const Strings& names = source_->columns();
    const bool takes_default = std::ranges::any_of(
        requests_, [](const ColumnRequest& request) { return request.columns.empty(); });
    // The only column of JSON's first rows need not be the file's only one.
    if (takes_default && names.size() == 1 && FoldedName(names[0]) != U"text") {
      TEXTMILL_RETURN_IF_ERROR(source_->LookForMoreColumns().status());
    }
    for (ColumnFinder finder(names);;) {
      absl::StatusOr<SelectedColumns> selection = finder.Select(requests_, first_selection_);
      if (selection.ok()) return selection;
      TEXTMILL_ASSIGN_OR_RETURN(const bool found_more, source_->LookForMoreColumns());
      if (found_more) continue;
      const std::string advice = source_->ColumnAdvice();
      return At(source_->name(),
                InvalidArgument(MessageOf(selection.status()), advice.empty() ? "" : ". ", advice));
    }
  }

  Parts parts_;
  std::vector<ColumnRequest> requests_;
  ReadOptions options_;
  size_t next_part_ = 0;
  std::unique_ptr<TableSource> source_;
  SelectedColumns selection_;
  SelectedColumns first_selection_;
  int64_t rows_ = 0;
  int64_t rows_before_ = 0;
  int64_t bytes_before_ = 0;
  absl::Status error_;
};

}  // namespace

struct Dataset::Impl {
  Parts parts;
  Strings paths;
  std::optional<Strings> known_columns;
  bool rereadable = true;
  std::atomic<bool> used = false;
};

absl::StatusOr<Parts> DatasetAccess::BeginPass(const Dataset& dataset, const ReadOptions& options) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  if (dataset.rereadable() || !dataset.impl_->used.exchange(true)) return dataset.impl_->parts;
  return absl::FailedPreconditionError("a pipe or an Arrow stream can be read only once");
}

absl::StatusOr<Dataset> DatasetAccess::FromPaths(const Strings& patterns,
                                                 ArrowFileOpener open_arrow) {
  if (patterns.empty()) return InvalidArgument("no input file was named");
  auto impl = std::make_shared<Dataset::Impl>();
  for (const std::string& pattern : patterns) {
    TEXTMILL_ASSIGN_OR_RETURN(const Strings matches, ExpandPattern(pattern));
    impl->paths.insert(impl->paths.end(), matches.begin(), matches.end());
  }
  int64_t total_bytes = 0;
  for (const std::string& path : impl->paths) {
    struct stat facts{};
    if (path != kStandardInputPath && stat(path.c_str(), &facts) != 0) {
      return SystemError(errno, path);
    }
    impl->rereadable &= S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode);
    total_bytes += facts.st_size;
  }
  impl->parts = {impl->paths.size(), impl->rereadable ? total_bytes : -1,
                 [paths = impl->paths, open_arrow = std::move(open_arrow)](
                     size_t part, const ReadOptions& options) {
                   return OpenPath(paths[part], options, open_arrow);
                 }};
  return Dataset(std::move(impl));
}

Dataset DatasetAccess::FromBytes(std::string bytes, std::string name, ArrowFileOpener open_arrow) {
  auto impl = std::make_shared<Dataset::Impl>();
  impl->parts.total_bytes = static_cast<int64_t>(bytes.size());
  impl->parts.open = [content = std::make_shared<const std::string>(std::move(bytes)),
                      name = std::move(name),
                      open_arrow = std::move(open_arrow)](size_t, const ReadOptions& options) {
    return OpenStored(std::make_unique<StoredBytes>(content, name), options, open_arrow);
  };
  return Dataset(std::move(impl));
}

absl::StatusOr<Dataset> Dataset::FromPaths(const Strings& patterns) {
  return DatasetAccess::FromPaths(patterns, RefuseArrowFile);
}

Dataset Dataset::FromBytes(std::string bytes, std::string name) {
  return DatasetAccess::FromBytes(std::move(bytes), std::move(name), RefuseArrowFile);
}

absl::StatusOr<Dataset> Dataset::FromArrow(ArrowArrayStream* stream) {
  TEXTMILL_ASSIGN_OR_RETURN(const std::shared_ptr<ArrowStream> owned, ArrowStream::Take(stream));
  auto impl = std::make_shared<Impl>();
  impl->rereadable = false;
  TEXTMILL_ASSIGN_OR_RETURN(const auto source, OpenArrowRows(owned, {}));
  impl->known_columns = source->columns();
  impl->parts.open = [owned](size_t, const ReadOptions& options) {
    return OpenArrowRows(owned, options);
  };
  return Dataset(std::move(impl));
}

std::span<const std::string> Dataset::paths() const { return impl_->paths; }

bool Dataset::rereadable() const { return impl_->rereadable; }

absl::StatusOr<Strings> Dataset::ColumnNames(const ReadOptions& options) const {
  if (impl_->known_columns) return *impl_->known_columns;
  TEXTMILL_ASSIGN_OR_RETURN(const Parts parts, DatasetAccess::BeginPass(*this, options));
  Strings names;
  for (size_t part = 0; part < parts.count; ++part) {
    TEXTMILL_ASSIGN_OR_RETURN(const auto source, parts.open(part, options));
    for (bool found_more = true; found_more;) {
      TEXTMILL_ASSIGN_OR_RETURN(found_more, source->LookForMoreColumns());
    }
    const std::set<std::string> earlier(names.begin(), names.end());
    std::ranges::copy_if(source->columns(), std::back_inserter(names),
                         [&](const std::string& name) { return !earlier.contains(name); });
  }
  return names;
}

absl::StatusOr<std::unique_ptr<TableReader>> Dataset::Open(std::vector<ColumnRequest> requests,
                                                           const ReadOptions& options) const {
  for (const ColumnRequest& request : requests) {
    if (!IsText(request.type) && request.columns.size() > 1) {
      return InvalidArgument("only text columns can be joined, not ", QuoteList(request.columns));
    }
    if (!IsValidUtf8(request.separator)) {
      return InvalidArgument("the separator ", Quote(request.separator), " is not valid UTF-8");
    }
  }
  TEXTMILL_ASSIGN_OR_RETURN(Parts parts, DatasetAccess::BeginPass(*this, options));
  auto reader = std::make_unique<PartsReader>(std::move(parts), std::move(requests), options);
  TEXTMILL_RETURN_IF_ERROR(reader->OpenNextPart());
  return reader;
}

}  // namespace textmill
