#include "profile/render/report_node.h"

#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "core/status.h"
#include "dataset/numbers.h"
#include "textmill/buffer.h"

namespace textmill::render {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr int kDeepestReport = 1000;

// The parser's own buffer for strings is null if memory ran out, and it does not check.
struct Unescaper {
  std::string_view operator()(ondemand::raw_json_string text) {
    uint8_t* out = room.data();
    return parser.unescape(text, out).value();
  }

  const ondemand::parser& parser;
  Buffer<uint8_t> room;
};

// Throws simdjson_error.
void ReadNode(ondemand::value value, int depth, Unescaper& unescape, ReportNode& node) {
  if (depth > kDeepestReport) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
  switch (value.type().value()) {
    case ondemand::json_type::object:
      node.kind = ReportNode::Kind::kObject;
      for (auto member : value.get_object()) {
        ReportNode& item = node.items.emplace_back();
        item.key = unescape(member.key().value());
        ReadNode(member.value(), depth + 1, unescape, item);
      }
      break;
    case ondemand::json_type::array:
      node.kind = ReportNode::Kind::kArray;
      for (auto item : value.get_array()) {
        ReadNode(item.value(), depth + 1, unescape, node.items.emplace_back());
      }
      break;
    case ondemand::json_type::string:
      node.kind = ReportNode::Kind::kText;
      node.text = unescape(value.get_raw_json_string().value());
      break;
    case ondemand::json_type::number: {
      const std::string_view token = value.raw_json_token();
      node.kind = ReportNode::Kind::kNumber;
      node.text = token.substr(0, token.find_first_of(" \t\r\n"));
      if (!ParseFloat64(node.text)) throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
      break;
    }
    default:
      break;
  }
}

}  // namespace

const ReportNode& ReportNode::operator[](std::string_view name) const {
  static const ReportNode absent;
  const auto found = std::ranges::find(items, name, &ReportNode::key);
  return found == items.end() ? absent : *found;
}

double ReportNode::number() const {
  const double value = kind == Kind::kNumber ? ParseFloat64(text).value_or(0) : 0;
  return std::isfinite(value) ? value : 0;
}

int64_t ReportNode::count() const { return static_cast<int64_t>(std::clamp(number(), 0.0, 1e15)); }

absl::StatusOr<ReportNode> ParseReport(std::string_view json) {
  std::string padded(json);
  padded.resize(json.size() + simdjson::SIMDJSON_PADDING);
  ReportNode root;
  try {
    ondemand::parser parser;
    ondemand::document document = parser.iterate(padded.data(), json.size(), padded.size());
    Unescaper unescape{parser, Buffer<uint8_t>(padded.size())};
    ReadNode(document.get_value(), 0, unescape, root);
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    return InvalidArgument("the report is not valid JSON: ", error.what());
  }
  if (!root["column_info"] && !root["findings"]) {
    return InvalidArgument(R"(this is not a profile: it has no "column_info" and no "findings")");
  }
  return root;
}

}  // namespace textmill::render
