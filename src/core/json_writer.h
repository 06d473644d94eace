#ifndef TEXTMILL_SRC_CORE_JSON_WRITER_H_
#define TEXTMILL_SRC_CORE_JSON_WRITER_H_

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace textmill {

// Writes compact JSON. The caller keeps the calls balanced.
class JsonWriter {
 public:
  JsonWriter& BeginObject() { return Raw("{"); }
  JsonWriter& EndObject() { return End('}'); }
  JsonWriter& BeginArray() { return Raw("["); }
  JsonWriter& EndArray() { return End(']'); }
  JsonWriter& Key(std::string_view key) { return Value(key).End(':'); }

  // A value that is JSON already.
  JsonWriter& Raw(std::string_view json);

  // Bytes that are not UTF-8 become U+FFFD, and numbers that are not finite become null.
  JsonWriter& Value(std::string_view text);
  JsonWriter& Value(double number);
  JsonWriter& Value(std::monostate) { return Raw("null"); }
  template <std::integral T>
  JsonWriter& Value(T number) {
    if constexpr (std::same_as<T, bool>) {
      return Raw(number ? "true" : "false");
    } else {
      return Raw(std::to_string(number));
    }
  }
  template <class T>
  JsonWriter& Value(const std::optional<T>& value) {
    return value ? Value(*value) : Value(std::monostate());
  }
  template <class A, class B>
  JsonWriter& Value(const std::pair<A, B>& pair) {
    return BeginArray().Value(pair.first).Value(pair.second).EndArray();
  }
  template <class T>
  JsonWriter& Value(const std::vector<T>& items) {
    BeginArray();
    for (const T& item : items) Value(item);
    return EndArray();
  }

  // A whole number gets a decimal point, so that Python too reads it as a float.
  JsonWriter& Float(double number);

  template <class T>
  JsonWriter& Member(std::string_view key, const T& value) {
    return Key(key).Value(value);
  }

  std::string Finish() { return std::move(out_); }

 private:
  JsonWriter& End(char closer) {
    out_ += closer;
    return *this;
  }

  std::string out_;
};

}  // namespace textmill

#endif  // TEXTMILL_SRC_CORE_JSON_WRITER_H_
