// The vectorised arithmetic of neighbourhoods.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace tessom {

// Replaces each x by exp(-rate·x), or by 0 where x is beyond `limit`. Needs rate·limit ≤ 700.
void decay(std::span<double> values, double rate, double limit);

// A row of numbers, and where its weights are.
template <class Number>
struct Indexed {
  std::size_t index;
  Number* row;
};

// Sets each sum to the terms' rows, each times weights[term.index + sum.index]. All rows are
// `width` long, and no sum is also a term.
void blend(std::span<const double> weights, std::span<const Indexed<const double>> terms,
           std::span<const Indexed<double>> sums, std::size_t width);

// The instruction set that the kernels chose on this CPU, such as "AVX2" or "NEON".
std::string_view simd_target();

}  // namespace tessom
