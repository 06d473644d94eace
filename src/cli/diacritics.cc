// The line filters of `textmill diacritics`.
#include "textmill/diacritics.h"

#include <algorithm>

#include "batch/layout.h"
#include "cli/batch_text.h"
#include "cli/diacritics_predictions.h"
#include "cli/line_filter.h"
#include "cli/shared_flags.h"
#include "cli/subcommand.h"
#include "core/file.h"
#include "core/status.h"
#include "dataset/paths.h"

namespace textmill::cli {
namespace {

constexpr size_t kBytesPerPrint = size_t{1} << 16;
constexpr size_t kLargestTables = size_t{1} << 20;

class DiacriticsFlags {
 public:
  void Declare(Flags& flags) {
    tokenizer_.Declare(flags);
    OptionSet set(&options);
    // A list on the command line could not hold their blanks.
    set.Remove({"letters", "classes", "narrow", "threads"});
    set.Add("tables", &tables_, R"(A JSON file with other tables: "letters", "classes" or both.)");
    flags.Add("Diacritics", set);
  }

  absl::StatusOr<diacritics::Encoder> Create() {
    options.narrow = true;
    if (tables_) {
      TEXTMILL_ASSIGN_OR_RETURN(const std::string json, ReadFile(*tables_, kLargestTables));
      OptionSet tables;
      tables.Add("letters", &options.letters, "");
      tables.Add("classes", &options.classes, "");
      TEXTMILL_RETURN_IF_ERROR(At(Printable(*tables_), tables.SetFromJson(json)));
    }
    std::optional<Tokenizer> tokenizer;
    if (tokenizer_.given()) {
      TEXTMILL_ASSIGN_OR_RETURN(tokenizer, tokenizer_.Load());
    }
    return diacritics::Encoder::Create(tokenizer, options);
  }

  diacritics::EncoderOptions options;

 private:
  TokenizerFlags tokenizer_;
  std::optional<std::string> tables_;
};

void ReportRepairs(const Batch& totals) {
  for (auto [name, count] : totals.counters()) {
    if (count == 0 || name == "words" || name == "letters") continue;
    std::ranges::replace(name, '_', ' ');
    Report(Concat(name, ": ", count));
  }
}

class StripDiacritics : public Subcommand {
 public:
  void Declare(Flags& flags) override { filter_.Declare(flags); }

  absl::Status Run() override {
    return filter_.Run([&](const Batch& rows, std::string& lines) -> absl::Status {
      TEXTMILL_ASSIGN_OR_RETURN(const Batch stripped, diacritics::Strip(rows.Texts()));
      AppendLines(stripped, lines);
      return absl::OkStatus();
    });
  }

 private:
  LineFilter filter_;
};

class EncodeDiacritics : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    encoder_.Declare(flags);
    filter_.Declare(flags);
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const diacritics::Encoder encoder, encoder_.Create());
    Batch totals;
    const auto step = [&](const Batch& rows, std::string& lines) -> absl::Status {
      // One at a time, so that a line's padding does not depend on how the input arrives.
      for (size_t row = 0; row < rows.rows(); ++row) {
        TEXTMILL_ASSIGN_OR_RETURN(const Batch windows,
                                  encoder.EncodeBatch(rows.Texts().Slice(row, row + 1), {},
                                                      rows.Row<int64_t>(kSourceRows, row)));
        AddCounters(windows, totals);
        TEXTMILL_RETURN_IF_ERROR(PrintWindows(windows, lines));
      }
      return absl::OkStatus();
    };
    TEXTMILL_RETURN_IF_ERROR(filter_.Run(step));
    ReportRepairs(totals);
    return absl::OkStatus();
  }

 private:
  static absl::Status PrintWindows(const Batch& windows, std::string& lines) {
    for (size_t row = 0; row < windows.rows(); ++row) {
      AppendJsonLines(windows, row, row + 1, lines);
      if (lines.size() < kBytesPerPrint) continue;
      TEXTMILL_RETURN_IF_ERROR(Print(lines));
      lines.clear();
    }
    return absl::OkStatus();
  }

  DiacriticsFlags encoder_;
  LineFilter filter_;
};

class RestoreDiacritics : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    OptionSet set(&options_);
    set.Add("predictions", &path_,
            R"(JSON Lines with an object for each window: its "labels", "head_labels" or )"
            R"("logits", and perhaps a "mask". - is standard input.)");
    flags.Add("Restoring", set);
    flags.Require("predictions");
    encoder_.Declare(flags);
    filter_.Declare(flags);
  }

  absl::Status Run() override {
    encoder_.options.outputs = {kSourceRows};
    TEXTMILL_ASSIGN_OR_RETURN(const diacritics::Encoder encoder, encoder_.Create());
    TEXTMILL_ASSIGN_OR_RETURN(const Dataset text, filter_.Open());
    if (path_ == kStandardInputPath && std::ranges::count(text.paths(), path_) != 0) {
      return InvalidArgument("the text and the predictions cannot both be standard input");
    }
    TEXTMILL_ASSIGN_OR_RETURN(predictions_, PredictionFile::Open(path_));
    const auto step = [&](const Batch& rows, std::string& lines) {
      for (size_t row = 0; row < rows.rows(); ++row) {
        TEXTMILL_RETURN_IF_ERROR(RestoreLine(encoder, rows.Texts().Slice(row, row + 1),
                                             rows.Row<int64_t>(kSourceRows, row), lines));
      }
      return absl::OkStatus();
    };
    TEXTMILL_RETURN_IF_ERROR(filter_.Run(step));
    ReportRepairs(totals_);
    return predictions_->Finish();
  }

 private:
  // One at a time, since the windows of other lines may be padded to other sizes.
  absl::Status RestoreLine(const diacritics::Encoder& encoder, TextColumn line,
                           std::span<const int64_t> number, std::string& lines) {
    TEXTMILL_ASSIGN_OR_RETURN(const Batch windows, encoder.EncodeBatch(line, {}, number));
    TEXTMILL_ASSIGN_OR_RETURN(
        diacritics::Predictions predictions,
        predictions_->Next(windows.Values<int64_t>("first_words"), number[0]));
    if (windows.counter("words") == 0) {
      // An empty JSON array has no further axes.
      std::vector<int64_t> shape(encoder.options().layout == diacritics::Layout::kFlat ? 2 : 3);
      shape[0] = static_cast<int64_t>(windows.rows());
      predictions = {Tensor(std::span<const int64_t>(), std::move(shape))};
    }
    const absl::StatusOr<Batch> restored = encoder.Restore(line, predictions, options_, {}, number);
    if (!restored.ok()) return At(predictions_->place(), restored.status());
    AddCounters(*restored, totals_);
    AppendLine(restored->Texts()[0], lines);
    return absl::OkStatus();
  }

  diacritics::RestoreOptions options_;
  std::string path_;
  DiacriticsFlags encoder_;
  LineFilter filter_;
  std::unique_ptr<PredictionFile> predictions_;
  Batch totals_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeDiacriticsStrip() { return std::make_unique<StripDiacritics>(); }
std::unique_ptr<Subcommand> MakeDiacriticsEncode() { return std::make_unique<EncodeDiacritics>(); }
std::unique_ptr<Subcommand> MakeDiacriticsRestore() {
  return std::make_unique<RestoreDiacritics>();
}

}  // namespace textmill::cli
