#include "tessom/api/figures.h"

#include "tessom/core/fail.h"
#include "tessom/figure/embedding_figure.h"
#include "tessom/figure/geo_figure.h"
#include "tessom/figure/items_figure.h"
#include "tessom/figure/lattice_figures.h"
#include "tessom/figure/mesh_figure.h"
#include "tessom/figure/training_figure.h"

namespace tessom {

void check(const FigureOptions& options, bool has_rows) {
  const Figure kind = options.kind;
  const bool needs_rows = kind == Figure::hits || kind == Figure::training ||
                          kind == Figure::animation || kind == Figure::embedding;
  if (needs_rows && !has_rows) fail("{} needs ⟦data⟧", name_of(kind));
  if (!options.features.empty() && kind != Figure::components) fail("⟦features⟧ is for components");
  if (!options.label.empty() && kind != Figure::labels && kind != Figure::embedding) {
    fail("⟦label⟧ is for labels and embedding");
  }
}

std::string figure_svg(const Map& map, const Table* table, const FigureOptions& options,
                       std::vector<std::string>& notes) {
  check(options, table != nullptr);
  const std::size_t threads = options.threads;
  switch (options.kind) {
    case Figure::umatrix:
      return table ? umatrix_svg(map, *table, threads) : umatrix_svg(map);
    case Figure::components:
      return components_svg(map, options.features);
    case Figure::hits:
      return hits_svg(map, *table, threads);
    case Figure::labels:
      if (!table && map.categories && options.label.empty()) return items_svg(map);
      if (!table && map.preparation.is_relational() && options.label.empty()) {
        return typical_rows_svg(map);
      }
      if (!table) fail("labels needs ⟦data⟧");
      return labels_svg(map, *table, options.label, threads);
    case Figure::clusters:
      return clusters_svg(map, table, threads);
    case Figure::mesh:
      return mesh_svg(map, table, threads);
    case Figure::geo:
      return geo_svg(map, table);
    case Figure::animation:
      return animation_svg(map, *table, threads);
    case Figure::embedding:
      return embedding_svg(map, *table, options.label, threads);
    case Figure::training:
      break;
  }
  return training_svg(map, *table, notes, threads);
}

}  // namespace tessom
