#include <algorithm>
#include <vector>

#include "cli/decimal.h"
#include "cli/line_filter.h"
#include "cli/shared_flags.h"
#include "cli/subcommand.h"
#include "core/status.h"

namespace textmill::cli {
namespace {

// Takes "1 2 3", and lists as Python and JSON print them.
absl::Status ParseIds(std::string_view line, std::vector<int32_t>& ids) {
  const auto separates = [](char c) {
    return c == ' ' || c == ',' || c == '\t' || c == '[' || c == ']';
  };
  ids.clear();
  const char* const end = line.data() + line.size();
  for (const char* at = line.data(); (at = std::find_if_not(at, end, separates)) != end;) {
    const auto [stop, error] = ReadInteger(at, end, ids.emplace_back());
    if (error != std::errc() || (stop != end && !separates(*stop))) {
      return InvalidArgument(Quote({at, std::find_if(at, end, separates)}), " is not an id");
    }
    at = stop;
  }
  return absl::OkStatus();
}

class DecodeCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    tokenizer_.Declare(flags);
    flags.Require("tokenizer");
    flags.Add("Decoding", OptionSet(&options_));
    filter_.Declare(flags);
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const Tokenizer tokenizer, tokenizer_.Load());
    std::vector<int32_t> ids;
    const auto decode = [&](std::string_view line) -> absl::StatusOr<std::string> {
      TEXTMILL_RETURN_IF_ERROR(ParseIds(line, ids));
      return tokenizer.Decode(ids, options_);
    };
    return filter_.Run([&](const Batch& rows, std::string& lines) -> absl::Status {
      const TextColumn texts = rows.Texts();
      for (size_t row = 0; row < texts.size(); ++row) {
        const absl::StatusOr<std::string> text = decode(texts[row]);
        if (!text.ok()) {
          const int64_t number = rows.Values<int64_t>("source_rows")[row] + 1;
          return At(Concat("input line ", number), text.status());
        }
        AppendLine(*text, lines);
      }
      return absl::OkStatus();
    });
  }

 private:
  TokenizerFlags tokenizer_;
  DecodeOptions options_;
  LineFilter filter_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeDecode() { return std::make_unique<DecodeCommand>(); }

}  // namespace textmill::cli
