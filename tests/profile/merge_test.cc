#include <xxhash.h>

#include <random>

#include "profile/reports.h"

namespace textmill {
namespace {

using testing::HasSubstr;

// Columns of each kind, and ones whose kind changes in a single row.
std::string RandomCsvRow(std::mt19937_64& random) {
  const auto rarely = [&](std::string odd, std::string usual) {
    return random() % 2000 == 0 ? odd : usual;
  };
  return Concat(random() % 3, ',', random(), ',', random() % 100000, '.', random() % 100, ',',
                rarely("word", Concat(random() % 5000)), ',',
                rarely("1e-9", Concat(random() % 900)), ",w", random() % 3000, ',',
                rarely("eleventh", Concat('c', random() % 10)), ',',
                rarely("NA", rarely("7", "true")), '\n');
}

std::string RandomJsonRow(std::mt19937_64& random) {
  return Concat("{\"k", random() % 4, "\":[", random() % 9999, ",{\"s\":\"", random() % 2000,
                "\"}],\"f\":-", random() % 977, "e-", random() % 30, "}\n");
}

TEST(MergeTest, SavedShardsGiveTheReportOfTheWholeOnAnyThreadsAndBudget) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    std::mt19937_64 random(seed);
    const bool csv = seed % 2 == 0;
    const std::string header = csv ? "a,b,c,d,e,f,g,h\n" : "";
    const std::string name = csv ? "rows.csv" : "rows.jsonl";
    ProfileOptions options{.memory_budget = int64_t{1} << (10 + seed / 2 % 12)};
    std::string whole = header;
    std::vector<Profile> shards;
    for (int shard = 0; shard < 4; ++shard) {
      std::string rows;
      for (uint64_t left = 1 + random() % 2500; left > 0; --left) {
        rows += csv ? RandomCsvRow(random) : RandomJsonRow(random);
      }
      whole += rows;
      shards.push_back(
          Must(Profile::FromBytes(ProfileOfFile(header + rows, options, name).ToBytes())));
    }
    options.threads = 3;
    ASSERT_EQ(Must(Must(Profile::Merge(shards)).Report({.histograms = true})),
              Must(ProfileOfFile(whole, options, name).Report({.histograms = true, .threads = 3})))
        << "seed " << seed;
  }
}

TEST(MergeTest, JoinsFormatsInOneColumn) {
  const Profile shards[] = {ProfileOfFile("x\n1\n"), ProfileOfFile("{\"x\": 2.0}", {}, "a.jsonl")};
  const ColumnInfo info(Must(Profile::Merge(shards)));
  EXPECT_EQ(info.Text("x/cell_types"), R"({"float":2})");
  EXPECT_EQ(info.Number("x/cell_stats/float/mean"), 1.5);
}

TEST(BudgetTest, EstimatesAreMarkedAndLieWithinTheirBounds) {
  constexpr int kRows = 100'001;
  std::string file = "n,word,label\n";
  for (int row = 0; row < kRows; ++row) file += Concat(row + 1, ",w", row, ',', row % 3, '\n');
  const Profile profile = ProfileOfFile(file, {.memory_budget = 600'000});
  EXPECT_LT(profile.ToBytes().size(), 600'000u);
  const ColumnInfo info(profile);
  EXPECT_EQ(info.Number("n/cell_stats/int/mean"), 50'001);
  EXPECT_LT(info.Number("n/estimated/percentiles"), 0.01);
  EXPECT_NEAR(info.Number("n/cell_stats/int/percentiles/50.0"), 50'001,
              50'001 * info.Number("n/estimated/percentiles"));
  EXPECT_NEAR(info.Number("n/histogram/counts/10"), 5001,
              kRows * info.Number("n/estimated/histogram"));
  EXPECT_LT(info.Number("word/estimated/distinct_strings"), 0.05);
  EXPECT_NEAR(info.Number("word/distinct_strings"), kRows,
              kRows * info.Number("word/estimated/distinct_strings"));
  EXPECT_EQ(info.Text("label/estimated"), "absent") << "few distinct values stay exact";
  EXPECT_EQ(info.Number("label/cell_stats/int/percentiles/50.0"), 1);
}

// Saved by format version 1 with a budget of 4,000 bytes, from the rows that this makes again.
TEST(SavedProfileTest, OpensTheSampleOfVersionOne) {
  std::string rows;
  for (int row = 0; row < 200; ++row) {
    rows += Concat("{\"n\":", row, ".5,\"tags\":[\"t", row, "\"],\"ok\":true,\"class\":\"c",
                   row % 2, row < 3 ? "\",\"few\":1e1}\n" : "\"}\n");
  }
  const TempDir folder;
  const Dataset files = Must(Dataset::FromPaths(
      {folder.Write("rows.jsonl", rows), folder.Write("cells.csv", "x,y\n1.50,a\nNA,NA\n-2,\n")}));
  const Profile fresh = Must(Profile::Of(files, {.memory_budget = 4000}));
  const Profile saved = Must(Profile::Load(SourcePath("tests/profile/version-1.profile")));
  EXPECT_EQ(Must(saved.Report()), Must(fresh.Report()));
  EXPECT_EQ(ColumnInfo(saved).Number("n/cell_stats/float/mean"), 100);
  // The same strings must still have the same hashes.
  const Profile twice[] = {saved, fresh};
  EXPECT_EQ(ColumnInfo(Must(Profile::Merge(twice))).Text("tags/items/distinct_strings"),
            ColumnInfo(saved).Text("tags/items/distinct_strings"));
}

TEST(SavedProfileTest, RefusesWhatIsDamagedOrNewer) {
  const std::string bytes = ProfileOfFile("a,b\n1,x\n").ToBytes();
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 1;
    EXPECT_FALSE(Profile::FromBytes(changed).ok()) << at;
    EXPECT_FALSE(Profile::FromBytes(bytes.substr(0, at)).ok()) << at;
  }
  std::string newer = bytes;
  newer[newer.find('\n') + 1] = 2;
  EXPECT_THAT(ErrorOf(Profile::FromBytes(newer)), HasSubstr("format version 2"));
}

TEST(SavedProfileTest, DamageUnderARightChecksumGivesAnErrorOrAReport) {
  const std::string sample = ReadWholeFile(SourcePath("tests/profile/version-1.profile"));
  std::mt19937_64 random(1);
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string bytes = sample.substr(0, sample.size() - sizeof(uint64_t));
    bytes[random() % bytes.size()] = static_cast<char>(random());
    const uint64_t checksum = XXH3_64bits(bytes.data(), bytes.size());
    bytes.append(reinterpret_cast<const char*>(&checksum), sizeof(checksum));
    const absl::StatusOr<Profile> profile = Profile::FromBytes(bytes);
    refused += !profile.ok();
    if (!profile.ok()) continue;
    const Profile twice[] = {*profile, *profile};
    EXPECT_TRUE(Must(Profile::Merge(twice)).Report({.histograms = true}).ok());
  }
  EXPECT_GT(refused, 0);
}

TEST(SavedProfileTest, ReplacesOnlyASavedProfile) {
  const TempDir folder;
  const std::string data = folder.Write("rows.csv", "a\n1\n");
  const Profile profile = ProfileOfFile("a\n1\n");
  EXPECT_TRUE(absl::IsAlreadyExists(profile.Save(data)));
  EXPECT_EQ(ReadWholeFile(data), "a\n1\n");
  EXPECT_THAT(ErrorOf(Profile::Load(data)), HasSubstr("rows.csv: this is not a saved profile"));
  Must(ProfileOfFile("b\n2\n").Save(folder.Path("saved")));
  Must(profile.Save(folder.Path("saved")));
  EXPECT_EQ(ReadWholeFile(folder.Path("saved")), profile.ToBytes());
}

}  // namespace
}  // namespace textmill
