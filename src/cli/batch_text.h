// Batches written out, whatever their fields. Offsets of ragged fields are applied, not shown.
#ifndef TEXTMILL_SRC_CLI_BATCH_TEXT_H_
#define TEXTMILL_SRC_CLI_BATCH_TEXT_H_

#include <cstddef>
#include <string>

#include "textmill/batch.h"

namespace textmill::cli {

// For each of the rows [begin, end), a line with an object that has each field's value.
void AppendJsonLines(const Batch& batch, size_t begin, size_t end, std::string& lines);

// A line with an object that has each field as a list of its rows, and "counters".
void AppendBatchJson(const Batch& batch, std::string& lines);

// Each field under a heading, with its numbers in columns.
std::string BatchTables(const Batch& batch);

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_BATCH_TEXT_H_
