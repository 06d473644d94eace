#ifndef TEXTMILL_TESTS_RELIABILITY_FAILING_ALLOCATIONS_H_
#define TEXTMILL_TESTS_RELIABILITY_FAILING_ALLOCATIONS_H_

#include <atomic>
#include <functional>
#include <string>

#include "capi/c_testing.h"
#include "textmill/batch.h"

namespace textmill {

inline std::atomic<bool> counting = false;
inline std::atomic<int64_t> allocations = 0;  // While `counting`.
inline std::atomic<int64_t> failing_allocation = -1;
// Leaves out what Apache Arrow and sentencepiece allocate, which they cannot do without.
inline std::atomic<bool> sparing_libraries = false;

// Makes C calls, repeats one that runs out of memory with the same handles, and notes the results.
class Caller {
 public:
  template <class Out, class Function, class... Arguments>
  Out Get(Function function, Arguments... arguments) {
    const auto counted = [&](auto... all) {
      counting = true;
      const textmill_status status = function(all...);
      counting = false;
      return status;
    };
    try {
      return Call<Out>(counted, arguments...);
    } catch (const Failure& failure) {
      if (failure.status != TEXTMILL_OUT_OF_MEMORY) throw;
      return Call<Out>(function, arguments...);
    }
  }

  template <class T>
  Owned<T> Open(auto... arguments) {
    return Owned<T>(Get<T*>(arguments...));
  }

  void Do(auto function, auto... arguments) {
    Get<int>([&](int*, textmill_error* error) { return function(arguments..., error); });
  }

  std::string String(auto... arguments) {
    auto owned = Get<textmill_string>(arguments...);
    const std::string copy(owned.data, owned.size);
    textmill_string_free(&owned);
    results += copy;
    return copy;
  }

  Owned<textmill_batch> Batch(auto... arguments) {
    auto batch = Open<textmill_batch>(arguments...);
    if (batch == nullptr) return batch;
    const textmill_batch_contents& all = *textmill_batch_view(batch.get());
    for (const textmill_field& field : std::span(all.fields, all.field_count)) {
      results.append(static_cast<char*>(field.data), field.size * SizeOf(DType(field.dtype)));
    }
    for (const textmill_counter& counter : std::span(all.counters, all.counter_count)) {
      results += std::to_string(counter.value);
    }
    return batch;
  }

  void Serve(const Owned<textmill_loader>& loader) {
    String(textmill_loader_info, loader.get());
    const auto first = Open<textmill_epoch>(textmill_loader_start, loader.get(), 1);
    Batch(textmill_epoch_next, first.get(), nullptr);
    const std::string state = String(textmill_epoch_state, first.get());
    const auto rest = Open<textmill_epoch>(textmill_loader_resume, loader.get(), Text(state));
    while (Batch(textmill_epoch_next, rest.get(), nullptr) != nullptr) {
    }
  }

  std::string results;
};

// A pass over a file cannot get back the rows that it had in hand, so it may keep failing.
enum class Retry { kSucceeds, kMayFail };

// Runs `job` with its first allocation failing, then its second, and so on until none is left. Each
// run must give the same results, and leave no memory behind.
void FailEachAllocation(const std::function<void(Caller&)>& job, Retry retry = Retry::kSucceeds);

}  // namespace textmill

#endif  // TEXTMILL_TESTS_RELIABILITY_FAILING_ALLOCATIONS_H_
