#include "sentencepiece/library.h"

#include <sentencepiece_processor.h>
#include <sentencepiece_trainer.h>

namespace textmill::sentencepiece {
namespace {

namespace library = ::sentencepiece;

LibraryError ErrorOf(const library::util::Status& status) {
  if (status.ok()) return std::nullopt;
  // Many messages start with "src/file.cc(12) [condition] ".
  const std::string_view message = status.message();
  const size_t condition_end = message.find("] ");
  if (message.find(".cc(") > condition_end || condition_end == message.npos) {
    return std::string(message);
  }
  const std::string_view words = message.substr(condition_end + 2);
  return std::string(words.empty() ? message : words);
}

class Sentences final : public library::SentenceIterator {
 public:
  explicit Sentences(std::span<const std::string> sentences) : rest_(sentences) {}

  bool done() const override { return rest_.empty(); }
  void Next() override { rest_ = rest_.subspan(1); }
  const std::string& value() const override { return rest_.front(); }
  library::util::Status status() const override { return {}; }

 private:
  std::span<const std::string> rest_;
};

}  // namespace

Processor::Processor() : processor_(std::make_unique<library::SentencePieceProcessor>()) {}
Processor::~Processor() = default;

LibraryError Processor::Load(std::string_view model) {
  return ErrorOf(processor_->LoadFromSerializedProto(model));
}

LibraryError Processor::Encode(std::string_view text, std::vector<Piece>& pieces) const {
  library::ImmutableSentencePieceText encoded;
  if (LibraryError error = ErrorOf(processor_->Encode(text, encoded.mutable_proto()))) return error;
  pieces.resize(encoded.pieces_size());
  for (size_t index = 0; index < pieces.size(); ++index) {
    const auto piece = encoded.pieces(static_cast<int>(index));
    pieces[index] = {static_cast<int32_t>(piece.id()), piece.begin(), piece.end()};
  }
  return std::nullopt;
}

LibraryError RunTrainer(const TrainerFlags& flags, std::span<const std::string> sentences,
                        std::string& model) {
  Sentences iterator(sentences);
  return ErrorOf(library::SentencePieceTrainer::Train(flags, &iterator, &model));
}

}  // namespace textmill::sentencepiece
