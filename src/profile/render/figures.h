// Numbers and users' text, as people read them.
#ifndef TEXTMILL_SRC_PROFILE_RENDER_FIGURES_H_
#define TEXTMILL_SRC_PROFILE_RENDER_FIGURES_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "profile/render/report_node.h"

namespace textmill::render {

// "12,345".
std::string Grouped(int64_t count);

// "1 row", "2,000 rows", "3 classes".
std::string Counted(int64_t count, std::string_view noun);

// To `digits` significant digits, or else to a whole number.
std::string Rounded(double value, int digits);

// Rounded, but never to "0%" or "100%".
std::string Percent(double share);

// Integers of up to 20 digits whole, and other numbers rounded.
std::string Figure(const ReportNode& number);

// At most `most` characters of `text`, with controls spelled out.
std::string Shown(std::string_view text, size_t most);

}  // namespace textmill::render

#endif  // TEXTMILL_SRC_PROFILE_RENDER_FIGURES_H_
