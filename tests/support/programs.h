// Runs the programs of this build.
#ifndef TEXTMILL_TESTS_SUPPORT_PROGRAMS_H_
#define TEXTMILL_TESTS_SUPPORT_PROGRAMS_H_

#include <sys/types.h>

#include <string>
#include <string_view>

#include "support/testing.h"

namespace textmill {

struct Outcome {
  int status;  // 128 and the signal's number, if one ended it.
  std::string out;
  std::string err;
};

// A shell script that runs in `folder`, with this build's programs first on its PATH.
class Script {
 public:
  enum Output { kPipe, kTerminal };  // A terminal gets standard error too.

  Script(const TempDir& folder, std::string_view script, Output output = kPipe);
  Script(const Script&) = delete;
  ~Script();

  void Send(std::string_view input) const;
  // Throws if no line comes within a minute.
  std::string ReadLine() const;
  // For a script that ends in `exec`.
  void Signal(int number) const;
  void CloseInput();
  Outcome Wait();

 private:
  TempDir logs_;
  pid_t process_ = 0;
  int input_ = -1;
  int output_ = -1;
};

// Runs a script that gets no input.
Outcome RunScript(const TempDir& folder, std::string_view script,
                  Script::Output output = Script::kPipe);

}  // namespace textmill

#endif  // TEXTMILL_TESTS_SUPPORT_PROGRAMS_H_
