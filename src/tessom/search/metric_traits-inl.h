// Each metric as one struct, compiled once for each instruction set. A metric that has no struct
// here does not compile.
//
//   distance()  is the definition, in double.
//   add()       adds one column to the sums of the SIMD kernels, from the row's value x and the
//               difference x - w. Both are 0 where the value is missing.
//   score()     is any number that rises with the distance.
#if defined(TESSOM_SEARCH_METRIC_TRAITS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef TESSOM_SEARCH_METRIC_TRAITS_INL_H
#undef TESSOM_SEARCH_METRIC_TRAITS_INL_H
#else
#define TESSOM_SEARCH_METRIC_TRAITS_INL_H
#endif

#include <algorithm>

#include "tessom/search/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {

// A row and a prototype, over the columns that the row has.
struct KnownPairs {
  std::span<const float> row;
  std::span<const float> prototype;
  double all_over_known;

  template <class Add>
  double fold(Add add) const {
    double total = 0;
    for (std::size_t k = 0; k < row.size(); ++k) {
      if (!std::isnan(row[k])) total = add(total, double{row[k]}, double{prototype[k]});
    }
    return total;
  }
};

struct Sums {
  Floats first;
  Floats second;
};

// For a score that is one sum, which only grows, so that a search may give up on it early.
struct GrowingScore {
  static constexpr MetricFacts facts = {};
  static constexpr bool only_grows = true;
  static HWY_INLINE Floats score(const Sums& sums) { return sums.first; }
};

template <Metric metric>
struct Traits;

template <>
struct Traits<Metric::euclidean> : GrowingScore {
  static double distance(const KnownPairs& pairs) {
    const auto add = [](double sum, double x, double w) { return sum + (x - w) * (x - w); };
    return std::sqrt(pairs.all_over_known * pairs.fold(add));
  }
  static HWY_INLINE void add(Sums& sums, Floats /*x*/, Floats difference) {
    sums.first = hn::MulAdd(difference, difference, sums.first);
  }
};

template <>
struct Traits<Metric::manhattan> : GrowingScore {
  static double distance(const KnownPairs& pairs) {
    return pairs.all_over_known *
           pairs.fold([](double sum, double x, double w) { return sum + std::abs(x - w); });
  }
  static HWY_INLINE void add(Sums& sums, Floats /*x*/, Floats difference) {
    sums.first = hn::Add(sums.first, hn::Abs(difference));
  }
};

template <>
struct Traits<Metric::chebyshev> : GrowingScore {
  static double distance(const KnownPairs& pairs) {
    return pairs.fold(
        [](double most, double x, double w) { return std::max(most, std::abs(x - w)); });
  }
  static HWY_INLINE void add(Sums& sums, Floats /*x*/, Floats difference) {
    sums.first = hn::Max(sums.first, hn::Abs(difference));
  }
};

// 1 - cos, and 1 from a zero vector. For an angle the kernels first scale both vectors to length 1.
// Their squared distance is then the score, which keeps the digits of a small angle.
template <>
struct Traits<Metric::cosine> : Traits<Metric::euclidean> {
  static constexpr MetricFacts facts = {.has_origin = true, .is_angle = true};
  static double distance(const KnownPairs& pairs) {
    const double product = pairs.fold([](double sum, double x, double w) { return sum + x * w; });
    const double lengths = std::sqrt(pairs.fold([](double sum, double x, double) {
      return sum + x * x;
    }) * pairs.fold([](double sum, double, double w) { return sum + w * w; }));
    return lengths > 0 ? std::clamp(1 - product / lengths, 0.0, 2.0) : 1;
  }
};

// Σ|x - w| / Σ|x + w|, and 0 between two rows of zeros.
template <>
struct Traits<Metric::bray_curtis> {
  static constexpr MetricFacts facts = {.has_origin = true};
  static constexpr bool only_grows = false;
  static constexpr float least_share = 1e-12F;  // Of Σ|x - w|, for opposite rows whose sum is 0.
  static double distance(const KnownPairs& pairs) {
    const double apart =
        pairs.fold([](double sum, double x, double w) { return sum + std::abs(x - w); });
    const double size =
        pairs.fold([](double sum, double x, double w) { return sum + std::abs(x + w); });
    return apart > 0 ? apart / std::max(size, least_share * apart) : 0;
  }
  static HWY_INLINE void add(Sums& sums, Floats x, Floats difference) {
    sums.first = hn::Add(sums.first, hn::Abs(difference));
    sums.second = hn::Add(sums.second, hn::Abs(hn::Sub(hn::Add(x, x), difference)));
  }
  static HWY_INLINE Floats score(const Sums& sums) {
    const Floats least =
        hn::MulAdd(sums.first, hn::Set(floats, least_share), hn::Set(floats, 1e-37F));
    return hn::Div(sums.first, hn::Max(sums.second, least));
  }
};

// Calls `job(Traits<metric>())`.
template <std::size_t index = 0, class Job>
auto with_traits(Metric metric, const Job& job) {
  if constexpr (index + 1 < metric_names.size()) {
    if (metric != static_cast<Metric>(index)) return with_traits<index + 1>(metric, job);
  }
  return job(Traits<static_cast<Metric>(index)>());
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
