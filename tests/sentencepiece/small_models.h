#ifndef TEXTMILL_TESTS_SENTENCEPIECE_SMALL_MODELS_H_
#define TEXTMILL_TESTS_SENTENCEPIECE_SMALL_MODELS_H_

#include <random>
#include <string>
#include <string_view>

#include "support/testing.h"
#include "textmill/sentencepiece.h"

namespace textmill {

// Made-up words of a few syllables, with a space after each.
inline std::string MadeUpWords(std::mt19937& random, size_t words) {
  constexpr const char* kSyllables[] = {"a",  "ka", "mi", "to", "the", "ing", "ll", "s", "é",
                                        "Ro", "中", "文", "да", "1",   "2",   ".",  ","};
  std::string text;
  while (words-- > 0) {
    for (size_t count = 1 + random() % 3; count > 0; --count) {
      text += kSyllables[random() % std::size(kSyllables)];
    }
    text += ' ';
  }
  return text;
}

inline std::string MadeUpLines() {
  std::mt19937 random(1);
  std::string text;
  for (int line = 0; line < 300; ++line) text += MadeUpWords(random, 8) + '\n';
  return text;
}

// The content of a model that is trained with these options, given as JSON.
inline std::string TrainedModel(std::string_view options, std::string lines = MadeUpLines()) {
  const TempDir folder;
  Must(sentencepiece::Train(Dataset::FromBytes(std::move(lines), "corpus.txt"), folder.Path("m"),
                            Must(OptionsFromJson<sentencepiece::TrainOptions>(options))));
  return ReadWholeFile(folder.Path("m"));
}

}  // namespace textmill

#endif  // TEXTMILL_TESTS_SENTENCEPIECE_SMALL_MODELS_H_
