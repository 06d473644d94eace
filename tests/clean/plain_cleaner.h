// The cleaner's steps done the plain way, one pass each, on ICU's Unicode data.
#ifndef TEXTMILL_TESTS_CLEAN_PLAIN_CLEANER_H_
#define TEXTMILL_TESTS_CLEAN_PLAIN_CLEANER_H_

#include <cstddef>
#include <random>
#include <string>
#include <string_view>

#include "textmill/cleaner.h"

namespace textmill {

// What the `ascii` preset must give: the regular expressions that it stands for, step by step.
std::string PlainAscii(std::string_view text, const Strings& stopwords);

// Letter case, punctuation, ascii_only and white space, as the resolved `options` say.
std::string PlainCharacterSteps(std::string_view text, const CleanOptions& options);

// Up to `most_pieces` words, spaces, links, markup and awkward characters.
std::string RandomMarkup(std::mt19937& random, size_t most_pieces);

}  // namespace textmill

#endif  // TEXTMILL_TESTS_CLEAN_PLAIN_CLEANER_H_
