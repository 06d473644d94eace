// Replaces operator new for this test program, to count allocations and to make them fail.
#include "reliability/failing_allocations.h"

#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <span>
#include <string_view>
#include <utility>

#include "textmill/buffer.h"

namespace {

using textmill::allocations;
using textmill::counting;
using textmill::failing_allocation;

std::atomic<int64_t> live_allocations = 0;

// Where the code of Arrow and sentencepiece lies. To ask dladdr for each frame is too slow.
struct LibraryCode {
  LibraryCode() { dl_iterate_phdr(Add, this); }

  static int Add(dl_phdr_info* object, size_t /*size*/, void* self) {
    const std::string_view path = object->dlpi_name;
    const auto names = [&](const char* part) { return path.contains(part); };
    if (!names("/libarrow.") && !names("/libparquet.") && !names("/libsentencepiece")) return 0;
    auto& code = *static_cast<LibraryCode*>(self);
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
      code.ranges.at(code.count++) = {object->dlpi_addr + segment.p_vaddr, segment.p_memsz};
    }
    return 0;
  }

  std::array<std::pair<uintptr_t, size_t>, 16> ranges{};
  size_t count = 0;
};

bool IsInsideLibrary() {
  static const LibraryCode code;
  void* frames[12];
  for (void* frame : std::span(frames, backtrace(frames, std::size(frames)))) {
    for (const auto& [start, size] : code.ranges) {
      if (reinterpret_cast<uintptr_t>(frame) - start < size) return true;
    }
  }
  return false;
}

void* Allocate(size_t bytes, std::align_val_t alignment = std::align_val_t{16}) noexcept {
  void* memory = nullptr;
  const bool counts = counting && !(textmill::sparing_libraries && IsInsideLibrary());
  if (counts && allocations++ == failing_allocation) return nullptr;
  if (posix_memalign(&memory, std::max<size_t>(16, size_t(alignment)), bytes) != 0) return nullptr;
  ++live_allocations;
  return memory;
}

// Inlined, GCC would take this for a mismatch.
[[gnu::noinline]] void Free(void* memory) noexcept {
  if (memory != nullptr) --live_allocations;
  std::free(memory);
}

void* OrThrow(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

}  // namespace

// The array forms call these, but for a sanitizer's own, which match each other.
void* operator new(size_t bytes) { return OrThrow(Allocate(bytes)); }
void* operator new(size_t bytes, std::align_val_t to) { return OrThrow(Allocate(bytes, to)); }
void* operator new(size_t bytes, const std::nothrow_t&) noexcept { return Allocate(bytes); }
void operator delete(void* memory) noexcept { Free(memory); }
void operator delete(void* memory, size_t) noexcept { Free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { Free(memory); }
void operator delete(void* memory, size_t, std::align_val_t) noexcept { Free(memory); }

// Output is written a thousand times over here, and none of it need reach the disk.
extern "C" int fsync(int) { return 0; }
extern "C" int sync_file_range(int, off64_t, off64_t, unsigned) { return 0; }

namespace textmill {
namespace {

// Blocks that wait in the pool would pass for leaks, and taking one could not fail.
void EmptyBlockPool() {
  counting = true;
  for (size_t bytes = 64; bytes <= size_t{1} << 30; bytes *= 2) {
    try {
      while (true) {
        failing_allocation = allocations.load();
        operator delete(internal::AcquireBlock(bytes).data, std::align_val_t{64});
      }
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): this size has none left.
    }
  }
  counting = false;
}

// The pool keeps blocks for each core, and only this core's can be emptied.
class OnOneCore {
 public:
  OnOneCore() {
    sched_getaffinity(0, sizeof(before_), &before_);
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof(one), &one);
  }
  OnOneCore(const OnOneCore&) = delete;
  ~OnOneCore() { sched_setaffinity(0, sizeof(before_), &before_); }

 private:
  cpu_set_t before_{};
};

}  // namespace

void FailEachAllocation(const std::function<void(Caller&)>& job, Retry retry) {
  const OnOneCore pinned;
  Caller sound;
  failing_allocation = -1;
  job(sound);  // What is set up once, in a process or a shared handle, is left out.
  EmptyBlockPool();
  int64_t target = 0;
  for (bool reached = true; reached; ++target) {
    const int64_t live_before = live_allocations;
    allocations = 0;
    failing_allocation = target;
    try {
      Caller caller;
      job(caller);
      ASSERT_TRUE(caller.results == sound.results) << "allocation " << target;
    } catch (const Failure& failure) {
      ASSERT_TRUE(retry == Retry::kMayFail && failure.status == TEXTMILL_OUT_OF_MEMORY)
          << "allocation " << target << ": " << failure.what();
    }
    reached = allocations > target;
    EmptyBlockPool();
    ASSERT_LE(live_allocations, live_before) << "allocation " << target;
  }
  EXPECT_GT(target, 3);
}

}  // namespace textmill
