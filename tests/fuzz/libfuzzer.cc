// Runs the target that $TEXTMILL_FUZZ_TARGET names, or else lists the targets. If
// $TEXTMILL_FUZZ_SEEDS names a folder, it first writes the seeds there, and beside it a .dict file.
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "absl/strings/str_format.h"
#include "core/status.h"
#include "fuzz/target.h"

namespace {

textmill::FuzzTarget chosen;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  const char* name = std::getenv("TEXTMILL_FUZZ_TARGET");
  for (const textmill::FuzzTarget& target : textmill::FuzzTargets()) {
    if (name == nullptr) std::cout << target.name << '\n';
    if (name != nullptr && target.name == name) chosen = target;
  }
  if (chosen.job == nullptr) std::exit(name == nullptr ? 0 : 2);
  if (const char* folder = std::getenv("TEXTMILL_FUZZ_SEEDS")) {
    int number = 0;
    for (const std::string& seed : chosen.seeds()) {
      std::ofstream(textmill::Concat(folder, "/seed-", number++), std::ios::binary) << seed;
    }
    std::ofstream dictionary(textmill::Concat(folder, ".dict"));
    for (const std::string& word : chosen.words) {
      dictionary << '"';
      for (const char byte : word) dictionary << absl::StrFormat("\\x%02X", byte & 0xFF);
      dictionary << "\"\n";
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen.Run({reinterpret_cast<const char*>(data), size});
  return 0;
}
