#include "textmill/arrow_input.h"

#include <vector>

#include "core/status.h"
#include "dataset/arrow_column.h"
#include "textmill/buffer.h"

namespace textmill {
namespace {

using Kind = ArrowColumn::Kind;

struct Storage {
  std::vector<ArrowOwner<ArrowArray>> chunks;
  Buffer<TextRef> rows;
};

// The way through one-column structs to the strings.
absl::StatusOr<std::vector<size_t>> PathToStrings(const ArrowSchema& root) {
  std::vector<size_t> path;
  for (const ArrowSchema* schema = &root;;) {
    const Kind kind = ArrowColumn::KindOf(*schema);
    if (kind == Kind::kString || kind == Kind::kNull) return path;
    if (kind == Kind::kDictionary) {
      schema = schema->dictionary;
    } else if (kind != Kind::kStruct) {
      return InvalidArgument("expected Arrow strings, not the format ", Quote(schema->format));
    } else if (schema->n_children != 1) {
      return InvalidArgument("expected one column of Arrow strings, not ", schema->n_children,
                             " columns");
    } else {
      path.push_back(0);
      schema = schema->children[0];
    }
  }
}

absl::StatusOr<TextColumn> TextsOf(const ArrowSchema& schema,
                                   std::span<const ArrowArray* const> chunks,
                                   Buffer<TextRef>& rows) {
  TEXTMILL_ASSIGN_OR_RETURN(const std::vector<size_t> path, PathToStrings(schema));
  for (const ArrowArray* chunk : chunks) {
    TEXTMILL_ASSIGN_OR_RETURN(const ArrowColumn column, ArrowColumn::Of(schema, *chunk));
    if (const auto direct = column.AsTextColumn(); direct && chunks.size() == 1) return *direct;
    rows.reserve(rows.size() + column.size());
    for (int64_t row = 0; row < column.size(); ++row) {
      const ArrowColumn::Value value = column.Find(row, path);
      if (value.stray_index) {
        return InvalidArgument("Arrow text ", rows.size(), " has an index outside its dictionary");
      }
      const std::string_view text = value.column ? value.column->String(value.row) : "";
      rows.push_back({text.empty() ? "" : text.data(), text.size()});
    }
  }
  return TextColumn(std::span<const TextRef>(rows));
}

}  // namespace

absl::StatusOr<ArrowTexts> ArrowTexts::FromArray(const ArrowSchema& schema,
                                                 const ArrowArray& array) {
  if (schema.release == nullptr || array.release == nullptr) {
    return InvalidArgument("the Arrow array or its schema was released already");
  }
  auto storage = std::make_shared<Storage>();
  const ArrowArray* const chunks[] = {&array};
  TEXTMILL_ASSIGN_OR_RETURN(const TextColumn texts, TextsOf(schema, chunks, storage->rows));
  return ArrowTexts(texts, std::move(storage));
}

absl::StatusOr<ArrowTexts> ArrowTexts::FromStream(ArrowArrayStream* stream) {
  TEXTMILL_ASSIGN_OR_RETURN(const std::shared_ptr<ArrowStream> owned, ArrowStream::Take(stream));
  TEXTMILL_RETURN_IF_ERROR(PathToStrings(owned->schema()).status());  // Before pulling it all.
  auto storage = std::make_shared<Storage>();
  while (true) {
    TEXTMILL_ASSIGN_OR_RETURN(auto chunk, owned->Next());
    if (!chunk) break;
    storage->chunks.push_back(*std::move(chunk));
  }
  std::vector<const ArrowArray*> chunks;
  chunks.reserve(storage->chunks.size());
  for (const ArrowOwner<ArrowArray>& chunk : storage->chunks) chunks.push_back(&*chunk);
  TEXTMILL_ASSIGN_OR_RETURN(const TextColumn texts,
                            TextsOf(owned->schema(), chunks, storage->rows));
  return ArrowTexts(texts, std::move(storage));
}

}  // namespace textmill
