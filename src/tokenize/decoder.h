// Turns ids back into text.
#ifndef TEXTMILL_SRC_TOKENIZE_DECODER_H_
#define TEXTMILL_SRC_TOKENIZE_DECODER_H_

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "textmill/tokenizer.h"

namespace textmill::tokenize {

struct DecoderSteps {
  // Rewrites one token. `first` is whether it starts the text.
  using TokenStep = std::function<void(std::string& token, bool first)>;

  // Which tokens are raw bytes, and what becomes of those that are not UTF-8.
  enum class Bytes {
    kNone,
    kByteLevel,      // All; U+FFFD for each broken character.
    kFallback,       // Those like <0x0A>; U+FFFD for each byte of a run that has a broken one.
    kSentencePiece,  // Likewise; U+FFFD for each broken byte.
  };

  std::vector<TokenStep> token_steps;
  Bytes bytes = Bytes::kNone;
  bool empty_tokens_start_text = true;
  std::string strip;       // Goes from the start of the whole text,
  size_t most_strips = 0;  // this often at most.
  std::vector<int32_t> special_ids;
};

// A space before each token but the first, unless it has `continuation`, which goes instead.
DecoderSteps::TokenStep WordPieceStep(std::string continuation, bool cleanup);
DecoderSteps::TokenStep SpaceBetweenStep();
// `mark` becomes a space, but in the first token nothing, if the encoder adds one there.
DecoderSteps::TokenStep MetaspaceStep(std::string mark, bool added_in_front);

void ReplaceAll(std::string& text, std::string_view from, std::string_view to);

class Decoder {
 public:
  explicit Decoder(DecoderSteps steps) : steps_(std::move(steps)) {}
  Decoder(const Decoder&) = delete;
  ~Decoder();

  // The text that `ids` add. Unless they are the `last`, an unfinished character is held back.
  absl::StatusOr<std::string> Decode(const Tokenizer::Impl& tokenizer, std::span<const int32_t> ids,
                                     const DecodeOptions& options, bool last,
                                     internal::DecodeState& state) const;

 private:
  struct Surfaces;

  const Surfaces& SurfacesOf(const Tokenizer::Impl& tokenizer) const;
  // Returns whether the result is raw bytes.
  bool Rewrite(std::string& token, bool first) const;
  std::string Repaired(std::string_view bytes) const;

  DecoderSteps steps_;
  mutable std::atomic<const Surfaces*> surfaces_ = nullptr;  // Built when first needed.
};

}  // namespace textmill::tokenize

#endif  // TEXTMILL_SRC_TOKENIZE_DECODER_H_
