#include "charlm/torch_file.h"

#include <zlib.h>

#include <algorithm>
#include <map>

#include "core/status.h"

namespace textmill::charlm {
namespace {

constexpr std::string_view kZipEntry = "PK\3\4";
constexpr std::string_view kZipListing = "PK\1\2";
constexpr std::string_view kZipEnd = "PK\5\6";
constexpr std::string_view kZip64End = "PK\6\6";
constexpr std::string_view kZip64Locator = "PK\6\7";
constexpr uint64_t kLegacyMagicLowBits = 0xA86A20F9469CFC6C;

absl::Status DamagedZip(uint64_t offset) {
  return absl::DataLossError(Concat("byte ", offset, ": the zip archive is truncated or damaged"));
}

// Five pickles, of which the fourth is the object and the fifth lists the storages that follow.
absl::StatusOr<Pickle> ReadLegacy(const StoredBytes& stored) {
  ByteCursor cursor(stored);
  for (int header = 0; header < 3; ++header) {
    TEXTMILL_ASSIGN_OR_RETURN(const Pickle part, Pickle::Read(cursor));
    if (header == 0 && static_cast<uint64_t>(part.Number(part.root())) != kLegacyMagicLowBits) {
      return InvalidArgument("this pickle was not written by torch.save");
    }
  }
  TEXTMILL_ASSIGN_OR_RETURN(Pickle object, Pickle::Read(cursor));
  TEXTMILL_ASSIGN_OR_RETURN(const Pickle keys, Pickle::Read(cursor));
  std::map<std::string_view, size_t> widths;
  for (const auto [key, width] : object.storages()) widths[object.Text(key)] = width;
  for (const Pickle::Ref key : keys.Items(keys.root())) {
    const auto width = widths.find(keys.Text(key));
    if (width == widths.end()) {
      return absl::DataLossError(Concat("byte ", cursor.offset(), ": no tensor has this storage"));
    }
    TEXTMILL_ASSIGN_OR_RETURN(const uint64_t count, cursor.TakeNumber(8));
    TEXTMILL_RETURN_IF_ERROR(cursor.Skip(std::min(count, cursor.left() + 1) * width->second));
  }
  return object;
}

// The fixed part of the zip record at `offset`, which `cursor` must not have passed.
absl::StatusOr<std::string_view> ZipRecord(ByteCursor& cursor, uint64_t offset,
                                           std::string_view signature, size_t size) {
  TEXTMILL_RETURN_IF_ERROR(cursor.Skip(offset - cursor.offset()));
  TEXTMILL_ASSIGN_OR_RETURN(const std::string_view record, cursor.Take(size));
  if (!record.starts_with(signature)) return DamagedZip(offset);
  return record;
}

absl::StatusOr<uint64_t> OffsetOfListing(const StoredBytes& stored) {
  constexpr size_t kEndBytes = 22, kLocatorBytes = 20, kLongestComment = 65535;
  ByteCursor cursor(stored);
  const uint64_t size = cursor.left();
  const uint64_t tail_size = std::min<uint64_t>(size, kLocatorBytes + kEndBytes + kLongestComment);
  TEXTMILL_RETURN_IF_ERROR(cursor.Skip(size - tail_size));
  TEXTMILL_ASSIGN_OR_RETURN(const std::string_view tail, cursor.Take(tail_size));
  const size_t end = tail.rfind(kZipEnd);
  if (end == std::string_view::npos || tail.size() - end < kEndBytes) return DamagedZip(size);
  if (end < kLocatorBytes || !tail.substr(end - kLocatorBytes).starts_with(kZip64Locator)) {
    return LittleEndian(tail.substr(end + 16, 4));
  }
  ByteCursor wide(stored);
  TEXTMILL_ASSIGN_OR_RETURN(const std::string_view record,
                            ZipRecord(wide, LittleEndian(tail.substr(end - 12, 8)), kZip64End, 56));
  return LittleEndian(record.substr(48, 8));
}

struct ZipEntry {
  uint64_t method, checksum, size, offset;
};

absl::StatusOr<ZipEntry> FindPickleEntry(const StoredBytes& stored) {
  TEXTMILL_ASSIGN_OR_RETURN(uint64_t offset, OffsetOfListing(stored));
  for (ByteCursor cursor(stored);;) {
    const absl::StatusOr<std::string_view> record = ZipRecord(cursor, offset, kZipListing, 46);
    if (!record.ok()) {
      return InvalidArgument(
          "byte ", offset,
          ": the zip archive lists no data.pkl, so it is damaged or not PyTorch's");
    }
    const auto field = [&](size_t at, size_t width) {
      return LittleEndian(record->substr(at, width));
    };
    const ZipEntry entry{field(10, 2), field(16, 4), field(24, 4), field(42, 4)};
    offset += 46 + field(28, 2) + field(30, 2) + field(32, 2);
    TEXTMILL_ASSIGN_OR_RETURN(const std::string_view name, cursor.Take(field(28, 2)));
    if (name.substr(name.find('/') + 1) == "data.pkl") return entry;
  }
}

absl::Status CheckChecksum(ByteCursor cursor, uint64_t checksum) {
  const uint64_t start = cursor.offset();
  uLong found = 0;
  while (cursor.left() != 0) {
    TEXTMILL_ASSIGN_OR_RETURN(const std::string_view bytes,
                              cursor.Take(std::min<uint64_t>(cursor.left(), 1 << 16)));
    found = crc32(found, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  }
  // PyTorch writes 0 if it is told to compute none.
  return checksum == 0 || found == checksum ? absl::OkStatus() : DamagedZip(start);
}

absl::StatusOr<Pickle> ReadZip(const StoredBytes& stored) {
  TEXTMILL_ASSIGN_OR_RETURN(const ZipEntry entry, FindPickleEntry(stored));
  if (entry.method != 0) {
    return absl::UnimplementedError("data.pkl is compressed, which torch.save never does");
  }
  ByteCursor cursor(stored);
  TEXTMILL_ASSIGN_OR_RETURN(const std::string_view head,
                            ZipRecord(cursor, entry.offset, kZipEntry, 30));
  TEXTMILL_RETURN_IF_ERROR(
      cursor.Skip(LittleEndian(head.substr(26, 2)) + LittleEndian(head.substr(28, 2))));
  TEXTMILL_RETURN_IF_ERROR(cursor.EndAfter(entry.size));
  TEXTMILL_RETURN_IF_ERROR(CheckChecksum(cursor, entry.checksum));
  return Pickle::Read(cursor);
}

}  // namespace

bool StartsAsTorchFile(std::string_view head) {
  return head.starts_with(kZipEntry) || head.starts_with('\x80');
}

absl::StatusOr<Pickle> ReadTorchObject(const StoredBytes& stored) {
  TEXTMILL_ASSIGN_OR_RETURN(const uint64_t first, ByteCursor(stored).TakeNumber(1));
  return first == 'P' ? ReadZip(stored) : ReadLegacy(stored);
}

}  // namespace textmill::charlm
