#include "textmill/profile.h"

#include "cli/arrow_files.h"
#include "cli/long_job.h"
#include "cli/shared_flags.h"
#include "cli/subcommand.h"
#include "core/replace_file.h"
#include "core/status.h"
#include "dataset/paths.h"
#include "profile/statistics.h"
#include "textmill/profile_render.h"

namespace textmill::cli {
namespace {

class ProfileCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.inputs = {&paths_, true, "The dataset's files or glob patterns; - is standard input."};
    OptionSet output;
    output.Add("json", &json_, "Print the report as JSON.");
    output.Add("html", &html_, "Write the report to this file as one page; - prints the page.");
    report_.Describe(output);
    output.Remove({"style"});
    output.Add("save", &save_, "Also save the statistics to this file, for --merge.");
    output.Add("merge", &merge_, "Take the files as saved profiles, and report on all their rows.");
    flags.Add("Output", output);

    OptionSet findings(&options_.findings);
    findings.Add("against", &against_, "The files of another split, to look for the same rows in.");
    flags.Add("Findings", findings);
    tokenizer_.Declare(flags);
    flags.Add("Rows", OptionSet(&options_));
  }

  absl::Status Run() override {
    // All that comes before the title is the same in every report.
    TEXTMILL_ASSIGN_OR_RETURN(std::string head, RenderProfileHtml(R"({"column_info":{}})"));
    head.resize(head.find("<title>"));
    const FileKind page_file{head, "a report page"};
    const bool print_page = html_ == "-";
    if (print_page && json_) return InvalidArgument("--json and --html - cannot both be printed");
    if (html_ && !print_page) TEXTMILL_RETURN_IF_ERROR(CheckReplaceable(*html_, page_file));
    if (save_) TEXTMILL_RETURN_IF_ERROR(CheckReplaceable(*save_, tally::Statistics::kFile));
    TEXTMILL_ASSIGN_OR_RETURN(const Profile profile, merge_ ? MergeSaved() : ReadRows());
    if (save_) TEXTMILL_RETURN_IF_ERROR(profile.Save(*save_));
    if (html_) {
      TEXTMILL_ASSIGN_OR_RETURN(const std::string page, ReportAs(ReportStyle::kHtml, profile));
      TEXTMILL_RETURN_IF_ERROR(print_page ? Print(page) : ReplaceFile(*html_, page, page_file));
    }
    if (json_ || !html_) {
      TEXTMILL_ASSIGN_OR_RETURN(const std::string report,
                                ReportAs(json_ ? ReportStyle::kJson : ReportStyle::kText, profile));
      TEXTMILL_RETURN_IF_ERROR(Print(json_ ? report + '\n' : report));
    }
    std::string failures;
    for (const std::string& failure : profile.failures()) {
      failures += (failures.empty() ? "" : "; ") + failure;
    }
    return failures.empty() ? absl::OkStatus() : absl::FailedPreconditionError(failures);
  }

 private:
  absl::Status CheckNoneIsOutput(std::span<const std::string> inputs) const {
    if (save_) TEXTMILL_RETURN_IF_ERROR(CheckIsNoInput(*save_, inputs));
    return html_ ? CheckIsNoInput(*html_, inputs) : absl::OkStatus();
  }

  absl::StatusOr<Profile> ReadRows() const {
    TEXTMILL_ASSIGN_OR_RETURN(const Dataset dataset, OpenDataset(paths_));
    TEXTMILL_RETURN_IF_ERROR(CheckNoneIsOutput(dataset.paths()));
    ProfileExtras extras;
    if (!against_.empty()) {
      TEXTMILL_ASSIGN_OR_RETURN(extras.against, OpenDataset(against_));
      TEXTMILL_RETURN_IF_ERROR(CheckNoneIsOutput(extras.against->paths()));
    }
    if (tokenizer_.given()) {
      TEXTMILL_ASSIGN_OR_RETURN(extras.tokenizer, tokenizer_.Load());
    }
    absl::StatusOr<Profile> profile;
    TEXTMILL_RETURN_IF_ERROR(RunLongJob([&](const Monitor& monitor) {
      profile = Profile::Of(dataset, options_, extras, monitor);
      return profile.status();
    }));
    return profile;
  }

  absl::StatusOr<Profile> MergeSaved() const {
    const ProfileOptions defaults{.threads = options_.threads};
    if (tokenizer_.given() || !against_.empty() ||
        OptionsToJson(options_) != OptionsToJson(defaults)) {
      return InvalidArgument("--merge reads no rows, so it takes no flags for rows or findings");
    }
    std::vector<Profile> shards;
    for (const std::string& pattern : paths_) {
      TEXTMILL_ASSIGN_OR_RETURN(const Strings matches, ExpandPattern(pattern));
      TEXTMILL_RETURN_IF_ERROR(CheckNoneIsOutput(matches));
      for (const std::string& path : matches) {
        TEXTMILL_ASSIGN_OR_RETURN(Profile shard, Profile::Load(path));
        shards.push_back(std::move(shard));
      }
    }
    return Profile::Merge(shards);
  }

  absl::StatusOr<std::string> ReportAs(ReportStyle style, const Profile& profile) const {
    ReportOptions options = report_;
    options.style = style;
    return profile.Report(options);
  }

  Strings paths_;
  bool json_ = false;
  std::optional<std::string> html_;
  std::optional<std::string> save_;
  bool merge_ = false;
  Strings against_;
  TokenizerFlags tokenizer_;
  ProfileOptions options_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeProfile() { return std::make_unique<ProfileCommand>(); }

}  // namespace textmill::cli
