#include "cli/command.h"

int main(int argc, char** argv) { return textmill::cli::RunCommand(argc, argv); }
