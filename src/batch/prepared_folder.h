// Reading what Prepare() wrote. Nothing in the folder is trusted.
#ifndef TEXTMILL_SRC_BATCH_PREPARED_FOLDER_H_
#define TEXTMILL_SRC_BATCH_PREPARED_FOLDER_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "batch/manifest.h"
#include "batch/row_form.h"
#include "batch/row_store.h"
#include "textmill/loader.h"

namespace textmill {

// FailedPrecondition, naming the difference, if the folder was made in another way than a loader's
// arguments say. What they leave at its default follows the folder.
absl::Status CheckPreparedWith(const Manifest& manifest, const std::optional<Tokenizer>& tokenizer,
                               const std::optional<Cleaner>& cleaner, LoaderOptions options);

// Gives `options` the values that the folder settles, and those of its preset.
absl::Status FollowFolder(const Manifest& manifest, LoaderOptions& options);

// The rows of one of the manifest's splits.
absl::StatusOr<RowStore> OpenPreparedRows(const std::string& folder, const Manifest& manifest,
                                          Split split, const Layout& layout);

// DataLoss unless Prepare() could have written these rows.
absl::Status CheckPreparedRows(const Batch& rows, const Manifest& manifest, const RowForm& form);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_PREPARED_FOLDER_H_
