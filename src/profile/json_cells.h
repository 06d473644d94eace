#ifndef TEXTMILL_SRC_PROFILE_JSON_CELLS_H_
#define TEXTMILL_SRC_PROFILE_JSON_CELLS_H_

#include <cstddef>
#include <vector>

#include "dataset/json_node.h"
#include "profile/column.h"

namespace textmill::tally {

// Tallies parsed JSON.
class JsonCells {
 public:
  // Stops part of the way once it has made `most_columns` columns.
  explicit JsonCells(size_t most_columns) : columns_left_(most_columns) {}

  bool stopped() const { return columns_left_ == 0; }
  void AddObject(const JsonNode& object, Fields& fields);

 private:
  void AddValue(const JsonNode& value, Column& column);

  size_t columns_left_;
  std::vector<Column*> open_;  // The columns of the keys of the objects being added.
};

}  // namespace textmill::tally

#endif  // TEXTMILL_SRC_PROFILE_JSON_CELLS_H_
