#ifndef TEXTMILL_SRC_DATASET_PANDAS_INDEX_H_
#define TEXTMILL_SRC_DATASET_PANDAS_INDEX_H_

#include <string_view>

#include "textmill/arrow_abi.h"
#include "textmill/options.h"

namespace textmill {

// The columns that hold the index, as the "pandas" entry of a schema's metadata lists them.
Strings PandasIndexColumns(std::string_view metadata);
Strings PandasIndexColumns(const ArrowSchema& schema);

}  // namespace textmill

#endif  // TEXTMILL_SRC_DATASET_PANDAS_INDEX_H_
