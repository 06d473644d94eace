// The sentencepiece library on an unchanged file. Its header cannot share a file with Abseil's.
#ifndef TEXTMILL_TESTS_SENTENCEPIECE_REFERENCE_H_
#define TEXTMILL_TESTS_SENTENCEPIECE_REFERENCE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace textmill {

// Errors throw.
class Reference {
 public:
  struct Encoding {
    std::vector<int32_t> ids;
    std::vector<int32_t> offsets;  // A start and an end for each id.
  };

  explicit Reference(std::string_view model);

  Encoding Encode(std::string_view text) const;
  std::string Decode(const std::vector<int32_t>& ids) const;

 private:
  std::shared_ptr<::sentencepiece::SentencePieceProcessor> processor_;
};

}  // namespace textmill

#endif  // TEXTMILL_TESTS_SENTENCEPIECE_REFERENCE_H_
