#ifndef TEXTMILL_BENCH_TIMER_H_
#define TEXTMILL_BENCH_TIMER_H_

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "memory_gauge.h"

// A benchmark that must not be repeated, since a second pass would find its caches warm.
#define TEXTMILL_ONE_PASS(function) \
  BENCHMARK(function)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond)

namespace textmill::bench {

// Gives the figures that every driver of bench/run.sh gives. All between its making and Run()
// counts as loading.
class Timer {
 public:
  explicit Timer(benchmark::State& state) : state_(state) {}

  // `pass` returns a count of what it made, on which the interfaces must agree.
  template <class Pass>
  void Run(size_t bytes, Pass pass) {
    state_.counters["load_seconds"] = SecondsSince(start_);
    int64_t count = 0;
    while (state_.KeepRunning()) count = static_cast<int64_t>(pass());
    state_.counters["count"] = static_cast<double>(count);
    state_.counters["memory_bytes"] = memory_.PeakGrowth();
    state_.SetBytesProcessed(state_.iterations() * static_cast<int64_t>(bytes));
  }

  // For a `pass` that counts tokens: on unseen text, and then again.
  template <class Pass>
  void RunTwice(size_t bytes, Pass pass) {
    Run(bytes, pass);
    const Clock::time_point start = Clock::now();
    state_.counters["tokens"] = static_cast<double>(pass());
    state_.counters["second_seconds"] = SecondsSince(start);
  }

 private:
  using Clock = std::chrono::steady_clock;

  static double SecondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

  benchmark::State& state_;
  MemoryGauge memory_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace textmill::bench

#endif  // TEXTMILL_BENCH_TIMER_H_
