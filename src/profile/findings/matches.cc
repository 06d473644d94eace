#include "profile/findings/matches.h"

#include "core/status.h"

namespace textmill::findings {

void Matches::PrefetchAhead(std::span<const RowFacts> facts, size_t row) const {
  constexpr size_t kRowsAhead = 16;
  if (row + kRowsAhead < facts.size()) index_.Prefetch(facts[row + kRowsAhead].*key_);
}

void Matches::Add(const Rows& rows, std::span<const RowFacts> facts,
                  std::span<const uint32_t> labels, const Strings& classes) {
  for (const size_t row : rows.good) {
    PrefetchAhead(facts, row);
    if (facts[row].empty) continue;
    TextGroup& group = index_.FindOrAdd(facts[row].*key_);
    const auto number = static_cast<uint32_t>(rows.Number(row));
    if (++group.rows == 1) {
      group.first_row = number;
    } else {
      ++duplicates_.count;
    }
    if (group.rows == 2) {
      ++repeated_texts_;
      if (duplicates_.wants_example()) {
        duplicates_.AddExample(BeginExample(rows, row).Member("same_as", group.first_row));
      }
    }

    const uint32_t label = labels.empty() ? kNoLabel : labels[row];
    if (group.has_other_label) {
      ++conflicts_.count;
    } else if (group.label == kNoLabel) {
      group.label = label;
      group.label_row = number;
    } else if (label != kNoLabel && label != group.label) {
      group.has_other_label = true;
      ++conflicting_texts_;
      conflicts_.count += group.rows;
      if (!conflicts_.wants_example()) continue;
      conflicts_.AddExample(BeginExample(rows, row)
                                .Member("same_as", group.label_row)
                                .Member("other_label", Excerpt(classes[group.label])));
    }
  }
}

void Matches::Compare(const Rows& rows, std::span<const RowFacts> facts) {
  for (const size_t row : rows.good) {
    PrefetchAhead(facts, row);
    TextGroup* const group = index_.Find(facts[row].*key_);
    if (group == nullptr) continue;
    ++leakage_.count;
    if (!group->is_in_other_split) shared_dataset_rows_ += group->rows;
    group->is_in_other_split = true;
    if (leakage_.wants_example()) {
      leakage_.AddExample(BeginExample(rows, row).Member("dataset_row", group->first_row));
    }
  }
}

void Matches::WriteDuplicates(JsonWriter& json, int64_t rows) const {
  duplicates_.End(duplicates_.Begin(json, Concat(prefix_, "duplicates"), rows)
                      .Member("texts", repeated_texts_));
}

void Matches::WriteConflicts(JsonWriter& json, int64_t rows) const {
  conflicts_.End(conflicts_.Begin(json, Concat(prefix_, "label_conflicts"), rows)
                     .Member("texts", conflicting_texts_));
}

void Matches::WriteLeakage(JsonWriter& json, int64_t other_rows) const {
  leakage_.End(leakage_.Begin(json, Concat(prefix_, "leakage"), other_rows)
                   .Member("dataset_rows", shared_dataset_rows_));
}

}  // namespace textmill::findings
