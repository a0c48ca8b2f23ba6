#include "tessom/cluster/trend.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/cluster/row_sample.h"
#include "tessom/cluster/terms.h"
#include "tessom/cluster/variance_shares.h"
#include "tessom/core/principal_axes.h"
#include "tessom/core/random.h"

namespace tessom {
namespace {

constexpr std::size_t shuffle_count = 9;
constexpr double least_trend_lead = 1.1;     // Over the shuffled columns.
constexpr std::size_t most_trend_parts = 3;  // That rise, and as many that fall.

// The dimensions of one column's categories move together.
Prepared with_shuffled_columns(const Prepared& rows, const std::vector<std::size_t>& column_of,
                               std::uint64_t seed) {
  Prepared shuffled = rows;
  Random random(seed);
  std::vector<std::size_t> order(rows.values.rows());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t k = 0; k < column_of.size(); ++k) {
    if (k == 0 || column_of[k] != column_of[k - 1]) random.shuffle(order);
    for (std::size_t i = 0; i < order.size(); ++i) shuffled.values(i, k) = rows.values(order[i], k);
  }
  return shuffled;
}

double share_of_first(const PrincipalAxes& axes, const Prepared& rows) {
  if (axes.deviations.empty()) return 0;
  double squares = 0;
  for (std::size_t i = 0; i < rows.values.rows(); ++i) {
    for (std::size_t k = 0; k < axes.mean.size(); ++k) {
      squares += std::fmax(std::pow(rows.values(i, k) - axes.mean[k], 2), 0);
    }
  }
  return std::pow(axes.deviations[0], 2) * static_cast<double>(rows.values.rows()) / squares;
}

std::vector<Trend::Part> leading_parts(const Preparation& preparation,
                                       std::span<const double> direction) {
  std::vector<std::pair<double, Trend::Part>> all;
  for (std::size_t feature = 0; feature < preparation.features.size(); ++feature) {
    if (preparation.features[feature].is_constant) continue;
    const double loading = direction[all.size()];
    all.push_back({std::abs(loading), {feature, loading > 0}});
  }
  std::ranges::stable_sort(all, std::greater<>(), [](const auto& each) { return each.first; });
  std::vector<Trend::Part> parts;
  for (const auto& [loading, part] : all) {
    const auto alike = std::ranges::count(parts, part.rises, &Trend::Part::rises);
    if (loading < all[0].first / 2) break;
    if (static_cast<std::size_t>(alike) < most_trend_parts) parts.push_back(part);
  }
  return parts;
}

}  // namespace

Trend trend_of(const Map& map, const Table& table, const PlacedRows& placed) {
  const std::vector<std::size_t> sample =
      sampled_rows(placed.placement, enough_rows(placed.rows.numbers_per_row()));
  if (placed.rows.sparse) {
    const Narrowed narrow = narrowed(map, placed, sample);
    Trend trend = trend_of(narrow.map, table, narrow.placed);
    for (Trend::Part& part : trend.parts) part.feature = narrow.features[part.feature];
    return trend;
  }
  Prepared rows = rows_at(placed.rows, sample);
  // Each of KACM's dimensions mixes all the answers, so those themselves are shuffled.
  if (Preparation answers = map.preparation; answers.burt.rows() > 0) {
    answers.burt = {};
    rows = rows_at(prepare(table, answers), sample);
  }
  rows.weights.clear();
  const PrincipalAxes axes = principal_axes(rows.samples(), 1);
  Trend trend = {.share = share_of_first(axes, rows)};
  if (trend.share == 0) return trend;
  const std::vector<std::size_t> column_of = columns_of_dimensions(map.preparation);
  for (std::size_t seed = 0; seed < shuffle_count && column_of.back() > column_of[0]; ++seed) {
    const Prepared shuffled = with_shuffled_columns(rows, column_of, seed);
    trend.share_by_chance = std::max(
        trend.share_by_chance, share_of_first(principal_axes(shuffled.samples(), 1), shuffled));
  }
  if (trend.share > least_trend_lead * trend.share_by_chance) {
    trend.parts = leading_parts(map.preparation, axes.directions.row(0));
  }
  return trend;
}

}  // namespace tessom
