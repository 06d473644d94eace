#ifndef TEXTMILL_FINDINGS_H_
#define TEXTMILL_FINDINGS_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "textmill/dataset.h"
#include "textmill/export.h"
#include "textmill/monitor.h"
#include "textmill/options.h"
#include "textmill/tokenizer.h"

namespace textmill {

struct FindingsOptions {
  bool findings = false;
  Strings text;
  Strings pair;
  std::optional<std::string> label;
  std::optional<int64_t> max_length;
  int64_t batch_size = 32;
  int64_t examples = 10;
  Strings fail_on;

  // Whether these options ask for findings. A tokenizer or a second dataset does so too.
  bool wanted() const {
    return findings || !text.empty() || !pair.empty() || label || max_length || !fail_on.empty();
  }

  void Describe(OptionSet& set) {
    set.Add("findings", &findings,
            "Look for duplicates, label trouble and damaged text. A tokenizer, a dataset to hold "
            "against, text, label, max_length or fail_on turns this on.");
    set.Add("text", &text,
            "The text columns, by name or by position from 1. Several are joined. By default the "
            "one called \"text\", or else those that hold prose.");
    set.Add("pair", &pair, "The columns of each row's second text, for sentence pairs.");
    set.Add("label", &label,
            "The column of labels. By default one with a name such as \"label\" or \"category\", "
            "if there is one.");
    set.AddRange("max_length", &max_length, 1, int64_t{1} << 24,
                 "Report what would be cut at this many tokens a row, special tokens included.");
    set.AddRange("batch_size", &batch_size, 1, int64_t{1} << 24,
                 "Report the padding that batches of this many rows would hold.");
    set.AddRange("examples", &examples, 0, 100000, "The most example rows for each finding.");
    set.Add("fail_on", &fail_on,
            "Findings that count as failure, each with an optional limit that may be reached but "
            "not passed: leakage, duplicates=100, truncated_rows=5%.");
  }
};

// What findings are looked for in.
struct FindingsInput {
  Dataset dataset;
  std::optional<Dataset> against;  // Another split, with the same text columns.
  std::optional<Tokenizer> tokenizer;
  ReadOptions read;                    // For both datasets.
  BadRows bad_rows = BadRows::kError;  // Otherwise they are left out, and counted.
  int64_t threads = 1;
};

// The JSON object that a profile holds under "findings"; docs/findings.md describes it. Its list
// "failed" has a message for each rule of `fail_on` that the data breaks.
//
// Makes one pass over each dataset. If a dataset can be read again, its first rows are also
// sampled to choose the columns that `options` leaves open; otherwise their names decide.
TEXTMILL_API absl::StatusOr<std::string> ComputeFindings(const FindingsInput& input,
                                                         const FindingsOptions& options = {},
                                                         const Monitor& monitor = {});

}  // namespace textmill

#endif  // TEXTMILL_FINDINGS_H_
