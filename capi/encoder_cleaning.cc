// Apart from encoder.cc, so that a program that does not clean links no cleaner.
#include "boundary.h"
#include "handles.h"

using namespace textmill;
using namespace textmill::capi;

textmill_status textmill_encoder_with_cleaner(const textmill_encoder* encoder,
                                              const textmill_cleaner* cleaner,
                                              textmill_encoder** out, textmill_error* error) {
  return GiveHandle(out, error, [&]() -> absl::StatusOr<Encoder> {
    TEXTMILL_REQUIRE(encoder);
    TEXTMILL_REQUIRE(cleaner);
    return encoder->value.WithCleaner(cleaner->value);
  });
}
