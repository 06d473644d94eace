#include <charconv>

#include "cli/batch_text.h"
#include "cli/line_filter.h"
#include "cli/shared_flags.h"
#include "cli/subcommand.h"
#include "core/status.h"
#include "textmill/encoder.h"

namespace textmill::cli {
namespace {

void AppendIds(const Batch& batch, std::string& lines) {
  constexpr size_t kLongestId = sizeof("-2147483648");
  const std::span<const int32_t> ids = batch.Values<int32_t>("input_ids");
  const std::span<const int64_t> splits = batch.Values<int64_t>("row_splits");
  Buffer<char> text(ids.size() * kLongestId + batch.rows());
  char* out = text.data();
  for (size_t row = 0; row < batch.rows(); ++row) {
    for (int64_t at = splits[row]; at < splits[row + 1]; ++at) {
      out = std::to_chars(out, out + kLongestId, ids[at]).ptr;
      *out++ = ' ';
    }
    if (splits[row] < splits[row + 1]) --out;
    *out++ = '\n';
  }
  lines.append(text.data(), out - text.data());
}

void AppendTokens(const Batch& batch, const Tokenizer& tokenizer, std::string& lines) {
  std::string line;
  for (size_t row = 0; row < batch.rows(); ++row) {
    line.clear();
    for (const int32_t id : batch.Row<int32_t>("input_ids", row)) {
      if (!line.empty()) line += ' ';
      line += tokenizer.IdToToken(id).value_or("");
    }
    AppendLine(line, lines);
  }
}

class EncodeCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    tokenizer_.Declare(flags);
    flags.Require("tokenizer");
    OptionSet set;
    set.Add("tokens", &tokens_, "Print tokens instead of ids.");
    set.Add("json", &json_, "Print a JSON object for each row, as --offsets also does.");
    options_.Describe(set);
    // A line is one text, whole and unpadded.
    set.Remove({"truncation", "stride", "padding", "pad_id", "pad_to_multiple_of", "padding_side",
                "attention_mask", "token_type_ids", "dtype", "invalid_utf8"});
    flags.Add("Encoding", set);
    filter_.Declare(flags);
    cleaner_.Declare(flags);
  }

  absl::Status Run() override {
    const bool json = json_ || options_.offsets;
    if (json && tokens_) return InvalidArgument("--tokens does not go with --json or --offsets");
    TEXTMILL_ASSIGN_OR_RETURN(const Tokenizer tokenizer, tokenizer_.Load());
    TEXTMILL_ASSIGN_OR_RETURN(Encoder encoder, Encoder::Create(tokenizer, options_));
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Cleaner> cleaner, cleaner_.Create());
    if (cleaner) {
      TEXTMILL_ASSIGN_OR_RETURN(encoder, encoder.WithCleaner(*cleaner));
    }
    return filter_.Run([&](const Batch& rows, std::string& lines) -> absl::Status {
      const EncodeInput input{.texts = rows.Texts(),
                              .row_numbers = rows.Values<int64_t>("source_rows")};
      TEXTMILL_ASSIGN_OR_RETURN(const Batch batch, encoder.EncodeBatch(input));
      filter_.Tally(batch);
      if (json) {
        for (size_t row = 0; row < batch.rows(); ++row) lines += RowJson(batch, row) + '\n';
      } else if (tokens_) {
        AppendTokens(batch, tokenizer, lines);
      } else {
        AppendIds(batch, lines);
      }
      return absl::OkStatus();
    });
  }

 private:
  TokenizerFlags tokenizer_;
  CleanerFlags cleaner_;
  EncodeOptions options_{.padding = Padding::kNone, .dtype = IdType::kInt32};
  bool tokens_ = false;
  bool json_ = false;
  LineFilter filter_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeEncode() { return std::make_unique<EncodeCommand>(); }

}  // namespace textmill::cli
