#include "cli/line_filter.h"
#include "cli/subcommand.h"
#include "core/status.h"
#include "textmill/cleaner.h"

namespace textmill::cli {
namespace {

class CleanCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    OptionSet set(&options_);
    set.Remove({"alignment", "invalid_utf8"});
    flags.Add("Cleaning", set);
    filter_.Declare(flags);
  }

  absl::Status Run() override {
    TEXTMILL_ASSIGN_OR_RETURN(const Cleaner cleaner, Cleaner::Create(options_));
    return filter_.Run([&](const Batch& rows, std::string& lines) -> absl::Status {
      TEXTMILL_ASSIGN_OR_RETURN(const Batch cleaned, cleaner.CleanBatch(rows.Texts()));
      AppendLines(cleaned, lines);
      return absl::OkStatus();
    });
  }

 private:
  CleanOptions options_;
  LineFilter filter_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeClean() { return std::make_unique<CleanCommand>(); }

}  // namespace textmill::cli
