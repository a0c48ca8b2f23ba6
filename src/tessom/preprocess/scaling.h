// Learns each feature's centre and divisor from the training rows.
#pragma once

#include <functional>
#include <string>

#include "tessom/preprocess/histogram.h"
#include "tessom/preprocess/moments.h"
#include "tessom/preprocess/preparation.h"
#include "tessom/search/metric.h"
#include "tessom/table/table.h"

namespace tessom {

struct ScalingNeeds {
  // Unless the metric has an origin, the centre is simply a value from the middle of the data,
  // which keeps the most digits and is subtracted exactly.
  MetricFacts metric = {};

  // A start that the user gives may differ from the rows in a column that is constant.
  bool constant_columns = false;
};

// All that a scaling asks about the rows, wherever they are. Each has an entry for each feature.
struct FeatureSums {
  std::function<std::vector<Moments>(const Preparation&)> moments;
  std::function<std::vector<Quartiles>(const Preparation&, const std::vector<Moments>&)> quartiles;
  std::function<std::vector<Histogram>(const Preparation&, const std::vector<double>& origins)>
      histograms;
};

// For any scaling but χ². Adds a note on values that are far from all others.
void learn_scaling(const FeatureSums& sums, const ScalingNeeds& needs, Preparation& preparation,
                   std::vector<std::string>& notes);

}  // namespace tessom
