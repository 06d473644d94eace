#ifndef TEXTMILL_BENCH_MEMORY_GAUGE_H_
#define TEXTMILL_BENCH_MEMORY_GAUGE_H_

#include <malloc.h>

#include <fstream>
#include <string>

namespace textmill::bench {

// How far the process's resident memory rose at its peak since this was made.
class MemoryGauge {
 public:
  MemoryGauge() {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";  // Resets the peak.
    before_ = PeakBytes();
  }

  double PeakGrowth() const { return PeakBytes() - before_; }

 private:
  static double PeakBytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double kilobytes = 0;
    status >> kilobytes;
    return kilobytes * 1024;
  }

  double before_;
};

}  // namespace textmill::bench

#endif  // TEXTMILL_BENCH_MEMORY_GAUGE_H_
