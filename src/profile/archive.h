#ifndef TEXTMILL_SRC_PROFILE_ARCHIVE_H_
#define TEXTMILL_SRC_PROFILE_ARCHIVE_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace textmill::tally {

static_assert(std::endian::native == std::endian::little, "saved profiles are little-endian");

// Saves or loads, so that one Transfer() for each class defines its bytes in both directions.
// Saving changes nothing that is passed in. After a failed load, all further values are zero.
class Archive {
 public:
  static Archive ToSave(std::string start) { return {false, std::move(start), {}}; }
  static Archive ToLoad(std::string_view bytes) { return {true, {}, bytes}; }

  bool loading() const { return loading_; }
  bool ok() const { return ok_; }
  bool at_end() const { return rest_.empty(); }
  std::string Finish() { return std::move(saved_); }

  void Require(bool condition) {
    if (condition) return;
    ok_ = false;
    rest_ = {};
  }

  void Bytes(void* data, size_t size) {
    if (size == 0) return;
    if (!loading_) {
      saved_.append(static_cast<const char*>(data), size);
      return;
    }
    Require(size <= rest_.size());
    if (ok_) {
      std::memcpy(data, rest_.data(), size);
      rest_.remove_prefix(size);
    } else {
      std::memset(data, 0, size);
    }
  }

  template <class... Numbers>
  void Values(Numbers&... numbers) {
    static_assert((!std::is_same_v<Numbers, bool> && ...), "use Flag()");
    (Bytes(&numbers, sizeof(numbers)), ...);
  }

  // These return `value` when saving, and what was saved when loading.
  bool Flag(bool value) {
    uint8_t byte = value;
    Values(byte);
    return byte != 0;
  }
  // A count of things that follow, each of at least `least_bytes`.
  size_t Count(uint64_t value, size_t least_bytes) {
    Values(value);
    Require(!loading_ || value <= rest_.size() / least_bytes);
    return ok_ ? value : 0;
  }

  // A string, or a vector of numbers.
  template <class Array>
  void Items(Array& array) {
    const size_t count = Count(array.size(), sizeof(array[0]));
    if (loading_) array.resize(count);
    Bytes(array.data(), count * sizeof(array[0]));
  }

  // A std::unique_ptr, which may be null, to something with a Transfer().
  template <class Pointer, class... Arguments>
  void Part(Pointer& part, Arguments... arguments) {
    if (!Flag(part != nullptr)) return;
    if (loading_) part.reset(new typename Pointer::element_type());
    part->Transfer(*this, arguments...);
  }

 private:
  Archive(bool loading, std::string saved, std::string_view rest)
      : loading_(loading), saved_(std::move(saved)), rest_(rest) {}

  bool loading_;
  bool ok_ = true;
  std::string saved_;
  std::string_view rest_;
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_ARCHIVE_H_
