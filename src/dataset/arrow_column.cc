#include "dataset/arrow_column.h"

#include <cerrno>
#include <charconv>
#include <new>
#include <system_error>

#include "core/status.h"

namespace textmill {
namespace {

using Kind = ArrowColumn::Kind;

// An element of a string view array. A short string lies in the twelve bytes after its size.
struct StringView {
  static constexpr int32_t kLongestInline = 12;

  int32_t size;
  char prefix[4];
  int32_t buffer;
  int32_t offset;
};

constexpr std::string_view kFixedList = "+w:";

// The buffers that an array of this kind has at least.
int64_t BufferCount(Kind kind, std::string_view format) {
  if (kind == Kind::kNull || kind == Kind::kOther) return 0;
  if (kind == Kind::kStruct || format.starts_with(kFixedList)) return 1;
  return kind == Kind::kString ? 3 : 2;
}

}  // namespace

absl::StatusOr<std::shared_ptr<ArrowStream>> ArrowStream::Take(ArrowArrayStream* stream) {
  if (stream == nullptr || stream->release == nullptr) {
    return InvalidArgument("the Arrow stream is null or was released already");
  }
  ArrowOwner<ArrowArrayStream> owner(stream);
  auto taken = std::make_shared<ArrowStream>();
  taken->stream_ = std::move(owner);
  stream = taken->stream_.get();
  ArrowSchema schema{};
  TEXTMILL_RETURN_IF_ERROR(taken->Check(stream->get_schema(stream, &schema)));
  taken->schema_ = ArrowOwner<ArrowSchema>(&schema);
  return taken;
}

absl::StatusOr<std::optional<ArrowOwner<ArrowArray>>> ArrowStream::Next() {
  ArrowArray array{};
  TEXTMILL_RETURN_IF_ERROR(Check(stream_.get()->get_next(stream_.get(), &array)));
  if (array.release == nullptr) return std::nullopt;
  return ArrowOwner<ArrowArray>(&array);
}

absl::Status ArrowStream::Check(int error_number) {
  if (error_number == 0) return absl::OkStatus();
  if (error_number == ENOMEM) throw std::bad_alloc();
  const char* message = stream_.get()->get_last_error(stream_.get());
  const std::string cause =
      message == nullptr ? std::generic_category().message(error_number) : Printable(message);
  return {
      error_number == EINVAL ? absl::StatusCode::kInvalidArgument : absl::StatusCode::kUnavailable,
      Concat("the Arrow stream failed: ", cause)};
}

Kind ArrowColumn::KindOf(const ArrowSchema& schema) {
  const std::string_view format = schema.format;
  if (schema.dictionary != nullptr) return Kind::kDictionary;
  if (format == "u" || format == "U" || format == "vu") return Kind::kString;
  if (format == "+l" || format == "+L" || format.starts_with(kFixedList)) return Kind::kList;
  if (format == "+s") return Kind::kStruct;
  if (format == "n") return Kind::kNull;
  if (format == "b") return Kind::kBool;
  if (format == "f" || format == "g") return Kind::kFloat;
  const bool integer = format.size() == 1 && format.find_first_of("cCsSiIlL") == 0;
  return integer ? Kind::kInteger : Kind::kOther;
}

absl::StatusOr<ArrowColumn> ArrowColumn::Of(const ArrowSchema& schema, const ArrowArray& array) {
  ArrowColumn column;
  column.array_ = &array;
  column.format_ = schema.format;
  column.kind_ = KindOf(schema);
  if (array.length < 0 || array.offset < 0 || array.n_children != schema.n_children ||
      array.n_buffers < BufferCount(column.kind_, column.format_) ||
      (array.dictionary == nullptr) != (schema.dictionary == nullptr) ||
      (column.kind_ == Kind::kList && array.n_children != 1)) {
    return InvalidArgument("an Arrow array does not have the layout of its format ",
                           Quote(column.format_));
  }
  if (const std::string_view format = column.format_; format.starts_with(kFixedList)) {
    std::from_chars(format.data() + kFixedList.size(), format.data() + format.size(),
                    column.fixed_list_size_);
  }
  if (column.kind_ == Kind::kDictionary) {
    TEXTMILL_ASSIGN_OR_RETURN(ArrowColumn values, Of(*schema.dictionary, *array.dictionary));
    column.children_.push_back(std::move(values));
  }
  for (int64_t i = 0; i < array.n_children; ++i) {
    TEXTMILL_ASSIGN_OR_RETURN(ArrowColumn child, Of(*schema.children[i], *array.children[i]));
    column.children_.push_back(std::move(child));
  }
  return column;
}

bool ArrowColumn::Bit(int buffer, int64_t row) const {
  const int64_t bit = array_->offset + row;
  return (static_cast<const uint8_t*>(array_->buffers[buffer])[bit / 8] >> bit % 8 & 1) != 0;
}

ArrowColumn::Value ArrowColumn::Find(int64_t row, std::span<const size_t> path) const {
  if (kind_ == Kind::kOther) return {this, row};
  if (kind_ == Kind::kNull || (HasNulls() && !Bit(0, row))) return {};
  if (kind_ == Kind::kDictionary) {
    const int64_t index = Integer(row);
    if (index < 0 || index >= children_[0].size()) return {.stray_index = true};
    return children_[0].Find(index, path);
  }
  if (path.empty()) return {this, row};
  return children_[path[0]].Find(array_->offset + row, path.subspan(1));
}

int64_t ArrowColumn::Integer(int64_t row) const {
  switch (format_[0]) {
    case 'c':
      return Elements<int8_t>(1)[row];
    case 'C':
      return Elements<uint8_t>(1)[row];
    case 's':
      return Elements<int16_t>(1)[row];
    case 'S':
      return Elements<uint16_t>(1)[row];
    case 'i':
      return Elements<int32_t>(1)[row];
    case 'I':
      return Elements<uint32_t>(1)[row];
    default:
      return Elements<int64_t>(1)[row];
  }
}

double ArrowColumn::Float(int64_t row) const {
  return format_[0] == 'f' ? Elements<float>(1)[row] : Elements<double>(1)[row];
}

int64_t ArrowColumn::Offset(int64_t row) const {
  if (fixed_list_size_ >= 0) return (array_->offset + row) * fixed_list_size_;
  const bool large = format_.back() == 'U' || format_.back() == 'L';
  return large ? Elements<int64_t>(1)[row] : Elements<int32_t>(1)[row];
}

std::string_view ArrowColumn::String(int64_t row) const {
  if (format_[0] != 'v') {
    const char* data = static_cast<const char*>(array_->buffers[2]);
    return {data + Offset(row), data + Offset(row + 1)};
  }
  const StringView& view = Elements<StringView>(1)[row];
  const char* data = view.size <= StringView::kLongestInline
                         ? reinterpret_cast<const char*>(&view) + sizeof(view.size)
                         : static_cast<const char*>(array_->buffers[2 + view.buffer]) + view.offset;
  return {data, static_cast<size_t>(view.size)};
}

std::pair<int64_t, int64_t> ArrowColumn::ListRange(int64_t row) const {
  return {Offset(row), Offset(row + 1)};
}

std::optional<TextColumn> ArrowColumn::AsTextColumn(std::span<const size_t> path) const {
  if (!path.empty()) {
    if (kind_ != Kind::kStruct || HasNulls()) return std::nullopt;
    const std::optional<TextColumn> texts = children_[path[0]].AsTextColumn(path.subspan(1));
    if (!texts) return std::nullopt;
    return texts->Slice(array_->offset, array_->offset + size());
  }
  if (kind_ != Kind::kString || format_[0] == 'v' || size() == 0 || HasNulls()) return std::nullopt;
  const char* data = static_cast<const char*>(array_->buffers[2]);
  if (data == nullptr) data = "";
  if (format_[0] == 'u') return TextColumn(data, std::span(Elements<int32_t>(1), size() + 1));
  return TextColumn(data, std::span(Elements<int64_t>(1), size() + 1));
}

}  // namespace textmill
