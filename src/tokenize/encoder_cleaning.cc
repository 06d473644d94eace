// Apart from encoder.cc, so that a program that does not clean links no cleaner.
#include <utility>

#include "core/status.h"
#include "textmill/cleaner.h"
#include "textmill/encoder.h"

namespace textmill {

absl::StatusOr<Encoder> Encoder::WithCleaner(const Cleaner& cleaner) const {
  CleanOptions settings = cleaner.options();
  settings.alignment = options_.offsets;
  settings.threads = options_.threads;
  if (options_.invalid_utf8 == InvalidUtf8::kReplace) settings.invalid_utf8 = InvalidUtf8::kReplace;
  TEXTMILL_ASSIGN_OR_RETURN(Cleaner own, Cleaner::Create(settings));
  Encoder encoder = *this;
  encoder.clean_ = [own = std::move(own)](TextColumn texts, const Monitor& monitor) {
    return own.CleanBatch(texts, monitor);
  };
  return encoder;
}

}  // namespace textmill
