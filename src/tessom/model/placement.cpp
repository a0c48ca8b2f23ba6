#include "tessom/model/placement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/geo/nearest_by_path.h"
#include "tessom/model/imputation.h"
#include "tessom/model/prototype_table.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/search/nearest.h"
#include "tessom/table/names.h"

namespace tessom {

namespace {

std::size_t unplaced_rows(const Placement& placement) {
  return static_cast<std::size_t>(std::ranges::count(placement.winners, no_unit));
}

// `search_usual(rows)` gives those rows' distances to the nearest usual unit. Only the rows that
// another unit has won need it, and they are taken a block at a time.
std::vector<double> misfits_of(const Map& map, const Placement& placement,
                               const auto& search_usual) {
  constexpr std::size_t numbers_in_block = 1U << 22U;
  const OutlierBaseline& usual = map.usual.value();
  std::vector<bool> is_usual(map.lattice.units());
  for (const Unit unit : usual.units) is_usual[unit] = true;
  std::vector<double> misfits = placement.distances;
  for (std::size_t next = 0; next < misfits.size();) {
    std::vector<std::size_t> rows;
    for (; next < misfits.size() && rows.size() * map.prototypes.columns() < numbers_in_block;
         ++next) {
      const Unit unit = placement.winners[next];
      if (unit != no_unit && !is_usual[unit]) rows.push_back(next);
    }
    const std::vector<double> found = rows.empty() ? std::vector<double>() : search_usual(rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!std::isnan(found[i])) misfits[rows[i]] = found[i];
    }
  }
  for (double& misfit : misfits) misfit /= usual.distance;
  return misfits;
}

template <class Index>
Matrix<float> picked_rows(const Matrix<float>& values, const std::vector<Index>& indices) {
  Matrix<float> picked(indices.size(), values.columns());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    std::ranges::copy(values.row(indices[i]), picked.row(i).begin());
  }
  return picked;
}

template <class Index>
std::vector<Place> picked_rows(const std::vector<Place>& places,
                               const std::vector<Index>& indices) {
  std::vector<Place> picked(indices.size());
  std::ranges::transform(indices, picked.begin(), [&](Index index) { return places[index]; });
  return picked;
}

void write_cells(const std::vector<Imputation::Cell>& cells, CsvWriter& csv) {
  for (const Imputation::Cell& cell : cells) {
    const auto* const number = std::get_if<double>(&cell);
    number ? csv.number(*number) : csv.text(std::get<std::string_view>(cell));
  }
}

Placement place_by_path(const Map& map, const Table& table, const PlaceOptions& options) {
  const Geography& geography = map.geography.value();
  const Preparation& preparation = map.preparation;
  const std::size_t threads = options.threads;
  std::vector<Place> rows = places_of(table, preparation, geography.regions.coordinates);
  const std::size_t moved = move_out_of_regions(geography.barriers, rows, threads);
  NearestByPath found = nearest_by_path(geography.barriers, rows, geography.prototypes, threads);
  Placement placement = {std::move(found.winners), std::move(found.runners_up),
                         std::move(found.distances), row_weights(table, preparation),
                         RawFeatures(table, preparation).notes()};
  if (options.misfits && map.usual) {
    const std::vector<Place> usual = picked_rows(geography.prototypes, map.usual->units);
    placement.misfits = misfits_of(map, placement, [&](const std::vector<std::size_t>& some) {
      return nearest_by_path(geography.barriers, picked_rows(rows, some), usual, threads).distances;
    });
  }
  if (moved > 0) {
    placement.notes.push_back(fmt::format("moved {} out of a region, to the nearest allowed place",
                                          counted(moved, "row")));
  }
  const auto missing = static_cast<std::size_t>(std::ranges::count_if(rows, has_missing));
  if (missing > 0) {
    placement.notes.push_back(
        fmt::format("no unit for {} with a coordinate missing", counted(missing, "row")));
  }
  if (unplaced_rows(placement) > missing) {
    std::size_t first = 0;
    while (placement.winners[first] != no_unit || has_missing(rows[first])) ++first;
    placement.notes.push_back(fmt::format(
        "no unit for {} that no prototype can reach; the first is row {}, at {:.7g},{:.7g}",
        counted(unplaced_rows(placement) - missing, "row"), first + 1, rows[first].x,
        rows[first].y));
  }
  return placement;
}

}  // namespace

std::size_t Placement::counted_rows() const {
  std::size_t count = 0;
  for (std::size_t row = 0; row < winners.size(); ++row) count += counts(row) ? 1 : 0;
  return count;
}

Placement place(const Map& map, const Prepared& rows, const PlaceOptions& options) {
  if (map.geography) fail("a forbidden-region map places the rows of a table, not prepared rows");
  const Samples samples = rows.samples();
  const Search search = {map.training.metric, options.threads};
  NearestTwo units = options.runners_up ? nearest_two(samples, map.prototypes, search)
                                        : NearestTwo{nearest(samples, map.prototypes, search), {}};
  std::vector<double> distances = distances_to(samples, map.prototypes, units.winners, search);
  Placement placement = {std::move(units.winners), std::move(units.runners_up),
                         std::move(distances), rows.weights, rows.notes};
  if (options.misfits && map.usual) {
    const Prototypes usual = picked_rows(map.prototypes, map.usual->units);
    placement.misfits = misfits_of(map, placement, [&](const std::vector<std::size_t>& some) {
      const Matrix<float> values = picked_rows(rows.values, some);
      const Samples picked(values);
      return distances_to(picked, usual, nearest(picked, usual, search), search);
    });
    for (std::size_t row = 0; row < rows.excess.size(); ++row) {
      placement.misfits[row] += rows.excess[row] / map.usual->distance;
    }
  }
  if (const std::size_t unplaced = unplaced_rows(placement); unplaced > 0) {
    placement.notes.push_back(fmt::format("no unit for {} with {}", counted(unplaced, "row"),
                                          why_no_unit(map.preparation)));
  }
  return placement;
}

Placement place(const Map& map, const Table& table, const PlaceOptions& options) {
  if (map.geography) return place_by_path(map, table, options);
  return place(map, prepare(table, map.preparation, options.threads), options);
}

PlacedRows prepare_and_place(const Map& map, const Table& table, const PlaceOptions& options) {
  Prepared rows = prepare(table, map.preparation, options.threads);
  Placement placement = map.geography ? place(map, table, options) : place(map, rows, options);
  return {std::move(rows), std::move(placement)};
}

std::string_view why_no_unit(const Preparation& preparation) {
  return preparation.for_cosine ? "only zeros or no known feature" : "no known feature";
}

std::vector<double> hits_of(const Lattice& lattice, const Placement& placement) {
  std::vector<double> hits(lattice.units());
  for (std::size_t row = 0; row < placement.winners.size(); ++row) {
    if (placement.counts(row)) hits[placement.winners[row]] += placement.weight(row);
  }
  return hits;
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

void write_placement_csv(const Map& map, const Table& table, const Placement& placement,
                         Output& output, bool impute, bool header) {
  std::vector<std::string> names = unit_columns(map.lattice);
  names.insert(names.end(), {"distance", "cluster", "misfit"});
  const auto own = static_cast<std::ptrdiff_t>(names.size());
  std::vector<Texts> labels;
  for (const Column* column : carried_columns(map.preparation, table)) {
    names.push_back(column->name);
    labels.push_back(text_of(table, *column));
  }
  const auto before_features = static_cast<std::ptrdiff_t>(names.size());
  std::optional<Imputation> imputation;
  if (impute) {
    for (const auto& column : imputation.emplace(map, table).columns()) {
      names.push_back(column.name);
    }
  }
  // A column that is itself named "unit" gives way.
  names = made_unique(std::move(names));
  std::rotate(names.begin(), names.begin() + own, names.begin() + before_features);

  CsvWriter csv(output);
  if (header) {
    for (const std::string& name : names) csv.text(name);
    csv.end_row();
  }
  for (std::size_t row = 0; row < table.rows; ++row) {
    const Unit unit = placement.winners[row];
    for (const Texts& label : labels) csv.text(label[row]);
    write_unit(map.lattice, unit, csv);
    csv.number(placement.distances[row]);
    csv.number(unit == no_unit || map.clusters.empty() ? missing_value : map.clusters[unit]);
    csv.number(placement.misfits.empty() ? missing_value : placement.misfits[row]);
    if (imputation) write_cells(imputation->filled(row, unit), csv);
    csv.end_row();
  }
}

}  // namespace tessom
