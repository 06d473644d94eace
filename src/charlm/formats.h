// The readers of tagged files. Each takes its input to the end.
#ifndef TEXTMILL_SRC_CHARLM_FORMATS_H_
#define TEXTMILL_SRC_CHARLM_FORMATS_H_

#include <memory>

#include "absl/functional/function_ref.h"
#include "charlm/corpus_builder.h"
#include "dataset/record_input.h"

namespace textmill::charlm {

struct ReadJob {
  CorpusBuilder& builder;
  const CorpusOptions& options;
  absl::FunctionRef<absl::Status()> report;  // To be called now and then.
};

// For every format but JSON.
absl::Status ReadLines(RecordInput& input, CorpusFormat format, const ReadJob& job);

absl::Status ReadJson(std::unique_ptr<RecordInput> input, const ReadJob& job);

}  // namespace textmill::charlm

#endif  // TEXTMILL_SRC_CHARLM_FORMATS_H_
