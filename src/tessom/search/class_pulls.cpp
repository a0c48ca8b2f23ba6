#include "tessom/search/class_pulls.h"

#include <algorithm>
#include <cmath>

#include "tessom/search/layers.h"

namespace tessom {
namespace {

// The margin runs from -1 to 1. Rows within about this of 0 are those that matter.
constexpr double margin_width = 0.25;
// Every row also pulls its own class's unit a little, which keeps that among its rows.
constexpr double anchor = 0.2;

// A row whose class is missing is in no list.
std::vector<RowList> rows_by_class(const Samples& samples, std::size_t classes) {
  std::vector<RowList> members(classes);
  for (std::size_t row = 0; row < samples.rows(); ++row) {
    const std::span<const float> own = samples.row(row).last(classes);
    if (!std::isnan(own[0])) members[std::ranges::max_element(own) - own.begin()].push_back(row);
  }
  return members;
}

}  // namespace

std::vector<RowPulls> class_pulls_of(const Samples& samples, const Prototypes& prototypes,
                                     const Search& search) {
  std::vector<LayerMetric> layers = search.metric.layers;
  const std::size_t classes = layers.back().columns;
  const std::size_t columns = samples.columns() - classes;
  layers.pop_back();
  const Search by_features = {
      layers.size() == 1 ? RowMetric(layers[0].metric) : RowMetric(Metric::euclidean, layers),
      search.threads};
  const MetricFacts facts = facts_of(by_features.metric.metric);

  const Samples units = Samples::checked(prototypes.values(), prototypes.columns(), {}, false);
  const std::vector<RowList> units_of = rows_by_class(units, classes);
  const std::vector<RowList> rows_of = rows_by_class(samples, classes);
  std::vector<RowPulls> pulls(samples.rows());
  for (std::size_t own = 0; own < classes; ++own) {
    RowList others;
    for (std::size_t other = 0; other < classes; ++other) {
      if (other != own) others.insert(others.end(), units_of[other].begin(), units_of[other].end());
    }
    if (rows_of[own].empty() || units_of[own].empty() || others.empty()) continue;
    const Matrix<float> values = columns_of(samples, rows_of[own], 0, columns);
    const Samples rows(values);
    const Placement right =
        place(rows, columns_of(units, units_of[own], 0, columns), by_features, false);
    const Placement wrong = place(rows, columns_of(units, others, 0, columns), by_features, false);
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      const double to_right = facts.squared(right.distances[i]);
      const double to_wrong = facts.squared(wrong.distances[i]);
      const double both = to_right + to_wrong;
      if (!(both > 0)) continue;
      const double odds = std::exp((to_right - to_wrong) / both / margin_width);
      const double slope = 4 * odds / ((1 + odds) * (1 + odds));
      pulls[rows_of[own][i]] = {Pull{static_cast<Unit>(units_of[own][right.winners[i]]),
                                     static_cast<float>(anchor + slope * 2 * to_wrong / both)},
                                Pull{static_cast<Unit>(others[wrong.winners[i]]),
                                     static_cast<float>(-slope * 2 * to_right / both)}};
    }
  }
  return pulls;
}

}  // namespace tessom
