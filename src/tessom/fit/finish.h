// What only a trained map can tell: its errors, its outlier baseline and its clusters.
#pragma once

#include "tessom/dataset/dataset.h"
#include "tessom/fit/fit_options.h"

namespace tessom {

// The errors are of all the rows. Unless those are held, the rest comes from a sample.
void finish(Dataset& rows, const FitOptions& options, const Resources& resources, Fit& fit);

// Gives the map its baseline and its clusters, from these rows and the hits of all. Returns notes.
std::vector<std::string> finish_map(Map& map, const Prepared& rows, const Placement& placement,
                                    const std::vector<double>& hits,
                                    const ClusterOptions& clusters);

// The same as a SampleJob.
Message finish_on_sample(const Message& message, const Prepared& sample);

}  // namespace tessom
