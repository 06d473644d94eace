#include "textmill/profile.h"

#include <limits>

#include "core/file.h"
#include "core/replace_file.h"
#include "core/status.h"
#include "core/thread_pool.h"
#include "profile/render/view.h"
#include "profile/statistics.h"
#include "textmill/profile_render.h"

namespace textmill {

using tally::Statistics;

struct Profile::Impl {
  Statistics statistics;
  std::string findings = {};  // JSON, or empty.
  Strings failures = {};
};

absl::StatusOr<Profile> Profile::Of(const Dataset& dataset, const ProfileOptions& options,
                                    const ProfileExtras& extras, const Monitor& monitor) {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  auto impl = std::make_shared<Impl>();
  // Findings come first, so that a fault in their options shows at once.
  if (options.findings.wanted() || extras.against || extras.tokenizer) {
    if (!dataset.rereadable() && !extras.again) {
      return absl::FailedPreconditionError(
          "findings take a second pass, which a pipe or an Arrow stream does not allow; save it "
          "to a file");
    }
    const FindingsInput input{extras.again.value_or(dataset),
                              extras.against,
                              extras.tokenizer,
                              options.read,
                              options.bad_rows,
                              options.threads};
    TEXTMILL_ASSIGN_OR_RETURN(impl->findings, ComputeFindings(input, options.findings, monitor));
    TEXTMILL_ASSIGN_OR_RETURN(
        impl->failures,
        FailedFindings(tally::ReportOf({}, impl->findings, 0, 1), options.findings.fail_on));
  }
  TEXTMILL_ASSIGN_OR_RETURN(impl->statistics, Statistics::Of(dataset, options, monitor));
  return Profile(std::move(impl));
}

absl::StatusOr<Profile> Profile::Merge(std::span<const Profile> shards) {
  if (shards.empty()) return InvalidArgument("there is no profile to merge");
  auto impl = std::make_shared<Impl>();
  impl->statistics.memory_budget = std::numeric_limits<uint64_t>::max();
  for (const Profile& shard : shards) {
    TEXTMILL_RETURN_IF_ERROR(impl->statistics.Merge(shard.impl_->statistics));
  }
  return Profile(std::move(impl));
}

absl::StatusOr<Profile> Profile::Load(const std::string& path) {
  // A dataset that was named by mistake is refused by its start, and not read whole.
  TEXTMILL_ASSIGN_OR_RETURN(const File file, File::OpenToRead(path));
  std::string bytes;
  Buffer<char> piece(size_t{1} << 16);
  while (bytes.size() < Statistics::kFileStart.size() ||
         bytes.starts_with(Statistics::kFileStart)) {
    TEXTMILL_ASSIGN_OR_RETURN(const size_t size, file.ReadSome(piece));
    if (size == 0) break;
    if (bytes.size() == piece.size()) bytes.reserve(file.RegularSize().value_or(0));
    bytes.append(piece.data(), size);
  }
  absl::StatusOr<Profile> profile = FromBytes(bytes);
  if (!profile.ok()) return At(Printable(path), profile.status());
  return profile;
}

absl::StatusOr<Profile> Profile::FromBytes(std::string_view bytes) {
  auto impl = std::make_shared<Impl>();
  TEXTMILL_ASSIGN_OR_RETURN(impl->statistics, Statistics::FromBytes(bytes));
  return Profile(std::move(impl));
}

absl::Status Profile::Save(const std::string& path) const {
  return ReplaceFile(path, ToBytes(), Statistics::kFile);
}

std::string Profile::ToBytes() const { return impl_->statistics.ToBytes(); }

absl::StatusOr<std::string> Profile::Report(const ReportOptions& options) const {
  TEXTMILL_RETURN_IF_ERROR(ValidateOptions(options));
  const bool as_json = options.style == ReportStyle::kJson;
  const size_t histograms = !as_json             ? render::kColumnsWithCharts
                            : options.histograms ? SIZE_MAX
                                                 : 0;
  std::string json =
      tally::ReportOf(impl_->statistics, impl_->findings, histograms, ThreadCount(options.threads));
  if (as_json) return json;
  return options.style == ReportStyle::kText ? RenderProfileText(json) : RenderProfileHtml(json);
}

const Strings& Profile::failures() const { return impl_->failures; }

}  // namespace textmill
