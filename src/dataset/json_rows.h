#ifndef TEXTMILL_SRC_DATASET_JSON_ROWS_H_
#define TEXTMILL_SRC_DATASET_JSON_ROWS_H_

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "dataset/json_parser.h"
#include "dataset/table_source.h"

namespace textmill {

// A source whose rows are JSON objects. Each path to a value in them is a column.
class JsonRows : public TableSource {
 public:
  std::string name() const final { return input_->stored().name(); }
  int64_t bytes_read() const final { return input_->stored().bytes_read(); }
  absl::StatusOr<bool> LookForMoreColumns() final;
  absl::Status Read(TableBuilder& table) final;
  absl::Status Scan(RowRun& run) final;

 protected:
  // A place at or after the next row.
  struct Cursor {
    size_t offset = 0;
    int64_t lines = 0;
    bool closed = false;  // Whether it is past the list of rows.
  };
  enum class Step { kRow, kRepairedRow, kBadRow, kBlank, kStop };

  JsonRows(std::unique_ptr<RecordInput> input, bool one_line)
      : input_(std::move(input)), parser_(one_line) {}

  // What becomes of the row `json`, which was parsed last and starts `lines_on` after the input's
  // line. It may parse a repaired copy in its place.
  Step Judge(std::string_view json, int64_t lines_on, bool alone) {
    if (input_->IsValidText(json) && !parser_.replaced_lone_surrogate()) return Step::kRow;
    return alone ? Repair(json, lines_on) : Step::kStop;
  }
  Step BadRow(std::string_view cause, int64_t lines_on);
  const std::string& bad_row() const { return bad_row_; }

  // Lets go of what lies before `cursor`, and keeps that pointing to the same place.
  virtual void Consume(Cursor& cursor);

  std::unique_ptr<RecordInput> input_;
  JsonParser parser_;
  Buffer<JsonNode> nodes_;
  int64_t row_line_ = 0;  // Of the row that Advance() passed last, or 0 if rows have no lines.

 private:
  // Moves `cursor` past a row, which it adds to `nodes_`, or past white space. Only when it is
  // `alone`, with no other nodes in use, may it read on, fail, or give a repaired or bad row.
  // Otherwise it stops at those, and when alone only at the end.
  virtual absl::StatusOr<Step> Advance(Cursor& cursor, bool alone) = 0;

  Step Repair(std::string_view json, int64_t lines_on);
  void AddRow(const JsonNode& row, int64_t line, TableBuilder& table);

  Cursor next_;
  std::string bad_row_;
  std::string repaired_;
  std::vector<int64_t> lines_;
  std::string path_;

  Cursor looked_;
  int64_t looked_rows_ = 0;
  size_t name_bytes_ = 0;
  std::set<std::string, std::less<>> seen_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_JSON_ROWS_H_
