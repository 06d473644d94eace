#include "profile/statistics.h"

#include <xxhash.h>

#include <algorithm>

#include "core/status.h"

namespace textmill::tally {
namespace {

// A saved profile is kFileStart, this as four bytes, the content, and a checksum of all before it.
constexpr uint32_t kFormatVersion = 1;

void TransferContent(Statistics& statistics, Archive& archive) {
  const size_t paths = archive.Count(statistics.paths.size(), sizeof(uint64_t));
  if (archive.loading()) statistics.paths.resize(paths);
  for (std::string& path : statistics.paths) archive.Items(path);
  archive.Values(statistics.rows, statistics.rows_bad, statistics.rows_repaired,
                 statistics.memory_budget);
  statistics.columns.Transfer(archive, 0);
}

}  // namespace

std::string Statistics::ToBytes() const {
  Archive archive = Archive::ToSave(std::string(kFileStart));
  uint32_t version = kFormatVersion;
  archive.Values(version);
  TransferContent(const_cast<Statistics&>(*this), archive);
  std::string bytes = archive.Finish();
  const uint64_t checksum = XXH3_64bits(bytes.data(), bytes.size());
  bytes.append(reinterpret_cast<const char*>(&checksum), sizeof(checksum));
  return bytes;
}

absl::StatusOr<Statistics> Statistics::FromBytes(std::string_view bytes) {
  if (!bytes.starts_with(kFileStart)) return InvalidArgument("this is not a saved profile");
  absl::Status damaged = absl::DataLossError("the saved profile is cut short or damaged");
  uint32_t version = 0;
  uint64_t checksum = 0;
  if (bytes.size() < kFileStart.size() + sizeof(version) + sizeof(checksum)) return damaged;
  const std::string_view summed = bytes.substr(0, bytes.size() - sizeof(checksum));
  Archive::ToLoad(bytes.substr(summed.size())).Values(checksum);
  Archive archive = Archive::ToLoad(summed.substr(kFileStart.size()));
  archive.Values(version);
  if (version != kFormatVersion) {
    return InvalidArgument("the saved profile has format version ", version,
                           ", and this textmill reads version ", kFormatVersion);
  }
  if (checksum != XXH3_64bits(summed.data(), summed.size())) return damaged;
  Statistics statistics;
  TransferContent(statistics, archive);
  if (!archive.ok() || !archive.at_end()) return damaged;
  return statistics;
}

absl::Status Statistics::TooManyColumns() {
  return InvalidArgument("a profile can have at most ", kMostColumns,
                         " columns, counting each nested field and each distinct JSON key");
}

absl::Status Statistics::Merge(const Statistics& other) {
  paths.insert(paths.end(), other.paths.begin(), other.paths.end());
  rows += other.rows;
  rows_bad += other.rows_bad;
  rows_repaired += other.rows_repaired;
  memory_budget = std::min(memory_budget, other.memory_budget);
  columns.Merge(other.columns);
  return KeepToBudget() > kMostColumns ? TooManyColumns() : absl::OkStatus();
}

size_t Statistics::KeepToBudget() {
  size_t count = 0;
  columns.ForEach([&](Column&) { ++count; });
  columns.ForEach([&](Column& column) { column.Limit({memory_budget / count}); });
  return count;
}

}  // namespace textmill::tally
