#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/writer.h>

#include "arrow/library.h"
#include "arrow/parquet_folder.h"
#include "textmill/arrow.h"

namespace textmill {
namespace {

std::shared_ptr<apache::Buffer> BufferViewing(const Field& field) {
  return apache::Buffer::Wrap(static_cast<const char*>(field.data.get()),
                              field.size() * SizeOf(field.dtype));
}

// It borrows the fields' memory.
std::shared_ptr<apache::ArrayData> ColumnOf(const ParquetColumn& source, int64_t rows) {
  const Field& field = *source.values;
  const auto offsets = source.offsets == nullptr ? nullptr : BufferViewing(*source.offsets);
  if (field.dtype == DType::kUtf8) {
    return apache::ArrayData::Make(apache::large_utf8(), rows,
                                   {nullptr, offsets, BufferViewing(field)});
  }
  const std::shared_ptr<apache::DataType> types[] = {
      nullptr,           apache::uint8(),   apache::int32(), apache::int64(),
      apache::float32(), apache::float64(), apache::int8(),  apache::int16()};
  auto column =
      apache::ArrayData::Make(types[static_cast<size_t>(field.dtype)],
                              static_cast<int64_t>(field.size()), {nullptr, BufferViewing(field)});
  if (field.rank == 2) {
    const auto type = apache::fixed_size_list(column->type, static_cast<int32_t>(field.shape[1]));
    column = apache::ArrayData::Make(type, field.shape[0], {nullptr}, {column});
  }
  if (offsets == nullptr) return column;
  return apache::ArrayData::Make(apache::large_list(column->type), rows, {nullptr, offsets},
                                 {column});
}

apache::Result<std::shared_ptr<apache::Table>> TableOf(std::span<const ParquetColumn> sources,
                                                       int64_t rows) {
  apache::FieldVector fields;
  apache::ArrayDataVector columns;
  for (const ParquetColumn& source : sources) {
    columns.push_back(ColumnOf(source, rows));
    fields.push_back(apache::field(source.values->name, columns.back()->type));
  }
  return apache::Table::FromRecordBatches(
      {apache::RecordBatch::Make(apache::schema(fields), rows, columns)});
}

class ApacheWriter final : public ParquetWriter {
 public:
  explicit ApacheWriter(std::string place) : place_(std::move(place)) {}

  absl::Status Write(const std::string& path, size_t rows,
                     std::span<const ParquetColumn> columns) override {
    return CallArrow(place_, absl::StatusCode::kUnavailable, kNotWritten, [&]() -> apache::Status {
      ARROW_ASSIGN_OR_RAISE(const auto table, TableOf(columns, static_cast<int64_t>(rows)));
      if (writer_ == nullptr) {
        ARROW_ASSIGN_OR_RAISE(file_, apache::io::FileOutputStream::Open(path));
        parquet::WriterProperties::Builder properties;
        properties.memory_pool(ArrowPool())->compression(apache::Compression::SNAPPY);
        properties.enable_page_checksum();
        ARROW_ASSIGN_OR_RAISE(writer_,
                              parquet::arrow::FileWriter::Open(*table->schema(), ArrowPool(), file_,
                                                               properties.build()));
      }
      return writer_->WriteTable(*table);
    });
  }

  absl::Status Close(const std::string& key, const std::string& value) override {
    return CallArrow(place_, absl::StatusCode::kUnavailable, kNotWritten, [&] {
      const auto writer = std::move(writer_);
      ARROW_RETURN_NOT_OK(writer->AddKeyValueMetadata(apache::key_value_metadata({key}, {value})));
      ARROW_RETURN_NOT_OK(writer->Close());
      return file_->Close();
    });
  }

 private:
  std::string place_;
  std::shared_ptr<apache::io::FileOutputStream> file_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
};

}  // namespace

absl::Status arrow::WriteParquet(const std::string& prepared, const std::string& out,
                                 const Monitor& monitor) {
  ApacheWriter writer(out);
  return WriteParquetFolder(prepared, out, writer, monitor);
}

}  // namespace textmill
