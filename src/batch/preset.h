// A preset is a list of option values. Nothing else in the library asks which one was chosen.
#ifndef TEXTMILL_SRC_BATCH_PRESET_H_
#define TEXTMILL_SRC_BATCH_PRESET_H_

#include "absl/status/statusor.h"
#include "textmill/dataset.h"
#include "textmill/monitor.h"
#include "textmill/row_options.h"

namespace textmill {

// Gives the values of `rows.preset` to those `options` that are at their `defaults` and were not
// given. `rows` is a part of `options`.
absl::Status FillFromPreset(const RowOptions& rows, const OptionSet& options,
                            const OptionSet& defaults);

template <class Options>
absl::Status ApplyPreset(Options& options) {
  if (!options.rows.preset) return absl::OkStatus();
  Options defaults;
  return FillFromPreset(options.rows, OptionSet(&options), OptionSet(&defaults));
}

// Unless `rows` names a text column, takes the columns that its preset expects of `dataset`. That
// may read the dataset through. To be called after ApplyPreset().
absl::Status ChoosePresetColumns(const Dataset& dataset, RowOptions& rows, const Monitor& monitor);

}  // namespace textmill

#endif  // TEXTMILL_SRC_BATCH_PRESET_H_
