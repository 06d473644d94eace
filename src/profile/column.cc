#include "profile/column.h"

#include <unordered_set>

#include "core/status.h"
#include "dataset/columns.h"

namespace textmill::tally {
namespace {

template <class T>
void MergePart(std::unique_ptr<T>& into, const std::unique_ptr<T>& from) {
  if (from != nullptr) Made(into).Merge(*from);
}

void VisitNested(Column& column, absl::FunctionRef<void(Column&)> visit) {
  visit(column);
  if (column.items != nullptr) VisitNested(*column.items, visit);
  column.fields.ForEach(visit);
}

Strings MadeUnique(std::span<const std::string> names) {
  std::unordered_set<std::string> taken(names.begin(), names.end());
  std::unordered_map<std::string, size_t> repeats;
  Strings unique;
  for (const std::string& given : names) {
    const std::string base = given.empty() ? Concat("Unnamed: ", unique.size()) : given;
    std::string name = base;
    if (given.empty() ? !taken.insert(name).second : !repeats.emplace(name, 0).second) {
      do {
        name = Concat(base, '.', ++repeats[base]);
      } while (!taken.insert(name).second);
    }
    unique.push_back(std::move(name));
  }
  return unique;
}

}  // namespace

size_t Fields::IndexOf(std::string_view name) {
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  Column& column = *columns_.emplace_back(std::make_unique<Column>());
  column.name = name;
  return by_name_[column.name] = columns_.size() - 1;
}

std::vector<Column*> Fields::Match(std::span<const std::string> names,
                                   const std::vector<bool>& any_case) {
  const std::unordered_set<std::string_view> exact(names.begin(), names.end());
  std::unordered_map<std::u32string, Column*> unclaimed;
  for (const std::unique_ptr<Column>& column : columns_) {
    if (column->cells == nullptr || exact.contains(column->name)) continue;
    unclaimed.emplace(FoldedName(column->name), column.get());
  }
  std::vector<Column*> matched;
  for (size_t i = 0; i < names.size(); ++i) {
    const bool look = any_case[i] && !unclaimed.empty() && !by_name_.contains(names[i]);
    const auto alike = look ? unclaimed.find(FoldedName(names[i])) : unclaimed.end();
    matched.push_back(alike != unclaimed.end() ? alike->second : &(*this)[IndexOf(names[i])]);
    if (alike != unclaimed.end()) unclaimed.erase(alike);
  }
  return matched;
}

std::vector<Column*> Fields::ForHeader(std::span<const std::string> names, bool any_case) {
  std::vector<Column*> matched = Match(MadeUnique(names), std::vector(names.size(), any_case));
  for (size_t i = 0; i < names.size(); ++i) matched[i]->unnamed |= names[i].empty();
  return matched;
}

void Fields::Merge(const Fields& other) {
  Strings names;
  std::vector<bool> any_case;
  for (const std::unique_ptr<Column>& column : other.columns_) {
    names.push_back(column->name);
    any_case.push_back(column->cells != nullptr);
  }
  const std::vector<Column*> matched = Match(names, any_case);
  for (size_t i = 0; i < matched.size(); ++i) matched[i]->Merge(other[i]);
}

void Fields::ForEach(absl::FunctionRef<void(Column&)> visit) const {
  for (const std::unique_ptr<Column>& column : columns_) VisitNested(*column, visit);
}

void Fields::Transfer(Archive& archive, int depth) {
  const size_t count = archive.Count(size(), sizeof(Column::counted));
  for (size_t i = 0; i < count && archive.ok(); ++i) {
    std::string name = archive.loading() ? "" : columns_[i]->name;
    archive.Items(name);
    archive.Require(IndexOf(name) == i);
    if (archive.ok()) columns_[i]->Transfer(archive, depth);
  }
}

void Column::Merge(const Column& other) {
  unnamed |= other.unnamed;
  MergePart(cells, other.cells);
  MergePart(numbers, other.numbers);
  MergePart(decimals, other.decimals);
  MergePart(texts, other.texts);
  MergePart(items, other.items);
  bools.Merge(other.bools);
  byte_lengths.Merge(other.byte_lengths);
  list_lengths.Merge(other.list_lengths);
  for (size_t type = 0; type < kCountedTypes; ++type) counted[type] += other.counted[type];
  fields.Merge(other.fields);
}

void Column::Flush() {
  if (cells) cells->Flush();
  if (numbers) numbers->Flush();
  if (decimals) decimals->Flush();
  if (texts) texts->Flush();
}

void Column::Limit(Share share) {
  if (cells) cells->Limit(share);
  if (numbers) numbers->Limit(share);
  if (decimals) decimals->Limit(share);
  if (texts) texts->Limit(share);
}

void Column::Transfer(Archive& archive, int depth) {
  archive.Require(depth <= kMostDepth);
  archive.Values(unnamed, bools.counts, counted);
  archive.Part(cells);
  archive.Part(numbers);
  archive.Part(decimals);
  archive.Part(texts);
  byte_lengths.Transfer(archive);
  list_lengths.Transfer(archive);
  archive.Part(items, depth + 1);
  fields.Transfer(archive, depth + 1);
}

}  // namespace textmill::tally
