#include "tessom/search/nearest.h"

#include <utility>

#include "tessom/core/parallel.h"
#include "tessom/search/searcher.h"

namespace tessom {

std::vector<Unit> nearest(const Samples& samples, const Prototypes& prototypes,
                          const Search& search) {
  Searcher searcher(samples, search);
  searcher.search(prototypes);
  return std::move(searcher).winners();
}

NearestTwo nearest_two(const Samples& samples, const Prototypes& prototypes, const Search& search) {
  Searcher searcher(samples, search);
  std::vector<Unit> runners_up(samples.rows(), no_unit);
  searcher.search(prototypes, runners_up);
  return {std::move(searcher).winners(), std::move(runners_up)};
}

std::vector<double> distances_to(const Samples& samples, const Prototypes& prototypes,
                                 std::span<const Unit> winners, const Search& search) {
  std::vector<double> distances(samples.rows(), missing_value);
  parallel_for(samples.rows(), grain_for(4 * samples.columns()), search.threads,
               [&](std::size_t first, std::size_t last) {
                 for (std::size_t row = first; row < last; ++row) {
                   if (winners[row] == no_unit) continue;
                   distances[row] =
                       distance(search.metric, samples.row(row), prototypes.row(winners[row]));
                 }
               });
  return distances;
}

}  // namespace tessom
