// Any figure of a map, by its name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tessom/core/choice.h"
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
  embedding
};
TESSOM_NAMES(Figure, "umatrix", "components", "hits", "labels", "clusters", "mesh", "geo",
             "training", "animation", "embedding")

struct FigureOptions {
  Figure kind = Figure::umatrix;
  std::vector<std::string> features = {};  // For components.
  std::string label = {};  // For labels and embedding: a column that the map carries.
  std::size_t threads = 0;
};

// Throws for an option that is another figure's, and for a figure that needs rows and has none.
void check(const FigureOptions& options, bool has_rows);

// `table` may be null.
std::string figure_svg(const Map& map, const Table* table, const FigureOptions& options,
                       std::vector<std::string>& notes);

}  // namespace tessom
