#include "batch/npy.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/short_format.h"
#include "core/status.h"

namespace textmill {
namespace {

static_assert(std::endian::native == std::endian::little);

// What numpy.save() takes for any array of one dimension, so the header can be written last.
constexpr int64_t kHeaderBytes = 128;

constexpr std::string_view kNpyMagic = "\x93NUMPY";

std::string_view TypeCode(DType dtype) {
  constexpr const char* kCodes[] = {"|u1", "|u1", "<i4", "<i8", "<f4", "<f8", "|i1", "<i2"};
  return kCodes[static_cast<size_t>(dtype)];
}

std::string Header(DType dtype, int64_t size) {
  constexpr char kDictionaryBytes = kHeaderBytes - kNpyMagic.size() - 4;
  std::string header =
      Concat(kNpyMagic, '\1', '\0', kDictionaryBytes, '\0', "{'descr': '", TypeCode(dtype),
             "', 'fortran_order': False, 'shape': (", size, ",), }");
  header.resize(kHeaderBytes - 1, ' ');
  return header + '\n';
}

// Where the values start, from a file's first bytes. Zero if it is of no version that is known.
int64_t StartOfValues(std::string_view start) {
  const uint8_t version = start[kNpyMagic.size()];
  if (!start.starts_with(kNpyMagic) || version < 1 || version > 3) return 0;
  const size_t width = version == 1 ? 2 : 4;
  uint32_t dictionary_bytes = 0;
  std::memcpy(&dictionary_bytes, &start[kNpyMagic.size() + 2], width);
  return static_cast<int64_t>(kNpyMagic.size() + 2 + width + dictionary_bytes);
}

// Writers may order, space and quote the entries as they please.
bool Describes(std::string header, DType dtype, int64_t size) {
  std::erase(header, ' ');
  std::ranges::replace(header, '"', '\'');
  return header.contains(Concat("'descr':'", TypeCode(dtype), "'")) &&
         header.contains(Concat("'shape':(", size, ",)"));
}

}  // namespace

std::string NpyFileName(std::string_view name) {
  std::string file;
  for (const char c : name) {
    if (absl::ascii_isalnum(c) || c == '_' || c == '-' || (c & 0x80) != 0) {
      file += c;
    } else {
      file += ShortFormat("%%%02X", c);
    }
  }
  return file + ".npy";
}

absl::StatusOr<StoredArray> CreateNpy(const std::string& path, DType dtype) {
  TEXTMILL_ASSIGN_OR_RETURN(File file, File::Create(path));
  return StoredArray::InFile(dtype, std::move(file), kHeaderBytes, 0);
}

absl::Status FinishNpy(const StoredArray& array) {
  TEXTMILL_RETURN_IF_ERROR(array.file().WriteAt(0, Header(array.dtype(), array.size())));
  return array.file().Sync();
}

absl::StatusOr<StoredArray> OpenNpy(const std::string& path, DType dtype) {
  TEXTMILL_ASSIGN_OR_RETURN(File file, File::OpenToRead(path));
  constexpr int64_t kLongestHeader = 1 << 16;
  absl::Status damaged =
      At(path, absl::DataLossError("the file is damaged: its header gives another type or size"));
  std::string header(kNpyMagic.size() + 6, '\0');
  TEXTMILL_RETURN_IF_ERROR(file.ReadAt(0, header));
  const int64_t start = StartOfValues(header);
  const auto width = static_cast<int64_t>(SizeOf(dtype));
  if (start > kLongestHeader || start % width != 0) return damaged;
  header.resize(start);
  TEXTMILL_RETURN_IF_ERROR(file.ReadAt(0, header));
  const int64_t bytes = file.RegularSize().value_or(start) - start;
  if (bytes % width != 0 || !Describes(std::move(header), dtype, bytes / width)) return damaged;
  return StoredArray::InFile(dtype, std::move(file), start, bytes / width);
}

}  // namespace textmill
