// Python's pickles, read as data. Nothing is imported or called, and no code here recurses.
#ifndef TEXTMILL_SRC_CHARLM_PICKLE_H_
#define TEXTMILL_SRC_CHARLM_PICKLE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "charlm/byte_cursor.h"
#include "textmill/buffer.h"

namespace textmill::charlm {

class Pickle {
 public:
  static constexpr uint64_t kMostBytes = uint64_t{1} << 29;
  static constexpr size_t kMostValues = size_t{1} << 24;
  static constexpr size_t kMostReferences = size_t{1} << 26;
  static constexpr size_t kMostDepth = 64;

  // A tuple or a set is a kList. A kOpaque is a float, a tensor or the like.
  enum Kind : uint8_t { kNone, kBool, kInteger, kString, kList, kDict, kName, kOpaque };
  using Ref = uint32_t;

  // What a tensor's storage said of itself.
  struct Storage {
    Ref key;
    size_t element_bytes;
  };

  // Reads one pickle, and leaves `cursor` after it. An error names the byte.
  static absl::StatusOr<Pickle> Read(ByteCursor& cursor);

  Ref root() const { return root_; }
  uint64_t size() const { return size_; }  // In bytes.
  std::span<const Storage> storages() const { return storages_; }

  Kind KindOf(Ref value) const { return values_[value].kind; }
  // For a kBool or a kInteger. Of a long one, the low 64 bits.
  int64_t Number(Ref value) const { return values_[value].payload; }
  // Empty unless it is a kString.
  std::string_view Text(Ref value) const;
  // Empty unless it is a container. A kDict has each key before its value.
  std::span<const Ref> Items(Ref value) const;
  // The value of the last such key, if `dict` is a kDict that has one.
  std::optional<Ref> Find(Ref dict, std::string_view key) const;

 private:
  friend class Unpickler;

  struct Value {
    Kind kind;
    uint8_t depth = 0;
    uint32_t size = 0;    // Of a string.
    int64_t payload = 0;  // A number, or where the string, container or name is.
  };

  Buffer<Value> values_;
  Buffer<char> strings_;
  std::vector<std::vector<Ref>> containers_;
  std::vector<Storage> storages_;
  Ref root_ = 0;
  uint64_t size_ = 0;
};

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_PICKLE_H_
