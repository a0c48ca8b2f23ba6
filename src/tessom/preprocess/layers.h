// Which columns are in which layer.
#pragma once

#include <vector>

#include "tessom/preprocess/selection.h"

namespace tessom {

// For each layer, its columns. Throws if a column is in two.
std::vector<std::vector<std::size_t>> columns_of_layers(const Table& table,
                                                        const std::vector<LayerRequest>& layers);

// Counts each layer's features, which are in the layers' order. Their metrics are yet to be set.
std::vector<Layer> layers_of(const Table& table, const std::vector<LayerRequest>& layers,
                             const std::vector<Feature>& features);

// "climate (3 features, euclidean, weight 1), ..."
std::string describe(const std::vector<Layer>& layers);

}  // namespace tessom
