#include "tessom/api/score.h"

#include <cmath>
#include <unordered_set>

#include "tessom/core/fail.h"
#include "tessom/geo/nearest_by_path.h"
#include "tessom/preprocess/raw_features.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

bool has_repeats(const Texts& cells) {
  std::unordered_set<std::string_view> seen;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (!cells[row].empty() && !seen.insert(cells[row]).second) return true;
  }
  return false;
}

double straight_mse(const Geography& geography, const Preparation& preparation, const Table& table,
                    const Placement& placement, std::size_t threads) {
  const Coordinates coordinates = geography.regions.coordinates;
  const std::vector<double> distances = least_straight_distances(
      places_of(table, preparation, coordinates), geography.prototypes, coordinates, threads);
  double sum = 0;
  double total = 0;
  for (std::size_t row = 0; row < distances.size(); ++row) {
    if (std::isnan(distances[row])) continue;
    sum += placement.weight(row) * distances[row] * distances[row];
    total += placement.weight(row);
  }
  return sum / total;
}

}  // namespace

Texts class_labels(const Preparation& preparation, const Table& table,
                   const std::optional<std::string>& name, std::vector<std::string>* notes) {
  if (name) {
    const std::vector<std::size_t> named = ColumnFinder(table).find_all({*name}, "--label");
    if (named.size() != 1) fail("--label takes one column, for purity");
    return categories_of(table, table.columns[named[0]]);
  }
  for (const Column* column : carried_columns(preparation, table)) {
    if (column->role == Role::id || column->kind == ColumnKind::date) continue;
    if (is_listed(column->name, preparation.ids)) continue;
    Texts labels = categories_of(table, *column);
    if (!has_repeats(labels)) continue;
    if (notes != nullptr) {
      notes->push_back(fmt::format("purity is of {}; --label names another", quote(column->name)));
    }
    return labels;
  }
  return {};
}

Scores score(const Map& map, const Table& table, const ScoreOptions& options) {
  const Prepared rows = prepare(table, map.preparation, options.threads);
  const PlaceOptions placing = {.threads = options.threads};
  const Placement placement =
      map.geography ? place(map, table, placing) : place(map, rows, placing);
  const bool wants_purity = options.measures.contains(Measure::purity);
  std::vector<std::string> notes = placement.notes;
  const Texts labels =
      wants_purity ? class_labels(map.preparation, table, options.label, &notes) : Texts();
  Scores scores = scores_of({map, rows.values, placement, point_distance_of(map), options.threads},
                            options, labels);
  scores.notes.insert(scores.notes.begin(), notes.begin(), notes.end());
  if (wants_purity && labels.empty()) {
    if (options.measures.size() < names(Measure{}).size()) {
      fail("purity needs classes, and {} has no label with any; name one with --label",
           table.source);
    }
    scores.notes.emplace_back("no purity, since no label has classes");
  }
  if (map.geography) {
    scores.euclidean_mse =
        straight_mse(*map.geography, map.preparation, table, placement, options.threads);
  }
  return scores;
}

}  // namespace tessom
