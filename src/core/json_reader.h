// Reads small JSON documents. simdjson's header is heavy, so include this from few files.
#ifndef TEXTMILL_SRC_CORE_JSON_READER_H_
#define TEXTMILL_SRC_CORE_JSON_READER_H_

#include <simdjson.h>

#include <new>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/status.h"
#include "unicode/utf8_codec.h"

namespace textmill {

using Json = simdjson::dom::element;

// The result lives as long as `parser` and until its next use.
inline absl::StatusOr<Json> ParseJsonObject(simdjson::dom::parser& parser, std::string_view text) {
  text = WithoutByteOrderMark(text);
  Json root;
  const simdjson::error_code error = parser.parse(text.data(), text.size()).get(root);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error) return InvalidArgument("not valid JSON: ", simdjson::error_message(error));
  if (!root.is_object()) return InvalidArgument("not a JSON object");
  return root;
}

}  // namespace textmill

#endif  // TEXTMILL_SRC_CORE_JSON_READER_H_
