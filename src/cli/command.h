#ifndef TEXTMILL_SRC_CLI_COMMAND_H_
#define TEXTMILL_SRC_CLI_COMMAND_H_

namespace textmill::cli {

// The whole `textmill` command. Returns the exit status. It sets how the process takes signals, so
// call it only as the process's main job.
int RunCommand(int argc, const char* const* argv);

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_COMMAND_H_
