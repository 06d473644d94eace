// An Arrow stream of record batches, or of the chunks of one column.
#include "dataset/arrow_rows.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

#include "core/json_writer.h"
#include "core/status.h"
#include "dataset/pandas_index.h"

namespace textmill {
namespace {

using Kind = ArrowColumn::Kind;

// A number or a truth value, written as Python writes it in JSON. Empty for NaN.
std::string ScalarText(const ArrowColumn& column, int64_t row) {
  if (column.kind() == Kind::kBool) return column.Bool(row) ? "true" : "false";
  if (column.kind() == Kind::kInteger) {
    const int64_t number = column.Integer(row);
    return column.format() == "L" ? Concat(static_cast<uint64_t>(number)) : Concat(number);
  }
  const double number = column.Float(row);
  if (std::isnan(number)) return {};
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  char digits[32];
  const bool fixed = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e16);
  const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(digits, std::to_chars(digits, std::end(digits), number, format).ptr);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  return text;
}

enum class Flaw { kNone, kInvalidUtf8, kStrayIndex };  // From the least to the worst.

Flaw FlawOf(const ArrowColumn::Value& value) {
  return value.stray_index ? Flaw::kStrayIndex : Flaw::kNone;
}

Flaw FlawOf(std::string_view text) { return IsValidUtf8(text) ? Flaw::kNone : Flaw::kInvalidUtf8; }

Flaw WriteJson(const ArrowColumn::Value& value, JsonWriter& json) {
  const ArrowColumn* column = value.column;
  if (column != nullptr && column->kind() == Kind::kString) {
    json.Value(column->String(value.row));
    return FlawOf(column->String(value.row));
  }
  Flaw flaw = FlawOf(value);
  if (column != nullptr && column->kind() == Kind::kList) {
    json.BeginArray();
    for (auto [row, end] = column->ListRange(value.row); row < end; ++row) {
      flaw = std::max(flaw, WriteJson(column->items().Find(row), json));
    }
    json.EndArray();
  } else {
    const std::string text = column == nullptr ? "" : ScalarText(*column, value.row);
    json.Raw(text.empty() ? "null" : text);
  }
  return flaw;
}

// The part of `schema` that is not text, a number, a truth value or a list of those, or null.
const ArrowSchema* UnreadablePart(const ArrowSchema& schema) {
  const Kind kind = ArrowColumn::KindOf(schema);
  if (kind == Kind::kDictionary) return UnreadablePart(*schema.dictionary);
  if (kind == Kind::kList && schema.n_children == 1) return UnreadablePart(*schema.children[0]);
  return kind == Kind::kStruct || kind == Kind::kOther ? &schema : nullptr;
}

class ArrowRows final : public TableSource {
 public:
  ArrowRows(std::shared_ptr<ArrowChunks> stream, InvalidUtf8 invalid_utf8)
      : stream_(std::move(stream)), invalid_utf8_(invalid_utf8) {
    const ArrowSchema& root = stream_->schema();
    const bool table = ArrowColumn::KindOf(root) == Kind::kStruct;
    const bool named = root.name != nullptr && root.name[0] != '\0';
    AddLeaves(root, table ? "" : named ? root.name : "text", {});
    is_table_ = table;
  }

  std::string name() const override { return stream_->name(); }
  int64_t bytes_read() const override { return stream_->bytes_read().value_or(bytes_read_); }

  absl::Status Read(TableBuilder& table) override {
    if (!std::exchange(started_, true)) TEXTMILL_RETURN_IF_ERROR(Start(table.selection()));
    while (!ended_ && (!chunk_ || row_ == chunk_->size())) TEXTMILL_RETURN_IF_ERROR(NextChunk());
    if (ended_) return absl::OkStatus();
    for (size_t i = 0; i < inputs_.size(); ++i) {
      Input& input = inputs_[i];
      if (row_ == 0) input.plain = PlainTexts(leaves_[table.selection().indices[i]]);
      input.borrowed =
          input.plain && table.Borrow(i, input.plain->Slice(row_, chunk_->size()), array_);
    }
    for (; row_ < chunk_->size() && !table.full(); ++row_) AddRow(table);
    return absl::OkStatus();
  }

  absl::Status Scan(RowRun& run) override {
    while (!ended_ && run.rows == 0) {
      TEXTMILL_RETURN_IF_ERROR(NextChunk());
      if (!ended_) run.rows = chunk_->size();
    }
    run.form = RowRun::kArrow;
    run.schema = &stream_->schema();
    if (!ended_) run.array = &**array_;
    if (!is_table_) run.names = columns_;
    return absl::OkStatus();
  }

 private:
  struct Leaf {
    std::vector<size_t> path;
    std::string unreadable_format;
  };
  // A selected column.
  struct Input {
    std::optional<TextColumn> plain;  // Of the chunk.
    bool borrowed = false;
    std::string text;
  };

  absl::Status Start(const SelectedColumns& selection) {
    inputs_.resize(selection.indices.size());
    std::vector<size_t> children;
    for (const size_t index : selection.indices) {
      if (const std::string& format = leaves_[index].unreadable_format; !format.empty()) {
        return At(name(), InvalidArgument("column ", Quote(columns_[index]), " has the format ",
                                          Quote(format), "; cast it to text or numbers"));
      }
      if (is_table_) children.push_back(leaves_[index].path[0]);
    }
    if (children.empty()) return absl::OkStatus();
    std::ranges::sort(children);
    children.erase(std::ranges::unique(children).begin(), children.end());
    TEXTMILL_ASSIGN_OR_RETURN(const bool narrowed, stream_->KeepOnly(children));
    if (!narrowed) return absl::OkStatus();
    for (Leaf& leaf : leaves_) {
      leaf.path[0] = std::ranges::lower_bound(children, leaf.path[0]) - children.begin();
    }
    return absl::OkStatus();
  }

  // The chunk's strings for `leaf`, if they can be used as they lie.
  std::optional<TextColumn> PlainTexts(const Leaf& leaf) const {
    const std::optional<TextColumn> texts = chunk_->AsTextColumn(leaf.path);
    if (!texts || !IsValidUtf8({(*texts)[0].begin(), (*texts)[texts->size() - 1].end()})) {
      return std::nullopt;
    }
    for (size_t row = 0; row < texts->size(); ++row) {
      const std::string_view text = (*texts)[row];
      if (!text.empty() && IsContinuationByte(text[0])) return std::nullopt;
    }
    return texts;
  }

  void AddLeaves(const ArrowSchema& schema, const std::string& name, std::vector<size_t> path) {
    if (ArrowColumn::KindOf(schema) != Kind::kStruct) {
      columns_.push_back(ReplaceInvalidUtf8(name));
      const ArrowSchema* unreadable = UnreadablePart(schema);
      leaves_.push_back({std::move(path), unreadable ? unreadable->format : ""});
      return;
    }
    const std::string prefix = path.empty() ? "" : name + ".";
    const Strings index = PandasIndexColumns(schema);
    path.push_back(0);
    for (const ArrowSchema* child : std::span(schema.children, schema.n_children)) {
      const std::string own_name = child->name == nullptr ? "" : child->name;
      if (std::ranges::count(index, own_name) == 0) AddLeaves(*child, prefix + own_name, path);
      ++path.back();
    }
  }

  absl::Status NextChunk() {
    chunk_.reset();
    row_ = 0;
    array_.reset();
    TEXTMILL_ASSIGN_OR_RETURN(auto array, stream_->Next());
    ended_ = !array;
    if (ended_) return absl::OkStatus();
    array_ = std::make_shared<const ArrowOwner<ArrowArray>>(*std::move(array));
    absl::StatusOr<ArrowColumn> chunk = ArrowColumn::Of(stream_->schema(), **array_);
    if (!chunk.ok()) return At(name(), chunk.status());
    chunk_ = *std::move(chunk);
    return absl::OkStatus();
  }

  void AddRow(TableBuilder& table) {
    size_t bytes = 0;
    Flaw worst = Flaw::kNone;
    std::string_view flawed_column;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      if (inputs_[i].borrowed) {
        bytes += (*inputs_[i].plain)[row_].size();
        continue;
      }
      const size_t index = table.selection().indices[i];
      Cell& cell = table.cells()[i];
      const Flaw flaw = SetCell(chunk_->Find(row_, leaves_[index].path), inputs_[i].text, cell);
      if (flaw > worst) {
        worst = flaw;
        flawed_column = columns_[index];
      }
      bytes += cell.text.size();
    }
    bytes_read_ += static_cast<int64_t>(bytes);
    table.BeginRow(/*line=*/0, bytes);
    if (worst == Flaw::kStrayIndex) {
      table.EndBadRowAtItsPlace(
          Concat("column ", Quote(flawed_column), " has an index outside its dictionary"));
      return;
    }
    if (worst == Flaw::kInvalidUtf8 && invalid_utf8_ == InvalidUtf8::kError) {
      table.EndBadRowAtItsPlace(Concat("invalid UTF-8 in column ", Quote(flawed_column),
                                       "; set invalid_utf8 to replace to go on"));
      return;
    }
    if (worst == Flaw::kInvalidUtf8) table.RepairCells();
    table.EndRow();
  }

  // `cell` may point into `text`.
  static Flaw SetCell(const ArrowColumn::Value& value, std::string& text, Cell& cell) {
    cell = {.kind = Cell::kScalar};
    if (value.column == nullptr) return FlawOf(value);
    if (value.column->kind() == Kind::kString) {
      cell.text = value.column->String(value.row);
      return FlawOf(cell.text);
    }
    if (value.column->kind() != Kind::kList) {
      cell.text = text = ScalarText(*value.column, value.row);
      return Flaw::kNone;
    }
    JsonWriter json;
    const Flaw flaw = WriteJson(value, json);
    cell = {text = json.Finish(), Cell::kList};
    return flaw;
  }

  std::shared_ptr<ArrowChunks> stream_;
  InvalidUtf8 invalid_utf8_;
  std::vector<Leaf> leaves_;  // One for each column.
  bool is_table_ = false;
  bool started_ = false;
  std::shared_ptr<const ArrowOwner<ArrowArray>> array_;
  std::optional<ArrowColumn> chunk_;  // A view of `array_`.
  int64_t row_ = 0;
  bool ended_ = false;
  int64_t bytes_read_ = 0;
  std::vector<Input> inputs_;
};

}  // namespace

OpenedSource OpenArrowRows(std::shared_ptr<ArrowChunks> stream, const ReadOptions& options) {
  auto rows = std::make_unique<ArrowRows>(std::move(stream), options.invalid_utf8);
  if (rows->columns().empty()) return At(rows->name(), InvalidArgument("it has no columns"));
  return rows;
}

}  // namespace textmill
