#include "textmill/findings.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <mutex>
#include <utility>

#include "batch/pipeline.h"
#include "core/status.h"
#include "core/thread_pool.h"
#include "profile/findings/column_choice.h"
#include "profile/findings/label_tally.h"
#include "profile/findings/matches.h"
#include "profile/findings/text_tally.h"
#include "profile/findings/token_tally.h"
#include "textmill/profile_render.h"

namespace textmill {
namespace findings {
namespace {

struct ScannedRows {
  Rows rows;
  Buffer<RowFacts> facts;
  TokenFacts tokens;
};

// Scans tables side by side and tallies them in order, so that threads change no result.
absl::Status RunPass(TableReader& reader, bool has_pair, const FindingsInput& input,
                     const Monitor& monitor, absl::FunctionRef<absl::Status(ScannedRows&)> scan,
                     absl::FunctionRef<absl::Status(const ScannedRows&)> tally) {
  std::mutex mutex;
  std::deque<std::unique_ptr<ScannedRows>> waiting;
  Progress progress = reader.progress();
  const auto check = [&] {
    std::unique_lock lock(mutex);
    const Progress now = progress;
    lock.unlock();
    return Report(monitor, now);
  };
  const auto take = [&]() -> absl::StatusOr<BatchJob> {
    TEXTMILL_ASSIGN_OR_RETURN(std::optional<Table> table, reader.Next());
    if (!table) return BatchJob();
    if (input.bad_rows == BadRows::kError && !table->bad_rows.empty()) {
      return InvalidArgument(table->bad_rows[0].message);
    }
    if (reader.progress().rows > kMostRows) {
      return At(table->source, InvalidArgument("findings take at most ", kMostRows, " rows"));
    }
    auto scanned = std::make_unique<ScannedRows>(ScannedRows{Rows(*std::move(table), has_pair)});
    const std::lock_guard lock(mutex);
    progress = reader.progress();
    return BatchJob(
        [&scan, rows = waiting.emplace_back(std::move(scanned)).get()]() -> absl::StatusOr<Batch> {
          TEXTMILL_RETURN_IF_ERROR(scan(*rows));
          return Batch();
        });
  };
  const auto give = [&](const Batch&) {
    std::unique_lock lock(mutex);
    const std::unique_ptr<ScannedRows> scanned = std::move(waiting.front());
    waiting.pop_front();
    lock.unlock();
    return tally(*scanned);
  };
  return RunPipeline(ThreadCount(input.threads), check, take, give);
}

// What was read of one dataset.
struct RowCounts {
  void Add(const Rows& rows) {
    good += std::ssize(rows.good);
    bad += std::ssize(rows.table.bad_rows);
  }

  int64_t good = 0;
  int64_t bad = 0;
};

class Survey {
 public:
  Survey(const FindingsInput& input, const FindingsOptions& options, ChosenColumns columns)
      : input_(input),
        options_(options),
        columns_(std::move(columns)),
        texts_(options.examples),
        labels_(options.examples),
        matches_{Matches(&RowFacts::folded, "", options.examples),
                 Matches(&RowFacts::exact, "exact_", options.examples)} {}

  // All that can be refused at once is refused before the first pass.
  absl::Status Run(const Monitor& monitor) {
    if (input_.tokenizer) TEXTMILL_RETURN_IF_ERROR(SetUpTokens(*input_.tokenizer));
    TEXTMILL_RETURN_IF_ERROR(Failed().status());
    std::vector<ColumnRequest> requests = {{columns_.text, ColumnType::kAnyText}};
    if (has_pair()) requests.push_back({columns_.pair, ColumnType::kAnyText});
    std::unique_ptr<TableReader> other;
    if (input_.against) {
      TEXTMILL_ASSIGN_OR_RETURN(other, input_.against->Open(requests, input_.read));
    }
    if (columns_.label) requests.push_back({{*columns_.label}, ColumnType::kAnyText});
    TEXTMILL_ASSIGN_OR_RETURN(const auto reader, input_.dataset.Open(requests, input_.read));
    TEXTMILL_RETURN_IF_ERROR(ReadDataset(*reader, monitor));
    return other ? ReadOtherSplit(*other, monitor) : absl::OkStatus();
  }

  absl::StatusOr<Strings> Failed() const {
    if (options_.fail_on.empty()) return Strings();
    return FailedFindings(Concat(R"({"findings":)", Json({}), "}"), options_.fail_on);
  }

  std::string Json(const Strings& failed) const {
    JsonWriter json;
    json.BeginObject().Member("text", columns_.text).Member("pair", columns_.pair);
    json.Member("label", columns_.label).Member("rows", rows_.good).Member("bad_rows", rows_.bad);
    if (input_.against) {
      const std::span<const std::string> paths = input_.against->paths();
      json.Key("against").BeginObject().Member("filenames", Strings(paths.begin(), paths.end()));
      json.Member("rows", other_rows_.good).Member("bad_rows", other_rows_.bad).EndObject();
    }
    for (const Matches& matches : matches_) {
      if (input_.against) matches.WriteLeakage(json, other_rows_.good);
      matches.WriteDuplicates(json, rows_.good);
      if (columns_.label) matches.WriteConflicts(json, rows_.good);
    }
    if (columns_.label) labels_.Write(json, rows_.good);
    texts_.Write(json, rows_.good);
    if (tokens_) tokens_->Write(json);
    return json.Member("failed", failed).EndObject().Finish();
  }

 private:
  bool has_pair() const { return !columns_.pair.empty(); }

  absl::Status SetUpTokens(const Tokenizer& tokenizer) {
    const int64_t special_tokens =
        std::ranges::count_if(has_pair() ? tokenizer.info().pair : tokenizer.info().single,
                              [](const RowPart& part) { return part.id >= 0; });
    if (options_.max_length && *options_.max_length < special_tokens) {
      return InvalidArgument("option \"max_length\" is less than the ", special_tokens,
                             " special tokens of a row");
    }
    TEXTMILL_ASSIGN_OR_RETURN(token_scanner_, TokenScanner::Create(tokenizer));
    tokens_.emplace(options_, special_tokens);
    return absl::OkStatus();
  }

  absl::Status ReadDataset(TableReader& reader, const Monitor& monitor) {
    const auto scan = [&](ScannedRows& scanned) -> absl::Status {
      TEXTMILL_ASSIGN_OR_RETURN(scanned.facts, ScanRows(scanned.rows, Scan::kAll));
      if (token_scanner_) {
        TEXTMILL_ASSIGN_OR_RETURN(scanned.tokens, token_scanner_->Scan(scanned.rows));
      }
      return absl::OkStatus();
    };
    const auto tally = [&](const ScannedRows& scanned) -> absl::Status {
      const auto& [rows, facts, tokens] = scanned;
      if (columns_.text.empty()) columns_.text = {rows.table.columns[0].name};
      rows_.Add(rows);
      TEXTMILL_ASSIGN_OR_RETURN(const std::vector<uint32_t> labels, labels_.Add(rows));
      for (Matches& matches : matches_) matches.Add(rows, facts, labels, labels_.classes());
      texts_.Add(rows, facts);
      if (tokens_) tokens_->Add(rows, tokens);
      return absl::OkStatus();
    };
    return RunPass(reader, has_pair(), input_, monitor, scan, tally);
  }

  absl::Status ReadOtherSplit(TableReader& reader, const Monitor& monitor) {
    const auto scan = [](ScannedRows& scanned) {
      TEXTMILL_ASSIGN_OR_RETURN(scanned.facts, ScanRows(scanned.rows, Scan::kHashesOnly));
      return absl::OkStatus();
    };
    const auto tally = [&](const ScannedRows& scanned) {
      other_rows_.Add(scanned.rows);
      for (Matches& matches : matches_) matches.Compare(scanned.rows, scanned.facts);
      return absl::OkStatus();
    };
    return RunPass(reader, has_pair(), input_, monitor, scan, tally);
  }

  const FindingsInput& input_;
  const FindingsOptions& options_;
  ChosenColumns columns_;
  std::optional<TokenScanner> token_scanner_;
  RowCounts rows_;
  RowCounts other_rows_;
  TextTally texts_;
  LabelTally labels_;
  Matches matches_[2];
  std::optional<TokenTally> tokens_;
};

}  // namespace
}  // namespace findings

absl::StatusOr<std::string> ComputeFindings(const FindingsInput& input,
                                            const FindingsOptions& options,
                                            const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  int64_t threads = input.threads;
  OptionSet thread_option;
  DescribeThreads(thread_option, &threads);
  TEXTMILL_RETURN_IF_ERROR(thread_option.Validate());
  if (options.max_length && !input.tokenizer) {
    return InvalidArgument("option \"max_length\" counts tokens, so it needs a tokenizer");
  }
  TEXTMILL_ASSIGN_OR_RETURN(findings::ChosenColumns columns,
                            findings::ChooseColumns(input.dataset, input.read, options));
  findings::Survey survey(input, options, std::move(columns));
  TEXTMILL_RETURN_IF_ERROR(survey.Run(monitor));
  TEXTMILL_ASSIGN_OR_RETURN(const Strings failed, survey.Failed());
  return survey.Json(failed);
}

}  // namespace textmill
