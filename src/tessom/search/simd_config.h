// Include before any Highway header.
#pragma once

// The kernels keep arrays of vectors, which types of unknown size do not allow. Those CPUs use
// their fixed-width instructions instead: NEON on Arm. Every x86 CPU since 2011 has SSE4.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)

// Without SIMD, use single numbers. Emulated vectors are no faster, and very slow to compile.
#define HWY_BROKEN_EMU128 1

// Arrays of vectors stay in registers only if their loops are unrolled.
#define TESSOM_UNROLL _Pragma("GCC unroll 16")
