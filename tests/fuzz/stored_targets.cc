// The readers of what textmill itself stores.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "core/status.h"
#include "fuzz/target.h"
#include "support/testing.h"
#include "textmill/prepare.h"
#include "textmill/profile.h"

namespace textmill {
namespace {

Dataset MixedRows() {
  return Dataset::FromBytes(R"({"text":"a b","y":[1,2.5e3],"c":"x","n":7,"s":{"l":[{"m":true}]}}
{"text":"the mill","y":[0,1],"c":"y","n":-1,"d":"2024-01-02","b":123456789012345678901}
{"text":"café","y":[3,4],"c":"x","n":0,"s":null})",
                            "a.jsonl");
}

Strings ProfileSeeds() {
  const Dataset numbers = Dataset::FromBytes("t,n,x\na,1,0.5\nb,NA,-1e9\nc,3,inf\n", "a.csv");
  Strings files = {Sample("tests/profile/version-1.profile"),
                   Must(Profile::Of(MixedRows())).ToBytes(), Must(Profile::Of(numbers)).ToBytes(),
                   Must(Profile::Of(numbers, {.memory_budget = 0})).ToBytes()};
  for (std::string& file : files) file.resize(file.size() - sizeof(uint64_t));
  return InEachVariant(1, files);
}

// With the checksum that lets it reach the parser.
void LoadProfile(size_t, std::string_view data) {
  const uint64_t checksum = XXH3_64bits(data.data(), data.size());
  const absl::StatusOr<Profile> profile = Profile::FromBytes(
      std::string(data).append(reinterpret_cast<const char*>(&checksum), sizeof(checksum)));
  if (!profile.ok()) return;
  profile->Report({ReportStyle::kHtml}).IgnoreError();
  static const Profile other = Must(Profile::Of(MixedRows()));
  const Profile shards[] = {*profile, other, *profile};
  if (const auto merged = Profile::Merge(shards); merged.ok()) merged->Report().IgnoreError();
}

// Each variant is a folder that was prepared with these options.
constexpr const char* kPrepareOptions[] = {
    R"({"label":"c","keep_text":true,"keep_int":"n","max_length":6})",
    R"({"label":"y","label_type":"float_list","pair":"c","weight":"n"})",
    R"({"label":"c","label_type":"class_list","pair":"c","pair_layout":"tuple","keep":"n"})",
    R"({"label":"n","label_type":"int","pair":"c","pair_layout":"concatenated"})"};
constexpr size_t kFolders = std::size(kPrepareOptions);
constexpr char kNextFile[] = "\n<file>\n";
constexpr size_t kNpyHeaderBytes = 128;

// A folder as one input: the content of each file. An array has no header there, unless it starts
// as one does, so that its size can change.
class PreparedSample {
 public:
  explicit PreparedSample(const char* options) {
    Must(Prepare(MixedRows(), ToyBert(), {}, folder_.Path("out"),
                 Must(OptionsFromJson<PrepareOptions>(options))));
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder_.path())) {
      if (file.is_regular_file()) paths_.push_back(file.path().lexically_relative(folder_.path()));
    }
    std::ranges::sort(paths_);
    for (const std::string& path : paths_) files_.push_back(ReadWholeFile(folder_.Path(path)));
    // Checksums would stop every changed array before the checks that are behind them.
    std::string& manifest = files_[std::ranges::find(paths_, "out/manifest.json") - paths_.begin()];
    manifest.insert(manifest.find(R"("checksums":)"), R"("checksums":null,)");
  }

  // Unless it is `whole`, it has no headers and no checksums, so that changed arrays are read.
  std::string Input(bool whole) const {
    Strings parts = files_;
    for (std::string& part : parts) {
      if (whole) break;
      if (IsArray(part)) part.erase(0, kNpyHeaderBytes);
      if (const size_t at = part.find("\"checksums\":"); at != part.npos) {
        part.replace(at, part.find('}', at) + 1 - at, "\"checksums\":null");
      }
    }
    return absl::StrJoin(parts, kNextFile);
  }

  Dataset Write(std::string_view input) const {
    Strings parts = absl::StrSplit(std::string(input), kNextFile);
    parts.resize(files_.size());
    for (size_t file = 0; file < parts.size(); ++file) {
      const bool bare = IsArray(files_[file]) && !IsArray(parts[file]);
      folder_.Write(paths_[file], bare ? WithHeaderOf(files_[file], parts[file]) : parts[file]);
    }
    return Must(Dataset::FromPaths({folder_.Path("out")}));
  }

 private:
  static bool IsArray(const std::string& file) { return file.starts_with("\x93NUMPY"); }

  static std::string WithHeaderOf(const std::string& array, const std::string& values) {
    const size_t width = array[array.find("', ") - 1] - '0';
    std::string file = Concat(array.substr(0, array.find('(') + 1), values.size() / width, ",), }");
    file.resize(kNpyHeaderBytes - 1, ' ');
    return file + '\n' + values.substr(0, values.size() / width * width);
  }

  TempDir folder_;
  Strings paths_;
  Strings files_;
};

const PreparedSample& PreparedSampleOf(size_t variant) {
  static std::optional<PreparedSample> samples[kFolders];
  return samples[variant] ? *samples[variant] : samples[variant].emplace(kPrepareOptions[variant]);
}

Strings PreparedSeeds() {
  Strings seeds = {Seed(0, PreparedSampleOf(0).Input(true))};
  for (size_t variant = 0; variant < kFolders; ++variant) {
    const PreparedSample& sample = PreparedSampleOf(variant);
    seeds.push_back(Seed(variant, sample.Input(false)));
    Must(Must(Must(Loader::Create(sample.Write(sample.Input(false)), {}, {}, {})).Start())->Next());
  }
  return seeds;
}

void OpenPrepared(size_t variant, std::string_view data) {
  const Dataset folder = PreparedSampleOf(variant).Write(data);
  for (const char* options : {"", R"({"test_size":0.5,"max_batch_tokens":9,"max_length":5})",
                              R"({"shuffle":true,"group_by_length":true,"keep_text":true})"}) {
    const auto loader =
        Loader::Create(folder, {}, {}, Must(OptionsFromJson<LoaderOptions>(options)));
    if (loader.ok()) Drain(loader->Start());
  }
}

}  // namespace

std::vector<FuzzTarget> StoredTargets() {
  using namespace std::string_literals;
  const Strings extremes = {"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F", "\0\0\0\0\0\0\0\x80"s,
                            "\0\0\0\0\0\0\xF0\x7F"s, "\0\0\0\0\1\0\0\0"s, "\1\0\0\0\0\0\0\0"s};
  Strings folder_words = JsonWords(R"("class_list" "float_list" "float" "tuple" "bicleaner")");
  folder_words.insert(folder_words.end(), extremes.begin(), extremes.end());
  return {{"saved_profile", 1, ProfileSeeds, extremes, LoadProfile},
          {"prepared_folder", kFolders, PreparedSeeds, folder_words, OpenPrepared}};
}

}  // namespace textmill
