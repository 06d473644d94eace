// Scans a whole dataset into strings that a test can compare.
#ifndef TEXTMILL_TESTS_DATASET_SCANNING_H_
#define TEXTMILL_TESTS_DATASET_SCANNING_H_

#include <string>

#include "dataset/reading.h"
#include "dataset/scanner.h"

namespace textmill {

// As JSON, but with no quote marks around keys, 'strings' as they are, and "f" after a float.
inline std::string Shown(const JsonNode& node) {
  const std::string text(node.text());
  if (node.kind == JsonNode::kNull) return "null";
  if (node.kind == JsonNode::kString) return "'" + text + "'";
  if (node.kind < JsonNode::kList) return node.kind == JsonNode::kFloat ? text + "f" : text;
  const bool object = node.kind == JsonNode::kObject;
  std::string shown;
  size_t children = 0;
  for (const JsonNode* child = node.children(); child != node.after(); child = child->after()) {
    if (children++ != 0) shown += ',';
    shown += (object ? std::string(child->key()) + ":" : "") + Shown(*child);
  }
  EXPECT_EQ(children, node.child_count);
  return object ? "{" + shown + "}" : "[" + shown + "]";
}

// As ReadAll(), for text files. With `places`, each good row starts with its place.
inline Strings ScanAll(const Dataset& dataset, const ReadOptions& options = {},
                       bool places = false) {
  Scanner scanner = Must(Scanner::Open(dataset, options));
  Strings rows;
  while (true) {
    const absl::StatusOr<const RowRun*> next = scanner.Next();
    if (!next.ok()) rows.push_back("error: " + ErrorOf(next));
    if (!next.ok() || *next == nullptr) return rows;
    const RowRun& run = **next;
    EXPECT_EQ(run.first_row, rows.size());
    const JsonNode* node = run.nodes.data();
    for (size_t row = 0; row < run.rows; ++row) {
      std::string& text = rows.emplace_back(places ? run.Place(row) + " " : "");
      if (run.form == RowRun::kJson) text += Shown(*std::exchange(node, node->after()));
      for (size_t column = 0; column < run.names.size(); ++column) {
        text.append(column == 0 ? "" : "|").append(run.Cell(row, column));
      }
    }
    if (!run.bad_row.empty()) rows.push_back("bad: " + std::string(run.bad_row));
  }
}

inline Strings ScanBytes(std::string name, std::string_view content,
                         const ReadOptions& options = {}, bool places = false) {
  return ScanAll(Dataset::FromBytes(std::string(content), std::move(name)), options, places);
}

}  // namespace textmill

#endif  // TEXTMILL_TESTS_DATASET_SCANNING_H_
