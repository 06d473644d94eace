#include "batch/layout.h"
#include "core/status.h"
#include "diacritics/arrays.h"
#include "textmill/diacritics.h"

namespace textmill::diacritics {

absl::StatusOr<Encoder> Encoder::Create(std::optional<Tokenizer> tokenizer,
                                        const EncoderOptions& options) {
  TEXTMILL_ASSIGN_OR_RETURN(Impl impl, Impl::Create(std::move(tokenizer), options));
  return Encoder(std::make_shared<const Impl>(std::move(impl)));
}

const EncoderOptions& Encoder::options() const { return impl_->options; }

absl::StatusOr<Batch> Encoder::EncodeBatch(TextColumn lines, const Monitor& monitor,
                                           std::span<const int64_t> row_numbers) const {
  TEXTMILL_ASSIGN_OR_RETURN(const std::vector<PlanPart> parts,
                            MakePlan(*impl_, {lines, row_numbers}, monitor));
  Buffer<Window> windows;
  for (const PlanPart& part : parts) windows.append(part.windows);
  TEXTMILL_ASSIGN_OR_RETURN(Batch batch, WriteArrays(*impl_, windows));
  for (const PlanPart& part : parts) AddCounters(part.counters, batch);
  return batch;
}

}  // namespace textmill::diacritics
