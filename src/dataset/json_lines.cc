// JSON Lines: each line is an object, and each path to a value in it a column.
#include <algorithm>
#include <set>

#include "core/status.h"
#include "dataset/json_row.h"
#include "dataset/table_source.h"

namespace textmill {
namespace {

static_assert(RecordSplitter::kPadding >= JsonRowParser::kPadding);

constexpr int64_t kLookAheadLines = 1000;

class JsonLines final : public RecordSource {
 public:
  using RecordSource::RecordSource;

  absl::StatusOr<bool> LookForMoreColumns() override {
    const size_t known = columns_.size();
    absl::Status first_fault;
    while (columns_.size() == known && looked_lines_ < kLookAheadLines &&
           looked_bytes_ < RecordInput::kLookAheadBytes) {
      TEXTMILL_ASSIGN_OR_RETURN(const Record* line, input().Peek(looked_bytes_, input().lines()));
      if (line == nullptr) break;
      if (line->flaw != Record::kNone) {
        if (looked_bytes_ == 0) return input().FlawError(*line);
        break;
      }
      if (!IsBlank(*line)) {
        const absl::Status status = NoteColumns(*line);
        if (first_fault.ok()) {
          first_fault = input().Error(status.ok() ? "the rows have no fields" : MessageOf(status),
                                      looked_lines_);
        }
      } else if (looked_bytes_ == 0) {
        input().Consume(*line);
        continue;
      }
      looked_bytes_ += line->size;
      ++looked_lines_;
    }
    if (columns_.empty() && !first_fault.ok()) return first_fault;
    return columns_.size() != known;
  }

 private:
  absl::Status NoteColumns(const Record& line) {
    Strings paths;
    TEXTMILL_RETURN_IF_ERROR(parser_.Parse(Repaired(line), [&](auto path, const Cell& cell) {
      if (cell.kind != Cell::kObject) paths.emplace_back(path);
    }));
    for (std::string& path : paths) {
      if (seen_.insert(path).second) columns_.push_back(std::move(path));
    }
    return absl::OkStatus();
  }

  // Files that were joined have a byte-order mark in the middle.
  static std::string_view JsonOf(const Record& line) { return WithoutByteOrderMark(line.text); }

  std::string_view Repaired(const Record& line) {
    repaired_ = ReplaceInvalidUtf8(JsonOf(line));
    if (auto replaced = ReplaceLoneSurrogates(repaired_)) repaired_ = *std::move(replaced);
    const size_t size = repaired_.size();
    return std::string_view(repaired_.append(JsonRowParser::kPadding, ' ')).substr(0, size);
  }

  bool IsBlank(const Record& line) const override {
    return std::ranges::all_of(JsonOf(line), [](char c) { return c == ' ' || c == '\t'; });
  }

  absl::Status FillCells(std::string_view json, TableBuilder& table) {
    const std::span<Cell> cells = table.cells();
    const Strings& wanted = table.selection().names;
    std::ranges::fill(cells, Cell{});
    return parser_.Parse(json, [&](std::string_view path, const Cell& cell) {
      for (size_t i = 0; i < cells.size(); ++i) {
        if (path == wanted[i]) cells[i] = cell;
      }
    });
  }

  // Parsing finds invalid text by itself, along with lone surrogates.
  void AddRow(const Record& line, bool /*repair*/, TableBuilder& table) override {
    absl::Status status = FillCells(JsonOf(line), table);
    if (!status.ok() && input().options().invalid_utf8 == InvalidUtf8::kReplace) {
      status = FillCells(Repaired(line), table);
      if (status.ok()) table.CountRepairedRow();
    }
    if (status.ok()) {
      table.EndRow();
    } else {
      table.EndBadRowAtItsPlace(MessageOf(status));
    }
  }

  JsonRowParser parser_;
  std::string repaired_;
  std::set<std::string> seen_;
  size_t looked_bytes_ = 0;
  int64_t looked_lines_ = 0;
};

}  // namespace

OpenedSource OpenJsonLines(std::unique_ptr<RecordInput> input) {
  auto rows = std::make_unique<JsonLines>(std::move(input));
  TEXTMILL_RETURN_IF_ERROR(rows->LookForMoreColumns().status());
  return rows;
}

}  // namespace textmill
