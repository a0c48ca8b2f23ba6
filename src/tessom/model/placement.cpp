#include "tessom/model/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/text.h"
#include "tessom/geometry/geometry.h"
#include "tessom/model/imputation.h"
#include "tessom/model/prototype_table.h"
#include "tessom/table/names.h"

namespace tessom {

namespace {

// Only the rows that an unusual unit has won need another search, a block at a time.
std::vector<double> misfits_of(const Map& map, const Prepared& all, const Placement& placement,
                               std::size_t threads) {
  constexpr std::size_t numbers_in_block = 1U << 22U;
  const OutlierBaseline& usual = map.usual.value();
  std::vector<double> remoteness(map.lattice.units(), missing_value);  // Known for usual units.
  for (std::size_t i = 0; i < usual.units.size(); ++i) {
    remoteness[usual.units[i]] = usual.remoteness.empty() ? 0 : usual.remoteness[i];
  }
  const Points points = map.points_of(usual.units);
  std::vector<double> misfits = placement.distances;
  for (std::size_t next = 0; next < misfits.size();) {
    std::vector<std::size_t> rows;
    for (; next < misfits.size() && rows.size() * map.prototypes.columns() < numbers_in_block;
         ++next) {
      const Unit unit = placement.winners[next];
      if (unit == no_unit) continue;
      if (std::isnan(remoteness[unit])) rows.push_back(next);
      misfits[next] = misfits[next] / usual.distance + std::fmax(remoteness[unit], 0);
    }
    if (rows.empty()) break;
    const Placement found =
        map.geometry->place({points.values, points.exact}, rows_at(all, rows), false, threads);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (found.winners[i] == no_unit) continue;
      misfits[rows[i]] =
          found.distances[i] / usual.distance + remoteness[usual.units[found.winners[i]]];
    }
  }
  for (std::size_t row = 0; row < all.excess.size(); ++row) {
    misfits[row] += all.excess[row] / usual.distance;
  }
  return misfits;
}

}  // namespace

Prepared prepare(const Map& map, const Table& table, std::size_t threads) {
  Prepared rows = prepare(table, map.preparation, threads);
  map.geometry->complete(table, rows);
  return rows;
}

Placement place(const Map& map, const Prepared& rows, const PlaceOptions& options) {
  Placement placement =
      map.geometry->place(map.points(), rows, options.runners_up, options.threads);
  if (options.misfits && map.usual) {
    placement.misfits = misfits_of(map, rows, placement, options.threads);
  }
  if (placement.notes.empty() && placement.unplaced_rows() > 0) {
    placement.notes.push_back(fmt::format("no unit for {} with {}",
                                          counted(placement.unplaced_rows(), "row"),
                                          map.preparation.why_no_unit()));
  }
  placement.notes.insert(placement.notes.begin(), rows.notes.begin(), rows.notes.end());
  return placement;
}

Placement place(const Map& map, const Table& table, const PlaceOptions& options) {
  return place(map, prepare(map, table, options.threads), options);
}

PlacedRows prepare_and_place(const Map& map, const Table& table, const PlaceOptions& options) {
  Prepared rows = prepare(map, table, options.threads);
  Placement placement = place(map, rows, options);
  return {std::move(rows), std::move(placement)};
}

Matrix<double> all_distances(const Map& map, const Table& table, std::vector<std::string>& notes,
                             std::size_t threads) {
  const std::size_t units = map.lattice.units();
  require_memory(8.0 * static_cast<double>(table.rows) * static_cast<double>(units),
                 fmt::format("a table of distances from {} rows to {} units", table.rows, units));
  const Prepared rows = prepare(map, table, threads);
  notes.insert(notes.end(), rows.notes.begin(), rows.notes.end());
  return map.geometry->distances(map.points(), rows, threads);
}

std::vector<const Column*> carried_columns(const Preparation& preparation, const Table& table) {
  std::vector<Role> roles;
  roles.reserve(table.columns.size());
  for (const Column& column : table.columns) {
    roles.push_back(column.role == Role::data && !column.is_numeric() ? Role::label : column.role);
  }
  const ColumnFinder finder(table);
  const auto assign = [&](const std::string& name, Role role) {
    if (const auto index = finder.find(name)) roles[*index] = role;
  };
  for (const Feature& feature : preparation.features) assign(feature.column, Role::data);
  for (const std::string& name : preparation.ignored) assign(name, Role::data);
  for (const std::string& name : preparation.labels) assign(name, Role::label);
  for (const std::string& name : preparation.ids) assign(name, Role::id);

  std::vector<const Column*> columns;
  for (const Role role : {Role::id, Role::label}) {
    for (std::size_t i = 0; i < roles.size(); ++i) {
      if (roles[i] == role) columns.push_back(&table.columns[i]);
    }
  }
  return columns;
}

}  // namespace tessom
