#include "tessom/model/field_types.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tessom/core/fail.h"
#include "tessom/core/parallel.h"
#include "tessom/dataset/chunks.h"
#include "tessom/preprocess/field_scaling.h"
#include "tessom/table/fields.h"

namespace tessom {
namespace {

// For each unit and feature. A value may be missing at some times, so each has its own weight.
struct UnitSums {
  Matrix<double> sums;
  Matrix<double> weights;

  void add(Unit unit, double weight, std::span<const double> values) {
    double* const sum = sums.row(unit).data();
    double* const known = weights.row(unit).data();
    for (std::size_t k = 0; k < values.size(); ++k) {
      const bool is_known = !std::isnan(values[k]);
      sum[k] += is_known ? weight * values[k] : 0;
      known[k] += is_known ? weight : 0;
    }
  }
};

UnitSums sums_of_rows(const Map& map, const Table& table, std::size_t threads, Placement& all) {
  constexpr std::size_t values_at_a_time = std::size_t{1} << 22U;
  const std::size_t width = map.preparation.features.size();
  Preparation plain = {.scaling = Scaling::none, .has_names = map.preparation.has_names};
  for (const Feature& each : map.preparation.features) {
    plain.features.push_back({.column = each.column, .category = each.category});
  }
  UnitSums totals = {{map.lattice.units(), width}, {map.lattice.units(), width}};
  const PoolScope helpers;
  const auto add = [&](const Table& some, std::size_t /*first*/) {
    const Placement own =
        place(map, some, {.runners_up = false, .threads = threads, .distances = false});
    for_each_row(RawFeatures(some, plain), 0, some.rows,
                 [&](std::size_t row, std::span<const double> values) {
                   if (own.counts(row)) totals.add(own.winners[row], own.weight(row), values);
                 });
    all.winners.insert(all.winners.end(), own.winners.begin(), own.winners.end());
    all.weights.insert(all.weights.end(), own.weights.begin(), own.weights.end());
  };
  for_each_slice(table, map.preparation, std::max<std::size_t>(values_at_a_time / width, 64), add);
  return totals;
}

}  // namespace

const Fields& fields_of_map(const Map& map, std::string_view job) {
  if (!map.preparation.fields) {
    fail("{} needs a map of fields, from a NetCDF file or an array of three dimensions", job);
  }
  return *map.preparation.fields;
}

FieldTypes field_types(const Map& map, const Table* table, std::size_t threads) {
  const std::size_t units = map.lattice.units();
  const std::size_t count = fields_of_map(map, "this").cells();
  FieldTypes types = {{units, count, missing_value}, std::vector(count, missing_value)};
  const Matrix<double> prototypes = in_data_units(map);
  UnitSums totals = {prototypes, {units, prototypes.columns(), 1}};
  if (table != nullptr) {
    totals = sums_of_rows(map, *table, threads, types.placement);
    types.shares = types.placement.hits(units);
    const double total = std::reduce(types.shares.begin(), types.shares.end());
    if (total == 0) fail("{} has no row with a known value", table->source);
    for (double& share : types.shares) share /= total;
  }
  const std::vector<std::size_t> cells = cells_of_features(map.preparation);
  for (std::size_t k = 0; k < cells.size(); ++k) {
    if (cells[k] == no_cell) continue;
    double sum = 0;
    double weight = 0;
    for (std::size_t unit = 0; unit < units; ++unit) {
      sum += totals.sums(unit, k);
      weight += totals.weights(unit, k);
      const bool is_empty = table != nullptr && types.shares[unit] == 0;
      types.values(unit, cells[k]) =
          is_empty ? prototypes(unit, k) : totals.sums(unit, k) / totals.weights(unit, k);
    }
    types.overall[cells[k]] = sum / weight;
  }
  return types;
}

}  // namespace tessom
