// Each metric as one struct, compiled once for each instruction set. A metric that has no struct
// here does not compile.
//
//   measure()   adds one column to the totals of the definition, in double, from the row's value x
//               and the prototype's w. Both are 0 where the value is missing.
//   distance()  is the definition, from those totals.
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

// On Arm, GCC would compile an implicit constructor for the wrong instruction set.
template <class Tag>
struct Totals {
  HWY_INLINE Totals() {}  // NOLINT(modernize-use-equals-default)
  HWY_INLINE Totals(Sized<Tag> a, Sized<Tag> b, Sized<Tag> c) : first(a), second(b), third(c) {}

  Sized<Tag> first;
  Sized<Tag> second;
  Sized<Tag> third;
};

struct Sums {
  HWY_INLINE Sums() {}  // NOLINT(modernize-use-equals-default)
  HWY_INLINE Sums(Floats a, Floats b) : first(a), second(b) {}

  Floats first;
  Floats second;
};

// For a score that is one sum, which only grows, so that a search may give up on it early.
struct GrowingScore {
  static constexpr MetricFacts facts = {};
  static constexpr bool only_grows = true;
  static constexpr bool takes_greatest = false;  // Otherwise the totals of columns add.
  static HWY_INLINE Floats score(const Sums& sums) { return sums.first; }
};

template <Metric metric>
struct Traits;

template <>
struct Traits<Metric::euclidean> : GrowingScore {
  template <class Tag>
  static HWY_INLINE void measure(Totals<Tag>& totals, hn::Vec<Tag> x, hn::Vec<Tag> w) {
    totals.first = hn::MulAdd(hn::Sub(x, w), hn::Sub(x, w), totals.first);
  }
  template <class Tag>
  static HWY_INLINE auto distance(const Totals<Tag>& totals, hn::Vec<Tag> all_over_known) {
    return hn::Sqrt(hn::Mul(all_over_known, totals.first));
  }
  static HWY_INLINE void add(Sums& sums, Floats /*x*/, Floats difference) {
    sums.first = hn::MulAdd(difference, difference, sums.first);
  }
};

template <>
struct Traits<Metric::manhattan> : GrowingScore {
  template <class Tag>
  static HWY_INLINE void measure(Totals<Tag>& totals, hn::Vec<Tag> x, hn::Vec<Tag> w) {
    totals.first = hn::Add(totals.first, hn::Abs(hn::Sub(x, w)));
  }
  template <class Tag>
  static HWY_INLINE auto distance(const Totals<Tag>& totals, hn::Vec<Tag> all_over_known) {
    return hn::Mul(all_over_known, totals.first);
  }
  static HWY_INLINE void add(Sums& sums, Floats /*x*/, Floats difference) {
    sums.first = hn::Add(sums.first, hn::Abs(difference));
  }
};

template <>
struct Traits<Metric::chebyshev> : GrowingScore {
  static constexpr bool takes_greatest = true;
  template <class Tag>
  static HWY_INLINE void measure(Totals<Tag>& totals, hn::Vec<Tag> x, hn::Vec<Tag> w) {
    totals.first = hn::Max(totals.first, hn::Abs(hn::Sub(x, w)));
  }
  template <class Tag>
  static HWY_INLINE auto distance(const Totals<Tag>& totals, hn::Vec<Tag> /*all_over_known*/) {
    return totals.first;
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
  template <class Tag>
  static HWY_INLINE void measure(Totals<Tag>& totals, hn::Vec<Tag> x, hn::Vec<Tag> w) {
    totals = {hn::MulAdd(x, w, totals.first), hn::MulAdd(x, x, totals.second),
              hn::MulAdd(w, w, totals.third)};
  }
  template <class Tag>
  static HWY_INLINE auto distance(const Totals<Tag>& totals, hn::Vec<Tag> /*all_over_known*/) {
    const Tag tag;
    const auto lengths = hn::Sqrt(hn::Mul(totals.second, totals.third));
    const auto cosine =
        hn::IfThenElseZero(hn::Gt(lengths, hn::Zero(tag)), hn::Div(totals.first, lengths));
    return hn::Clamp(hn::Sub(hn::Set(tag, 1), cosine), hn::Zero(tag), hn::Set(tag, 2));
  }
};

// Σ|x - w| / Σ|x + w|, and 0 between two rows of zeros.
template <>
struct Traits<Metric::bray_curtis> {
  static constexpr MetricFacts facts = {.has_origin = true, .of_counts = true};
  static constexpr bool only_grows = false;
  static constexpr float least_share = 1e-12F;  // Of Σ|x - w|, for opposite rows whose sum is 0.
  static constexpr bool takes_greatest = false;
  template <class Tag>
  static HWY_INLINE void measure(Totals<Tag>& totals, hn::Vec<Tag> x, hn::Vec<Tag> w) {
    totals.first = hn::Add(totals.first, hn::Abs(hn::Sub(x, w)));
    totals.second = hn::Add(totals.second, hn::Abs(hn::Add(x, w)));
  }
  template <class Tag>
  static HWY_INLINE auto distance(const Totals<Tag>& totals, hn::Vec<Tag> /*all_over_known*/) {
    const Tag tag;
    const auto size = hn::Max(totals.second, hn::Mul(hn::Set(tag, least_share), totals.first));
    return hn::IfThenElseZero(hn::Lt(hn::Zero(tag), totals.first), hn::Div(totals.first, size));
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

// 1 - Σmin(x, w) / Σmax(x, w), which also serves a prototype's shares (Ružička 1958). It is
// 2b / (1 + b) for the Bray-Curtis distance b, so it has the same score.
template <>
struct Traits<Metric::jaccard> : Traits<Metric::bray_curtis> {
  static constexpr MetricFacts facts = {.has_origin = true, .of_counts = true, .of_presence = true};
  template <class Tag>
  static HWY_INLINE auto distance(const Totals<Tag>& totals, hn::Vec<Tag> all_over_known) {
    const auto b = Traits<Metric::bray_curtis>::distance(totals, all_over_known);
    return hn::Div(hn::Add(b, b), hn::Add(hn::Set(Tag(), 1), b));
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
