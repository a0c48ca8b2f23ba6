#include "tessom/model/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
#include "tessom/core/text.h"
#include "tessom/geometry/geometry.h"
#include "tessom/model/embedding.h"
#include "tessom/model/imputation.h"
#include "tessom/model/prototype_table.h"
#include "tessom/preprocess/preparer.h"
#include "tessom/preprocess/sparse_preparation.h"
#include "tessom/table/names.h"

namespace tessom {

namespace {

// What the misfits of every run of rows need of the map's usual units.
struct UsualUnits {
  Points points;
  std::vector<double> remoteness;     // For each unit of the map, and missing unless it is usual.
  std::optional<Placer> placer = {};  // It borrows `points`.
};

UsualUnits usual_units_of(const Map& map) {
  const OutlierBaseline& usual = map.usual.value();
  std::vector<double> remoteness(map.lattice.units(), missing_value);
  for (std::size_t i = 0; i < usual.units.size(); ++i) {
    remoteness[usual.units[i]] = usual.remoteness.empty() ? 0 : usual.remoteness[i];
  }
  return {map.points_of(usual.units), std::move(remoteness)};
}

// Only the rows that an unusual unit has won need another search, a block at a time.
std::vector<double> misfits_of(const Map& map, const UsualUnits& units, const Prepared& all,
                               const Placement& placement, std::size_t threads) {
  constexpr std::size_t numbers_in_block = 1U << 22U;
  const OutlierBaseline& usual = map.usual.value();
  const auto& [points, remoteness, placer] = units;
  std::vector<double> misfits = placement.distances;
  for (std::size_t next = 0; next < misfits.size();) {
    std::vector<std::size_t> rows;
    for (; next < misfits.size() && rows.size() * all.values.columns() < numbers_in_block; ++next) {
      const Unit unit = placement.winners[next];
      if (unit == no_unit) continue;
      if (std::isnan(remoteness[unit])) rows.push_back(next);
      misfits[next] = misfits[next] / usual.distance + std::fmax(remoteness[unit], 0);
    }
    if (rows.empty()) break;
    const Prepared some = rows_at(all, rows);
    const Placement found =
        placer ? placer->place(some.samples())
               : map.geometry->place({points.values, points.exact}, some, false, threads);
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

void add_notes(const Map& map, const std::vector<std::string>& on_rows, Placement& placement) {
  if (placement.notes.empty() && placement.unplaced_rows() > 0) {
    placement.notes.push_back(fmt::format("no unit for {} with {}",
                                          counted(placement.unplaced_rows(), "row"),
                                          map.preparation.why_no_unit()));
  }
  placement.notes.insert(placement.notes.begin(), on_rows.begin(), on_rows.end());
}

// Each thread prepares and places a run of rows at a time, while it is in the cache.
std::optional<Placement> placed_in_runs(const Map& map, const Table& table,
                                        const PlaceOptions& options) {
  constexpr std::size_t first_rows = 256;
  if (table.rows <= first_rows || !map.geometry->has_means()) return std::nullopt;
  if (stays_sparse(table, map.preparation)) return std::nullopt;
  const PoolScope helpers;
  const Preparer preparer(table, map.preparation);
  std::vector<double> weights = row_weights(table, map.preparation);
  const bool has_misfits = options.misfits && map.usual;
  const Prepared like = preparer.run(0, first_rows);
  const std::optional<Placer> placer =
      map.geometry->placer(map.points(), {like.samples(), table.rows, options.runners_up ? 2U : 1U},
                           options.distances || has_misfits, options.threads);
  if (!placer) return std::nullopt;
  UsualUnits usual = has_misfits ? usual_units_of(map) : UsualUnits();
  if (has_misfits) {
    usual.placer =
        map.geometry->placer({usual.points.values, usual.points.exact}, {like.samples()}, true, 1);
  }
  std::optional<Embedding> embedding;
  if (options.places) embedding.emplace(map, options.threads);
  const auto place_run = [&](std::size_t first, std::size_t last) {
    const Prepared rows = preparer.run(first, last);
    Placement some = placer->place(rows.samples());
    if (has_misfits) some.misfits = misfits_of(map, usual, rows, some, 1);
    if (embedding) some.places = embedding->places(rows, some.winners, 1);
    return some;
  };
  Placement placement = place_runs(table.rows, placer->run_rows, options.threads, place_run);
  placement.weights = std::move(weights);
  add_notes(map, preparer.notes(), placement);
  return placement;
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
    placement.misfits = misfits_of(map, usual_units_of(map), rows, placement, options.threads);
  }
  if (options.places) {
    placement.places =
        Embedding(map, options.threads).places(rows, placement.winners, options.threads);
  }
  add_notes(map, rows.notes, placement);
  return placement;
}

Placement place(const Map& map, const Table& table, const PlaceOptions& options) {
  if (std::optional<Placement> placement = placed_in_runs(map, table, options)) {
    return std::move(*placement);
  }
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

std::vector<std::string> place_columns(const Lattice& lattice) {
  std::vector<std::string> names = {"map_x", "map_y", "map_z"};
  names.resize(lattice.axes());
  return names;
}

ColumnsInUse columns_to_place(const Preparation& preparation) {
  if (!preparation.has_names) return {};
  ColumnsInUse use = {ColumnsInUse::Others::labels, preparation.ids, preparation.ignored};
  use.named.insert(use.named.end(), preparation.labels.begin(), preparation.labels.end());
  for (const Feature& feature : preparation.features) use.named.push_back(feature.column);
  if (preparation.weights) use.named.push_back(*preparation.weights);
  return use;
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
