// What a fit takes, and what it gives.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tessom/cluster/clustering.h"
#include "tessom/cluster/items.h"
#include "tessom/core/progress.h"
#include "tessom/geo/region_file.h"
#include "tessom/lattice/shape.h"
#include "tessom/preprocess/selection.h"
#include "tessom/search/errors.h"

namespace tessom {

struct GeometryKind;

struct LatticeRequest {
  std::optional<LatticeKind> kind = {};  // Hexagonal, or cubic if the size has three sides.
  std::vector<std::size_t> size = {};    // The units in all, or each side.
  std::optional<Wrap> wrap = {};
};

// A map, or a table with a row for each unit and the features in the data's own units.
using Start = std::variant<Map, Table>;

Start read_start(const std::filesystem::path& path);

struct FitOptions {
  std::variant<LatticeRequest, Lattice> lattice = LatticeRequest{};
  Training training = {};
  Selection columns = {};
  std::optional<Start> start = {};  // Takes the place of `training.init`.
  std::variant<RegionFiles, Regions> regions = RegionFiles{};  // For a forbidden-region map.
  ClusterCount clusters = {};  // With `no_clusters`, fit() spends no pass over the rows on them.
  Progress progress = {};
  std::optional<Method> method = {};            // For a table of counts, or for a survey.
  std::optional<std::size_t> min_cluster = {};  // The fewest rows in a cluster.
  // Whether the table is a square matrix of dissimilarities. `training.metric` then plays no part.
  bool is_precomputed = false;

  // With a target: see Target. Default: 0.4 for classes, and 0.8 for numbers.
  std::optional<double> target_smoothing = {};
  bool holds_out = true;  // Whether further trainings measure how well it is predicted.

  // `training`, with the metric of a layer that is the only one.
  Training whole_training() const;
  ClusterOptions clustering() const { return {clusters, min_cluster, training.threads}; }

  const GeometryKind& geometry() const;
  // 0 if the size is left to the data.
  std::size_t units_asked_for() const;
};

struct Resources {
  std::size_t memory = 0;                 // In bytes, for each process. 0: default_memory().
  std::filesystem::path checkpoint = {};  // Written after epochs, and resumed from if it is there.

  std::size_t memory_or_default() const;
};

// Throws "<the rule> cannot <be split among ranks>..." unless an epoch is a sum of tallies.
void require_tallies(const FitOptions& options, std::string_view cannot);

struct Fit {
  Map map;
  std::vector<std::string> notes;
  double train_seconds = 0;                    // From prepared rows to final prototypes.
  std::optional<std::size_t> moved_rows = {};  // Out of forbidden regions.
  Errors errors = {};                          // On the training rows.
  std::vector<Item> items = {};    // With a method: the rows, and then the columns or categories.
  std::vector<Unit> winners = {};  // Of the training rows, if they were all in memory.
  std::vector<double> hits = {};
};

}  // namespace tessom
