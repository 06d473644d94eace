#include "dataset/json_object.h"

#include "core/status.h"
#include "dataset/json_node.h"
#include "dataset/marks.h"

namespace textmill {
namespace {

constexpr size_t kLargestObjectBytes = size_t{1} << 30;
constexpr int64_t kMostObjectValues = int64_t{1} << 26;

// Follows the brackets of a text that grows.
class BracketWalk {
 public:
  // Whether it has passed the last bracket, or something that cannot be valid.
  bool Finishes(std::string_view text) {
    marks_.ResetForJson(text.end());
    while (offset_ < text.size()) {
      if (in_string_) {
        offset_ = marks_.NextInJsonString(&text[offset_]) - text.data();
        if (offset_ == text.size()) break;
      }
      const char c = text[offset_++];
      if (c == '"') {
        in_string_ = !in_string_;
      } else if (in_string_) {
        if (c != '\\') return true;
        ++offset_;
      } else if (c == ',') {
        ++values_;
      } else if (c == '{' || c == '[') {
        ++values_;
        if (++depth_ > JsonNode::kMostDepth) return true;
      } else if ((c == '}' || c == ']') && --depth_ == 0) {
        return true;
      }
    }
    return false;
  }

  bool IsPastLimits() const { return offset_ > kLargestObjectBytes || values_ > kMostObjectValues; }

 private:
  Marks marks_;
  size_t offset_ = 0;
  int64_t values_ = 0;
  int depth_ = 0;
  bool in_string_ = false;
};

}  // namespace

absl::Status ReadWholeJsonObject(RecordInput& input) {
  input.SetHeldWhole(true);
  for (BracketWalk walk;;) {
    const bool finished = walk.Finishes(input.unread());
    if (walk.IsPastLimits()) {
      return input.Error(Concat("the object is over the limit of ", kLargestObjectBytes,
                                " bytes or ", kMostObjectValues, " values; save a list of rows"));
    }
    if (finished || input.ended()) break;
    TEXTMILL_RETURN_IF_ERROR(input.Fill(/*wait=*/true));
  }
  input.SetHeldWhole(false);  // It may be the first of many.
  return absl::OkStatus();
}

}  // namespace textmill
