#include "tessom/search/column_math.h"

#include <utility>

#include "tessom/core/samples.h"
#include "tessom/search/simd_config.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tessom/search/column_math.cpp"
#include <hwy/foreach_target.h>

#include "tessom/search/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tessom::HWY_NAMESPACE {
namespace {

// Calls `job(tag, first column)` for vectors that cover the columns, the widest first.
template <std::size_t width = double_lanes, class Job>
HWY_INLINE void for_each_vector(std::size_t first, std::size_t columns, const Job& job) {
  for (; first + width <= columns; first += width) job(hn::CappedTag<double, width>(), first);
  if constexpr (width > 1) for_each_vector<width / 2>(first, columns, job);
}

template <bool weighted, class Tag>
HWY_INLINE void add_column_moments(Tag tag, const Matrix<double>& block, std::size_t k,
                                   const double* weights, ColumnMoments& moments) {
  const auto load = [&](const std::vector<double>& field)
                        HWY_ATTR { return hn::LoadU(tag, &field[k]); };
  const auto value_at = [&](std::size_t row)
                            HWY_ATTR { return hn::LoadU(tag, &block.row(row)[k]); };
  const auto weight_at = [&](std::size_t row)
                             HWY_ATTR { return hn::Set(tag, weighted ? weights[row] : 1); };
  const auto origin = load(moments.origin);
  Sized<Tag> powers[5];
  TESSOM_UNROLL for (std::size_t p = 0; p < 5; ++p) powers[p] = load(moments.powers[p]);
  auto least = load(moments.least);
  auto greatest = load(moments.greatest);
  auto one_row = load(moments.one_row);
  for (std::size_t row = 0; row < block.rows(); ++row) {
    if (weighted && weights[row] == 0) continue;
    const auto value = value_at(row);
    const auto known = hn::Eq(value, value);
    const auto offset = hn::IfThenElseZero(known, hn::Sub(value, origin));
    auto term = hn::IfThenElseZero(known, weight_at(row));
    TESSOM_UNROLL for (auto& power : powers) {
      power = hn::Add(power, term);
      term = hn::Mul(term, offset);
    }
    least = hn::Min(least, hn::IfThenElse(known, value, hn::Set(tag, HUGE_VAL)));
    greatest = hn::Max(greatest, hn::IfThenElse(known, value, hn::Set(tag, -HUGE_VAL)));
    if (weighted) {
      one_row = hn::Min(one_row, hn::IfThenElse(known, weight_at(row), hn::Set(tag, 1)));
    }
  }
  auto at_least = hn::IfThenElseZero(hn::Eq(least, load(moments.least)), load(moments.at_least));
  auto at_greatest =
      hn::IfThenElseZero(hn::Eq(greatest, load(moments.greatest)), load(moments.at_greatest));
  for (std::size_t row = 0; row < block.rows(); ++row) {
    const auto value = value_at(row);
    at_least = hn::Add(at_least, hn::IfThenElseZero(hn::Eq(value, least), weight_at(row)));
    at_greatest = hn::Add(at_greatest, hn::IfThenElseZero(hn::Eq(value, greatest), weight_at(row)));
  }
  TESSOM_UNROLL for (std::size_t p = 0; p < 5; ++p) {
    hn::StoreU(powers[p], tag, &moments.powers[p][k]);
  }
  hn::StoreU(least, tag, &moments.least[k]);
  hn::StoreU(greatest, tag, &moments.greatest[k]);
  hn::StoreU(at_least, tag, &moments.at_least[k]);
  hn::StoreU(at_greatest, tag, &moments.at_greatest[k]);
  hn::StoreU(one_row, tag, &moments.one_row[k]);
}

}  // namespace

void add_sums(const Matrix<double>& block, ColumnSums& totals) {
  for_each_vector(0, block.columns(), [&](auto tag, std::size_t k) HWY_ATTR {
    const auto largest = hn::Set(tag, std::numeric_limits<float>::max());
    const auto one = hn::Set(tag, 1);
    auto sum = hn::LoadU(tag, &totals.sums[k]);
    auto known = hn::LoadU(tag, &totals.known[k]);
    auto too_large = hn::LoadU(tag, &totals.too_large[k]);
    for (std::size_t row = 0; row < block.rows(); ++row) {
      const auto value = hn::LoadU(tag, &block.row(row)[k]);
      const auto fits = hn::Le(hn::Abs(value), largest);
      sum = hn::Add(sum, hn::IfThenElseZero(fits, value));
      known = hn::Add(known, hn::IfThenElseZero(fits, one));
      too_large = hn::Add(too_large, hn::IfThenElseZero(hn::Gt(hn::Abs(value), largest), one));
    }
    hn::StoreU(sum, tag, &totals.sums[k]);
    hn::StoreU(known, tag, &totals.known[k]);
    hn::StoreU(too_large, tag, &totals.too_large[k]);
  });
}

void add_moments(const Matrix<double>& block, std::span<const double> weights,
                 ColumnMoments& moments) {
  for_each_vector(0, block.columns(), [&](auto tag, std::size_t k) HWY_ATTR {
    weights.empty() ? add_column_moments<false>(tag, block, k, nullptr, moments)
                    : add_column_moments<true>(tag, block, k, weights.data(), moments);
  });
}

bool scale_block(const Matrix<double>& block, const ColumnScales& scales, float* scaled,
                 std::vector<std::size_t>& beyond) {
  const double* const values = block.values().data();
  const std::size_t count = block.values().size();
  const std::size_t columns = block.columns();
  bool has_missing = false;
  beyond.clear();
  for_each_vector(0, columns, [&]<class Tag>(Tag tag, std::size_t k) HWY_ATTR {
    const hn::Rebind<float, Tag> narrow;
    const auto centre = hn::LoadU(tag, &scales.centres[k]);
    const auto factor = hn::LoadU(tag, &scales.factors[k]);
    const auto low = hn::LoadU(tag, &scales.lows[k]);
    const auto high = hn::LoadU(tag, &scales.highs[k]);
    auto all_within = hn::Eq(centre, centre);
    for (std::size_t at = k; at < count; at += columns) {
      const auto value = hn::LoadU(tag, values + at);
      hn::StoreU(hn::DemoteTo(narrow, hn::Mul(hn::Sub(value, centre), factor)), narrow,
                 scaled + at);
      all_within = hn::And(all_within, hn::And(hn::Ge(value, low), hn::Le(value, high)));
    }
    if (hn::AllTrue(tag, all_within)) return;
    for (std::size_t at = k; at < count; at += columns) {
      const auto value = hn::LoadU(tag, values + at);
      has_missing |= !hn::AllTrue(tag, hn::Eq(value, value));
      if (hn::AllFalse(tag, hn::Or(hn::Lt(value, low), hn::Gt(value, high)))) continue;
      for (std::size_t lane = 0; lane < hn::Lanes(tag); ++lane) {
        const double each = values[at + lane];
        if (each < scales.lows[k + lane] || each > scales.highs[k + lane]) {
          beyond.push_back(at + lane);
        }
      }
    }
  });
  return has_missing;
}

double length_of_row(std::span<const double> values) {
  // The values are below 4e38, so scaled by this their squares neither overflow nor vanish.
  constexpr double factor = 0x1p300;
  constexpr std::size_t width = 8;  // The same on every CPU.
  double squares[width] = {};
  double known[width] = {};
  const auto add = [&](std::size_t first, std::size_t count) HWY_ATTR {
    for_each_vector(0, count, [&](auto tag, std::size_t k) HWY_ATTR {
      const auto value = hn::Mul(hn::LoadU(tag, &values[first + k]), hn::Set(tag, factor));
      const auto is_known = hn::Eq(value, value);
      const auto square = hn::IfThenElseZero(is_known, hn::Mul(value, value));
      const auto one = hn::IfThenElseZero(is_known, hn::Set(tag, 1));
      hn::StoreU(hn::Add(hn::LoadU(tag, squares + k), square), tag, squares + k);
      hn::StoreU(hn::Add(hn::LoadU(tag, known + k), one), tag, known + k);
    });
  };
  std::size_t first = 0;
  for (; first + width <= values.size(); first += width) add(first, width);
  add(first, values.size() - first);
  for (std::size_t half = width / 2; half > 0; half /= 2) {
    for (std::size_t k = 0; k < half; ++k) {
      squares[k] += squares[k + half];
      known[k] += known[k + half];
    }
  }
  return std::sqrt(squares[0] * static_cast<double>(values.size()) / known[0]) / factor;
}

void take_directions(Matrix<double>& block) {
  for (std::size_t i = 0; i < block.rows(); ++i) {
    const double length = length_of_row(block.row(i));
    const double divisor = length > 0 ? length : missing_value;
    for (double& value : block.row(i)) value /= divisor;
  }
}

}  // namespace tessom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tessom {

HWY_EXPORT(add_sums);
HWY_EXPORT(add_moments);
HWY_EXPORT(scale_block);
HWY_EXPORT(length_of_row);
HWY_EXPORT(take_directions);

ColumnMoments::ColumnMoments(std::vector<double> origins)
    : origin(std::move(origins)),
      least(origin.size(), HUGE_VAL),
      greatest(origin.size(), -HUGE_VAL),
      at_least(origin.size()),
      at_greatest(origin.size()),
      one_row(origin.size(), 1) {
  powers.fill(at_least);
}

void add_sums(const Matrix<double>& block, ColumnSums& totals) {
  HWY_DYNAMIC_DISPATCH(add_sums)(block, totals);
}

void add_moments(const Matrix<double>& block, std::span<const double> weights,
                 ColumnMoments& moments) {
  HWY_DYNAMIC_DISPATCH(add_moments)(block, weights, moments);
}

bool scale_block(const Matrix<double>& block, const ColumnScales& scales, float* scaled,
                 std::vector<std::size_t>& beyond) {
  return HWY_DYNAMIC_DISPATCH(scale_block)(block, scales, scaled, beyond);
}

double length_of_row(std::span<const double> values) {
  return HWY_DYNAMIC_DISPATCH(length_of_row)(values);
}

void take_directions(Matrix<double>& block) {
  HWY_DYNAMIC_DISPATCH(take_directions)(block);
}

}  // namespace tessom
#endif
