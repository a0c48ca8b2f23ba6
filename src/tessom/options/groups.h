// The options that several jobs share.
#pragma once

#include "tessom/measure/scores.h"
#include "tessom/options/option.h"
#include "tessom/table/read.h"
#include "tessom/theory/experiments.h"

namespace tessom::options {

Option threads_option(std::size_t& threads);
Option memory_option(std::size_t& bytes);
Option checkpoint_option(std::filesystem::path& path);

template <class Field>
Option seed_option(Field& seed) {
  return count_option("seed", "The seed of all random choices", seed, "1");
}

// `field` is a ClusterCount, or an optional one that stays unset without the option.
template <class Field>
Option clusters_option(Field& field, const std::string& by_default) {
  return {"clusters", Type::count, "How many clusters to find: auto, none or a number", by_default,
          [&field](const Value& value) { field = parse_clusters(value.text); }};
}

Option min_cluster_option(std::optional<std::size_t>& rows);

Option coast_option(std::vector<Polygon>& land);

Group reading_group(ReadOptions& options);
Group region_group(RegionFiles& files, const std::string& default_coordinates);

// The present values of `options` are given as the defaults.
Group measures_group(ScoreOptions& options);

// Their limits and defaults depend on the experiment, so it is what checks them.
Group experiment_group(ExperimentOptions& options);

}  // namespace tessom::options
