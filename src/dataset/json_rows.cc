#include "dataset/json_rows.h"

#include <algorithm>

#include "core/status.h"

namespace textmill {
namespace {

constexpr int64_t kLookAheadRows = 1000;
constexpr size_t kMostRunNodes = size_t{1} << 13;
// A long key is a part of the name of each field under it.
constexpr size_t kMostNameBytes = size_t{64} << 20;

// Calls visit(path, node) for each field of `object` and of the objects in it. `path` holds what
// goes before their keys.
template <class Visitor>
void VisitFields(const JsonNode& object, std::string& path, const Visitor& visit) {
  const size_t prefix = path.size();
  for (const JsonNode* field = object.children(); field != object.after(); field = field->after()) {
    if (field->kind != JsonNode::kObject) {
      visit(prefix == 0 ? field->key() : path.append(field->key()), *field);
    } else {
      visit(path.append(field->key()), *field);
      VisitFields(*field, path += '.', visit);
    }
    path.resize(prefix);
  }
}

Cell CellOf(const JsonNode& node) {
  if (node.kind == JsonNode::kObject) return {.kind = Cell::kObject};
  return {node.text(), node.kind == JsonNode::kList ? Cell::kList : Cell::kScalar};
}

}  // namespace

void JsonRows::Consume(Cursor& cursor) {
  input_->Skip(std::exchange(cursor.offset, 0), std::exchange(cursor.lines, 0));
}

JsonRows::Step JsonRows::BadRow(std::string_view cause, int64_t lines_on) {
  bad_row_ = MessageOf(input_->Error(cause, lines_on));
  return Step::kBadRow;
}

// A bad row is repaired too, since it still tells of the columns.
JsonRows::Step JsonRows::Repair(std::string_view json, int64_t lines_on) {
  const bool valid = input_->IsValidText(json);
  if (!valid) {
    repaired_ = ReplaceInvalidUtf8(json);
    const size_t size = repaired_.size();
    repaired_.append(RowRun::kPadding, '\n');
    parser_.Reset({repaired_.data(), size});
    nodes_.clear();
    parser_.Parse(repaired_.data(), nodes_);
  }
  if (input_->options().invalid_utf8 == InvalidUtf8::kReplace) return Step::kRepairedRow;
  if (valid) {
    return BadRow("a \\u escape is half of a surrogate pair; set invalid_utf8 to replace to go on",
                  lines_on);
  }
  bad_row_ = MessageOf(input_->InvalidTextError(json, lines_on));
  return Step::kBadRow;
}

absl::StatusOr<bool> JsonRows::LookForMoreColumns() {
  const size_t known = columns_.size();
  absl::Status first_fault;
  if (looked_rows_ == 0) looked_ = next_;
  while (columns_.size() == known && looked_rows_ < kLookAheadRows &&
         looked_.offset < RecordInput::kLookAheadBytes) {
    nodes_.clear();
    const absl::StatusOr<Step> step = Advance(looked_, /*alone=*/true);
    if (!step.ok() && looked_rows_ == 0) return step.status();
    if (!step.ok() || *step == Step::kStop) break;
    if (*step == Step::kBlank) {
      if (looked_rows_ != 0) continue;
      Consume(looked_);
      next_ = looked_;
      continue;
    }
    if (looked_rows_++ == 0) {
      first_fault = *step == Step::kBadRow ? InvalidArgument(bad_row_)
                                           : At(name(), InvalidArgument("the rows have no fields"));
    }
    if (nodes_.empty()) continue;
    VisitFields(nodes_[0], path_, [&](std::string_view path, const JsonNode& node) {
      name_bytes_ += path.size();
      if (node.kind == JsonNode::kObject || name_bytes_ > kMostNameBytes) return;
      if (seen_.emplace(path).second) columns_.emplace_back(path);
    });
    if (name_bytes_ > kMostNameBytes) {
      return At(name(),
                InvalidArgument("the names of the first rows' fields are over the limit of ",
                                kMostNameBytes, " bytes in all"));
    }
  }
  if (columns_.empty() && !first_fault.ok()) return first_fault;
  return columns_.size() != known;
}

absl::Status JsonRows::Scan(RowRun& run) {
  run.form = RowRun::kJson;
  nodes_.clear();
  lines_.clear();
  for (Step step = Step::kRow; step == Step::kRow && nodes_.size() < kMostRunNodes; ++run.rows) {
    const size_t kept = nodes_.size();
    do {
      if (run.rows == 0) Consume(next_);
      Cursor cursor = next_;
      TEXTMILL_ASSIGN_OR_RETURN(step, Advance(cursor, /*alone=*/run.rows == 0));
      if (step != Step::kStop) next_ = cursor;
    } while (step == Step::kBlank);
    if (step == Step::kBadRow) run.bad_row = bad_row_;
    if (step == Step::kBadRow || step == Step::kStop) {
      nodes_.resize(kept);
      break;
    }
    run.rows_repaired += step == Step::kRepairedRow;
    if (row_line_ != 0) lines_.push_back(row_line_);
  }
  run.nodes = nodes_;
  run.lines = lines_;
  return absl::OkStatus();
}

void JsonRows::AddRow(const JsonNode& row, int64_t line, TableBuilder& table) {
  const std::span<Cell> cells = table.cells();
  const Strings& wanted = table.selection().names;
  std::ranges::fill(cells, Cell{});
  size_t bytes = 0;
  VisitFields(row, path_, [&](std::string_view path, const JsonNode& node) {
    bytes += node.key_size + node.text_size;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (path == wanted[i]) cells[i] = CellOf(node);
    }
  });
  table.BeginRow(line, bytes);
  table.EndRow();
}

absl::Status JsonRows::Read(TableBuilder& table) {
  // On a pipe, rows are not held up for the sake of a full table.
  do {
    RowRun run;
    TEXTMILL_RETURN_IF_ERROR(Scan(run));
    if (run.rows == 0 && run.bad_row.empty()) break;
    const JsonNode* row = run.nodes.data();
    for (size_t i = 0; i < run.rows; ++i, row = row->after()) {
      AddRow(*row, run.lines.empty() ? 0 : run.lines[i], table);
    }
    if (run.rows_repaired != 0) table.CountRepairedRow();
    if (!run.bad_row.empty()) {
      table.BeginRow(row_line_, 0);
      table.EndBadRow(run.bad_row);
    }
  } while (!table.full() && !input_->stored().may_wait());
  return absl::OkStatus();
}

}  // namespace textmill
