#ifndef TEXTMILL_TESTS_FINDINGS_REPORTS_H_
#define TEXTMILL_TESTS_FINDINGS_REPORTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "core/json_writer.h"
#include "core/status.h"
#include "profile/render/report_node.h"
#include "support/testing.h"
#include "textmill/findings.h"

namespace textmill {

inline Dataset CsvOf(std::string content) {
  return Dataset::FromBytes(std::move(content), "a.csv");
}

// With the one column "text".
inline Dataset TextsOf(const Strings& texts) {
  std::string lines;
  for (const std::string& text : texts) {
    lines += JsonWriter().BeginObject().Member("text", text).EndObject().Finish() + "\n";
  }
  return Dataset::FromBytes(lines, "a.jsonl");
}

inline std::string ReportOf(const FindingsInput& input, const FindingsOptions& options = {}) {
  return Concat(R"({"findings":)", Must(ComputeFindings(input, options)), "}");
}

inline render::ReportNode FindingsOf(const FindingsInput& input,
                                     const FindingsOptions& options = {}) {
  const render::ReportNode report = Must(render::ParseReport(ReportOf(input, options)));
  return report["findings"];
}

inline std::vector<int64_t> ExampleRows(const render::ReportNode& finding,
                                        std::string_view key = "row") {
  std::vector<int64_t> rows;
  for (const auto& example : finding["examples"].items) rows.push_back(example[key].count());
  return rows;
}

// "a:2 b:1" for an object, and "a b" for an array.
inline std::string Listed(const render::ReportNode& node) {
  std::string list;
  for (const auto& item : node.items) {
    list += Concat(list.empty() ? "" : " ", item.key, item.key.empty() ? "" : ":", item.text);
  }
  return list;
}

}  // namespace textmill

#endif  // TEXTMILL_TESTS_FINDINGS_REPORTS_H_
