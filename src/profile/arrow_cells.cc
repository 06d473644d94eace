#include "profile/arrow_cells.h"

#include <algorithm>

#include "absl/strings/str_split.h"
#include "core/status.h"
#include "dataset/numbers.h"
#include "dataset/pandas_index.h"
#include "unicode/utf8_codec.h"

namespace textmill::tally {
namespace {

bool BitAt(const ArrowArray& array, int buffer, int64_t row) {
  const int64_t bit = array.offset + row;
  return (static_cast<const uint8_t*>(array.buffers[buffer])[bit / 8] >> bit % 8 & 1) != 0;
}

absl::Status OutOfBounds() { return InvalidArgument("an Arrow array points past its values"); }

}  // namespace

std::vector<Column*> ColumnsOfStruct(const ArrowSchema& schema, Fields& fields) {
  const Strings indexes = PandasIndexColumns(schema);
  Strings names;
  std::vector<int64_t> positions;
  for (int64_t i = 0; i < schema.n_children; ++i) {
    const char* const name = schema.children[i]->name != nullptr ? schema.children[i]->name : "";
    if (std::ranges::count(indexes, name) != 0) continue;
    names.push_back(ReplaceInvalidUtf8(name));
    positions.push_back(i);
  }
  const std::vector<Column*> named = fields.ForHeader(names, /*any_case=*/false);
  std::vector<Column*> columns(schema.n_children);
  for (size_t i = 0; i < named.size(); ++i) columns[positions[i]] = named[i];
  return columns;
}

const ArrowCells::Layout* ArrowCells::LayoutOf(const ArrowSchema& schema) {
  using enum Type;
  using enum Extent;
  static constexpr Layout kEncoded = {"", kDictionary, 2};
  static constexpr Layout kLayouts[] = {{"n", kNull, 0},
                                        {"b", kBool, 2},
                                        {"c", kNumber, 2},
                                        {"C", kNumber, 2},
                                        {"s", kNumber, 2},
                                        {"S", kNumber, 2},
                                        {"i", kNumber, 2},
                                        {"I", kNumber, 2},
                                        {"l", kNumber, 2},
                                        {"L", kNumber, 2},
                                        {"e", kNumber, 2},
                                        {"f", kNumber, 2},
                                        {"g", kNumber, 2},
                                        {"d:", kDecimal, 2},
                                        {"td", kCounted, 2, kFixed, Column::kDate},
                                        {"tt", kCounted, 2, kFixed, Column::kTime},
                                        {"ts", kCounted, 2, kFixed, Column::kTimestamp},
                                        {"tD", kCounted, 2, kFixed, Column::kDuration},
                                        {"ti", kCounted, 2, kFixed, Column::kDuration},
                                        {"u", kString, 3, kOffsets},
                                        {"U", kString, 3, kLargeOffsets},
                                        {"vu", kString, 3, kByteViews},
                                        {"z", kBytes, 3, kOffsets},
                                        {"Z", kBytes, 3, kLargeOffsets},
                                        {"vz", kBytes, 3, kByteViews},
                                        {"w:", kBytes, 2},
                                        {"+l", kList, 2, kOffsets},
                                        {"+L", kList, 2, kLargeOffsets},
                                        {"+m", kList, 2, kOffsets},
                                        {"+vl", kList, 3, kSizes},
                                        {"+vL", kList, 3, kLargeSizes},
                                        {"+w:", kList, 1},
                                        {"+s", kStruct, 1},
                                        {"+us:", kUnion, 1},
                                        {"+ud:", kUnion, 2},
                                        {"+r", kRuns, 0}};
  if (schema.dictionary != nullptr) return &kEncoded;
  const auto* found = std::ranges::find_if(kLayouts, [&](const Layout& layout) {
    return std::string_view(schema.format).starts_with(layout.format);
  });
  return found == std::end(kLayouts) ? nullptr : found;
}

bool ArrowCells::TakeParameters(std::string_view parameters) {
  if (!layout_->format.ends_with(':')) return true;
  if (layout_->type == Type::kDecimal) {
    const std::optional<DecimalType> type = DecimalType::Parse(parameters);
    decimal_ = type.value_or(DecimalType());
    return type.has_value();
  }
  if (layout_->type != Type::kUnion) {
    fixed_size_ = ParseInt64(parameters).value_or(-1);
    return fixed_size_ >= 0;
  }
  const Strings codes = absl::StrSplit(std::string(parameters), ',', absl::SkipEmpty());
  for (const std::string& code : codes) union_codes_.push_back(ParseInt64(code).value_or(-1));
  return std::ssize(codes) == array_->n_children;
}

absl::StatusOr<ArrowCells> ArrowCells::Bind(const ArrowSchema& schema, const ArrowArray& array,
                                            Column& column, InvalidUtf8 invalid_utf8, int depth) {
  if (depth >= kMostDepth) {
    return InvalidArgument("the Arrow type is nested deeper than the limit of ", kMostDepth);
  }
  ArrowCells cells;
  cells.array_ = &array;
  cells.column_ = &column;
  cells.invalid_utf8_ = invalid_utf8;
  cells.layout_ = LayoutOf(schema);
  const std::string_view format = schema.format;
  if (cells.layout_ == nullptr ||
      !cells.TakeParameters(format.substr(cells.layout_->format.size()))) {
    return InvalidArgument("the Arrow format ", Quote(format), " is not known");
  }
  const Type type = cells.layout_->type;
  if (array.n_buffers < cells.layout_->buffers || array.n_children != schema.n_children ||
      array.offset < 0 || (type == Type::kList && array.n_children != 1) ||
      (type == Type::kRuns && array.n_children != 2) ||
      (format == "+m" && schema.children[0]->n_children != 2)) {
    return InvalidArgument("an Arrow array does not have the layout of its format ", Quote(format));
  }
  if (type == Type::kString || type == Type::kDictionary) {
    TEXTMILL_ASSIGN_OR_RETURN(cells.reader_, ArrowColumn::Of(schema, array));
  }
  const auto bind = [&](const ArrowSchema& its_schema, const ArrowArray& child, Column& into) {
    absl::StatusOr<ArrowCells> bound = Bind(its_schema, child, into, invalid_utf8, depth + 1);
    if (!bound.ok()) return bound.status();
    cells.children_.push_back(*std::move(bound));
    return absl::OkStatus();
  };
  if (type == Type::kDictionary) {
    TEXTMILL_RETURN_IF_ERROR(bind(*schema.dictionary, *array.dictionary, column));
  } else if (type == Type::kRuns) {
    TEXTMILL_ASSIGN_OR_RETURN(cells.reader_,
                              ArrowColumn::Of(*schema.children[0], *array.children[0]));
    TEXTMILL_RETURN_IF_ERROR(bind(*schema.children[1], *array.children[1], column));
  } else if (format == "+m") {
    // Producers name the two parts of an entry as they please.
    ArrowSchema entry = *schema.children[0];
    ArrowSchema parts[] = {*entry.children[0], *entry.children[1]};
    ArrowSchema* pointers[] = {&parts[0], &parts[1]};
    parts[0].name = "key";
    parts[1].name = "value";
    entry.children = pointers;
    TEXTMILL_RETURN_IF_ERROR(bind(entry, *array.children[0], Made(column.items)));
  } else {
    const std::vector<Column*> columns =
        type == Type::kStruct
            ? ColumnsOfStruct(schema, column.fields)
            : std::vector(array.n_children, type == Type::kList ? &Made(column.items) : &column);
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i] == nullptr) continue;
      TEXTMILL_RETURN_IF_ERROR(bind(*schema.children[i], *array.children[i], *columns[i]));
    }
  }
  return cells;
}

absl::Status ArrowCells::ForEachValidRange(const ArrowArray& array, RowRange rows,
                                           absl::FunctionRef<absl::Status(RowRange)> visit) {
  if (array.null_count == 0 || array.buffers[0] == nullptr) return visit(rows);
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    const int64_t begin = row;
    while (row < rows.end && BitAt(array, 0, row)) ++row;
    if (row != begin) TEXTMILL_RETURN_IF_ERROR(visit({begin, row}));
  }
  return absl::OkStatus();
}

absl::Status ArrowCells::Add(RowRange rows) {
  if (rows.size() == 0 || layout_->type == Type::kNull) return absl::OkStatus();
  if (rows.begin < 0 || rows.size() < 0 || rows.end > array_->length) return OutOfBounds();
  // These two have no nulls of their own.
  if (layout_->type == Type::kUnion) return AddUnions(rows);
  if (layout_->type == Type::kRuns) return AddRuns(rows);
  return ForEachValidRange(*array_, rows, [&](RowRange valid) { return AddValid(valid); });
}

RowRange ArrowCells::ExtentOf(int64_t row) const {
  const auto at = [&](int buffer, int64_t index) -> int64_t {
    const bool large =
        layout_->extent == Extent::kLargeOffsets || layout_->extent == Extent::kLargeSizes;
    return large ? ElementsOf<int64_t>(*array_, buffer)[index]
                 : ElementsOf<int32_t>(*array_, buffer)[index];
  };
  switch (layout_->extent) {
    case Extent::kFixed:
      return {(array_->offset + row) * fixed_size_, (array_->offset + row + 1) * fixed_size_};
    case Extent::kSizes:
    case Extent::kLargeSizes:
      return {at(1, row), at(1, row) + at(2, row)};
    case Extent::kByteViews:
      return {0, ElementsOf<int32_t[4]>(*array_, 1)[row][0]};
    default:
      return {at(1, row), at(1, row + 1)};
  }
}

absl::Status ArrowCells::AddValid(RowRange rows) {
  switch (layout_->type) {
    case Type::kBool:
      for (int64_t row = rows.begin; row < rows.end; ++row)
        column_->bools.Add(BitAt(*array_, 1, row));
      break;
    case Type::kNumber:
      AddArrowNumbers(layout_->format[0], *array_, rows, Made(column_->numbers));
      break;
    case Type::kDecimal:
      AddArrowDecimals(decimal_, *array_, rows, Made(column_->decimals));
      break;
    case Type::kString:
      return AddStrings(rows);
    case Type::kBytes:
      for (int64_t row = rows.begin; row < rows.end; ++row) {
        if (ExtentOf(row).size() < 0) return OutOfBounds();
        column_->byte_lengths.Add(ExtentOf(row).size());
      }
      break;
    case Type::kList:
      return AddLists(rows);
    case Type::kDictionary:
      for (int64_t row = rows.begin; row < rows.end; ++row) {
        const int64_t index = reader_->Integer(row);
        TEXTMILL_RETURN_IF_ERROR(children_[0].Add({index, index + 1}));
      }
      break;
    default:
      column_->counted[layout_->counted] += rows.size();
      for (ArrowCells& child : children_) {
        TEXTMILL_RETURN_IF_ERROR(
            child.Add({array_->offset + rows.begin, array_->offset + rows.end}));
      }
  }
  return absl::OkStatus();
}

absl::Status ArrowCells::AddStrings(RowRange rows) {
  TextTally& texts = Made(column_->texts);
  std::string_view storage[256];  // Few enough to stay in the cache.
  for (int64_t row = rows.begin; row < rows.end;) {
    const std::span block(storage, std::min<size_t>(rows.end - row, std::size(storage)));
    // Strings that lie end to end are checked as one, if none starts inside a character.
    bool all_valid = layout_->extent != Extent::kByteViews;
    for (std::string_view& text : block) {
      text = reader_->String(row++);
      all_valid &= text.empty() || !IsContinuationByte(text[0]);
    }
    all_valid = all_valid && IsValidUtf8({block.front().begin(), block.back().end()});
    for (const std::string_view text : block) {
      if (all_valid || IsValidUtf8(text)) [[likely]] {
        texts.Add(text);
      } else if (invalid_utf8_ == InvalidUtf8::kReplace) {
        texts.Add(ReplaceInvalidUtf8(text));
        ++repairs_;
      } else {
        return InvalidUtf8Error(text);
      }
    }
  }
  return absl::OkStatus();
}

absl::Status ArrowCells::AddLists(RowRange rows) {
  RowRange items{0, 0};  // Those of neighbouring lists go in one call.
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    const RowRange list = ExtentOf(row);
    if (list.size() < 0) return OutOfBounds();
    column_->list_lengths.Add(list.size());
    if (list.begin != items.end) {
      TEXTMILL_RETURN_IF_ERROR(children_[0].Add(items));
      items.begin = list.begin;
    }
    items.end = list.end;
  }
  return children_[0].Add(items);
}

absl::Status ArrowCells::AddUnions(RowRange rows) {
  const bool dense = layout_->buffers == 2;
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    const auto code = std::ranges::find(union_codes_, ElementsOf<int8_t>(*array_, 0)[row]);
    if (code == union_codes_.end()) return OutOfBounds();
    const int64_t index = dense ? ElementsOf<int32_t>(*array_, 1)[row] : array_->offset + row;
    TEXTMILL_RETURN_IF_ERROR(children_[code - union_codes_.begin()].Add({index, index + 1}));
  }
  return absl::OkStatus();
}

absl::Status ArrowCells::AddRuns(RowRange rows) {
  // The run of the first row is found by halving.
  int64_t run = 0;
  for (int64_t after = reader_->size(); run < after;) {
    const int64_t middle = run + (after - run) / 2;
    reader_->Integer(middle) <= array_->offset + rows.begin ? run = middle + 1 : after = middle;
  }
  for (int64_t row = array_->offset + rows.begin; row < array_->offset + rows.end; ++row) {
    if (run < reader_->size() && reader_->Integer(run) <= row) ++run;
    TEXTMILL_RETURN_IF_ERROR(children_[0].Add({run, run + 1}));
  }
  return absl::OkStatus();
}

int64_t ArrowCells::Repairs() const {
  int64_t repairs = repairs_;
  for (const ArrowCells& child : children_) repairs += child.Repairs();
  return repairs;
}

}  // namespace textmill::tally
