// The vectorised arithmetic of neighbourhoods.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace tessom {

// Replaces each x by exp(-rate·x), or by 0 where x is beyond `limit`. Needs rate·limit ≤ 700.
void decay(std::span<double> values, double rate, double limit);

// Units whose places follow one another in a table, and which lie on two lines in turn.
struct Stretch {
  std::uint32_t first;
  std::uint32_t size;
  std::uint32_t place;
  std::array<std::uint32_t, 2> lines;
};

// The vectors of any CPU divide this many numbers.
inline constexpr std::size_t most_lanes = 16;

// peak·exp(-falloff·(along[place] + across[line])), or 0 where that is below exp(-depth).
template <class Number>
struct Bell {
  std::span<const Number> along;  // The size of each is a multiple of `most_lanes`.
  std::span<const Number> across;
  double peak;
  double falloff;
  double depth;  // At most 40, so that no product is denormal.
  double least = std::exp(-depth);
};

// Sets the bell's values for the units of the stretches, which follow one another, and may spoil
// `most_lanes` after them. Returns the stretches that were set: it is 0 on the others. `scratch`
// has room for both tables.
std::span<const Stretch> evaluate(const Bell<float>& bell, std::span<const Stretch> stretches,
                                  float* scratch, float* values);
std::span<const Stretch> evaluate(const Bell<double>& bell, std::span<const Stretch> stretches,
                                  double* scratch, double* values);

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

// Some of a prototype's values, and its totals for them. `weights` has one for all, or one for
// each. A value stays if its weight is below `least_mean_weight`. One below 1e-30 becomes 0, since
// a denormal float would slow the search on some CPUs.
struct MeanRow {
  std::span<float> values;
  const double* sums;
  std::span<const double> weights;
};
inline constexpr double least_mean_weight = 1e-280;

// Sets each value to its mean.
void set_means(const MeanRow& row);
// Adds `rate` times its mean to each, within its bounds. Returns the square of the move.
double add_means(const MeanRow& row, double rate, const float* least, const float* greatest);

// The instruction set that the kernels chose on this CPU, such as "AVX2" or "NEON".
std::string_view simd_target();

}  // namespace tessom
