// From a table to a trained map.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tessom/api/clustering.h"
#include "tessom/api/lattice_choice.h"
#include "tessom/api/regions.h"
#include "tessom/cluster/items.h"
#include "tessom/core/progress.h"
#include "tessom/measure/errors.h"
#include "tessom/model/map.h"
#include "tessom/preprocess/selection.h"
#include "tessom/table/table.h"

namespace tessom {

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
  std::optional<Method> method = {};  // For a table of counts, or for a survey.

  bool has_regions() const;
  // 0 if the size is left to the data.
  std::size_t units_asked_for() const;
};

Map fit(const Table& table, const FitOptions& options = {});

struct Fit {
  Map map;
  std::vector<std::string> notes;
  double train_seconds = 0;      // From prepared rows to final prototypes.
  std::size_t moved_rows = 0;    // Out of forbidden regions.
  Errors errors = {};            // On the training rows.
  std::vector<Item> items = {};  // With a method: the rows, and then the columns or categories.

  std::vector<Unit> winners = {};  // Of the training rows.
  std::vector<double> hits = {};   // In place of those, from fit_shares().
};

Fit fit_and_score(const Table& table, const FitOptions& options = {});

}  // namespace tessom
