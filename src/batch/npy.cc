#include "batch/npy.h"

#include <bit>
#include <utility>

#include "absl/strings/ascii.h"
#include "core/short_format.h"
#include "core/status.h"

namespace textmill {
namespace {

static_assert(std::endian::native == std::endian::little);

// What numpy.save() takes for any array of one dimension, so the header can be written last.
constexpr int64_t kHeaderBytes = 128;

std::string Header(DType dtype, int64_t size) {
  constexpr const char* kTypeCodes[] = {"|u1", "|u1", "<i4", "<i8", "<f4", "<f8", "|i1", "<i2"};
  constexpr std::string_view kMagicAndVersion("\x93NUMPY\x01\x00", 8);
  constexpr char kDictionaryBytes = kHeaderBytes - kMagicAndVersion.size() - 2;
  std::string header = Concat(kMagicAndVersion, kDictionaryBytes, '\0', "{'descr': '",
                              kTypeCodes[static_cast<size_t>(dtype)],
                              "', 'fortran_order': False, 'shape': (", size, ",), }");
  header.resize(kHeaderBytes - 1, ' ');
  return header + '\n';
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
  std::string header(kHeaderBytes, '\0');
  TEXTMILL_RETURN_IF_ERROR(file.ReadAt(0, header));
  const int64_t bytes = file.RegularSize().value_or(kHeaderBytes) - kHeaderBytes;
  const auto width = static_cast<int64_t>(SizeOf(dtype));
  if (bytes % width != 0 || header != Header(dtype, bytes / width)) {
    return At(path,
              absl::DataLossError("the file is damaged: its header gives another type or size"));
  }
  return StoredArray::InFile(dtype, std::move(file), kHeaderBytes, bytes / width);
}

}  // namespace textmill
