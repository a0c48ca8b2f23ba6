#include "tessom/api/figures.h"

#include "tessom/core/fail.h"
#include "tessom/figure/codes_figure.h"
#include "tessom/figure/embedding_figure.h"
#include "tessom/figure/fields_figure.h"
#include "tessom/figure/figure_file.h"
#include "tessom/figure/geo_figure.h"
#include "tessom/figure/items_figure.h"
#include "tessom/figure/lattice_figures.h"
#include "tessom/figure/mesh_figure.h"
#include "tessom/figure/prediction_figure.h"
#include "tessom/figure/profiles_figure.h"
#include "tessom/figure/training_figure.h"
#include "tessom/figure/trajectories_figure.h"
#include "tessom/figure/tree_figure.h"

namespace tessom {

void check(const FigureOptions& options, bool has_rows) {
  const Figure kind = options.kind;
  const bool needs_rows = kind == Figure::hits || kind == Figure::training ||
                          kind == Figure::animation || kind == Figure::embedding ||
                          kind == Figure::trajectories;
  if (needs_rows && !has_rows) fail("{} needs ⟦data⟧", name_of(kind));
  const bool takes_features = kind == Figure::components || kind == Figure::profiles ||
                              kind == Figure::codes || kind == Figure::tree ||
                              kind == Figure::fields;
  if (!options.features.empty() && !takes_features) {
    fail("⟦features⟧ is for components, profiles, codes, tree and fields");
  }
  if ((options.anomaly || !options.coast.empty()) && kind != Figure::fields) {
    fail("⟦anomaly⟧ and ⟦coast⟧ are for fields");
  }
  const bool follows = !options.grouping.time.empty() || !options.grouping.id.empty();
  if ((follows || !options.subjects.empty()) && kind != Figure::trajectories) {
    fail("⟦time⟧, ⟦id⟧ and ⟦subjects⟧ are for trajectories");
  }
  if (!options.label.empty() && kind != Figure::labels && kind != Figure::embedding) {
    fail("⟦label⟧ is for labels and embedding");
  }
}

namespace {

std::string tracks_figure(const Map& map, const Table& table, const FigureOptions& options,
                          std::vector<std::string>& notes) {
  Tracks tracks = tracks_of(map, table, options.grouping);
  notes.insert(notes.end(), tracks.notes.begin(), tracks.notes.end());
  if (options.grouping.time.empty()) {
    notes.emplace_back(
        "no time was given, so the arrows follow the table's order; they mean nothing unless that "
        "is the order of time");
  }
  return trajectories_svg(map, table, std::move(tracks), options.subjects, options.threads);
}

std::string figure_of_kind(const Map& map, const Table* table, const FigureOptions& options,
                           std::vector<std::string>& notes) {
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
      if (!table && (map.preparation.is_relational() || map.preparation.is_sparse()) &&
          options.label.empty()) {
        return unit_names_svg(map);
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
    case Figure::profiles:
      return profiles_svg(map, table, options.features, threads);
    case Figure::codes:
      return codes_svg(map, options.features);
    case Figure::trajectories:
      return tracks_figure(map, *table, options, notes);
    case Figure::prediction:
      return prediction_svg(map);
    case Figure::tree:
      return tree_svg(map, table, options.features, threads);
    case Figure::fields:
      return fields_svg(map, table, {options.anomaly, options.coast, options.features}, notes,
                        threads);
    case Figure::training:
      break;
  }
  return training_svg(map, *table, notes, threads);
}

}  // namespace

std::string figure_svg(const Map& map, const Table* table, const FigureOptions& options,
                       std::vector<std::string>& notes) {
  check(options, table != nullptr);
  std::string svg = figure_of_kind(map, table, options, notes);
  return options.title ? with_title(svg, *options.title) : svg;
}

}  // namespace tessom
