// What each format implements, in a file of its own.
#ifndef TEXTMILL_SRC_DATASET_TABLE_SOURCE_H_
#define TEXTMILL_SRC_DATASET_TABLE_SOURCE_H_

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "dataset/plain_rows.h"
#include "dataset/record_input.h"
#include "dataset/scanner.h"
#include "dataset/table_builder.h"

namespace textmill {

// The rows of one file or stream.
class TableSource {
 public:
  virtual ~TableSource() = default;

  // For messages.
  virtual std::string name() const = 0;
  virtual int64_t bytes_read() const = 0;

  // The columns that are known so far.
  const Strings& columns() const { return columns_; }
  // For formats whose rows each name their own columns. False if it finds no more.
  virtual absl::StatusOr<bool> LookForMoreColumns() { return false; }
  // What to try if the columns are not the expected ones: a sentence, or nothing.
  virtual std::string ColumnAdvice() const { return {}; }

  // Adds rows until `table` is full or no more are ready, and none only at the end. The rows added
  // before an error are sound.
  virtual absl::Status Read(TableBuilder& table) = 0;

  // Sets the form and the rows of a new `run`. It has no row, good or bad, only at the end.
  virtual absl::Status Scan(RowRun& run) = 0;

 protected:
  Strings columns_;
};

// A source that is a text file with one row a record.
class RecordSource : public TableSource {
 public:
  explicit RecordSource(std::unique_ptr<RecordInput> input) : input_(std::move(input)) {}

  std::string name() const final { return input_->stored().name(); }
  int64_t bytes_read() const final { return input_->stored().bytes_read(); }
  absl::Status Read(TableBuilder& table) override;
  absl::Status Scan(RowRun& run) final;

 protected:
  RecordInput& input() const { return *input_; }

 private:
  // As RecordInput::Peek().
  virtual absl::StatusOr<const Record*> PeekRow(bool wait) {
    return input_->Peek(0, input_->lines(), wait);
  }
  // Whether `record` is no row at all.
  virtual bool IsBlank(const Record& record) const = 0;
  // Why `record`, which is well-formed, does not suit the table. Empty if it does.
  virtual std::string Misfit(const Record& /*record*/) { return {}; }
  // Adds the rows that need none of these checks, and moves past them.
  virtual void TakePlainRows(CellStore& /*store*/) {}

  // The place and the cause if `record`, which is the next one, is a bad row. Otherwise empty.
  std::string WhyBad(const Record& record, bool valid);
  void StoreCells(const Record& record, bool valid);

  CellStore store_;
  std::deque<std::string> repaired_;
  std::string bad_row_;
  std::unique_ptr<RecordInput> input_;
};

using OpenedSource = absl::StatusOr<std::unique_ptr<TableSource>>;

// `format` is kCsv or kTsv.
OpenedSource OpenDelimited(std::unique_ptr<RecordInput> input, Format format);
OpenedSource OpenJson(std::unique_ptr<RecordInput> input);
OpenedSource OpenJsonLines(std::unique_ptr<RecordInput> input);
OpenedSource OpenTextLines(std::unique_ptr<RecordInput> input);

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_TABLE_SOURCE_H_
