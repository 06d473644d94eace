// The Highway targets that textmill is compiled for. Include it before any Highway header.
#ifndef TEXTMILL_SRC_UNICODE_SIMD_TARGETS_H_
#define TEXTMILL_SRC_UNICODE_SIMD_TARGETS_H_

// SSSE3 would add build time for CPUs that the portable target serves, and the scanners hold
// vectors in structs, which SVE's sizeless types do not allow.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

#endif  // TEXTMILL_SRC_UNICODE_SIMD_TARGETS_H_
