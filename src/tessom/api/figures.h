// Any figure of a map, by its name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tessom/cluster/movement.h"
#include "tessom/core/choice.h"
#include "tessom/geo/regions.h"
#include "tessom/model/map.h"
#include "tessom/table/table.h"

namespace tessom {

enum class Figure : std::uint8_t {
  umatrix,
  components,
  hits,
  labels,
  clusters,
  mesh,
  geo,
  training,
  animation,
  embedding,
  profiles,
  codes,
  trajectories,
  prediction,
  tree,
  fields
};
TESSOM_NAMES(Figure, "umatrix", "components", "hits", "labels", "clusters", "mesh", "geo",
             "training", "animation", "embedding", "profiles", "codes", "trajectories",
             "prediction", "tree", "fields")

struct FigureOptions {
  Figure kind = Figure::umatrix;
  std::vector<std::string> features = {};  // For components, profiles, codes and tree.
  std::string label = {};  // For labels and embedding: a column that the map carries.
  std::size_t threads = 0;
  std::optional<std::string> title = {};   // Default: what the figure shows.
  Grouping grouping = {};                  // For trajectories: the time and the id,
  std::vector<std::string> subjects = {};  // and whom to follow. Default: all.
  bool anomaly = false;                    // For fields: their difference from the mean,
  std::vector<Polygon> coast = {};         // and land to outline.

  bool needs_clusters() const { return kind == Figure::clusters || kind == Figure::profiles; }
};

// Throws for an option that is another figure's, and for a figure that needs rows and has none.
void check(const FigureOptions& options, bool has_rows);

// `table` may be null.
std::string figure_svg(const Map& map, const Table* table, const FigureOptions& options,
                       std::vector<std::string>& notes);

}  // namespace tessom
