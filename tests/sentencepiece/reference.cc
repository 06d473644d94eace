#include "sentencepiece/reference.h"

#include <sentencepiece_processor.h>

#include <stdexcept>

namespace textmill {
namespace {

void Check(const sentencepiece::util::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

}  // namespace

Reference::Reference(std::string_view model)
    : processor_(std::make_shared<sentencepiece::SentencePieceProcessor>()) {
  Check(processor_->LoadFromSerializedProto(model));
}

Reference::Encoding Reference::Encode(std::string_view text) const {
  sentencepiece::ImmutableSentencePieceText encoded;
  Check(processor_->Encode(text, encoded.mutable_proto()));
  Encoding encoding;
  for (const auto& piece : encoded.pieces()) {
    encoding.ids.push_back(static_cast<int32_t>(piece.id()));
    encoding.offsets.push_back(static_cast<int32_t>(piece.begin()));
    encoding.offsets.push_back(static_cast<int32_t>(piece.end()));
  }
  return encoding;
}

std::string Reference::Decode(const std::vector<int32_t>& ids) const {
  std::string text;
  Check(processor_->Decode(ids, &text));
  return text;
}

}  // namespace textmill
