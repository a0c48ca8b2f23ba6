#include "tessom/figure/lattice_figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tessom/cluster/names.h"
#include "tessom/cluster/row_labels.h"
#include "tessom/cluster/terms.h"
#include "tessom/core/fail.h"
#include "tessom/core/text.h"
#include "tessom/figure/chosen_features.h"
#include "tessom/figure/cluster_marks.h"
#include "tessom/figure/colours.h"
#include "tessom/figure/feature_scale.h"
#include "tessom/figure/hit_dots.h"
#include "tessom/figure/items_figure.h"
#include "tessom/figure/label_column.h"
#include "tessom/figure/sheet.h"
#include "tessom/figure/tile_text.h"
#include "tessom/measure/umatrix.h"
#include "tessom/model/typical_rows.h"
#include "tessom/table/names.h"

namespace tessom {
namespace {

constexpr std::size_t most_planes = 64;
constexpr std::size_t most_names_on_slide = 300;

constexpr Lettering plane_heading = {.size = 12, .bold = true};

std::vector<std::string> heading_of_plane(const Feature& feature, double width) {
  return wrapped_lines(printable(feature.name(), most_letters_in_name), width + 16, plane_heading);
}

// `corner` is that of the view, and the heading stands above it.
void draw_plane(Svg& svg, const Map& map, const LatticeView& view, Pixel corner, double width,
                const Feature& feature, const std::vector<double>& values) {
  const auto [least, greatest] = std::ranges::minmax(values);
  const std::vector<double> shares = shares_along_scale(feature, values);
  const int digits = digits_to_tell(greatest, greatest - least);
  const std::vector<std::string> heading = heading_of_plane(feature, width);
  const double above = line_spacing * plane_heading.size * static_cast<double>(heading.size() - 1);
  const bool has_layers = map.lattice.shape().sides[2] > 1;
  svg.text_lines({corner[0], corner[1] - above - (has_layers ? 18 : 8)}, heading, plane_heading);
  view.draw_ground(svg);
  for (std::size_t unit = 0; unit < values.size(); ++unit) {
    const std::string tip = fmt::format("unit {}: {}", unit, short_number(values[unit], digits));
    view.draw_tile(svg, unit, {.fill = heat(shares[unit]), .tip = values.size() > 2000 ? "" : tip});
  }
  if (!map.clusters.empty()) view.draw_borders(svg, map.clusters, true);
  constexpr int steps = 32;
  const double top = corner[1] + view.size()[1] + 8;
  for (int step = 0; step < steps; ++step) {
    const double x = width * step / steps;
    svg.rectangle({corner[0] + x, top}, {width - x, 7}, {heat(step / (steps - 1.0))});
  }
  svg.text({corner[0], top + 20}, end_of_scale(feature, least, least, greatest), {11});
  if (feature.is_curved()) {
    svg.text({corner[0] + width / 2, top + 20}, scale_name(feature), {11, "middle"});
  }
  svg.text({corner[0] + width, top + 20}, end_of_scale(feature, greatest, least, greatest),
           {11, "end"});
}

Placement winners_of(const Map& map, const Table& table, std::size_t threads) {
  return place(map, table, {.runners_up = false, .threads = threads});
}

std::string classes_picture(const Map& map, const Classes& classes, const Placement& placement) {
  Sheet sheet(fmt::format("The commonest {} in each part of the map", printable(classes.column)),
              "Each tile is a unit, and similar rows lie on nearby units.");
  const LatticeView view(map.lattice, Sheet::corner, Sheet::room);
  const Matrix<double> shared = classes.shared_with(placement, map.lattice.units());
  double widest = 0;
  for (const std::string& name : classes.names) widest = std::max(widest, text_width(name, {1}));
  // Where the names do not fit, letters tell the classes apart without their colours.
  const bool names_fit = 1.8 * view.radius() >= 9 * widest;
  const double size = std::min(view.radius() * (names_fit ? 1.8 / widest : 0.9), 12.0);
  const auto letter = [](std::size_t i) {
    return std::string(1, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcd"[i]);
  };
  static_assert(most_classes <= 30);
  view.draw_ground(sheet.svg());
  for (std::size_t unit = 0; unit < shared.rows(); ++unit) {
    const std::size_t most = commonest_class(shared.row(unit));
    const bool is_empty = most == Classes::none;
    view.draw_tile(
        sheet.svg(), unit,
        {.fill = is_empty ? std::string(empty_colour) : group_colour(most),
         .tip = fmt::format("unit {}: {}", unit, is_empty ? "none" : classes.names[most])});
  }
  if (!map.clusters.empty()) view.draw_borders(sheet.svg(), map.clusters);
  for (std::size_t unit = 0; size >= 5 && unit < shared.rows(); ++unit) {
    const std::size_t most = commonest_class(shared.row(unit));
    if (most == Classes::none) continue;
    sheet.svg().text({view.centre(unit)[0], view.centre(unit)[1] + size / 3},
                     names_fit ? classes.names[most] : letter(most), {size, "middle"});
  }
  std::vector<Swatch> swatches;
  for (std::size_t i = 0; i < classes.names.size(); ++i) {
    swatches.push_back({group_colour(i), (names_fit ? "" : letter(i) + ": ") +
                                             printable(classes.names[i], most_letters_in_name)});
  }
  swatches.push_back({std::string(empty_colour), "no rows"});
  if (cluster_count(map.clusters) > 1) swatches.push_back({"#1c2330", "border of a cluster", true});
  sheet.picture_takes(view.size());
  sheet.add_swatches(printable(classes.column), swatches);
  return sheet.document();
}

// Each unit's rows, the nearest first.
std::vector<std::vector<std::size_t>> rows_by_unit(const Map& map, const Placement& placement) {
  std::vector<std::vector<std::size_t>> rows(map.lattice.units());
  for (std::size_t row = 0; row < placement.winners.size(); ++row) {
    if (placement.winners[row] != no_unit) rows[placement.winners[row]].push_back(row);
  }
  for (std::vector<std::size_t>& own : rows) {
    std::ranges::stable_sort(own, {}, [&](std::size_t row) { return placement.distances[row]; });
  }
  return rows;
}

// Whether there are far too many rows to name them all.
bool is_crowded(const Map& map, const Placement& placement) {
  return placement.winners.size() > 8 * map.lattice.units();
}

// With `is_brief`, the tiles are smaller and the type is larger, so fewer names are written.
void draw_named_tiles(Sheet& sheet, const Map& map, const std::vector<TileText>& texts,
                      const std::vector<std::string>& tips, bool is_brief = false) {
  const LatticeView view =
      view_for_texts(map.lattice, texts, Sheet::corner, {2400, 2400}, is_brief ? 92 : 116);
  draw_cluster_tiles(sheet.svg(), view, map, written_on, tips);
  draw_tile_texts(sheet.svg(), view, texts, is_brief ? 11 : smallest_tile_type);
  sheet.picture_takes(view.size());
  sheet.add_clusters(map, written_on);
}

std::string names_picture(const Map& map, const Placement& placement, const std::string& column,
                          const std::function<std::string(std::size_t)>& name_of_row) {
  const std::size_t most_names = is_crowded(map, placement) ? 3 : 8;
  const auto rows = rows_by_unit(map, placement);
  std::vector<TileText> texts(rows.size());
  std::vector<std::string> tips(rows.size());
  for (std::size_t unit = 0; unit < rows.size(); ++unit) {
    std::vector<std::string> names(std::min<std::size_t>(rows[unit].size(), 20));
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = name_of_row(rows[unit][i]);
    tips[unit] =
        fmt::format("unit {}, {}\n{}", unit, counted(rows[unit].size(), "row"), joined(names));
    if (names.size() > most_names + 1) names.resize(most_names);
    texts[unit] = {{}, names, rows[unit].size() - names.size()};
  }
  Sheet sheet(fmt::format("Where each {} lies on the map", printable(column)),
              "Similar rows lie on nearby units. Each unit names its nearest rows first.");
  draw_named_tiles(sheet, map, texts, tips, placement.winners.size() > most_names_on_slide);
  return sheet.document();
}

std::string umatrix_picture(const Map& map, const HitDots* dots) {
  const std::vector<double> heights = umatrix(map);
  const double least = std::ranges::min(heights);
  const double greatest = darkest_height(heights);
  std::string advice = "Light areas are groups of similar rows. Dark ridges part them.";
  if (const Wrap wrap = map.lattice.shape().wrap; wrap != Wrap::none) {
    advice += fmt::format(" The edges join, as on a {}.", name_of(wrap));
  }
  if (greatest < std::ranges::max(heights)) advice += " A few units lie beyond the scale.";
  Sheet sheet("Where the borders between groups are (U-matrix)", advice);
  const LatticeView view(map.lattice, Sheet::corner, Sheet::room);
  view.draw_ground(sheet.svg());
  for (std::size_t unit = 0; unit < heights.size(); ++unit) {
    std::string tip = fmt::format("unit {}: {:.4g}", unit, heights[unit]);
    if (dots) tip += "\n" + dots->tip(unit);
    view.draw_tile(sheet.svg(), unit,
                   {.fill = shade(share_along(std::min(heights[unit], greatest), least, greatest)),
                    .tip = tip});
  }
  sheet.picture_takes(view.size());
  sheet.add_scale("Distance to neighbours", shade,
                  [&](double share) { return std::lerp(least, greatest, share); });
  if (dots) {
    dots->draw(sheet.svg(), view);
    sheet.legend_takes(dots->draw_legend(sheet.svg(), sheet.legend_corner()));
  }
  return sheet.document();
}

}  // namespace

std::string components_svg(const Map& map, const std::vector<std::string>& features) {
  require_features(map, "the figure of components");
  std::vector<std::size_t> chosen = chosen_features(map.preparation, features);
  std::string advice = "Features whose maps look alike go together.";
  if (features.empty() && chosen.size() > most_planes && map.preparation.is_sparse()) {
    advice = fmt::format("The {} most telling of {} terms. The option 'features' chooses others.",
                         most_planes, chosen.size());
    chosen = telling_features(map, most_planes);
  } else if (features.empty() && chosen.size() > most_planes) {
    advice = fmt::format("The first {} of {} features. The option 'features' chooses others.",
                         most_planes, chosen.size());
    chosen.resize(most_planes);
  }
  if (cluster_count(map.clusters) > 1) advice += " Lines part the clusters.";
  const std::vector<Feature>& all = map.preparation.features;
  Sheet sheet(fmt::format("How {} varies over the map",
                          chosen.size() == 1 ? printable(all[chosen[0]].name()) : "each feature"),
              advice);
  const auto count = static_cast<double>(chosen.size());
  const double across = count <= 3 ? count : std::ceil(std::sqrt(count));
  const double width = std::clamp(900 / across, 170.0, 420.0);
  const Pixel size = LatticeView(map.lattice, {}, {width, width}).size();
  const double taken = std::max(size[0], 170.0);
  std::size_t lines = 1;
  for (const std::size_t k : chosen) {
    lines = std::max(lines, heading_of_plane(all[k], taken).size());
  }
  const double heading = 12 + line_spacing * plane_heading.size * static_cast<double>(lines);
  const Pixel step = {taken + 28, heading + size[1] + 42};
  const Matrix<double> values = in_data_units(map);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const auto place = static_cast<double>(i);
    const Pixel corner = {Sheet::corner[0] + std::fmod(place, across) * step[0],
                          Sheet::corner[1] + std::floor(place / across) * step[1] + heading};
    std::vector<double> plane(values.rows());
    for (std::size_t unit = 0; unit < plane.size(); ++unit) plane[unit] = values(unit, chosen[i]);
    draw_plane(sheet.svg(), map, LatticeView(map.lattice, corner, {width, width}), corner, taken,
               all[chosen[i]], plane);
  }
  if (chosen.empty()) return sheet.document();
  sheet.picture_takes({across * step[0] - 16, std::ceil(count / across) * step[1] - 10});
  sheet.add_cluster_key(map);
  return sheet.document();
}

std::string hits_svg(const Map& map, const Table& table, std::size_t threads) {
  const Placement placement = winners_of(map, table, threads);
  const std::vector<double> hits = placement.hits(map.lattice.units());
  const double most = std::ranges::max(hits);
  const bool is_weighted = !placement.weights.empty();
  Sheet sheet("Where the rows lie on the map",
              is_weighted ? "The weight of the rows that each unit wins."
                          : "How many rows each unit wins. Similar rows lie on nearby units.");
  const LatticeView view(map.lattice, Sheet::corner, Sheet::room);
  view.draw_ground(sheet.svg());
  for (std::size_t unit = 0; unit < hits.size(); ++unit) {
    view.draw_tile(sheet.svg(), unit,
                   {.fill = shade(share_along(hits[unit], 0, most)),
                    .tip = fmt::format("unit {}: {}", unit, short_number(hits[unit]))});
  }
  const double size = std::min(13.0, 1.6 * view.radius() / text_width(short_number(most), {1}));
  for (std::size_t unit = 0; size >= 7 && unit < hits.size(); ++unit) {
    if (hits[unit] == 0) continue;
    sheet.svg().text(
        {view.centre(unit)[0], view.centre(unit)[1] + size / 3}, short_number(hits[unit]),
        {.size = size, .anchor = "middle", .colour = hits[unit] > 0.6 * most ? "#fff" : ""});
  }
  sheet.picture_takes(view.size());
  sheet.add_scale(is_weighted ? "Weight" : "Rows", shade,
                  [&](double share) { return share * most; });
  return sheet.document();
}

std::string labels_svg(const Map& map, const Table& table, const std::string& label,
                       std::size_t threads) {
  if (map.categories && label.empty()) return items_svg(map, &table, threads);
  const RowLabels labels(map, table);
  const Placement placement = winners_of(map, table, threads);
  if (label.empty()) {
    if (!labels.has_names() && labels.classes().empty() && map.preparation.is_relational() &&
        map.preparation.has_names) {
      return unit_names_svg(map);
    }
    if ((!labels.has_names() || is_crowded(map, placement)) && !labels.classes().empty()) {
      return classes_picture(map, labels.classes()[0], placement);
    }
    return names_picture(map, placement, labels.has_names() ? labels.naming_column() : "row",
                         [&](std::size_t row) { return labels.name(row); });
  }
  const std::size_t column = label_column(labels, table, label);
  const auto classes =
      std::ranges::find(labels.classes(), labels.columns()[column], &Classes::column);
  if (classes != labels.classes().end()) return classes_picture(map, *classes, placement);
  return names_picture(map, placement, labels.columns()[column],
                       [&](std::size_t row) { return printable(labels.cell(row, column)); });
}

std::string unit_names_svg(const Map& map) {
  const bool are_terms = map.preparation.is_sparse();
  const std::vector<std::string> names = are_terms ? terms_of_units(map) : typical_row_names(map);
  std::vector<TileText> texts(names.size());
  std::vector<std::string> tips(names.size());
  for (std::size_t unit = 0; unit < names.size(); ++unit) {
    texts[unit].plain = {printable(names[unit], most_letters_in_name)};
    tips[unit] = fmt::format("unit {}: {}", unit, texts[unit].plain[0]);
  }
  Sheet sheet(are_terms ? "The top term of each part of the map"
                        : "The most typical row of each part of the map",
              "Each tile is a unit, and similar rows lie on nearby units.");
  draw_named_tiles(sheet, map, texts, tips);
  return sheet.document();
}

std::string clusters_svg(const Map& map, const Table* table, std::size_t threads) {
  if (map.clusters.empty()) {
    fail("the map has no clusters; give ⟦data⟧, to find them from its rows");
  }
  const std::string clusters = counted(cluster_count(map.clusters), "cluster");
  Sheet sheet(table ? fmt::format("The {} in {}", counted_in_full(table->rows, "row"), clusters)
                    : "The map's " + clusters,
              "Each tile is a unit, and similar rows lie on nearby units.");
  const LatticeView view(map.lattice, Sheet::corner, Sheet::room);
  std::vector<std::string> tips(map.clusters.size());
  for (std::size_t unit = 0; unit < tips.size(); ++unit) {
    tips[unit] = fmt::format("unit {}: cluster {}", unit, map.clusters[unit]);
  }
  draw_cluster_tiles(sheet.svg(), view, map, 0, tips);

  std::vector<std::size_t> sizes(cluster_count(map.clusters));
  std::optional<HitDots> dots;
  if (table) {
    const Placement placement = winners_of(map, *table, threads);
    dots.emplace(map, *table, placement).without_classes().draw(sheet.svg(), view);
    for (const Unit unit : placement.winners) {
      if (unit != no_unit) ++sizes[map.clusters[unit]];
    }
  } else {
    for (const Cluster cluster : map.clusters) ++sizes[cluster];
  }
  draw_cluster_numbers(sheet.svg(), view, map);
  draw_cluster_names(sheet.svg(), view, map, Sheet::corner);
  sheet.picture_takes(view.size());
  sheet.add_clusters(map, 0, sizes, table ? "row" : "unit");
  if (dots) sheet.legend_takes(dots->draw_legend(sheet.svg(), sheet.legend_corner()));
  return sheet.document();
}

std::string umatrix_svg(const Map& map) {
  return umatrix_picture(map, nullptr);
}

std::string umatrix_svg(const Map& map, const Table& table, std::size_t threads) {
  const HitDots dots(map, table, winners_of(map, table, threads));
  return umatrix_picture(map, &dots);
}

}  // namespace tessom
