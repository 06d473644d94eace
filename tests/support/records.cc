#include "support/records.h"

#include <zlib.h>

#include <cstdlib>
#include <sstream>

#include "support/testing.h"

namespace textmill {

std::string ReadUnzipped(const std::string& path) {
  gzFile file = gzopen(path.c_str(), "rb");
  if (file == nullptr) throw std::runtime_error("cannot open " + path);
  std::string content;
  char chunk[1 << 16];
  int size = 0;
  while ((size = gzread(file, chunk, sizeof(chunk))) > 0) content.append(chunk, size);
  if (gzclose(file) != Z_OK || size < 0) throw std::runtime_error("cannot read " + path);
  return content;
}

size_t ForEachRecord(const std::string& path, const std::function<void(Json)>& visit) {
  std::istringstream lines(ReadUnzipped(path));
  simdjson::dom::parser parser;
  size_t count = 0;
  for (std::string line; std::getline(lines, line);) {
    SCOPED_TRACE(Concat(path, ":", ++count));
    visit(Must(ParseJsonObject(parser, line)));
  }
  return count;
}

std::string Sha256(std::string_view bytes) {
  const TempDir folder;
  const std::string command =
      Concat("sha256sum <'", folder.Write("in", bytes), "' >'", folder.Path("sum"), "'");
  // NOLINTNEXTLINE(bugprone-command-processor)
  if (std::system(command.c_str()) != 0) throw std::runtime_error("cannot run " + command);
  return ReadWholeFile(folder.Path("sum")).substr(0, 64);
}

}  // namespace textmill
