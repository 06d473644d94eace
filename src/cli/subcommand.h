#ifndef TEXTMILL_SRC_CLI_SUBCOMMAND_H_
#define TEXTMILL_SRC_CLI_SUBCOMMAND_H_

#include <memory>

#include "absl/status/status.h"
#include "cli/flags.h"
#include "cli/output.h"

namespace textmill::cli {

class Subcommand {
 public:
  virtual ~Subcommand() = default;

  // Binds flags to this object's members, which are then set before Run().
  virtual void Declare(Flags& flags) = 0;
  virtual absl::Status Run() = 0;
};

std::unique_ptr<Subcommand> MakePrepare();
std::unique_ptr<Subcommand> MakeBatches();
std::unique_ptr<Subcommand> MakeClean();
std::unique_ptr<Subcommand> MakeEncode();
std::unique_ptr<Subcommand> MakeDecode();
std::unique_ptr<Subcommand> MakeChunk();
std::unique_ptr<Subcommand> MakeProfile();
std::unique_ptr<Subcommand> MakeScore();
std::unique_ptr<Subcommand> MakeDiacriticsEncode();
std::unique_ptr<Subcommand> MakeDiacriticsStrip();
std::unique_ptr<Subcommand> MakeDiacriticsRestore();
std::unique_ptr<Subcommand> MakeDiacriticsScore();
std::unique_ptr<Subcommand> MakeTrain();
std::unique_ptr<Subcommand> MakeNerValidate();
std::unique_ptr<Subcommand> MakeNerConvert();
std::unique_ptr<Subcommand> MakeNerMerge();
std::unique_ptr<Subcommand> MakeNerSpans();
std::unique_ptr<Subcommand> MakeNerScore();
std::unique_ptr<Subcommand> MakeNerVocab();
std::unique_ptr<Subcommand> MakeNerBatches();
std::unique_ptr<Subcommand> MakeOptions();

}  // namespace textmill::cli

#endif  // TEXTMILL_SRC_CLI_SUBCOMMAND_H_
