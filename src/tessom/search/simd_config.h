// Include before any Highway header.
#pragma once

// The kernels keep arrays of vectors, which types of unknown size do not allow. So SVE is used only
// at 256 bits, in a build that fixes that size. Every x86 CPU since 2011 has SSE4.
#define TESSOM_NEVER_USED (HWY_SVE | HWY_SVE2 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#ifdef TESSOM_SVE
#define HWY_DISABLED_TARGETS TESSOM_NEVER_USED
#else
#define HWY_DISABLED_TARGETS (TESSOM_NEVER_USED | HWY_SVE_256)
#endif

// Without SIMD, use single numbers. Emulated vectors are no faster, and very slow to compile.
#define HWY_BROKEN_EMU128 1

// Arrays of vectors stay in registers only if their loops are unrolled.
#define TESSOM_UNROLL _Pragma("GCC unroll 16")
