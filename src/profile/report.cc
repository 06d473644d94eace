// Writes Statistics as the JSON of a report.
#include <algorithm>
#include <filesystem>
#include <map>

#include "core/json_writer.h"
#include "core/status.h"
#include "core/thread_pool.h"
#include "profile/number_report.h"
#include "profile/statistics.h"

namespace textmill::tally {
namespace {

// Ten ranges at most from the shortest length on, and one for the longest.
void WriteLengthRanges(const LengthTally& lengths, JsonWriter& json) {
  const std::vector<LengthTally::Entry> entries = lengths.Entries();
  json.BeginObject();
  if (entries.size() == 1) json.Member(Concat(entries[0].length), entries[0].count);
  if (entries.size() > 1) {
    const auto [longest, longest_count] = entries.back();
    const uint64_t width = (longest - entries[0].length + 9) / 10;
    auto entry = entries.begin();
    for (uint64_t from = entries[0].length; from < longest; from += width) {
      const uint64_t to = std::min(from + width, longest);
      uint64_t count = 0;
      for (; entry->length < to; ++entry) count += entry->count;
      json.Member(Concat(from, '-', to), count);
    }
    json.Member(Concat(longest, '-', longest), longest_count);
  }
  json.EndObject();
}

// A column may have cells of one type both from delimited files and from others.
template <class Tally>
const Tally* Joined(const Tally* delimited, const Tally* typed, Tally& storage) {
  if (delimited == nullptr || typed == nullptr) return delimited != nullptr ? delimited : typed;
  storage.Merge(*delimited);
  storage.Merge(*typed);
  return &storage;
}

class ColumnReport {
 public:
  ColumnReport(const Column& column, bool histograms) : column_(column), histograms_(histograms) {
    const CellTally* cells = column.cells.get();
    numbers_ = Joined(cells ? cells->numbers() : nullptr, column.numbers.get(), joined_numbers_);
    texts_ = Joined(cells ? cells->texts() : nullptr, column.texts.get(), joined_texts_);
    bools_ = Joined(cells ? cells->bools() : nullptr, &column.bools, joined_bools_);
    if (texts_ != nullptr && texts_->Cells() == 0) texts_ = nullptr;
  }

  // The types that occur, with their cells.
  std::vector<std::pair<std::string_view, uint64_t>> Types() const {
    const NumberTally* decimals = column_.decimals.get();
    std::vector<std::pair<std::string_view, uint64_t>> types = {
        {NumberType(), numbers_ ? numbers_->finite() + numbers_->infinite() : 0},
        {"str", texts_ ? texts_->Cells() : 0},
        {"list", column_.list_lengths.Cells()},
        {"bool", bools_->Cells()},
        {"dict", column_.counted[Column::kDict]},
        {"bytes", column_.byte_lengths.Cells()},
        {"decimal", decimals ? decimals->finite() : 0},
        {"date", column_.counted[Column::kDate]},
        {"time", column_.counted[Column::kTime]},
        {"timestamp", column_.counted[Column::kTimestamp]},
        {"duration", column_.counted[Column::kDuration]}};
    std::erase_if(types, [](const auto& type) { return type.second == 0; });
    return types;
  }

  // `slots` counts the cells with the missing ones.
  void Write(uint64_t slots, JsonWriter& json) {
    json.BeginObject().Key("cell_types").BeginObject();
    for (const auto& [type, count] : Types()) {
      json.Member(type, count);
      slots -= count;
    }
    json.EndObject();
    WriteLengthsAndCategories(json);
    json.Key("cell_stats").BeginObject();
    WriteStats(NumberType(), numbers_, json);
    WriteStats("decimal", column_.decimals.get(), json);
    json.EndObject().Member("cell_missing", slots);
    if (!histogram_.empty()) json.Key("histogram").Raw(histogram_);
    if (numbers_ && numbers_->infinite() != 0) json.Member("infinite", numbers_->infinite());
    if (bools_->Cells() != 0) {
      json.Key("bool_counts").BeginObject();
      json.Member("false", bools_->counts[0]).Member("true", bools_->counts[1]).EndObject();
    }
    if (texts_ != nullptr) WriteStrings(json);
    if (const std::string hint = column_.cells ? Hint(*column_.cells) : ""; !hint.empty()) {
      json.Member("hint", hint);
    }
    WriteErrorBounds(json);
    WriteNested(json);
    json.EndObject();
  }

 private:
  std::string_view NumberType() const {
    return numbers_ && numbers_->has_floats() ? "float" : "int";
  }

  void WriteLengthsAndCategories(JsonWriter& json) const {
    std::vector<std::pair<std::string_view, const LengthTally*>> measured;
    if (texts_ != nullptr) measured.emplace_back("str", &texts_->lengths());
    if (column_.list_lengths.Cells() != 0) measured.emplace_back("list", &column_.list_lengths);
    if (column_.byte_lengths.Cells() != 0) measured.emplace_back("bytes", &column_.byte_lengths);
    json.Key("cell_length_ranges").BeginObject();
    for (const auto& [type, lengths] : measured) WriteLengthRanges(*lengths, json.Key(type));
    json.EndObject().Key("cell_categories").BeginObject();
    for (const auto& [type, lengths] : measured) {
      if (type == "str" && texts_->categorical()) {
        json.Member(type, Concat(texts_->classes().size(), " class(es)"));
      } else {
        json.Key(type).Raw("{}");
      }
    }
    json.EndObject();
  }

  void WriteStats(std::string_view type, const NumberTally* numbers, JsonWriter& json) {
    if (numbers == nullptr || numbers->finite() == 0) return;
    NumberReport report = NumberReport::Of(*numbers, histograms_ && histogram_.empty());
    json.Key(type).Raw(report.stats);
    histogram_ += report.histogram;
    has_total_ |= report.has_total;
    NoteError("percentiles", report.percentile_error);
    NoteError("histogram", report.histogram_error);
  }

  void WriteStrings(JsonWriter& json) {
    if (texts_->categorical()) {
      std::map<std::string_view, uint64_t> sorted;
      for (const TextTally::Class& each : texts_->classes()) sorted[each.text] = each.count;
      json.Key("class_counts").BeginObject();
      for (const auto& [text, count] : sorted) json.Member(text, count);
      json.EndObject().Member("distinct_strings", sorted.size());
    } else {
      json.Member("distinct_strings", std::min(texts_->distinct().count(), texts_->Cells()));
      NoteError("distinct_strings", texts_->distinct().error_bound());
    }
    if (column_.cells == nullptr) return;
    if (column_.cells->na_words() != 0) json.Member("na_words", column_.cells->na_words());
  }

  // What suggests that a delimited file is not read as it was meant.
  std::string Hint(const CellTally& cells) const {
    if (cells.has_number_for_name() && cells.numbers() != nullptr) {
      return "the name is a number like the cells; if the file has no header, turn header off";
    }
    if (has_total_) {
      return "the largest number is the sum of the others; if that is a row of totals, remove it";
    }
    if (cells.has_decimal_commas()) {
      return "if these are numbers with a decimal comma, set decimal_comma";
    }
    const CellTally::Strays* strays = cells.strays();
    if (strays == nullptr) return {};
    return Concat("these are numbers but for ",
                  strays->count == 1 ? "" : Concat(strays->count, " cells such as "),
                  Quote(strays->least),
                  "; look for a second header row, a row of units or totals, or a mark for "
                  "missing values");
  }

  void NoteError(std::string_view statistic, double bound) {
    if (bound > 0) errors_[statistic] = std::max(errors_[statistic], bound);
  }

  void WriteErrorBounds(JsonWriter& json) const {
    if (errors_.empty()) return;
    json.Key("estimated").BeginObject();
    for (const auto& [statistic, bound] : errors_) json.Member(statistic, bound);
    json.EndObject();
  }

  void WriteNested(JsonWriter& json) const {
    if (column_.items != nullptr && column_.list_lengths.Cells() != 0) {
      ColumnReport(*column_.items, histograms_)
          .Write(column_.list_lengths.TotalLength(), json.Key("items"));
    }
    if (column_.counted[Column::kDict] == 0) return;
    json.Key("fields").BeginObject();
    for (size_t i = 0; i < column_.fields.size(); ++i) {
      ColumnReport(column_.fields[i], histograms_)
          .Write(column_.counted[Column::kDict], json.Key(column_.fields[i].name));
    }
    json.EndObject();
  }

  const Column& column_;
  bool histograms_;
  const NumberTally* numbers_;
  const TextTally* texts_;
  const BoolTally* bools_;
  NumberTally joined_numbers_;
  TextTally joined_texts_;
  BoolTally joined_bools_;
  std::string histogram_;
  bool has_total_ = false;
  std::map<std::string_view, double> errors_;
};

// Sorted, and without the folders that all of them share.
Strings RelativeNames(const Strings& paths) {
  Strings names;
  for (const std::string& path : paths)
    names.push_back(std::filesystem::path(path).lexically_normal());
  if (names.empty()) return names;
  std::ranges::sort(names);
  const auto differing = std::ranges::mismatch(names.front(), names.back()).in1;
  const size_t shared = std::string_view(names.front().begin(), differing).rfind('/') + 1;
  for (std::string& name : names) name.erase(0, shared);
  return names;
}

}  // namespace

std::string ReportOf(const Statistics& statistics, std::string_view findings, size_t histograms,
                     size_t threads) {
  Strings reports(statistics.columns.size());
  ParallelFor(threads, reports.size(), [&](size_t i, size_t) {
    const Column& column = statistics.columns[i];
    ColumnReport report(column, i < histograms);
    // With neither a name nor a value, it is only a delimiter at the end of each row.
    if (column.unnamed != 0 && column.cells != nullptr && report.Types().empty()) {
      return absl::OkStatus();
    }
    JsonWriter json;
    report.Write(statistics.rows, json);
    reports[i] = json.Finish();
    return absl::OkStatus();
  }).IgnoreError();

  JsonWriter json;
  json.BeginObject().Member("filenames", RelativeNames(statistics.paths));
  json.Key("column_info").BeginObject();
  for (size_t i = 0; i < reports.size(); ++i) {
    if (!reports[i].empty())
      json.Key(statistics.columns[i].name).Raw(std::exchange(reports[i], {}));
  }
  json.EndObject().Member("number_of_items", statistics.rows);
  if (statistics.rows_bad != 0) json.Member("rows_bad", statistics.rows_bad);
  if (statistics.rows_repaired != 0) json.Member("rows_repaired", statistics.rows_repaired);
  if (!findings.empty()) json.Key("findings").Raw(findings);
  return json.EndObject().Finish();
}

}  // namespace textmill::tally
