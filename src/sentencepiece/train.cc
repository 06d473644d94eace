#include <re2/re2.h>

#include <algorithm>
#include <random>
#include <utility>

#include "core/file.h"
#include "core/json_writer.h"
#include "core/replace_file.h"
#include "core/status.h"
#include "core/thread_pool.h"
#include "dataset/held_size.h"
#include "sentencepiece/child_process.h"
#include "sentencepiece/trainer_flags.h"
#include "tokenize/load/sentencepiece_file.h"

namespace textmill::sentencepiece {
namespace {

bool IsModelFile(const std::string& path) {
  const absl::StatusOr<std::string> bytes = ReadFile(path, tokenize::kLargestModelFile);
  return bytes.ok() && tokenize::SentencePieceFile::Parse(*bytes).ok();
}

constexpr FileKind kModelFile{"", "a SentencePiece model", IsModelFile};

// The trainer passes over, without a word, a sentence that has over 4192 bytes or this character.
constexpr size_t kLongestSentence = 4192;
constexpr std::string_view kReservedCharacter = "\u2585";
// Past about this size a corpus needs the trainer's 64-bit suffix array.
constexpr int64_t kLargeCorpus = int64_t{1} << 30;

// The rows that are not blank, or a uniform sample of them.
absl::StatusOr<Strings> ReadRows(Reader& reader, const TrainOptions& options,
                                 const Monitor& monitor, TrainSummary& summary) {
  const auto most = static_cast<size_t>(options.num_samples.value_or(INT64_MAX));
  std::mt19937_64 random(options.seed);
  Strings rows;
  int64_t held_bytes = 0;
  for (size_t seen = 0;;) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::optional<Batch> batch, reader.Next());
    if (!batch) return rows;
    summary.rows_bad += batch->counter("rows_skipped") + batch->counter("rows_flagged");
    summary.rows_repaired += batch->counter("rows_repaired");
    const TextColumn texts = batch->Texts();
    for (size_t row = 0; row < texts.size(); ++row) {
      if (tokenize::LeadingSpace(texts[row]) == texts[row].size()) continue;
      if (++seen <= most) {
        held_bytes += std::ssize(rows.emplace_back(texts[row])) + int64_t{sizeof(std::string)};
      } else if (const size_t place = random() % seen; place < most) {
        rows[place] = texts[row];
      }
    }
    TEXTMILL_RETURN_IF_ERROR(CheckHeldSize(held_bytes, reader.progress()));
    if (monitor && !monitor(reader.progress())) return Interrupted();
  }
}

// Cuts the rows that the trainer would pass over, at a space if there is one.
Strings SentencesOf(Strings rows) {
  Strings sentences;
  sentences.reserve(rows.size());
  for (std::string& stored : rows) {
    const std::string row = std::move(stored);
    for (std::string_view rest = row; !rest.empty();) {
      const std::string_view head = rest.substr(0, CharStartAtOrBefore(rest, kLongestSentence));
      size_t end = head.find(kReservedCharacter);
      size_t gap = kReservedCharacter.size();
      if (end == head.npos) {
        const size_t space = head.size() < rest.size() ? head.rfind(' ') : head.npos;
        end = std::min(space, head.size());
        gap = space != head.npos;
      }
      if (end != 0) sentences.emplace_back(head.substr(0, end));
      rest.remove_prefix(end + gap);
    }
  }
  return sentences;
}

absl::Status NoText() { return InvalidArgument("the dataset has no text to train on"); }

// The library's errors in the words of our options.
absl::Status TrainerError(const absl::Status& error, const TrainOptions& options) {
  const std::string message(MessageOf(error));
  if (RE2::PartialMatch(message, R"(!(sentences|required_chars)_\.empty)")) return NoText();
  int64_t bound = 0;
  if (RE2::PartialMatch(message, R"(too high.*<= (\d+))", &bound)) {
    return InvalidArgument("vocab_size ", options.vocab_size,
                           " is too large: this text gives at most ", bound,
                           " pieces; lower it, or turn hard_vocab_limit off");
  }
  if (RE2::PartialMatch(message, R"(required_chars\. \d+ vs (\d+))", &bound)) {
    return InvalidArgument(
        "vocab_size ", options.vocab_size,
        " is too small: the characters of this text and the special pieces take ", bound,
        "; raise it, or lower character_coverage");
  }
  if (!absl::IsInvalidArgument(error)) return error;
  return InvalidArgument("sentencepiece cannot train on this: ", Printable(message));
}

}  // namespace

std::string TrainSummary::ToJson() const {
  JsonWriter json;
  json.BeginObject().Member("vocab_size", vocab_size).Member("rows", rows).Member("bytes", bytes);
  json.Member("rows_bad", rows_bad).Member("rows_repaired", rows_repaired);
  return json.EndObject().Finish();
}

absl::StatusOr<TrainSummary> Train(const Dataset& dataset, const std::string& path,
                                   const TrainOptions& options, const Monitor& monitor) {
  TEXTMILL_ASSIGN_OR_RETURN(TrainerFlags flags, FlagsOf(options));
  TEXTMILL_ASSIGN_OR_RETURN(Reader reader, Reader::Open(dataset, options));
  TEXTMILL_RETURN_IF_ERROR(CheckReplaceable(path, kModelFile));
  TEXTMILL_RETURN_IF_ERROR(CheckIsNoInput(path, dataset.paths()));
  TrainSummary summary;
  TEXTMILL_ASSIGN_OR_RETURN(Strings rows, ReadRows(reader, options, monitor, summary));
  summary.rows = std::ssize(rows);
  for (const std::string& row : rows) summary.bytes += std::ssize(row);
  const Strings sentences = SentencesOf(std::move(rows));
  if (sentences.empty()) return NoText();
  if (summary.bytes > kLargeCorpus) flags["train_extremely_large_corpus"] = "true";

  // The child sends the trainer's own message, since a lock that RE2 needs may be held there.
  const auto train = [&]() -> absl::StatusOr<std::string> {
    std::string model;
    if (const LibraryError error = RunTrainer(flags, sentences, model)) {
      return absl::InvalidArgumentError(*error);
    }
    return model;
  };
  const absl::StatusOr<std::string> model = RunInChild(
      train, ThreadCount(options.threads), [&] { return !monitor || monitor(reader.progress()); });
  if (!model.ok()) return TrainerError(model.status(), options);
  TEXTMILL_ASSIGN_OR_RETURN(const auto file, tokenize::SentencePieceFile::Parse(*model));
  if (std::ranges::count(file.kinds, tokenize::PieceKind::kNormal) == 0) return NoText();
  summary.vocab_size = std::ssize(file.pieces);
  TEXTMILL_RETURN_IF_ERROR(ReplaceFile(path, *model, kModelFile));
  return summary;
}

}  // namespace textmill::sentencepiece
