// Replaces operator new for this test program, to count allocations and to make them fail.
#include <cstdlib>
#include <filesystem>
#include <new>

#include "capi/c_testing.h"

namespace {

thread_local int64_t allocations = 0;
thread_local int64_t failing_allocation = -1;

void* Allocate(size_t bytes, std::align_val_t alignment = std::align_val_t{16}) noexcept {
  void* memory = nullptr;
  if (allocations++ == failing_allocation) return nullptr;
  return posix_memalign(&memory, std::max<size_t>(16, size_t(alignment)), bytes) ? nullptr : memory;
}

void* OrThrow(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

}  // namespace

// The array forms call these, but for a sanitizer's own, which match each other.
void* operator new(size_t bytes) { return OrThrow(Allocate(bytes)); }
void* operator new(size_t bytes, std::align_val_t to) { return OrThrow(Allocate(bytes, to)); }
void* operator new(size_t bytes, const std::nothrow_t&) noexcept { return Allocate(bytes); }
void operator delete(void* memory) noexcept { std::free(memory); }
// Inlined, GCC would take this for a mismatch.
[[gnu::noinline]] void operator delete(void* memory, size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, size_t, std::align_val_t) noexcept { std::free(memory); }

namespace textmill {
namespace {

TEST(CAllocationTest, EncodingOneTextAllocatesNothing) {
  const auto encoder = SampleEncoder();
  int32_t ids[64];
  const auto encode = [&](std::string_view text) {
    return Call<size_t>(textmill_encode_into, encoder.get(), Text(text), ids, std::size(ids));
  };
  encode("A first and longer text, to make the scratch memory grow: café, 中文, [SEP].");
  const int64_t before = allocations;
  const size_t count = encode("Rain stops play") + encode("é中") + encode("ab");
  EXPECT_EQ(allocations, before);
  EXPECT_EQ(count, 6 + 4 + 4);
}

// Runs `job` with its first allocation failing, then its second, and so on until none is left.
void FailEachAllocation(const std::function<void()>& job) {
  job();  // What is set up once, in a process, is left out.
  int64_t failures = 0;
  for (int64_t skipped = 0;; ++skipped) {
    const int64_t target = failing_allocation = allocations + skipped;
    try {
      job();
    } catch (const Failure& failure) {
      failing_allocation = -1;
      ASSERT_EQ(failure.status, TEXTMILL_OUT_OF_MEMORY) << skipped << ": " << failure.what();
      ++failures;
    }
    failing_allocation = -1;
    if (allocations <= target) break;
  }
  EXPECT_GT(failures, 3);
}

TEST(CAllocationTest, RunningOutOfMemoryIsAnError) {
  const textmill_text options = Text(R"({"label": "label", "shuffle": true})");
  FailEachAllocation([&] {
    const auto tokenizer = Make<textmill_tokenizer>(
        textmill_tokenizer_from_bytes, Text("[PAD]\n[UNK]\n[CLS]\n[SEP]\nwin\n"), kDefaults);
    const auto cleaner = Make<textmill_cleaner>(textmill_cleaner_create, kDefaults);
    const auto dataset = Make<textmill_dataset>(textmill_dataset_from_bytes,
                                                Text("text,label\nWin!,a\n"), Text("rows.csv"));
    const auto loader = Make<textmill_loader>(textmill_loader_create, dataset.get(),
                                              tokenizer.get(), cleaner.get(), options, nullptr);
    const auto epoch = Make<textmill_epoch>(textmill_loader_start, loader.get(), 0);
    const auto batch = Make<textmill_batch>(textmill_epoch_next, epoch.get(), nullptr);
    EXPECT_EQ(static_cast<int64_t*>(FieldOf(batch, "input_ids").data)[1], 4);
  });
}

TEST(CAllocationTest, RunningOutOfMemoryOverDiacriticsIsAnError) {
  const auto tokenizer = SampleTokenizer();
  const textmill_text rows[] = {Text("\u0643\u064E\u062A")};
  const textmill_texts lines = Refs(rows);
  FailEachAllocation([&] {
    const auto encoder = Make<textmill_diacritics_encoder>(textmill_diacritics_encoder_create,
                                                           tokenizer.get(), kDefaults);
    const auto batch =
        Make<textmill_batch>(textmill_diacritics_encode, encoder.get(), &lines, nullptr);
    const textmill_field& labels = FieldOf(batch, "labels");
    const textmill_tensor classes = {labels.data, labels.size, labels.shape, labels.rank,
                                     labels.dtype};
    const auto restored = Make<textmill_batch>(textmill_diacritics_restore, encoder.get(), &lines,
                                               &classes, nullptr, kDefaults, nullptr);
    EXPECT_EQ(FieldOf(restored, "text").size, rows[0].size);
    auto scores =
        Call<textmill_string>(textmill_diacritics_score, &lines, &lines, kDefaults, nullptr);
    textmill_string_free(&scores);
  });
}

TEST(CAllocationTest, RunningOutOfMemoryInNerIsAnError) {
  const std::string model = ReadWholeFile(SourcePath("tests/charlm/data/zip.pt"));
  FailEachAllocation([&] {
    const auto words =
        Make<textmill_vocabulary>(textmill_vocabulary_from_bytes, Text(model), kDefaults);
    const auto corpus =
        Make<textmill_corpus>(textmill_corpus_from_bytes, Text("b B-X\n"), Text("f"), kDefaults);
    const auto batcher = Make<textmill_batcher>(textmill_batcher_create, corpus.get(), nullptr,
                                                nullptr, words.get(), nullptr, kDefaults, nullptr);
    const auto loader = Make<textmill_loader>(textmill_batcher_loader, batcher.get());
    const auto epoch = Make<textmill_epoch>(textmill_loader_start, loader.get(), 0);
    const auto batch = Make<textmill_batch>(textmill_epoch_next, epoch.get(), nullptr);
    EXPECT_EQ(static_cast<int64_t*>(FieldOf(batch, "word_ids").data)[0], 5);
  });
}

TEST(CAllocationTest, RunningOutOfMemoryInPrepareIsAnErrorAndKeepsEarlierOutput) {
  const TempDir parent;
  const std::string folder = parent.Path("set");
  const auto tokenizer = Make<textmill_tokenizer>(
      textmill_tokenizer_from_bytes, Text("[PAD]\n[UNK]\n[CLS]\n[SEP]\nwin\n"), kDefaults);
  const auto dataset = Make<textmill_dataset>(textmill_dataset_from_bytes,
                                              Text("text,y,1/2\nwin,a,3\n"), Text("rows.csv"));
  const textmill_text options = Text(R"({"label": "y", "keep": "1/2", "shuffle": true})");
  bool ran_before = false;
  FailEachAllocation([&] {
    const int64_t target = std::exchange(failing_allocation, -1);
    const int64_t before = allocations;
    EXPECT_EQ(std::filesystem::exists(folder + "/all/labels.npy"), std::exchange(ran_before, true));
    allocations = before;
    failing_allocation = target;
    auto summary = Call<textmill_string>(textmill_prepare, dataset.get(), tokenizer.get(), nullptr,
                                         Text(folder), options, nullptr);
    textmill_string_free(&summary);
  });
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(parent.path()), {}), 1);
}

TEST(CAllocationTest, RunningOutOfMemoryWhileWordingAnErrorIsAnError) {
  const auto encoder = SampleEncoder();
  const textmill_text rows[] = {Text("win"), Text("a\xFF")};
  FailEachAllocation([&] {
    try {
      Encode(encoder.get(), Refs(rows));
      ADD_FAILURE() << "no error";
    } catch (const Failure& failure) {
      if (failure.status != TEXTMILL_INVALID_ARGUMENT) throw;
    }
  });
}

}  // namespace
}  // namespace textmill
