// A JSON file: a list of rows, objects one after another, or one object of columns.
#include <algorithm>
#include <array>
#include <charconv>
#include <deque>
#include <unordered_map>
#include <utility>

#include "core/status.h"
#include "dataset/json_object.h"
#include "dataset/json_rows.h"
#include "dataset/line_feeds.h"
#include "dataset/numbers.h"

namespace textmill {
namespace {

constexpr std::string_view kJsonSpace = " \t\r\n";

// Whether `document` has a list for each column, or an object with a key for each row.
bool HoldsColumns(const JsonNode& document) {
  const JsonNode::Kind kind =
      document.child_count == 0 ? JsonNode::kList : document.children()->kind;
  return kind >= JsonNode::kList &&
         std::ranges::all_of(document.ChildList(), [&](auto* node) { return node->kind == kind; });
}

// Whether it has the names under "columns" and the rows under "data".
bool IsSplitByPandas(const JsonNode& document) {
  std::set<std::string_view> keys;
  for (const JsonNode* field : document.ChildList()) keys.insert(field->key());
  keys.erase("index");
  return keys == std::set<std::string_view>{"columns", "data"};
}

// Whether `document`, which HoldsColumns(), rather has an object of named fields for each numbered
// row. Numbers alone may well be a table with years for columns.
bool HoldsNumberedRows(const JsonNode& document) {
  if (document.child_count == 0) return false;
  const auto is_numbered = [](const JsonNode* node) { return ParseInt64(node->key()).has_value(); };
  const std::vector<const JsonNode*> fields = document.children()->ChildList();
  return document.children()->kind == JsonNode::kObject &&
         std::ranges::all_of(document.ChildList(), is_numbered) &&
         std::ranges::none_of(fields, is_numbered) &&
         std::ranges::any_of(fields, [](auto* field) { return field->kind >= JsonNode::kString; });
}

class JsonDocument final : public JsonRows {
 public:
  explicit JsonDocument(std::unique_ptr<RecordInput> input)
      : JsonRows(std::move(input), /*one_line=*/false) {}

  // The input starts with `first`, which is not white space.
  absl::Status FindShape(char first) {
    if (first == '[') {
      input_->Skip(1, 0);
      TEXTMILL_ASSIGN_OR_RETURN(const size_t next, input_->FindFirstNotOf(kJsonSpace, 0));
      const char opening = input_->unread().data()[next];
      row_opening_ = opening == '{' || opening == '[' ? opening : '\0';
      shape_ = opening == ']' ? kEmptyList : kList;
      return absl::OkStatus();
    }
    if (first != '{') return input_->Error("not a JSON list or object");
    TEXTMILL_RETURN_IF_ERROR(ReadWholeJsonObject(*input_));
    TEXTMILL_ASSIGN_OR_RETURN(const size_t size, ParseWhole(0, SIZE_MAX));
    TEXTMILL_ASSIGN_OR_RETURN(const size_t next, input_->FindFirstNotOf(kJsonSpace, size));
    if (next != input_->unread().size()) return absl::OkStatus();
    // Looking on may have moved the text.
    if (nodes_[0].text_data != input_->unread().data()) {
      TEXTMILL_RETURN_IF_ERROR(ParseWhole(0, SIZE_MAX).status());
    }
    return HoldsColumns(nodes_[0]) ? TakeColumns() : absl::OkStatus();
  }

 private:
  enum Shape { kObjects, kList, kEmptyList, kColumns };

  struct ColumnCell {
    size_t row;
    const JsonNode* column;
    const JsonNode* value;
  };

  absl::Status ErrorAt(const char* place, std::string_view cause) const {
    return input_->Error(cause, LinesIn(input_->unread().data(), place));
  }

  // Reads on until the value at `offset` is whole, makes it the only node and returns its end. In a
  // list, it also reads what follows the value.
  absl::StatusOr<size_t> ParseWhole(size_t offset, size_t most_bytes) {
    while (true) {
      const std::string_view text = input_->unread();
      nodes_.clear();
      parser_.Reset(text);
      const char* const start = text.data() + offset;
      const char* const end = parser_.Parse(start, nodes_);
      const bool cut = end == nullptr ? parser_.FaultIsAtEnd()
                                      : shape_ == kList && parser_.SkipSpace(end) == text.end();
      const char* const reached = end == nullptr ? parser_.fault_place() : cut ? text.end() : end;
      if (std::cmp_greater(reached - start, most_bytes))
        return ErrorAt(start, input_->TooLongRow());
      if (cut && !input_->ended()) {
        TEXTMILL_RETURN_IF_ERROR(input_->Fill(/*wait=*/true));
      } else if (end == nullptr) {
        return ErrorAt(reached, parser_.Fault());
      } else {
        return end - text.data();
      }
    }
  }

  absl::StatusOr<Step> Advance(Cursor& cursor, bool alone) override {
    if (shape_ == kColumns) return GatherRow(cursor, alone);
    while (alone && cursor.offset == input_->unread().size() && !input_->ended()) {
      TEXTMILL_RETURN_IF_ERROR(input_->Fill(/*wait=*/true));
    }
    const std::string_view rest = input_->unread().substr(cursor.offset);
    const size_t space = std::min(rest.find_first_not_of(kJsonSpace), rest.size());
    if (space != 0) {
      MoveTo(rest.data() + space, cursor);
      return Step::kBlank;
    }
    if (!rest.empty() && !cursor.closed) {
      if (shape_ != kEmptyList) return ParseRow(cursor, alone);
      MoveTo(rest.data() + 1, cursor);
      cursor.closed = true;
      return Step::kBlank;
    }
    if (!alone || (rest.empty() && (cursor.closed || shape_ == kObjects))) return Step::kStop;
    return ErrorAt(rest.data(), rest.empty() ? "not valid JSON: the file ends inside its list"
                                             : "not valid JSON: there is more after the list");
  }

  void MoveTo(const char* place, Cursor& cursor) const {
    cursor.lines += LinesIn(input_->unread().data() + cursor.offset, place);
    cursor.offset = place - input_->unread().data();
  }

  absl::StatusOr<Step> ParseRow(Cursor& cursor, bool alone) {
    const auto most_bytes = static_cast<size_t>(input_->options().max_row_bytes);
    const size_t index = nodes_.size();
    const char* end = nullptr;
    if (alone) {
      TEXTMILL_ASSIGN_OR_RETURN(const size_t offset, ParseWhole(cursor.offset, most_bytes));
      end = input_->unread().data() + offset;
    } else {
      end = parser_.Parse(input_->unread().data() + cursor.offset, nodes_);
      if (end == nullptr) return Step::kStop;
    }
    const std::string_view json(input_->unread().data() + cursor.offset, end);
    const char opening = json[0] == '{' || json[0] == '[' ? json[0] : '\0';
    const char* const next = shape_ == kList ? parser_.SkipSpace(end) : end;
    const bool parted = shape_ == kList ? *next == ',' || *next == ']' : opening == '{';
    if (!alone && (!parted || opening != row_opening_ || json.size() > most_bytes)) {
      return Step::kStop;
    }
    if (!parted) {
      return ErrorAt(next, shape_ != kList                  ? "not a JSON object"
                           : next == input_->unread().end() ? "not valid JSON: the file ends "
                                                              "inside its list"
                                                            : "not valid JSON: expected a comma "
                                                              "or ] after the row");
    }
    const int64_t lines_on = cursor.lines;
    row_line_ = input_->line() + lines_on;
    cursor.closed = shape_ == kList && *next == ']';
    MoveTo(shape_ == kList ? next + 1 : next, cursor);
    if (opening != row_opening_) {
      nodes_.clear();
      return BadRow("the row is another kind of JSON value than the first", lines_on);
    }
    const Step step = Judge(json, lines_on, alone);
    if (opening != '{') NumberValues(index);
    return step;
  }

  // Makes an object of the last row, which is a list or a lone value.
  void NumberValues(size_t index) {
    if (nodes_[index].kind != JsonNode::kList) {
      nodes_.push_back(nodes_[index]);
      nodes_[index].descendants = nodes_[index].child_count = 1;
    }
    nodes_[index].kind = JsonNode::kObject;
    size_t number = input_->options().header ? 0 : 1;
    for (size_t i = index + 1; i < nodes_.size(); i += 1 + nodes_[i].descendants, ++number) {
      if (numbers_.size() <= number) numbers_.resize(number + 1);
      auto& digits = numbers_[number];
      nodes_[i].key_data = digits.data();
      nodes_[i].key_size = std::to_chars(digits.begin(), digits.end(), number).ptr - digits.data();
    }
  }

  absl::Status TakeColumns() {
    const Step step = Judge(nodes_[0].text(), 0, /*alone=*/true);
    if (step == Step::kBadRow) return InvalidArgument(bad_row());
    was_repaired_ = step == Step::kRepairedRow;
    shape_ = kColumns;
    document_.swap(nodes_);
    if (IsSplitByPandas(document_[0])) {
      return input_->Error("the names are apart from the rows; save it with orient=\"records\"");
    }
    if (HoldsNumberedRows(document_[0])) {
      return input_->Error(
          "the object's keys seem to number rows, not to name columns; save a list of rows, as "
          "with orient=\"records\"");
    }
    const JsonNode* const first = document_[0].children();
    std::unordered_map<std::string_view, size_t> row_of_key;
    for (const JsonNode* column : document_[0].ChildList()) {
      const bool list = column->kind == JsonNode::kList;
      if (list && column->child_count != first->child_count) {
        return input_->Error(Concat("the columns ", Quote(first->key()), " and ",
                                    Quote(column->key()),
                                    " differ in length; if the object is one row, set format to "
                                    "jsonl"));
      }
      size_t row = 0;
      for (const JsonNode* value : column->ChildList()) {
        if (!list) row = row_of_key.try_emplace(value->key(), row_of_key.size()).first->second;
        cells_.push_back({row++, column, value});
      }
    }
    std::ranges::stable_sort(cells_, {}, &ColumnCell::row);
    return absl::OkStatus();
  }

  // Here a cursor's offset counts cells.
  Step GatherRow(Cursor& cursor, bool alone) {
    if (cursor.offset == cells_.size() || (was_repaired_ && !alone)) return Step::kStop;
    const size_t index = nodes_.size();
    JsonNode object = document_[0];
    object.text_size = object.child_count = 0;
    nodes_.push_back(object);
    for (const size_t row = cells_[cursor.offset].row;
         cursor.offset < cells_.size() && cells_[cursor.offset].row == row; ++cursor.offset) {
      const ColumnCell& cell = cells_[cursor.offset];
      const size_t field = nodes_.size();
      nodes_.append({cell.value, cell.value->after()});
      nodes_[field].key_data = cell.column->key_data;
      nodes_[field].key_size = cell.column->key_size;
      ++nodes_[index].child_count;
    }
    nodes_[index].descendants = nodes_.size() - index - 1;
    const bool repaired = was_repaired_ && std::ranges::any_of(nodes_, [](const JsonNode& node) {
                            return node.text().contains("\uFFFD");
                          });
    return repaired ? Step::kRepairedRow : Step::kRow;
  }

  void Consume(Cursor& cursor) override {
    if (shape_ != kColumns) JsonRows::Consume(cursor);
  }

  Shape shape_ = kObjects;
  char row_opening_ = '{';  // Or '[', or 0 for lone values.
  std::deque<std::array<char, 8 + 2 + RowRun::kPadding>> numbers_;

  Buffer<JsonNode> document_;
  std::vector<ColumnCell> cells_;  // Of `document_`, row after row.
  bool was_repaired_ = false;
};

// Whether an object starts on the second line that is not blank, where the first cannot have led up
// to a value. So a first line that is broken does not hide that these are JSON Lines.
absl::StatusOr<bool> IsJsonLines(RecordInput& input) {
  TEXTMILL_ASSIGN_OR_RETURN(const Record* line, input.Peek(0, input.lines()));
  if (line->flaw != Record::kNone) return false;
  const char last = line->text[line->text.find_last_not_of(kJsonSpace)];
  if (std::string_view("[,:").contains(last)) return false;
  TEXTMILL_ASSIGN_OR_RETURN(const size_t next, input.FindFirstNotOf(kJsonSpace, line->size));
  return WithoutByteOrderMark(input.unread().substr(next)).starts_with('{');
}

}  // namespace

OpenedSource OpenJson(std::unique_ptr<RecordInput> input) {
  TEXTMILL_ASSIGN_OR_RETURN(const size_t space, input->FindFirstNotOf(kJsonSpace, 0));
  const std::string_view text = input->unread();
  input->Skip(space, LinesIn(text.data(), text.data() + space));
  if (space == text.size())
    return At(input->stored().name(),
              InvalidArgument(
                  "the file is empty; if it is JSON Lines with no rows, set format to jsonl"));
  const char first = text[space];
  if (first == '{') {
    TEXTMILL_ASSIGN_OR_RETURN(const bool lines, IsJsonLines(*input));
    if (lines) return OpenJsonLines(std::move(input));
  }
  auto rows = std::make_unique<JsonDocument>(std::move(input));
  TEXTMILL_RETURN_IF_ERROR(rows->FindShape(first));
  return rows;
}

}  // namespace textmill
