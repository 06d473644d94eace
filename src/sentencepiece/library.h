// All that touches the sentencepiece library. Its headers define names in namespace absl, so
// nothing here may include Abseil, and errors are plain strings.
#ifndef TEXTMILL_SRC_SENTENCEPIECE_LIBRARY_H_
#define TEXTMILL_SRC_SENTENCEPIECE_LIBRARY_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace textmill::sentencepiece {

using LibraryError = std::optional<std::string>;

class Processor {
 public:
  struct Piece {
    int32_t id;
    uint32_t begin;  // Bytes of the text.
    uint32_t end;
  };

  Processor();
  ~Processor();

  LibraryError Load(std::string_view model);
  LibraryError Encode(std::string_view text, std::vector<Piece>& pieces) const;

 private:
  std::unique_ptr<::sentencepiece::SentencePieceProcessor> processor_;
};

// The flags of spm_train, without their dashes.
using TrainerFlags = std::unordered_map<std::string, std::string>;

// This prints, and on some errors it exits.
LibraryError RunTrainer(const TrainerFlags& flags, std::span<const std::string> sentences,
                        std::string& model);

}  // namespace textmill::sentencepiece

#endif  // TEXTMILL_SRC_SENTENCEPIECE_LIBRARY_H_
