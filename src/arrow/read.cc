#include <arrow/buffer.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/key_value_metadata.h>
#include <fcntl.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <algorithm>

#include "arrow/budget.h"
#include "arrow/library.h"
#include "dataset/pandas_index.h"
#include "dataset/parts.h"
#include "textmill/arrow.h"

namespace textmill {
namespace {

using ArrowInput = std::shared_ptr<apache::io::RandomAccessFile>;
using BatchResult = apache::Result<std::shared_ptr<apache::RecordBatch>>;

// The record batches of a file in one format.
class BatchFile {
 public:
  virtual ~BatchFile() = default;

  virtual apache::Result<std::shared_ptr<apache::Schema>> Open(const ArrowInput& input) = 0;
  // `columns` are the same in each call. Null at the end.
  virtual BatchResult Next(const std::vector<int>& columns) = 0;
  // From 0 to 1.
  virtual double share_read() const = 0;
};

class ParquetFile final : public BatchFile {
 public:
  apache::Result<std::shared_ptr<apache::Schema>> Open(const ArrowInput& input) override {
    parquet::ReaderProperties pages(ArrowBudget::pool());
    pages.enable_buffered_stream();  // Otherwise memory follows the row groups.
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties batches(/*use_threads=*/false);
    batches.set_pre_buffer(false);
    parquet::arrow::FileReaderBuilder builder;
    ARROW_RETURN_NOT_OK(builder.Open(input, pages));
    ARROW_RETURN_NOT_OK(
        builder.memory_pool(ArrowBudget::pool())->properties(batches)->Build(&file_));
    metadata_ = file_->parquet_reader()->metadata();
    std::shared_ptr<apache::Schema> schema;
    ARROW_RETURN_NOT_OK(file_->GetSchema(&schema));
    return schema;
  }

  BatchResult Next(const std::vector<int>& columns) override {
    while (true) {
      if (batches_ == nullptr) {
        if (group_ == metadata_->num_row_groups()) return nullptr;
        ARROW_RETURN_NOT_OK(StartGroup(columns));
      }
      ARROW_ASSIGN_OR_RAISE(auto batch, batches_->Next());
      if (batch != nullptr) {
        ARROW_RETURN_NOT_OK(batch->Validate());
        rows_ += batch->num_rows();
        unpacked_row_bytes_ =
            apache::util::TotalBufferSize(*batch) / std::max(batch->num_rows(), int64_t{1});
        SizeBatches();
        return batch;
      }
      if (rows_ != promised_rows_) return apache::Status::Invalid("a row group lacks rows");
      batches_.reset();
    }
  }

  double share_read() const override {
    return static_cast<double>(rows_) / std::max(static_cast<double>(metadata_->num_rows()), 1.0);
  }

 private:
  static constexpr int64_t kBatchBytes = int64_t{1} << 20;
  static constexpr int64_t kFewestBatchRows = 64;
  static constexpr int64_t kMostBatchRows = 8192;

  void AddLeaves(const parquet::arrow::SchemaField& field) {
    if (field.is_leaf()) leaves_.push_back(field.column_index);
    for (const parquet::arrow::SchemaField& child : field.children) AddLeaves(child);
  }

  // A dictionary can make rows far larger than they are stored, so the last batch has a say.
  void SizeBatches() {
    const int64_t row_bytes = std::max(stored_row_bytes_, unpacked_row_bytes_);
    file_->set_batch_size(std::clamp(kBatchBytes / row_bytes, kFewestBatchRows, kMostBatchRows));
  }

  apache::Status StartGroup(const std::vector<int>& columns) {
    if (group_ == 0) {
      for (const int column : columns) AddLeaves(file_->manifest().schema_fields[column]);
    }
    const auto group = metadata_->RowGroup(group_);
    promised_rows_ += group->num_rows();
    stored_row_bytes_ = std::max(group->total_byte_size() / std::max(group->num_rows(), int64_t{1}),
                                 std::ssize(leaves_) * int64_t{sizeof(int64_t)} + 1);
    SizeBatches();
    return file_->GetRecordBatchReader({group_++}, leaves_).Value(&batches_);
  }

  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::unique_ptr<apache::RecordBatchReader> batches_;
  std::vector<int> leaves_;
  int group_ = 0;
  int64_t rows_ = 0;
  int64_t promised_rows_ = 0;
  int64_t stored_row_bytes_ = 1;
  int64_t unpacked_row_bytes_ = kBatchBytes;
};

// A stream or a file, whatever the extension says.
class IpcFile final : public BatchFile {
 public:
  apache::Result<std::shared_ptr<apache::Schema>> Open(const ArrowInput& input) override {
    input_ = input;
    ARROW_ASSIGN_OR_RAISE(size_, input->GetSize());
    apache::ipc::IpcReadOptions options;
    options.memory_pool = ArrowBudget::pool();
    options.use_threads = false;
    constexpr std::string_view kFileMagic = "ARROW1";
    ARROW_ASSIGN_OR_RAISE(const auto head, input->Read(kFileMagic.size()));
    ARROW_RETURN_NOT_OK(input->Seek(0));
    if (std::string_view(*head) == kFileMagic) {
      ARROW_ASSIGN_OR_RAISE(file_, apache::ipc::RecordBatchFileReader::Open(input, options));
      return file_->schema();
    }
    ARROW_ASSIGN_OR_RAISE(stream_, apache::ipc::RecordBatchStreamReader::Open(input, options));
    ARROW_ASSIGN_OR_RAISE(position_, input->Tell());
    return stream_->schema();
  }

  BatchResult Next(const std::vector<int>& columns) override {
    ARROW_ASSIGN_OR_RAISE(auto batch, file_ != nullptr ? NextOfFile() : NextOfStream());
    if (batch == nullptr) return batch;
    ARROW_ASSIGN_OR_RAISE(batch, batch->SelectColumns(columns));
    ARROW_RETURN_NOT_OK(batch->ValidateFull());  // Its offsets come straight from the file.
    return batch;
  }

  double share_read() const override {
    const int64_t whole = file_ != nullptr ? std::max(file_->num_record_batches(), 1) : size_;
    return static_cast<double>(position_) / static_cast<double>(whole);
  }

 private:
  BatchResult NextOfFile() {
    if (position_ == file_->num_record_batches()) return nullptr;
    return file_->ReadRecordBatch(static_cast<int>(position_++));
  }

  // Arrow would take a cut between two batches for the end, and pass over what follows an end.
  BatchResult NextOfStream() {
    ARROW_ASSIGN_OR_RAISE(auto batch, stream_->Next());
    const int64_t before = position_;
    ARROW_ASSIGN_OR_RAISE(position_, input_->Tell());
    if (batch != nullptr) return batch;
    if (position_ != size_) return apache::Status::Invalid("there is more after the stream's end");
    constexpr int64_t kLongestEndMark = 8;
    if (position_ == before || position_ > before + kLongestEndMark) {
      return apache::Status::Invalid("the stream has no end mark");
    }
    return batch;
  }

  ArrowInput input_;
  int64_t size_ = 0;
  int64_t position_ = 0;  // In a file, the number of the next batch.
  std::shared_ptr<apache::ipc::RecordBatchFileReader> file_;
  std::shared_ptr<apache::RecordBatchReader> stream_;
};

class FileChunks final : public ArrowChunks {
 public:
  FileChunks(std::unique_ptr<StoredBytes> stored, Format format)
      : name_(stored->name()),
        format_(format),
        stored_(std::move(stored)),
        size_(stored_->size().value_or(0)) {}

  absl::Status Open() {
    return Call([&]() -> apache::Status {
      ARROW_ASSIGN_OR_RAISE(const ArrowInput input, OpenInput());
      if (format_ == Format::kParquet) {
        file_ = std::make_unique<ParquetFile>();
      } else {
        file_ = std::make_unique<IpcFile>();
      }
      ARROW_ASSIGN_OR_RAISE(whole_schema_, file_->Open(input));
      const auto& metadata = whole_schema_->metadata();
      const Strings index = PandasIndexColumns(metadata ? metadata->Get("pandas").ValueOr("") : "");
      for (int i = 0; i < whole_schema_->num_fields(); ++i) {
        if (std::ranges::count(index, whole_schema_->field(i)->name()) == 0) columns_.push_back(i);
      }
      return ExportSchema();
    });
  }

  std::string name() const override { return name_; }
  std::optional<int64_t> bytes_read() const override {
    return static_cast<int64_t>(static_cast<double>(size_) *
                                (ended_ ? 1 : std::min(file_->share_read(), 1.0)));
  }
  const ArrowSchema& schema() const override { return *schema_; }

  absl::StatusOr<bool> KeepOnly(std::span<const size_t> children) override {
    std::vector<int> kept;
    for (const size_t child : children) kept.push_back(columns_[child]);
    columns_ = std::move(kept);
    TEXTMILL_RETURN_IF_ERROR(Call([&] { return ExportSchema(); }));
    return true;
  }

  absl::StatusOr<std::optional<ArrowOwner<ArrowArray>>> Next() override {
    ArrowOwner<ArrowArray> array;
    TEXTMILL_RETURN_IF_ERROR(Call([&]() -> apache::Status {
      ARROW_ASSIGN_OR_RAISE(const auto batch, file_->Next(columns_));
      ended_ = batch == nullptr;
      return ended_ ? apache::Status() : apache::ExportRecordBatch(*batch, array.get());
    }));
    if (ended_) return std::nullopt;
    return array;
  }

 private:
  static constexpr int64_t kUnpackedBytes = int64_t{1} << 30;
  static constexpr int64_t kUnpackedPerStoredByte = 100;

  // Keeps the content alive for the arrays that point into it.
  struct ContentBuffer : apache::Buffer {
    explicit ContentBuffer(std::shared_ptr<const std::string> bytes)
        : apache::Buffer(std::string_view(*bytes)), content(std::move(bytes)) {}
    std::shared_ptr<const std::string> content;
  };

  template <class Body>
  absl::Status Call(const Body& body) const {
    const int64_t limit = kUnpackedBytes + kUnpackedPerStoredByte * size_;
    ArrowBudget budget(limit);
    absl::Status status =
        CallArrow(name_, absl::StatusCode::kDataLoss, DamagedArrowFile(format_), body);
    if (!budget.exceeded()) return status;
    return At(name_, InvalidArgument("a batch of rows unpacks to more than the limit of ", limit,
                                     " bytes for a file of this size"));
  }

  apache::Result<ArrowInput> OpenInput() const {
    if (stored_->content() != nullptr) {
      return std::make_shared<apache::io::BufferReader>(
          std::make_shared<ContentBuffer>(stored_->content()));
    }
    return apache::io::ReadableFile::Open(fcntl(stored_->file()->descriptor(), F_DUPFD_CLOEXEC, 0),
                                          ArrowBudget::pool());
  }

  apache::Status ExportSchema() {
    apache::FieldVector fields;
    for (const int column : columns_) fields.push_back(whole_schema_->field(column));
    schema_ = {};
    return apache::ExportSchema(apache::Schema(std::move(fields)), schema_.get());
  }

  std::string name_;
  Format format_;
  std::unique_ptr<StoredBytes> stored_;
  int64_t size_;
  std::unique_ptr<BatchFile> file_;
  std::shared_ptr<apache::Schema> whole_schema_;
  std::vector<int> columns_;
  ArrowOwner<ArrowSchema> schema_;
  bool ended_ = false;
};

absl::StatusOr<std::shared_ptr<ArrowChunks>> OpenArrowFile(std::unique_ptr<StoredBytes> stored,
                                                           Format format) {
  auto chunks = std::make_shared<FileChunks>(std::move(stored), format);
  TEXTMILL_RETURN_IF_ERROR(chunks->Open());
  return chunks;
}

}  // namespace

absl::StatusOr<Dataset> arrow::FromPaths(const Strings& patterns) {
  return DatasetAccess::FromPaths(patterns, OpenArrowFile);
}

Dataset arrow::FromBytes(std::string bytes, std::string name) {
  return DatasetAccess::FromBytes(std::move(bytes), std::move(name), OpenArrowFile);
}

}  // namespace textmill
