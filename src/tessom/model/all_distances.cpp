#include "tessom/model/all_distances.h"

#include "tessom/core/fail.h"
#include "tessom/core/machine.h"
#include "tessom/core/parallel.h"
#include "tessom/geo/nearest_by_path.h"

namespace tessom {

Matrix<double> all_distances(const Map& map, const Table& table, std::vector<std::string>& notes,
                             std::size_t threads) {
  const std::size_t units = map.lattice.units();
  require_memory(8.0 * static_cast<double>(table.rows) * static_cast<double>(units),
                 fmt::format("a table of distances from {} rows to {} units", table.rows, units));
  const Prepared rows = prepare(table, map.preparation, threads);
  notes.insert(notes.end(), rows.notes.begin(), rows.notes.end());
  Matrix<double> distances(table.rows, units);
  if (const std::optional<Geography>& geography = map.geography) {
    std::vector<Place> places = places_of(table, map.preparation, geography->regions.coordinates);
    move_out_of_regions(geography->barriers, places, threads);
    for (std::size_t unit = 0; unit < units; ++unit) {
      const NearestByPath found = nearest_by_path(
          geography->barriers, places, std::span(geography->prototypes).subspan(unit, 1), threads);
      for (std::size_t row = 0; row < table.rows; ++row) {
        distances(row, unit) = found.distances[row];
      }
    }
    return distances;
  }
  parallel_for(table.rows, grain_for(2 * map.prototypes.values().size()), threads,
               [&](std::size_t first, std::size_t last) {
                 for (std::size_t row = first; row < last; ++row) {
                   for (std::size_t unit = 0; unit < units; ++unit) {
                     distances(row, unit) = distance(map.training.metric, rows.values.row(row),
                                                     map.prototypes.row(unit));
                   }
                 }
               });
  return distances;
}

}  // namespace tessom
