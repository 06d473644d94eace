// Batches written out, whatever their fields. Offsets of ragged fields are applied, not shown.
#ifndef TEXTMILL_SRC_CLI_BATCH_TEXT_H_
#define TEXTMILL_SRC_CLI_BATCH_TEXT_H_

#include <cstddef>
#include <string>

#include "textmill/batch.h"

namespace textmill::cli {

// An object with each field's value in one row.
std::string RowJson(const Batch& batch, size_t row);

// An object with each field as a list of its rows, and "counters".
std::string BatchJson(const Batch& batch);

// Each field under a heading, with its numbers in columns.
std::string BatchTables(const Batch& batch);

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_BATCH_TEXT_H_
