#include "cli/output.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "core/file.h"
#include "core/status.h"

namespace textmill::cli {
namespace {

std::string PrintableLines(std::string_view lines) {
  std::string shown;
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    shown += Printable(line) + '\n';
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
  }
  return shown;
}

}  // namespace

absl::Status Print(std::string_view lines) {
  TEXTMILL_ASSIGN_OR_RETURN(const File out, File::Duplicate(STDOUT_FILENO, "standard output"));
  return isatty(STDOUT_FILENO) ? out.Write(PrintableLines(lines)) : out.Write(lines);
}

void Report(std::string_view message) {
  std::fprintf(stderr, "textmill: %.*s\n", static_cast<int>(message.size()), message.data());
}

void AppendLine(std::string_view text, std::string& lines) {
  const size_t start = lines.size();
  lines += text;
  for (const char line_break : {'\n', '\r'}) {
    if (!text.contains(line_break)) continue;
    std::replace(lines.begin() + start, lines.end(), line_break, ' ');
  }
  lines += '\n';
}

void AppendLines(const Batch& batch, std::string& lines) {
  const TextColumn texts = batch.Texts();
  const std::span<const char> bytes = batch.Values<char>("text");
  const std::string_view all(bytes.data(), bytes.size());
  const bool has_breaks = all.contains('\n') || all.contains('\r');
  for (size_t row = 0; row < texts.size(); ++row) {
    if (has_breaks) {
      AppendLine(texts[row], lines);
    } else {
      (lines += texts[row]) += '\n';
    }
  }
}

}  // namespace textmill::cli
