// What the "ner" subcommands share.
#ifndef TEXTMILL_SRC_CLI_NER_FLAGS_H_
#define TEXTMILL_SRC_CLI_NER_FLAGS_H_

#include <span>
#include <string>
#include <string_view>

#include "cli/flags.h"
#include "cli/output.h"
#include "core/status.h"
#include "textmill/charlm_corpus.h"

namespace textmill::cli {

// The files of a corpus, and how to read them.
struct CorpusFlags {
  void Declare(Flags& flags, std::string_view help =
                                 "Tagged files or glob patterns; - is "
                                 "standard input.") {
    flags.inputs = {&paths, true, help};
    flags.Add("Reading", OptionSet(&options));
  }

  absl::StatusOr<charlm::Corpus> Load() const { return charlm::Corpus::Load(paths, options); }
  absl::StatusOr<charlm::Corpus> LoadOne(size_t index) const {
    return charlm::Corpus::Load({paths[index]}, options);
  }

  Strings paths;
  charlm::CorpusOptions options;
};

inline void ReportCounters(std::span<const Counter> counters) {
  for (const Counter& counter : counters) Report(Concat(counter.name, ": ", counter.value));
}

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_NER_FLAGS_H_
