#include "tessom/geometry/layers.h"

#include <cmath>

#include "tessom/core/fail.h"
#include "tessom/core/text.h"

namespace tessom {

void stretch(std::span<Feature> features, double spread, double wanted) {
  for (Feature& feature : features) feature.divisor *= std::sqrt(spread / wanted);
}

// The features are stretched until each layer has its share of the variance, which is all that a
// Euclidean layer needs, and what the start and the clusters go by. A factor does the rest.
void learn_layers(Dataset& rows, const GeometryOptions& options, Preparation& preparation,
                  std::vector<std::string>& notes) {
  if (preparation.scaling == Scaling::hellinger || preparation.scaling == Scaling::chi_square) {
    fail(
        "⟦scale={}⟧ takes shares of a whole row, so it takes no layers; give a layer of counts the "
        "metric bray-curtis",
        name_of(preparation.scaling));
  }
  double weights = 0;
  for (const Layer& layer : preparation.layers) weights += layer.weight;
  std::span<Feature> rest = preparation.features;
  for (auto request = options.selection.layers.begin(); Layer & layer : preparation.layers) {
    layer.metric = (request++)->metric.value_or(options.metric);
    const std::span<Feature> features = rest.first(layer.features);
    rest = rest.subspan(layer.features);
    Preparation alone = {.scaling = preparation.scaling,
                         .features = {features.begin(), features.end()},
                         .weights = preparation.weights,
                         .has_names = preparation.has_names};
    rows.learn_scaling({facts_of(layer.metric), options.has_start}, alone, notes);
    std::ranges::copy(alone.features, features.begin());
    rows.prepare({alone});
    const double variance = rows.spread(Metric::euclidean);
    const double spread = layer.metric == Metric::euclidean ? variance : rows.spread(layer.metric);
    if (!(variance > 0 && spread > 0)) {
      notes.push_back(fmt::format("the layer {} is the same in every row", quote(layer.name)));
      continue;
    }
    const double share = layer.weight / weights;
    stretch(features, variance, share);
    // A metric with an origin is a ratio, which the stretching leaves as it was.
    layer.factor = facts_of(layer.metric).has_origin ? share / spread : variance / spread;
  }
}

}  // namespace tessom
