#ifndef TEXTMILL_SRC_DATASET_ARROW_ROWS_H_
#define TEXTMILL_SRC_DATASET_ARROW_ROWS_H_

#include <memory>

#include "dataset/arrow_column.h"
#include "dataset/table_source.h"

namespace textmill {

// Takes nothing from the stream until rows are read.
OpenedSource OpenArrowRows(std::shared_ptr<ArrowChunks> stream, const ReadOptions& options);

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_ARROW_ROWS_H_
