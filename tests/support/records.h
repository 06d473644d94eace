// Reads the expected files of the reference suite.
#ifndef TEXTMILL_TESTS_SUPPORT_RECORDS_H_
#define TEXTMILL_TESTS_SUPPORT_RECORDS_H_

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/json_reader.h"

namespace textmill {

// The content of a file, unpacked if it is gzipped.
std::string ReadUnzipped(const std::string& path);

// Calls `visit` with each record of a JSON Lines file, gzipped or not. Returns their number.
size_t ForEachRecord(const std::string& path, const std::function<void(Json)>& visit);

inline std::string StringOf(Json value) { return std::string(value.get_string().value()); }

// The items of a JSON array, as int64_t, double or std::string.
template <class T>
std::vector<T> ItemsOf(Json array) {
  std::vector<T> items;
  for (const Json item : simdjson::dom::array(array)) {
    if constexpr (std::is_same_v<T, std::string>) {
      items.push_back(StringOf(item));
    } else {
      items.push_back(item.get<T>().value());
    }
  }
  return items;
}

// In lower-case hex, from the sha256sum program.
std::string Sha256(std::string_view bytes);

}  // namespace textmill

#endif  // TEXTMILL_TESTS_SUPPORT_RECORDS_H_
