#include "core/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "core/row_parts.h"
#include "core/status.h"
#include "support/testing.h"

namespace textmill {
namespace {

TEST(ParallelForTest, RunsEachTaskOnceAlsoForManyCallers) {
  std::vector<std::jthread> callers;
  callers.reserve(4);
  for (int caller = 0; caller < 4; ++caller) {
    callers.emplace_back([] {
      for (int round = 0; round < 50; ++round) {
        std::vector<int> runs(100);
        Must(ParallelFor(3, runs.size(), [&](size_t index, size_t worker) {
          runs[index] += worker < 3 ? 1 : 100;
          return absl::OkStatus();
        }));
        EXPECT_THAT(runs, ::testing::Each(1));
      }
    });
  }
}

TEST(ParallelForTest, ReportsTheEarliestFailure) {
  for (int round = 0; round < 100; ++round) {
    const auto task = [](size_t index, size_t) {
      return index < 7 ? absl::OkStatus() : InvalidArgument("task ", index);
    };
    EXPECT_EQ(ErrorOf(ParallelFor(4, 64, task)), "task 7");
    EXPECT_EQ(ErrorOf(ParallelRuns(4, 64, task)), "task 7");
  }
}

TEST(ParallelForTest, RethrowsOnTheCallersThread) {
  const auto task = [](size_t, size_t) -> absl::Status { throw std::bad_alloc(); };
  EXPECT_THROW(ParallelFor(2, 8, task).IgnoreError(), std::bad_alloc);
}

TEST(ParallelForTest, FinishesEachTaskOnItsOwnThreadOnceAllAreDone) {
  for (size_t round = 0; round < 300; ++round) {
    std::vector<std::thread::id> threads(round % 20);
    std::vector<int> finishes(threads.size());
    const auto task = [&](size_t index, size_t) {
      threads[index] = std::this_thread::get_id();
      std::this_thread::yield();
      return absl::OkStatus();
    };
    int prepared = 0;
    const auto prepare = [&] { prepared += std::ranges::count(threads, std::thread::id()) == 0; };
    const auto finish = [&](size_t index) {
      finishes[index] += prepared * (threads[index] == std::this_thread::get_id());
    };
    Must(ParallelRuns(1 + round % 3, threads.size(), task, Gathering{prepare, finish}));
    EXPECT_EQ(prepared, 1);
    EXPECT_THAT(finishes, ::testing::Each(1));
  }
}

TEST(ParallelForTest, FinishesNothingAfterAFailure) {
  const auto prepare = [] { throw std::bad_alloc(); };
  const auto finish = [](size_t) { ADD_FAILURE(); };
  for (size_t round = 0; round < 100; ++round) {
    const auto run = [&](size_t failing) {
      const auto task = [&](size_t index, size_t) {
        std::this_thread::yield();
        return index == failing ? InvalidArgument("failed") : absl::OkStatus();
      };
      return ParallelRuns(3, 8, task, Gathering{prepare, finish});
    };
    EXPECT_EQ(ErrorOf(run(round % 8)), "failed");
    EXPECT_THROW(run(8).IgnoreError(), std::bad_alloc);
  }
}

TEST(RowPartsTest, PartsCoverTheRowsInOrder) {
  for (const size_t rows : {0, 1, 5, 3000, 140001}) {
    const std::vector<std::string> texts(rows, std::string(100, 'x'));
    const RowParts parts(texts, 3);
    size_t next = 0;
    for (size_t i = 0; i < parts.size(); ++i) {
      EXPECT_EQ(parts[i].begin, next);
      EXPECT_EQ(parts[i].bytes, 100 * (parts[i].end - next));
      next = parts[i].end;
    }
    EXPECT_EQ(next, rows);
    EXPECT_EQ(parts.size() > 1, rows >= 3000);
  }
}

TEST(RowPartsTest, AMonitorCanStopALongRun) {
  const std::string row(1 << 20, 'x');
  const std::vector<std::string_view> texts(20, row);
  const RowParts parts(texts, 1);
  const absl::Status status = parts.Run([](const Progress& progress) { return progress.rows < 5; },
                                        [](size_t, size_t) { return absl::OkStatus(); });
  EXPECT_TRUE(absl::IsCancelled(status));
}

}  // namespace
}  // namespace textmill
