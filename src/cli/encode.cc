#include "batch/layout.h"
#include "batch/row_source.h"
#include "cli/batch_text.h"
#include "cli/decimal.h"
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
  Buffer<char> text(ids.size() * kLongestId + batch.rows() + kLongestInteger);
  char* out = text.data();
  for (size_t row = 0; row < batch.rows(); ++row) {
    for (const int32_t id : ids.subspan(splits[row], splits[row + 1] - splits[row])) {
      out = WriteInteger(id, out);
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

// Lines hold a pair between tabs, unless a name or a flag gives another format.
RowOptions PairColumns(const Dataset& dataset, const ReaderOptions& given, const Strings& pair) {
  RowOptions options{given};
  options.pairs.pair = pair;
  ReaderOptions by_name;
  AssumeLines(dataset, by_name);
  if (given.read.format.value_or(by_name.read.format.value_or(Format::kCsv)) == Format::kText) {
    options.read.format = Format::kTsv;
    options.read.header = false;
    options.read.quoting = given.read.quoting.value_or(false);
    if (options.text.empty()) options.text = {"1"};
  }
  return options;
}

absl::StatusOr<std::optional<Batch>> NextPairs(RowSource& source) {
  TEXTMILL_ASSIGN_OR_RETURN(const std::optional<RawRows> rows, source.Next());
  if (!rows) return std::nullopt;
  Batch batch = rows->fields;
  for (const size_t side : {0, 1}) AddTextCopy(rows->texts(side), side, batch);
  return batch;
}

// Rows [begin, end) of what was read.
EncodeInput InputOf(const Batch& rows, size_t begin, size_t end) {
  EncodeInput input{.texts = rows.Texts().Slice(begin, end),
                    .row_numbers = rows.Values<int64_t>(kSourceRows).subspan(begin, end - begin)};
  if (rows.Find(kPairText)) input.pairs = rows.Texts(kPairText).Slice(begin, end);
  return input;
}

class EncodeCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    tokenizer_.Declare(flags);
    flags.Require("tokenizer");
    OptionSet set;
    set.Add("tokens", &tokens_, "Print tokens instead of ids.");
    set.Add("count", &count_, "Print how many tokens each row has before it is cut.");
    set.Add("json", &json_,
            "Print a JSON object for each row, as --offsets, --stride and --token-type-ids also "
            "do.");
    set.Add("pair", &pair_,
            "The columns of each row's second text. Lines of text are cut at tabs, so --pair 2 "
            "takes two texts a line.");
    options_.Describe(set);
    // Rows are not padded.
    set.Remove({"padding", "pad_id", "pad_to_multiple_of", "padding_side", "attention_mask",
                "dtype", "invalid_utf8"});
    flags.Add("Encoding", set);
    filter_.Declare(flags);
    cleaner_.Declare(flags);
  }

  absl::Status Run() override {
    const bool more_than_ids =
        options_.offsets || options_.stride || options_.token_type_ids == true;
    json_ |= more_than_ids;
    if ((tokens_ && (json_ || count_)) || (count_ && more_than_ids)) {
      return InvalidArgument(
          tokens_ ? "--tokens does not go with --json, --count," : "--count does not go with",
          " --offsets, --stride or --token-type-ids");
    }
    TEXTMILL_ASSIGN_OR_RETURN(const Tokenizer tokenizer, tokenizer_.Load());
    TEXTMILL_ASSIGN_OR_RETURN(Encoder encoder, Encoder::Create(tokenizer, options_));
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Cleaner> cleaner, cleaner_.Create());
    if (cleaner) {
      TEXTMILL_ASSIGN_OR_RETURN(encoder, encoder.WithCleaner(*cleaner));
    }
    const auto step = [&](const Batch& rows, std::string& lines) {
      return AnswerAll(encoder, rows, lines);
    };
    if (pair_.empty()) return filter_.Run(step);

    // Options that leave no room for any pair are not the fault of the first one.
    TEXTMILL_RETURN_IF_ERROR(encoder.EncodeBatch({.pairs = TextColumn()}).status());
    TEXTMILL_ASSIGN_OR_RETURN(const Dataset dataset, filter_.Open());
    TEXTMILL_ASSIGN_OR_RETURN(Labeler no_labels, Labeler::Create({}));
    TEXTMILL_ASSIGN_OR_RETURN(
        RowSource source, RowSource::Open(dataset, PairColumns(dataset, filter_.options(), pair_),
                                          std::move(no_labels)));
    return filter_.Run([&] { return NextPairs(source); }, step);
  }

 private:
  // If a row cannot be cut as asked, those before it are answered and it is named.
  absl::Status AnswerAll(const Encoder& encoder, const Batch& rows, std::string& lines) {
    if (Answer(encoder, InputOf(rows, 0, rows.rows()), lines).ok()) return absl::OkStatus();
    for (size_t row = 0; row < rows.rows(); ++row) {
      const EncodeInput input = InputOf(rows, row, row + 1);
      const absl::Status status = Answer(encoder, input, lines);
      if (status.ok()) continue;
      constexpr std::string_view kOnlyRow = "row 0: ";
      std::string_view cause = MessageOf(status);
      if (cause.starts_with(kOnlyRow)) cause.remove_prefix(kOnlyRow.size());
      return {status.code(), Concat("row ", input.row_numbers[0], ": ", cause)};
    }
    return absl::OkStatus();
  }

  absl::Status Answer(const Encoder& encoder, const EncodeInput& input, std::string& lines) {
    TEXTMILL_ASSIGN_OR_RETURN(const Batch batch,
                              count_ ? encoder.CountTokens(input) : encoder.EncodeBatch(input));
    filter_.Tally(batch);
    if (const Field* windows = batch.Find(kSourceRows)) {
      for (int64_t& row : std::span(static_cast<int64_t*>(windows->data.get()), batch.rows())) {
        row = input.row_numbers[row];
      }
    }
    if (json_) {
      AppendJsonLines(batch, 0, batch.rows(), lines);
    } else if (count_) {
      for (const int64_t length : batch.Values<int64_t>("lengths")) lines += Concat(length, '\n');
    } else if (tokens_) {
      AppendTokens(batch, encoder.tokenizer(), lines);
    } else {
      AppendIds(batch, lines);
    }
    return absl::OkStatus();
  }

  TokenizerFlags tokenizer_;
  CleanerFlags cleaner_;
  EncodeOptions options_{.padding = Padding::kNone, .dtype = IdType::kInt32};
  Strings pair_;
  bool tokens_ = false;
  bool count_ = false;
  bool json_ = false;
  LineFilter filter_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeEncode() { return std::make_unique<EncodeCommand>(); }

}  // namespace textmill::cli
