// Exact quartiles without sorting or moving a value: a radix selection, which learns one byte of
// each wanted value in each pass over the rows. Private to the library.
#pragma once

#include <vector>

#include "tessom/dataset/dataset.h"

namespace tessom {

std::vector<Quartiles> quartiles_of(Dataset& rows, const Preparation& preparation,
                                    const std::vector<Moments>& moments);

// A share's part in one pass.
void add_to_bins(const RawFeatures& measures, const std::vector<double>& weights,
                 const BinsRequest& ask, std::vector<double>& bins);

}  // namespace tessom
