#include <filesystem>

#include "capi/c_testing.h"

namespace textmill {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr textmill_text kLabelled = Text(R"({"label": "label"})");

Owned<textmill_dataset> Csv(std::string_view content = "text,label\nThe mills,b\nwin,a\n") {
  return Make<textmill_dataset>(textmill_dataset_from_bytes, Text(content), Text("rows.csv"));
}

std::string Prepare(const std::string& folder, const textmill_monitor* monitor = nullptr) {
  return StringFrom(textmill_prepare, Csv().get(), SampleTokenizer().get(), nullptr, Text(folder),
                    kLabelled, monitor);
}

void ExpectTheTwoRows(Owned<textmill_loader> loader) {
  EXPECT_THAT(StringFrom(textmill_loader_info, loader.get()), HasSubstr(R"("classes":["a","b"])"));
  const auto epoch = Make<textmill_epoch>(textmill_loader_start, loader.get(), 0);
  loader.reset();
  const auto batch = Make<textmill_batch>(textmill_epoch_next, epoch.get(), nullptr);
  EXPECT_THAT(IdsOf(batch), ElementsAre(2, 231, 173, 83, 3, 2, 243, 3, 0, 0));
  EXPECT_THAT(IdsOf(batch, "labels"), ElementsAre(1, 0));
  EXPECT_EQ(Make<textmill_batch>(textmill_epoch_next, epoch.get(), nullptr), nullptr);
}

TEST(CReaderTest, GivesTheRowsBeforeABadOne) {
  const auto dataset = Csv("a,b\nx,one\ny,two,three\n");
  EXPECT_EQ(StringFrom(textmill_dataset_columns, dataset.get(), kDefaults), R"(["a","b"])");
  const auto reader =
      Make<textmill_reader>(textmill_reader_open, dataset.get(), Text(R"({"text":2})"));
  const auto batch = Make<textmill_batch>(textmill_reader_next, reader.get());
  const textmill_field& text = FieldOf(batch, "text");
  EXPECT_EQ(std::string_view(static_cast<char*>(text.data), text.splits[1]), "one");
  EXPECT_EQ(Call<textmill_progress>(textmill_reader_progress, reader.get()).total_bytes, 22);
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "rows.csv:3",
                [&] { Make<textmill_batch>(textmill_reader_next, reader.get()); });
}

TEST(CLoaderTest, OutlivesWhatItWasMadeFrom) {
  auto loader = Make<textmill_loader>(textmill_loader_create, Csv().get(), SampleTokenizer().get(),
                                      nullptr, kLabelled, nullptr);
  ExpectTheTwoRows(std::move(loader));
}

TEST(CLoaderTest, ServesAPreparedFolder) {
  const TempDir parent;
  const std::string folder = parent.Path("set");
  EXPECT_THAT(Prepare(folder), HasSubstr(R"("tokens":8)"));
  const textmill_text path = Text(folder);
  const auto dataset = Make<textmill_dataset>(textmill_dataset_from_paths, &path, 1);
  ExpectTheTwoRows(Make<textmill_loader>(textmill_loader_create, dataset.get(), nullptr, nullptr,
                                         kDefaults, nullptr));
  ExpectFailure(TEXTMILL_ALREADY_EXISTS, "", [&] { Prepare(parent.path()); });
}

TEST(CMonitorTest, StopsAJobAndLeavesNothing) {
  const TempDir parent;
  const auto prepare_with = [&](decltype(textmill_monitor::call) call, void* context = nullptr) {
    const textmill_monitor monitor = {call, context};
    Prepare(parent.Path("set"), &monitor);
  };
  int64_t total_bytes = 0;
  ExpectFailure(TEXTMILL_CANCELLED, "interrupted", [&] {
    const auto note_and_stop = [](void* context, const textmill_progress* progress) {
      *static_cast<int64_t*>(context) = progress->total_bytes;
      return 1;
    };
    prepare_with(note_and_stop, &total_bytes);
  });
  EXPECT_EQ(total_bytes, 29);
  ExpectFailure(TEXTMILL_INTERNAL, "exception",
                [&] { prepare_with([](void*, const textmill_progress*) -> int { throw 7; }); });
  ExpectFailure(TEXTMILL_INVALID_ARGUMENT, "monitor->call is NULL", [&] { prepare_with(nullptr); });
  EXPECT_TRUE(std::filesystem::is_empty(parent.path()));
}

// The rows are those of scikit-learn, whose permutation of 10 with seed 1234 starts 7, 2.
TEST(CSplitTest, SplitsClassByClass) {
  Int64s labels(10, 40);
  labels.push_back(-3);
  const auto split =
      Make<textmill_batch>(textmill_stratified_split, textmill_int64s{labels.data(), labels.size()},
                           Text(R"({"test_size": 0.2, "seed": 1234})"));
  EXPECT_THAT(IdsOf(split, "test"), ElementsAre(7, 2));
  EXPECT_THAT(IdsOf(split, "train"), ElementsAre(10, 9, 1, 0, 8, 4, 5, 6, 3));
  EXPECT_THAT(IdsOf(split, "small_classes"), ElementsAre(-3));
}

}  // namespace
}  // namespace textmill
