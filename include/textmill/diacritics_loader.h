#ifndef TEXTMILL_DIACRITICS_LOADER_H_
#define TEXTMILL_DIACRITICS_LOADER_H_

#include "absl/status/statusor.h"
#include "textmill/batching.h"
#include "textmill/diacritics.h"
#include "textmill/loader.h"
#include "textmill/reader.h"

namespace textmill::diacritics {

struct CorpusOptions {
  ReaderOptions reader;
  OrderOptions order;
  BatchingOptions batching;

  void Describe(OptionSet& set) {
    reader.Describe(set);
    order.Describe(set);
    batching.Describe(set);
  }
};

// Reads a corpus through, and serves its windows as the encoder's batches. Lines with no words are
// left out. Past a few megabytes, the windows wait in a temporary file. "max_batch_tokens" counts
// words, or in the flat layout characters.
TEXTMILL_API absl::StatusOr<Loader> CreateLoader(const Dataset& dataset, const Encoder& encoder,
                                                 const CorpusOptions& options = {},
                                                 const Monitor& monitor = {});

}  // namespace textmill::diacritics

#endif  // TEXTMILL_DIACRITICS_LOADER_H_
