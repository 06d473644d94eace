#include "profile/findings/column_choice.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "core/status.h"
#include "dataset/columns.h"
#include "dataset/numbers.h"

namespace textmill::findings {
namespace {

constexpr std::string_view kLabelNames[] = {"label",  "labels", "category",  "class",     "target",
                                            "intent", "topic",  "sentiment", "gold_label"};
constexpr std::pair<std::string_view, std::string_view> kPairNames[] = {{"sentence1", "sentence2"},
                                                                        {"premise", "hypothesis"},
                                                                        {"question1", "question2"},
                                                                        {"question", "sentence"},
                                                                        {"text", "text_pair"}};
constexpr size_t kSampledColumns = 100;
constexpr size_t kSampledRows = 1000;

// What the first cells of a column are like.
struct ColumnSample {
  bool is_text = false;   // Mostly letters, and not lists.
  bool is_prose = false;  // Also several words a cell, and not a few classes.
  bool has_fractions = false;
  size_t bytes = 0;
};

class ColumnSampler {
 public:
  void Add(std::string_view cell) {
    if (cell.empty()) return;
    ++filled_;
    distinct_.insert(std::hash<std::string_view>()(cell));
    lists_ += cell.starts_with('[') && cell.ends_with(']');
    const std::optional<double> number = ParseFloat64(cell);
    has_fractions_ |= number && std::isfinite(*number) && *number != std::floor(*number);
    bytes_ += cell.size();
    for (const char c : cell) {
      const auto byte = static_cast<uint8_t>(c);
      letters_ += byte >= 0x80 || absl::ascii_isalpha(byte);
      // Scripts that put no spaces between words have characters of three bytes.
      gaps_ += byte == ' ' ? 1 : byte >= 0xE0 ? 0.25 : 0;
    }
  }

  ColumnSample Finish() const {
    const bool is_text = 2 * letters_ > bytes_ && 2 * lists_ < filled_;
    const bool is_prose = is_text && gaps_ >= 1.5 * static_cast<double>(filled_) &&
                          (distinct_.size() > 100 || 2 * distinct_.size() > filled_);
    return {is_text, is_prose, has_fractions_, bytes_};
  }

 private:
  std::set<size_t> distinct_;
  size_t filled_ = 0;
  size_t lists_ = 0;
  size_t letters_ = 0;
  size_t bytes_ = 0;
  double gaps_ = 0;
  bool has_fractions_ = false;
};

// Nothing if one of the columns cannot be read as text. The pass proper reports what is wrong with
// those that it needs.
std::optional<std::vector<ColumnSample>> SampleTogether(const Dataset& dataset,
                                                        const ReadOptions& read,
                                                        std::span<const std::string> names) {
  std::vector<ColumnRequest> requests;
  for (const std::string& name : names) requests.push_back({{name}, ColumnType::kAnyText});
  const auto reader = dataset.Open(std::move(requests), read);
  if (!reader.ok()) return std::nullopt;
  std::vector<ColumnSampler> samplers(names.size());
  for (size_t rows = 0; rows < kSampledRows;) {
    const absl::StatusOr<std::optional<Table>> next = (*reader)->Next();
    if (!next.ok() && rows == 0) return std::nullopt;
    const std::optional<Table> table = next.value_or(std::nullopt);
    if (!table) break;
    if (names.size() > 1 && 2 * table->bad_rows.size() > table->rows) return std::nullopt;
    for (size_t row = 0; row < table->rows && rows < kSampledRows; ++row, ++rows) {
      for (size_t i = 0; i < names.size(); ++i) samplers[i].Add(table->columns[i].texts[row]);
    }
  }
  std::vector<ColumnSample> samples;
  samples.reserve(samplers.size());
  for (const ColumnSampler& sampler : samplers) samples.push_back(sampler.Finish());
  return samples;
}

std::vector<ColumnSample> SampleColumns(const Dataset& dataset, const ReadOptions& read,
                                        std::span<const std::string> names) {
  if (auto samples = SampleTogether(dataset, read, names)) return *std::move(samples);
  if (names.size() <= 1) return std::vector<ColumnSample>(names.size());
  std::vector<ColumnSample> samples = SampleColumns(dataset, read, names.first(names.size() / 2));
  for (const ColumnSample& sample : SampleColumns(dataset, read, names.subspan(names.size() / 2))) {
    samples.push_back(sample);
  }
  return samples;
}

// The name of the column that a reader would find for `wanted`.
std::optional<std::string> Lookup(const Strings& names, std::string_view wanted) {
  const ColumnRequest request{{std::string(wanted)}};
  const absl::StatusOr<SelectedColumns> found = ColumnFinder(names).Select({&request, 1}, {});
  return found.ok() ? std::optional(found->names[0]) : std::nullopt;
}

class ColumnChooser {
 public:
  ColumnChooser(const Dataset& dataset, const ReadOptions& read, Strings names,
                ChosenColumns& chosen)
      : dataset_(dataset), read_(read), names_(std::move(names)), chosen_(chosen) {}

  void ChooseLabel() {
    for (const std::string_view usual : kLabelNames) {
      const std::optional<std::string> name = Lookup(names_, usual);
      if (!name || names_.size() == 1 || IsTaken(*name)) continue;
      if (dataset_.rereadable()) {
        const ColumnSample sample = SampleColumns(dataset_, read_, {&*name, 1})[0];
        if (sample.bytes == 0 || sample.is_prose || sample.has_fractions) continue;
      }
      chosen_.label = name;
      return;
    }
  }

  absl::Status ChooseText() {
    if (!ChooseTextByName() && dataset_.rereadable()) ChooseTextByContent();
    if (!chosen_.text.empty() || names_.empty()) return absl::OkStatus();
    return InvalidArgument(
        "cannot tell which column holds the text, so name it with the option "
        "\"text\"; the columns are ",
        QuoteList(names_));
  }

 private:
  bool IsTaken(const std::string& name) const {
    const auto is_it = [&](const std::string& wanted) { return Lookup(names_, wanted) == name; };
    return std::ranges::any_of(chosen_.text, is_it) || std::ranges::any_of(chosen_.pair, is_it) ||
           (chosen_.label && is_it(*chosen_.label));
  }

  bool ChooseTextByName() {
    for (const auto& [first, second] : kPairNames) {
      const std::optional<std::string> text = Lookup(names_, first);
      const std::optional<std::string> pair = Lookup(names_, second);
      if (!text || !pair || IsTaken(*text) || IsTaken(*pair) || !chosen_.pair.empty()) continue;
      chosen_.text = {*text};
      chosen_.pair = {*pair};
      return true;
    }
    const std::optional<std::string> text = Lookup(names_, names_.size() == 1 ? "1" : "text");
    if (text) chosen_.text = {*text};
    return text.has_value();
  }

  // The columns of prose or, if there are none, the one with the most text.
  void ChooseTextByContent() {
    const auto names = std::span(names_).first(std::min(names_.size(), kSampledColumns));
    const std::vector<ColumnSample> samples = SampleColumns(dataset_, read_, names);
    Strings prose;
    Strings fullest;
    size_t most_bytes = 0;
    for (size_t i = 0; i < names.size(); ++i) {
      if (!samples[i].is_text || IsTaken(names[i])) continue;
      if (samples[i].is_prose) prose.push_back(names[i]);
      if (samples[i].bytes <= most_bytes) continue;
      most_bytes = samples[i].bytes;
      fullest = {names[i]};
    }
    chosen_.text = prose.empty() ? fullest : prose;
  }

  const Dataset& dataset_;
  const ReadOptions& read_;
  const Strings names_;
  ChosenColumns& chosen_;
};

}  // namespace

absl::StatusOr<ChosenColumns> ChooseColumns(const Dataset& dataset, const ReadOptions& read,
                                            const FindingsOptions& options) {
  ChosenColumns chosen{options.text, options.pair, options.label};
  if (options.label == "") chosen.label.reset();
  const bool is_pipe = !dataset.rereadable() && !dataset.paths().empty();
  if (is_pipe || (!options.text.empty() && options.label)) return chosen;
  TEXTMILL_ASSIGN_OR_RETURN(Strings names, dataset.ColumnNames(read));
  ColumnChooser chooser(dataset, read, std::move(names), chosen);
  if (!options.label) chooser.ChooseLabel();
  if (options.text.empty()) TEXTMILL_RETURN_IF_ERROR(chooser.ChooseText());
  return chosen;
}

}  // namespace textmill::findings
