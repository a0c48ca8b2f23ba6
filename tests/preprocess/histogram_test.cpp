#include "tessom/preprocess/histogram.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "tessom/preprocess/moments.h"

namespace tessom::test {
namespace {

RC_GTEST_PROP(Histogram, PartsAddToTheWholeAndHoldTheMedian,
              (std::vector<std::int32_t> values, std::int16_t origin)) {
  RC_PRE(!values.empty());
  Histogram whole(origin);
  std::vector parts(2, whole);
  Matrix<double> column(values.size(), 1);
  std::ranges::copy(values, column.values().begin());
  whole.add(column, 0, {});
  for (const std::int32_t value : values) {
    parts[*rc::gen::inRange<std::size_t>(0, 2)].add(Matrix<double>(1, 1, value), 0, {});
  }
  const std::vector<Bin> bins = whole.bins();
  const auto are_equal = [](const Bin& a, const Bin& b) {
    return a.weight == b.weight && a.least == b.least && a.greatest == b.greatest;
  };
  RC_ASSERT(std::ranges::equal(bins, (parts[0] += parts[1]).bins(), are_equal));

  std::ranges::sort(values);
  const double median = values[(values.size() - 1) / 2];
  const Bin& middle = bins[median_bin(bins)];
  RC_ASSERT(middle.least <= median && median <= middle.greatest);
  RC_ASSERT(middle.greatest - middle.least <= std::abs(median - origin) / 16);
}

RC_GTEST_PROP(Histogram, AWeightCountsAsSoManyCopies, (const std::vector<std::int8_t>& values)) {
  Matrix<double> column(values.size(), 1);
  std::vector<double> weights;
  Histogram copies(1);
  for (const std::int8_t value : values) {
    const double cell = column(weights.size(), 0) = value % 5 == 0 ? missing_value : value;
    const auto count = *rc::gen::inRange<std::size_t>(0, 4);
    weights.push_back(static_cast<double>(count));
    if (!std::isnan(cell)) copies.add(Matrix<double>(count, 1, cell), 0, {});
  }
  Histogram weighted(1);
  weighted.add(column, 0, weights);
  const auto fields = [](const Bin& bin) { return std::tie(bin.weight, bin.least, bin.greatest); };
  RC_ASSERT(std::ranges::equal(weighted.bins(), copies.bins(), {}, fields, fields));
}

RC_GTEST_PROP(Moments, PartsGiveTheKurtosisOfTheWhole, (const std::vector<std::int8_t>& values)) {
  std::vector<Moments> parts(2);
  double mean = 0;
  for (const double value : values) {
    parts[*rc::gen::inRange<std::size_t>(0, 2)].add(value, 1);
    mean += value / static_cast<double>(values.size());
  }
  RC_PRE((parts[0] += parts[1]).varies());
  const auto moment = [&](int power) {
    double sum = 0;
    for (const double value : values) sum += std::pow(value - mean, power);
    return sum / static_cast<double>(values.size());
  };
  RC_ASSERT(std::abs(parts[0].kurtosis() - moment(4) / std::pow(moment(2), 2)) < 1e-8);
  RC_ASSERT(std::abs(parts[0].skewness() - moment(3) / std::pow(moment(2), 1.5)) < 1e-8);
}

}  // namespace
}  // namespace tessom::test
